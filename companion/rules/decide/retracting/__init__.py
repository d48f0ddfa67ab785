"""``retract``: the events that take an earlier step back and leave the later ones standing.

Each of the step's events is reversed by new ones, the last first, so the journal only grows and ids never shift.
"""

from collections.abc import Sequence
from itertools import accumulate, dropwhile

from companion.rules import events as e
from companion.rules.apply import apply
from companion.rules.decide.draft import Draft, Halt, Refusal
from companion.rules.decide.retracting import corrections, history, points, rolls, table, things
from companion.rules.decide.retracting.reversal import DependedOn, Reversal, reverse
from companion.rules.state import State

# Importing a module registers its reversals.
__all__ = ["DependedOn", "corrections", "history", "own_events", "points", "retract", "rolls", "table", "things"]

_WORDS = e.Reworded | e.PassageOpened | e.WordsAdded | e.PassageClosed | e.Renamed | e.Described


def retract(now: State, before: State, events: Sequence[e.Event]) -> tuple[e.Event, ...] | Refusal | DependedOn:
    """Returns the events that take back ``events``, which were played on ``before``, or the reason why none can.

    The result is empty if nothing of that step stands any more.
    """
    states, draft = list(accumulate(events, apply, initial=before)), Draft(now)
    own: Sequence[int] = own_events(events)
    try:
        if now.over and not all(isinstance(events[at], _WORDS) for at in own):
            raise DependedOn
        if any(isinstance(events[at], e.ThingCorrected) for at in own):
            corrections.things_as_they_were(Reversal(draft, before, states[-1], before), events)
            own = [at for at in own if isinstance(events[at], e.NounCorrected | e.PassageCorrected)]
        for at in reversed(own):
            reverse(events[at], Reversal(draft, states[at], states[at + 1], before))
    except DependedOn as depended_on:
        return depended_on
    except Halt as halt:
        return Refusal(halt.answer.rule, halt.answer.text)
    return tuple(draft.events)


def own_events(events: Sequence[e.Event]) -> range:
    """What the command was for. A vote that it closed, a roll that it settled and an era that it began all stay."""
    kinds = [type(event) for event in events]
    for whole in (e.GodJoined, e.DieCorrected, e.AwardCorrected):  # the reversal of these deals with what follows them
        if whole in kinds:
            return range(kinds.index(whole), kinds.index(whole) + 1)
    first = kinds.index(e.VoteClosed) + 1 if e.VoteClosed in kinds else 0
    if kinds[first : first + 1] in ([e.RollSettled], [e.EraBegan]):
        first = next(dropwhile(lambda at: _clears_the_table(events[at]), range(first, len(events))), first)
    return range(first, len(events))


def _clears_the_table(event: e.Event) -> bool:
    match event:
        case e.ThingMade(thing):
            return thing.foretold_by is not None
        case e.RollCalled(roll):
            return roll.ends_era
    return isinstance(event, e.RollSettled | e.Twisted | e.FateMet | e.PhaseBegan | e.EraBegan | e.PresenceSet)
