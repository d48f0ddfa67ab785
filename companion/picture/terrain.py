"""What covers the ground: relief, woods, rivers and lakes. Named ones lie over the nameless scenery of their land."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from companion.picture.geometry import Points, Values, blob, noise, pairs, path, polyline, tag
from companion.picture.land import CELL
from companion.picture.layout import Spot
from companion.picture.palette import INK, LAKE, RIVER, WASHES
from companion.picture.world import COVERS

_BARE = -1
_COARSE = ("mountains", "hills", "volcanoes", "desert", "marsh", "ice", "plain", "waste")
_IS_COARSE = np.isin(COVERS, _COARSE)
_FOOTPRINT = np.array([0.6, -0.6, -0.75j, 0.25j])
_BARREN = ("desert", "ice", "waste", "volcanoes")
_SYMBOLS = {
    "mountains": ("mount-a", "mount-b", "mount-c"), "hills": ("hill-a", "hill-b", "hill-a", ""),
    "volcanoes": ("mount-fire", *["mount-ash"] * 7), "forest": ("oak-a", "oak-b"),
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
        self._abroad = [spot for spot in spots if spot.land and abs(spot.at - ground.at) < ground.radius + spot.radius]
        self._wet: list[BaseGeometry] = []
        self.waters = list(self._waters())  # SVG, to be clipped to the coast
        self._growth = list(self._grown())

    @property
    def sprigs(self) -> list[Sprig]:
        return [sprig for _, sprig in self._growth if sprig.symbol]

    def washes(self) -> Iterator[str]:
        """Soft patches of colour, to be clipped to the coast."""
        ground = self._ground
        for spot in (ground, *self._areas):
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

    def _waters(self) -> Iterator[str]:
        ground, grain, said = self._ground, self._grain, self._ground.thing.covers
        dry = _cover_of(ground) in _BARREN
        chance = np.random.RandomState(ground.seed)
        springs = self._land.sites[self._land.inland > 26] + ground.origin
        rivers = int(ground.radius / (34 if "river" in said else 400 if dry else 50)) if len(springs) else 0
        for n, heading in enumerate(1j ** (4 * (chance.rand() + np.arange(rivers) / max(1, rivers)))):
            spring = springs[abs(springs - ground.at - heading * ground.radius * 0.14).argmin()]
            if self._meets_sea(spring, heading):
                yield self._river(ground.seed + n, spring, heading, 2.8 * grain**0.6)
        for n, at in enumerate(chance.choice(springs, 5) if "lake" in said and len(springs) else ()):
            yield self._pool(blob(ground.seed + n, at, chance.uniform(6, 15), 0.6, 1.3), LAKE)
        for spot in sorted(self._named, key=lambda spot: spot.thing.form != "river"):
            slant = np.exp(1j * (spot.seed % 100 / 100 - 0.5))
            if spot.thing.form == "river":
                svg = self._river(spot.seed, spot.at, self._seaward(spot.at), 5.5 * grain**0.6, spot.radius * 2.2)
            elif spot.thing.form == "lake":
                svg = self._pool(blob(spot.seed, spot.at, spot.radius * 0.85, 0.55, 1.25 * slant), LAKE)
            else:
                svg = self._pool(blob(spot.seed, spot.at, spot.radius * 0.3, 0.8, 2.4 * slant), "#4a382b")
            yield tag("g", svg, opacity=0.35) if spot.thing.fallen else svg

    def _pool(self, shape: BaseGeometry, fill: str) -> str:
        self._wet.append(shape)
        return tag("path", d=path(shape), fill=fill, stroke=INK, stroke_width=0.7 * self._grain)

    def _seaward(self, at: complex) -> complex:
        """The heading with most dry ground behind it and open sea ahead, for a river that should be seen."""
        headings = 1j ** (np.arange(16) / 4)
        steps = np.multiply.outer(headings, np.arange(0, self._ground.radius * 1.5, 8))
        ahead, behind = (
            np.logical_and.accumulate(self._height(at + x) > 0, axis=1).sum(axis=1) for x in (steps, -steps)
        )
        outward = np.cos(np.angle(headings) - np.angle(at - self._ground.at))
        ranked = headings[np.argsort(-behind.clip(0, 10) - ahead.clip(0, 10) - 8 * outward, kind="stable")]
        return complex(next((heading for heading in ranked if self._meets_sea(at, heading)), ranked[0]))

    def _meets_sea(self, at: complex, heading: complex) -> bool:
        """Rather than the border of a land that joins this one."""
        course = at + heading * np.arange(0, self._ground.radius * 2, 8)
        beyond = course[(self._height(course) < 0).argmax() :][:4]
        return all(_height_of(land, beyond).max() < 0 for land in self._abroad if land is not self._ground)

    def _river(self, seed: int, through: complex, heading: complex, width: float, upstream: float = 0) -> str:
        """It winds along a heading until it meets the sea, widening, and is joined by a tributary or two."""
        run = np.arange(-upstream, self._ground.radius * 1.8, 2.5)
        course = through + heading * (run + 1j * _meander(seed, run))
        at_sea = ~shapely.contains_xy(self._land.shape, pairs(course - self._ground.origin)) & (run > 0)
        course = course[: max(8, int(at_sea.argmax()) + 3 if at_sea.any() else len(course))]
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
        return _height_of(self._ground, points)

    def _grown(self) -> Iterator[tuple[str, Sprig]]:
        """Each with its cover. They keep out of the waters."""
        wet = shapely.STRtree(self._wet)
        for coarse, pitch in ((True, 14.5 * self._grain), (False, 7.2 * self._grain)):
            count = int(self._ground.radius * 1.45 / pitch)
            columns, rows = np.meshgrid(np.arange(-count, count + 1), np.arange(-count * 6 // 5, count * 6 // 5 + 1))
            luck = np.random.RandomState(self._ground.seed + coarse).rand(4, columns.size)
            local = ((columns + rows % 2 / 2).ravel() + luck[0] * 0.6 + 0.72j * (rows.ravel() + luck[1] * 0.6)) * pitch
            points = local + self._ground.origin
            kept = np.flatnonzero(self._height(points) > 2)
            kept = kept[(self._height(points[kept, None] + _FOOTPRINT * pitch) > 2).all(axis=1)]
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
        said, local = ground.thing.covers, points - ground.origin
        chief = said[0] if said else ""
        covers = np.full(len(points), _BARE)
        patches, damp = noise(ground.seed + 7, local, 130, 2), noise(ground.seed + 8, local, 150, 3)
        covers[patches > -0.1] = index("waste" if chief == "volcanoes" else chief if chief in _BARREN else "plain")
        for n, cover in enumerate(x for x in said if x in ("desert", "marsh", "ice", "plain", "waste", "hills")):
            covers[patches * (-1) ** n > (-0.6 if cover == chief else 0.25)] = index(cover)
        woods = next((x for x in said if x in ("forest", "pines", "jungle")), "")
        if woods or chief not in ("desert", "waste", "volcanoes"):
            usual = "pines" if chief in ("ice", "mountains") else "forest"
            covers[
                damp > (-0.1 if woods and woods == chief else 0.12 if woods else 0.45 if chief == "plain" else 0.24)
            ] = index(woods or usual)

        peaks = next((x for x in said if x in ("mountains", "volcanoes")), "")
        along = local / np.exp(1j * ((ground.seed % 200) / 100 - 1)) / ground.radius
        aside = 0.36 if ground.seed % 2 else -0.36  # of the land's name
        spine = abs(along.imag - aside + 0.24 * noise(ground.seed + 9, along.real + 0j, 1.6, 2))
        reach = (1.3 if peaks else 0.8) - abs(along.real)
        strength = 1 - spine / ((0.2 if peaks else 0.1) * (reach * 3).clip(0.01, 1))
        if peaks or chief != "marsh":
            covers[(strength > -1.1) & (reach > 0)] = index("hills" if chief != "desert" else chief)
            covers[strength > 0] = index(peaks or ("hills" if {"hills", "plain"} & {*said} else "mountains"))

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


def _height_of(ground: Spot, points: Points) -> Values:
    assert ground.land
    height, cells = ground.land.height, (points - ground.origin) / CELL
    rows, columns = ((x + (len(height) // 2 + 0.5)).astype(int) for x in (cells.imag, cells.real))
    return np.asarray(height.flat[np.ravel_multi_index((rows, columns), height.shape, mode="clip")])


def _cover_of(spot: Spot) -> str:
    return spot.thing.form if spot.thing.form in COVERS else next(iter(spot.thing.covers), "")


def _meander(seed: int, run: Values) -> Values:
    """How far a stream has strayed at each distance along it: nothing at distance zero."""
    strayed = 30 * noise(seed, run + 0j, 130, 4, 0.52)
    return np.asarray(strayed - strayed[abs(run).argmin()])
