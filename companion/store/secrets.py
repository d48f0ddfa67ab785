"""The one view of a game that players, chronicles and prompts are given."""

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.secrets import as_players_know_it, tells_a_secret
from companion.rules.state import State
from companion.store.snapshot import Snapshot, Step
from companion.store.stack import Stack

_NOTHING = e.Judged(())  # it holds an event's place, as dates count events, and has no wording
_latest: tuple[Snapshot, Snapshot] | None = None


def without_secrets(snapshot: Snapshot) -> Snapshot:
    """The game as if no secret had been recorded, with the same ids. It is only for reading."""
    global _latest
    if not snapshot.state.has_secrets:
        return snapshot
    latest = _latest
    if latest is None or latest[0] is not snapshot:
        steps = Stack(_public(snapshot.state, step) for step in snapshot.steps)
        state = replace(as_players_know_it(snapshot.state), has_secrets=False)
        latest = _latest = snapshot, replace(snapshot, state=state, steps=steps, undone=Stack())
    return latest[1]


def _public(now: State, step: Step) -> Step:
    """A step that is a move in the game too, such as a purchase, stays."""
    is_a_move = any(isinstance(event, e.ThingMade | e.ThingCorrected) for event in step.events)
    if is_a_move or not tells_a_secret(now, step.events):
        return step
    return replace(step, numbered=tuple((n, _NOTHING) for n, _ in step.numbered))
