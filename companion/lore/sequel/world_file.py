"""Reading the JSON export back. People edit it, so every fault names its line or its key."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec.structs import asdict

from companion.config.book import load_book
from companion.config.table_values import nearest
from companion.errors import CompanionError
from companion.files import printable, read_text
from companion.rules.limits import LONGEST_NAME, MOST_POINTS
from companion.store import lore_records as r

MARK = "table-companion-world"
VERSION = 1
LARGEST_WORLD = 500_000_000
_AGAIN = "Make one with `companion export GAME --format json`, or name the game's folder."
_LISTS = {"gods": "god", "deities": "deity", "meddlers": "meddler", "things": "thing", "entries": "thing"}
_REFERENCES = {
    **dict.fromkeys(("place_id", "target_id", "bearer_id", "thing_id", "thing_ids", "prophet_of"), "thing"),
    **dict.fromkeys(("god_id", "holder_id"), "god"),
    **dict.fromkeys(("meddler_id", "prophet_id"), "meddler"),
}
_MAKERS = {"god": "god", "shadow": "god", "deity": "deity"}


class WorldFile(r.Tables, frozen=True, kw_only=True):
    """A world exported by Table Companion. `order` sorts what happened across the lists; ids are unique within one."""

    format: Literal["table-companion-world"]
    version: Literal[1]
    checksum: str = ""


def read_world(path: Path) -> r.Tables:
    data = _parsed(path, read_text(path, "world", LARGEST_WORLD))
    if not isinstance(data, dict) or data.get("format") != MARK:
        raise CompanionError(f'{path} is not a whole JSON export of a world: its "format" is not "{MARK}". {_AGAIN}')
    if isinstance(version := data.get("version"), int) and version > VERSION:
        raise CompanionError(
            f"{path} is a world of version {version}, and this release reads up to {VERSION}. Upgrade Table Companion."
        )
    try:
        fields = asdict(msgspec.convert(data, WorldFile))
        tables = r.Tables(**{name: fields[name] for name in r.Tables.__struct_fields__})
        fault = next(_faults(tables), None)
    except (msgspec.ValidationError, UnicodeError) as error:
        fault = f"{error}."
    if fault:
        raise CompanionError(f"The world in {path} is damaged: {printable(fault)} Mend that key, or export it again.")
    return tables


def _parsed(path: Path, text: str) -> object:
    def finite(word: str) -> float:
        if not math.isfinite(number := float(word)):
            raise CompanionError(f"{path} holds {word[:30]}, which is no number. Mend that, or export it again.")
        return number

    try:
        return json.loads(text, strict=False, parse_constant=finite, parse_float=finite)
    except json.JSONDecodeError as error:
        # A comma that is lost or left over is noticed only at what follows it, often on the next line.
        above = text[: error.pos].rstrip()
        in_comma = "',' delimiter" in error.msg or (above.endswith(",") and text[error.pos : error.pos + 1] in "]}")
        number = above.count("\n") + 1 if in_comma else error.lineno
        line = text.split("\n", number)[number - 1].strip()[:60]
        why = "has a comma too few or too many" if in_comma else f"cannot be read ({error.msg.removesuffix(' at')})"
        cause = f"line {number} ({line}) {'is cut short' if error.pos >= len(text.rstrip()) else why}"
    except (RecursionError, ValueError):
        cause = "a value is nested too deeply or has too many digits"
    raise CompanionError(f"{path} is not a whole JSON export of a world: {cause}. Mend that, or export it again.")


def _faults(tables: r.Tables) -> Iterator[str]:
    book = load_book()
    for key, allowed in (("age", book.ages), ("scale", tuple(book.scales))):
        if (value := getattr(tables.world, key)) not in (None, *allowed):
            yield f"`$.world.{key}` is the {key} {value[:60]!r}, which the rules lack.{nearest(value, allowed)}"
    ids: dict[str, set[int]] = {what: set() for what in _LISTS.values()}
    for key, what in _LISTS.items():
        for index, piece in enumerate(getattr(tables, key)):
            at = f"$.{key}[{index}]"
            if piece.id in ids[what]:
                yield f"`{at}.id` is {piece.id}, an id that another {what} has."
            ids[what].add(piece.id)
            if not re.search(r"\S", piece.name) or len(piece.name) > 2 * LONGEST_NAME:
                yield f"`{at}.name` must have 1 to {LONGEST_NAME} characters."
            if what == "thing" and piece.kind not in (None, "decree", *book.kinds):
                guess = nearest(piece.kind, book.kinds)
                yield f"`{at}.kind` is the kind {piece.kind[:60]!r}, which the rules lack.{guess}"
            if what == "thing" and not 0 <= piece.cost <= MOST_POINTS:
                yield f"`{at}.cost` must be from 0 to {MOST_POINTS:,}."
    for at, sort, id in _references(tables, "$"):
        if id is not None and sort in ids and id not in ids[sort]:
            yield f"`{at}` is {id}, an id that no {sort} has."


def _references(record: Any, at: str) -> Iterator[tuple[str, str | None, int | None]]:
    """The path of every id that points at a piece, and what sort of piece."""
    for key, value in asdict(record).items():
        what = _REFERENCES.get(key)
        if key == "maker_id":
            what = _MAKERS.get(record.maker_role)
        elif key == "id":
            what = getattr(record, "what", None)
        for index, item in enumerate(value) if isinstance(value, tuple) else [(None, value)]:
            where = f"{at}.{key}" if index is None else f"{at}.{key}[{index}]"
            if isinstance(item, msgspec.Struct):
                yield from _references(item, where)
            elif what:
                yield where, what, item
