"""The lore as the plain description that the map is drawn from, for the screen and for every export."""

import math
from collections.abc import Iterator
from itertools import groupby, islice

from msgspec.structs import replace

from companion.config.book import load_book
from companion.lore.codex import Codex, grouped
from companion.lore.map.likeness import covers_of, figure_of, form_in_myth, form_of, is_happening, kind_of
from companion.lore.map.placings import placings, siting
from companion.picture.world import (
    AFLOAT,
    AREAS,
    COVERS,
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
from companion.rules.history import BEARINGS, HOMES, WITHIN
from companion.store import lore_records as r

_SAME_BREATH = 4  # events: what is said of a thing this soon after its making tells where to draw it
_MILES = {"kingdom": 0.5, "galactic": 40}  # to a unit of the map, by the table's scale


def describe(codex: Codex, era: int | None = None) -> World:
    """The world as it stood when an era ended, or as it stands. Where a place was later said to lie, it always lay."""
    return _Description(codex, codex.world.era if era is None else era).world()


def _sequence(dated: tuple[int, Step]) -> tuple[int, float]:
    """An inherited world has no order of events, so what was said of each thing is taken to have come with it."""
    order, step = dated
    match step:
        case Thing():
            return order, step.id
        case Bearing():
            return order, max(step.parties)
        case Siting():
            return order, step.subject - 0.5
        case Move():
            return order, max(step.subject, step.to)
    return order, math.inf


def _is_late(thing: r.Thing) -> bool:
    """Whether it was described some time after it was made."""
    return (thing.description_order or 0) > thing.order + 1


class _Description:
    def __init__(self, codex: Codex, era: int) -> None:
        self._codex, self._era = codex, era
        self._things = {id: x for id, x in sorted(codex.things.items()) if x.era <= era and not is_happening(x)}
        self._said = [
            x
            for x in codex.tables.relations
            if (x.era <= era or x.kind in BEARINGS)
            and all(side.what == "thing" and side.id in self._things for side in (x.subject, x.object))
        ]
        self._holding = [x for x in self._said if x.until_era is None or x.until_era > era]
        self._about = grouped(self._said, lambda x: (x.subject.id, x.object.id))
        self._guises: dict[int, list[tuple[int, str]]] = {}
        self._forms: dict[int, str] = {}
        for id, thing in self._things.items():
            self._guises[id] = self._guises_of(thing)
            self._forms[id] = self._guises[id][-1][1]
        self._bearers = {x.object.id: x.subject.id for x in self._holding if x.kind == "carries"}

    def world(self) -> World:
        tables, era = self._codex.tables, self._era
        steps: list[tuple[int, Step]] = [
            (order, self._thing(thing, form)) for id, thing in self._things.items() for order, form in self._guises[id]
        ]
        forms = {step.id: step.form for _, step in steps if isinstance(step, Thing)}
        steps += placings(self._said, self._things, forms)
        for id, thing in self._things.items():
            if site := siting(thing, self._about.get(id, []), forms):
                steps.append((thing.description_order or 0 if _is_late(thing) else self._guises[id][0][0], site))
        fixed = {id for id, form in self._forms.items() if form not in DWELLERS}
        steps += [(x.order, Pin(x.thing_id, x.point)) for x in tables.pins if x.era <= era or x.thing_id in fixed]
        year = max((span.year for span in tables.spans if span.era <= era), default=0)
        return World(
            self._codex.title,
            tuple(sorted((step for _, step in sorted(steps, key=_sequence)), key=self._is_secret)),
            (f"Era {era}" if era else "The Past") + (f", the year {year:,}" if year else ""),
            tuple((x.subject.id, x.object.id) for x in self._holding if x.kind == "at war with"),
            tuple(dict.fromkeys(self._holdings())),
            _MILES.get(self._codex.world.scale or "", 5),
        )

    def _is_secret(self, step: Step) -> bool:
        """In the GM's lore, secret things are placed last, so that the rest lie where the players see them."""
        match step:
            case Thing():
                ids: tuple[int, ...] = (step.id,)
            case Bearing():
                ids = step.parties
            case _:
                ids = (step.subject, step.to) if isinstance(step, Move) else (step.subject,)
        return any(self._things[id].secret for id in ids if id in self._things)

    def _guises_of(self, thing: r.Thing) -> list[tuple[int, str]]:
        """Each form that it has had, with the event that gave it. What came between two of them stays in place."""
        described, late = thing.description_order or 0, _is_late(thing)
        first = form_of(replace(thing, description="") if late else thing)
        # A purchase that takes over an entry was spoken of before it was made.
        since = min([thing.order, *(x.order for x in self._about.get(thing.id, ()))])
        guises = [(since, first or kind_of(thing).forms[0])]
        if not first:
            guises += islice((x for x in self._hints(thing) if x[1]), 1)
        if late and (form := form_of(thing)):
            guises = [*(x for x in guises if x[0] <= described), (described, form)]
        return [next(run) for _, run in groupby(dict(guises).items(), lambda guise: guise[1])]

    def _hints(self, thing: r.Thing) -> Iterator[tuple[int, str]]:
        """For a thing whose words say nothing: the myth of its making or, if it has no kind, what it is said to do."""
        for myth in self._codex.told.get(("thing", thing.id), ()):
            if (myth.kind, myth.era, myth.turn, myth.thing_ids) == ("myth", thing.era, thing.turn, (thing.id,)):
                yield myth.order, form_in_myth(thing, myth.text)
        for relation in () if thing.kind or thing.entry else self._about.get(thing.id, ()):
            yield relation.order, self._form_by_part(thing, relation)

    def _form_by_part(self, thing: r.Thing, relation: r.Relation) -> str:
        kind, subject = relation.kind, relation.subject.id == thing.id
        if kind in ("above", "below"):
            return {"above": "plane", "below": "underworld"}[kind] if subject else ""
        if kind in BEARINGS:
            other = self._forms.get(relation.object.id if subject else relation.subject.id, "land")
            return "land" if other in (*AFLOAT, "idea") else "region"
        if kind in HOMES and not subject:
            return "land"
        if kind in WITHIN:
            return "" if kind == "in" else "region"
        acts = kind == "at war with" or (subject and kind in ("lives in", "rules", "founded"))
        if not acts or relation.implied:
            return ""
        return "people" if thing.name.endswith("s") else "nation" if kind == "at war with" else "hero"

    def _thing(self, thing: r.Thing, form: str) -> Thing:
        codex, within = self._codex, thing.place_id
        first = [x for x in self._first_said(thing) if x.subject.id == thing.id]
        home = next((x.object.id for x in first if x.kind in HOMES), None) if within is None else within
        covers: tuple[str, ...] = ()
        if form == "land" and home is not None and self._forms.get(home) in LANDS:
            form = "region"
        if form == "serpent" and home is not None and self._forms.get(home) != "sea":
            form = "monster"
        beyond = any(x.kind in BEARINGS[:8] and self._forms[x.object.id] in AFLOAT for x in first)
        if form in (*COVERS, "region") and home is None and beyond:  # "a desert south of Farshore" is not in Farshore
            form, covers = "land", (form,) if form in COVERS else ()
        bearer = None if form in (*LANDS, *AREAS, "sea") else self._bearers.get(thing.id)
        if bearer is None and form in (*TOKENS, "cloud"):
            bearer = within if thing.target_id is None else thing.target_id
        myths = (x.text for x in codex.told.get(("thing", thing.id), ()) if x.era <= self._era)
        twist = None if thing.twisted_by is None else codex.rolls.get(thing.twisted_by)
        price = load_book().kinds.get(thing.kind or "")
        return Thing(
            thing.id,
            thing.text if thing.kind == "decree" else thing.name,
            form,
            within=home if form not in (*TOKENS, *REALMS) else within,
            near=self._near(thing),
            bearer=bearer,
            size=min(1, thing.cost / price.most) if price and price.least < price.most else 0.5,
            covers=covers_of(thing, myths) or covers if form in (*LANDS, "region") else (),
            figure=figure_of(thing, form),
            heading=kind_of(thing).heading,
            note=(thing.noun or thing.kind or thing.entry or "made") + ("" if thing.entry else f" by {thing.maker}"),
            named=thing.named or thing.kind == "decree",
            twisted=thing.twisted and (not twist or twist.era <= self._era),
            fallen=not thing.standing and thing.kind != "miracle" and (thing.fate_era or 0) <= self._era,
        )

    def _first_said(self, thing: r.Thing) -> list[r.Relation]:
        return [x for x in self._about.get(thing.id, ()) if x.order <= thing.order + _SAME_BREATH]

    def _near(self, thing: r.Thing) -> int | None:
        """Whom it was made for, or else the older thing that it belongs with: its founder, its nation, its capital."""
        ties = (x for x in self._first_said(thing) if x.kind in ("founded", "part of", "capital of", "rules"))
        others = (id for x in ties for id in (x.subject.id, x.object.id) if id < thing.id)
        return next(others, None) if thing.target_id is None else thing.target_id

    def _holdings(self) -> Iterator[tuple[int, int]]:
        """A place is its ruling nation's, or else that of the nation that it is part of or was founded by."""
        holders: dict[int, int] = {}
        for kinds in (("founded",), ("part of", "capital of"), ("rules",)):
            for x in (x for x in self._holding if x.kind in kinds):
                holder, place = (x.object.id, x.subject.id) if "part of" in kinds else (x.subject.id, x.object.id)
                may_hold = ("nation", "people") if x.kind == "rules" else ("nation",)
                if self._forms[holder] in may_hold and self._forms[place] not in DWELLERS:
                    holders[place] = holder
        return ((holder, place) for place, holder in holders.items())
