"""Paints the sea, the lands and their territories, in the map's own units. ``pen`` is one unit of the sheet."""

from collections.abc import Iterator
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from companion.picture.geometry import blob, noise, pairs, path, shifted, tag, vertices
from companion.picture.layout import Spot
from companion.picture.palette import FAINT, INK, SOIL, TINCTURES, WASHES
from companion.picture.survey import Survey
from companion.picture.terrain import Terrain
from companion.picture.world import AREAS, World

# Each ring of the waterlining: how far out it reaches, the colour of its line, and of the water within it.
_WATERLINES = (
    (20, "#8fb1ae", "#a8c6bf"),
    (12.5, "#82a6a4", "#b2cdc3"),
    (7.2, "#749b9b", "#bfd5c8"),
    (3.2, "#648d8f", "#d0e0cf"),
)


def nation_colours(world: World, survey: Survey) -> dict[int, str]:
    holders = {holder for holder, _ in world.holdings}
    nations = [id for id, spot in survey.spots.items() if spot.thing.form == "nation"]
    return {id: TINCTURES[n % len(TINCTURES)] for n, id in enumerate([*nations, *sorted(holders - set(nations))])}


def _coarse(land: Spot) -> BaseGeometry:
    return shifted(land.land.outline, land.origin) if land.land else land.shape


def territories(world: World, survey: Survey) -> dict[tuple[Spot, Spot], BaseGeometry]:
    """For each land and holder, the ground round its seat and its holdings. It runs on out to sea.

    Each seat and holding has a heart that is its own. Beyond that a whole land's ruler prevails, then the older claim.
    """
    spots = survey.spots
    held = [(spots[a], spots[b]) for a, b in world.holdings if a in spots and b in spots and not spots[a].thing.fallen]
    seats = sorted((x for x in spots.values() if x.thing.form == "nation"), key=lambda spot: spot.thing.fallen)
    places = [*((seat, seat) for seat in seats), *((a, b) for a, b in held if not b.land)]
    claims = [(a, b, 0.15) for a, b in places] + [(a, b, 1.0) for a, b in held if b.land]
    claims += [(a, b, 0.55 if a is b else 0.33) for a, b in places]
    found: dict[tuple[Spot, Spot], BaseGeometry] = {}
    claimed: dict[Spot, BaseGeometry] = {}
    nothing = shapely.Polygon()
    for holder, place, reach in claims:
        if ground := place if place.land else place.on:
            radius = max(ground.radius * reach, place.radius if place.thing.form in AREAS else 0)
            wanted = _coarse(place) if place.land else blob(place.seed, place.at, radius, 0.35)
            before = claimed.get(ground, nothing)
            found[ground, holder] = found.get((ground, holder), nothing) | (wanted - before)
            claimed[ground] = before | wanted
    return {key: shape.buffer(0.1, quad_segs=1) for key, shape in found.items()}  # the buffer closes seams


def _coast(land: Spot, pen: float) -> BaseGeometry:
    """With as much detail as the pen can show: less than the survey's on a wide map, and more on a close one."""
    assert land.land
    line = land.land.shape.boundary
    if pen > 0.8:
        return shifted(line.simplify(pen * 0.25, preserve_topology=False), land.origin)
    line = line.segmentize(max(1, pen * 3))
    points = vertices(line)
    points += 0.9 * (noise(1, points, 6, 2) + 1j * noise(2, points, 6, 2)) + land.origin
    return shapely.set_coordinates(line, pairs(points))


