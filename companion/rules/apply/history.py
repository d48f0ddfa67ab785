"""Effects on history: entries, the relations between things, and the years."""

from collections.abc import Iterable

from msgspec.structs import replace
from pyrsistent import pvector

from companion.rules import events as e
from companion.rules.apply.edits import edit_passage, edit_thing, effect
from companion.rules.commands import Maker
from companion.rules.fields import FORGOTTEN
from companion.rules.history import BEARINGS, HOMES, LASTING, WITHIN, Date, Party, Relation, RelationKind, Span
from companion.rules.pieces import Thing
from companion.rules.state import State
from companion.rules.wording import name_key

_ONE_AT_A_TIME = ("rules", "capital of", "carries")  # for each object
_ENDS: dict[RelationKind | None, tuple[RelationKind, ...]] = {
    "at war with": ("allied with",),
    "allied with": ("at war with", "hates"),
}


def with_thing(state: State, thing: Thing) -> State:
    return replace(
        state,
        things=state.things.append(thing),
        thing_ids=state.thing_ids.set(name_key(thing.name), thing.id),
        names_given=state.names_given.append((thing.name, thing.id)),
    )


def _edit(state: State, relations: Iterable[Relation], **changes: object) -> State:
    for relation in relations:
        state = replace(state, relations=state.relations.set(relation.id, replace(relation, **changes)))
    return state


def _displaced(state: State, event: e.Related) -> list[Relation]:
    """What cannot stay true beside a new relation."""
    kind, subject, object = event.kind, event.subject, event.object
    if kind in _ONE_AT_A_TIME:
        return [] if event.beside else [r for r in state.ties(object) if r.kind == kind and r.object == object]
    own = state.ties(subject)
    if kind in HOMES:
        moves = not event.beside or kind in WITHIN
        return [r for r in own if r.kind in HOMES and r.subject == subject and (moves or r.object == object)]
    if kind == "worships" and not event.beside:
        return [r for r in own if r.kind == kind and r.subject == subject]
    compass = BEARINGS[:-2]
    ended = compass if kind in compass else _ENDS.get(kind, ())
    return [r for r in own if r.kind in ended and object in (r.subject, r.object)]


def relate(state: State, event: e.Related, *, implied: bool = False) -> State:
    """Begins a relation, and ends those that it displaces. One that holds already only gains the reason."""
    if event.kind is None:  # format 1 could forget it
        return state
    same = [r for r in state.ties(event.subject) if r.kind == event.kind and r.joins(event.subject, event.object)]
    id = same[0].id if same else len(state.relations)
    state = _edit(state, (r for r in _displaced(state, event) if r.id != id), until=state.date, ended_by=id)
    if same:
        return _edit(state, same, why=event.why or same[0].why)
    relation = Relation(id, event.kind, event.subject, event.object, state.date, why=event.why, implied=implied)
    return _with_relation(state, relation)


def _with_relation(state: State, relation: Relation) -> State:
    sides = (state.piece(party.what, party.id) for party in (relation.subject, relation.object))
    if any(isinstance(side, Thing) and side.withdrawn and side.name == FORGOTTEN for side in sides):
        relation = replace(relation, withdrawn=True)  # format 1 could forget an entry that a purchase lay in
    ids = state.relation_ids
    for party in (relation.subject, relation.object):
        ids = ids.set(party, ids.get(party, pvector()).append(relation.id))
    return replace(state, relations=state.relations.append(relation), relation_ids=ids)


def end_ties(state: State, thing: int, *kinds: RelationKind) -> State:
    """Ends a thing's relations of these kinds or, as it falls, all that cannot outlast it."""
    ties = state.ties(Party("thing", thing))
    return _edit(state, (r for r in ties if (r.kind in kinds if kinds else r.kind not in LASTING)), until=state.date)


def strike(state: State, relations: Iterable[Relation]) -> State:
    """As if they had never been said: what each displaced lasts as long as it did itself."""
    for id in [relation.id for relation in relations]:
        struck = state.relations[id]
        near = {r.id: r for party in (struck.subject, struck.object) for r in state.relations_of(party)}
        displaced = [r for r in near.values() if r.ended_by == id]
        stand = [r for r in displaced if r.kind in LASTING or (state.stands(r.subject) and state.stands(r.object))]
        state = _edit(_edit(state, stand, until=struck.until, ended_by=struck.ended_by), [struck], withdrawn=True)
    return state


