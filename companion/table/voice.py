"""What the table can ask about a spoken line, beyond its words."""

from collections.abc import Sequence
from typing import Protocol


class Voice(Protocol):
    """``careful`` picks the larger model. Without ``prompted``, it is given the names but no phrases to lean on."""

    start: float
    end: float
    confidence: float  # the mean log probability of the first transcript's tokens

    def again(self, *, careful: bool, prompted: bool = True) -> str:
        """Another transcript."""

    def weigh(self, lines: Sequence[str], *, careful: bool, prompted: bool = True) -> list[float]:
        """How well each text fits the sound, as a log probability."""
