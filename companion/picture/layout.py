"""Finds a place for one thing among those that have theirs, by trying many and taking the cheapest."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from companion.picture.bearings import Disc, strain
from companion.picture.geometry import WIDE, Points, Values, shifted, widened
from companion.picture.land import Land
from companion.picture.world import AFLOAT, AREAS, Bearing, Thing

_RING = np.exp(2j * np.pi * np.arange(32) / 32)
_BROKEN = 1000  # the cost of a bearing that does not hold; all else costs a few units


@dataclass(eq=False)
class Spot:
    thing: Thing
    seed: int
    radius: float
    at: complex = 0j
    land: Land | None = None  # a land's own
    on: "Spot | None" = None  # the land under it
    within: "Spot | None" = None  # where it was said to be

    @property
    def origin(self) -> complex:
        return self.at - self.land.middle if self.land else self.at

    @property
    def shape(self) -> BaseGeometry:
        return shifted(self.land.shape, self.origin) if self.land else shapely.Polygon()

    @property
    def afloat(self) -> bool:
        return self.thing.form in AFLOAT


class Layout:
    def __init__(self) -> None:
        self.spots: dict[int, Spot] = {}
        self.lands: list[Spot] = []
        self._bearings: list[Bearing] = []  # those in force, oldest first

    def _holds(self, bearing: Bearing) -> bool:
        return bool(self._strain(bearing) <= 1)

    def _joined(self, one: Spot, other: Spot) -> bool:
        """Mainlands that are next to each other share a border."""
        pair = {one.thing.id, other.thing.id}
        said = any(x.way == "next to" and {x.subject, *x.others} == pair for x in self._bearings)
        return said and {one.thing.form, other.thing.form} <= {"continent", "land"}

    def _about(self, spot: Spot) -> list[Bearing]:
        return [x for x in self._bearings if spot.thing.id == x.subject or spot.thing.id in x.others]

    def _strain(self, bearing: Bearing, moved: Spot | None = None, to: Points | complex = 0j) -> Values:
        spots = (self.spots[id] for id in (bearing.subject, *bearing.others))
        subject, *others = (Disc(to if spot is moved else spot.at, spot.radius) for spot in spots)
        return strain(bearing, subject, others)

    def _tension(self, spot: Spot, places: Points) -> Values:
        """What its bearings charge for each place. If they cannot all hold, the latest does."""
        cost, about = np.zeros(len(places)), self._about(spot)
        for bearing in about:
            strained = self._strain(bearing, spot, places)
            cost += 6 * strained**2 + (strained > 1) * _BROKEN * (len(about) if bearing is about[-1] else 1)
            cost += (strained > 0.7) * 8
            for other in (self.spots[id] for id in (bearing.subject, *bearing.others) if id != spot.thing.id):
                far = abs(places - other.at) / (other.radius + spot.radius + 60)
                cost += 0 if bearing.inside else 3 * far**2 if bearing.way == "between" else 4 * far
        return cost

    def _settle(self, spot: Spot, wanted: complex | None = None) -> None:
        if spot.afloat:
            self._put(spot, self._at_sea(spot, wanted))
        elif spot.within and not self._land_of(spot.within):
            self._put(spot, self._offshore(spot, spot.within))
        else:
            self._put(spot, self._ashore(spot))

    def _put(self, spot: Spot, at: complex) -> None:
        by, spot.at = at - spot.at, at
        for other in self.spots.values():
            if other.on is spot:
                other.at += by
            elif other.within is spot and spot.thing.form in (*AREAS, "sea") and other.thing.id > spot.thing.id:
                self._settle(other)

    def _at_sea(self, spot: Spot, wanted: complex | None) -> complex:
        others = [other for other in self.spots.values() if other.afloat and other is not spot]
        if not others:
            return spot.at
        chance = np.random.RandomState(spot.seed)
        centres = np.array([other.at for other in others])
        apart = np.array([(x.radius + spot.radius) * _spacing(x, spot, self._joined(x, spot)) for x in others])
        rings = np.multiply.outer(apart, np.outer((1.001, 1.2, 1.5), widened(_RING * 1j ** chance.rand())).ravel())
        wishes = [spot.at if wanted is None else wanted]
        places = np.append((centres[:, None] + rings).ravel(), wishes)
        places = places[(abs(widened(places[:, None] - centres, 1 / WIDE)) >= apart).all(axis=1)]
        cost = self._tension(spot, places)
        if wanted is None and spot.within:
            wanted = spot.within.at
        if wanted is None:
            cost += np.hypot(places.real / 2, places.imag) / 120 + chance.rand(len(places)) * 0.35
        else:
            cost += abs(places - wanted) / 40
        ranked = places[np.argsort(cost, kind="stable")].tolist()
        if not (land := spot.land):
            return complex(ranked[0])
        # A coast that is already drawn cannot give way, so it needs open water.
        coasts = shapely.STRtree([shifted(x.land.outline, x.origin) for x in others if x.land])
        clear = (at for at in ranked if not coasts.query(shifted(land.outline, at - land.middle), "dwithin", 6).size)
        return complex(next(clear, ranked[0]))

    def _land_of(self, spot: Spot | None) -> Spot | None:
        return spot if spot is None or spot.land else spot.on

    def _offshore(self, spot: Spot, sea: Spot) -> complex:
        """In a sea, above or below its name."""
        places = sea.at + np.outer((0.45, 0.75), _RING[abs(_RING.imag) > 0.5]).ravel() * max(sea.radius, 60)
        gaps = abs(places[:, None] - [other.at for other in self.spots.values() if other is not spot])
        spot.on = None
        return complex(places[(self._tension(spot, places) + np.exp(-gaps / 40).sum(axis=1)).argmin()])

    def _ashore(self, spot: Spot) -> complex:
        """The site with most elbow room in the land where it was said to be, or else where its bearings lead."""
        thing = spot.thing
        near = None if thing.near is None else self.spots.get(thing.near)
        beside = near if near and (not spot.within or near.on is spot.within) else spot.within
        home = self._land_of(beside) or spot.on or self._roomiest(beside)
        lands = self.lands if self._about(spot) and not self._land_of(spot.within) else [home]
        best = min((self._best_site(spot, land, beside) for land in lands), key=lambda x: x[0] + (x[2] is not home))
        _, at, spot.on = best
        spot.radius = radius_ashore(thing, spot.on)
        return at

    def _roomiest(self, sea: Spot | None) -> Spot:
        if sea:
            return min(self.lands, key=lambda land: abs(land.at - sea.at))
        crowds = [spot.on for spot in self.spots.values()]
        return min(self.lands, key=lambda land: (crowds.count(land) + 1) / len(land.land.sites if land.land else "1"))

    def _best_site(self, spot: Spot, ground: Spot, beside: Spot | None) -> tuple[float, complex, Spot]:
        assert ground.land
        places, radius = ground.land.sites + ground.origin, radius_ashore(spot.thing, ground)
        cost = self._tension(spot, places) + 0.2 * np.sin(
            np.arange(len(places), dtype=np.float32) * (spot.seed % 997)
        )  # breaks ties
        # A river needs room to run, and a people for the nation and the towns to come.
        shores = {"lake": radius * 1.5 + 16, "river": ground.radius * 0.45, "people": ground.radius * 0.3}
        shore = shores.get(spot.thing.form, radius * 0.9 + 12)
        cost += (12 if spot.thing.form in ("lake", "river") else 5) * (1 - ground.land.inland / shore).clip(0)
        title = places - ground.at  # where the land's name will be lettered
        cost += 5 * (1.25 - np.maximum(abs(title.real) / 0.6, abs(title.imag) / 0.17) / ground.radius).clip(0, 0.6)
        if others := [other for other in self.spots.values() if other.on is ground and other is not spot]:
            gaps = np.subtract.outer([other.at for other in others], places, dtype=np.complex64)
            nearness = np.exp(np.sqrt(gaps.real**2 / 3 + gaps.imag**2) / -78)  # names are wide
            cost += (nearness * (0.8 + 7 * nearness * nearness) + 20 * (nearness > 0.88)).sum(axis=0)
        for rival in others if spot.thing.form == "nation" else ():
            if rival.thing.form == "nation":
                cost += 6 * (1 - abs(places - rival.at) / (ground.radius * 0.8)).clip(0)
        if beside and beside is not ground:
            cost += (abs(places - beside.at) / max(beside.radius * 0.7, 48)) ** 2 * (
                2 if beside is spot.within else 0.45
            )
        best = int(cost.argmin())
        return float(cost[best]), complex(places[best]), ground


def _spacing(one: Spot, other: Spot, joined: bool) -> float:
    """The least distance between two things at sea, as a part of the sum of their radii."""
    forms = {one.thing.form, other.thing.form}
    return 0.6 if forms == {"sea", "serpent"} else 0.85 if joined else 1.3 if "serpent" in forms else 1.12


def radius_ashore(thing: Thing, ground: Spot) -> float:
    if thing.form not in (*AREAS, "nation"):
        return 10
    share = {"lake": 0.15, "region": 0.36, "nation": 0.3}.get(thing.form, 0.3)
    return min(ground.radius, 200) * share * (0.7 + 0.6 * thing.size)
