"""The companion's own dice."""

from random import Random

from companion.rules.state import State


def throw(state: State, sides: int, ahead: int = 0) -> int:
    """A function of the seed and the throws so far, so undoing a throw and throwing again changes nothing."""
    return Random(f"{state.setup.seed}:{state.throws + ahead}").randint(1, sides)
