"""What resolving a frame can give, and the register of the functions that do it."""

from collections.abc import Callable
from typing import NoReturn, TypeAlias, TypeVar

from msgspec import Struct

from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.requests import Order

Orders: TypeAlias = Order | tuple[Order, ...]  # several are one step
Resolver: TypeAlias = Callable[[Frame, Context], Orders]
R = TypeVar("R", bound=Resolver)


class Problem(Struct, frozen=True):
    """The move was understood, and cannot be made. ``text`` says why."""

    text: str


class Lacking(Struct, frozen=True):
    """The move needs one answer. That goes into the frame under ``label``, which is then resolved again."""

    text: str  # the question
    label: str
    wants: str  # the reply that is awaited, as the phrases name it
    options: tuple[str, ...] = ()  # "yes" means the first, and "the second" the next
    in_place_of: str | None = None  # the words that named nothing, where the label may have others too


class Unresolved(Exception):
    """Carries a problem or a question up to ``resolve``, which returns it as a value."""

    def __init__(self, outcome: Problem | Lacking) -> None:
        self.outcome = outcome


def refuse(text: str) -> NoReturn:
    raise Unresolved(Problem(text))


def ask(text: str, label: str, wants: str, options: tuple[str, ...] = (), in_place_of: str | None = None) -> NoReturn:
    raise Unresolved(Lacking(text, label, wants, options, in_place_of))


RESOLVERS: dict[str, Resolver] = {}


def resolves(*intents: str) -> Callable[[R], R]:
    """Registers a function as the one that turns frames of these intents into orders."""

    def register(function: R) -> R:
        RESOLVERS.update(dict.fromkeys(intents, function))
        return function

    return register


def always(intent: str, order: Order) -> None:
    """Registers an intent that has no slots, and always means one order."""
    RESOLVERS[intent] = lambda frame, context: order
