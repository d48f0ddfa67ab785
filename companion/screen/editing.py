"""What the GM can tick or correct. An item is one field: ``what`` and ``id`` say which, and ``text`` is its value."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar, get_args

from pyrsistent.typing import PVector

from companion.advisor.chronicle.versions import distinct_versions
from companion.language.new_names import offered_names
from companion.rules.commands import Named, Side
from companion.rules.history import EntryKind
from companion.rules.pieces import SIDES, Award, Passage, ShadowRoll, Thing
from companion.rules.state import State
from companion.rules.wording import unaccented
from companion.screen.stage import View, passage_title, roll_title
from companion.store.advice import is_stale, standing_chronicles
from companion.store.entries import Chronicle
from companion.store.snapshot import Snapshot

T = TypeVar("T")

_MOST_NAMES = 60
_MOST_TEXTS = 20


def _latest_first(pieces: PVector[T]) -> Iterator[T]:
    return (pieces[index] for index in reversed(range(len(pieces))))


def find(snapshot: Snapshot, query: str) -> View:
    """The latest first, narrowed to what holds every word of ``query``."""
    state, words = snapshot.state, unaccented(query).split()

    def matching(found: Iterable[View | None], most: int) -> list[View]:
        fitting = (f for f in found if f and all(word in unaccented(f"{f['text']} {f['about']}") for word in words))
        return list(islice(fitting, most))

    created = (thing for thing in _latest_first(state.things) if thing.standing and thing.maker.role != "history")
    people: list[tuple[Named, int]] = [("god", god.id) for god in state.gods]
    people += [("deity", deity.id) for deity in state.deities] + [("meddler", each.id) for each in state.meddlers]
    chronicles = (_chronicle(snapshot, chronicle) for chronicle in reversed(standing_chronicles(snapshot)))
    return {
        "created": matching((name(state, "thing", thing.id) for thing in created), _MOST_NAMES),
        "things": matching((name(state, "thing", thing.id) for thing in _latest_first(state.things)), _MOST_NAMES),
        "people": matching((name(state, *person) for person in people), _MOST_NAMES),
        "goals": matching((goal(state, r, side) for r in _latest_first(state.rolls) for side in SIDES), _MOST_TEXTS),
        "passages": matching((text(state, passage) for passage in _latest_first(state.passages)), _MOST_TEXTS),
        "chronicles": matching(chronicles, _MOST_TEXTS),
    }


def new_names(snapshot: Snapshot) -> list[View]:
    """What myths and tellings have brought up that could be entries, the latest passage first."""
    return [
        {"passage": offer.passage, "entry": offer.entry, "sentence": offer.sentence, "kinds": get_args(EntryKind)}
        for offer in sorted(offered_names(snapshot.state), key=lambda offer: -offer.passage)
    ]


def item(snapshot: Snapshot, what: str, id: int, side: Side) -> View | None:
    """As it stands now, or None if it is gone."""
    state = snapshot.state
    try:
        match what:
            case "god" | "thing" | "meddler" | "deity":
                return name(state, what, id)
            case "price":
                return price(state.things[id])
            case "award":
                return amount(state, state.awards[id])
            case "passage":
                return text(state, state.passages[id])
            case "goal":
                return goal(state, state.rolls[id], side)
            case "die":
                return die(state, state.rolls[id], side)
    except IndexError:
        return None
    standing = (chronicle for chronicle in standing_chronicles(snapshot) if (what, chronicle.era) == ("chronicle", id))
    return next((_chronicle(snapshot, chronicle) for chronicle in standing), None)


def name(state: State, what: Named, id: int) -> View | None:
    piece = state.piece(what, id)
    about: str = "Meddler" if what == "meddler" else what
    if isinstance(piece, Thing):
        about = piece.noun or piece.entry or f"{piece.kind or 'made'} by {state.maker_name(piece.maker)}"
        about += f": {piece.text}" if piece.kind == "decree" else ""
    return None if getattr(piece, "withdrawn", False) else {"what": what, "id": id, "text": piece.name, "about": about}


def price(thing: Thing) -> View | None:
    found = {"what": "price", "id": thing.id, "text": str(thing.cost), "about": f"The price of {thing.name}"}
    return found if thing.cost and not thing.withdrawn else None


def amount(state: State, award: Award) -> View | None:
    about = f"{state.gods[award.god].name}’s points for {award.kind}"
    grant = {"god": award.god, "award": award.kind, "turn": award.turn}
    found = {"what": "award", "id": award.id, "text": str(award.points), "about": about, "grant": grant}
    return found if award.source == "gm" and not award.withdrawn else None


def text(state: State, passage: Passage) -> View | None:
    found = {"what": "passage", "id": passage.id, "text": passage.text, "about": passage_title(state, passage)}
    return found if passage.text and not passage.open else None


def goal(state: State, roll: ShadowRoll, side: Side) -> View | None:
    words, about = roll.goal(side), f"{roll_title(state, roll)}: the {side}"
    return {"what": "goal", "id": roll.id, "side": side, "text": words, "about": about} if words else None


def die(state: State, roll: ShadowRoll, side: Side) -> View | None:
    face, about = roll.die(side), f"{roll_title(state, roll)}: the {side} die"
    return {"what": "die", "id": roll.id, "side": side, "text": str(face), "about": about} if face else None


def _chronicle(snapshot: Snapshot, chronicle: Chronicle) -> View:
    versions = [
        {"version": n, "title": old.title, "text": old.text, "by": "you" if old.edited else old.source}
        for n, old in enumerate(distinct_versions(snapshot, chronicle.era), start=1)
        if (old.title, old.text) != (chronicle.title, chronicle.text)
    ]
    found = {"what": "chronicle", "id": chronicle.era, "text": chronicle.text, "about": chronicle.title}
    paragraphs = [
        {"text": words, "facts": facts}
        for words, facts in zip(chronicle.text.split("\n\n"), chronicle.facts, strict=False)
    ]
    return found | {"stale": is_stale(snapshot.state, chronicle), "versions": versions[::-1], "paragraphs": paragraphs}
