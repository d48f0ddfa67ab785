"""Effects of putting a record right in place (B9)."""

from collections import Counter

from msgspec.structs import replace
from pyrsistent import pvector

from companion.rules import events as e
from companion.rules.apply.edits import (
    edit_deity,
    edit_go,
    edit_passage,
    edit_thing,
    effect,
    move_points,
    without,
)
from companion.rules.apply.points import is_paid, set_toll
from companion.rules.apply.things import is_bought
from companion.rules.pieces import LedgerLine, Thing, Toll
from companion.rules.state import State


def _filed(state: State, thing: Thing, *, under: bool) -> State:
    """Puts a thing into, or takes it out of, each list that goes by its maker, kind or target."""

    def listed(ids: object) -> list[int]:
        return sorted({*ids, thing.id} if under else {*ids} - {thing.id})  # type: ignore[misc]

    state = replace(state, kind_ids=state.kind_ids.set(thing.kind, pvector(listed(state.kind_ids.get(thing.kind, ())))))
    if thing.kind == "miracle" and thing.turn == state.turn:
        state = replace(state, miracles=pvector(listed(state.miracles)))
    if thing.kind == "protection" and thing.target is not None:
        state = edit_thing(state, thing.target, protections=tuple(listed(state.things[thing.target].protections)))
    if thing.maker.role == "deity":
        state = edit_deity(state, thing.maker.id, thing=thing.id if under else None)
    if is_bought(thing):
        go = state.gods[thing.maker.id].go(thing.turn)
        spent = go.spent + (thing.cost if under else -thing.cost)
        bought = pvector(listed(go.things))
        state = edit_go(state, thing.maker.id, thing.turn, things=bought, spent=spent, rested=False)
    return state


@effect.register
def _thing(event: e.ThingCorrected, state: State) -> State:
    old = state.things[event.thing]
    new = replace(old, maker=event.maker, kind=event.kind, cost=event.cost, target=event.target, place=event.place)
    state = _filed(state, old, under=False)
    state = _filed(replace(state, things=state.things.set(new.id, new)), new, under=True)
    owed: Counter[int] = Counter()
    for thing, sign in ((old, 1), (new, -1)):
        owed[thing.maker.id] += sign * thing.cost * is_bought(thing)
    for god, change in owed.items():
        if change:
            line = LedgerLine(god, state.turn, change, 0, "purchase corrected", new.id)
            state = move_points(state, line, spent=-change, backdated=new.turn < state.turn)
    return state


@effect.register
def _noun(event: e.NounCorrected, state: State) -> State:
    return edit_thing(state, event.thing, noun=event.noun)


@effect.register
def _award(event: e.AwardCorrected, state: State) -> State:
    old = state.awards[event.award]
    new = replace(old, god=event.god, kind=event.kind, points=event.points)
    state = replace(state, awards=state.awards.set(new.id, new))
    if new.god != old.god:
        state = set_toll(state, old.god, Toll("award", old.id))
        state = edit_go(state, old.god, old.turn, awards=without(state.gods[old.god].go(old.turn).awards, old.id))
        state = edit_go(state, new.god, new.turn, awards=(*state.gods[new.god].go(new.turn).awards, new.id))
    for deity in (deity for deity in state.deities if deity.award == new.id and not deity.withdrawn):
        budget = state.book.budgets[: new.points][-1]
        state = edit_deity(state, deity.id, god=new.god, budget=budget, withdrawn=new.kind != "new deity")
    owed = Counter({new.god: new.points})
    owed[old.god] -= old.points
    for god, change in owed.items():
        if change and is_paid(state, new):
            state = move_points(
                state, LedgerLine(god, state.turn, change, 0, "award corrected", new.id), backdated=True
            )
    return state


@effect.register
def _passage(event: e.PassageCorrected, state: State) -> State:
    return edit_passage(state, event.passage, kind=event.kind, god=event.god, things=event.things)
