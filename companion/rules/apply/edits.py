"""Helpers that copy the state with one piece changed, and the registry of each event's effect."""

from functools import singledispatch
from typing import TypeVar

from msgspec.structs import replace

from companion.rules.pieces import LedgerLine
from companion.rules.state import State

T = TypeVar("T")


@singledispatch
def effect(event: object, state: State) -> State:
    raise TypeError(f"no effect for {type(event).__name__}")


def put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    return tuple(other for other in items if other != item)


def edit_god(state: State, id: int, **changes: object) -> State:
    return replace(state, gods=put(state.gods, id, replace(state.gods[id], **changes)))


def edit_go(state: State, god: int, turn: int, **changes: object) -> State:
    goes = state.gods[god].goes.set(turn, replace(state.gods[god].go(turn), **changes))
    return edit_god(state, god, goes=goes)


def edit_thing(state: State, id: int, **changes: object) -> State:
    return replace(state, things=state.things.set(id, replace(state.things[id], **changes)))


def edit_meddler(state: State, id: int, **changes: object) -> State:
    return replace(state, meddlers=put(state.meddlers, id, replace(state.meddlers[id], **changes)))


def edit_deity(state: State, id: int, **changes: object) -> State:
    return replace(state, deities=put(state.deities, id, replace(state.deities[id], **changes)))


def edit_roll(state: State, id: int = -1, **changes: object) -> State:
    return replace(state, rolls=state.rolls.set(id, replace(state.rolls[id], **changes)))


def edit_fight(state: State, **changes: object) -> State:
    return replace(state, fights=state.fights.set(-1, replace(state.fights[-1], **changes)))


def edit_passage(state: State, id: int, **changes: object) -> State:
    return replace(state, passages=state.passages.set(id, replace(state.passages[id], **changes)))


def move_points(state: State, line: LedgerLine, *, spent: int = 0, backdated: bool = False) -> State:
    """The only way a balance moves. A backdated change also moves the balance that this turn began with."""
    god = state.gods[line.god]
    points = god.points + line.change
    opening = max(0, god.opening + line.change) if backdated else god.opening
    state = edit_god(state, god.id, points=points, opening=opening, spent=god.spent + spent)
    return replace(state, ledger=state.ledger.append(replace(line, balance=points)))
