"""The two editions of a world: the players', and the GM's with all that is private."""

from msgspec.structs import replace

from companion.lore.codex import Codex
from companion.store.lore import Lore
from companion.store.lore_records import Tables


def edition(tables: Tables, *, gm: bool) -> Codex:
    """The lore that an export may draw on. What is private is not in the players' edition at all, so it cannot leak."""
    public = tuple(note for note in tables.notes if note.kind not in ("bounds", "disputes"))
    return Codex(Lore.of(tables if gm else replace(tables, notes=public)))
