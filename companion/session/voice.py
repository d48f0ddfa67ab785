"""What the table can ask about a spoken line, beyond its words. ``said`` is the part of it that is settled."""

from collections.abc import Sequence
from typing import Protocol

from companion.language.onward import Place


class Witness(Protocol):
    """One model's view of the rest of the line."""

    @property
    def text(self) -> str: ...

    def weigh(self, texts: Sequence[str], *, whole: bool = True) -> list[float]:
        """How well each text fits the sound, or only its start, as a log probability."""

    def steered(self, starts: Sequence[Place], letters: float, reach: float) -> list[str]:
        """The grammar's best texts of about this length or more, within ``reach`` of the transcript's odds."""


class Voice(Protocol):
    start: float
    end: float
    same_voice: bool  # it may be whoever spoke last

    def wake_word_follows(self, said: str, *, likely: bool) -> bool: ...
    def surely_woken(self, said: str) -> bool: ...
    def echoes(self, command: str) -> bool:
        """Whether it may have been copied from Whisper's prompt."""

    def unprompted(self, said: str = "", *, careful: bool = False) -> Witness: ...
    def quick(self, said: str = "") -> Witness: ...
    def careful(self, said: str = "") -> Witness: ...
    def afresh(self, said: str = "") -> Witness:
        """The careful model again, with a longer window, the noise left in, and no phrases to copy."""


class Dictation(Protocol):
    """The careful model's view of words that will be kept."""

    text: str

    def opens(self, said: str, word: str) -> float:
        """The odds of a word's first token alone, which are cheap."""

    def weigh(self, said: str, texts: Sequence[str], *, whole: bool) -> list[float]: ...
