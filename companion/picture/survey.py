"""Gives everything on the ground its place, by playing the world's story through.

A thing is placed once, from what came before it. Only a later step that names it, or what it lies in, moves it.
"""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import shapely
from msgspec.structs import replace
from shapely.geometry.base import BaseGeometry

from companion.picture.bearings import Disc, strain, supersedes
from companion.picture.geometry import Points, Values, seed_of, shifted
from companion.picture.land import CELL, RADII, Land, Neighbour, raise_land
from companion.picture.world import AFLOAT, AREAS, DWELLERS, LANDS, REALMS, TOKENS, Bearing, Move, Pin, Thing, World

# Later ones are listed with what has no place.
MOST_LANDS = 60
MOST_SPOTS = 500

_WATERS = {"sea": 95, "serpent": 48}
_ANYWHERE = ("banner", "animal", "plant", "ore", "treasure")  # these get no place unless they are given one
_RING = np.exp(2j * np.pi * np.arange(32) / 32)
_FARTHEST = 10_000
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


@dataclass
class Trail:
    """A migration. It starts at a point of a land, so that it moves with that land."""

    who: Spot
    land: Spot
    offset: complex


class Survey:
    """``spots`` are on the map, ``guests`` are in a realm round it, and whatever else is not borne has no place."""

    def __init__(self, world: World) -> None:
        self.spots: dict[int, Spot] = {}
        self.lands: list[Spot] = []
        self.guests: dict[int, int] = {}  # a thing, and its realm
        self.trails: list[Trail] = []
        self._title, self._things = world.title, world.things
        self._bearings: list[Bearing] = []
        self._waiting: list[Thing] = []  # for a land to live in
        for n, step in enumerate(world.story):
            match step:
                case Thing():
                    said = takewhile(lambda later: not isinstance(later, Thing), world.story[n + 1 : n + 9])
                    self._make(step, [x for x in said if isinstance(x, Bearing) and step.id in (x.subject, *x.others)])
                case Bearing():
                    self._obey(step)
                case Move():
                    self._move(step)
                case Pin():
                    self._pin(step)

    def holds(self, bearing: Bearing) -> bool:
        return bool(self._strain(bearing) <= 1)

    def _make(self, thing: Thing, bearings: list[Bearing]) -> None:
        """``bearings`` were said as it was made, so it starts out obeying them."""
        if (realm := self._realm(thing.within if thing.within is not None else thing.near)) is not None:
            self.guests[thing.id] = realm
        if thing.id in self.guests or thing.form in (*REALMS, *TOKENS):
            return
        if thing.form in _ANYWHERE and thing.within is None and thing.near is None and not bearings:
            return
        if len(self.lands) >= MOST_LANDS if thing.form in LANDS else len(self.spots) >= MOST_SPOTS:
            return
        within = None if thing.within is None else self.spots.get(thing.within)
        if thing.form not in AFLOAT and not self.lands and not within:
            if thing.form in DWELLERS:
                self._waiting.append(thing)
                return
            self._make(Thing(-1, "", "land", named=False), [])
        spot = Spot(thing, seed_of(self._title, thing.id), 10, within=within)
        self.spots[thing.id] = spot
        for bearing in bearings:
            self._note(bearing)
        if spot.afloat:
            spot.radius = (RADII | _WATERS)[thing.form]
            self._make_room(spot)
        self._settle(spot)
        if thing.form in LANDS:
            self._raise(spot)

    def _realm(self, id: int | None) -> int | None:
        if id is None or id not in self._things:
            return None
        return id if self._things[id].form in REALMS else self.guests.get(id)

    def _joined(self, one: Spot, other: Spot) -> bool:
        """Mainlands that are next to each other share a border."""
        pair = {one.thing.id, other.thing.id}
        said = any(x.way == "next to" and {x.subject, *x.others} == pair for x in self._bearings)
        return said and {one.thing.form, other.thing.form} <= {"continent", "land"}

    def _raise(self, spot: Spot) -> None:
        origin = complex(round(spot.at.real / CELL), round(spot.at.imag / CELL)) * CELL
        neighbours = []
        for older in self.lands:
            if older.land and abs(older.at - origin) < (older.radius + spot.radius) * 1.6:
                offset, joined = older.origin - origin, self._joined(older, spot)
                neighbours.append(Neighbour(older.land, complex(round(offset.real), round(offset.imag)), joined))
        spot.land = raise_land(spot.seed, spot.thing.form, tuple(neighbours))
        spot.at = origin + spot.land.middle
        self.lands.append(spot)
        while self._waiting:
            self._make(self._waiting.pop(0), [])

    def _note(self, bearing: Bearing) -> bool:
        if not all(id in self.spots for id in (bearing.subject, *bearing.others)) or bearing.subject in bearing.others:
            return False
        self._bearings = [*(old for old in self._bearings if not supersedes(bearing, old)), bearing]
        if bearing.inside:
            self.spots[bearing.subject].within = self.spots[bearing.others[0]]
        return True

    def _obey(self, bearing: Bearing) -> None:
        """Moves the subject. If that breaks a bearing, or is not enough, the other things in it move, each once."""
        if not self._note(bearing):
            return
        subject = self.spots[bearing.subject]
        if self.holds(bearing) and not self._astray(subject):
            return
        self._make_room(subject)
        queue = [subject]
        for spot in queue:
            broken = [x for x in self._about(spot) if not self.holds(x)]
            if broken or self._astray(spot):
                self._settle(spot)
            for still in (x for x in self._about(spot) if not self.holds(x)):
                parties = (self.spots[id] for id in (still.subject, *reversed(still.others)))
                queue += [x for x in parties if x not in queue and x.afloat == subject.afloat]

    def _astray(self, spot: Spot) -> bool:
        home = self._land_of(spot.within)
        return not spot.afloat and home is not None and home is not spot.on

    def _make_room(self, spot: Spot) -> None:
        """Two lands part, by the younger's moving, to let in one that is said to lie between them."""
        for bearing in self._bearings[-3:]:
            if bearing.way == "between" and bearing.subject == spot.thing.id and spot.afloat:
                ends = [self.spots[id] for id in sorted(bearing.others)]
                first, second = ends[0], ends[-1]
                gap, needed = second.at - first.at, (first.radius + second.radius + 2 * spot.radius) * 1.15
                if first.afloat and second.afloat and 0 < abs(gap) < needed:
                    spot.at = first.at + gap / abs(gap) * (first.radius + spot.radius) * 1.15
                    self._settle(second, first.at + gap / abs(gap) * needed)

    def _move(self, move: Move) -> None:
        spot, to = self.spots.get(move.subject), self.spots.get(move.to)
        if (realm := self._realm(move.to)) is not None and not (spot and spot.land):
            self.guests[move.subject] = realm
            if spot:
                self._forget_bearings(spot)
                del self.spots[move.subject]
        elif to and not spot:
            self.guests.pop(move.subject, None)
            thing = self._things[move.subject]
            self._make(replace(thing, within=move.to, near=None), [])
        elif spot and to and spot is not to and spot.within is not to:
            spot.within = to
            if spot.on is to or spot.land:
                return
            if move.trail and spot.on:
                self.trails.append(Trail(spot, spot.on, spot.at - spot.on.at))
            if move.trail or self._astray(spot):
                self._forget_bearings(spot)
            self._settle(spot)

    def _pin(self, pin: Pin) -> None:
        if not (spot := self.spots.get(pin.subject)):
            return
        self._forget_bearings(spot)
        if not pin.point:
            self._settle(spot)
            return
        x, y = np.clip(pin.point, -_FARTHEST, _FARTHEST)
        if not spot.afloat:
            spot.on = next((land for land in self.lands if shapely.contains_xy(land.shape, x, y)), None)
        self._put(spot, complex(x, y))

    def _forget_bearings(self, spot: Spot) -> None:
        about = self._about(spot)
        self._bearings = [bearing for bearing in self._bearings if bearing not in about]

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
        rings = np.multiply.outer(apart, np.outer((1.001, 1.2, 1.5), _RING * 1j ** chance.rand()).ravel())
        wishes = [spot.at if wanted is None else wanted]
        places = np.append((centres[:, None] + rings).ravel(), wishes)
        places = places[(abs(places[:, None] - centres) >= apart).all(axis=1)]
        cost = self._tension(spot, places)
        if wanted is None and spot.within:
            wanted = spot.within.at
        if wanted is None:
            cost += np.hypot(places.real / 1.8, places.imag) / 120 + chance.rand(len(places)) * 0.35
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
        beside = spot.within or (None if thing.near is None else self.spots.get(thing.near))
        home = self._land_of(beside) or spot.on or self._roomiest(beside)
        lands = self.lands if self._about(spot) and not self._land_of(spot.within) else [home]
        best = min((self._best_site(spot, land, beside) for land in lands), key=lambda x: x[0] + (x[2] is not home))
        _, at, spot.on = best
        spot.radius = _radius(thing, spot.on)
        return at

    def _roomiest(self, sea: Spot | None) -> Spot:
        if sea:
            return min(self.lands, key=lambda land: abs(land.at - sea.at))
        crowds = [spot.on for spot in self.spots.values()]
        return min(self.lands, key=lambda land: (crowds.count(land) + 1) / len(land.land.sites if land.land else "1"))

    def _best_site(self, spot: Spot, ground: Spot, beside: Spot | None) -> tuple[float, complex, Spot]:
        assert ground.land
        places, radius = ground.land.sites + ground.origin, _radius(spot.thing, ground)
        cost = self._tension(spot, places) + np.random.RandomState(spot.seed).rand(len(places)) * 0.4
        cost += 5 * (1 - ground.land.inland / (radius * 0.9 + 12)).clip(0)
        title = places - ground.at  # where the land's name will be lettered
        cost += 5 * (1.25 - np.maximum(abs(title.real) / 0.6, abs(title.imag) / 0.17) / ground.radius).clip(0, 0.6)
        if others := [other for other in self.spots.values() if other.on is ground and other is not spot]:
            gaps = places[:, None] - np.array([other.at for other in others])
            distance = np.hypot(gaps.real / 1.7, gaps.imag)  # names are wide
            cost += (7 * np.exp(-distance / 26) + 0.8 * np.exp(-distance / 80)).sum(axis=1)
        if beside and beside is not ground:
            cost += (abs(places - beside.at) / max(beside.radius * 0.7, 48)) ** 2 * (2 if spot.within else 0.5)
        best = int(cost.argmin())
        return float(cost[best]), complex(places[best]), ground


def _spacing(one: Spot, other: Spot, joined: bool) -> float:
    """The least distance between two things at sea, as a part of the sum of their radii."""
    forms = {one.thing.form, other.thing.form}
    return 0.6 if forms == {"sea", "serpent"} else 0.85 if joined else 1.3 if "serpent" in forms else 1.12


def _radius(thing: Thing, ground: Spot) -> float:
    if thing.form not in (*AREAS, "nation"):
        return 10
    share = {"lake": 0.15, "region": 0.36, "nation": 0.3}.get(thing.form, 0.3)
    return min(ground.radius, 200) * share * (0.7 + 0.6 * thing.size)
