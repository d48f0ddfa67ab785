"""What stands round the world: the sky above it, the underworlds below, and the planes at its side."""

from itertools import cycle
from typing import NamedTuple

import numpy as np

from companion.picture.geometry import Points, noise, polyline
from companion.picture.labels import Box, boxes_about, overlaps
from companion.picture.lettering import LINE, Style, group, letter, stack, width, wrapped
from companion.picture.palette import GOLD, INK, NIGHT, ROCK, SEA, STARLIGHT, TINCTURES
from companion.picture.symbols import figure, symbol
from companion.picture.world import Thing


class Realm(NamedTuple):
    thing: Thing
    guests: list[Thing]


class Margin(NamedTuple):
    svg: str
    taken: list[Box]
    left_out: list[Thing]
    places: dict[int, complex]  # of each realm's emblem


def _emblem(thing: Thing, at: complex, size: float, tint: str = INK) -> str:
    svg = symbol(figure(thing), at, size, f' color="{tint}"' + (' opacity=".45"' if thing.fallen else ""))
    svg += symbol("fall", at, size * 0.5) if thing.fallen else ""
    return svg + (symbol("twist", at + size * (0.33 - 0.33j), size * 0.3) if thing.twisted else "")


class _Caption:
    """A realm's name, over the names of what is in it. Those that ``lines`` leave no room for are ``left_out``."""

    def __init__(self, realm: Realm, style: Style, most: float, lines: int = 3) -> None:
        self._realm, self._style = realm, style
        self._small = style._replace(size=style.size * 0.95, italic=True)
        guests = [guest for guest in realm.guests if guest.named]
        self._lines = wrapped(realm.thing.name, style, most, 2 if guests else lines) if realm.thing.named else []
        shown = guests[: lines - max(1, len(self._lines))]
        self._guests = [(guest, wrapped(guest.name, self._small, most, 1)[0]) for guest in shown]
        self.left_out = guests[len(shown) :]
        widths = [0, *(width(x, style) for x in self._lines), *(width(x, self._small) for _, x in self._guests)]
        self.size = complex(max(widths), (len(self._lines) * style.size + len(shown) * self._small.size) * LINE)

    def drawn(self, centre: complex, emblem: str) -> str:
        top = centre - 0.5j * self.size.imag
        svg = group(self._realm.thing, emblem + stack(self._lines, top, self._style, self._realm.thing))
        top += 1j * LINE * self._style.size * len(self._lines)
        for n, (guest, text) in enumerate(self._guests):
            svg += group(guest, letter(text, top + (n + 0.5) * 1j * LINE * self._small.size, self._small, guest))
        return svg


def band(realms: list[Realm], sheet: Box, em: float, sky: bool, slim: bool) -> Margin:
    """The sky or the underworld. It fills from its two ends inwards, so that what is there stays where it is.

    A ``slim`` one keeps to one low row of large names, and leaves out the rest.
    """
    if not realms:
        return Margin("", [], [], {})
    pitch = 2.7 if slim else 4.1  # ems from one row to the next
    for scale, rows in ((0.9, 1),) if slim else ((1, 1), (0.85, 1), (0.72, 1), (0.72, 2)):
        (svg, captions, left_out, places), spare = _rows(realms, sheet, em * scale, rows, pitch, sky)
        if spare >= 0:
            break
    depth = (pitch * rows + 0.3) * em * scale
    run = np.linspace(-1, 1, 160)
    # An arch, which is as low in the middle as the empty room there allows.
    low = depth - (depth - em * (0.6 if slim else 1.1)) * min(1, max(0, spare - 0.2) * 2.6)
    edge = (
        low + (depth - low) * 1.3 * np.tanh(1.05 * (run / max(spare, 0.01)) ** 2) + em * (0.2 if slim else 0.8) * run**4
    )
    edge += 0 if sky else em * pitch / 6 * abs(noise(5, run + 0j, 0.14, 3))
    base, way = (sheet.top, 1) if sky else (sheet.bottom, -1)
    line = sheet.centre.real + run * sheet.size.real / 2 + 1j * (base + way * edge)
    ground = polyline(np.append(line, [complex(sheet.right, base), complex(sheet.left, base)]), close=True)
    scene = _sky(ground, line, sheet.top, em, captions) if sky else _rock(ground, line, depth * 1.3, em)
    columns = (line[n : n + 6] for n in range(0, len(line) - 1, 5))
    spans = ((x[0].real, x[-1].real, sorted((base, *x.imag))) for x in columns)
    return Margin(scene + svg, [Box(left, ys[0], right, ys[-1]) for left, right, ys in spans], left_out, places)


