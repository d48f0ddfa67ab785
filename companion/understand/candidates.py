"""What a text may have been, and what understanding asks of the grammar that says so."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

from companion.speech.recognizer import Place

TALK = "talk"  # not meant for the companion
UNKNOWN = "unknown"  # meant for it, and no move
UNFINISHED = "unfinished"  # the wake word alone

Features = Mapping[str, float]


class Candidate(NamedTuple):
    """One account of an utterance."""

    intents: tuple[str, ...]  # one of the three above, or those of its moves
    text: str  # the utterance
    probability: float = 1.0  # had the text been typed just so
    slots: Hashable = ()  # all that its moves do, apart from their free words
    features: Features = MappingProxyType({})  # for the scorer; one that is left out is zero
    meaning: Any = None  # for whoever carries its moves out
    rest: str = ""  # the words after its last move

    @property
    def intent(self) -> str:
        return self.intents[0]

    @property
    def sense(self) -> Hashable:
        """Equal for two candidates that do the same."""
        return self.slots or self.intents


class Grammar(Protocol):
    wake_word: str  # empty if there is none
    dictating: bool  # talk is to be written down
    goes_on: bool  # the speech may be more of an earlier move

    def prompt(self, draft: str) -> str:
        """Returns what primes the speech model, for speech that it wrote as ``draft`` without."""

    def starts(self, *, called: bool) -> Sequence[Place]:
        """Returns where a plain form may begin: without the wake word and, if ``called``, with it."""

    def candidates(self, text: str) -> list[Candidate]:
        """Returns every account of a text, talk first."""

    def alternatives(self, candidate: Candidate) -> Iterable[str]:
        """Returns its text with one slot at a time changed for a value that sounds like it."""
