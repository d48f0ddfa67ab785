"""The working copy on which a command is decided, and the two ways in which it can fail to go through."""

from functools import singledispatch
from typing import Literal, NoReturn, Protocol, TypeVar

from msgspec import Struct

from companion.english.wording import capital
from companion.rules.apply import apply
from companion.rules.events import Event
from companion.rules.limits import LONGEST_SENTENCE
from companion.rules.pieces import God, Thing
from companion.rules.state import State

T_co = TypeVar("T_co", covariant=True)


class Refusal(Struct, frozen=True):
    """Why a command cannot be played.

    ``rule`` is a rule's id, or "limit" or "table" for what no rule covers. ``text`` says what would work.
    """

    rule: str
    text: str
    overridable: bool = False


class Question(Struct, frozen=True):
    """The command lacks something. ``options`` are ids of things or Meddlers."""

    rule: str
    text: str
    wants: Literal["price", "target", "name", "meddler", "side", "reason"]
    options: tuple[int, ...] = ()


class Halt(Exception):
    """Carries a refusal or question up to ``decide``, which returns it as a value."""

    def __init__(self, answer: Refusal | Question) -> None:
        self.answer = answer


def refuse(rule: str, text: str, *, overridable: bool = False) -> NoReturn:
    raise Halt(Refusal(rule, capital(text), overridable))


def ask(question: Question) -> NoReturn:
    raise Halt(question)


class Listed(Protocol[T_co]):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> T_co: ...


def look_up(items: Listed[T_co], id: int, noun: str) -> T_co:
    if not 0 <= id < len(items) or getattr(items[id], "withdrawn", False):
        refuse("table", f"there is no such {noun}. It may have been undone.")
    return items[id]


def sentence(text: str, noun: str, longest: int = LONGEST_SENTENCE) -> str:
    """Returns free text on one line. Refuses it if it is empty or too long."""
    if len(text) > longest:
        refuse("limit", f"that {noun} has {len(text):,} characters and the most is {longest:,}. Shorten it.")
    if not text.strip():
        refuse("table", f"that {noun} has no words. Say it again with them.")
    return " ".join(text.split())


class Draft:
    def __init__(self, state: State) -> None:
        self.state = state
        self.events: list[Event] = []

    def add(self, event: Event) -> None:
        self.events.append(event)
        self.state = apply(self.state, event)

    def god(self, id: int) -> God:
        return look_up(self.state.gods, id, "god")

    def player(self, id: int) -> God:
        """A god who is still in the game."""
        god = self.god(id)
        if god.presence == "left":
            refuse("table", f'{god.name} has left the game. Say "{god.name} is back" first.')
        return god

    def thing(self, id: int) -> Thing:
        return look_up(self.state.things, id, "thing")

    def standing(self, id: int, rule: str, *, entries: bool = False) -> Thing:
        thing = self.thing(id)
        if thing.is_entry and not entries:
            refuse("B8", f'{thing.name} is history, not one of the Created. Say "the GM creates {thing.name}" first.')
        if not thing.standing:
            refuse(rule, f"{thing.name} no longer stands ({thing.fate or 'fallen'}). Name something that does.")
        return thing


@singledispatch
def rule_on(command: object, draft: Draft) -> None:
    """Adds a command's events to the draft, or halts. Each module of this package registers its own."""
    raise TypeError(f"no rule for {type(command).__name__}")
