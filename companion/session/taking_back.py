"""Takes back any step of the history and keeps the later ones, or finds the one that depends on it."""

from bisect import bisect_left

from companion.moment import Reply
from companion.replies.narration import balances, narrate, narrate_undo, without_balances
from companion.requests import TakeBack
from companion.rules import events as e
from companion.rules.decide import Refusal
from companion.rules.decide.retracting import DependedOn, retract
from companion.rules.secrets import tells_a_secret
from companion.store import entries as j
from companion.store.snapshot import Snapshot, applied, taken_back, to_undo


def take_back(snapshot: Snapshot, request: TakeBack) -> tuple[list[j.Body], Reply]:
    """What to write, and the reply. An open passage stays open, unless it is the step."""
    steps, state, at, gone = snapshot.steps, snapshot.state, request.step, taken_back(snapshot)
    if not 0 <= at < len(steps) or steps[at].entries[0] != request.entry or at in gone:
        return _refused("That has been taken back already.")
    step = steps[at]
    if at == len(steps) - 1 or step is to_undo(snapshot, beside=True):
        return [j.Undone(beside=at < len(steps) - 1)], Reply(narrate_undo(step.before, step.events, state))
    cancelled = {place for pair in gone.items() if pair[0] > at for place in pair}
    later = [place for place in range(at + 1, len(steps)) if place not in cancelled]
    if not later:
        return [j.Undone()] * (len(steps) - at), Reply(narrate_undo(step.before, step.events, state))
    if isinstance(step.events[0], e.TakenBack):
        return _refused("That row only takes another back. Play the other afresh instead.")
    events = retract(state, step.before, step.events)
    if isinstance(events, Refusal):
        return _refused(events.text)
    if isinstance(events, DependedOn):
        return _refused(f"A later step depends on it. Take that back first: {_dependant(snapshot, at, later)}")
    if not events:
        return _refused("Nothing of that step still stands, so there is nothing to take back.")
    after = applied(state, events)
    if state.open_passage and any(
        isinstance(event, e.ThingWithdrawn) and event.thing in state.open_passage.things for event in events
    ):
        return _refused('The passage that is being written down depends on it. Wait for its "done".')
    myths = [event for event in events if isinstance(event, e.PassageWithdrawn) and event.passage != _told(step.events)]
    reply = Reply(
        f"Taken back: {without_balances(step.before, step.events)} {narrate(after, myths)} {balances(after, state)}"
    )
    return [j.Played((e.TakenBack(at, request.entry), *events))], reply


def _refused(text: str) -> tuple[list[j.Body], Reply]:
    return [], Reply(text, "refused")


def _told(events: tuple[e.Event, ...]) -> int | None:
    return next((event.passage.id for event in events if isinstance(event, e.PassageOpened)), None)


def _dependant(snapshot: Snapshot, at: int, later: list[int]) -> str:
    """In words, a step after which this one could no longer be taken back. It is found by halving."""
    steps = snapshot.steps

    def depends(place: int) -> bool:
        after = steps[place + 1].before if place + 1 < len(steps) else snapshot.state
        return isinstance(retract(after, steps[at].before, steps[at].events), DependedOn)

    found = steps[later[min(bisect_left(later, True, key=depends), len(later) - 1)]]
    return "a secret." if tells_a_secret(snapshot.state, found.events) else narrate(found.before, found.events)
