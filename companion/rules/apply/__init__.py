"""``apply(state, event)``: what each event does. It checks nothing and throws no dice, so a replay is exact."""

from msgspec.structs import replace

from companion.rules.apply import corrections, gods, history, passages, points, retractions, rolls, things
from companion.rules.apply.edits import effect
from companion.rules.events import Event
from companion.rules.state import State

# Importing a module registers its effects.
__all__ = ["apply", "corrections", "gods", "history", "passages", "points", "retractions", "rolls", "things"]


def apply(state: State, event: Event) -> State:
    return effect(event, replace(state, moment=state.moment + 1))
