"""``apply(state, event)``: what each event does. It checks nothing and throws no dice, so a replay is exact."""

from companion.rules.apply import gods, passages, points, rolls, things
from companion.rules.apply.edits import effect
from companion.rules.events import Event
from companion.rules.state import State

__all__ = ["apply", "gods", "passages", "points", "rolls", "things"]  # importing a module registers its effects


def apply(state: State, event: Event) -> State:
    return effect(event, state)
