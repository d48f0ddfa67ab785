"""Turns what was said of where things are into the map's bearings, sitings and moves."""

import re
from collections.abc import Iterator, Mapping, Sequence

from companion.lore.map.likeness import words_of_place
from companion.picture.world import (
    AREAS,
    COMPASS,
    COURSES,
    DWELLERS,
    LANDMARKS,
    LANDS,
    REALMS,
    SETTLEMENTS,
    TOKENS,
    Bearing,
    Move,
    Siting,
    Step,
)
from companion.rules.history import HOMES
from companion.store import lore_records as r

_MIGRANTS = ("people", "nation", "banner")
_HEIGHTS = ("mountains", "hills", "volcanoes", "peak", "volcano")
_GROUND = (*LANDS, *AREAS, *SETTLEMENTS)
_WATERS = ("sea", "lake", "river")


def placings(
    said: Sequence[r.Relation], things: Mapping[int, r.Thing], forms: Mapping[int, str]
) -> Iterator[tuple[int, Step]]:
    """Yields the map's steps for some relations, each with the order of the event that it comes from."""
    left = {x.ended_by for x in said if x.kind in HOMES}
    housed: set[int] = set()
    between: dict[int, int] = {}
    stops: dict[int, int] = {}  # a road or river, and the first place that it was said to touch
    joined: set[int] = set()
    for relation in said:
        kind, subject, object = relation.kind, relation.subject.id, relation.object.id
        if kind == "between" and subject not in between:
            between[subject] = object
        elif kind == "between":
            yield relation.order, Bearing(subject, kind, (between.pop(subject), object))
            joined.add(subject)
        elif _is_a_stop(relation, forms) and stops.setdefault(subject, object) != object:
            if subject not in joined:
                yield relation.order, Bearing(subject, "between", (stops[subject], object))
            joined.add(subject)
        elif bearing := _bearing(relation, things[subject], forms):
            yield relation.order, bearing
        elif kind in HOMES or _puts_in(relation, forms):
            moved = relation.id in left
            if moved or subject not in housed:  # a second home is no move
                yield relation.order, Move(subject, object, trail=moved and forms[subject] in _MIGRANTS)
        elif kind == "rules" and subject not in housed and forms[subject] in DWELLERS:
            yield relation.order, Move(subject, object)
        if kind in ("capital of", "part of"):
            yield relation.order, Move(subject, object, guess=True)
        if kind in ("capital of", "founded") or (kind == "rules" and forms[subject] in _MIGRANTS):
            yield relation.order, Move(object, subject, guess=True)
        housed |= {subject} if kind in (*HOMES, "rules") else set()


def _is_a_stop(relation: r.Relation, forms: Mapping[int, str]) -> bool:
    """Whether it says that a road or river touches a place. One that touches two runs between them."""
    places = (*SETTLEMENTS, *LANDMARKS, *_HEIGHTS, "sea", "lake")
    touches = relation.kind in ("next to", "in", "lives in") and forms[relation.object.id] in places
    return touches and forms[relation.subject.id] in COURSES


def _puts_in(relation: r.Relation, forms: Mapping[int, str]) -> bool:
    """On a flat map, what is part of a place, or under or over it, is in it."""
    subject, object = forms[relation.subject.id], forms[relation.object.id]
    if relation.kind in ("above", "below"):
        return subject not in (*REALMS, *TOKENS) and object in (*_GROUND, *LANDMARKS, "sea")
    return relation.kind == "part of" and object in _GROUND


def _bearing(relation: r.Relation, thing: r.Thing, forms: Mapping[int, str]) -> Bearing | None:
    """The relation as a bearing, made exact by any words of place in its subject's description."""
    kind, object = relation.kind, relation.object.id
    way, form = kind.removeprefix("in the ").removesuffix(" of"), forms[object]
    if kind in ("next to", "below", *HOMES) and forms[thing.id] not in (*REALMS, *TOKENS):
        exact = ("mouth", "source") if form == "river" else ("foot",) if form in _HEIGHTS else ()
        if said := next((x for x in exact if words_of_place(thing, x, relation.why)), None):
            return Bearing(thing.id, said, (object,))
        if form == "sea" and forms[thing.id] == "river":  # it flows there
            return Bearing(thing.id, "next to", (object,))
        on_its_shore = form in _WATERS and words_of_place(thing, "coast", relation.why)
        if form in COURSES or on_its_shore:
            return Bearing(thing.id, "next to", (object,))
        if way in ("in", "next to") and form in LANDS and (side := words_of_place(thing, "side", relation.why)):
            return Bearing(thing.id, re.sub("[ -]", "", side[1]), (object,), inside=forms[thing.id] not in LANDS)
    if way in (*COMPASS, "next to", "middle"):
        return Bearing(thing.id, way, (object,), inside=kind in HOMES)
    return None


def siting(thing: r.Thing, said: Sequence[r.Relation], forms: Mapping[int, str]) -> Siting | None:
    """Returns a step that puts a thing at sea or on the coast, if its words or its relations, ``said``, say so."""
    if forms[thing.id] not in (*AREAS, *SETTLEMENTS, *LANDMARKS, *DWELLERS) or forms[thing.id] in COURSES:
        return None
    own = [x for x in said if x.subject.id == thing.id and x.kind in (*HOMES, "next to", "below")]
    places, why = {forms[x.object.id] for x in own}, " ".join(x.why for x in own)
    ashore = any(x.kind in HOMES and forms[x.object.id] in _GROUND for x in own)
    if words_of_place(thing, "offshore", why) or (words_of_place(thing, "sea", why) and not ashore):
        return Siting(thing.id, "sea")
    by_the_sea = any(x.kind == "next to" and forms[x.object.id] == "sea" for x in own)
    harbour = forms[thing.id] in (*SETTLEMENTS, "tower") and words_of_place(thing, "harbour")
    if by_the_sea or ((harbour or words_of_place(thing, "coast", why)) and not places & {"lake", "river"}):
        return Siting(thing.id, "coast")
    return None
