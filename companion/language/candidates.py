"""What a line may have been. Every grammar gives these, and ``understand`` chooses among them."""

from collections.abc import Hashable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

TALK = "talk"  # not meant for the companion
UNKNOWN = "unknown"  # meant for it, and nothing that the grammar knows
UNFINISHED = "unfinished"  # the wake word alone, or the start of an awaited reply

Features = Mapping[str, float]


class Candidate(NamedTuple):
    """One account of the head of a line."""

    intent: str  # one of the three above, or the grammar's own name for a kind of move
    text: str  # the words that it stands for, without the wake word
    head: str  # the stretch of the line that it takes up, as written
    rest: str = ""  # what follows that
    slots: Hashable = ()  # all that a move does, apart from its free words
    features: Features = MappingProxyType({})  # signs for and against it; one that is left out is nought
    meaning: Any = None  # for whoever carries it out
    holds: bool = False  # what comes next needs no wake word

    @property
    def sense(self) -> Hashable:
        """Equal for two candidates that do the same."""
        return self.slots or self.intent
