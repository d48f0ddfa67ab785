"""Publishing the lore: a folder of notes, a book, data, the map, or a module for Foundry VTT."""

from pathlib import Path

from companion.errors import CompanionError
from companion.lore.codex import Codex, codex_of
from companion.store.game import read_game
from companion.store.lore import LORE

_ENDINGS = {".html": "html", ".htm": "html", ".json": "json", ".svg": "svg", ".png": "png", "": "markdown"}


def publish(game: Path, out: Path, format: str | None = None, *, gm: bool = False) -> str:
    """Exports the game, and says in one line what was written. It is fit for players to see unless ``gm`` is given."""
    if not (format := format or _ENDINGS.get(out.suffix.lower())):
        formats = "markdown, html, json, svg, png or foundry"
        raise CompanionError(f"The ending of {out} names no format. Add --format {formats}.")
    snapshot = read_game(game)
    if out.resolve() == (game / LORE).resolve():
        raise CompanionError(f"{out} is the game's own lore store. Choose another --out.")
    try:
        return _write(format, codex_of(snapshot), out, codex_of(snapshot, gm=True) if gm else None)
    except OSError as error:
        where = error.filename or out
        raise CompanionError(f"Cannot write {where}: {error.strerror}. Allow it, or choose another --out.") from None


def _write(format: str, players: Codex, out: Path, gm: Codex | None) -> str:
    """Each format is imported only when it is asked for, as the map's libraries are slow to load."""
    match format:
        case "markdown":
            from companion.export.vault import write_vault

            return write_vault(players, out, gm)
        case "html":
            from companion.export.book import write_book

            return write_book(players, out, gm)
        case "foundry":
            from companion.export.foundry import write_module

            return write_module(players, out, gm)
        case "svg":
            from companion.export.atlas import write_map

            return write_map(gm or players, out)
        case "png":
            from companion.export.png import write_png

            return write_png(gm or players, out)
    from companion.export.data import write_data

    return write_data(gm or players, out)
