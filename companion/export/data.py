"""The JSON export, which ``lore.world_file`` reads back. Its schema ships as data/world.schema.json."""

import json
from pathlib import Path
from typing import Any

import msgspec

from companion.export.single import checksum, write_single
from companion.lore.codex import Codex
from companion.lore.sequel.world_file import MARK, VERSION, WorldFile


def schema() -> dict[str, Any]:
    found = msgspec.json.schema(WorldFile)
    title = f"Table Companion world, version {VERSION}"
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": title, **found}


def _game_of(content: bytes) -> str | None:
    try:
        found = msgspec.json.decode(content)
        return str(found["world"]["id"]) if found.pop("checksum") == checksum(msgspec.json.encode(found)) else None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def write_data(codex: Codex, out: Path) -> str:
    data = {"format": MARK, "version": VERSION, **msgspec.to_builtins(codex.tables)}
    data["checksum"] = checksum(msgspec.json.encode(data))
    write_single(out, msgspec.json.format(msgspec.json.encode(data)) + b"\n", codex.world.id, _game_of)
    return f"Wrote the world to {out}."


if __name__ == "__main__":
    print(json.dumps(schema(), indent=2))
