"""The panel with the world's name, all that has no place, and the key to the marks in use."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from companion.picture.furniture import scale_bar
from companion.picture.labels import Box
from companion.picture.lettering import LINE, Style, group, letter, stack, width, wrapped
from companion.picture.palette import FAINT, GOLD, INK, PAPER, RED
from companion.picture.symbols import symbol
from companion.picture.world import Thing, World

_BAR = 1.2  # ems of height for the scale
_EXAMPLES = {"twist": Thing(0, "", "", twisted=True), "fall": Thing(0, "", "", fallen=True)}


class _Item(NamedTuple):
    text: str
    style: Style
    thing: Thing | None = None
    sign: str = ""

    @property
    def width(self) -> float:
        return width(self.text, self.style) + (self.style.size * 1.7 if self.sign else 0)


class Cartouche:
    """It counts the oldest things, and does not name them, if all will not fit within ``most``.

    Before that it letters smaller or, if it is ``slim``, does without headings.
    Its size stays the same when its list is lettered finer, for a closer look.
    """

    def __init__(
        self, world: World, things: list[Thing], key: dict[str, str], most: complex, em: float, slim: bool
    ) -> None:
        self._world, self._things, self._key, self._em, self._slim = world, things, key, em, slim
        self._inner = most.real - em * (1.4 if slim else 2)
        longest = max(width(word, Style(1, spacing=0.08)) for word in world.title.split() or ["?"])
        large = em * (1.75 if len(world.title) < 15 else 1.35) * (0.68 if slim else 1)
        self._title = Style(max(em * 0.8, min(large, self._inner / max(1, longest) * 0.99)), spacing=0.08)
        self._titles = wrapped(world.title, self._title, self._inner, 4)
        self._top = em * (0.5 if slim else 1)
        self._head = self._top + LINE * (len(self._titles) * self._title.size + em * 0.85 * bool(world.subtitle))
        self._head += em * (_BAR + (0 if slim else 1.1))
        self._foot = em * (0.6 if slim else 0.9)
        rows = self._fitted(most.imag - self._head - self._foot, em)
        self.size = complex(most.real, self._head + sum(map(_height, rows)) + self._foot)

    def _fitted(self, room: float, em: float) -> list[list[_Item]]:
        named = [thing for thing in self._things if thing.named][-150:]
        ways = ((0.9, True), (0.9, False)) if self._slim else tuple((x, True) for x in (1, 0.9, 0.8, 0.72))
        for scale, headed in ways:
            rows = list(self._lines(named, em * scale, headed))
            if sum(map(_height, rows)) <= room + 0.01:
                return rows
        while named and sum(map(_height, rows)) > room + 0.01:
            named = named[1 + len(named) // 8 :]
            rows = list(self._lines(named, em * scale, headed))
        return rows

    def _lines(self, things: list[Thing], em: float, headed: bool) -> Iterator[list[_Item]]:
        style, headings = Style(em * 0.98, True), list(dict.fromkeys(thing.heading for thing in things))
        runs = groupby(sorted(things, key=lambda x: headings.index(x.heading)), lambda x: x.heading)
        for heading, run in runs if headed else [("", iter(things))]:
            if heading:
                red = Style(em * (0.72 if self._slim else 0.66), colour=RED, spacing=0.12)
                yield [_Item(wrapped(heading, red, self._inner, 1)[0], red)]
            most = 2 if self._slim else 5
            lines = ((thing, line) for thing in run for line in wrapped(thing.name, style, self._inner, most))
            yield from self._flowed([_Item(line, style, thing) for thing, line in lines])
        small, more = Style(em * 0.85, True, FAINT), len(self._things) - len(things)
        if more:
            yield [_Item(f"and {more:,} more" if things else f"{more:,} not shown", small)]
        if self._key:
            yield []
            yield from self._flowed([_Item(text, small, sign=sign) for sign, text in self._key.items()])

    def _flowed(self, items: list[_Item]) -> Iterator[list[_Item]]:
        row: list[_Item] = []
        for item in items:
            if row and (_width([*row, item]) > self._inner or (item.thing and item.thing is row[-1].thing)):
                yield row
                row = []
            row.append(item)
        yield row

    def drawn(self, box: Box, scale: float, fine: float) -> str:
        """``scale`` is that of the map, for the bar of miles."""
        em, x = self._em, box.centre.real
        svg = (
            f'<path d="{_plaque(box, -em * 0.12, em)}" transform="translate(2 3)" fill="{INK}" opacity=".22"/>'
            f'<path d="{_plaque(box, 0, em)}" fill="{PAPER}" stroke="{INK}" stroke-width="{em * 0.09:.1f}"/>'
            f'<path d="{_plaque(box, em * 0.24, em)}" fill="none" stroke="{GOLD}" stroke-width="{em * 0.17:.1f}"/>'
            f'<path d="{_plaque(box, em * 0.42, em)}" fill="none" stroke="{INK}" stroke-width="{em * 0.035:.1f}"/>'
        )
        svg += stack(self._titles, complex(x, box.top + self._top), self._title)
        y = box.top + self._top + len(self._titles) * LINE * self._title.size
        if self._world.subtitle:
            style = Style(em * 0.85, True, FAINT)
            svg += stack(wrapped(self._world.subtitle, style, self._inner, 1), complex(x, y), style)
        y = box.top + self._head
        bar = complex(x, y - em * (_BAR / 2 + (0 if self._slim else 1.1)))
        svg += scale_bar(bar, self._inner, em, scale, self._world.miles)
        svg += "" if self._slim else symbol("flourish", complex(x, y - em * 0.45), em * 6.5)
        for row in self._fitted(self.size.imag - self._head - self._foot, em * fine):
            y += _height(row)
            left = x - _width(row) / 2
            for n, item in enumerate(row):
                size = item.style.size
                middle = complex(left + item.width - width(item.text, item.style) / 2, y - size * LINE / 2)
                text = letter(item.text, middle, item.style, item.thing or _EXAMPLES.get(item.sign))
                svg += group(item.thing, text) if item.thing else text
                if item.sign:
                    svg += symbol(item.sign, complex(left + size * 0.7, middle.imag), size * 1.15)
                elif n:
                    svg += (
                        f'<circle cx="{left - size / 2:.1f}" cy="{middle.imag:.1f}" r="{size / 11:.1f}" fill="{RED}"/>'
                    )
                left += item.width + size
        return svg


def _width(row: list[_Item]) -> float:
    return sum(item.width + item.style.size for item in row) - row[0].style.size if row else 0


def _height(row: list[_Item]) -> float:
    """A heading has space above it, and an empty row is only space."""
    return row[0].style.size * (LINE + (0.45 if row[0].style.spacing else 0)) if row else 4


def _plaque(box: Box, inset: float, em: float) -> str:
    """A rectangle with scooped corners."""
    r = em * 0.7
    across, down = box.size.real - 2 * (inset + r), box.size.imag - 2 * (inset + r)
    arc = f"a{r:.1f} {r:.1f} 0 0 0"
    return (
        f"M{box.left + inset + r:.1f} {box.top + inset:.1f}h{across:.1f}{arc} {r:.1f} {r:.1f}v{down:.1f}"
        f"{arc} {-r:.1f} {r:.1f}h{-across:.1f}{arc} {-r:.1f} {-r:.1f}v{-down:.1f}{arc} {r:.1f} {-r:.1f}z"
    )
