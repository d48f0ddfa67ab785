"""The ground that each nation holds, and its colouring."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from companion.picture.geometry import Values, contours, dotted, path, slow_noise, tag
from companion.picture.palette import TINCTURES
from companion.picture.spot import Spot
from companion.picture.survey import Survey
from companion.picture.world import AREAS, World

# As parts of the land's radius: round a seat, round a holding, and round either whatever others claim.
_SEAT, _HOLDING, _HEART = 0.62, 0.4, 0.17


def nation_colours(world: World, survey: Survey) -> dict[int, str]:
    holders = {holder for holder, _ in world.holdings}
    nations = [id for id, spot in survey.spots.items() if spot.thing.form == "nation"]
    return {id: TINCTURES[n % len(TINCTURES)] for n, id in enumerate([*nations, *sorted(holders - set(nations))])}


def territories(world: World, survey: Survey) -> dict[tuple[Spot, Spot], BaseGeometry]:
    """For each land and holder, the ground round its seat, its holdings and its people. It runs on out to sea."""
    spots = survey.spots
    seats = sorted((x for x in spots.values() if x.thing.form == "nation"), key=lambda spot: spot.thing.fallen)
    claims = [(seat, seat) for seat in seats]
    claims += [(spots[a], spots[b]) for a, b in world.holdings if a in spots and b in spots]
    firsts = {seat.thing.near: seat for seat in reversed(seats)}  # a people is its first nation's, while it stays
    peoples = (x for x in spots.values() if x.thing.form == "people")
    claims += [(seat, x) for x in peoples if (seat := firsts.get(x.thing.id)) and seat.on is x.on]
    claims = [(holder, place) for holder, place in claims if holder is place or not holder.thing.fallen]
    return {
        (ground, holder): shape
        for ground in survey.lands
        for holder, shape in _shares(ground, [(a, b) for a, b in claims if ground in (b, b.on)])
    }


def _shares(ground: Spot, claims: list[tuple[Spot, Spot]]) -> Iterator[tuple[Spot, BaseGeometry]]:
    """Each seat and holding has a heart that is its own. Beyond it the land's ruler wins, then the older claim."""
    if not claims or not ground.land:
        return
    x, y = (ground.land.axis[::2] + start for start in (ground.origin.real, ground.origin.imag))
    grid = x[None, :] + 1j * y[:, None]
    wander = [slow_noise(ground.seed + n, grid - ground.origin, ground.radius * 0.6, 2) for n in (11, 12)]
    bend = ground.radius * 0.2 * (wander[0] + 1j * wander[1])
    # Each field is about the distance inside a border.
    wanted: dict[Spot, Values] = {}
    hearts: dict[Spot, Values] = {}
    nowhere = np.full(grid.shape, -1000.0)
    for holder, place in sorted(claims, key=lambda claim: claim[1] is not ground):
        if place is ground:
            wanted[holder] = ground.land.height[::2, ::2] + 10
            continue
        away = abs(grid - place.at + bend - bend.flat[abs(grid - place.at).argmin()])
        reach = ground.radius * (_SEAT if place is holder else _HOLDING)
        reach = max(reach, place.radius) if place.thing.form in AREAS else reach
        wanted[holder] = np.maximum(wanted.get(holder, nowhere), reach - away)
        hearts[holder] = np.maximum(hearts.get(holder, nowhere), ground.radius * _HEART - away)
    older = nowhere
    for holder, field in wanted.items():
        own = hearts.get(holder, nowhere)
        others = np.max([nowhere, *(heart for other, heart in hearts.items() if other is not holder)], axis=0)
        held = np.maximum(np.minimum(field, -np.maximum(older, others)), np.minimum(own, own - others))
        older = np.maximum(older, field)
        if held.max() > 0:
            rings, patches = contours(x, y, held, 0)
            yield holder, shapely.MultiPolygon(np.asarray(shapely.polygons(rings, indices=patches)).tolist())


def paint_territories(world: World, survey: Survey, pen: float) -> Iterator[str]:
    """Tinted along the inside of the border, as a colourist would. A fallen nation's has only a dotted line."""
    tints = nation_colours(world, survey)
    for n, ((land, holder), shape) in enumerate(territories(world, survey).items()):
        if land.thing.fallen:
            continue
        tint, use = tints[holder.thing.id], partial(tag, "use", href=f"#held-{n}")
        ashore = partial(tag, "g", clip_path=f"url(#in-{land.thing.id})")
        yield tag("defs", tag("path", id=f"held-{n}", data_territory=holder.thing.id, d=path(shape)))
        if holder.thing.fallen:
            yield ashore(use(fill="none", **dotted(tint, pen * 1.8)))
            continue
        wash = use(fill=tint, fill_opacity=0.06, stroke=tint, stroke_opacity=0.15, stroke_width=pen * 24)
        wash += use(fill="none", stroke=tint, stroke_opacity=0.28, stroke_width=pen * 10)
        dashes = f"{pen * 7:.1f} {pen * 3:.1f} {pen / 5:.1f} {pen * 3:.1f}"
        border = use(fill="none", stroke=tint, stroke_width=pen * 1.6, stroke_dasharray=dashes)
        yield tag("clipPath", use(), id=f"within-{n}", clip_rule="evenodd")
        yield ashore(tag("g", wash, clip_path=f"url(#within-{n})"), border)
