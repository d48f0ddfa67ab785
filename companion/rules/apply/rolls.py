"""Effects on Shadow Rolls and the Meddlers that change hands in them."""

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.apply.edits import edit_god, edit_roll, effect, without
from companion.rules.pieces import Meddling
from companion.rules.state import State


@effect.register
def _called(event: e.RollCalled, state: State) -> State:
    roll = replace(event.roll, actor_before=state.last_actor)
    return replace(state, rolls=state.rolls.append(roll))


@effect.register
def _aimed(event: e.RollAimed, state: State) -> State:
    return edit_roll(state, thing=event.thing, destroy=event.destroy)


@effect.register
def _prophet_named(event: e.ProphetNamed, state: State) -> State:
    return edit_roll(state, prophet=event.meddler)


@effect.register
def _goal_stated(event: e.GoalStated, state: State) -> State:
    roll = state.rolls[event.roll]
    text = f"{roll.goal(event.side) or ''} {event.text}".strip() if event.added else event.text
    return edit_roll(state, roll.id, last_stated=event.side, **{f"{event.side}_goal": text or None})


@effect.register
def _helpers_set(event: e.HelpersSet, state: State) -> State:
    return edit_roll(state, helpers=event.helpers)


@effect.register
def _die_fell(event: e.DieFell, state: State) -> State:
    roll = state.rolls[-1]
    return replace(
        edit_roll(state, roll.id, **{f"{event.side}_die": event.face}),
        throws=state.throws + event.by_companion,
        last_actor=state.last_actor if roll.meddlings else roll.god,
    )


@effect.register
def _meddled(event: e.Meddled, state: State) -> State:
    roll, hand = state.rolls[-1], state.gods[event.god].meddlers
    meddling = Meddling(event.god, event.meddler, event.side, roll.die(event.side) or 0, hand.index(event.meddler))
    state = edit_god(state, event.god, meddlers=without(hand, event.meddler))
    state = edit_god(state, roll.god, meddlers=(*state.gods[roll.god].meddlers, event.meddler))
    state = edit_roll(state, roll.id, meddlings=(*roll.meddlings, meddling), **{f"{event.side}_die": None})
    return replace(state, last_actor=event.god)


@effect.register
def _settled(event: e.RollSettled, state: State) -> State:
    return edit_roll(state, settled=True)


@effect.register
def _cancelled(event: e.RollCancelled, state: State) -> State:
    roll = state.rolls[-1]
    for meddling in reversed(roll.meddlings):
        hand, at = state.gods[meddling.god].meddlers, meddling.held_at
        state = edit_god(state, meddling.god, meddlers=(*hand[:at], meddling.meddler, *hand[at:]))
        state = edit_god(state, roll.god, meddlers=without(state.gods[roll.god].meddlers, meddling.meddler))
    return replace(state, rolls=state.rolls.delete(roll.id), last_actor=roll.actor_before)
