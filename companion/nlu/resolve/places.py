"""Resolves where a new thing is said to be."""

from typing import NamedTuple

from companion.english.phonetics import bare
from companion.english.tokens import words_of
from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.resolve.things import is_place, listed_in, things_meant
from companion.nlu.resolve.values import way_in
from companion.rules.history import BEARINGS, Direction, Way
from companion.rules.pieces import Thing
from companion.rules.state import State

_LIE_APART = ("land", "plane", "underworld", "heavenly body", None)  # the rest are in the land that they are under
_DEEPEST = 8  # places within places


class Where(NamedTuple):
    place: int | None = None  # what it is in
    land: int | None = None  # the land that holds any place that was named
    directions: tuple[Direction, ...] = ()
    words: tuple[str, ...] = ()  # what was said of it that the fields above do not hold


def placings(frame: Frame) -> list[tuple[str, str]]:
    """Returns each place's words, after those of the way that stood before it."""
    found, way = [], ""
    for slot in frame.slots:
        if slot.label == "way":
            way = slot.words
        elif slot.label == "place":
            found.append((way, slot.words))
            way = way if "between" in way else ""
    return found


def way_to(way: str, words: str, name: str) -> Way:
    """Returns how a thing lies to a named place. The place's own words may tell: "the east of Kharad"."""
    own = set(words_of(bare(name)))
    return way_in(way or " ".join(["in", *(word for word in words_of(words) if word not in own)]))


def where_in(frame: Frame, context: Context, kind: str | None) -> Where:
    """A place that the game does not know is never asked about: its words are kept instead."""
    named, words = list[tuple[Way, Thing]](), list[str]()
    for way, said in placings(frame):
        for part in listed_in(said, context):
            found = things_meant(part, context, is_place)
            placed = [(way_to(way, part, found[0].name), found[0])] if len(found) == 1 else []
            if not placed or (way and way != placed[0][0]):
                words.append(f"{way or 'in'} {part}")
            named += placed
    ends = [thing.id for _, thing in named]
    if len(ends) == 2 and {"between", "from", "to"} & {w for way, _ in placings(frame) for w in words_of(way)}:
        return Where(None, _land_of(context.state, named[0][1]), (Direction("between", tuple(ends)),), tuple(words))
    if kind not in _LIE_APART:
        named = [("in" if way in ("above", "below") and thing.kind == "land" else way, thing) for way, thing in named]
    inside = [(way, thing) for way, thing in named if way not in BEARINGS][:1]
    apart = [(way, thing) for way, thing in named if way in BEARINGS and way != "between"]
    directions = tuple(Direction(way, (thing.id,)) for way, thing in inside + apart if way != "in")
    land = next((id for _, thing in named if (id := _land_of(context.state, thing)) is not None), None)
    return Where(inside[0][1].id if inside else None, land, directions, tuple(words))


def _land_of(state: State, thing: Thing) -> int | None:
    for _ in range(_DEEPEST):
        homes = [home for home in state.homes(thing.id) if home.what == "thing"]
        if thing.kind == "land" or not homes:
            break
        thing = state.things[homes[0].id]
    return thing.id if thing.kind == "land" else None
