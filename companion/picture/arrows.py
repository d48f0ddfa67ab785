"""Migrations and wars, as bowed lines on the sheet."""

from typing import NamedTuple

import numpy as np

from companion.picture.geometry import tag
from companion.picture.labels import Box
from companion.picture.palette import INK, PAPER, RED
from companion.picture.symbols import symbol


class _Bow(NamedTuple):
    line: str
    middle: complex
    tip: complex
    heading: float  # in degrees, at the tip


def _bow(start: complex, end: complex, em: float, bend: float) -> _Bow:
    """It stops short of the icons at its ends."""
    control = (start + end) / 2 + 1j * (end - start) * bend
    first, last = (at + (control - at) * min(0.5, em / max(1, abs(control - at))) for at in (start, end))
    line = f"M{first.real:.1f} {first.imag:.1f}Q{control.real:.1f} {control.imag:.1f} {last.real:.1f} {last.imag:.1f}"
    return _Bow(line, (first + last) / 4 + control / 2, last, float(np.angle(last - control, deg=True)))


def migration(start: complex, end: complex, em: float) -> str:
    line, _, tip, heading = _bow(start, end, em, -0.2)
    shaft = tag("path", d=line, fill="none", stroke=INK, stroke_width=em * 0.11, stroke_dasharray=f"{em / 3:.1f}")
    turn = f"translate({tip.real:.1f} {tip.imag:.1f})rotate({heading:.0f})scale({em / 16:.2f})"
    return tag("g", shaft, tag("path", d="M-8-5 4 0-8 5-5 0z", fill=INK, transform=turn), class_="migration")


def war(one: complex, other: complex, em: float) -> tuple[str, Box]:
    """With the room that its crossed swords take."""
    line, middle, _, _ = _bow(one, other, em, 0.2)
    halo = tag("path", d=line, stroke=PAPER, stroke_width=em * 0.26, opacity=0.6)
    front = tag("path", d=line, stroke=RED, stroke_width=em * 0.12)
    svg = tag("g", halo, front, symbol("war", middle, em * 1.55), class_="war", fill="none")
    return svg, Box.about(middle, em * (1.4 + 1.4j))
