"""An immutable stack. Taking the last item off a ``PVector`` copies all the others, which would make undo slow."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar, overload

from pyrsistent import pvector

T = TypeVar("T")


class Stack(Sequence[T]):
    __slots__ = ("_height", "_items")

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._items = pvector(items)  # those above the height have been popped
        self._height = len(self._items)

    def _at(self, height: int) -> "Stack[T]":
        other: Stack[T] = Stack()
        other._items, other._height = self._items, height
        return other

    def pushed(self, item: T) -> "Stack[T]":
        taller = self._at(self._height + 1)
        taller._items = self._items.set(self._height, item)
        return taller

    def popped(self) -> "Stack[T]":
        return self._at(range(self._height)[-1])

    def __len__(self) -> int:
        return self._height

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        found = range(self._height)[index]
        return self._items[found] if isinstance(found, int) else [self._items[i] for i in found]

    def __iter__(self) -> Iterator[T]:
        return islice(self._items, self._height)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stack) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Stack({list(self)!r})"
