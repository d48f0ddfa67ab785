"""Finds a place for one thing among those that have theirs, by trying many and taking the cheapest."""

from itertools import compress

import numpy as np
import shapely
from numpy.typing import NDArray

from companion.picture.bearings import strain
from companion.picture.courses import trace
from companion.picture.geometry import WIDE, Points, Values, pairs, widened
from companion.picture.spot import Spot, radius_ashore
from companion.picture.world import AREAS, COMPASS, COURSES, COVERS, LANDS, Bearing

_RING = np.exp(2j * np.pi * np.arange(32) / 32)
_BROKEN = 1000  # the cost of a bearing that does not hold; all else costs a few units
_SHAPE = 1.8  # of the room that a screen leaves for the world: its width over its height
_COAST = 10  # what is no further inland than this is on the coast


class Layout:
    def __init__(self) -> None:
        self.spots: dict[int, Spot] = {}
        self.lands: list[Spot] = []
        self._bearings: list[Bearing] = []  # those in force, oldest first

    def _parties(self, bearing: Bearing) -> list[Spot]:
        return [self.spots[id] for id in bearing.parties]

    def _holds(self, bearing: Bearing) -> bool:
        return bool(strain(bearing, self._parties(bearing)) <= 1)

    def _about(self, spot: Spot) -> list[Bearing]:
        return [x for x in self._bearings if spot.thing.id == x.subject or spot.thing.id in x.others]

    def _joined(self, spot: Spot) -> list[Spot]:
        """The mainlands that a mainland shares a border with: those that it is next to, or wedged between."""
        beside = [party for x in self._about(spot) if x.way == "next to" for party in self._parties(x)]
        mainlands = [x for x in (spot, *beside, *spot.wedged) if x.thing.form in ("continent", "land")]
        return [x for x in mainlands if x is not spot] if spot in mainlands else []

    def _tension(self, spot: Spot, places: Points) -> Values:
        """What its bearings charge for each place. If they cannot all hold, the latest does."""
        cost, about = np.zeros(len(places)), self._about(spot)
        for bearing in about:
            parties = self._parties(bearing)
            strained = strain(bearing, parties, spot, places)
            weight = len(about) if bearing is about[-1] else 1
            cost += 6 * strained**2 + (strained > 0.7) * 8 + (strained > 1) * _BROKEN * weight
            for other in () if bearing.inside else (x for x in parties if x is not spot and not len(x.course)):
                far = abs(places - other.at) / (other.radius + spot.radius + 60)
                cost += 3 * far**2 if bearing.way == "between" else 4 * far
        return cost

    def _settle(self, spot: Spot, wanted: complex | None = None) -> None:
        if spot.ends:
            self._put(spot, spot.at)
        elif spot.afloat:
            spot.on = None
            self._put(spot, self._at_sea(spot, wanted))
        elif spot.within and spot.in_sea:
            spot.on = None
            self._put(spot, self._offshore(spot, spot.within))
        else:
            self._put(spot, self._ashore(spot))

    def _put(self, spot: Spot, at: complex) -> None:
        """Moves it, with whatever is on it or in it, and redraws the roads and rivers that lead there."""
        by, spot.at = at - spot.at, at
        if spot.thing.form in COURSES or spot.ends:
            self._retrace(spot)
        for other in self.spots.values():
            if other.on is spot:
                other.at, other.course = other.at + by, other.course + by
            elif other.within is spot and not (other.afloat or spot.land) and other.thing.id > spot.thing.id:
                self._settle(other)
        for way in (x for x in self.spots.values() if x.ends and x is not spot):
            if spot in way.ends or sum(end.on is spot for end in way.ends) == 1:
                self._retrace(way)

    def _retrace(self, way: Spot) -> None:
        way.course = trace(way, self.lands)
        if way.ends:
            way.at = complex(way.course[len(way.course) // 2])
            way.on = next((end.ground for end in way.ends if end.ground), None)

    def _at_sea(self, spot: Spot, wanted: complex | None) -> complex:
        others = [other for other in self.spots.values() if other.afloat and other is not spot]
        if not others:
            return spot.at
        chance, joined = np.random.RandomState(spot.seed), self._joined(spot)
        centres = np.array([other.at for other in others])
        apart = np.array([(x.radius + spot.radius) * _spacing(x, spot, x in joined) for x in others])
        ring = widened(_RING[:: 1 + len(others) // 20] * 1j ** chance.rand())
        rings = np.multiply.outer(apart, np.outer((1.001, 1.2, 1.5), ring).ravel())
        places = np.append((centres[:, None] + rings).ravel(), spot.at if wanted is None else wanted)
        rounded = widened(places, 1 / WIDE)
        for centre, least in zip(widened(centres, 1 / WIDE), apart, strict=True):
            rounded = rounded[abs(rounded - centre) >= least]
        places = widened(rounded)
        cost = self._tension(spot, places)
        if wanted is None and spot.within:
            wanted = spot.within.at
        if wanted is None:
            cost += _sprawl(places, spot.radius, others) / 60 + chance.rand(len(places)) * 0.35
        else:
            cost += abs(places - wanted) / 40
        ranked = places[np.argsort(cost, kind="stable")[:24]]
        best = complex(ranked[_aground(spot, ranked, others).argmin()])
        spot.wedged = ()
        for bearing in (x for x in self._about(spot)[-1:] if x.way == "between" and x.subject == spot.thing.id):
            if strain(bearing, self._parties(bearing), spot, best) > 0.7:
                return self._wedge(spot, bearing, others)
        return best

    def _wedge(self, spot: Spot, bearing: Bearing, others: list[Spot]) -> complex:
        """The widest water between two things that leave too little room. They stay, and it is cut to fit."""
        _, first, *_, last = parties = [*self._parties(bearing), self.spots[bearing.others[-1]]]
        across = np.add.outer(np.linspace(0.25, 0.75, 17), np.linspace(-0.22j, 0.22j, 13)).ravel()
        places = first.at + (last.at - first.at) * across
        room = np.full(len(places), spot.radius)
        for x in (x for x in others if abs(places - x.at).min() < x.radius * 1.7 + spot.radius):
            local = places - x.origin
            gap = shapely.distance(x.land.outline, shapely.points(pairs(local))) if x.land else abs(local) - 30
            room = np.minimum(room, gap)
        best = int((room.clip(0, 50) - 12 * strain(bearing, parties, spot, places) ** 2).argmax())
        spot.wedged = first, last
        if not self._joined(spot):
            spot.radius = min(spot.radius, max(45, round(room[best] * 1.5)))
        return complex(places[best])

    def _offshore(self, spot: Spot, home: Spot) -> complex:
        """In a sea, clear of its name if it can be, or beside something that is in the water."""
        reach = home.radius if home.thing.form == "sea" else 55
        places = home.at + np.outer((0.25, 0.5, 0.75), _RING).ravel() * reach
        others = [x.at for x in self.spots.values() if not x.ground and x is not spot]
        cost = self._tension(spot, places) + np.exp(-abs(np.subtract.outer(places, others)) / 40).sum(axis=1)
        cost += 0.3 * (abs(places.imag - home.at.imag) < 30)
        for land in (x for x in self.lands if abs(x.at - home.at) < x.radius * 1.7 + reach):
            cost += 100 * _BROKEN * land.is_dry(places)
        return complex(places[cost.argmin()])

    def _ashore(self, spot: Spot) -> complex:
        """The site with most elbow room in the land where it was said to be, or else where its bearings lead."""
        near = None if spot.thing.near is None else self.spots.get(spot.thing.near)
        beside = near if near and near.ground and (not spot.within or near.on is spot.within) else spot.within
        lands = self._likely_lands(spot, beside)
        _, at, spot.on = min((self._best_site(spot, land, beside) for land in lands), key=lambda found: found[0])
        spot.radius = radius_ashore(spot.thing, spot.on)
        return at

    def _likely_lands(self, spot: Spot, beside: Spot | None) -> list[Spot]:
        if spot.within and spot.within.ground:
            return [spot.within.ground]
        lands = [beside.ground] if beside and beside.ground else []
        for bearing in self._about(spot):
            for other in (x for x in self._parties(bearing) if x is not spot):
                if other.afloat and bearing.way in COMPASS and not bearing.inside:
                    lands += self._lands_beyond(bearing, spot, other)[:2]
                elif other.ground:
                    lands.append(other.ground)
                else:
                    lands += sorted(self.lands, key=lambda land: abs(land.at - other.at))[:3]
        return list(dict.fromkeys(lands)) or [spot.on or self.lands[0]]

    def _lands_beyond(self, bearing: Bearing, spot: Spot, other: Spot) -> list[Spot]:
        """The lands on which a spot would have that bearing from something afloat, the nearest first."""
        parties = [spot if id == spot.thing.id else other for id in bearing.parties]
        lands = (x for x in self.lands if x is not other and strain(bearing, parties, spot, x.at) <= 1)
        return sorted(lands, key=lambda land: abs(land.at - other.at))

    def _best_site(self, spot: Spot, ground: Spot, beside: Spot | None) -> tuple[float, complex, Spot]:
        assert ground.land
        form, inland = spot.thing.form, ground.land.inland
        places, radius = ground.land.sites + ground.origin, radius_ashore(spot.thing, ground)
        tiebreak = np.sin(np.arange(len(places), dtype=np.float32) * (spot.seed % 997))
        cost = self._tension(spot, places) + 0.2 * tiebreak
        if spot.site == "coast":
            cost += _BROKEN / 2 * (inland > _COAST + (radius * 0.5 if form in AREAS else 0))
            for other in (x for x in self._joined(ground) if x.land):  # a border is no coast
                cost += _BROKEN / 2 * other.is_dry(places[:, None] + _RING[::8] * _COAST * 2).any(axis=1)
        # A river needs room to run, and a people for the nation and the towns to come.
        shores = {"lake": radius * 1.5 + 16, "river": ground.radius * 0.45, "people": ground.radius * 0.3}
        cost += (20 if form in AREAS else 5) * (1 - inland / shores.get(form, radius * 0.9 + 12)).clip(0)
        title = places - ground.at  # where the land's name will be lettered
        cost += 5 * (1.25 - np.maximum(abs(title.real) / 0.6, abs(title.imag) / 0.17) / ground.radius).clip(0, 0.6)
        if others := [other for other in self.spots.values() if other.on is ground and other is not spot]:
            gaps = np.subtract.outer([other.at for other in others], places, dtype=np.complex64)
            nearness = np.exp(np.sqrt(gaps.real**2 / 3 + gaps.imag**2) / -78)  # names are wide
            cost += (nearness * (0.8 + 7 * nearness * nearness) + 20 * (nearness > 0.88)).sum(axis=0)
        for other in others:
            if other.thing.form == form == "nation":
                cost += 6 * (1 - abs(places - other.at) / (ground.radius * 0.8)).clip(0)
            elif other is spot.within and other.thing.form in AREAS:
                cost += _BROKEN / 2 * (other.remoteness(places) > 0.8)
            elif other.thing.form in (*COVERS, "lake"):  # nobody said that it is in that
                cost += (30 if other.thing.form == "lake" else 6) * (other.remoteness(places) < 1.1)
            elif form in (*COVERS, "lake") and other is not beside:
                cost += 6 * (abs(places - other.at) < radius * 1.1)
        if beside and beside is not ground:
            pull = 2 if beside is spot.within else 0.45
            cost += pull * (abs(places - beside.at) / max(beside.radius * 0.7, 48)) ** 2
        best = int(cost.argmin())
        return float(cost[best]), complex(places[best]), ground


def _spacing(one: Spot, other: Spot, joined: bool) -> float:
    """The least distance between two things at sea, as a part of the sum of their radii."""
    forms = {one.thing.form, other.thing.form}
    return 0.6 if forms == {"sea", "serpent"} else 0.85 if joined else 1.3 if "serpent" in forms else 1.12


def _sprawl(places: Points, radius: float, others: list[Spot]) -> Values:
    """For each place, the height of the screen that would show the whole world with something new there."""
    centres, radii = np.array([x.at for x in others]), np.array([x.radius for x in others])
    across, down = (
        np.maximum(new + radius, (old + radii).max()) - np.minimum(new - radius, (old - radii).min())
        for new, old in ((places.real, centres.real), (places.imag, centres.imag))
    )
    return np.asarray(np.maximum(across / _SHAPE, down) + abs(places - centres.mean()) * 0.15)


def _aground(spot: Spot, places: Points, others: list[Spot]) -> NDArray[np.bool_]:
    """Whether it would run into a coast, or its own coast into a sea. A new land gives way, and so never does."""
    hit = np.zeros(len(places), bool)
    if not spot.land and spot.thing.form in LANDS:
        return hit
    outline = spot.land.shoreline - spot.land.middle if spot.land else _RING[::4] * spot.radius * 0.5
    gaps = abs(np.subtract.outer([x.at for x in others], places)).min(axis=1)
    for other in compress(others, gaps < [(x.radius + spot.radius) * 1.5 for x in others]):
        if other.land:
            hit |= (other.height(places[:, None] + outline) > -4).any(axis=1)
        elif spot.land:
            hit |= spot.height(other.at + spot.at - places) > -other.radius * 0.5
    return hit
