"""What a journal line holds. Names and fields here are the stored format: see docs/storage.md."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from companion.rules.events import Event
from companion.rules.fields import Ref, Words
from companion.rules.setup import Setup

FORMAT = 2  # 1 is read as it is, and becomes 2 when the game is next written


class Header(Struct, frozen=True):
    format: int
    setup: Setup
    events: tuple[Event, ...]


class _Body(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Played(_Body, frozen=True):
    """One command's events. If it amends, they take the place of the step before.

    ``by`` is who gave it, where that is known: "page", "gm", or a god's number.
    """

    events: tuple[Event, ...]
    amends: bool = False
    by: str = ""


class Undone(_Body, frozen=True):
    """An undo. With ``beside``, it spares the open passage if a step has been played beside that."""

    beside: bool = False


class Redone(_Body, frozen=True):
    pass


class Improved(_Body, frozen=True):
    """A better transcription: one text for each goal or dictated part in that entry, and a name for each new thing."""

    entry: int
    texts: tuple[str, ...]
    names: tuple[str, ...] = ()


class Suggestion(Struct, frozen=True, omit_defaults=True):
    award: str
    points: int
    quote: str
    source: Literal["llm", "plain"]
    deity: str = ""


class Suggested(_Body, frozen=True):
    """Awards suggested for a myth. ``basis`` is the fingerprint of the myth as it then stood."""

    passage: int
    basis: str
    suggestions: tuple[Suggestion, ...]
    tokens: int = 0


class Chronicle(_Body, frozen=True):
    """One version of an era's chronicle. ``basis`` is the era's fingerprint; ``entries`` are the events behind it."""

    era: int
    title: str
    text: str
    source: Literal["llm", "plain"]
    basis: str
    entries: tuple[int, ...] = ()
    edited: bool = False
    tokens: int = 0
    facts: tuple[tuple[str, ...], ...] = ()  # those behind each paragraph; an edited version has none
    doubts: tuple[str, ...] = ()  # sentences of the text that the facts may not bear out, for the GM alone
    awaits_llm: bool = False  # a plain version that stands in until the model has answered


class Marked(_Body, frozen=True):
    """Changes to how the table listens and shows things. ``None`` leaves a mark as it was."""

    listening: bool | None = None
    paused: bool | None = None
    speaker: Annotated[int | None, Ref("god")] = None
    suggestions_shown: bool | None = None
    everyone_tells: bool | None = None  # until a passage closes
    gm_voice: bool | None = None
    tone: Annotated[str | None, Words("tone", left=None)] = None


class SoundLearnt(_Body, frozen=True):
    name: str
    sound: str


class PostApplied(_Body, frozen=True):
    """The fingerprint of a post that has been played, and what it did, saved as one."""

    fingerprint: str
    bodies: tuple["Played | Undone | Redone | Marked", ...] = ()


class Erased(_Body, frozen=True):
    pass


Aside: TypeAlias = Suggested | Chronicle | Marked | SoundLearnt | Erased
Body: TypeAlias = Played | Undone | Redone | Improved | PostApplied | Aside


class Entry(Struct, frozen=True):
    n: int
    at: str
    body: Body
