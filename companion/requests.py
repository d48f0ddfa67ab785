"""What can be said to the companion that is no move in the game. The table answers these itself."""

from typing import Literal, TypeAlias

from msgspec import Struct

from companion.rules.commands import Command

Topic = Literal[
    "help", "points", "ledger", "price", "limits", "awards", "afford", "meddlers", "turn", "roll", "contract",
    "untouched", "suggestions", "tokens", "recap", "about", "made", "era", "prophecies", "chronicle",
    "setup", "vote", "strength", "rule", "waiting", "offers",
]  # fmt: skip
LORE_TOPICS = ("recap", "about", "made", "era", "prophecies", "chronicle")  # the lore answers these
Aspect = Literal[
    "ruler", "realm", "home", "dwellers", "contents", "neighbours", "founder", "founded", "gods", "worshippers", "wars",
    "enemies", "allies", "bearer", "carried", "whole", "parts", "capital", "origin", "curses", "gifts", "flaw",
    "effect", "past", "year", "offers", "alive",
]  # fmt: skip


class _Request(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Undo(_Request, frozen=True):
    pass


class Redo(_Request, frozen=True):
    pass


class TakeBack(_Request, frozen=True):
    """Any step, by its place among the steps and its first entry. Those after it are kept."""

    step: int
    entry: int


class Override(_Request, frozen=True):
    pass


class Forget(_Request, frozen=True):
    """Erases the table's last words, or the last of a ``sort`` ("myth", "note", "goal").

    ``scope`` "that" is the open passage's last utterance, or else the last words whole. One that is a ``guess`` asks
    first. ``confirmed`` is the entry whose words the table has agreed to lose.
    """

    confirmed: int | None = None
    scope: Literal["that", "utterance", "sentence", "whole"] = "that"
    sort: str = ""
    guess: bool = False


class ForgetName(_Request, frozen=True):
    """Erases that name, or else the last that was given, once it is ``confirmed``."""

    name: str = ""
    confirmed: bool = False


class Listen(_Request, frozen=True):
    on: bool


class SetSound(_Request, frozen=True):
    """How the companion answers for the rest of the sitting."""

    mode: Literal["voice", "chimes", "none"]


class GoOn(_Request, frozen=True):
    pass


class EveryoneTells(_Request, frozen=True):
    """All voices are written into the open passage, or the next."""

    on: bool = True


class GmVoice(_Request, frozen=True):
    """Only the GM's voice gives awards and ends turns."""

    on: bool


class ForgetVoice(_Request, frozen=True):
    """That of a god's player, of the GM, of whoever says this, or of all."""

    whose: int | Literal["gm", "mine", "all"]


class TakeGo(_Request, frozen=True):
    god: int


class LearnSound(_Request, frozen=True):
    name: str
    sound: str


class Ask(_Request, frozen=True):
    """``text`` is a kind, an award, or a name to look up. ``aspect`` narrows "about" to one question of history.

    For "rule", ``text`` is the question as it was said. ``past`` asks how things were before.
    """

    topic: Topic
    god: int | None = None
    text: str = ""
    era: int | None = None
    aspect: Aspect | None = None
    past: bool = False


class Accept(_Request, frozen=True):
    """Suggestions for the latest myth that has any which fit, or for ``passage``. The last three fields hold awards."""

    award: str | None = None
    points: int | None = None
    god: int | None = None
    passage: int | None = None
    only: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    amounts: tuple[tuple[str, int], ...] = ()


class Dismiss(_Request, frozen=True):
    award: str | None = None
    god: int | None = None
    passage: int | None = None
    only: tuple[str, ...] = ()
    without: tuple[str, ...] = ()


class Amend(_Request, frozen=True):
    """Corrects the speaker's own last step, as in "make it five". ``kind`` is a thing's or an award's."""

    points: int | None = None
    god: int | None = None
    kind: str = ""
    place: int | None = None
    target: int | None = None


class TakeFacts(_Request, frozen=True):
    """Answers the latest offer of a story's facts, or that of ``source``.

    ``only`` and ``without`` pick facts by words as they were said, and ``ticked`` by their whole texts.
    """

    only: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    declined: bool = False
    source: tuple[Literal["passage", "roll"], int] | None = None
    ticked: tuple[str, ...] | None = None


class KeepSecret(_Request, frozen=True):
    """Keeps that entry from the players, or else what the speaker's last step recorded."""

    thing: int | None = None


class Reveal(_Request, frozen=True):
    """Reveals every secret about that thing, or else the latest secret."""

    thing: int | None = None


class ShowSuggestions(_Request, frozen=True):
    shown: bool


class RewriteChronicle(_Request, frozen=True):
    """Writes it afresh or, with ``restore``, brings back the version before, or else ``version``."""

    era: int | None = None
    restore: bool = False
    version: int | None = None  # counted from 1


class EditChronicle(_Request, frozen=True):
    """Gives a new text or title, or with ``old`` changes just those words to ``text``."""

    era: int | None = None
    text: str = ""
    title: str = ""
    old: str = ""


class SetTone(_Request, frozen=True):
    tone: str


Request: TypeAlias = (
    Undo | Redo | TakeBack | Override | Forget | Listen | GoOn | TakeGo | LearnSound | Ask
    | Accept | Dismiss | ShowSuggestions | RewriteChronicle | EditChronicle | SetTone
    | EveryoneTells | GmVoice | ForgetVoice | ForgetName | Amend | TakeFacts | KeepSecret | Reveal
    | SetSound
)  # fmt: skip
Order: TypeAlias = Command | Request
