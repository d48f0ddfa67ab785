"""What goes into understanding, and what comes out."""

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from companion.audio.segment import Segment
from companion.understand.candidates import Candidate


class Input(NamedTuple):
    content: str | Segment  # text from the source "voice" is a transcript
    source: Literal["voice", "keyboard", "page", "post"] = "voice"
    actor: str = ""  # whose dialogue it belongs to; empty for anyone at the table
    span: tuple[float, float] | None = None  # when a transcript says that its text began and ended

    @property
    def times(self) -> tuple[float, float] | None:
        """When it began and ended, if that is known."""
        return self.span if isinstance(self.content, str) else (self.content.start, self.content.end)


class Ranked(NamedTuple):
    probability: float  # of all the candidates that do the same
    candidate: Candidate  # the likeliest of them


class _Decision(Struct, frozen=True):
    candidate: Candidate
    ranking: tuple[Ranked, ...] = ()  # all that it was chosen from, likeliest first

    @property
    def is_addressed(self) -> bool:
        return not isinstance(self, Dictate | Ignore)


class Act(_Decision, frozen=True):
    """Make the candidate's moves."""


class Ask(_Decision, frozen=True):
    """Offer the candidate's moves as a guess. If it has none, say that the line was not understood."""


class Dictate(_Decision, frozen=True):
    """Write the candidate's text down."""


class Wait(_Decision, frozen=True):
    """The speaker has called, and the rest is to come."""


class Ignore(_Decision, frozen=True):
    """It is table talk."""


Decision: TypeAlias = Act | Ask | Dictate | Wait | Ignore
