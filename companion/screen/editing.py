"""What the GM can tick or correct. An item is one field: ``what`` and ``id`` say which, and ``text`` is its value.

An item also has the ``order`` that saves it, with the ``field`` of that order which takes the new value, and either
the ``rows`` of its box, which are 0 for a number, or its ``choices``.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from pyrsistent.typing import PVector

from companion.advisor.chronicle.versions import distinct_versions
from companion.english.wording import unaccented
from companion.lore.offers import offers
from companion.replies.secrets import secret_line
from companion.requests import EditChronicle, Order
from companion.rules import commands as c
from companion.rules.commands import Named, Side
from companion.rules.pieces import SIDES, Award, Passage, ShadowRoll, Thing
from companion.rules.secrets import secrets_of
from companion.rules.state import State
from companion.screen.choices import choice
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
        "secrets": matching((_secret(state, secret) for secret in reversed(secrets_of(state))), _MOST_NAMES),
    }


def offered(snapshot: Snapshot) -> list[View]:
    """The facts that stories tell and the lore lacks, the oldest story first."""
    return [
        {"source": (offer.what, offer.id), "title": offer.title, "facts": [fact.text for fact in offer.facts]}
        for offer in reversed(list(offers(snapshot)))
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
            case "description":
                return description(state.things[id])
            case _ if " " in what:
                return choice(state, what, id)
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
    found = {"what": what, "id": id, "text": piece.name, "about": about, "title": f"Rename {piece.name}"}
    return None if getattr(piece, "withdrawn", False) else found | _saved(c.Rename(what, id, ""), "name", rows=1)


def description(thing: Thing) -> View | None:
    found = {"what": "description", "id": thing.id, "text": thing.description, "about": f"What {thing.name} is like"}
    return None if thing.withdrawn else found | _saved(c.DescribeThing(thing.id, ""), "text", rows=5)


def price(thing: Thing) -> View | None:
    found = {"what": "price", "id": thing.id, "text": str(thing.cost), "about": f"The price of {thing.name}"}
    return (
        found | _saved(c.CorrectPrice(thing.id, 0, "the GM corrected it"), "price")
        if thing.cost and not thing.withdrawn
        else None
    )


def amount(state: State, award: Award) -> View | None:
    about = f"{state.gods[award.god].name}’s points for {award.kind}"
    found = {"what": "award", "id": award.id, "text": str(award.points), "about": about}
    return found | _saved(c.CorrectAward(award.id), "points") if award.source == "gm" and not award.withdrawn else None


def text(state: State, passage: Passage) -> View | None:
    found = {"what": "passage", "id": passage.id, "text": passage.text, "about": passage_title(state, passage)}
    return found | _saved(c.Reword(passage.id, ""), "text", rows=12) if passage.text and not passage.open else None


def goal(state: State, roll: ShadowRoll, side: Side) -> View | None:
    words, about = roll.goal(side), f"{roll_title(state, roll)}: the {side}"
    found = {"what": "goal", "id": roll.id, "side": side, "text": words, "about": about}
    return found | _saved(c.StateGoals(roll=roll.id), f"{side}_goal", rows=4) if words else None


def die(state: State, roll: ShadowRoll, side: Side) -> View | None:
    face, about = roll.die(side), f"{roll_title(state, roll)}: the {side} die"
    found = {"what": "die", "id": roll.id, "side": side, "text": str(face), "about": about}
    return found | _saved(c.CorrectDie(roll.id, side, 0), "face") if face else None


def _saved(order: Order, field: str, rows: int = 0) -> View:
    return {"order": order, "field": field, "rows": rows}


def _secret(state: State, secret: c.Conceal) -> View:
    return {"text": secret_line(state, secret), "about": "", "order": c.Conceal(secret.what, secret.id, secret=False)}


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
    found |= _saved(EditChronicle(chronicle.era), "text", rows=14) | {"doubts": chronicle.doubts}
    return found | {"stale": is_stale(snapshot.state, chronicle), "versions": versions[::-1], "paragraphs": paragraphs}
