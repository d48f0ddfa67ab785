"""Finds the largest lettering at which the whole world fits. Every length here is in ems of that lettering."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from companion.picture.lettering import SERIF_SPREAD, ems, shortened
from companion.picture.realms import TIERS, Drawn, Realm, Tier, gather, thinned

LINE = 1.42
GLYPH = 1.3  # with the space after it
TITLE = 1.2  # a realm's name, against its dwellers'
TITLE_LINE = 1.75
WITHIN = 0.78
MARK = 0.62  # the maker's initial
_MARK_ROOM = 0.8
_SPACE = 0.55
_SHORE_X, _SHORE_Y = 1.15, 0.65
_STRAIT = 0.75
_LONGEST = 15
_SMALLEST = 11.0  # pixels; beyond this the oldest things are counted and not named
_MOST_NAMED = 600
_LEAST_HEIGHT = {"sky": 1.5, "world": 3.0, "below": 0.0}


class Label(NamedTuple):
    thing: Drawn | None  # none for "+12 more"
    text: str
    width: float


@dataclass
class Block:
    """A realm's labels in lines. ``x`` and ``y`` are its top left corner."""

    realm: Realm
    title: Label | None
    within: str
    lines: list[list[Label]]
    width: float
    height: float
    x: float = 0
    y: float = 0

    @property
    def text_height(self) -> float:
        return bool(self.title) * TITLE_LINE + bool(self.within) * WITHIN * LINE + len(self.lines) * LINE


class Layout(NamedTuple):
    size: float  # pixels to the em
    blocks: list[Block]
    tops: dict[Tier, float]
    things: int


def line_width(line: Sequence[Label]) -> float:
    return sum(label.width for label in line) + _SPACE * (len(line) - 1)


def spread(line: Sequence[Label], centre: float, room: float) -> Iterator[tuple[Label, float]]:
    """Each label with its left edge. Spare room widens the spaces a little."""
    extra = min(1.2, max(0.0, room - line_width(line)) / (len(line) + 1))
    x = centre - (line_width(line) + extra * (len(line) - 1)) / 2
    for label in line:
        yield label, x
        x += label.width + _SPACE + extra


def _label(thing: Drawn, room: float, scale: float = 1, spread: float = 1) -> Label:
    text = shortened(thing.name, min(_LONGEST, (room / scale - GLYPH - _MARK_ROOM) / spread))
    return Label(thing, text, (GLYPH + ems(text) * spread + _MARK_ROOM) * scale)


def _wrap(labels: list[Label], room: float) -> list[list[Label]]:
    lines: list[list[Label]] = []
    left: list[float] = []
    for label in labels:
        at = next((n for n, spare in enumerate(left) if label.width <= spare), len(lines))
        if at == len(lines):
            lines.append([])
            left.append(room)
        lines[at].append(label)
        left[at] -= label.width + _SPACE
    return lines


class _Contents:
    """What one realm has to show, and the shapes that it can take."""

    def __init__(self, realm: Realm, room: float) -> None:
        self.realm = realm
        self.room = room - 2 * _SHORE_X if realm.thing else room
        self.title = _label(realm.thing, self.room, TITLE, SERIF_SPREAD) if realm.thing else None
        self.within = shortened(f"in {realm.within}", min(_LONGEST, self.room)) if realm.within else ""
        self.labels = [_label(thing, self.room) for thing in realm.dwellers]
        if realm.unshown:
            more = f"+{realm.unshown:,} more"
            self.labels.append(Label(None, more, ems(more)))
        self.heading = max(self.title.width if self.title else 0, ems(self.within) * WITHIN)
        self.length = line_width(self.labels) if self.labels else 0

    def block(self, lines: int) -> Block:
        """The narrowest block with no more than so many lines, or else the widest that there is room for."""
        width = min(self.room, max(self.heading, self.length / lines, *(label.width for label in self.labels)))
        while len(wrapped := _wrap(self.labels, width + 1e-6)) > lines and width < self.room:
            width = min(self.room, width * 1.05)
        block = Block(self.realm, self.title, self.within, wrapped, max([self.heading, *map(line_width, wrapped)]), 0)
        block.width += 2 * _SHORE_X * bool(self.title)
        block.height = block.text_height + 2 * _SHORE_Y * bool(self.title)
        return block

    def lines_for(self, aspect: float) -> int:
        return max(1, round(math.sqrt(self.length / LINE / aspect)))


def _row_width(row: Sequence[Block]) -> float:
    return sum(block.width + _STRAIT for block in row) - _STRAIT


