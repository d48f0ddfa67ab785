"""Annotations that mark a field as words or as an id, so that forgetting and repair need no case for each event.

text: Annotated[str, Words("decree")]
place: Annotated[int | None, Ref("thing", loose=True)]
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from msgspec.structs import fields

FORGOTTEN = "(forgotten)"

Declaration = TypeVar("Declaration")


@dataclass(frozen=True)
class Words:
    """The field holds the table's own words, which "forget that" erases."""

    sort: str | Callable[[Any], str]  # what the reply calls them, or a function of the field's owner ("": no words)
    left: str | None = FORGOTTEN  # what stands in their place
    stock: str = ""  # a pattern for the values that are the companion's wording, and not the table's
    quotable: bool = True  # false for a term of the companion's, which other texts may hold without quoting it


@dataclass(frozen=True)
class Ref:
    """The field holds ids of pieces or, with no ``kind``, pairs of a kind and an id. Repair renumbers them.

    A field that is named after its kind (``thing``, ``things``, ``god``) needs no declaration. A kind is the name of
    a piece's list in the state, in the singular.
    """

    kind: str | Callable[[Any], str] = ""  # or a function of the field's owner
    loose: bool = False  # the owner still makes sense without it: a myth is kept though its thing is lost


@cache
def _declared(owner: type) -> dict[str, tuple[object, ...]]:
    return {field.name: getattr(field.type, "__metadata__", ()) for field in fields(owner)}


def declared(owner: object, name: str, what: type[Declaration]) -> Declaration | None:
    shape: type = type(owner)
    return next((mark for mark in _declared(shape)[name] if isinstance(mark, what)), None)