def paint_ground(world: World, survey: Survey, terrains: dict[Spot, Terrain], pen: float, grain: float) -> str:
    """``terrains`` has the lands that stand. A fallen one is a dotted shoal."""
    coasts = (tag("path", id=f"land-{x.thing.id}", data_land=x.thing.id, d=path(_coast(x, pen))) for x in survey.lands)
    shores = tag("path", id="shores", d="".join(path(_coarse(land)) for land in terrains))
    svg = [tag("defs", *coasts, shores, *_paints(grain))]
    for reach, line, water in _WATERLINES:
        for stroke, wide in ((line, 2 * reach * grain**0.5 + pen * 1.5), (water, 2 * reach * grain**0.5)):
            svg.append(tag("use", href="#shores", fill="none", stroke=stroke, stroke_width=wide))
    for land in survey.lands:
        drowned: dict[str, float | str] = {"fill": "#c6d8cb", "opacity": 0.75, **_dotted(INK, pen * 1.3)}
        inked: dict[str, float | str] = {"fill": "none", "stroke": INK, "stroke_width": pen * 2.3}
        svg.append(tag("use", href=f"#land-{land.thing.id}", **(inked if land in terrains else drowned)))
    # The fills cover the inner half of the coasts' ink, and all of it where two lands meet.
    for land, terrain in terrains.items():
        use = partial(tag, "use", href=f"#land-{land.thing.id}")
        rim = use(fill="none", stroke="#a8854a", stroke_opacity=0.2, stroke_width=pen * 7)
        thorns = use(fill="url(#thorns)", opacity=0.6) if land.thing.twisted else ""
        svg += [use(fill=SOIL), tag("clipPath", use(), id=f"in-{land.thing.id}", clip_rule="evenodd")]
        svg.append(_ashore(land, *terrain.washes(), rim, thorns, *terrain.waters()))
    return "".join([*svg, *_borders(list(terrains), pen), *_territories(world, survey, pen)])


def _paints(grain: float) -> Iterator[str]:
    for cover, tint in WASHES.items():
        stops = (
            tag("stop", offset=at, stop_color=tint, stop_opacity=strength) for at, strength in ((0.4, 0.66), (1, 0))
        )
        yield tag("radialGradient", *stops, id=f"wash-{cover}")
    thorn = tag("path", d="M0 4q2.25-3 4.5 0t4.5 0", fill="none", stroke="#5b3a78", stroke_width=0.5)
    turn = f"rotate(-40)scale({grain:.2f})"
    yield tag("pattern", thorn, id="thorns", width=9, height=9, patternUnits="userSpaceOnUse", patternTransform=turn)


def _ashore(land: Spot, *paint: str) -> str:
    return tag("g", *paint, clip_path=f"url(#in-{land.thing.id})")


def _dotted(ink: str, wide: float) -> dict[str, float | str]:
    return {"stroke": ink, "stroke_width": wide, "stroke_dasharray": f"{wide * 0.1:.2f} {wide * 2.4:.2f}"}


def _borders(lands: list[Spot], pen: float) -> Iterator[str]:
    shapes = [max(shapely.get_parts(_coarse(land)), key=lambda part: part.area) for land in lands]
    for one, other in shapely.STRtree(shapes).query(shapes, "intersects").T if shapes else ():
        if one > other:
            border = shapes[other].boundary.intersection(shapes[one].buffer(2.5, quad_segs=1))
            yield tag("path", d=path(border), fill="none", **_dotted(FAINT, pen * 1.6))


def _territories(world: World, survey: Survey, pen: float) -> Iterator[str]:
    """Tinted along the inside of the border, as a colourist would. A fallen nation's has only a dotted line."""
    tints = nation_colours(world, survey)
    for n, ((land, holder), shape) in enumerate(territories(world, survey).items()):
        if land.thing.fallen:
            continue
        tint, use = tints[holder.thing.id], partial(tag, "use", href=f"#held-{n}")
        yield tag("defs", tag("path", id=f"held-{n}", data_territory=holder.thing.id, d=path(shape)))
        if holder.thing.fallen:
            yield _ashore(land, use(fill="none", **_dotted(tint, pen * 1.4)))
            continue
        wash = use(fill=tint, fill_opacity=0.08, stroke=tint, stroke_opacity=0.27, stroke_width=pen * 12)
        dashes = use(fill="none", stroke=tint, stroke_width=pen * 1.4, stroke_dasharray=f"{pen * 5:.1f} {pen * 3:.1f}")
        yield tag("clipPath", use(), id=f"within-{n}")
        yield _ashore(land, tag("g", wash, clip_path=f"url(#within-{n})"), dashes)
