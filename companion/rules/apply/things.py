"""Effects on the Created, and the fights between them."""

from msgspec.structs import replace
from pyrsistent import pvector

from companion.english.wording import name_key
from companion.rules import events as e
from companion.rules.apply.edits import (
    edit_deity,
    edit_fight,
    edit_go,
    edit_god,
    edit_meddler,
    edit_roll,
    edit_thing,
    effect,
    move_points,
    without,
)
from companion.rules.apply.history import end_ties, give_back, relate, strike, take_over, with_thing
from companion.rules.history import Party
from companion.rules.pieces import LedgerLine, Thing
from companion.rules.state import State


def is_bought(thing: Thing) -> bool:
    return thing.maker.role == "god" and thing.cost > 0


@effect.register
def _made(event: e.ThingMade, state: State) -> State:
    thing, maker = event.thing, event.thing.maker
    state = replace(
        take_over(with_thing(state, thing), thing),
        kind_ids=state.kind_ids.set(thing.kind, state.kind_ids.get(thing.kind, pvector()).append(thing.id)),
        age=thing.age or state.age,
        miracles=state.miracles.append(thing.id) if thing.kind == "miracle" else state.miracles,
    )
    if thing.place not in (None, thing.id) and thing.place is not None:
        home = e.Related("lives in" if thing.is_living else "in", Party("thing", thing.id), Party("thing", thing.place))
        state = relate(state, home, implied=True)
        state = state if thing.standing else end_ties(state, thing.id)
    if thing.kind == "protection" and thing.target is not None:
        state = edit_thing(state, thing.target, protections=(*state.things[thing.target].protections, thing.id))
    if thing.foretold_by is not None:
        prophet = state.rolls[thing.foretold_by].prophet
        assert prophet is not None
        state = edit_god(state, maker.id, meddlers=without(state.gods[maker.id].meddlers, prophet))
        return edit_meddler(state, prophet, prophet_of=thing.id)
    if maker.role == "deity":
        state = edit_deity(state, maker.id, thing=thing.id)
    if maker.role in ("god", "shadow"):
        state = replace(state, last_actor=maker.id)
    if is_bought(thing):
        go = state.gods[maker.id].go(thing.turn)
        bought, spent = go.things.append(thing.id), go.spent + thing.cost
        state = edit_go(state, maker.id, thing.turn, things=bought, spent=spent, rested=False)
        line = LedgerLine(maker.id, state.turn, -thing.cost, 0, "purchase", thing.id)
        state = move_points(state, line, spent=thing.cost)
    return state


@effect.register
def _withdrawn(event: e.ThingWithdrawn, state: State) -> State:
    thing = state.things[event.thing]
    gone = [tie for tie in state.relations_of(Party("thing", thing.id)) if tie.implied or thing.was_entry is None]
    state = edit_thing(strike(state, reversed(gone)), thing.id, withdrawn=True, standing=False, bearer=None)
    state = give_back(replace(state, thing_ids=state.thing_ids.discard(name_key(thing.name))), thing)
    if thing.age:
        state = replace(state, age=(None, *state.book.ages)[state.book.ages.index(thing.age)])
    if thing.kind == "protection" and thing.target is not None:
        state = edit_thing(state, thing.target, protections=without(state.things[thing.target].protections, thing.id))
    if thing.maker.role == "deity":
        state = edit_deity(state, thing.maker.id, thing=None)
    if is_bought(thing):
        god = state.gods[thing.maker.id]
        go = god.go(thing.turn)
        kept = pvector(id for id in go.things if id != thing.id)
        state = edit_go(state, god.id, thing.turn, things=kept, spent=go.spent - thing.cost)
        line = LedgerLine(god.id, state.turn, thing.cost, 0, "refund", thing.id)
        state = move_points(state, line, spent=-thing.cost, backdated=thing.turn < state.turn)
    return state


@effect.register
def _price_corrected(event: e.PriceCorrected, state: State) -> State:
    thing = state.things[event.thing]
    state = edit_thing(state, thing.id, cost=event.price)
    if not is_bought(thing):
        return state
    spent = state.gods[thing.maker.id].go(thing.turn).spent + event.price - thing.cost
    state = edit_go(state, thing.maker.id, thing.turn, spent=spent)
    line = LedgerLine(thing.maker.id, state.turn, thing.cost - event.price, 0, "price", thing.id, event.reason)
    return move_points(state, line, spent=event.price - thing.cost, backdated=thing.turn < state.turn)


@effect.register
def _fate_met(event: e.FateMet, state: State) -> State:
    state = edit_thing(state, event.thing, fate=event.fate, fate_era=state.era, defeated=False)
    secrets = without(state.things[event.thing].secrets, "fate")
    state = edit_thing(state, event.thing, fate_moment=state.moment, secrets=secrets)
    if not event.falls:
        return state
    if (roll := state.open_roll) and not roll.fallen:
        state = edit_roll(state, helpers=tuple(helper for helper in roll.helpers if helper.thing != event.thing))
    for artefact in list(state.standing("artefact")) if state.things[event.thing].kind in ("hero", "monster") else ():
        if artefact.bearer == event.thing:
            state = edit_thing(state, artefact.id, bearer=None)
    return edit_thing(end_ties(state, event.thing), event.thing, standing=False, bearer=None)


@effect.register
def _twisted(event: e.Twisted, state: State) -> State:
    return edit_thing(state, event.thing, twisted=True, twisted_by=event.roll)


@effect.register
def _handed(event: e.Handed, state: State) -> State:
    state = edit_thing(state, event.artefact, bearer=event.bearer)
    if event.bearer is None:
        return end_ties(state, event.artefact, "carries")
    return relate(
        state, e.Related("carries", Party("thing", event.bearer), Party("thing", event.artefact)), implied=True
    )


@effect.register
def _fight_began(event: e.FightBegan, state: State) -> State:
    return replace(state, fights=state.fights.append(event.fight))


@effect.register
def _fight_thrown(event: e.FightThrown, state: State) -> State:
    state = edit_fight(state, throws=(*state.fights[-1].throws, event.dice))
    return replace(state, throws=state.throws + len(event.dice) * event.by_companion)


@effect.register
def _fight_decided(event: e.FightDecided, state: State) -> State:
    fight = state.fights[-1]
    if (leader := fight.attackers[0]).what == "god":
        fights = (*state.gods[leader.id].go(fight.turn).fights, fight.id)
        state = edit_go(state, leader.id, fight.turn, fights=fights, rested=False)
    for loser in {"won": fight.defenders, "lost": fight.attackers, "stalemate": ()}[event.outcome]:
        if loser.what == "thing":
            state = edit_thing(state, loser.id, defeated=True)
    return edit_fight(state, outcome=event.outcome)


@effect.register
def _fight_cancelled(event: e.FightCancelled, state: State) -> State:
    return replace(state, fights=state.fights.delete(len(state.fights) - 1))
