"""What the table can ask about a spoken line, beyond its words."""

from collections.abc import Sequence
from typing import Protocol


class Voice(Protocol):
    start: float
    end: float
    confidence: float  # the mean log probability of the first transcript's tokens
    words: tuple[tuple[str, float], ...]  # of that transcript, each with its probability

    @property
    def clarity(self) -> float:
        """Decibels of speech over noise."""

    def again(self) -> str:
        """The careful model's transcript."""

    def unled(self) -> str:
        """Its slowest and best transcript, with no phrases in its prompt to copy."""

    def weigh(self, lines: Sequence[str]) -> list[float]:
        """How well each text fits the sound, as a log probability."""
