"""The terms of history (B8): what mortals do, which is free and moves no points.

An entry is a ``Thing`` whose maker's role is "history". It shares the ids and names of the Created without being one.
"""

from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Struct

from companion.rules.fields import Ref, Words

EntryKind = Literal["settlement", "region", "person", "group", "event"]
Tie = Literal[
    "lives in", "rules", "founded", "worships", "part of", "capital of", "came from", "split from",
    "at war with", "allied with", "hates", "carries",
]  # fmt: skip
Bearing = Literal[
    "north of", "northeast of", "east of", "southeast of", "south of", "southwest of", "west of", "northwest of",
    "above", "below", "next to", "between",
]  # fmt: skip
Within = Literal[
    "in", "in the north of", "in the northeast of", "in the east of", "in the southeast of", "in the south of",
    "in the southwest of", "in the west of", "in the northwest of", "in the middle of",
]  # fmt: skip
Way = Literal[Bearing, Within]
RelationKind = Literal[Tie, Way]
# The table's own word for what something is: "island", "queen". Other texts may hold it without quoting it.
Noun = Annotated[str, Words("description", left="", quotable=False)]

BEARINGS: tuple[Bearing, ...] = get_args(Bearing)
WITHIN: tuple[Within, ...] = get_args(Within)
HOMES: tuple[RelationKind, ...] = ("lives in", *WITHIN)
MUTUAL: tuple[RelationKind, ...] = ("at war with", "allied with", "next to")
# These stay true of what has fallen. The others end with either party.
LASTING: tuple[RelationKind, ...] = ("founded", "came from", "split from", *BEARINGS, *WITHIN)


class Party(Struct, frozen=True, tag=True):
    """A party to a relation. Entries are "thing" too."""

    what: Literal["thing", "god", "deity", "meddler"]
    id: Annotated[int, Ref(lambda party: party.what)]


class NewEntry(Struct, frozen=True, tag=True, omit_defaults=True):
    """An entry to make, unless its name is known already. ``noun`` is the table's word for it: "city", "queen"."""

    name: str
    entry: EntryKind
    noun: Noun = ""
    description: Annotated[str, Words("description", left="")] = ""


Mention: TypeAlias = Party | NewEntry


class Direction(Struct, frozen=True):
    """Where something lies: ``Direction("south of", (farshore,))``. "Between" takes two things."""

    way: Way
    things: tuple[int, ...]


class Date(Struct, frozen=True):
    """An era, and the number of events so far. Its year is worked out, as a telling that dates it may be corrected."""

    era: int
    moment: int
    year: int | None = None  # only for what was inherited


class Span(Struct, frozen=True):
    """Years that passed, by a command or in the telling that is ``passage``."""

    date: Date
    years: int
    passage: int | None = None


class Relation(Struct, frozen=True):
    """A fact that links a subject to an object from one date to another. "Between" is one for each side.

    One that is ``implied`` follows from a purchase or a handing over. One that is ``withdrawn`` was never true.
    """

    id: int
    kind: RelationKind
    subject: Party
    object: Party
    since: Date
    until: Date | None = None
    why: str = ""
    implied: bool = False
    ended_by: int | None = None  # the relation that took its place
    withdrawn: bool = False
    secret: bool = False

    def joins(self, subject: Party, object: Party) -> bool:
        pair = (self.subject, self.object)
        return pair == (subject, object) or (self.kind in MUTUAL and pair == (object, subject))


def relation_words(
    kind: RelationKind, *, plural: bool = False, past: bool = False, event: bool = False, living: bool = False
) -> str:
    """The verb that stands between subject and object: "lives in", "were at war with", "lies south of"."""
    if kind in ("founded", "came from", "split from"):
        return kind
    if living and (kind in BEARINGS or kind in WITHIN):
        return f"{'lived' if past else 'live' if plural else 'lives'} {kind}"
    if kind in BEARINGS or kind in WITHIN:
        return f"{'took place' if event else 'lay' if past else 'lie' if plural else 'lies'} {kind}"
    if kind in _VERBS:
        return _VERBS[kind][1] if past else _VERBS[kind][0] if plural else kind
    be = ("were" if plural else "was") if past else "are" if plural else "is"
    return f"{be} the {kind}" if kind == "capital of" else f"{be} {kind}"


_VERBS = {
    "lives in": ("live in", "lived in"),
    "rules": ("rule", "ruled"),
    "worships": ("worship", "worshipped"),
    "hates": ("hate", "hated"),
    "carries": ("carry", "carried"),
}
