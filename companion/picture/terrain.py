"""What covers the ground: what a land was said to be, and over that the named woods, ranges and marshes on it."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from companion.picture.geometry import Points, Values, noise, pairs, tag
from companion.picture.palette import SOIL, SOILS, WASHES
from companion.picture.spot import Spot
from companion.picture.waters import Waters
from companion.picture.world import COVERS

_BARE = -1
_COARSE = ("mountains", "hills", "volcanoes", "desert", "marsh", "ice", "plain", "waste")
_IS_COARSE = np.isin(COVERS, _COARSE)
_FOOTPRINT = np.array([0.6, -0.6, -0.75j, 0.25j])
_HEIGHTS = ("mountains", "volcanoes")
_SYMBOLS = {
    "mountains": ("mount-a", "mount-b", "mount-c"), "hills": ("hill-a", "hill-b", "hill-a", ""),
    "volcanoes": ("mount-fire", *["mount-ash"] * 3), "forest": ("oak-a", "oak-b"),
    "pines": ("pine",), "jungle": ("palm", "oak-c", "palm"), "desert": ("dune", "sand", "dune", ""),
    "marsh": ("reeds", "reeds", ""), "ice": ("floe", "drift", "", "drift"), "plain": ("grass", "", ""),
    "waste": ("crack", "", "snag", "sand", ""),
}  # fmt: skip


class Sprig(NamedTuple):
    """One tree, hill or dune."""

    at: complex
    symbol: str
    scale: float

    @property
    def height(self) -> float:
        return self.scale * (13 if self.symbol.startswith("mount") else 6)


class Terrain:
    """``grain`` is the size of the symbols: a crowded map has fewer and larger ones over the same ground."""

    def __init__(self, ground: Spot, spots: list[Spot], grain: float) -> None:
        self._ground, self._grain = ground, grain
        self._areas = [spot for spot in spots if spot.on is ground and _cover_of(spot) and not spot.thing.fallen]
        self.soil = SOILS.get(_cover_of(ground), SOIL)
        self.waters = Waters(ground, spots, grain)
        self._growth = list(self._grown())

    @property
    def sprigs(self) -> list[Sprig]:
        return [sprig for _, sprig in self._growth if sprig.symbol]

    def is_named(self, points: Points) -> NDArray[np.bool_]:
        """Whether each point is in a named wood, range or the like."""
        inside = [np.zeros(len(points), bool), *(area.remoteness(points) < 1 for area in self._areas)]
        return np.asarray(np.any(inside, axis=0))

    def washes(self) -> Iterator[str]:
        """Soft patches of colour, to be clipped to the coast."""
        ground = self._ground
        for spot in self._areas:
            if (cover := _cover_of(spot)) in WASHES:
                place = f'cx="{spot.at.real:.0f}" cy="{spot.at.imag:.0f}" r="{spot.radius * 1.8:.0f}"'
                yield f'<circle {place} fill="url(#wash-{cover})"/>'
        # A dab of the brush under each sprig: they run together into the shape of the wood or the range.
        for cover, dabs in groupby(sorted(self._growth, key=itemgetter(0)), itemgetter(0)):
            name, wide = f"{cover}-on-{ground.thing.id}", self._grain * (22 if cover in _COARSE else 13)
            feet = "".join(f"M{x.at.real:.0f} {x.at.imag - 2 * self._grain:.0f}h.1" for _, x in dabs)
            yield tag("defs", tag("path", id=name, d=feet, stroke=WASHES[cover]))
            for spread in (1.7, 1.3, 0.9):
                yield tag("use", href=f"#{name}", stroke_width=wide * spread, stroke_opacity=0.17)

    def _grown(self) -> Iterator[tuple[str, Sprig]]:
        """Each with its cover. They keep out of the waters."""
        wet = shapely.STRtree(self.waters.cleared)
        height = self._ground.height
        for coarse, pitch in ((True, 14.5 * self._grain), (False, 7.2 * self._grain)):
            count = int(self._ground.radius * 1.45 / pitch)
            columns, rows = np.meshgrid(np.arange(-count, count + 1), np.arange(-count * 6 // 5, count * 6 // 5 + 1))
            luck = np.random.RandomState(self._ground.seed + coarse).rand(4, columns.size)
            local = ((columns + rows % 2 / 2).ravel() + luck[0] * 0.6 + 0.72j * (rows.ravel() + luck[1] * 0.6)) * pitch
            points = local + self._ground.origin
            kept = np.flatnonzero(height(points) > 2)
            kept = kept[(height(points[kept, None] + _FOOTPRINT * pitch) > 2).all(axis=1)]
            points, luck = points[kept], luck[:, kept]
            if not len(points):
                continue
            covers, strength = self._covers(points)
            ours = np.flatnonzero((covers != _BARE) & (_IS_COARSE[covers] == coarse))
            ours = np.delete(
                ours, wet.query(shapely.points(pairs(points[ours] - 0.2j * pitch)), "dwithin", pitch * 0.45)[0]
            )
            for at, cover, tall, pick, size in zip(
                *(x[ours].tolist() for x in (points, covers, strength, *luck[2:])), strict=True
            ):
                symbols = _SYMBOLS[COVERS[cover]]
                symbol = symbols[int(pick * len(symbols))]
                grown = 0.55 * tall if symbol.startswith("mount") else 0
                yield COVERS[cover], Sprig(at, symbol, self._grain * (0.85 + 0.25 * size + grown))

    def _covers(self, points: Points) -> tuple[NDArray[np.int_], Values]:
        """The cover at each point, as an index of ``COVERS``, and how near the point is to the heart of it."""
        ground, index = self._ground, COVERS.index
        said, local = [x for x in ground.thing.covers if x in COVERS], points - ground.origin
        chief, covers = said[0] if said else "", np.full(len(points), _BARE)
        patches = noise(ground.seed + 7, local, 130, 2)
        between = {"": "plain", "volcanoes": "waste", "mountains": "hills"}  # what lies round the heights
        covers[patches > (-0.42 if chief in ("forest", "pines") else -0.7 if chief else -0.2)] = index(
            between.get(chief, chief)
        )
        # Of a land with nothing said of it, a few copses and low hills claim little.
        for n, cover in enumerate([x for x in said[1:] if x not in _HEIGHTS] if said else ("forest", "hills")):
            covers[noise(ground.seed + 20 + n, local, 120, 3) > 0.3] = index(cover)

        strength = np.zeros(len(points))
        for n, peaks in enumerate(x for x in said if x in _HEIGHTS):
            along = local / np.exp(1j * ((ground.seed % 200) / 100 - 1)) / ground.radius
            aside = 0.36 * (-1) ** (ground.seed + n)  # of the land's name
            across = abs(along.imag) - 0.36 if peaks == chief else along.imag - aside  # two ranges, or one
            spine = abs(across + 0.24 * noise(ground.seed + 9, along.real + 0j, 1.6, 2))
            ridge = 1 - spine / ((0.19 if peaks == chief else 0.13) * ((1.2 - abs(along.real)) * 3).clip(0.01, 1))
            covers[ridge > 0], strength = index(peaks), np.maximum(strength, ridge)

        edge = 1 + 0.25 * noise(ground.seed + 10, local, 45, 2)
        for area in self._areas:
            cover = _cover_of(area)
            inward = 1 - area.remoteness(points) / edge
            covers[inward > -0.2] = index("hills") if cover in _HEIGHTS else _BARE
            covers[inward > 0] = index(cover)
            strength = np.where(inward > 0, inward * 1.4, strength)
        return covers, strength.clip(0, 1.2)


def _cover_of(spot: Spot) -> str:
    return next((x for x in (spot.thing.form, *spot.thing.covers) if x in COVERS), "")
