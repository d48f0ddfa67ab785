"""Puts the sheet together: frame, margins, cartouche, and the map fitted into the room that they leave."""

import math
import re
from collections import defaultdict
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from companion.picture.arrows import Arrow, migration, war
from companion.picture.cartouche import Cartouche
from companion.picture.furniture import foxing, frame, open_water
from companion.picture.geometry import Points, Values, pairs, vertices
from companion.picture.ground import paint_ground
from companion.picture.labels import Box, Labels, Mark, boxes_about, overlaps
from companion.picture.land import Land
from companion.picture.lettering import FAMILY, Style, font_faces, letter, plain
from companion.picture.margins import Realm, band, roundels
from companion.picture.palette import FAINT, SEA, SEA_INK
from companion.picture.spot import Spot
from companion.picture.survey import Survey
from companion.picture.symbols import definitions, symbol
from companion.picture.terrain import Sprig, Terrain
from companion.picture.territory import nation_colours, paint_territories
from companion.picture.waters import paint_roads
from companion.picture.world import ALOFT, REALMS, Thing, World

_CORNERS = np.array([1 + 0.7j, -1 + 0.7j, -1 - 0.7j, 1 - 0.7j])
_SHIFTS = sorted((complex(x, y) for x in (0, 0.15, 0.3, 0.5, -0.5) for y in (0, -0.2, 0.2, -0.5, 0.5)), key=abs)
_LEAST = 0.88  # of an em: the smallest name on a screen
_POSTERS = {(2400, 1500): 1.1, (2100, 1700): 1.03, (1600, 2250): 1}  # of like area; the wider is preferred


def draw_world(
    world: World,
    width: int = 1600,
    height: int = 1000,
    *,
    zoom: float = 1,
    paper: bool = False,
    favoured: int | None = None,
    key: str = "map",
    fonts: bool = True,
) -> str:
    """The map as SVG, with no script and nothing to fetch. The same arguments give the same text.

    ``zoom`` is how much it will be magnified: its lettering and symbols are finer, so more names fit.
    A screen is read across a room, so it has few large names and slim margins. ``paper`` has all that fit.
    ``favoured`` is a thing that must be named if at all possible. ``key`` keeps apart the ids of maps in one page.
    Without ``fonts`` the page must load the type itself, from ``FONTS`` or ``font_faces``.
    """
    return _svg(_Sheet(world, _surveyed(world), width, height, paper), zoom, favoured, key, fonts)


@lru_cache(maxsize=2)
def _surveyed(world: World) -> Survey:
    """Each page and each zoom asks for the same world."""
    return Survey(world)


def _svg(sheet: "_Sheet", zoom: float = 1, favoured: int | None = None, key: str = "map", fonts: bool = True) -> str:
    world, body = sheet.world, sheet.drawn(zoom, favoured)
    style = f"<style>{font_faces()}</style>" if fonts else ""
    # Names have their quotes escaped, so only the map's own ids match.
    content = re.sub(r'( id="|href="#|="url\(#)', rf"\g<1>{key}-", f"<defs>{definitions(body)}</defs>{body}")
    lands = ", ".join(land.thing.name for land in sheet.survey.lands[:20] if land.thing.named)
    summary = f"A map of {world.title}" + (f": {lands}" if lands else "")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {sheet.size.real:.0f} {sheet.size.imag:.0f}" role="img" '
        f'aria-label="{plain(summary)}" data-scale="{sheet.scale:.5f}" font-family="{FAMILY}" font-weight="700" '
        f'fill-rule="evenodd" stroke-linecap="round" stroke-linejoin="round" '
        f'text-rendering="geometricPrecision">{style}{content}</svg>'
    )


class Poster(NamedTuple):
    """``places`` has the point in the drawing of each thing that is on the map or in a realm round it."""

    svg: str
    width: int
    height: int
    places: dict[int, complex]


def draw_poster(world: World) -> str:
    return poster(world).svg


