"""Effects on awards, balances and the passing of turns and eras."""

from msgspec.structs import replace
from pyrsistent import pvector

from companion.rules import events as e
from companion.rules.apply.edits import edit_deity, edit_go, edit_god, effect, move_points, without
from companion.rules.pieces import Award, LedgerLine, Toll
from companion.rules.state import State


def _pay(state: State, award: Award) -> State:
    return move_points(state, LedgerLine(award.god, award.turn, award.points, 0, "award", award.id), backdated=True)


def is_paid(state: State, award: Award) -> bool:
    return state.over or award.turn < state.turn


def set_toll(state: State, god: int, toll: Toll) -> State:
    others = tuple(old for old in state.gods[god].tolls if (old.cause, old.id) != (toll.cause, toll.id))
    return edit_god(state, god, tolls=(*others, toll) if toll.penalty or toll.rests else others)


@effect.register
def _rest_declared(event: e.RestDeclared, state: State) -> State:
    return edit_go(state, event.god, state.turn, rested=event.resting)


@effect.register
def _awarded(event: e.Awarded, state: State) -> State:
    award = event.award
    state = replace(state, awards=state.awards.append(award))
    state = edit_go(state, award.god, award.turn, awards=(*state.gods[award.god].go(award.turn).awards, award.id))
    return _pay(state, award) if is_paid(state, award) else state


@effect.register
def _award_withdrawn(event: e.AwardWithdrawn, state: State) -> State:
    award = state.awards[event.award]
    state = replace(state, awards=state.awards.set(award.id, replace(award, withdrawn=True)))
    state = edit_go(state, award.god, award.turn, awards=without(state.gods[award.god].go(award.turn).awards, award.id))
    state = set_toll(state, award.god, Toll("award", award.id))
    for deity in state.deities:
        if deity.award == award.id:
            state = edit_deity(state, deity.id, withdrawn=True)
    if not is_paid(state, award):
        return state
    line = LedgerLine(award.god, state.turn, -award.points, 0, "award withdrawn", award.id)
    return move_points(state, line, backdated=True)


@effect.register
def _toll_set(event: e.TollSet, state: State) -> State:
    return set_toll(state, event.god, event.toll)


@effect.register
def _judged(event: e.Judged, state: State) -> State:
    return replace(state, last_judged=event.causes)


@effect.register
def _deity_born(event: e.DeityBorn, state: State) -> State:
    return replace(state, deities=(*state.deities, event.deity))


@effect.register
def _rewarded(event: e.Rewarded, state: State) -> State:
    return edit_god(state, event.god, reward=state.gods[event.god].reward + event.points)


@effect.register
def _balance_corrected(event: e.BalanceCorrected, state: State) -> State:
    line = LedgerLine(event.god, state.turn, event.change, 0, "correction", reason=event.reason)
    return move_points(state, line, backdated=True)


@effect.register
def _turn_ended(event: e.TurnEnded, state: State) -> State:
    for god in state.gods:
        for award in state.awards_of(god, state.turn):
            state = _pay(state, award)
        state = edit_god(state, god.id, opening=state.gods[god.id].points)
    return replace(state, turn=state.turn + (not event.last), miracles=pvector())


@effect.register
def _game_ended(event: e.GameEnded, state: State) -> State:
    return replace(state, over=True, phase="play")


@effect.register
def _phase_began(event: e.PhaseBegan, state: State) -> State:
    return replace(state, phase=event.phase)


@effect.register
def _era_began(event: e.EraBegan, state: State) -> State:
    return replace(state, era=state.era + 1, phase="play")