def _rows(realms: list[_Contents], room: float, aspect: float, flatten: bool) -> list[list[Block]]:
    """Realms keep their order of making. Flattening widens a row's tallest until the row is full."""
    rows: list[list[tuple[_Contents, Block]]] = []
    for contents in realms:
        block = contents.block(contents.lines_for(aspect))
        if not rows or _row_width([*(placed for _, placed in rows[-1]), block]) > room:
            rows.append([])
        rows[-1].append((contents, block))
    return [_flattened(row, room) if flatten else [block for _, block in row] for row in rows]


def _flattened(row: list[tuple[_Contents, Block]], room: float) -> list[Block]:
    best = [block for _, block in row]
    for lines in range(max(len(block.lines) for block in best) - 1, 0, -1):
        flatter = [contents.block(lines) for contents, _ in row]
        if _row_width(flatter) > room:
            break
        best = flatter
    return best


def _rows_height(rows: list[list[Block]]) -> float:
    return sum(max(block.height for block in row) + _STRAIT for row in rows)


def _tier(realms: list[Realm], room: float, tight: bool) -> list[list[Block]]:
    named = [_Contents(realm, room) for realm in realms if realm.thing]
    aspects = (0.7, 1.5, 3, 6) if tight else (3,)
    rows = min((_rows(named, room, aspect, tight) for aspect in aspects), key=_rows_height)
    for loose in (_Contents(realm, room) for realm in realms if not realm.thing):
        if not loose.labels:
            continue
        whole = loose.block(math.ceil(loose.length / room))
        spare = room - _row_width(rows[-1]) - _STRAIT if rows else 0
        if spare >= max(label.width for label in loose.labels):
            loose.room = spare
            beside = [*rows[-1], loose.block(max(1, int(max(block.height for block in rows[-1]) / LINE)))]
            if _rows_height([beside]) <= _rows_height([rows[-1], [whole]]):
                rows[-1] = beside
                continue
        rows.append([whole])
    return rows


def _place(rows: list[list[Block]], top: float, height: float, width: float) -> None:
    """Spare room is shared out: some of it makes the realms larger, and the rest is sea or sky."""
    spare = (height - _rows_height(rows)) / max(1, len(rows))
    for row in rows:
        tall = max(block.height for block in row) + _STRAIT + spare
        wide = (width - 2 * _STRAIT - _row_width(row)) / len(row)
        x = _STRAIT / 2
        for n, block in enumerate(row):
            cell = block.width + _STRAIT + wide
            if block.realm.thing and block.realm.thing.kind != "heavenly body":
                block.width += min(wide * 0.7, 6)
                block.height += min((tall - _STRAIT - block.height) * 0.7, 3.5)
            elif not block.realm.thing:
                block.width += wide
            drift = (0.35 if n % 2 else 0.65) if len(row) > 1 else 0.5
            block.x, block.y = x + (cell - block.width) / 2, top + _STRAIT / 2 + (tall - _STRAIT - block.height) * drift
            x += cell
        top += tall


def _attempt(realms: list[Realm], width: float, height: float, size: float, count: int) -> Layout | None:
    width, height = width / size, height / size
    for tight in (False, True):
        tiers = {tier: _tier([r for r in realms if r.tier == tier], width - 2 * _STRAIT, tight) for tier in TIERS}
        needs = {tier: max(_LEAST_HEIGHT[tier], _rows_height(rows)) for tier, rows in tiers.items()}
        if (spare := height - sum(needs.values())) < 0 and count:
            continue
        shares = {"sky": 3, "world": 6, "below": 1 if tiers["below"] else 0}
        tops, top = {}, 0.0
        for tier, rows in tiers.items():
            tall = needs[tier] + spare * shares[tier] / sum(shares.values())
            _place(rows, top, tall, width)
            tops[tier], top = top, top + tall
        return Layout(size, [block for rows in tiers.values() for row in rows for block in row], tops, count)
    return None


def lay_out(things: Sequence[Drawn], width: float, height: float) -> Layout:
    realms, count = gather(things), len(things)
    most = min(count, _MOST_NAMED, int(width * height / (10 * _SMALLEST**2)))
    size = max(_SMALLEST, min(math.sqrt(width * height) / 32, width / 22))
    while True:
        shown = realms if most == count else thinned(realms, most)
        ink = LINE * sum(GLYPH + _MARK_ROOM + min(_LONGEST, ems(t.name)) for realm in shown for t in realm.dwellers)
        if ink * size**2 < width * height and (layout := _attempt(shown, width, height, size, count)):
            return layout
        if size > _SMALLEST:
            size = max(_SMALLEST, size * 0.95)
        elif most:
            most = int(most * 0.85)
        else:
            size *= 0.8  # a picture too small even for the counts
