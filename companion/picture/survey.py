"""Gives each thing on the ground its place, by playing the world's story through.

A thing is placed once, from what came before it. Only a later step that names it, or what it lies in, moves it.
A thing of which no place has been said is not on the map: it waits until one is.
"""

from collections import defaultdict, deque
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from msgspec.structs import replace

from companion.picture.bearings import supersedes
from companion.picture.geometry import seed_of
from companion.picture.land import CELL, RADII, Neighbour, Water, raise_land
from companion.picture.layout import Layout
from companion.picture.spot import Spot, radius_ashore
from companion.picture.world import (
    AFLOAT,
    AREAS,
    COMPASS,
    COURSES,
    DWELLERS,
    LANDS,
    REALMS,
    TOKENS,
    Bearing,
    Move,
    Pin,
    Siting,
    Step,
    Thing,
    World,
)

# Later ones are listed with what has no place.
MOST_LANDS = 60
MOST_SPOTS = 500

_RADII = RADII | {"sea": 120, "serpent": 48}
# Of the things that follow one that is moved: so directions that go round in a circle cost little.
_MOST_FOLLOWERS, _MOST_FOLLOWERS_IN_ALL = 5, 40
_FARTHEST = 10_000


@dataclass
class Trail:
    """A migration. It starts at a point of a land, so that it moves with that land."""

    who: Spot
    land: Spot
    offset: complex


