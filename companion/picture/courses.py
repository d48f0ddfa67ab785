"""The line that a road or a river takes."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely

from companion.picture.geometry import Points, noise, vertices
from companion.picture.spot import Spot

_STEP = 2.5
_BOWS = np.array([(a, b) for a in np.linspace(-0.6, 0.6, 9) for b in np.linspace(-0.3, 0.3, 5)])


def trace(spot: Spot, lands: Sequence[Spot]) -> Points:
    """Its course between its two ends or, with none, through its spot. A river runs on to a lake or the sea."""
    river = spot.thing.form == "river"
    if spot.ends:
        first, last = sorted(spot.ends, key=_lowness) if river else spot.ends
        stops = [_landing(first, last, lands, river), _landing(last, first, lands, river)]
        if river and last.on and last.thing.form not in ("lake", "river"):
            stops.append(_mouth(last.at, last.at - first.at, last.on, lands))
    elif not spot.on:
        return np.empty(0, complex)
    elif river:
        mouth = _mouth(spot.at, spot.at - spot.on.at, spot.on, lands)
        stops = [_inland(spot.at, spot.at - mouth, spot.radius * 2.2, spot.on), spot.at, mouth]
    else:
        heading = np.exp(1j * (spot.seed % 100 / 100 - 0.5))
        west, east = (_inland(spot.at, way * heading, spot.on.radius * 0.8, spot.on) for way in (-1, 1))
        stops = [west, spot.at, east]
    near = [land for land in lands if abs(land.at - np.array(stops)).min() < land.radius * 1.7]
    legs = (_leg(a, b, spot.seed + n, 16 if river else 6, near) for n, (a, b) in enumerate(pairwise(stops)))
    return np.concatenate([*(leg[:-1] for leg in legs), stops[-1:]])


def _lowness(end: Spot) -> int:
    """A river runs from high ground, and to open water, whichever was named first."""
    return {"sea": 2, "lake": 1, "mountains": -1, "peak": -1, "hills": -1}.get(end.thing.form, 0)


def _landing(end: Spot, other: Spot, lands: Sequence[Spot], river: bool) -> complex:
    """Where a course meets one of its ends. For a sea that is the shore of it."""
    if end.thing.form == "sea" and other.ground:
        shore = _shore(other.ground, lands)
        return complex(shore[(abs(shore - end.at) + 0.3 * abs(shore - other.at)).argmin()])
    if len(end.course):
        return complex(end.course[abs(end.course - other.at).argmin()])
    if end.land and not (river and other.ground is end):
        sites = end.land.sites + end.origin
        return complex(sites[abs(sites - end.at - (other.at - end.at) * 0.1).argmin()])
    return end.at


def _shore(land: Spot, lands: Sequence[Spot], near: complex | None = None) -> Points:
    """The coast of its chief island, or of the one that is ``near``, but for any border with another land."""
    assert land.land
    islands = shapely.get_parts(land.land.shape)
    local = None if near is None else shapely.Point((near - land.origin).real, (near - land.origin).imag)
    island = islands[(-shapely.area(islands) if local is None else shapely.distance(islands, local)).argmin()]
    shore = vertices(island.exterior)[::2] + land.origin
    open_sea = np.ones(len(shore), bool)
    for other in lands:
        if other is not land and abs(other.at - land.at) < (other.radius + land.radius) * 1.3:
            open_sea &= ~other.is_dry(shore[:, None] + np.array([6, -6, 6j, -6j])).any(axis=1)
    return shore[open_sea] if open_sea.any() else shore


def _mouth(at: complex, heading: complex, land: Spot, lands: Sequence[Spot]) -> complex:
    """The nearest open coast, with a liking for what lies ahead."""
    shore = _shore(land, lands, at)
    ahead = np.cos(np.angle(shore - at) - np.angle(heading))
    return complex(shore[(abs(shore - at) * (1.5 - 0.5 * ahead)).argmin()])


def _inland(start: complex, heading: complex, most: float, land: Spot) -> complex:
    """As far along a heading as there is dry ground, up to ``most``."""
    steps = start + np.exp(1j * np.angle(heading)) * np.arange(0, most + 16, 4)
    return complex(steps[max(0, int(np.logical_and.accumulate(land.is_dry(steps)).sum()) - 5)])


def _leg(start: complex, end: complex, seed: int, wander: float, lands: Sequence[Spot]) -> Points:
    """Of many bowed and wandering lines from one point to another, the one that best keeps out of the sea."""
    length = abs(end - start)
    along = np.linspace(0, 1, int(np.clip(length / _STEP, 2, 240)))
    waves = np.sin(np.outer((np.pi, 2 * np.pi), along))
    strayed = noise(seed, along * length + 0j, 70, 3) * min(wander / max(length, 1), 0.2) * abs(waves[0]) ** 0.4
    lines = start + (end - start) * (along + 1j * (_BOWS @ waves + strayed))
    samples = lines[:, :: 1 + len(along) // 48]
    dry = np.any([np.zeros(samples.shape, bool), *(land.is_dry(samples) for land in lands)], axis=0)
    return np.asarray(lines[(np.hypot(*_BOWS.T) - 12 * dry.mean(axis=1)).argmin()])
