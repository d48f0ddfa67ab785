"""What goes into understanding, and what comes out."""

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from companion.audio.segment import Segment
from companion.language.candidates import Candidate


class Input(NamedTuple):
    content: str | Segment  # text from the source "voice" is a transcript
    source: Literal["voice", "keyboard", "page", "post"] = "voice"
    actor: str = ""  # whose dialogue it belongs to; empty for anyone at the table
    span: tuple[float, float] | None = None  # when a transcript says that its text began and ended


class _Decision(Struct, frozen=True):
    candidate: Candidate  # the likeliest
    entry: int  # the journal's last when it was made; it holds only while that is so

    @property
    def is_addressed(self) -> bool:
        return not isinstance(self, Dictate | Ignore)


class Act(_Decision, frozen=True):
    pass


class Ask(_Decision, frozen=True):
    """With no options, the line was for the companion and was not understood."""

    options: tuple[Candidate, ...] = ()


class Dictate(_Decision, frozen=True):
    """Write the candidate's text down."""


class Wait(_Decision, frozen=True):
    """The speaker has begun, and the rest is to come."""


class Ignore(_Decision, frozen=True):
    pass


Decision: TypeAlias = Act | Ask | Dictate | Wait | Ignore