class Survey(Layout):
    """``spots`` are on the map, ``guests`` are in a realm round it, and whatever else is not borne has no place.

    Ground that nobody named, but that something must stand on, has a negative id.
    """

    def __init__(self, world: World) -> None:
        super().__init__()
        self.guests: dict[int, int] = {}  # a thing, and its realm
        self.trails: list[Trail] = []
        self._title, self._followers_left = world.title, _MOST_FOLLOWERS_IN_ALL
        self._things: dict[int, Thing] = {}  # as they are at this point of the story
        self._sites: dict[int, str] = {}
        self._waiting: defaultdict[int, list[Thing | Bearing]] = defaultdict(list)  # for that thing to have a place
        self._woken: deque[Thing | Bearing] = deque()
        for n, step in enumerate(world.story):
            self._play(step, world.story[n + 1 : n + 9])
            while self._woken:
                if isinstance(woken := self._woken.popleft(), Bearing):
                    self._obey(woken)
                elif woken.id not in self.spots and woken.within == (latest := self._things[woken.id]).within:
                    self._make(replace(latest, near=woken.near), [])

    def _play(self, step: Step, following: tuple[Step, ...]) -> None:
        match step:
            case Thing() if step.id in self.spots:
                self._things[step.id] = step
                self._recast(self.spots[step.id], step)
            case Thing():
                said = takewhile(lambda later: not isinstance(later, Thing), following)
                self._make(step, [x for x in said if isinstance(x, Bearing) and step.id in x.parties])
            case Bearing():
                self._obey(step)
            case Move():
                self._move(step)
            case Siting():
                self._site(step)
            case Pin():
                self._pin(step)

    def _make(self, thing: Thing, bearings: list[Bearing]) -> None:
        """``bearings`` were said as it was made, so it starts out obeying them."""
        self._things[thing.id] = thing
        if (realm := self._realm(thing.within if thing.within is not None else thing.near)) is not None:
            self.guests[thing.id] = realm
        if not self._may_place(thing):
            return
        spot = Spot(thing, seed_of(self._title, thing.id), 10, site=self._sites.get(thing.id, ""))
        bearings = [x for x in bearings if x.subject not in x.others and {*x.parties} - self.spots.keys() == {thing.id}]
        if not self._find_home(spot, bearings):
            if (awaited := thing.near if thing.within is None else thing.within) is not None:
                self._waiting[awaited].append(thing)
            return
        self.spots[thing.id] = spot
        for bearing in bearings:
            self._note(bearing)
        if spot.afloat:
            spot.radius = _RADII.get(thing.form, 40)
        self._settle(spot)
        if thing.form in LANDS:
            self._raise(spot)
        self._woken += self._waiting.pop(thing.id, ())

    def _may_place(self, thing: Thing) -> bool:
        full = len(self.lands) >= MOST_LANDS if thing.form in LANDS else len(self.spots) >= MOST_SPOTS
        return not (full or thing.id in self.guests or thing.form in (*REALMS, *TOKENS))

    def _find_home(self, spot: Spot, bearings: list[Bearing]) -> bool:
        """Works out what it is in, raising nameless ground if it must. False if nothing that was said places it."""
        thing = spot.thing
        spot.within, near = (None if id is None else self.spots.get(id) for id in (thing.within, thing.near))
        others = [(x, self.spots[id]) for x in bearings for id in x.parties if id != thing.id]
        seas = [x for x in self.spots.values() if x.thing.form == "sea"]
        if not spot.within and spot.site == "sea" and len(seas) == 1:
            spot.within = seas[0]
        if spot.within or spot.afloat:
            return True
        if thing.within is not None:
            return False
        for bearing, other in others:
            beyond = other.afloat and bearing.way in COMPASS and not bearing.inside
            if beyond and not self._lands_beyond(bearing, spot, other):
                spot.within = self._raise_nameless("island", bearing, thing)
                return spot.within is not None
            if not other.ground and (bearing.inside or other.thing.form != "sea"):
                spot.within = other
                return True
        if not others and near:
            spot.within = None if near.ground else near
            return True
        if not others and (thing.form in DWELLERS or len(self.lands) > 1):  # with one land, a place can only be on it
            return False
        return bool(self.lands or self._raise_nameless("land", None, thing))

    def _raise_nameless(self, form: str, bearing: Bearing | None, thing: Thing) -> Spot | None:
        """Ground for a thing, with the bearing that was said of that thing."""
        id = min([0, *self.spots]) - 1
        subject, *others = (id if x == thing.id else x for x in bearing.parties) if bearing else (id,)
        bearings = [replace(bearing, subject=subject, others=tuple(others))] if bearing else []
        self._make(Thing(id, "", form, named=False), bearings)
        return self.spots.get(id)

    def _recast(self, spot: Spot, thing: Thing) -> None:
        """It takes its new form where it is, or as near as there is room. A land that bears anything stays a land."""
        riders = [other for other in self.spots.values() if other.on is spot]
        if spot.land and thing.form in LANDS:
            spot.at, spot.land, spot.thing, spot.radius = spot.origin, None, thing, RADII[thing.form]
            self.lands.remove(spot)
            spot.at = self._at_sea(spot, spot.at)
            self._raise(spot)
            for other in riders:
                if len(other.course) or not spot.is_dry(np.array(other.at)):
                    self._settle(other)
        elif spot.land and thing.form == "sea" and all(x.within is spot for x in riders):
            self.lands.remove(spot)
            self.trails = [trail for trail in self.trails if trail.land is not spot]
            spot.land, spot.thing, spot.radius = None, thing, min(spot.radius, _RADII["sea"])
            for other in riders:
                self._settle(other)
        elif spot.on and thing.form not in (*AFLOAT, *REALMS, *TOKENS):
            spot.thing, spot.radius = thing, radius_ashore(thing, spot.on)
            spot.ends, spot.course = spot.ends if thing.form in COURSES else (), spot.course[:0]
            self._put(spot, spot.at)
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
        neighbours, waters, joined = [], [], self._joined(spot)
        for older in self.spots.values():
            if older is spot or older.on or abs(older.at - origin) >= (older.radius + spot.radius) * 1.6:
                continue
            offset = complex(round((older.origin - origin).real), round((older.origin - origin).imag))
            if older.land:
                neighbours.append(Neighbour(older.land, offset, older in joined))
            else:
                waters.append(Water(offset, max(older.radius * 0.8, 20)))
        strait = 9 if spot.wedged else 36
        spot.land = raise_land(spot.seed, spot.thing.form, spot.radius, tuple(neighbours), tuple(waters), strait)
        spot.at = origin + spot.land.middle
        self.lands.append(spot)

    def _note(self, bearing: Bearing) -> None:
        subject, *others = self._parties(bearing)
        if bearing.way == "between" and subject.thing.form in (*COURSES, "bridge"):
            subject.ends = others[0], others[-1]
            return
        self._bearings = [*(old for old in self._bearings if not supersedes(bearing, old)), bearing]
        if bearing.inside:
            subject.within = others[0]

    def _obey(self, bearing: Bearing) -> None:
        """Moves one thing to make it hold, and what was placed by that thing. What then does not hold is dropped."""
        if bearing.subject in bearing.others or not self._gather(bearing):
            return
        self._note(bearing)
        subject = self.spots[bearing.subject]
        if subject.ends:
            self._settle(subject)
        elif not self._holds(bearing) or self._astray(subject):
            queue = [self._mover(bearing)]
            for spot in queue:
                self._shift(spot)
                broken = [x for x in self._about(spot) if not self._holds(x)]
                placed_by_it = (self.spots[x.subject] for x in broken if spot.thing.id in x.others)
                queue += [x for x in dict.fromkeys(placed_by_it) if x not in queue and x.afloat == spot.afloat]
                del queue[1 + min(_MOST_FOLLOWERS, self._followers_left) :]
                self._bearings.sort(key=lambda x: x is bearing or x in broken)  # the latest outweighs the rest
            self._followers_left -= len(queue) - 1
            broken = [x for spot in queue for x in self._about(spot) if not self._holds(x)]
            self._bearings = [x for x in self._bearings if x not in broken]

    def _gather(self, bearing: Bearing) -> bool:
        """Gives its parties places, if one of them has one to go by. Otherwise the bearing waits for them."""
        if bearing.inside and not {*bearing.parties} <= self.spots.keys():
            self._move(Move(bearing.subject, bearing.others[0]))
        for id in (id for id in reversed(bearing.parties) if id not in self.spots and id in self._things):
            known = [x for x in bearing.parties if x in self.spots]
            if known and len(known) == len({*bearing.parties}) - 1:
                self._make(self._things[id], [bearing])
            elif ashore := next((self.spots[x].on for x in known if self.spots[x].on), None):
                self._make(replace(self._things[id], near=ashore.thing.id), [])
        missing = [id for id in bearing.parties if id not in self.spots]
        for id in missing:
            self._waiting[id].append(bearing)
        return not missing

    def _mover(self, bearing: Bearing) -> Spot:
        """The subject, unless the other is younger and of its sort, and nothing else holds that in place."""
        subject, other, *_ = self._parties(bearing)
        either = not bearing.inside and bearing.way in (*COMPASS, "next to") and other.afloat == subject.afloat
        free = other.thing.id > subject.thing.id and len(self._about(other)) == 1 and not other.ends
        return other if either and free else subject

    def _shift(self, spot: Spot) -> None:
        self._settle(spot)
        if spot.land and spot.wedged:
            self._recast(spot, spot.thing)

    def _astray(self, spot: Spot) -> bool:
        """Whether it is not where it was said to be."""
        home = spot.within
        if not home or spot.afloat:
            return False
        return home.ground is not spot.on or (home.thing.form in AREAS and bool(home.remoteness(np.array(spot.at)) > 1))

    def _move(self, move: Move) -> None:
        if not {move.subject, move.to} <= self._things.keys():
            return
        spot, to = self.spots.get(move.subject), self.spots.get(move.to)
        thing, home = self._things[move.subject], self._things[move.to]
        if move.guess:
            if not spot and thing.within is None and thing.id not in self.guests:
                self._make(replace(thing, near=move.to), [])
        elif (realm := self._realm(move.to)) is not None and not (spot and spot.land):
            self.guests[move.subject] = realm
            if spot:
                self._remove(spot)
        elif spot and not to and thing.form not in DWELLERS:  # a place is where the places in it are
            self._make(replace(home, near=move.subject), [])
        elif not spot or not to:
            if spot:
                self._remove(spot)
            self.guests.pop(move.subject, None)
            self._make(replace(thing, within=move.to, near=None), [])
        elif spot is not to and spot.within is not to:
            self._rehouse(spot, to, move.trail)

    def _rehouse(self, spot: Spot, to: Spot, trail: bool) -> None:
        spot.within = to
        if spot.on is to or spot.land or to.within is spot or (to.thing.near == spot.thing.id and not trail):
            return
        if trail and spot.on:
            self.trails.append(Trail(spot, spot.on, spot.at - spot.on.at))
        if trail or self._astray(spot):
            self._forget_bearings(spot)
        self._settle(spot)

    def _site(self, siting: Siting) -> None:
        self._sites[siting.subject] = siting.site
        spot = self.spots.get(siting.subject)
        if spot and spot.thing.form not in AFLOAT and spot.site != siting.site:
            spot.site = siting.site
            self._settle(spot)
        elif not spot and siting.subject in self._things:
            self._make(self._things[siting.subject], [])

    def _pin(self, pin: Pin) -> None:
        thing = self._things.get(pin.subject)
        if pin.point and thing and thing.id not in self.spots and self.lands:
            self._make(replace(thing, within=self.lands[0].thing.id), [])
        if not (spot := self.spots.get(pin.subject)):
            return
        self._forget_bearings(spot)
        if not pin.point:
            self._settle(spot)
            return
        at = complex(*np.clip(pin.point, -_FARTHEST, _FARTHEST))
        if not spot.afloat:
            spot.on = next((land for land in self.lands if land.is_dry(np.array(at))), None)
        self._put(spot, at)

    def _forget_bearings(self, spot: Spot) -> None:
        self._bearings = [x for x in self._bearings if spot.thing.id not in x.parties]
