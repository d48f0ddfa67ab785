"""Publishing the lore: a folder of notes, a book, a map, or data."""

from pathlib import Path

from companion.errors import CompanionError
from companion.export.editions import edition
from companion.store.lore import read_lore

_ENDINGS = {".html": "html", ".htm": "html", ".json": "json", ".svg": "svg", "": "markdown"}


def publish(game: Path, out: Path, format: str | None = None, *, gm: bool = False) -> str:
    """Exports the game, and says in one line what was written. It is fit for players to see unless ``gm`` is given."""
    if not (format := format or _ENDINGS.get(out.suffix.lower())):
        raise CompanionError(f"The ending of {out} names no format. Add --format markdown, html, json or svg.")
    codex = edition(read_lore(game).tables(), gm=gm)
    try:
        if format == "markdown":
            from companion.export.vault import write_vault

            return write_vault(codex, out, gm=gm)
        if format == "html":
            from companion.export.book import write_book

            return write_book(codex, out, gm=gm)
        if format == "svg":
            from companion.export.atlas import write_map

            return write_map(codex, out)
        from companion.export.data import write_data

        return write_data(codex, out)
    except OSError as error:
        where = error.filename or out
        raise CompanionError(f"Cannot write {where}: {error.strerror}. Allow it, or choose another --out.") from None
