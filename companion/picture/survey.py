"""Gives everything on the ground its place, by playing the world's story through.

A thing is placed once, from what came before it. Only a later step that names it, or what it lies in, moves it.
"""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import shapely
from msgspec.structs import replace

from companion.picture.bearings import supersedes
from companion.picture.geometry import seed_of
from companion.picture.land import CELL, RADII, Neighbour, raise_land
from companion.picture.layout import Layout, Spot, radius_ashore
from companion.picture.world import AFLOAT, DWELLERS, LANDS, REALMS, TOKENS, Bearing, Move, Pin, Thing, World

# Later ones are listed with what has no place.
MOST_LANDS = 60
MOST_SPOTS = 500

_WATERS = {"sea": 95, "serpent": 48}
_ANYWHERE = ("banner", "animal", "plant", "ore", "treasure")  # these get no place unless they are given one
_FARTHEST = 10_000


@dataclass
class Trail:
    """A migration. It starts at a point of a land, so that it moves with that land."""

    who: Spot
    land: Spot
    offset: complex


class Survey(Layout):
    """``spots`` are on the map, ``guests`` are in a realm round it, and whatever else is not borne has no place."""

    def __init__(self, world: World) -> None:
        super().__init__()
        self.guests: dict[int, int] = {}  # a thing, and its realm
        self.trails: list[Trail] = []
        self._title, self._things = world.title, world.things
        self._waiting: list[Thing] = []  # for a land to live in
        for n, step in enumerate(world.story):
            match step:
                case Thing() if step.id in self.spots:
                    self._recast(self.spots[step.id], step)
                case Thing():
                    said = takewhile(lambda later: not isinstance(later, Thing), world.story[n + 1 : n + 9])
                    self._make(step, [x for x in said if isinstance(x, Bearing) and step.id in (x.subject, *x.others)])
                case Bearing():
                    self._obey(step)
                case Move():
                    self._move(step)
                case Pin():
                    self._pin(step)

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
        if thing.within is not None and not within:
            return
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

    def _recast(self, spot: Spot, thing: Thing) -> None:
        """It takes its new form where it is, or as near as there is room. A land stays a land."""
        if spot.land and thing.form in LANDS:
            spot.at, spot.land, spot.thing, spot.radius = spot.origin, None, thing, RADII[thing.form]
            self.lands.remove(spot)
            self._settle(spot, spot.at)
            self._raise(spot)
            for other in self.spots.values():
                if other.on is spot and not shapely.contains_xy(spot.shape, other.at.real, other.at.imag):
                    self._settle(other)
        elif spot.on and thing.form not in (*AFLOAT, *REALMS, *TOKENS):
            spot.thing, spot.radius = thing, radius_ashore(thing, spot.on)
        elif not spot.land:
            self._remove(spot)
            self._make(thing, [])

    def _remove(self, spot: Spot) -> None:
        self._forget_bearings(spot)
        del self.spots[spot.thing.id]

    def _realm(self, id: int | None) -> int | None:
        if id is None or id not in self._things:
            return None
        return id if self._things[id].form in REALMS else self.guests.get(id)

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
        if bearing.inside and (bearing.subject not in self.spots or bearing.others[0] not in self.spots):
            self._move(Move(bearing.subject, bearing.others[0]))
        if not self._note(bearing):
            return
        subject = self.spots[bearing.subject]
        if self._holds(bearing) and not self._astray(subject):
            return
        self._make_room(subject)
        queue = [subject]
        for spot in queue:
            broken = [x for x in self._about(spot) if not self._holds(x)]
            if broken or self._astray(spot):
                self._settle(spot)
            for still in (x for x in self._about(spot) if not self._holds(x)):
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
                self._remove(spot)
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
