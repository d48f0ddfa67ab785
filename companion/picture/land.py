"""A land's coast: the contour at sea level of a few lobes roughened by noise."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from companion.picture.geometry import Points, Values, contours, noise

CELL = 4  # map units between samples of height. Every land's origin is on this grid.
RADII = {"continent": 250, "land": 175, "island": 85, "archipelago": 160}

_REACH = 1.55  # radii from the origin, beyond which there is only sea
_STRAIT = 34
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
    def outline(self) -> BaseGeometry:
        return self.shape.simplify(2, preserve_topology=False)


class Neighbour(NamedTuple):
    land: Land
    offset: complex  # its origin, from the new land's
    joined: bool


@lru_cache(maxsize=128)
def raise_land(seed: int, form: str, neighbours: tuple[Neighbour, ...]) -> Land:
    """A new land gives way to older ones: it keeps a strait from each, or meets it along a border if joined."""
    radius = RADII[form]
    cells = int(radius * _REACH / CELL)
    axis = np.arange(-cells, cells + 1) * float(CELL)
    grid = (axis[None, :] + 1j * axis[:, None]).astype(np.complex64)
    rough = noise(seed, grid, 55 + radius * 0.5, 5, 0.58)
    bulk = _archipelago(seed, grid / radius) if form == "archipelago" else _mainland(seed, grid / radius)
    for offset in (neighbour.offset for neighbour in neighbours if neighbour.joined):
        along = np.clip((grid * offset.conjugate()).real / abs(offset) ** 2, 0, 0.6)
        bulk = np.maximum(bulk, 0.5 - abs(grid - along * offset) / radius)
    core = radius * (bulk + rough * (0.45 if form == "archipelago" else 0.55))
    shoals = noise(seed + 1, grid, 36) + np.minimum(0.1, noise(seed + 4, grid, 260) - 0.35)
    skerries = 50 * (shoals - 0.53 + rough / 3) - abs(core + radius * 0.16) * 0.5
    limit = radius * (_REACH - 0.16 + 0.13 * rough) - abs(grid)
    for neighbour, older in zip(neighbours, _older_heights(neighbours, cells), strict=True):
        limit = np.minimum(limit, 2 - older if neighbour.joined else -older - _STRAIT * (1.15 + rough))
    core = np.maximum(np.minimum(core, limit), np.where(abs(grid) < 20, 14 - abs(grid), -np.inf))  # never quite drowned
    height = np.maximum(core, np.minimum(skerries, limit))

    sparse = np.s_[cells % 2 :: 2, cells % 2 :: 2]
    dry = core[sparse] > 3
    sites, depths = grid[sparse][dry].astype(complex), (_steps_inland(dry)[dry] - 0.5) * 1.7 * CELL
    middle = complex(np.average(sites, weights=depths))
    return Land(height, core, _coast(axis, height), sites, depths, middle)


def _bent(seed: int, grid: Points, by: float, wavelength: float) -> Points:
    return np.asarray(grid + by * (noise(seed + 2, grid, wavelength) + 1j * noise(seed + 3, grid, wavelength)))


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
    islands, turn = [], chance.rand()
    bent = _bent(seed, grid, 0.11, 0.45)
    for n in range(11):
        at = 1j ** (4 * (turn + n * 0.382 + chance.uniform(-0.04, 0.04))) * 0.37 * (n + (n > 0)) ** 0.48
        islands.append((0.3 - 0.018 * n) * chance.uniform(0.75, 1.1) - abs(bent - at))
    second, first = np.sort(islands, axis=0)[-2:]
    return np.asarray(np.minimum(first * 1.8, (first - second) * 3 - 0.34))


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
