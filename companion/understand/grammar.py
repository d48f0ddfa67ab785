"""What understanding asks of a grammar."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from companion.language.candidates import Candidate
from companion.speech.recognizer import Place


class Grammar(Protocol):
    wake_word: str  # empty if there is none
    dictating: bool  # talk is to be written down

    def prompt(self, draft: str) -> str:
        """What primes the speech model, for speech that it wrote as ``draft`` without."""

    def starts(self, *, called: bool) -> Sequence[Place]:
        """Where a line may begin: without the wake word and, if ``called``, with it."""

    def parse(self, text: str, *, by_sound: bool = True) -> list[Candidate]:
        """Every account of the text's head, talk first. Without ``by_sound``, words match only as they are spelt."""

    def alternatives(self, candidate: Candidate) -> Iterable[str]:
        """Its line with a slot's value changed for one that sounds like it."""
