"""A matched phrase's slots, and what it can mean besides a command."""

from collections.abc import Callable
from typing import NoReturn, TypeAlias

from msgspec import Struct

from companion.requests import Order
from companion.store.snapshot import Snapshot

Values: TypeAlias = tuple[tuple[str, int | str], ...]  # of a phrase's slots and tags, by label

# How a missing part is asked for, and the reply that is then awaited.
_QUESTIONS = {
    "god": ("Which god?", "god"),
    "rival": ("Against which god?", "god"),
    "thing": ("Which thing?", "target"),
    "target": ("Which one?", "target"),
    "foe": ("Against whom?", "target"),
    "bearer": ("Who takes it?", "target"),
    "meddler": ("Which Meddler?", "meddler"),
    "side": ("For the god, or for the shadow?", "side"),
    "number": ("How many points?", "price"),
    "name": ("What is it called?", "name"),
}


class Problem(Struct, frozen=True):
    """The words were understood, but point at nothing."""

    text: str


class Lacking(Problem, frozen=True):
    """A move with one part missing. ``text`` asks for it, and the answer is one more value under ``label``."""

    wants: str  # the reply that is awaited
    label: str
    offer: int | str | None = None  # what a plain "yes" means
    does: str = ""
    values: Values = ()
    voice: int | None = None


class Answer(Struct, frozen=True):
    """To the engine's question: a price, an id, a side, a name or a reason."""

    value: int | str


class Chosen(Struct, frozen=True):
    """To a question between readings: 0 for none of them, -1 for a plain yes."""

    option: int


class Trail(Struct, frozen=True):
    """Words that only make sense as the rest of the last command."""


class Several(Struct, frozen=True):
    orders: tuple[Order, ...]


class Instead(Several, frozen=True):
    """Orders that take the place of the last step."""


Meaning: TypeAlias = Order | Several | Problem | Answer | Chosen | Trail


class Unmeant(Exception):
    """The slots fit the phrase but not each other. With a text it is a ``Problem``; without, no reading at all."""


def unmeant(text: str = "") -> NoReturn:
    raise Unmeant(text)


class Missing(Exception):
    def __init__(self, lacking: Lacking) -> None:
        self.lacking = lacking


def missing(label: str, question: str = "", wants: str = "", offer: int | str | None = None) -> NoReturn:
    """Ends a meaning function with a question. The function is called again with the answer."""
    usual, awaited = _QUESTIONS.get(label, ("", ""))
    if not (question or usual):
        unmeant()
    raise Missing(Lacking(question or usual, wants or awaited, label, offer))


class Filled:
    """Words that stood in a slot and name nothing in the game are under the label "unknown", then the slot's.

    ``voice`` is the god of whoever speaks, where that is known.
    """

    def __init__(self, values: Values, snapshot: Snapshot, voice: int | None = None) -> None:
        self.values, self.snapshot, self.state, self.voice = values, snapshot, snapshot.state, voice

    def has(self, label: str) -> bool:
        return any(given == label for given, _ in self.values)

    def ints(self, label: str) -> tuple[int, ...]:
        return tuple(int(value) for given, value in self.values if given == label)

    def texts(self, label: str) -> tuple[str, ...]:
        return tuple(str(value) for given, value in self.values if given == label)

    def maybe(self, label: str) -> int | None:
        return next(iter(self.ints(label)), None)

    def one(self, label: str) -> int:
        return self.ints(label)[0] if self.has(label) else missing(label)

    def some(self, label: str) -> tuple[int, ...]:
        return self.ints(label) or missing(label)

    def but(self, *labels: str, **values: int | str) -> "Filled":
        """Without those labels, and with these values in place of any that it had."""
        kept = [(label, value) for label, value in self.values if label not in labels and label not in values]
        return Filled((*kept, *values.items()), self.snapshot, self.voice)

    def text(self, label: str) -> str:
        return next(iter(self.texts(label)), "")

    @property
    def speaker(self) -> int:
        gods, speaker = self.state.gods, self.snapshot.margins.speaker if self.voice is None else self.voice
        if speaker is not None and speaker < len(gods):
            return speaker
        return 0 if len(gods) == 1 else missing("god", "Who is speaking? Name the god.")

    @property
    def any_god(self) -> int | None:
        return self.speaker if self.has("me") and not self.has("god") else self.maybe("god")

    @property
    def god(self) -> int:
        return self.one("god") if self.has("god") else self.speaker

    @property
    def turn(self) -> int | None:
        return self.state.turn - 1 if self.has("last_turn") else self.maybe("turn")


MEANINGS: dict[str, Callable[[Filled], Meaning]] = {}


def meaning(function: Callable[[Filled], Meaning]) -> Callable[[Filled], Meaning]:
    """Makes a function the meaning of the phrases whose ``does`` is its name."""
    MEANINGS[function.__name__.rstrip("_")] = function
    return function
