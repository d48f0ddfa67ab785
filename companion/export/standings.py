"""Who stands how with whom: an SVG for the book, and a Mermaid graph for the notes."""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from functools import cache
from html import escape
from itertools import combinations, product
from typing import NamedTuple

from companion.lore.codex import Codex
from companion.lore.peoples import people_of
from companion.lore.wording.lines import Key, Link, plain
from companion.lore.wording.relations import statements
from companion.store import lore_records as r

_MOST = 14  # names; the best connected are kept
_MOST_WEIGHED, _SWEEPS = 24, 4
_WIDTH, _COLUMNS, _COLUMN, _ROW = 760, 3, 280, 105
_LETTER, _LINE, _WRAP = 8.2, 17, 20  # a letter's width and a line's height, and the letters in a line

Cell = tuple[int, int]
Segment = tuple[Cell, Cell]


class _Style(NamedTuple):
    label: str
    colour: str
    width: float
    dashes: str
    mermaid: str
    mutual: bool = False


# Each differs in its line and its label, and not only in colour. The first are the last to be left out.
_STYLES = {
    "at war with": _Style("at war", "#8c2441", 4, "none", "<==>", mutual=True),
    "hates": _Style("hates", "#8c2441", 2, "7 4", "-.->"),
    "allied with": _Style("allied", "#2c6a45", 2.5, "none", "<-->", mutual=True),
    "rules": _Style("rules", "#5f5747", 1.3, "none", "-->"),
    "part of": _Style("part of", "#5f5747", 1.3, "2 3", "-.->"),
    "worships": _Style("worships", "#7d5610", 1.3, "1 5", "-.->"),
}
_REALM = _Style("of", "#5f5747", 1.3, "2 3", "-.->")


class _Edge(NamedTuple):
    start: Key
    end: Key
    style: _Style


def _side(line: Segment, point: Cell) -> int:
    (ax, ay), (bx, by) = line
    return (bx - ax) * (point[1] - ay) - (by - ay) * (point[0] - ax)


@cache
def _cross(one: Segment, other: Segment) -> bool:
    return _side(one, other[0]) * _side(one, other[1]) < 0 and _side(other, one[0]) * _side(other, one[1]) < 0


def _grazes(line: Segment, cell: Cell) -> bool:
    """Whether it runs through, or grazes, a name that is at neither of its ends."""
    spanned = all(min(a, b) <= at <= max(a, b) for a, b, at in zip(*line, cell, strict=True))
    return spanned and cell not in line and abs(_side(line, cell)) < math.dist(*line) / 3


@cache
def _passed(line: Segment) -> frozenset[Cell]:
    rows = range(min(row for _, row in line), max(row for _, row in line) + 1)
    return frozenset(cell for cell in product(range(_COLUMNS), rows) if _grazes(line, cell))


