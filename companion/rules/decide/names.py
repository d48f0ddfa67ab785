"""Every name in a game points at one thing."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import count

from companion.english.wording import capital, name_key
from companion.rules.commands import Maker, Named
from companion.rules.decide.draft import Draft, Question, ask, refuse, sentence
from companion.rules.events import Renamed
from companion.rules.limits import LONGEST_NAME
from companion.rules.pieces import Thing
from companion.rules.state import State


def owner(state: State, name: str, what: Named) -> tuple[Named, int] | None:
    """Returns who or what has this name already, if any. A Meddler and a thing may share a name."""
    key = name_key(name)
    for god in state.gods:
        if name_key(god.name) == key:
            return "god", god.id
    for deity in state.deities:
        if not deity.withdrawn and name_key(deity.name) == key:
            return "deity", deity.id
    if what in ("meddler", "god"):
        for meddler in state.meddlers:
            if name_key(meddler.name) == key:
                return "meddler", meddler.id
    return ("thing", state.thing_ids[key]) if what != "meddler" and key in state.thing_ids else None


def unused(state: State, name: str, what: Named, keeper: int | None = None) -> str:
    name = sentence(name, "name", LONGEST_NAME)
    if owner(state, name, what) not in (None, (what, keeper)):
        refuse("table", f"the name {name} is in use. Choose another.")
    return name


def numbered(state: State, name: str) -> str:
    """The name with the next free number. It is found by halving, as a god may own thousands of nameless plants."""

    def is_free(number: int) -> bool:
        return not owner(state, f"{name} {number}", "thing")

    free = next(2**power for power in count(1) if is_free(2**power))
    return f"{name} {bisect_left(range(free), True, free // 2 + 1, key=is_free)}"


def new_thing_name(state: State, name: str, same_name: bool) -> str:
    name = sentence(name, "name", LONGEST_NAME)
    if not owner(state, name, "thing"):
        return name
    if not same_name:
        text = f'{capital(name)} is a name in use. Say "call it" and another name, "yes" for a second one, or "no"?'
        ask(Question("table", text, "name"))
    return numbered(state, name)


def _wording(state: State, maker: Maker, kind: str | None, target: Thing | None) -> str:
    if target and kind in ("curse", "empowerment", "inspiration", "protection"):
        return f"the {kind} of {target.name}"
    return f"{state.maker_name(maker)}'s {kind or 'creation'}"


def plain_name(state: State, maker: Maker, kind: str | None, target: Thing | None, age: str | None = None) -> str:
    """A free name for what the table has not named."""
    name = _wording(state, maker, kind, target)
    if age:
        name = f"the Age of {age.title()}" if age in ("discovery", "miracles", "creation") else f"the {age.title()} Age"
    return numbered(state, name) if owner(state, name, "thing") else name


def follow_names(draft: Draft) -> None:
    """Renames each nameless thing, such as "Okami's plant", whose maker, kind or target is no longer as it says."""
    for id in [thing.id for thing in draft.state.world() if not thing.named]:
        state, thing = draft.state, draft.state.things[id]
        target = None if thing.target is None else state.things[thing.target]
        if not re.fullmatch(rf"{re.escape(_wording(state, thing.maker, thing.kind, target))}( \d+)?", thing.name):
            draft.add(Renamed("thing", id, plain_name(state, thing.maker, thing.kind, target), named=False))


def _stand_ins(state: State) -> Iterator[str]:
    yield from state.book.stand_ins
    yield from (f"{first} {second}" for first in state.book.stand_ins for second in state.book.stand_ins)
    yield from (f"Meddler {number}" for number in count(1))


def stand_in(state: State) -> str:
    """Returns a stand-in name that nobody has, and that no seat has asked for (S5)."""
    wanted = {name_key(name) for seat in state.setup.gods for name in (seat.name, seat.player, *seat.meddlers)}
    wanted |= {name_key(meddler.name) for meddler in state.meddlers}
    return next(name for name in _stand_ins(state) if name_key(name) not in wanted and not owner(state, name, "god"))
