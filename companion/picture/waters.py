"""Draws a land's rivers, lakes and chasms, and the roads."""

from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from companion.picture.courses import trace
from companion.picture.geometry import Points, blob, dotted, noise, pairs, path, polyline, tag
from companion.picture.palette import INK, LAKE, PAPER, RIVER, ROAD
from companion.picture.spot import Spot
from companion.picture.world import Thing

_STREAMS = 3  # on a land that was said to have rivers


class Waters:
    """``svg`` is to be clipped to the coast. Nothing grows on what is ``cleared``."""

    def __init__(self, ground: Spot, spots: list[Spot], grain: float) -> None:
        self._ground, self._grain = ground, grain
        self.cleared: list[BaseGeometry] = []
        self.svg = "".join([*self._nameless([x for x in spots if x.land]), *self._named(spots)])

    def _nameless(self, lands: list[Spot]) -> Iterator[str]:
        ground = self._ground
        assert ground.land
        chance, springs = np.random.RandomState(ground.seed), ground.land.sites[ground.land.inland > 26] + ground.origin
        for n in range(_STREAMS if "river" in ground.thing.covers and len(springs) else 0):
            wanted = ground.at + ground.radius * 0.4 * 1j ** (4 * n / _STREAMS + chance.rand())
            at = complex(springs[abs(springs - wanted).argmin()])
            stream = Spot(Thing(-1, "", "river"), ground.seed + n, ground.radius * 0.12, at, on=ground)
            yield self._river(stream.seed, trace(stream, lands), 3 * self._grain**0.6)
        for n, at in enumerate(chance.choice(springs, 5) if "lake" in ground.thing.covers and len(springs) else ()):
            yield self._pool(blob(ground.seed + n, at, chance.uniform(6, 15), 0.6, 1.3), LAKE)

    def _named(self, spots: list[Spot]) -> Iterator[str]:
        ground = self._ground
        here = [x for x in spots if x.on is ground or any(end.ground is ground for end in x.ends)]
        for spot in sorted(here, key=lambda spot: spot.thing.form != "river"):
            form, slant = spot.thing.form, np.exp(1j * (spot.seed % 100 / 100 - 0.5))
            if form == "river" and len(spot.course) > 1:
                svg = self._river(spot.seed, spot.course, 7 * self._grain**0.6)
            elif form == "lake":
                svg = self._pool(blob(spot.seed, spot.at, spot.radius * 0.85, 0.55, 1.25 * slant), LAKE)
            elif form == "chasm":
                svg = self._pool(blob(spot.seed, spot.at, spot.radius * 0.3, 0.8, 2.4 * slant), "#4a382b")
            else:
                self.cleared += [shapely.LineString(pairs(spot.course))] if len(spot.course) > 1 else []
                continue
            yield tag("g", svg, data_water=spot.thing.id, opacity=0.35 if spot.thing.fallen else 1)

    def _pool(self, shape: BaseGeometry, fill: str) -> str:
        self.cleared.append(shape)
        return tag("path", d=path(shape), fill=fill, stroke=INK, stroke_width=0.7 * self._grain)

    def _river(self, seed: int, course: Points, width: float) -> str:
        """It widens towards its mouth, and is joined by a tributary or two."""
        streams = [(np.append(course, course[-1] + (course[-1] - course[-2]) * 2), width)]
        heading = np.exp(1j * np.angle(course[0] - course[-1]))
        for n, side in enumerate((1, -1)[: len(course) // 30]):
            back = np.arange(0, min(len(course), 80) * (0.8 - 0.2 * n), 2.5)
            strayed = 18 * noise(seed + 50 + n, back + 0j, 90, 3)
            branch = heading * np.exp(0.8j * side) * (back + 1j * (strayed - strayed[0]))
            stream = course[len(course) * (2 + n) // 5] + branch
            ashore = np.logical_and.accumulate(self._ground.height(stream) > 8)
            streams += [(stream[ashore][::-1], width * 0.35)] if ashore.sum() > 4 else []
        banks = []
        for stream, mouth in streams:
            across = 1j * np.exp(1j * np.angle(np.gradient(stream))) * np.linspace(0.2, 0.55, len(stream)) * mouth
            banks.append(polyline(np.concatenate([stream + across, (stream - across)[::-1]]), close=True))
            self.cleared.append(shapely.LineString(pairs(stream)))
        return f'<path d="{"".join(banks)}" fill="{RIVER}" fill-rule="nonzero"/>'


def paint_roads(spots: list[Spot], pen: float) -> Iterator[str]:
    """A dashed line on land, and a dotted one where it crosses the sea. A bridge is solid."""
    lands = [spot for spot in spots if spot.land]
    for road in (x for x in spots if len(x.course) > 1):
        near = (x for x in lands if abs(x.at - road.course[::8]).min() < x.radius * 1.7)
        bridged = np.full(len(road.course), road.thing.form == "bridge")
        dry = np.any([bridged, *(x.is_dry(road.course) for x in near)], axis=0)
        cuts = np.flatnonzero(np.diff(dry)) + 1
        stretches = list(zip(np.split(road.course, cuts), dry[[0, *cuts]], strict=True))
        ashore, at_sea = ("".join(polyline(x) for x, on_land in stretches if on_land == side) for side in (True, False))
        river = road.thing.form == "river"  # its land draws the rest of it
        svg = tag("path", d=at_sea, **dotted(RIVER if river else ROAD, pen * 2.4)) if at_sea else ""
        if ashore and not river:
            dashes = "none" if road.thing.form == "bridge" else f"{pen * 6:.1f} {pen * 4.5:.1f}"
            svg += tag("path", d=ashore, stroke=PAPER, stroke_width=pen * 5, stroke_opacity=0.75)
            svg += tag("path", d=ashore, stroke=ROAD, stroke_width=pen * 2.3, stroke_dasharray=dashes)
        yield tag("g", svg, fill="none", data_road=road.thing.id, opacity=0.4 if road.thing.fallen else 1)
