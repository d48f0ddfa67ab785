"""Maps old ids to new ones. An id is a place in a list, so a lost entry shifts every later one.

The kinds of piece are read off the state, and the fields that hold ids are found as ``rules.fields.Ref`` describes.
"""

from typing import Any, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import asdict, fields, replace
from pyrsistent import pmap
from pyrsistent.typing import PMap

from companion.rules.fields import Ref, declared
from companion.rules.resuming import LostError
from companion.rules.state import State

T = TypeVar("T")


def _singular(name: str) -> str:
    return f"{name[:-3]}y" if name.endswith("ies") else name.removesuffix("s")


_LIST_OF = {
    piece: field.name
    for field in fields(State)
    for piece in get_args(field.type)[:1]
    if "id" in getattr(piece, "__struct_fields__", ()) and field.name.endswith("s")
}
_LISTS = {_singular(name): name for name in _LIST_OF.values()}


def _count(state: State, kind: str) -> int:
    return len(getattr(state, _LISTS[kind]))


def counts(state: State) -> dict[str, int]:
    """Returns how many pieces there are of each kind."""
    return {kind: _count(state, kind) for kind in _LISTS}


def newcomer(event: Struct) -> tuple[str, int] | None:
    """The kind and id of the piece that an event brings into the game."""
    pieces = (part for part in asdict(event).values() if type(part) in _LIST_OF)
    return next(((_singular(_LIST_OF[type(piece)]), piece.id) for piece in pieces), None)


class Ids(Struct, frozen=True):
    new: PMap[tuple[str, int], int] = pmap()
    old: PMap[tuple[str, int], int] = pmap()

    def paired(self, kind: str, old: int, new: int) -> "Ids":
        return Ids(self.new.set((kind, old), new), self.old.set((kind, new), old))

    def entering(self, state: State, kind: str, old: int) -> "Ids":
        return self.paired(kind, old, _count(state, kind))

    def surprise(self, state: State, kind: str, old: int) -> int:
        """Returns how far a new piece's id is from the one that was due. It is zero unless an entry was lost."""
        last = _count(state, kind) - 1
        before = self.old.get((kind, last), last)
        return 0 if before < 0 <= last else abs(old - before - 1)

    def find(self, state: State, kind: str, old: int, room: int = 0) -> int | None:
        new = self.new.get((kind, old), old)
        held = 0 <= new < _count(state, kind) + room and self.old.get((kind, new), new) == old
        return new if held else None

    def renumbered(self, state: State, value: T, own: str | None = None) -> T:
        """Returns a value with its old ids changed to the new ones.

        ``own`` is the kind of the piece that is being added, which may point at itself.
        """
        if not isinstance(value, Struct):
            return value
        changes: dict[str, Any] = {}
        for name, part in asdict(value).items():
            ref, kept = declared(value, name, Ref), []
            for item in part if isinstance(part, tuple) else (part,):
                try:
                    kept.append(self._item(state, _kind_of(value, name, ref), item, own))
                except LostError:
                    if not (ref and ref.loose):
                        raise
            changes[name] = tuple(kept) if isinstance(part, tuple) else next(iter(kept), None)
        return replace(value, **changes)

    def _item(self, state: State, kind: str, item: Any, own: str | None) -> Any:
        if isinstance(item, tuple) and not kind:
            return item[0], self._item(state, item[0], item[1], own)
        if kind not in _LISTS or type(item) is not int:
            return self.renumbered(state, item, own)
        if (new := self.find(state, kind, item, room=kind == own)) is None:
            raise LostError(kind)
        return new


def _kind_of(owner: Struct, name: str, ref: Ref | None) -> str:
    """What the field's ids would be of. It holds none unless this is a kind, or is empty, as for pairs."""
    if ref:
        return ref.kind if isinstance(ref.kind, str) else ref.kind(owner)
    return _singular(_LIST_OF.get(type(owner), name) if name == "id" else name)
