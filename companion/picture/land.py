"""A land's coast: the contour at sea level of a few lobes roughened by noise."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from companion.picture.geometry import WIDE, Points, Values, contours, noise, slow_noise, vertices, widened

CELL = 4  # map units between samples of height. Every land's origin is on this grid.
RADII = {"continent": 250, "land": 210, "island": 85, "archipelago": 160}

_REACH = 1.66  # radii from the origin, beyond which there is only sea
_SMALLEST_ISLET = 18
_SMALLEST_LAGOON = 400


@dataclass(frozen=True, eq=False)
class Land:
    """Everything is relative to the land's origin, so that it can be moved whole."""

    height: Values  # about the distance inland, and negative at sea
    core: Values  # the same without the skerries
    shape: BaseGeometry
    sites: Points  # places on dry ground
    inland: Values  # each site's distance from the sea
    middle: complex

    @cached_property
    def axis(self) -> Values:
        """Where the rows and columns of ``height`` lie."""
        return (np.arange(len(self.height)) - len(self.height) // 2) * float(CELL)

    @cached_property
    def outline(self) -> BaseGeometry:
        return self.shape.simplify(2, preserve_topology=False)

    @cached_property
    def shoreline(self) -> Points:
        """A hundred or so points along its coasts."""
        points = vertices(self.outline)
        return points[:: 1 + len(points) // 120]


class Neighbour(NamedTuple):
    land: Land
    offset: complex  # its origin, from the new land's
    joined: bool


class Water(NamedTuple):
    """A disc that must stay sea."""

    offset: complex
    radius: float


@lru_cache(maxsize=128)
def raise_land(
    seed: int, form: str, radius: float, neighbours: tuple[Neighbour, ...], waters: tuple[Water, ...], strait: float
) -> Land:
    """A new land gives way to older ones: it keeps a strait from each, or meets it along a border if joined."""
    cells = int(radius * _REACH / CELL)
    axis = np.arange(-cells, cells + 1) * float(CELL)
    grid = (axis[None, :] + 1j * axis[:, None]).astype(np.complex64)
    oval = widened(grid, 1 / WIDE)
    swell = slow_noise(seed, grid, 60 + radius * 0.6, 2, 0.6) * 0.72
    # Some stretches of coast are long beaches, and others are all firths and skerries.
    rugged = (0.55 + 1.1 * slow_noise(seed + 4, grid, 100 + radius)).clip(
        0.2 if form in ("continent", "land") else 0.55, 1.1
    )
    rough = swell + noise(seed + 5, grid, 22 + radius * 0.14, 3, 0.6) * rugged * 0.33
    bulk = _archipelago(seed, oval / radius) - swell * 0.3 if form == "archipelago" else _mainland(seed, oval / radius)
    for offset in (neighbour.offset for neighbour in neighbours if neighbour.joined):
        along = np.clip((grid * offset.conjugate()).real / abs(offset) ** 2, 0, 0.6)
        bulk = np.maximum(bulk, 0.5 - abs(grid - along * offset) / radius)
    core = radius * (bulk + rough * 0.5)
    skerries = 50 * (rugged * 0.62 + rough / 4 - 1.15) - abs(core + radius * 0.14) * 0.55
    shallow = skerries > -52  # elsewhere the noise could not break the surface
    skerries[shallow] += 50 * noise(seed + 1, grid[shallow], 30)
    limit = radius * (_REACH / WIDE - 0.12 + 0.1 * rough) - abs(oval)
    for neighbour, older in zip(neighbours, _older_heights(neighbours, cells), strict=True):
        limit = np.minimum(limit, 2 - older if neighbour.joined else -older - strait * (1.15 + rough))
    for water in waters:
        limit = np.minimum(limit, abs(grid - water.offset) - water.radius * (1.2 + 0.3 * rough))
    core = np.maximum(np.minimum(core, limit), np.where(abs(grid) < 20, 14 - abs(grid), -np.inf))  # never quite drowned
    height = np.maximum(core, np.minimum(skerries, limit))

    sparse = np.s_[cells % 2 :: 2, cells % 2 :: 2]
    dry = core[sparse] > 3
    sites, depths = grid[sparse][dry].astype(complex), (_steps_inland(dry)[dry] - 0.5) * 1.7 * CELL
    middle = complex(np.average(sites, weights=depths))
    shape = _coast(axis, height)
    shapely.prepare(shape)
    return Land(height, core, shape, sites, depths, middle)


def _bent(seed: int, grid: Points, by: float, wavelength: float) -> Points:
    east, south = (slow_noise(seed + n, grid, wavelength) for n in (2, 3))
    return np.asarray(grid + by * (east + 1j * south))


def _mainland(seed: int, grid: Points) -> Values:
    """A body with limbs, bent by slow noise."""
    chance = np.random.RandomState(seed)
    bent = _bent(seed, grid, 0.2, 1.5)
    bulk = 0.72 - abs(bent)
    turn = chance.rand()
    for limb in range(4):
        at = 1j ** (4 * turn + limb + chance.uniform(-0.4, 0.4)) * chance.uniform(0.45, 0.85)
        bulk = np.maximum(bulk, chance.uniform(0.25, 0.52) - abs(bent - at))
    return np.asarray(bulk * 0.9)


def _archipelago(seed: int, grid: Points) -> Values:
    """Islands that dwindle outwards along a spiral, with a channel between any two."""
    chance = np.random.RandomState(seed)
    turn, first = chance.rand(), np.full(grid.shape, -9, np.float32)
    second = first  # the highest and the next highest island at each point
    bent = _bent(seed, grid, 0.11, 0.45)
    for n in range(13):
        at = 1j ** (4 * (turn + n * 0.382 + chance.uniform(-0.05, 0.05))) * 0.37 * (n + (n > 0)) ** 0.45
        island = (0.08 + 0.26 * 0.86**n) * chance.uniform(0.75, 1.1) - abs(bent - at)
        first, second = np.maximum(first, island), np.maximum(second, np.minimum(first, island))
    return np.asarray(np.minimum(first * 1.5, (first - second) * 2.5 - 0.48))


def _older_heights(neighbours: Iterable[Neighbour], cells: int) -> Iterable[Values]:
    """Each neighbour's height on the new land's grid."""
    for land, offset, joined in neighbours:
        theirs = len(land.height) // 2
        rows, columns = (np.arange(-cells, cells + 1) - round(by / CELL) + theirs for by in (offset.imag, offset.real))
        beyond = np.maximum.outer(abs(rows - theirs), abs(columns - theirs)) - theirs
        nearest = (land.core if joined else land.height)[np.ix_(rows.clip(0, 2 * theirs), columns.clip(0, 2 * theirs))]
        yield nearest - beyond.clip(0) * CELL


def _steps_inland(dry: NDArray[np.bool_]) -> Values:
    """Steps from the sea along rows and columns, by eroding the land a cell at a time."""
    distance = np.zeros(dry.shape)
    while dry.any():
        distance += dry
        inner = dry[1:-1, 1:-1] & dry[2:, 1:-1] & dry[:-2, 1:-1] & dry[1:-1, 2:] & dry[1:-1, :-2]
        dry = np.zeros_like(dry)
        dry[1:-1, 1:-1] = inner
    return distance


def _coast(axis: Values, height: Values) -> BaseGeometry:
    rings, islands = contours(axis, axis, height, 0)
    is_shore = np.diff(islands, prepend=-1) > 0
    kept = shapely.area(shapely.polygons(rings)) > np.where(is_shore, _SMALLEST_ISLET, _SMALLEST_LAGOON)
    return shapely.MultiPolygon(
        np.asarray(shapely.polygons(rings[kept], indices=np.cumsum(is_shore[kept]) - 1)).tolist()
    )
