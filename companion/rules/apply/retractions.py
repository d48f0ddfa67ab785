"""Effects of the events by which an earlier step is taken back or corrected."""

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.apply.edits import (
    edit_go,
    edit_god,
    edit_meddler,
    edit_passage,
    edit_roll,
    edit_thing,
    effect,
    put,
    without,
)
from companion.rules.state import State


@effect.register
def _taken_back(event: e.TakenBack, state: State) -> State:
    return state


@effect.register
def _thing_restored(event: e.ThingRestored, state: State) -> State:
    return edit_thing(
        state,
        event.thing,
        standing=True,
        twisted=event.twisted,
        twisted_by=event.roll,
        defeated=event.defeated,
        fate=event.fate,
        fate_era=event.fate_era,
    )


@effect.register
def _relations_restored(event: e.RelationsRestored, state: State) -> State:
    relations = state.relations
    for id in event.relations:
        relations = relations.set(id, replace(relations[id], until=None, ended_by=None))
    return replace(state, relations=relations)


@effect.register
def _description_withdrawn(event: e.DescriptionWithdrawn, state: State) -> State:
    return edit_thing(state, event.thing, **{str(event.aspect): ""})


@effect.register
def _years_withdrawn(event: e.YearsWithdrawn, state: State) -> State:
    return replace(state, spans=put(state.spans, event.index, replace(state.spans[event.index], years=0)))


@effect.register
def _suggestion_restored(event: e.SuggestionRestored, state: State) -> State:
    return edit_passage(state, event.passage, dismissed=without(state.passages[event.passage].dismissed, event.award))


@effect.register
def _die_corrected(event: e.DieCorrected, state: State) -> State:
    return edit_roll(state, event.roll, **{f"{event.side}_die": event.face})


@effect.register
def _meddling_withdrawn(event: e.MeddlingWithdrawn, state: State) -> State:
    roll = state.rolls[event.roll]
    last = roll.meddlings[-1]
    hand = state.gods[last.god].meddlers
    state = edit_god(state, last.god, meddlers=(*hand[: last.held_at], last.meddler, *hand[last.held_at :]))
    state = edit_god(state, roll.god, meddlers=without(state.gods[roll.god].meddlers, last.meddler))
    return edit_roll(state, roll.id, meddlings=roll.meddlings[:-1], **{f"{last.side}_die": last.old_die})


@effect.register
def _roll_reopened(event: e.RollReopened, state: State) -> State:
    roll = state.rolls[event.roll]
    if roll.prophet is not None:
        state = edit_god(state, roll.god, meddlers=(*state.gods[roll.god].meddlers, roll.prophet))
        state = edit_meddler(state, roll.prophet, prophet_of=None)
    return edit_roll(state, roll.id, settled=False)


@effect.register
def _meddler_withdrawn(event: e.MeddlerWithdrawn, state: State) -> State:
    state = edit_god(state, event.god, meddlers=without(state.gods[event.god].meddlers, len(state.meddlers) - 1))
    return replace(state, meddlers=state.meddlers[:-1])


@effect.register
def _fight_withdrawn(event: e.FightWithdrawn, state: State) -> State:
    fight = state.fights[-1]
    if (leader := fight.attackers[0]).what == "god":
        fights = without(state.gods[leader.id].go(fight.turn).fights, fight.id)
        state = edit_go(state, leader.id, fight.turn, fights=fights)
    return replace(state, fights=state.fights.delete(fight.id))


@effect.register
def _vote_withdrawn(event: e.VoteWithdrawn, state: State) -> State:
    assert state.vote
    ayes, noes = without(state.vote.ayes, event.god), without(state.vote.noes, event.god)
    return replace(state, vote=replace(state.vote, ayes=ayes, noes=noes))
