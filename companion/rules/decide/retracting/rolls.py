"""Taking back the steps of a Shadow Roll, and correcting its dice at any time."""

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.commands import CorrectDie
from companion.rules.decide.draft import Draft, look_up, refuse, rule_on
from companion.rules.decide.retracting.reversal import Reversal, reverse
from companion.rules.decide.retracting.things import restored
from companion.rules.decide.rolls import befall
from companion.rules.history import Party
from companion.rules.pieces import ShadowRoll
from companion.rules.state import State


def _same(state: State, roll: ShadowRoll) -> ShadowRoll | None:
    return state.rolls[roll.id] if roll.id < len(state.rolls) and state.rolls[roll.id].is_same(roll) else None


def _open(r: Reversal) -> ShadowRoll:
    roll = _same(r.now, r.became.rolls[-1])
    r.needs(roll and not roll.settled)
    assert roll
    return roll


@reverse.register
def _called(event: e.RollCalled, r: Reversal) -> None:
    if _same(r.now, event.roll):
        roll = _open(r)
        r.needs(not (roll.god_goal or roll.shadow_goal or roll.helpers or roll.thing is not None))
        r.draft.add(e.RollCancelled())


@reverse.register
def _aimed(event: e.RollAimed, r: Reversal) -> None:
    roll, old = _open(r), r.was.rolls[-1]
    r.needs(not roll.fallen and (roll.thing, roll.destroy) == (event.thing, event.destroy))
    r.needs(old.thing is None or r.now.things[old.thing].standing)
    r.draft.add(e.RollAimed(old.thing, old.destroy))


@reverse.register
def _prophet_named(event: e.ProphetNamed, r: Reversal) -> None:
    roll, old = _open(r), r.was.rolls[-1].prophet
    r.needs(roll.prophet == event.meddler and old in r.now.gods[roll.god].meddlers)
    assert old is not None
    r.draft.add(e.ProphetNamed(old))


@reverse.register
def _goal_stated(event: e.GoalStated, r: Reversal) -> None:
    roll, old = _same(r.now, r.became.rolls[event.roll]), r.was.rolls[event.roll].goal(event.side)
    r.needs(roll and roll.goal(event.side) == r.became.rolls[event.roll].goal(event.side) and (old or not roll.fallen))
    r.draft.add(e.GoalStated(event.roll, event.side, old or ""))


@reverse.register
def _helpers_set(event: e.HelpersSet, r: Reversal) -> None:
    roll, old = _open(r), r.was.rolls[-1].helpers
    changed = {helper.thing for helper in {*old} ^ {*event.helpers}}
    r.needs(not roll.fallen and {h for h in roll.helpers if h.thing in changed} == {*event.helpers} - {*old})
    back = (helper for helper in old if helper.thing in changed and r.now.things[helper.thing].standing)
    r.draft.add(e.HelpersSet((*(helper for helper in roll.helpers if helper.thing not in changed), *back)))


@reverse.register
def _die_fell(event: e.DieFell, r: Reversal) -> None:
    roll = _open(r)
    r.needs(roll.die(event.side) == event.face and roll.meddlings == r.was.rolls[-1].meddlings)
    r.draft.add(e.DieCorrected(roll.id, event.side, None))


@reverse.register
def _meddled(event: e.Meddled, r: Reversal) -> None:
    roll = _open(r)
    r.needs(roll.die(event.side) is None and roll.meddlings == r.became.rolls[-1].meddlings)
    r.needs(roll.prophet != event.meddler)
    r.draft.add(e.MeddlingWithdrawn(roll.id))


@reverse.register
def _settled(event: e.RollSettled, r: Reversal) -> None:
    r.unchanged(lambda state: (len(state.rolls), state.rolls[-1].settled, state.era, state.turn, state.phase))
    roll = r.now.rolls[-1]
    r.needs(roll.winner == r.became.rolls[-1].winner)
    r.needs(all(meddling.meddler in (*r.now.gods[roll.god].meddlers, roll.prophet) for meddling in roll.meddlings))
    r.draft.add(e.RollReopened(roll.id))


@reverse.register
def _die_corrected(event: e.DieCorrected, r: Reversal) -> None:
    roll, old = _same(r.now, r.became.rolls[event.roll]), r.was.rolls[event.roll]
    r.needs(roll and roll.die(event.side) == event.face and roll.meddlings == old.meddlings)
    _correct_die(CorrectDie(event.roll, event.side, old.die(event.side) or 0), r.draft)


@rule_on.register
def _correct_die(command: CorrectDie, draft: Draft) -> None:
    state, roll = draft.state, look_up(draft.state.rolls, command.roll, "roll")
    if roll.die(command.side) is None:
        refuse("S9", f"the {command.side} die has not fallen. Give it as a throw.")
    if not 1 <= command.face <= state.setup.die or command.face == roll.die(command.side):
        refuse("S4", f"that die shows {roll.die(command.side)}. Give another number from 1 to {state.setup.die}.")
    draft.add(e.DieCorrected(roll.id, command.side, command.face))
    corrected = draft.state.rolls[roll.id]
    if not roll.settled or roll.thing is None or corrected.winner == roll.winner:
        return
    thing = state.things[roll.thing]
    if thing.standing and thing.twisted_by == roll.id:
        draft.add(restored(replace(thing, twisted=False, twisted_by=None)))
    elif roll.destroy and roll.winner == "god":
        draft.add(restored(replace(thing, fate="", fate_era=None)))
        ended = [tie for tie in state.relations_of(Party("thing", thing.id)) if tie.until and tie.ended_by is None]
        last = max((tie.until.moment for tie in ended if tie.until), default=None)  # its fall ended them all at once
        fell = (tie for tie in ended if tie.until and tie.until.moment == last)
        if ids := tuple(tie.id for tie in fell if draft.state.stands(tie.subject) and draft.state.stands(tie.object)):
            draft.add(e.RelationsRestored(ids))
    elif not thing.standing:
        refuse("table", f"that changes what became of {thing.name}, which has fallen since. Take that back first.")
    befall(draft, corrected)