def pass_history(state: State, old: int, new: int) -> State:
    """Gives one thing's relations and notes to another."""
    was, now = Party("thing", old), Party("thing", new)
    for relation in state.relations_of(was):
        subject, object = (now if side == was else side for side in (relation.subject, relation.object))
        state = _edit(state, [relation], subject=subject, object=object)
    for note in (passage for passage in state.passages if passage.kind == "note" and old in passage.things):
        state = edit_passage(state, note.id, things=tuple(new if id == old else id for id in note.things))
    ids = pvector(sorted({*state.relation_ids.get(was, ()), *state.relation_ids.get(now, ())}))
    return replace(state, relation_ids=state.relation_ids.discard(was).set(now, ids))


def take_over(state: State, thing: Thing) -> State:
    """The entry that a new thing was gives way to it."""
    if thing.was_entry is None:
        return state
    if (entry := state.things[thing.was_entry]).withdrawn:  # it has been forgotten
        return edit_thing(state, thing.id, was_entry=None)
    kept = {field: getattr(entry, field) for field in ("description", "flaw", "pin", "former_names")}
    state = edit_thing(pass_history(state, entry.id, thing.id), thing.id, **kept)
    return edit_thing(state, entry.id, withdrawn=True, standing=False)


def give_back(state: State, thing: Thing) -> State:
    """A thing that has been taken back is an entry again, if it was one, under the name that it has now."""
    if thing.was_entry is None:
        return state
    state = pass_history(state, thing.id, thing.was_entry)
    state = edit_thing(state, thing.was_entry, name=thing.name, withdrawn=False, standing=thing.standing)
    return replace(state, thing_ids=state.thing_ids.set(name_key(thing.name), thing.was_entry))


@effect.register
def _classed(event: e.EntryClassed, state: State) -> State:
    return edit_thing(state, event.thing, entry=event.entry, noun=event.noun)


@effect.register
def _entered(event: e.EntryMade, state: State) -> State:
    if (
        event.thing.name == FORGOTTEN
    ):  # format 1 could forget it. It keeps its place, so that later ids stay as they are
        return replace(state, things=state.things.append(replace(event.thing, withdrawn=True, standing=False)))
    return with_thing(state, event.thing)


@effect.register
def _adopted(event: e.EntryAdopted, state: State) -> State:
    kind_ids = state.kind_ids.set(event.kind, state.kind_ids.get(event.kind, pvector()).append(event.thing))
    return replace(edit_thing(state, event.thing, maker=Maker("gm"), kind=event.kind), kind_ids=kind_ids)


@effect.register
def _described(event: e.ThingDescribed, state: State) -> State:
    """Forgotten words give way to those before them."""
    return edit_thing(state, event.thing, **{str(event.aspect): event.text}) if event.text else state


@effect.register
def _pinned(event: e.Pinned, state: State) -> State:
    return edit_thing(state, event.thing, pin=event.point)


@effect.register
def _related(event: e.Related, state: State) -> State:
    """Being told where a thing lies outweighs an earlier drag."""
    state = relate(state, event)
    placed = event.kind in (*HOMES, *BEARINGS) and event.subject.what == "thing"
    return edit_thing(state, event.subject.id, pin=None) if placed else state


@effect.register
def _unrelated(event: e.Unrelated, state: State) -> State:
    said = [
        r for r in state.relations_of(event.subject) if r.kind == event.kind and r.joins(event.subject, event.object)
    ]
    if event.mistaken:
        return strike(state, said[-1:])
    return _edit(state, (r for r in said if not r.until), until=state.date)


@effect.register
def _years_passed(event: e.YearsPassed, state: State) -> State:
    return replace(state, spans=(*state.spans, Span(state.date, event.years)))


@effect.register
def _names_dismissed(event: e.NamesDismissed, state: State) -> State:
    return edit_passage(state, event.passage, offers_names=not event.dismissed)


@effect.register
def _inherited(event: e.RelationInherited, state: State) -> State:
    """It takes the place of the home that an old thing's ``place`` implies."""
    since, until = Date(0, 0, event.since), None if event.until is None else Date(0, 0, event.until)
    relation = Relation(len(state.relations), event.kind, event.subject, event.object, since, until, event.why)
    for old in state.relations_of(event.subject):
        if old.implied and old.joins(event.subject, event.object) and event.kind in HOMES:
            return replace(state, relations=state.relations.set(old.id, replace(relation, id=old.id)))
    return _with_relation(state, relation)
