"""The corrections that are made by choosing: a thing's kind, an award's receiver, the other side of a fact (B9)."""

from collections.abc import Iterable, Iterator
from typing import get_args

from companion.rules import commands as c
from companion.rules.history import EntryKind, Party, RelationKind
from companion.rules.pieces import Award, Passage, Thing
from companion.rules.state import State
from companion.screen.stage import View, passage_title

Choices = Iterable[tuple[str, object]]  # each label with the value that it stands for


def choice(state: State, what: str, id: int) -> View | None:
    """The field of that name, such as "thing maker", or None if there is none to correct. May raise ``IndexError``."""
    sort, _, field = what.partition(" ")
    match sort:
        case "thing":
            found = _of_a_thing(state, state.things[id], field)
        case "award":
            found = _of_an_award(state, state.awards[id], field)
        case "passage":
            found = _of_a_passage(state, state.passages[id], field)
        case "relation":
            found = _of_a_relation(state, id, field)
        case _:
            return None
    return found and found | {"what": what, "id": id}


def _field(about: str, now: object, choices: Choices, order: c.Command, field: str) -> View:
    listed = [{"label": label, "value": value} for label, value in choices]
    text = next((each["label"] for each in listed if each["value"] == now), "")
    return {"about": about, "text": text, "choices": listed, "order": order, "field": field}


def _gods(state: State) -> Choices:
    return ((god.name, god.id) for god in state.gods)


def _things(state: State) -> list[Thing]:
    return sorted((thing for thing in state.things if not thing.withdrawn), key=lambda thing: thing.name.casefold())


def _makers(state: State, thing: Thing) -> Iterator[tuple[str, c.Maker]]:
    makers = [c.Maker("god", god.id) for god in state.gods]
    makers += [c.Maker("deity", deity.id) for deity in state.deities if not deity.withdrawn]
    if state.setup.has_shadows:
        makers += [*(c.Maker("shadow", god.id) for god in state.gods), c.Maker("gm")]
    return ((state.maker_name(maker), maker) for maker in dict.fromkeys([*makers, thing.maker]))


def _of_a_thing(state: State, thing: Thing, field: str) -> View | None:
    order = c.CorrectThing(thing.id)
    others = [other for other in _things(state) if other is not thing]
    match field:
        case _ if thing.withdrawn:
            return None
        case "kind" if thing.is_entry:
            sorts = ((sort, sort) for sort in get_args(EntryKind))
            return _field(f"What {thing.name} is", thing.entry, sorts, c.ClassEntry(thing.id, "person"), "entry")
        case "kind" if thing.kind in state.book.kinds:
            return _field(
                f"What {thing.name} is", thing.kind, ((x, x) for x in sorted(state.book.kinds)), order, "kind"
            )
        case "maker" if not thing.is_entry:
            return _field(f"Who made {thing.name}", thing.maker, _makers(state, thing), order, "maker")
        case "place" if places := [(other.name, other.id) for other in others if other.is_place]:
            home = next((home.id for home in state.homes(thing.id) if home.what == "thing"), thing.place)
            return _field(f"Where {thing.name} is", home, places, order, "place")
        case "target" if thing.target is not None:
            return _field(f"What {thing.name} is on", thing.target, ((x.name, x.id) for x in others), order, "target")
    return None


def _of_an_award(state: State, award: Award, field: str) -> View | None:
    order, god = c.CorrectAward(award.id), state.gods[award.god].name
    if award.source != "gm" or award.withdrawn:
        return None
    if field == "god":
        return _field(f"Who earned the {award.points} for {award.kind}", award.god, _gods(state), order, "god")
    kinds = ((kind, kind) for kind in state.book.awards if kind != "rest")
    return _field(f"What {god}’s {award.points} were for", award.kind, kinds, order, "kind")


def _of_a_passage(state: State, passage: Passage, field: str) -> View | None:
    order, title = c.CorrectPassage(passage.id), passage_title(state, passage)
    if not passage.text or passage.kind not in ("myth", "note"):
        return None
    if field == "god":
        return (
            _field(f"{title}: who told it", passage.god, _gods(state), order, "god") if passage.kind == "myth" else None
        )
    things = [(thing.name, (thing.id,)) for thing in _things(state)]
    return _field(f"{title}: what it tells of", passage.things, things, order, "things") if things else None


def _of_a_relation(state: State, id: int, field: str) -> View | None:
    relation, order = state.relations[id], c.CorrectRelation(id)
    if relation.withdrawn or relation.implied:
        return None
    subject, object = state.name_of(relation.subject), state.name_of(relation.object)
    if field == "kind":
        return _field(f"{subject} … {object}", relation.kind, ((x, x) for x in get_args(RelationKind)), order, "kind")
    parties = [Party("god", god.id) for god in state.gods] + [Party("thing", thing.id) for thing in _things(state)]
    named = ((state.name_of(party), party) for party in dict.fromkeys([*parties, relation.subject, relation.object]))
    if field == "subject":
        return _field(f"… {relation.kind} {object}", relation.subject, named, order, "subject")
    return _field(f"{subject} {relation.kind} …", relation.object, named, order, "object")
