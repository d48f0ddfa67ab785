"""What every reversal is given, and the registry of them."""

from collections.abc import Callable
from functools import singledispatch
from typing import NamedTuple

from companion.rules import events as e
from companion.rules.decide.draft import Draft, refuse
from companion.rules.state import State


class DependedOn(Exception):
    """A later step has built on this one. Only the history can say which."""


class Reversal(NamedTuple):
    draft: Draft
    was: State  # just before the event
    became: State  # just after it
    start: State  # before its whole step

    @property
    def now(self) -> State:
        return self.draft.state

    def needs(self, condition: object) -> None:
        if not condition:
            raise DependedOn

    def unchanged(self, part: Callable[[State], object]) -> None:
        """Requires that a part of the state is still as the event left it."""
        self.needs(part(self.now) == part(self.became))


@singledispatch
def reverse(event: object, r: Reversal) -> None:
    """Adds to the draft what reverses an event. Each module of this package registers its own."""
    refuse("table", "that cannot be taken back alone. Play it afresh as it should be, or undo the steps back to it.")


@reverse.register
def _passing_of_time(event: e.TurnEnded | e.EraBegan | e.PhaseBegan | e.GameEnded, r: Reversal) -> None:
    raise DependedOn


@reverse.register
def _part_of_another(event: e.Judged | e.DeityBorn | e.WordsAdded | e.PassageClosed, r: Reversal) -> None:
    """It goes with the award or passage that it belongs to."""