class Standings:
    def __init__(self, codex: Codex) -> None:
        ties = [x for kind in _STYLES for x in codex.tables.relations if x.kind == kind and x.until_order is None]
        weight: Counter[Key] = Counter()
        for tie in ties:
            for party in (tie.subject, tie.object):
                weight[party.key] += 3 if tie.kind in ("at war with", "hates", "allied with") else 1
        kept = {key for key, _ in weight.most_common(_MOST)}
        self._ties: list[r.Relation] = [x for x in ties if {x.subject.key, x.object.key} <= kept]
        self._edges = [_Edge(x.subject.key, x.object.key, _STYLES[x.kind]) for x in self._ties]
        shown = dict.fromkeys(key for edge in self._edges for key in edge[:2])
        owned = ((key, people) for key in shown if (people := people_of(codex, key)) != key and people in shown)
        self._edges += [_Edge(key, people, _REALM) for key, people in owned]
        self._links: list[Link] = [codex.link(*key) for key in shown]
        self._summary = ". ".join(map(plain, statements(codex, self._ties)))

    def __bool__(self) -> bool:
        return bool(self._edges)

    def _cells(self) -> dict[Key, Cell]:
        """Swaps names about a grid for as long as that leaves its lines shorter and less tangled."""
        rows = math.ceil(len(self._links) / _COLUMNS) + (len(self._links) > 4)
        grid = [(column, row) for row in range(rows) for column in range(_COLUMNS)]
        pairs = list(dict.fromkeys((min(edge[:2]), max(edge[:2])) for edge in self._edges))[:_MOST_WEIGHED]

        def tangle(seats: list[Key | None]) -> float:
            at = {key: cell for key, cell in zip(seats, grid, strict=True) if key}
            lines = [(at[start], at[end]) for start, end in pairs]
            hidden = sum(len(_passed(line).intersection(at.values())) for line in lines)
            crossings = sum(_cross(*two) for two in combinations(lines, 2))
            return 8 * hidden + 3 * crossings + sum(math.dist(*line) for line in lines)

        seats: list[Key | None] = [*(link.key for link in self._links), *[None] * (len(grid) - len(self._links))]
        least = tangle(seats)
        for one, other in list(combinations(range(len(grid)), 2)) * _SWEEPS:
            tried = list(seats)
            tried[one], tried[other] = seats[other], seats[one]
            if (cost := tangle(tried)) <= least:
                seats, least = tried, cost
        used = sorted({row for key, (_, row) in zip(seats, grid, strict=True) if key})
        return {key: (column, row - used[0]) for key, (column, row) in zip(seats, grid, strict=True) if key}

    def mermaid(self) -> str:
        ids = {link.key: f"n{index}" for index, link in enumerate(self._links)}
        names = (re.sub(r"[^\w ]|_", lambda mark: f"#{ord(mark[0])};", link.name) for link in self._links)
        lines = [f'{id}["{name}"]' for id, name in zip(ids.values(), names, strict=True)]
        lines += [f"{ids[x.start]} {x.style.mermaid}|{x.style.label}| {ids[x.end]}" for x in self._edges]
        return "```mermaid\ngraph LR\n" + "\n".join(lines) + "\n```"

    def svg(self) -> str:
        cells, boxes = self._cells(), {}
        height = _ROW * max(row for _, row in cells.values()) + 90
        middle = (min(column for column, _ in cells.values()) + max(column for column, _ in cells.values())) / 2
        for link in self._links:
            lines = textwrap.wrap(link.name, _WRAP) or [link.name]
            x, y = _WIDTH / 2 + _COLUMN * (cells[link.key][0] - middle), 45 + _ROW * cells[link.key][1]
            boxes[link.key] = _Box(x, y, max(map(len, lines)) * _LETTER / 2 + 9, len(lines) * _LINE / 2 + 6, lines)
        pairs: Counter[frozenset[Key]] = Counter()
        strokes, labels = [], []
        for edge in self._edges:
            pairs[pair := frozenset(edge[:2])] += 1
            side = (pairs[pair] // 2) * (-1) ** pairs[pair] * (1 if edge.start < edge.end else -1)
            stroke, label = _drawn(boxes[edge.start], boxes[edge.end], edge.style, 52 * side)
            strokes.append(stroke)
            labels.append(label)
        names = (part for link in self._links for part in boxes[link.key].drawn(link))
        return (
            f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{escape(self._summary)}" font-size="15" '
            f'text-anchor="middle">{"".join([*strokes, *names, *labels])}</svg>'
        )


class _Box(NamedTuple):
    x: float
    y: float
    reach: float  # half its width
    rise: float  # half its height
    lines: list[str]

    def edge_towards(self, x: float, y: float) -> tuple[float, float]:
        share = 1 / max(abs(x - self.x) / (self.reach + 3), abs(y - self.y) / (self.rise + 3), 1)
        return self.x + (x - self.x) * share, self.y + (y - self.y) * share

    def drawn(self, link: Link) -> Iterator[str]:
        """A god's box is round-ended."""
        yield (
            f'<rect x="{self.x - self.reach:.0f}" y="{self.y - self.rise:.0f}" width="{2 * self.reach:.0f}" '
            f'height="{2 * self.rise:.0f}" rx="{3 if link.what == "thing" else 15}" fill="#f8f4e9" stroke="#7d5610"/>'
        )
        for index, line in enumerate(self.lines):
            y = self.y + (index - len(self.lines) / 2) * _LINE + 13
            yield f'<text x="{self.x:.0f}" y="{y:.0f}" fill="#26211a">{escape(line)}</text>'


def _drawn(start: _Box, end: _Box, style: _Style, bow: float) -> tuple[str, str]:
    """A line that bows aside by that much, and its label."""
    across = math.atan2(end.y - start.y, end.x - start.x) + math.pi / 2
    x, y = (start.x + end.x) / 2 + bow * math.cos(across), (start.y + end.y) / 2 + bow * math.sin(across)
    (ax, ay), (bx, by) = start.edge_towards(x, y), end.edge_towards(x, y)
    stroke = (
        f'<path d="M{ax:.0f} {ay:.0f}Q{x:.0f} {y:.0f} {bx:.0f} {by:.0f}" fill="none" stroke="{style.colour}" '
        f'stroke-width="{style.width}" stroke-dasharray="{style.dashes}" stroke-linecap="round"/>'
    )
    if not style.mutual:
        heading = math.degrees(math.atan2(by - y, bx - x))
        placed = f"translate({bx:.0f} {by:.0f}) rotate({heading:.0f})"
        stroke += f'<path d="M0 0l-11 4.5v-9z" fill="{style.colour}" transform="{placed}"/>'
    label = (
        f'<text x="{(ax + 2 * x + bx) / 4:.0f}" y="{(ay + 2 * y + by) / 4 + 4:.0f}" fill="{style.colour}" '
        f'font-size="13" font-style="italic" stroke="var(--paper)" stroke-width="6" paint-order="stroke">'
        f"{style.label}</text>"
    )
    return stroke, label
