"""What the table can ask about a spoken line, beyond its words."""

from collections.abc import Sequence
from typing import Protocol


class Voice(Protocol):
    @property
    def start(self) -> float: ...

    @property
    def end(self) -> float: ...

    def again(self) -> str:
        """The line as the careful model hears it; empty if there is none."""

    def weigh(self, lines: Sequence[str]) -> list[float]:
        """How well each text fits the sound, as a log probability."""
