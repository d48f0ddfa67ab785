"""Recovers the table's set-up from a damaged first line. The line holds the gods twice, so one copy often survives."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from companion.config.table_file import setup_from
from companion.errors import CompanionError
from companion.rules import limits
from companion.rules.events import ThingMade
from companion.rules.setup import Setup
from companion.store.entries import Entry, Header, Played
from companion.store.game import header_for


def _values(text: str, key: str) -> Iterator[Any]:
    for found in re.finditer(rf'"{key}":\s*', text):
        with suppress(ValueError, RecursionError):
            yield json.JSONDecoder().raw_decode(text, found.end())[0]


def _checked(given: dict[str, Any]) -> Header | None:
    try:
        return header_for(setup_from(given))
    except CompanionError:
        return None


def _gods_named_in(entries: list[Entry]) -> int:
    """How many gods began the game, by the highest id in use before anyone joined."""
    played = msgspec.json.encode(entries).partition(b'"type":"GodJoined"')[0]
    ids = re.findall(rb'(?:"god":|"role":"(?:god|shadow)","id":)(\d{1,2})\b', played)
    return min(limits.MOST_GODS, max(map(int, ids), default=-1) + 1)


def _all_was_free(entries: list[Entry]) -> bool:
    events = [event for entry in entries if isinstance(entry.body, Played) for event in entry.body.events]
    things = [event.thing for event in events if isinstance(event, ThingMade) and event.thing.maker.role == "god"]
    return any(not thing.cost and thing.kind not in ("decree", "prophecy") for thing in things)


def rebuilt_header(raw: bytes, entries: list[Entry]) -> tuple[Header, list[str]] | None:
    """A header, and the keys of the table file that had to take a default."""
    text = raw.decode(errors="replace")
    least = _gods_named_in(entries)
    numbered = [{"name": f"God {number + 1}"} for number in range(least)]
    seats = [*_values(text, "gods"), list(_values(text, "seat"))]
    seats = [gods for gods in seats if isinstance(gods, list) and len(gods) >= least and _checked({"gods": gods})]
    if not seats and not numbered:
        return None
    given: dict[str, Any] = {"gods": seats[0] if seats else numbered}
    # The old world's costs need the prices, and a Sage start is refused without the old world.
    for key in sorted(Setup.__struct_fields__[1:], key=lambda key: (key != "prices", key != "things")):
        for value in list(_values(text, key))[:1]:
            if _checked(given | {key: value}):
                given[key] = value
    if "rules" not in given and _all_was_free(entries):
        given["rules"] = "shadows"
    header = _checked(given)
    assert header
    return header, ["gods"] * (not seats) + [key for key in Setup.__struct_fields__ if key not in given]
