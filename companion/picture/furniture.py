"""What any old chart has: a graduated border, a compass rose with its rhumb lines, waves, and the marks of age."""

from functools import lru_cache

import numpy as np
import shapely

from companion.picture.geometry import Points, Values, contours, noise, path
from companion.picture.labels import Box
from companion.picture.palette import INK, PAPER, SEA_INK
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
    ends = centre + abs(room.size) * np.exp(2j * np.pi * np.arange(32) / 32)
    lines = "".join(f"M{centre.real:.0f} {centre.imag:.0f}L{end.real:.0f} {end.imag:.0f}" for end in ends)
    luck = np.random.RandomState(3).rand(3, len(points))
    calm = (clear > em * 2.2) & (luck[0] < 0.13) & (abs(points - centre) > size * 0.8)
    under = f'<path d="{lines}" stroke="{SEA_INK}" stroke-width="{em * 0.035:.2f}" opacity=".35"/>'
    under += "".join(symbol("wave", at, em * 1.5) for at in (points + (luck[1] + 1j * luck[2]) * em)[calm])
    return under, symbol("compass", centre, size) if size > em * 2 else ""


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
