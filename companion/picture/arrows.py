"""Migrations and wars, as bowed lines on the sheet."""

from typing import NamedTuple

import numpy as np

from companion.picture.geometry import tag
from companion.picture.labels import Box
from companion.picture.palette import INK, PAPER, RED
from companion.picture.symbols import symbol


class Arrow(NamedTuple):
    svg: str
    course: list[complex]  # points along it
    sign: list[Box]  # the room that its sign takes, if it has one


class _Bow(NamedTuple):
    line: str
    course: list[complex]
    heading: float  # in degrees, at its end


def _bow(start: complex, end: complex, em: float, bend: float) -> _Bow:
    """It stops short of the icons at its ends."""
    control = (start + end) / 2 + 1j * (end - start) * bend
    first, last = (at + (control - at) * min(0.5, em / max(1, abs(control - at))) for at in (start, end))
    line = f"M{first.real:.1f} {first.imag:.1f}Q{control.real:.1f} {control.imag:.1f} {last.real:.1f} {last.imag:.1f}"
    along = np.linspace(0, 1, 11)
    course = first * (1 - along) ** 2 + 2 * control * along * (1 - along) + last * along**2
    return _Bow(line, course.tolist(), float(np.angle(last - control, deg=True)))


def migration(start: complex, end: complex, em: float) -> Arrow:
    line, course, heading = _bow(start, end, em, -0.2)
    shaft = tag("path", d=line, fill="none", stroke=INK, stroke_width=em * 0.11, stroke_dasharray=f"{em / 3:.1f}")
    turn = f"translate({course[-1].real:.1f} {course[-1].imag:.1f})rotate({heading:.0f})scale({em / 16:.2f})"
    head = tag("path", d="M-8-5 4 0-8 5-5 0z", fill=INK, transform=turn)
    return Arrow(tag("g", shaft, head, class_="migration"), course, [])


def war(one: complex, other: complex, em: float) -> Arrow:
    line, course, _ = _bow(one, other, em, 0.2)
    middle = course[len(course) // 2]
    halo = tag("path", d=line, stroke=PAPER, stroke_width=em * 0.26, opacity=0.6)
    front = tag("path", d=line, stroke=RED, stroke_width=em * 0.12)
    svg = tag("g", halo, front, symbol("war", middle, em * 1.55), class_="war", fill="none")
    return Arrow(svg, course, [Box.about(middle, em * (1.4 + 1.4j))])
