"""Effects on history: entries, the relations between things, and the years."""

from collections.abc import Iterable

from msgspec.structs import replace
from pyrsistent import pvector

from companion.english.wording import name_key
from companion.rules import events as e
from companion.rules.apply.edits import edit_passage, edit_roll, edit_thing, effect, without
from companion.rules.commands import Maker
from companion.rules.fields import FORGOTTEN
from companion.rules.history import BEARINGS, HOMES, LASTING, WITHIN, Date, Party, Relation, RelationKind, Span
from companion.rules.pieces import Thing
from companion.rules.state import State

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


def _replace_relation(state: State, old: Relation, event: e.Related) -> State:
    """The new one has the old one's dates. If those are over, it displaces nothing."""
    assert event.kind
    state, id = strike(state, [old]), len(state.relations)
    if old.until:
        return _with_relation(
            state,
            replace(
                old, id=id, kind=event.kind, subject=event.subject, object=event.object, why=event.why, ended_by=None
            ),
        )
    state = relate(state, event, implied=old.implied)
    return _edit(state, state.relations[id:], since=old.since, secret=old.secret)


def _with_relation(state: State, relation: Relation) -> State:
    sides = [x.id for x in (relation.subject, relation.object) if x.what == "thing"]
    if any(
        id < len(state.things) and state.things[id].name == FORGOTTEN for id in sides
    ):  # an old place may come later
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
    """Withdraws relations as if they had never been said.

    A relation that one of them displaced holds again, for as long as the struck one did.
    """
    for id in [relation.id for relation in relations]:
        struck = state.relations[id]
        near = {r.id: r for party in (struck.subject, struck.object) for r in state.relations_of(party)}
        displaced = [r for r in near.values() if r.ended_by == id]
        stand = [r for r in displaced if r.kind in LASTING or (state.stands(r.subject) and state.stands(r.object))]
        state = _edit(_edit(state, stand, until=struck.until, ended_by=struck.ended_by), [struck], withdrawn=True)
    return state


def pass_history(state: State, old: int, new: int) -> State:
    """Gives one thing's relations, notes and protections to another, with all that lies in it."""
    was, now = Party("thing", old), Party("thing", new)
    for relation in state.relations_of(was):
        subject, object = (now if side == was else side for side in (relation.subject, relation.object))
        state = _edit(state, [relation], subject=subject, object=object)
    for note in (passage for passage in state.passages if passage.kind == "note" and old in passage.things):
        state = edit_passage(state, note.id, things=tuple(new if id == old else id for id in note.things))
    for other in state.things:
        moved = {field: new for field in ("target", "place") if getattr(other, field) == old and other.id != new}
        state = edit_thing(state, other.id, **moved) if moved else state
    state = edit_thing(state, new, protections=state.things[old].protections)
    state = replace(state, campaign_start=new) if state.campaign_start == old else state
    ids = pvector(sorted({*state.relation_ids.get(was, ()), *state.relation_ids.get(now, ())}))
    return replace(state, relation_ids=state.relation_ids.discard(was).set(now, ids))


def take_over(state: State, thing: Thing) -> State:
    """The entry that a new thing was gives way to it."""
    if thing.was_entry is None:
        return state
    if (entry := state.things[thing.was_entry]).withdrawn:  # it has been forgotten
        return edit_thing(state, thing.id, was_entry=None)
    kept = {field: getattr(entry, field) for field in ("description", "flaw", "pin", "former_names")}
    kept["secrets"] = ("description",) * bool({"thing", "description"} & {*entry.secrets} and entry.description)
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
    thing = state.things[event.thing]
    if not event.text:
        return state
    if event.add and (old := getattr(thing, event.aspect)):
        return edit_thing(
            state, thing.id, **{str(event.aspect): f"{old}{'' if old[-1] in '.!?,;' else '.'} {event.text}"}
        )
    return edit_thing(state, thing.id, **{str(event.aspect): event.text}, secrets=without(thing.secrets, event.aspect))


@effect.register
def _pinned(event: e.Pinned, state: State) -> State:
    return edit_thing(state, event.thing, pin=event.point)


@effect.register
def _related(event: e.Related, state: State) -> State:
    """Being told where a thing lies outweighs an earlier drag."""
    if event.replaces is None:
        state = relate(state, event, implied=event.implied)
    else:
        state = _replace_relation(state, state.relations[event.replaces], event)
    placed = event.kind in (*HOMES, *BEARINGS) and event.subject.what == "thing"
    return edit_thing(state, event.subject.id, pin=None) if placed else state


@effect.register
def _unrelated(event: e.Unrelated, state: State) -> State:
    said = [
        r for r in state.relations_of(event.subject) if r.kind == event.kind and r.joins(event.subject, event.object)
    ]
    if event.mistaken:
        thing = state.things[event.subject.id] if event.subject.what == "thing" else None
        if thing and event.kind in HOMES and event.object == Party("thing", -1 if thing.place is None else thing.place):
            state = edit_thing(state, thing.id, place=None)
        return strike(state, said[-1:])
    return _edit(state, (r for r in said if not r.until), until=state.date)


@effect.register
def _years_passed(event: e.YearsPassed, state: State) -> State:
    return replace(state, spans=(*state.spans, Span(state.date, event.years)))


@effect.register
def _names_dismissed(event: e.NamesDismissed, state: State) -> State:
    return edit_passage(state, event.passage, offers_names=not event.dismissed)


@effect.register
def _facts_dismissed(event: e.FactsDismissed, state: State) -> State:
    return edit_roll(state, event.roll, offers_facts=not event.dismissed)


@effect.register
def _campaign_placed(event: e.CampaignPlaced, state: State) -> State:
    return replace(state, campaign_start=event.thing)


def ended_by_its_fall(state: State, thing: Thing) -> list[Relation]:
    """The relations that ended as it fell, where the other party stands and nothing has taken their place."""
    party = Party("thing", thing.id)
    ended = (
        r for r in state.relations_of(party) if r.until and r.until.moment == thing.fate_moment and r.ended_by is None
    )
    return [
        r
        for r in ended
        if state.stands(r.object if r.subject == party else r.subject)
        and not (r.kind in _ONE_AT_A_TIME and _displaced(state, e.Related(r.kind, r.subject, r.object)))
    ]


@effect.register
def _risen(event: e.Risen, state: State) -> State:
    thing = state.things[event.thing]
    if event.mistaken and not thing.standing:
        state = _edit(state, ended_by_its_fall(state, thing), until=None)
    secrets = without(thing.secrets, "fate")
    return edit_thing(state, thing.id, standing=True, defeated=False, fate="", fate_era=None, secrets=secrets)


@effect.register
def _concealed(event: e.Concealed, state: State) -> State:
    state = replace(state, has_secrets=True)
    if event.what == "passage":
        return edit_passage(state, event.id, secret=event.secret)
    if event.what == "relation":
        return _edit(state, [state.relations[event.id]], secret=event.secret)
    others = without(state.things[event.id].secrets, event.what)
    return edit_thing(state, event.id, secrets=others + (event.what,) * event.secret)


@effect.register
def _inherited(event: e.RelationInherited, state: State) -> State:
    """It takes the place of the home that an old thing's ``place`` implies."""
    since, until = Date(0, 0, event.since), None if event.until is None else Date(0, 0, event.until)
    relation = Relation(len(state.relations), event.kind, event.subject, event.object, since, until, event.why)
    for old in state.relations_of(event.subject):
        if old.implied and old.joins(event.subject, event.object) and event.kind in HOMES:
            return replace(state, relations=state.relations.set(old.id, replace(relation, id=old.id)))
    return _with_relation(state, relation)
