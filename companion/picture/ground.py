"""Paints the shallows and the lands, in the map's own units. ``pen`` is one unit of the sheet."""

from collections.abc import Iterator
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from companion.picture.geometry import dotted, noise, pairs, path, shifted, tag, vertices
from companion.picture.palette import FAINT, INK, SEA_INK, WASHES
from companion.picture.spot import Spot
from companion.picture.survey import Survey
from companion.picture.terrain import Terrain

# Each ring of the waterlining: how far out it reaches, the colour of its line, and of the water within it.
_WATERLINES = (
    (34, "", "#92bbc3"),
    (21, "#84aeb8", "#9ac2c7"),
    (12.5, "#7fa9b3", "#a7cbcc"),
    (7, "#769fa9", "#b7d6d2"),
    (3, "#6a939e", "#cde3da"),
)


def _coarse(land: Spot) -> BaseGeometry:
    return shifted(land.land.outline, land.origin) if land.land else land.shape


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


def paint_ground(survey: Survey, terrains: dict[Spot, Terrain], pen: float, grain: float) -> str:
    """``terrains`` has the lands that stand. A fallen one is a dotted shoal."""
    coasts = (tag("path", id=f"land-{x.thing.id}", data_land=x.thing.id, d=path(_coast(x, pen))) for x in survey.lands)
    shores = tag("path", id="shores", d="".join(path(_coarse(land)) for land in terrains))
    svg = [tag("defs", *coasts, shores, *_paints(grain))]
    for reach, line, water in _WATERLINES:
        for stroke, wide in ((line, 2 * reach * grain**0.5 + pen * 1.5), (water, 2 * reach * grain**0.5)):
            svg.append(tag("use", href="#shores", fill="none", stroke=stroke, stroke_width=wide) if stroke else "")
    shadows = (tag("use", href=f"#land-{land.thing.id}", x=pen * 2.2, y=pen * 3) for land in terrains)
    svg.append(tag("g", *shadows, fill=SEA_INK, fill_opacity=0.35))
    for land in survey.lands:
        drowned: dict[str, float | str] = {"fill": "#bdd6d2", "opacity": 0.75, **dotted(INK, pen * 1.3)}
        inked: dict[str, float | str] = {"fill": "none", "stroke": INK, "stroke_width": pen * 2.9}
        svg.append(tag("use", href=f"#land-{land.thing.id}", **(inked if land in terrains else drowned)))
    # The fills cover the inner half of the coasts' ink, and all of it where two lands meet.
    for land, terrain in terrains.items():
        use = partial(tag, "use", href=f"#land-{land.thing.id}")
        rim = use(fill="none", stroke="#a8854a", stroke_opacity=0.2, stroke_width=pen * 7)
        thorns = use(fill="url(#thorns)", opacity=0.6) if land.thing.twisted else ""
        svg += [use(fill=terrain.soil), tag("clipPath", use(), id=f"in-{land.thing.id}", clip_rule="evenodd")]
        svg.append(tag("g", *terrain.washes(), rim, thorns, terrain.waters.svg, clip_path=f"url(#in-{land.thing.id})"))
    return "".join([*svg, *_borders(list(terrains), pen)])


def _paints(grain: float) -> Iterator[str]:
    for cover, tint in WASHES.items():
        stops = (
            tag("stop", offset=at, stop_color=tint, stop_opacity=strength) for at, strength in ((0.5, 0.5), (1, 0))
        )
        yield tag("radialGradient", *stops, id=f"wash-{cover}")
    thorn = tag("path", d="M0 4q2.25-3 4.5 0t4.5 0", fill="none", stroke="#5b3a78", stroke_width=0.5)
    turn = f"rotate(-40)scale({grain:.2f})"
    yield tag("pattern", thorn, id="thorns", width=9, height=9, patternUnits="userSpaceOnUse", patternTransform=turn)


def _borders(lands: list[Spot], pen: float) -> Iterator[str]:
    shapes = [max(shapely.get_parts(_coarse(land)), key=lambda part: part.area) for land in lands]
    for one, other in shapely.STRtree(shapes).query(shapes, "intersects").T if shapes else ():
        if one > other:
            border = shapes[other].boundary.intersection(shapes[one].buffer(2.5, quad_segs=1))
            yield tag("path", d=path(border), fill="none", **dotted(FAINT, pen * 1.6))
