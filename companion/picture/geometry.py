"""Seeded noise, and the passage between complex points, Shapely and SVG paths."""

import zlib
from functools import cache
from typing import Any

import contourpy
import numpy as np
import shapely
from numpy.typing import NDArray
from pyfastnoiselite.pyfastnoiselite import FastNoiseLite, FractalType
from shapely.geometry.base import BaseGeometry

Points = NDArray[np.complexfloating[Any, Any]]
Values = NDArray[np.floating[Any]]


WIDE = 1.13  # lands are wider than they are tall, as sheets and screens are


def widened(points: Points | complex, by: float = WIDE) -> Points:
    """Drawn out from east to west, with the same area."""
    return np.asarray(points.real * by + 1j * points.imag / by)


def seed_of(*parts: object) -> int:
    return zlib.crc32(ascii(parts).encode()) >> 2


def noise(seed: int, points: Points, wavelength: float, octaves: int = 1, gain: float = 0.5) -> Values:
    """Fractal simplex noise between -1 and 1, in the shape of ``points``."""
    source = FastNoiseLite(seed)
    source.frequency, source.fractal_type = 1 / wavelength, FractalType.FractalType_FBm
    source.fractal_octaves, source.fractal_gain = octaves, gain
    flat = points.ravel() + (731.7 + 419.3j) * wavelength / 7  # the noise is always zero at its origin
    return np.asarray(source.gen_from_coords(np.array([flat.real, flat.imag], np.float32))).reshape(points.shape)


def slow_noise(seed: int, grid: Points, wavelength: float, octaves: int = 1, gain: float = 0.5) -> Values:
    """``noise`` over a square grid that is much finer than its waves: sampled at a third of the rows and columns."""
    rows, blend = _thirds(len(grid))
    return np.asarray(blend @ noise(seed, grid[np.ix_(rows, rows)], wavelength, octaves, gain) @ blend.T)


@cache
def _thirds(count: int) -> tuple[NDArray[np.int_], Values]:
    """Every third index, and the matrix that interpolates the rest from them."""
    rows = np.unique([*range(0, count, 3), count - 1])
    return rows, np.array([np.interp(np.arange(count), rows, unit) for unit in np.eye(len(rows))], np.float32).T


def contours(x: Values, y: Values, height: Values, level: float) -> tuple[NDArray[Any], NDArray[np.int_]]:
    """The rings round all that is above ``level``, and the patch that each belongs to. Outer rings come first."""
    generator = contourpy.contour_generator(x, y, height, fill_type="ChunkCombinedOffsetOffset")
    points, starts, patches = (np.asarray(chunks[0]) for chunks in generator.filled(level, np.inf))
    ring, patch = (np.repeat(np.arange(len(at) - 1), np.diff(at)) for at in (starts, patches))
    return np.asarray(shapely.linearrings(points, indices=ring)), patch


def vertices(shape: BaseGeometry) -> Points:
    return np.asarray(shapely.get_coordinates(shape) @ np.array([1, 1j]))


def pairs(points: Points) -> Values:
    return np.ascontiguousarray(points, complex).view(float).reshape(-1, 2)


def shifted(shape: BaseGeometry, by: complex) -> BaseGeometry:
    return shapely.transform(shape, lambda xy: xy + np.array([by.real, by.imag]))


def blob(seed: int, centre: complex, radius: float, roughness: float = 0.4, stretch: complex = 1) -> BaseGeometry:
    """A rough disc, drawn out along ``stretch`` by its length."""
    circle = np.exp(np.linspace(0, 2j * np.pi, int(np.clip(radius, 24, 72)), endpoint=False))
    ring = circle * radius * (1 + roughness * noise(seed, circle, 1.7, 4, 0.55))
    return shapely.Polygon(pairs(centre + (ring.real + 1j * ring.imag / abs(stretch) ** 2) * stretch))


def polyline(points: Points | Values, close: bool = False) -> str:
    """Path data, from complex points or from rows of x and y."""
    flat = (pairs(points) if points.ndim == 1 else points).ravel().tolist()  # type: ignore[arg-type]
    return "M" + " ".join(["%.1f"] * len(flat)) % tuple(flat) + ("z" if close else "")


def path(shape: BaseGeometry) -> str:
    """Path data for all the lines and rings of a shape. Fill it by the even-odd rule."""
    parts = shapely.get_parts(shape)
    lines = np.concatenate([shapely.get_rings(parts), parts[shapely.get_dimensions(parts) == 1]])
    form = "".join("M" + " ".join(["%.1f %.1f"] * count) for count in shapely.get_num_coordinates(lines) if count)
    return form % tuple(shapely.get_coordinates(lines).ravel().tolist())


def dotted(ink: str, wide: float) -> dict[str, float | str]:
    """Attributes for ``tag``."""
    return {"stroke": ink, "stroke_width": wide, "stroke_dasharray": f"{wide * 0.1:.2f} {wide * 2.4:.2f}"}


def tag(name: str, *children: str, **attributes: float | str) -> str:
    """An SVG element: ``stroke_width`` is written "stroke-width" and ``class_`` "class". Nothing is escaped."""
    written = "".join(
        f' {key.strip("_").replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"
