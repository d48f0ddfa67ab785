"""The panel with the world's name, all that has no place, and the key to the marks in use."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from companion.picture.labels import Box
from companion.picture.lettering import LINE, Style, group, letter, stack, width, wrapped
from companion.picture.palette import FAINT, GOLD, INK, PAPER, RED
from companion.picture.symbols import symbol
from companion.picture.world import Thing, World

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
    """It letters smaller, and at last counts the oldest things and does not name them, to fit within ``most``."""

    def __init__(self, world: World, things: list[Thing], key: dict[str, str], most: complex, em: float) -> None:
        self._world, self._em, self._inner = world, em, most.real - em * 2
        longest = max(width(word, Style(1, spacing=0.08)) for word in world.title.split() or ["?"])
        large = em * (1.75 if len(world.title) < 15 else 1.35)
        self._title = Style(max(em * 0.8, min(large, self._inner / max(1, longest) * 0.99)), spacing=0.08)
        self._titles = wrapped(world.title, self._title, self._inner, 4)
        self._head = len(self._titles) * LINE * self._title.size + em * (2.1 + (LINE if world.subtitle else 0))
        named = [thing for thing in things if thing.named]
        scale, shown = 1.0, min(len(named), 150)
        while True:
            self._rows = list(self._lines(named[len(named) - shown :], len(things) - shown, key, em * scale))
            height = self._head + sum(map(_height, self._rows)) + em * 0.9
            if height <= most.imag or not shown:
                break
            scale, shown = (scale - 0.07, shown) if scale > 0.75 else (scale, int(shown * 0.9))
        self.size = complex(most.real, height)

    def _lines(self, things: list[Thing], more: int, key: dict[str, str], em: float) -> Iterator[list[_Item]]:
        style, headings = Style(em * 0.98, True), list(dict.fromkeys(thing.heading for thing in things))
        for heading, run in groupby(sorted(things, key=lambda x: headings.index(x.heading)), lambda x: x.heading):
            yield [_Item(heading, Style(em * 0.66, colour=RED, spacing=0.16))]
            lines = ((thing, line) for thing in run for line in wrapped(thing.name, style, self._inner, 5))
            yield from self._flowed([_Item(line, style, thing) for thing, line in lines])
        small = Style(em * 0.82, True, FAINT)
        if more:
            yield [_Item(f"and {more:,} more" if things else f"{more:,} without a name", small)]
        if key:
            yield []
            yield from self._flowed([_Item(text, small, sign=sign) for sign, text in key.items()])

    def _flowed(self, items: list[_Item]) -> Iterator[list[_Item]]:
        row: list[_Item] = []
        for item in items:
            if row and (_width([*row, item]) > self._inner or (item.thing and item.thing is row[-1].thing)):
                yield row
                row = []
            row.append(item)
        yield row

    def drawn(self, box: Box) -> str:
        em, x = self._em, box.centre.real
        svg = (
            f'<path d="{_plaque(box, -em * 0.12, em)}" transform="translate(2 3)" fill="{INK}" opacity=".22"/>'
            f'<path d="{_plaque(box, 0, em)}" fill="{PAPER}" stroke="{INK}" stroke-width="{em * 0.09:.1f}"/>'
            f'<path d="{_plaque(box, em * 0.24, em)}" fill="none" stroke="{GOLD}" stroke-width="{em * 0.17:.1f}"/>'
            f'<path d="{_plaque(box, em * 0.42, em)}" fill="none" stroke="{INK}" stroke-width="{em * 0.035:.1f}"/>'
        )
        svg += stack(self._titles, complex(x, box.top + em), self._title)
        y = box.top + self._head
        if self._world.subtitle:
            style = Style(em * 0.95, True, FAINT)
            svg += letter(wrapped(self._world.subtitle, style, self._inner, 1)[0], complex(x, y - em * 1.8), style)
        svg += symbol("flourish", complex(x, y - em * 0.55), em * 6.5)
        for row in self._rows:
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
    return row[0].style.size * (LINE + (0.6 if row[0].style.spacing else 0)) if row else 8


def _plaque(box: Box, inset: float, em: float) -> str:
    """A rectangle with scooped corners."""
    r = em * 0.7
    across, down = box.size.real - 2 * (inset + r), box.size.imag - 2 * (inset + r)
    arc = f"a{r:.1f} {r:.1f} 0 0 0"
    return (
        f"M{box.left + inset + r:.1f} {box.top + inset:.1f}h{across:.1f}{arc} {r:.1f} {r:.1f}v{down:.1f}"
        f"{arc} {-r:.1f} {r:.1f}h{-across:.1f}{arc} {-r:.1f} {-r:.1f}v{-down:.1f}{arc} {r:.1f} {-r:.1f}z"
    )
