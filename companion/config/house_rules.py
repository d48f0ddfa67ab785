"""A table's own prices and award ranges: the [prices] and [awards] of its table file."""

import re
from collections.abc import Mapping

from companion.config.table_values import Section
from companion.english.wording import plural
from companion.rules.book import Priced
from companion.rules.limits import MOST_POINTS

_SPAN = re.compile(r"(\d{1,13})(?:\s*(?:[-–—,]|\.\.|to)\s*(\d{1,13}))?(?: points?)?", re.I)


def spellings_of(priced: Mapping[str, Priced]) -> dict[str, str]:
    """Every way to write a kind or an award, and its name in the book."""
    spellings = {"planes of existence": "plane"} if "plane" in priced else {}
    for name, each in priced.items():
        for word in (name, *each.also):
            spellings |= dict.fromkeys((word, plural(word), f"a {word}", f"an {word}"), name)
    return spellings


def spans(table: Section, key: str, priced: Mapping[str, Priced]) -> dict[str, tuple[int, int]]:
    """The least and the most for each name in that section."""
    found: dict[str, tuple[int, int]] = {}
    for item in table.items(key, 1):
        if not isinstance(item, Mapping):
            table.refuse(key, f"a section headed [{key}]")
        section = Section(item, tuple(priced), f" in [{key}]", (key, 1), spellings_of(priced))
        found = {name: _span(section, name) for name in section.given}
    return found


def _span(section: Section, name: str) -> tuple[int, int]:
    value = section.given[name]
    parts = value if isinstance(value, list | tuple) else [value]
    plain = all(isinstance(part, str) or (isinstance(part, int) and abs(part) <= MOST_POINTS) for part in parts)
    written = ", ".join(map(str, parts)).strip() if plain else ""
    found = _SPAN.fullmatch(re.sub(r"(?<=\d),(?=\d{3}\b)", "", written))
    least, most = (int(found[1]), int(found[2] or found[1])) if found else (-1, -1)
    if name == "rest":  # it is paid unasked, so nobody could choose within a range
        if not 0 <= least == most <= MOST_POINTS:
            section.refuse(name, "one whole number, 0 or more")
    elif not 1 <= least <= most <= MOST_POINTS:
        section.refuse(name, "a whole number from 1 up, or the least and the most, as in [5, 15]")
    return least, most
