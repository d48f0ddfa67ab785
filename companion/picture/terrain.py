"""What covers the ground: relief, woods, rivers and lakes. Named ones lie over the nameless scenery of their land."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from companion.picture.geometry import Points, Values, blob, noise, pairs, path, polyline
from companion.picture.land import CELL
from companion.picture.layout import Spot
from companion.picture.palette import INK, LAKE, RIVER, WASHES
from companion.picture.world import COVERS

_BARE = -1
_COARSE = ("mountains", "hills", "volcanoes", "desert", "marsh", "ice", "plain", "waste")
_SYMBOLS = {
    "mountains": ("mount-a", "mount-b", "mount-c"), "hills": ("hill-a", "hill-b", "hill-a", ""),
    "volcanoes": ("mount-ash", "mount-ash", "mount-fire", "mount-ash"), "forest": ("oak-a", "oak-b"),
    "pines": ("pine",), "jungle": ("palm", "oak-c", "oak-c"), "desert": ("dune", "sand", "dune", ""),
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
        assert ground.land
        self._ground, self._land, self._grain = ground, ground.land, grain
        self._areas = [spot for spot in spots if spot.on is ground and _cover_of(spot) and not spot.thing.fallen]
        self._named = [spot for spot in spots if spot.on is ground and spot.thing.form in ("lake", "river", "chasm")]
        self._wet: list[BaseGeometry] = []

    def washes(self) -> Iterator[str]:
        """Soft patches of colour, to be clipped to the coast."""
        ground = self._ground
        for spot, cover, spread in (
            *((ground, cover, 1.7) for cover in ground.thing.covers[:1]),
            *((area, _cover_of(area), 1.7) for area in self._areas),
        ):
            if cover in WASHES:
                place = f'cx="{spot.at.real:.0f}" cy="{spot.at.imag:.0f}" r="{spot.radius * spread:.0f}"'
                yield f'<circle {place} fill="url(#wash-{cover})"/>'

    def waters(self) -> Iterator[str]:
        """Rivers, then lakes and chasms, to be clipped to the coast."""
        ground, grain = self._ground, self._grain
        dry = ground.thing.covers[:1] in (("desert",), ("ice",), ("waste",))
        chance = np.random.RandomState(ground.seed)
        springs = self._land.sites[self._land.inland > 34] + ground.origin
        turn = chance.rand()
        for n in range(0 if dry or not len(springs) else int(ground.radius / 55)):
            heading = np.exp(2j * np.pi * (turn + n / int(ground.radius / 55)))
            spring = springs[abs(springs - ground.at - heading * ground.radius * 0.2).argmin()]
            yield self._river(ground.seed + n, spring, heading, 2.3 * grain**0.6)
        for spot in sorted(self._named, key=lambda spot: spot.thing.form != "river"):
            faded = ' opacity=".35"' if spot.thing.fallen else ""
            outward = np.exp(1j * np.angle(spot.at - ground.at))
            if spot.thing.form == "river":
                yield f"<g{faded}>{self._river(spot.seed, spot.at, outward, 4.4 * grain**0.6, spot.radius * 1.5)}</g>"
                continue
            lake = spot.thing.form == "lake"
            stretch = (1.25 if lake else 2.4) * np.exp(1j * (spot.seed % 100 / 100 - 0.5))
            shape = blob(spot.seed, spot.at, spot.radius * (1 if lake else 0.4), 0.55 if lake else 0.9, stretch)
            self._wet.append(shape)
            fill = LAKE if lake else "#4a382b"
            yield f'<path d="{path(shape)}" fill="{fill}" stroke="{INK}" stroke-width="{0.7 * grain:.1f}"{faded}/>'

    def _river(self, seed: int, through: complex, heading: complex, width: float, upstream: float = 0) -> str:
        """It winds along a heading until it meets the sea, widening, and is joined by a tributary or two."""
        run = np.arange(-upstream, self._ground.radius * 1.8, 2.5)
        course = through + heading * (run + 1j * _meander(seed, run))
        at_sea = (self._height(course) < -2) & (run > 0)
        course = course[: max(8, int(at_sea.argmax()) + 2 if at_sea.any() else len(course))]
        streams = [(course, width)]
        for n, side in enumerate((1, -1)[: len(course) // 22]):
            back = np.arange(0, len(course) * (0.95 - 0.2 * n), 2.5)
            branch = -heading * np.exp(0.8j * side) * (back + 0.6j * _meander(seed + 50 + n, back))
            stream = course[len(course) * (2 + n) // 5] + branch
            ashore = np.logical_and.accumulate(self._height(stream) > 6)
            streams += [(stream[ashore][::-1], width * 0.5)] if ashore.sum() > 4 else []
        banks = []
        for stream, mouth in streams:
            across = 1j * np.exp(1j * np.angle(np.gradient(stream))) * np.linspace(0.12, 0.55, len(stream)) * mouth
            banks.append(polyline(np.concatenate([stream + across, (stream - across)[::-1]]), close=True))
            self._wet.append(shapely.LineString(pairs(stream[::2])))
        return f'<path d="{"".join(banks)}" fill="{RIVER}" fill-rule="nonzero"/>'

    def _height(self, points: Points) -> Values:
        cells = (pairs(points - self._ground.origin) / CELL).round().astype(int) + len(self._land.height) // 2
        columns, rows = cells.clip(0, len(self._land.height) - 1).T
        return np.asarray(self._land.height[rows, columns])

    def sprigs(self) -> Iterator[Sprig]:
        """Call after ``waters``, which they keep out of."""
        wet = shapely.STRtree(self._wet)
        for coarse, pitch in ((True, 14.5 * self._grain), (False, 7.2 * self._grain)):
            count = int(self._ground.radius * 1.35 / pitch)
            columns, rows = np.meshgrid(np.arange(-count, count + 1), np.arange(-count * 4 // 3, count * 4 // 3 + 1))
            luck = np.random.RandomState(self._ground.seed + coarse).rand(4, columns.size)
            local = ((columns + rows % 2 / 2).ravel() + luck[0] * 0.6 + 0.72j * (rows.ravel() + luck[1] * 0.6)) * pitch
            points = local + self._ground.origin
            kept = np.ones(len(points), bool)
            for margin in (0.6, -0.6, -0.75j, 0.25j):
                kept &= self._height(points + margin * pitch) > 2
            points, luck = points[kept], luck[:, kept]
            if not len(points):
                continue
            covers, strength = self._covers(points)
            covers[wet.query(shapely.points(pairs(points - 0.2j * pitch)), "dwithin", pitch * 0.45)[0]] = _BARE
            for at, cover, tall, (pick, size) in zip(
                points.tolist(), covers.tolist(), strength.tolist(), luck[2:].T.tolist(), strict=True
            ):
                if cover != _BARE and (COVERS[cover] in _COARSE) == coarse:
                    symbols = _SYMBOLS[COVERS[cover]]
                    if symbol := symbols[int(pick * len(symbols))]:
                        grown = 0.45 * tall if symbol.startswith("mount") else 0
                        yield Sprig(at, symbol, self._grain * (0.85 + 0.25 * size + grown))

    def _covers(self, points: Points) -> tuple[NDArray[np.int_], Values]:
        """The cover at each point, as an index of ``COVERS``, and how near the point is to the heart of it."""
        ground, index = self._ground, COVERS.index
        said, local = ground.thing.covers, points - ground.origin
        chief = said[0] if said else ""
        covers = np.full(len(points), _BARE)
        patches, damp = noise(ground.seed + 7, local, 130, 2), noise(ground.seed + 8, local, 150, 3)
        covers[patches > -0.1] = index("plain")
        for n, cover in enumerate(x for x in said if x in ("desert", "marsh", "ice", "plain", "waste", "hills")):
            covers[patches * (-1) ** n > (-0.6 if cover == chief else 0.25)] = index(cover)
        woods = next((x for x in said if x in ("forest", "pines", "jungle")), "")
        if woods or chief not in ("desert", "waste", "volcanoes"):
            usual = "pines" if chief in ("ice", "mountains") else "forest"
            covers[
                damp > (-0.1 if woods and woods == chief else 0.12 if woods else 0.45 if chief == "plain" else 0.24)
            ] = index(woods or usual)

        peaks = next((x for x in said if x in ("mountains", "volcanoes")), "")
        along = local / np.exp(1j * (ground.seed % 314) / 100) / ground.radius
        spine = abs(along.imag - 0.25 + 0.4 * noise(ground.seed + 9, along.real + 0j, 1.6, 2))
        reach = (1.2 if peaks else 0.6) - abs(along.real)
        strength = 1 - spine / ((0.24 if peaks else 0.11) * (reach * 3).clip(0.01, 1))
        if peaks or chief != "marsh":
            covers[(strength > -1.1) & (reach > 0)] = index("hills" if chief != "desert" else chief)
            covers[strength > 0] = index(peaks or ("hills" if chief in ("hills", "plain") else "mountains"))

        edge = 1 + 0.35 * noise(ground.seed + 10, local, 45, 2)
        for area in self._areas:
            cover = _cover_of(area)
            stretch = 1.9 if cover in ("mountains", "volcanoes") else 1.15
            away = (points - area.at) / np.exp(1j * (area.seed % 200 / 100 - 1)) / area.radius
            inward = 1 - np.hypot(away.real / stretch, away.imag * stretch**0.7) / edge
            covers[inward > -0.2] = index("hills") if stretch > 1.5 else _BARE
            covers[inward > 0] = index(cover)
            strength = np.where(inward > 0, inward * 1.4, strength)
        return covers, strength.clip(0, 1.2)


def _cover_of(spot: Spot) -> str:
    return spot.thing.form if spot.thing.form in COVERS else next(iter(spot.thing.covers), "")


def _meander(seed: int, run: Values) -> Values:
    """How far a stream has strayed at each distance along it: nothing at distance zero."""
    strayed = 26 * noise(seed, run + 0j, 130, 4, 0.48)
    return np.asarray(strayed - strayed[abs(run).argmin()])
