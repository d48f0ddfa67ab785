"""Searching a myth's lines for cues."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from companion.advisor.reading.cues import cue
from companion.advisor.reading.lines import Line


class Find(NamedTuple):
    award: str
    points: int
    quote: str
    deity: str = ""


class Hit(NamedTuple):
    number: int  # of the line, among those searched
    line: Line
    match: re.Match[str]

    @property
    def quote(self) -> str:
        return self.line.quote(self.match.start())

    @property
    def before(self) -> str:
        return self.line.read[max(0, self.match.start() - 60) : self.match.start()]

    def words(self, further: int) -> str:
        return self.line.read[self.match.start() : self.match.end() + further]

    def around(self, lines: Sequence[Line], back: int, on: int) -> Sequence[Line]:
        return lines[max(0, self.number - back) : self.number + on + 1]


def hits(lines: Sequence[Line], *patterns: str) -> Iterator[Hit]:
    for number, line in enumerate(lines):
        for pattern in patterns:
            yield from (Hit(number, line, match) for match in cue(pattern).finditer(line.read))


def facts(lines: Sequence[Line], *patterns: str) -> Iterator[Hit]:
    """Hits that are not denied or merely supposed."""
    return (hit for hit in hits(lines, *patterns) if hit.line.is_real(hit.match.start()))


def deeds(lines: Sequence[Line], *patterns: str) -> Iterator[Hit]:
    """Hits that begin with a verb whose subject is the teller."""
    return (hit for hit in hits(lines, *patterns) if hit.line.is_by_the_god(hit.match.start()))


def says(lines: Sequence[Line], *patterns: str) -> bool:
    return any(hits(lines, *patterns))


def first(*searches: Iterator[Hit]) -> Hit | None:
    """The first hit of the first search that has one."""
    return next((hit for search in searches for hit in search), None)
