"""What the GM keeps from the players, and the game as it looks without that."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from companion.english.wording import name_key
from companion.rules import events as e
from companion.rules.apply import apply
from companion.rules.apply.edits import edit_passage, edit_thing
from companion.rules.apply.history import strike
from companion.rules.commands import Conceal
from companion.rules.history import Party, Relation
from companion.rules.pieces import Passage
from companion.rules.state import State


def is_concealed(state: State, part: Conceal) -> bool:
    """Whether that part itself is marked as secret."""
    if part.what == "passage":
        return state.passages[part.id].secret
    return state.relations[part.id].secret if part.what == "relation" else part.what in state.things[part.id].secrets


def secrets_of(state: State) -> list[Conceal]:
    """Returns each part of the game that is marked as secret and still stands."""
    if not state.has_secrets:
        return []
    found = [Conceal(what, thing.id) for thing in state.things if not thing.withdrawn for what in thing.secrets]
    found += [Conceal("relation", x.id) for x in state.relations if x.secret and not x.withdrawn]
    return found + [Conceal("passage", x.id) for x in state.passages if x.secret and (x.open or x.text)]


def is_hidden(state: State, part: Party | Relation | Passage) -> bool:
    """Whether the players may not know of it: it is secret, or it tells of a secret entry."""
    if isinstance(part, Party):
        return part.what == "thing" and "thing" in state.things[part.id].secrets
    if isinstance(part, Relation):
        return part.secret or is_hidden(state, part.subject) or is_hidden(state, part.object)
    return part.secret or (part.kind == "note" and any(is_hidden(state, Party("thing", id)) for id in part.things))


def concealable(before: State, events: Iterable[e.Event]) -> list[Conceal]:
    """What these events have recorded that could be kept secret, and is not yet."""
    found, state = [], before
    for event in events:
        state, was = apply(state, event), state
        match event:
            case e.EntryMade(thing):
                found.append(Conceal("thing", thing.id))
            case e.Related():
                ties = state.ties(event.subject)
                found += [Conceal("relation", x.id) for x in ties if x.id >= len(was.relations)]
            case e.PassageOpened(passage) if passage.kind == "note":
                found.append(Conceal("passage", passage.id if passage.replaces is None else passage.replaces))
            case e.FateMet(id) if state.things[id].is_entry:
                found.append(Conceal("fate", id))
            case e.ThingDescribed(id, aspect="description") if event.text:
                found.append(Conceal("description", id))
    new = {part.id for part in found if part.what == "thing"}  # all about these is hidden with them
    parts = (part for part in found if part.what not in ("fate", "description") or part.id not in new)
    return [part for part in dict.fromkeys(parts) if not is_concealed(state, part)]


def _told_of(state: State, event: e.Event) -> Iterator[bool]:
    match event:
        case e.Concealed("passage", id):
            yield is_hidden(state, state.passages[id])
        case e.Concealed("relation", id):
            yield is_hidden(state, state.relations[id])
        case e.Concealed(what, id):
            yield bool({"thing", what} & {*state.things[id].secrets})
        case e.EntryMade(thing):
            yield is_hidden(state, Party("thing", thing.id))
        case e.ThingMade(thing) | (e.ThingCorrected() as thing):
            yield from (is_hidden(state, Party("thing", id)) for id in (thing.place, thing.target) if id is not None)
        case e.PassageOpened(passage):
            yield is_hidden(state, state.passages[passage.id])
        case e.WordsAdded(id) | e.Reworded(id) | e.PassageWithdrawn(id) | e.PassageCorrected(id):
            yield is_hidden(state, state.passages[id])
        case e.Related() | e.Unrelated():
            related = (state.relations[id] for id in state.relation_ids.get(event.subject, ()))
            alike = [x for x in related if x.kind == event.kind and x.joins(event.subject, event.object)]
            yield bool(alike) and is_hidden(state, alike[-1])
        case e.Renamed("thing", id):
            yield is_hidden(state, Party("thing", id))
        case e.FateMet(id):
            yield bool({"thing", "fate"} & {*state.things[id].secrets})
        case e.ThingDescribed(id):
            yield bool({"thing", "description"} & {*state.things[id].secrets})
        case _ if isinstance(about := getattr(event, "thing", None), int):
            yield is_hidden(state, Party("thing", about))


def tells_a_secret(state: State, events: Iterable[e.Event]) -> bool:
    """Whether an account of these events would give a secret away. ``state`` is any that follows them."""
    return state.has_secrets and any(told for event in events for told in _told_of(state, event))


def as_players_know_it(state: State) -> State:
    """The game as if no secret had been recorded. Ids stay: a secret entry or relation counts as withdrawn."""
    if not state.has_secrets:
        return state
    full = state
    for thing in full.things:
        if "fate" in thing.secrets:
            state = replace(apply(state, e.Risen(thing.id, mistaken=True)), moment=state.moment)
        if "description" in thing.secrets:
            state = edit_thing(state, thing.id, description="")
    hidden = [x for x in state.relations if not x.withdrawn and is_hidden(full, x)]
    state = strike(state, reversed(hidden))
    for passage in (x for x in full.passages if is_hidden(full, x)):
        state = edit_passage(state, passage.id, parts=(), things=(), god=None)
    gone = {thing.id for thing in full.things if "thing" in thing.secrets}
    for thing in state.things:
        if thing.id in gone:
            state = replace(state, thing_ids=state.thing_ids.discard(name_key(thing.name)))
            state = edit_thing(state, thing.id, withdrawn=True, standing=False, description="", flaw="")
        elif changes := {field: None for field in ("place", "target") if getattr(thing, field) in gone}:
            state = edit_thing(state, thing.id, **changes)
        if any(thing.fate.endswith(f" by {full.things[id].name}") for id in gone):
            state = edit_thing(state, thing.id, fate=state.things[thing.id].fate.partition(" by ")[0])
    return replace(state, campaign_start=None if state.campaign_start in gone else state.campaign_start)
