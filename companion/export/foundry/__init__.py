"""The Foundry VTT export: a module that holds one Adventure, with a journal and the map as a scene."""

import re
import shutil
from contextlib import suppress
from html import escape
from pathlib import Path

import msgspec

from companion.english.wording import capital, unaccented
from companion.errors import CompanionError
from companion.export.folders import folder_of
from companion.export.foundry.documents import Document, Documents
from companion.export.foundry.journal import Journal
from companion.export.foundry.leveldb import database
from companion.export.png import ZOOM, rendered
from companion.files import write_atomically
from companion.lore.codex import Codex
from companion.lore.map import describe
from companion.picture.sheet import Poster, poster

_MANIFEST, _MAP, _PACK = "module.json", "map.png", "packs/world"
_OURS = "table-companion"  # the key of our flags
_PIN_SIZE = 56  # pixels
_CLUTTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def _module_id(out: Path, game: str) -> str:
    """The folder's name if it can be, as Foundry loads a module only from a folder named by its id."""
    name = out.resolve().name
    if re.fullmatch(r"[A-Za-z0-9_-]+", name):
        return name
    return re.sub(r"[^a-z0-9]+", "-", unaccented(name)).strip("-") or f"world-{game}"


def _check_is_ours(out: Path, game: str) -> None:
    if out.exists() and not out.is_dir():
        raise CompanionError(f"{out} is a file, and a module is a folder. Name a folder with --out.")
    writer = None
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        writer = msgspec.json.decode((out / _MANIFEST).read_bytes())["flags"][_OURS]["game"]
    if writer != game and out.exists() and any(path.name not in _CLUTTER for path in out.iterdir()):
        why = "is another game's module" if writer else "holds files that no export wrote"
        raise CompanionError(f"{out} {why}, so it is left alone. Name a new folder for it with --out.")


def _manifest(codex: Codex, id: str) -> Document:
    """Players cannot open the pack, which would show them the hidden entries."""
    ownership = {"PLAYER": "NONE", "TRUSTED": "NONE", "ASSISTANT": "OWNER"}
    return {
        "id": id,
        "title": codex.title,
        "description": f"<p>{escape(codex.title)}, as Table Companion wrote it down.</p>",
        "version": f"{codex.world.era}.{codex.world.turn}.0",
        "compatibility": {"minimum": "12"},
        "packs": [{"name": "world", "label": codex.title, "type": "Adventure", "path": _PACK, "ownership": ownership}],
        "flags": {_OURS: {"game": codex.world.id}},
    }


def _scene(codex: Codex, documents: Documents, sheet: Poster, image: str) -> Document:
    pins = [
        documents.pin(("thing", id), capital(codex.things[id].name), at * ZOOM, _PIN_SIZE)
        for id, at in sheet.places.items()
        if folder_of(codex, ("thing", id)) == "Places"
    ]
    return documents.scene(codex.title, image, (sheet.width * ZOOM, sheet.height * ZOOM), pins)


def _write_pack(folder: Path, adventure: Document) -> None:
    """The whole folder is replaced, as Foundry adds files to it that would outrank the new ones."""
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    for name, content in database(f"!adventures!{adventure['_id']}".encode(), msgspec.json.encode(adventure)).items():
        write_atomically(folder / name, content)


def write_module(players: Codex, out: Path, gm: Codex | None = None) -> str:
    """Writes the module into a new folder or over this game's own. The map is the players' in both editions."""
    game = players.world.id
    _check_is_ours(out, game)
    id, documents, sheet = _module_id(out, game), Documents(game), poster(describe(players))
    manifest, journal, image = _manifest(players, id), Journal(players, gm, documents), f"modules/{id}/{_MAP}"
    adventure = documents.document(
        documents.id("adventure"),
        name=players.title,
        img=image,
        description="<p>A journal of the world, and its map.</p>",
        folders=journal.folders(),
        journal=journal.entries,
        scenes=[_scene(players, documents, sheet, image)],
    )
    png = rendered(sheet.svg)
    out.mkdir(parents=True, exist_ok=True)
    write_atomically(out / _MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    write_atomically(out / _MAP, png)
    _write_pack(out / _PACK, adventure)
    return f"Wrote the module to {out}. Put it in Foundry's Data/modules, as a folder called {id}."
