"""What any old chart has: a border, a compass rose with its rhumb lines, a scale, waves, and the marks of age."""

import math
from functools import lru_cache

import numpy as np
import shapely

from companion.picture.geometry import Points, Values, contours, noise, path
from companion.picture.labels import Box
from companion.picture.lettering import Style, letter, width
from companion.picture.palette import FAINT, INK, PAPER, SEA_INK
from companion.picture.symbols import symbol


def open_water(room: Box, taken: Values, shores: list[Points], em: float) -> tuple[str, str]:
    """Rhumb lines and waves to go under the lands, and the rose, which goes where there is most sea."""
    across, down = np.meshgrid(*(np.arange(room[n] + em, room[n + 2] - em, em * 2) for n in (0, 1)))
    x, y = (along.reshape(-1, 1).astype(np.float32) for along in (across, down))
    points = (x + 1j * y).ravel()
    left, top, right, bottom = taken.T.astype(np.float32, order="C")
    clear = np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom)).min(axis=1)
    clear = np.minimum(clear, np.hstack([x - room.left, room.right - x, y - room.top, room.bottom - y]).min(axis=1))
    for shore in shores:
        clear = np.minimum(clear, abs(points[:, None] - shore[:: 1 + len(shore) // 60]).min(axis=1) - em / 2)
    corner = abs(points - complex(room.left, room.bottom)) / abs(room.size)
    best = int((np.minimum(clear, em * 6.5) - corner * em * 1.5).argmax())
    centre, size = complex(points[best]), min(em * 7, float(clear[best]) * 1.4)
    rays = np.exp(2j * np.pi * np.arange(32) / 32 + 1e-9j)
    to_side = np.where(rays.real > 0, room.right - centre.real, room.left - centre.real) / rays.real
    to_end = np.where(rays.imag > 0, room.bottom - centre.imag, room.top - centre.imag) / rays.imag
    ends = centre + rays * np.minimum(to_side, to_end)
    lines = "".join(f"M{centre.real:.0f} {centre.imag:.0f}L{end.real:.0f} {end.imag:.0f}" for end in ends)
    luck = np.random.RandomState(3).rand(3, len(points))
    calm = (clear > em * 2.2) & (luck[0] < 0.13) & (abs(points - centre) > size * 0.8)
    under = f'<path class="rhumbs" d="{lines}" stroke="{SEA_INK}" stroke-width="{em * 0.035:.2f}" opacity=".35"/>'
    under += "".join(symbol("wave", at, em * 1.5) for at in (points + (luck[1] + 1j * luck[2]) * em)[calm])
    return under, symbol("compass", centre, size) if size > em * 2 else ""


def scale_bar(centre: complex, most: float, em: float, scale: float, miles: float) -> str:
    """A round number of miles, no wider than ``most`` with its figure. A unit of the map is ``scale`` long."""
    style = Style(em * 0.75, True, FAINT)
    longest = max(most - em * 4.6, em) / scale * miles
    power = 10 ** math.floor(math.log10(longest))
    span = max(power * step for step in (1, 2, 5) if power * step <= longest * 1.0001)
    length, text = span / miles * scale, f"{span:,g} miles"
    left = centre - (length + em * 0.4 + width(text, style)) / 2
    bar = Box.about(left + length / 2, complex(length, em * 0.26))
    dashes = f'stroke-width="{em * 0.26:.1f}" stroke-dasharray="{length / 5:.2f}" stroke-linecap="butt"'
    return (
        f'<g class="scale" stroke="{INK}"><path d="{bar.ring()}" fill="none" stroke-width="{em * 0.04:.2f}"/>'
        f'<path d="M{left.real:.1f} {left.imag:.1f}h{length:.1f}" {dashes}/></g>'
    ) + letter(text, left + length + em * 0.4 + width(text, style) / 2, style)


@lru_cache(maxsize=16)
def foxing(room: Box) -> str:
    """Stains and darkened edges. They are shapes, since a filter would make the page slow and the print coarse."""
    x, y = np.linspace(room.left, room.right, 110), np.linspace(room.top, room.bottom, 70)
    damp = noise(11, x[None, :] + 1j * y[:, None], abs(room.size) / 5, 5, 0.62)
    stains = (
        f'<path d="{path(shapely.GeometryCollection(contours(x, y, damp * sign, level)[0].tolist()))}" fill="{tint}"/>'
        for sign, tint in ((1, "#35525a"), (-1, "#fff6d8"))
        for level in (0.06, 0.24)
    )
    return (
        f'<g fill-opacity=".028">{"".join(stains)}</g>'
        '<radialGradient id="age" r=".75"><stop offset=".45" stop-color="#2c5468" stop-opacity="0"/>'
        '<stop offset="1" stop-color="#2c5468" stop-opacity=".36"/></radialGradient>'
        f'<path d="{room.ring()}" fill="url(#age)"/>'
    )


def frame(room: Box, em: float) -> str:
    """A paper margin, which also hides whatever ran over, and the border."""
    return (
        f'<path d="{room.ring(em)}{room.ring()}" fill="{PAPER}"/>'
        f'<g fill="none" stroke="{INK}" stroke-linecap="butt" stroke-linejoin="miter">'
        f'<path d="{room.ring()}{room.ring(em * 0.26)}" stroke-width="{em * 0.04:.2f}"/>'
        f'<path d="{room.ring(em * 0.13)}" stroke-width="{em * 0.26:.1f}" stroke-dasharray="{em * 2.2:.1f}"/>'
        f'<path d="{room.ring(em * 0.48)}" stroke-width="{em * 0.1:.1f}"/></g>'
    )
