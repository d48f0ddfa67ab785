"""What the GM's page has beyond the table's view."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from pyrsistent.typing import PVector

from companion.moment import Moment
from companion.rules.book import Book, Priced
from companion.rules.commands import Named
from companion.rules.pieces import SIDES, Thing
from companion.rules.state import State
from companion.rules.wording import unaccented
from companion.screen.desk import Desk
from companion.screen.stage import View, passage_title, roll_title, roll_view
from companion.screen.table_view import suggestions_view, talk_view
from companion.store.advice import standing_chronicles
from companion.store.snapshot import Snapshot, Step

T = TypeVar("T")

_HISTORY = 40
_MOST_NAMES = 60
_MOST_TEXTS = 20


class History:
    """The latest steps in words. Each is narrated once, and dropped as soon as it leaves the game."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._told: dict[int, tuple[Step, str]] = {}  # the step is kept so that its id stays its own

    def view(self, snapshot: Snapshot) -> View:
        steps = list(islice(reversed(snapshot.steps), _HISTORY))
        self._told = {id(step): self._told.get(id(step)) or (step, self._desk.narrate(step)) for step in steps}
        lines = [{"text": text, "era": step.before.era, "turn": step.before.turn} for step, text in self._told.values()]
        return {"lines": lines, "earlier": len(snapshot.steps) - len(steps), "can_redo": bool(snapshot.undone)}


def gm_view(moment: Moment, history: History) -> View:
    snapshot, state = moment.snapshot, moment.snapshot.state
    untouched = state.untouched() if state.phase == "era telling" and not state.over else []
    return {
        "talk": talk_view(moment, private=True),
        "stage": None,
        "suggestions": suggestions_view(snapshot),
        "shown": snapshot.margins.suggestions_shown,
        "roll": roll_view(state, state.open_roll) if state.open_roll else None,
        "untouched": {"names": [thing.name for thing in untouched[-_MOST_NAMES:]], "count": len(untouched)},
        "history": history.view(snapshot),
        "prices": _prices_view(state.book),
        "tokens": moment.tokens,
    }


def _prices_view(book: Book) -> View:
    def row(name: str, priced: Priced, needs: str | None = None) -> View:
        amounts = {"least": priced.least, "most": priced.most, "span": priced.span}
        return amounts | {"name": name, "needs": needs, "limits": priced.limits, "guidance": priced.guidance}

    return {
        "kinds": [row(name, kind, kind.needs) for name, kind in sorted(book.kinds.items())],
        "awards": [row(name, award) for name, award in book.awards.items()],
    }


def _latest_first(pieces: PVector[T]) -> Iterator[T]:
    return (pieces[index] for index in reversed(range(len(pieces))))


def find(snapshot: Snapshot, query: str) -> View:
    """What the GM can tick for a roll or correct, the latest first, narrowed to what holds every word of ``query``."""
    state, words = snapshot.state, unaccented(query).split()

    def matching(found: Iterable[View], most: int) -> list[View]:
        fitting = (f for f in found if all(word in unaccented(f"{f['text']} {f['about']}") for word in words))
        return list(islice(fitting, most))

    things = (thing for thing in _latest_first(state.things) if not thing.withdrawn)
    standing = (thing for thing in _latest_first(state.things) if thing.standing and not thing.withdrawn)
    chronicles = ({"id": c.era, "text": c.text, "about": c.title} for c in reversed(standing_chronicles(snapshot)))
    passages = (
        {"id": passage.id, "text": passage.text, "about": passage_title(state, passage)}
        for passage in _latest_first(state.passages)
        if passage.text
    )
    return {
        "created": matching((_thing(state, thing) for thing in standing), _MOST_NAMES),
        "things": matching((_thing(state, thing) for thing in things), _MOST_NAMES),
        "people": matching(_people(state), _MOST_NAMES),
        "goals": matching(_goals(state), _MOST_TEXTS),
        "passages": matching(passages, _MOST_TEXTS),
        "chronicles": matching(chronicles, _MOST_TEXTS),
    }


def _name(what: Named, id: int, name: str, about: str) -> View:
    return {"what": what, "id": id, "text": name, "about": about}


def _thing(state: State, thing: Thing) -> View:
    about = f"{thing.kind or 'made'} by {state.maker_name(thing.maker)}"
    return _name("thing", thing.id, thing.name, f"{about}: {thing.text}" if thing.kind == "decree" else about)


def _people(state: State) -> Iterator[View]:
    yield from (_name("god", god.id, god.name, "god") for god in state.gods)
    yield from (_name("deity", deity.id, deity.name, "deity") for deity in state.deities if not deity.withdrawn)
    yield from (_name("meddler", meddler.id, meddler.name, "Meddler") for meddler in state.meddlers)


def _goals(state: State) -> Iterator[View]:
    for roll in _latest_first(state.rolls):
        for side in SIDES:
            if goal := roll.goal(side):
                yield {"id": roll.id, "side": side, "text": goal, "about": f"{roll_title(state, roll)}: the {side}"}