def _rows(realms: list[Realm], sheet: Box, em: float, rows: int, pitch: float, sky: bool) -> tuple[Margin, float]:
    """Also gives the part of the width that is empty in the middle, or -1 if something found no room."""
    style = Style(em, colour=STARLIGHT, halo=NIGHT if sky else ROCK)
    used = [[em * 0.9, em * 0.9] for _ in range(rows)]  # from the left and from the right
    left_out: list[Thing] = []
    svg, captions, places, fitted = "", [], {}, True
    for realm, tint in zip(realms, cycle(TINCTURES[::-1])):
        caption, size = _Caption(realm, style, 9 * em, round(pitch / LINE)), em * pitch * 0.8
        length = size * 1.2 + caption.size.real + em * pitch / 3
        row = next((n for n, ends in enumerate(used) if sum(ends) + length - em < sheet.size.real), None)
        if row is None:
            left_out, fitted = [*left_out, realm.thing, *realm.guests], False
            continue
        side = int(used[row][0] > used[row][1])
        way, down = 1 - 2 * side, (pitch * (row + 0.5) + 0.2) * em
        start = complex(sheet[2 * side] + way * used[row][side], sheet.top + down if sky else sheet.bottom - down)
        places[realm.thing.id] = start + way * size * 0.55
        picture = _emblem(realm.thing, places[realm.thing.id], size, tint)
        captions.append(Box.about(start + way * (size * 1.2 + caption.size.real / 2), caption.size))
        svg += caption.drawn(captions[-1].centre, picture)
        used[row][side] += length
        left_out += caption.left_out
    spare = max(0, 1 - 2 * (max(map(max, used)) - em) / sheet.size.real)
    return Margin(svg, captions, left_out, places), spare if fitted else -1


def _sky(ground: str, line: Points, top: float, em: float, captions: list[Box]) -> str:
    across, down = np.random.RandomState(1).rand(2, 420)
    xs, ys = line[0].real + across * (line[-1] - line[0]).real, top + down * em * 8
    shown = ys < np.interp(xs, line.real, line.imag) - 4
    shown &= overlaps(boxes_about(xs + 1j * ys, em + 0j), np.reshape(captions, (-1, 4))) == 0  # or they read as stops
    stars = [f"M{x:.0f} {y:.0f}h.1" for x, y in np.column_stack([xs, ys])[shown]]
    pen = f'fill="none" stroke="{GOLD}"'
    spheres = "".join(polyline(line - 1j * em * up) for up in (0.45, 0.62))
    return (
        f'<linearGradient id="dusk" x2="0" y2="1"><stop stop-color="#161e36"/><stop offset=".4" stop-color="{NIGHT}"/>'
        '<stop offset="1" stop-color="#35507a"/></linearGradient>'
        f'<path d="{polyline(line)}" fill="none" stroke="{NIGHT}" stroke-width="{em * 0.8:.1f}" opacity=".16"/>'
        f'<path d="{ground}" fill="url(#dusk)"/>'
        f'<path d="{spheres}" {pen} stroke-width="{em * 0.03:.2f}" opacity=".6"/>'
        f'<path d="{"".join(stars[::7])}" stroke="{STARLIGHT}" stroke-width="{em * 0.15:.1f}" opacity=".8"/>'
        f'<path d="{"".join(stars)}" stroke="{STARLIGHT}" stroke-width="{em * 0.075:.1f}" opacity=".55"/>'
        f'<path d="{polyline(line)}" {pen} stroke-width="{em * 0.3:.1f}"/>'
        f'<path d="{polyline(line)}" fill="none" stroke="{INK}" stroke-width="{em * 0.14:.1f}" '
        f'stroke-dasharray="{em * 0.7:.1f}" stroke-linecap="butt"/>'
    )


def _rock(ground: str, line: Points, depth: float, em: float) -> str:
    strata = (line + 1j * depth * (n / 5 + 0.06 * noise(n, line, em * 9, 2)) for n in range(1, 7))
    return (
        f'<path d="{ground}" fill="{ROCK}"/>'
        f'<path d="{"".join(map(polyline, strata))}" fill="none" stroke="#5a4538" stroke-width="{em * 0.06:.1f}"/>'
        f'<path d="{polyline(line + em * 0.2j)}" fill="none" stroke="#8a7056" stroke-width="{em * 0.4:.1f}"/>'
        f'<path d="{polyline(line)}" fill="none" stroke="{INK}" stroke-width="{em * 0.08:.1f}"/>'
    )


def roundels(realms: list[Realm], room: Box, em: float) -> Margin:
    """The planes, down the right side."""
    if not realms:
        return Margin("", [], [], {})
    depth, size = em * 8, min(em * 5, max(em * 2.6, room.size.imag / len(realms) - em * 3))
    top, svg, left_out = complex(room.right - depth / 2, room.top + em * 0.7), "", []
    places = {}
    for realm, tint in zip(realms, cycle(TINCTURES[::-1])):
        caption = _Caption(realm, Style(em * 0.9, halo=SEA), depth - em * 0.6)
        if top.imag + size + caption.size.imag > room.bottom:
            left_out += [realm.thing, *realm.guests]
            continue
        places[realm.thing.id] = top + 0.5j * size
        picture = _emblem(realm.thing, places[realm.thing.id], size, tint)
        svg += caption.drawn(top + 1j * (size + caption.size.imag / 2), picture)
        top += 1j * (size + caption.size.imag + em * 0.5)
        left_out += caption.left_out
    return Margin(svg, [Box(room.right - depth, room.top, room.right, top.imag)], left_out, places)