def poster(world: World) -> Poster:
    """The map by itself, on paper that is wide, square or upright: whichever shows this world largest."""
    survey = _surveyed(world)
    sheets = {size: _Sheet(world, survey, size[0], size[1], paper=True) for size in _POSTERS}
    width, height = max(sheets, key=lambda size: sheets[size].scale * _POSTERS[size])
    # An importer wants a size, and a browser should fit the map to its window all the same.
    sized = f'<svg width="{width}" height="{height}" style="width:100%;height:100%"'
    svg = _svg(sheets[width, height]).replace("<svg", sized, 1)
    return Poster(svg, width, height, sheets[width, height].places())


def _hull(land: Land) -> Points:
    """Points round all but its skerries."""
    islands = shapely.get_parts(land.outline)
    large = islands[shapely.area(islands) > shapely.area(islands).max() * 0.03]
    return vertices(shapely.GeometryCollection(large.tolist()).convex_hull.segmentize(40))[:-1]


class _Sheet:
    def __init__(self, world: World, survey: Survey, width: int, height: int, paper: bool) -> None:
        self.world, self.things, self.survey = world, world.things, survey
        self.size, self.paper = complex(width, height), paper
        self.crowding = crowding = min(1, len(self.things) / 160) ** 0.6
        ems = 56 + 24 * crowding if paper else 40
        self.em = em = min(max(11, math.sqrt(width * height) / ems), width / 30, height / 22)
        self.inner = inner = Box.about(self.size / 2, self.size - em * (1.7 + 1.7j) * (1 if paper else 0.7))
        self.borne: defaultdict[int, list[Thing]] = defaultdict(list)
        realms, placeless = self._sort()

        aloft = ALOFT if paper else (*ALOFT, "plane")
        sky = band([x for x in realms if x.thing.form in aloft], inner, em, sky=True, slim=not paper)
        below = band([x for x in realms if x.thing.form == "underworld"], inner, em, sky=False, slim=not paper)
        top = max((box.bottom for box in sky.taken), default=inner.top)
        room = inner._replace(top=top, bottom=min((box.top for box in below.taken), default=inner.bottom))
        wide = width > height * 1.15
        beside = room if wide else room._replace(bottom=room.top + room.size.imag * 0.6)
        planes = roundels([x for x in realms if x.thing.form == "plane" and paper], beside, em)
        placeless += sky.left_out + below.left_out + planes.left_out
        self.cartouche, self.panel = self._cartouche(sorted(placeless, key=lambda thing: thing.id), room, wide)
        self.margins = sky.svg + below.svg + planes.svg
        self.taken = [self.panel, *sky.taken, *below.taken, *planes.taken]
        self.scale, self.origin = self._fit()
        self._realms = sky.places | below.places | planes.places

    def _cartouche(self, placeless: list[Thing], room: Box, wide: bool) -> tuple[Cartouche, Box]:
        """At the top left of a wide sheet, and at the foot of an upright one."""
        em = self.em
        if not wide:
            most = complex(min(room.size.real - em * 2, em * (18 + len(placeless))), room.size.imag * 0.3)
        elif self.paper:
            ems = min(self.size.real / self.size.imag * 11, 11 + len(placeless) / 4)
            most = complex(em * max(13.5, ems), room.size.imag - em * 2)
        else:
            most = complex(em * 10, room.size.imag * 0.5)
        cartouche = Cartouche(self.world, placeless, self._key(), most, em, slim=not self.paper)
        gap = em * (0.9 if self.paper else 0.3)
        top_left = complex(room.left + gap, room.top + gap) + cartouche.size / 2
        foot = complex(room.centre.real, room.bottom - gap - cartouche.size.imag / 2)
        return cartouche, Box.about(top_left if wide else foot, cartouche.size)

    def places(self) -> dict[int, complex]:
        guests = {id: self._realms[realm] for id, realm in self.survey.guests.items() if realm in self._realms}
        return {id: self._place(spot) for id, spot in self.survey.spots.items() if id >= 0} | self._realms | guests

    def _sort(self) -> tuple[list[Realm], list[Thing]]:
        """Fills ``borne``, and gives the realms and what has no place."""
        survey = self.survey
        realms = {
            id: Realm(x, [])
            for id, x in self.things.items()
            if x.form in REALMS and id not in survey.guests and x.bearer is None
        }
        placeless = []
        for id, thing in self.things.items():
            if (id in survey.spots and thing.bearer is None) or id in realms:
                continue
            if thing.bearer in survey.spots and self.things[thing.bearer].bearer is None:
                self.borne[thing.bearer].append(thing)
            elif (realm := self._realm_of(id if thing.bearer is None else thing.bearer)) in realms:
                realms[realm].guests.append(thing)
            else:
                placeless.append(thing)
        return list(realms.values()), placeless

    def _realm_of(self, id: int) -> int:
        return self.survey.guests.get(id, id)

    def _key(self) -> dict[str, str]:
        things = self.things.values()
        in_use = (
            ("war", "at war", self.world.wars),
            ("trail", "migration", self.survey.trails),
            ("twist", "twisted", any(thing.twisted for thing in things)),
            ("fall", "fallen", any(thing.fallen for thing in things)),
        )
        return {sign: text for sign, text, used in in_use if used}

    def _fit(self) -> tuple[float, complex]:
        """The largest scale at which the world is clear of the margins, and where its origin then falls."""
        loose = [x for x in self.survey.spots.values() if not x.on]
        hulls = [_hull(x.land) + x.origin if x.land else x.at + max(x.radius * 0.8, 30) * _CORNERS for x in loose]
        points = np.concatenate(hulls or [150 * _CORNERS])
        if len(loose) > 3:  # only the outermost points can meet a margin
            points = vertices(shapely.concave_hull(shapely.MultiPoint(pairs(points)), 0.15).segmentize(60))
        extent = Box(points.real.min(), points.imag.min(), points.real.max(), points.imag.max())
        gap = self.em * (0.9 if self.paper else 0.35) * (2 + 2j)
        free, taken = self.inner.size - gap, np.array(self.taken)
        scale = min(free.real / max(extent.size.real, 300), free.imag / max(extent.size.imag, 260))
        for _ in range(50):
            slack = free - extent.size * scale
            for shift in _SHIFTS:
                nudge = complex(shift.real * slack.real, shift.imag * slack.imag)
                origin = self.inner.centre - extent.centre * scale + nudge
                if not overlaps(boxes_about(origin + points * scale, gap), taken).any():
                    return scale, origin
            scale *= 0.96
        return scale, self.inner.centre - extent.centre * scale

    def _shores(self) -> list[Points]:
        lands = self.survey.lands
        return [
            self.origin + (np.append(vertices(x.land.outline)[::3], x.land.sites[::9]) + x.origin) * self.scale
            for x in lands
            if x.land
        ]

    def _place(self, spot: Spot) -> complex:
        return self.origin + spot.at * self.scale

    def _mark(self, spot: Spot, tint: str) -> Mark:
        data = f' data-at="{spot.at.real:.0f} {spot.at.imag:.0f}"'
        radius, course = spot.radius * self.scale, self.origin + spot.course * self.scale
        return Mark(spot.thing, self._place(spot), radius, self.borne[spot.thing.id], tint, data, course)

    def drawn(self, zoom: float, favoured: int | None) -> str:
        world, survey, inner = self.world, self.survey, self.inner
        finest_em = max(self.em * (1 - 0.5 * self.crowding**1.5), 12.5, self.scale * 15) if self.paper else self.em
        em = min(self.em, finest_em) / zoom
        # The grain goes by steps, so that the scenery is the same from one new thing to the next.
        finest = max(0.42, math.sqrt(sum(land.radius**2 for land in survey.lands)) / 650)  # or they are too many
        grain = 1.3 ** round(math.log(max(finest, em / (18 if self.paper else 24) / self.scale), 1.3))
        spots = list(survey.spots.values())
        terrains = {land: Terrain(land, spots, grain) for land in survey.lands if not land.thing.fallen}
        pen = em / (19 + 7 * self.crowding if self.paper else 26) / self.scale
        ground, borders = paint_ground(survey, terrains, pen, grain), "".join(paint_territories(world, survey, pen))
        roads = "".join(paint_roads(spots, pen))

        tints = nation_colours(world, survey)
        marks = [
            self._mark(x, tints.get(id, FAINT)) for id, x in survey.spots.items() if id >= 0 and x.thing.bearer is None
        ]
        arrows = self._arrows(em if self.paper else em * 0.75)
        shunned = [Box.about(at, 0j) for arrow in arrows for at in arrow.course]
        shunned += [Box.about(at, 0j) for mark in marks for at in mark.course[::12]]
        signs = [box for x in arrows for box in x.sign]
        if not self.paper:  # where room is short, a city matters more
            shunned, signs = shunned + signs * 3, []
        shores = self._shores()
        dry = np.concatenate([np.empty(0, complex), *shores])
        for finer in (1, 0.9, 0.8) if self.paper else (1,):  # worth trying only where few names are left off
            labels = Labels(inner, self.taken + signs, shunned, dry, em * finer, 0 if self.paper else em * _LEAST)
            names = labels.drawn(marks, favoured)
            if not 0 < labels.left_off <= 4:
                break

        scenery = self._scenery(list(terrains.values()), labels.taken)

        void = "" if self.things else letter("Nothing has been made yet.", self.origin, Style(em * 1.6, True, SEA_INK))
        rhumbs, rose = open_water(inner, labels.taken, shores, self.em)
        cartouche = self.cartouche.drawn(self.panel, self.scale, zoom**-0.6)
        return (
            f'<clipPath id="sheet"><path d="{inner.ring()}"/></clipPath><g clip-path="url(#sheet)">'
            f'<path d="{inner.ring()}" fill="{SEA}"/>{rhumbs}'
            f'<g transform="translate({self.origin.real:.2f} {self.origin.imag:.2f})scale({self.scale:.5f})">'
            f"{ground}{scenery}{borders}{roads}</g>"
            f"{foxing(inner)}{rose}{''.join(x.svg for x in arrows)}"
            f"{names}{void}{self.margins}</g>{cartouche}{frame(inner, self.em * (1 if self.paper else 0.7))}"
        )

    def _scenery(self, terrains: list[Terrain], taken: Values) -> str:
        """Trees and hills give way to names and icons, but on a screen not those of a named wood or range."""
        shown: list[Sprig] = []
        for terrain in terrains:
            sprigs = terrain.sprigs
            feet, tall = np.array([x.at for x in sprigs], complex), np.array([x.height for x in sprigs]) * self.scale
            middles = self.origin + feet * self.scale - 0.4j * tall
            clear = overlaps(boxes_about(middles, tall * (1.1 + 0.7j)), taken) == 0
            shown += compress(sprigs, clear if self.paper else clear | terrain.is_named(feet))
        return "".join(symbol(x.symbol, x.at, 24 * x.scale) for x in sorted(shown, key=lambda x: x.at.imag))

    def _arrows(self, em: float) -> list[Arrow]:
        """Each migration leads to where the next began, or to where its people are."""
        spots, arrows = self.survey.spots, []
        ends = {spot: self._place(spot) for spot in spots.values()}
        for trail in (trail for trail in reversed(self.survey.trails) if trail.who in ends):
            start = self._place(trail.land) + trail.offset * self.scale
            arrows.append(migration(start, ends[trail.who], em))
            ends[trail.who] = start
        fronts = [(spots[a], spots[b]) for a, b in self.world.wars if a in spots and b in spots]
        return arrows + [war(self._place(one), self._place(other), em) for one, other in fronts]
