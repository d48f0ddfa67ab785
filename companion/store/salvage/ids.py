"""An id is a place in a list, so a lost entry shifts every later one. This maps the old ids to the new."""

from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace
from pyrsistent import pmap
from pyrsistent.typing import PMap

from companion.rules import commands as c
from companion.rules import events as e
from companion.rules import pieces as p
from companion.rules.history import Party
from companion.rules.state import State

T = TypeVar("T")

_OWN: dict[type, str] = {
    p.Thing: "thing", p.Award: "award", p.Deity: "deity", p.Fight: "fight", p.ShadowRoll: "roll", p.Passage: "passage",
}  # fmt: skip
_POINTS_AT = {
    **dict.fromkeys(("thing", "things", "target", "place", "artefact", "bearer", "purchase", "by"), "thing"),
    **dict.fromkeys(("god", "speaker"), "god"),
    **dict.fromkeys(("meddler", "prophet"), "meddler"),
    **dict.fromkeys(("roll", "foretold_by"), "roll"),
    **dict.fromkeys(("passage", "replaces"), "passage"),
    **dict.fromkeys(("award", "share_of"), "award"),
}
# These still make sense without what they point at: a myth is kept though its thing is lost.
_LOOSE = {
    p.Thing: ("target", "place"),
    p.Passage: ("things", "replaces"),
    p.Award: ("share_of",),
    e.HelpersSet: ("helpers",),
}


class LostError(LookupError):
    """Something refers to a piece that the saved game does not hold."""


def _count(state: State, kind: str) -> int:
    return len(getattr(state, "deities" if kind == "deity" else f"{kind}s"))


def newcomer(event: e.Event) -> tuple[str, int] | None:
    """The kind and id of the piece that an event brings into the game."""
    return next(((_OWN[type(part)], part.id) for part in asdict(event).values() if type(part) in _OWN), None)


class Ids(Struct, frozen=True):
    new: PMap[tuple[str, int], int] = pmap()
    old: PMap[tuple[str, int], int] = pmap()

    def paired(self, kind: str, old: int, new: int) -> "Ids":
        return Ids(self.new.set((kind, old), new), self.old.set((kind, new), old))

    def entering(self, state: State, kind: str, old: int) -> "Ids":
        return self.paired(kind, old, _count(state, kind))

    def surprise(self, state: State, kind: str, old: int) -> int:
        """How far an entering piece's id is from the one that was due. Only a lost entry puts it off."""
        last = _count(state, kind) - 1
        before = self.old.get((kind, last), last)
        return 0 if before < 0 <= last else abs(old - before - 1)

    def find(self, state: State, kind: str, old: int, room: int = 0) -> int | None:
        new = self.new.get((kind, old), old)
        held = 0 <= new < _count(state, kind) + room and self.old.get((kind, new), new) == old
        return new if held else None

    def renumbered(self, state: State, value: T, own: str | None = None) -> T:
        """``own`` is the kind of the piece that is entering, which may point at itself."""
        if not isinstance(value, Struct):
            return value
        changes: dict[str, Any] = {}
        for name, part in asdict(value).items():
            kept = []
            for item in part if isinstance(part, tuple) else (part,):
                try:
                    kept.append(self._item(state, _kind_of(value, name), item, own))
                except LostError:
                    if name not in _LOOSE.get(type(value), ()):
                        raise
            changes[name] = tuple(kept) if isinstance(part, tuple) else next(iter(kept), None)
        return replace(value, **changes)

    def _item(self, state: State, kind: str | None, item: Any, own: str | None) -> Any:
        if isinstance(item, tuple) and kind == "cause":
            return item[0], self._item(state, item[0], item[1], own)
        if kind is None or type(item) is not int:
            return self.renumbered(state, item, own)
        if (new := self.find(state, kind, item, room=kind == own)) is None:
            raise LostError(kind)
        return new


def _kind_of(value: Struct, name: str) -> str | None:
    if name != "id":
        return "cause" if name == "causes" else _POINTS_AT.get(name)
    match value:
        case c.Maker(role):
            return {"god": "god", "shadow": "god", "deity": "deity"}.get(role)
        case p.Toll(cause=kind) | p.Fighter(what=kind) | e.Renamed(what=kind) | Party(what=kind):
            return kind
    return _OWN.get(type(value))
