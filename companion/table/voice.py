"""What the table can ask about a spoken line, beyond its words."""

from collections.abc import Sequence
from typing import Protocol

from rapidfuzz import fuzz

from companion.phrases.sounds import code
from companion.phrases.tokens import sentences


class Voice(Protocol):
    start: float
    end: float
    same_voice: bool  # it may be whoever spoke last
    confidence: float  # the mean log probability of the first transcript's tokens
    words: tuple[tuple[str, float], ...]  # of that transcript, each with its probability

    @property
    def clarity(self) -> float:
        """Decibels of speech over noise."""

    def opens_with_wake_word(self) -> bool: ...

    def echoes(self, command: str) -> bool:
        """Whether it may have been copied from Whisper's prompt."""

    @property
    def bare(self) -> str:
        """The quick model's transcript with no phrases in its prompt to copy."""

    def again(self) -> str:
        """The careful model's transcript."""

    def unled(self) -> str:
        """Its slowest and best transcript, with no phrases in its prompt either."""

    def weigh(self, lines: Sequence[str]) -> list[float]:
        """How well each text fits the sound, as a log probability."""


class LaterPart:
    """The voice of an utterance from one of its later sentences on."""

    def __init__(self, whole: Voice, text: str) -> None:
        self._whole, self._text = whole, text
        self.start = self.end = whole.end  # where it began is not known
        self.same_voice, self.confidence, self.words = whole.same_voice, whole.confidence, whole.words

    @property
    def clarity(self) -> float:
        return self._whole.clarity

    def opens_with_wake_word(self) -> bool:
        return False

    def echoes(self, command: str) -> bool:
        return self._whole.echoes(command)

    @property
    def bare(self) -> str:
        return self._matching(self._whole.bare)

    def again(self) -> str:
        return self._matching(self._whole.again())

    def unled(self) -> str:
        return self._matching(self._whole.unled())

    def weigh(self, lines: Sequence[str]) -> list[float]:
        """A part cannot be weighed against the whole sound, so only transcripts that agree settle it."""
        return []

    def _matching(self, transcript: str) -> str:
        parts = sentences(transcript)
        endings = ["".join(parts[first:]) for first in range(len(parts))]
        return max(endings, key=lambda ending: fuzz.ratio(code(ending), code(self._text)), default="")
