"""The sky, the sea, the rock below, and the outlines of realms. Seeded, so nothing moves between two pictures."""

import math
from random import Random

from companion.picture.palette import Palette

Point = tuple[float, float]


def backdrop(width: float, horizon: float, floor: float, height: float, palette: Palette) -> str:
    """The sea lies between ``horizon`` and ``floor``."""
    chance = Random(1)
    parts = [_wash(0, horizon + 1, width, palette.zenith, palette.horizon)]
    for _ in range(int(width / 14)):
        x, y, radius = chance.random() * width, chance.random() ** 1.5 * horizon, chance.uniform(0.5, 1.3)
        parts.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.1f}" fill="{palette.star}" opacity=".4"/>')
    parts.append(_wash(horizon, floor - horizon + 8, width, palette.sea, palette.deep))
    waves = "".join(
        f"M{chance.random() * width:.0f} {horizon + chance.uniform(0.06, 0.96) * (floor - horizon):.0f}q6-5 12 0t12 0"
        for _ in range(int(width / 36))
    )
    parts.append(f'<path d="M0 {horizon:.0f}H{width}{waves}" fill="none" stroke="{palette.wave}" opacity=".45"/>')
    if floor < height - 1:
        crags = "".join(f"L{x} {floor + chance.uniform(-5, 4):.0f}" for x in range(0, int(width) + 30, 30))
        parts.append(f'<path d="M0 {height:.0f}{crags}V{height:.0f}z" fill="{palette.rock}"/>')
    return "".join(parts)


def _wash(top: float, height: float, width: float, above: str, below: str) -> str:
    name = f"wash-{above[1:]}"  # two pictures in one page may share an id only if it means the same
    return (
        f'<linearGradient id="{name}" x2="0" y2="1"><stop stop-color="{above}"/>'
        f'<stop offset="1" stop-color="{below}"/></linearGradient>'
        f'<rect y="{top:.1f}" width="{width}" height="{height:.1f}" fill="url(#{name})"/>'
    )


def orb(x: float, y: float, radius: float, colour: str) -> str:
    return "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius * scale:.1f}" fill="{colour}" opacity="{opacity}"/>'
        for scale, opacity in ((2.1, 0.05), (1.65, 0.08), (1.28, 0.16), (1, 1))
    )


def _rim(width: float, height: float, corner: float, step: float) -> list[tuple[Point, Point]]:
    """Points round a rounded box at the origin, each with the direction that leads inwards."""
    rim: list[tuple[Point, Point]] = []
    centres = [(width - corner, height - corner), (corner, height - corner), (corner, corner), (width - corner, corner)]
    for side, (x, y) in enumerate(centres):
        turns = max(2, round(corner * math.pi / 2 / step))
        for n in range(turns + 1):
            angle = (side + n / turns) * math.pi / 2
            out = math.cos(angle), math.sin(angle)
            rim.append(((x + corner * out[0], y + corner * out[1]), (-out[0], -out[1])))
        (from_x, from_y), inwards = rim[-1]
        along_x, along_y = centres[(side + 1) % 4][0] - x, centres[(side + 1) % 4][1] - y
        steps = round(math.hypot(along_x, along_y) / step)
        rim += [((from_x + along_x * n / steps, from_y + along_y * n / steps), inwards) for n in range(1, steps)]
    return rim


def outline(kind: str | None, seed: int, box: tuple[float, float, float, float], margin: float, size: float) -> str:
    """A path round ``box``: a coast for a land, a cave for an underworld. It keeps within ``margin`` of the edge."""
    left, top, width, height = box
    chance, rough = Random(seed), kind in ("land", "underworld")
    corner = min(height / 2, width / 2, margin * 2.4)
    swell, phase = chance.uniform(0.5, 0.9), chance.uniform(0, math.tau)
    points = []
    for n, ((x, y), (in_x, in_y)) in enumerate(_rim(width, height, corner, size * (1.1 if rough else 0.4))):
        depth = (0.5 * chance.random() + 0.25 * (1 + math.sin(phase + n * swell))) * rough
        depth = depth * (margin * 0.6 + size * 0.3) - size * 0.22 * rough
        points.append((left + x + in_x * depth, top + y + in_y * depth))
    if kind != "land":
        return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points) + "z"
    onward = zip(points, [*points[1:], points[0]], strict=True)
    curves = "".join(f"Q{x:.1f} {y:.1f} {(x + to_x) / 2:.1f} {(y + to_y) / 2:.1f}" for (x, y), (to_x, to_y) in onward)
    return f"M{(points[-1][0] + points[0][0]) / 2:.1f} {(points[-1][1] + points[0][1]) / 2:.1f}{curves}z"
