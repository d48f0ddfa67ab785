"""A matched phrase's slots, and what it can mean besides a command."""

from collections.abc import Callable
from typing import NoReturn, TypeAlias

from msgspec import Struct

from companion.language.requests import Order
from companion.store.snapshot import Snapshot


class Problem(Struct, frozen=True):
    """The words were understood, but point at nothing."""

    text: str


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


Meaning: TypeAlias = Order | Several | Problem | Answer | Chosen | Trail


class Unmeant(Exception):
    """The slots fit the phrase but not each other. With a text it is a ``Problem``; without, no reading at all."""


def unmeant(text: str = "") -> NoReturn:
    raise Unmeant(text)


class Filled:
    def __init__(
        self, values: tuple[tuple[str, int | str], ...], snapshot: Snapshot, speaker: int | None = None
    ) -> None:
        self.values, self.snapshot, self.state = values, snapshot, snapshot.state
        self._speaker = snapshot.margins.speaker if speaker is None else speaker

    def has(self, label: str) -> bool:
        return any(given == label for given, _ in self.values)

    def ints(self, label: str) -> tuple[int, ...]:
        return tuple(int(value) for given, value in self.values if given == label)

    def texts(self, label: str) -> tuple[str, ...]:
        return tuple(str(value) for given, value in self.values if given == label)

    def maybe(self, label: str) -> int | None:
        return next(iter(self.ints(label)), None)

    def one(self, label: str) -> int:
        return self.ints(label)[0]

    def text(self, label: str) -> str:
        return next(iter(self.texts(label)), "")

    @property
    def speaker(self) -> int:
        gods, speaker = self.state.gods, self._speaker
        if speaker is not None and speaker < len(gods):
            return speaker
        return 0 if len(gods) == 1 else unmeant(f'Who is speaking? Name the god, or say "{gods[0].name}\'s go" first.')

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
