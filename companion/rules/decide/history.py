"""What mortals do (B8), what things are like, and where they lie. All of it is free, and can be said at any time."""

import math
from collections.abc import Iterable

from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.decide.draft import Draft, look_up, refuse, rule_on, sentence
from companion.rules.decide.names import owner, unused
from companion.rules.history import HOMES, LASTING, WITHIN, Direction, EntryKind, Mention, NewEntry, Party, RelationKind
from companion.rules.limits import LONGEST_DESCRIPTION, LONGEST_NAME, MOST_IN_ONE_PURCHASE, MOST_YEARS
from companion.rules.pieces import CREATURES, PEOPLES, PLACES, Thing
from companion.rules.secrets import concealable
from companion.rules.state import State

MADE_AS: dict[EntryKind, tuple[str, ...]] = {
    "settlement": ("landmark", "civilization"),
    "region": PLACES,
    "person": CREATURES,
    "group": PEOPLES,
    "event": ("prophecy", "miracle", "curse", "weather"),
}


def _enter(draft: Draft, new: NewEntry) -> int:
    state, id = draft.state, len(draft.state.things)
    name, noun = unused(state, new.name, "thing"), new.noun and sentence(new.noun, "noun", LONGEST_NAME)
    maker = c.Maker("history")
    draft.add(e.EntryMade(Thing(id, name, None, maker, 0, state.era, state.turn, id, entry=new.entry, noun=noun)))
    describe_and_place(draft, id, new.description, ())
    return id


def parties_of(draft: Draft, parties: Iterable[Mention]) -> list[Party]:
    """Makes the entries that are new."""
    refs = []
    for party in parties:
        if isinstance(party, Party):
            look_up(draft.state.pieces(party.what), party.id, party.what)
            refs.append(party)
        else:
            known = owner(draft.state, party.name, "thing")
            refs.append(Party(*known) if known else Party("thing", _enter(draft, party)))
    return list(dict.fromkeys(refs))


def describe_and_place(draft: Draft, thing: int, description: str, directions: Iterable[Direction]) -> None:
    if description.strip():
        _describe(c.DescribeThing(thing, description, add=True), draft)
    for direction in directions:
        others = tuple(Party("thing", id) for id in direction.things)
        _relate(c.Relate(direction.way, (Party("thing", thing),), others), draft)


@rule_on.register
def _enter_all(command: c.Enter, draft: Draft) -> None:
    if not 1 <= len(command.entries) <= MOST_IN_ONE_PURCHASE:
        refuse("limit", f"1 to {MOST_IN_ONE_PURCHASE:,} entries are made at once. Name that many.")
    for new in command.entries:
        describe_and_place(draft, _enter(draft, new), command.description, command.directions)


@rule_on.register
def _class(command: c.ClassEntry, draft: Draft) -> None:
    thing = draft.thing(command.thing)
    if not thing.is_entry:
        refuse("B8", f"{thing.name} is one of the Created. Name the kind that it should be, such as a monster.")
    draft.add(e.EntryClassed(thing.id, command.entry, command.noun and sentence(command.noun, "noun", LONGEST_NAME)))


def taken_over(state: State, command: c.Create, name: str) -> Thing | None:
    """The entry that was this thing all along: the table spoke of it before anyone made it."""
    entry = state.thing_named(name)
    if (
        not (entry and entry.entry and entry.is_entry and entry.standing)
        or command.same_name
        or "thing" in entry.secrets
    ):
        return None
    around = (command.place, command.target, *(id for direction in command.directions for id in direction.things))
    if any(_lies_within(state, Party("thing", id), Party("thing", entry.id)) for id in around if id is not None):
        return None
    return entry if not entry.noun or command.kind in MADE_AS[entry.entry] else None


def keep_hold(draft: Draft, bearer: int) -> None:
    """What an entry carried counts in a fight, once it is a hero or monster."""
    for tie in draft.state.ties(Party("thing", bearer)):
        if tie.kind == "carries" and is_handed(draft.state, tie.object, tie.subject):
            draft.add(e.Handed(tie.object.id, tie.subject.id))


@rule_on.register
def _describe(command: c.DescribeThing, draft: Draft) -> None:
    thing, text = draft.thing(command.thing), sentence(command.text, command.aspect, LONGEST_DESCRIPTION)
    add = command.add and bool(getattr(thing, command.aspect))
    draft.add(e.ThingDescribed(thing.id, text, command.aspect, add))


@rule_on.register
def _pin(command: c.Pin, draft: Draft) -> None:
    if command.point and not all(map(math.isfinite, command.point)):
        refuse("limit", "that is no point on the map. Drag it again.")
    draft.add(e.Pinned(draft.thing(command.thing).id, command.point))


def _lies_within(state: State, inner: Party, outer: Party) -> bool:
    seen, around = set(), [inner]
    while around and outer not in around:
        seen.update(around)
        ties = [r for ref in around for r in state.ties(ref) if r.subject == ref and r.kind in HOMES]
        around = [r.object for r in ties if r.object not in seen]
    return bool(around)


def check_relation(state: State, kind: RelationKind, subject: Party, object: Party) -> None:
    one, other = state.name_of(subject), state.name_of(object)
    if subject == object:
        refuse("B8", f"that names {one} on both sides. Name two.")
    for party in () if kind in LASTING else (subject, object):
        if not state.stands(party):
            refuse("B8", f"{state.name_of(party)} no longer stands. Name something that does, or make it a note.")
    if kind in HOMES and _lies_within(state, object, subject):
        refuse("B8", f"{other} is in {one}, so {one} cannot be in {other}. Say where {other} is first.")


def is_handed(state: State, artefact: Party, bearer: Party) -> bool:
    """Whether the carrying bears on a fight (C25)."""
    kinds = [state.things[ref.id].kind if ref.what == "thing" else None for ref in (artefact, bearer)]
    return state.setup.has_points and kinds[0] == "artefact" and kinds[1] in CREATURES


def put_down(draft: Draft, thing: Party) -> None:
    if thing.what == "thing" and draft.state.things[thing.id].bearer is not None:
        draft.add(e.Handed(thing.id, None))


@rule_on.register
def _relate(command: c.Relate, draft: Draft) -> None:
    kind, subjects, objects = command.kind, parties_of(draft, command.subjects), parties_of(draft, command.objects)
    if not 1 <= len(subjects) * len(objects) <= MOST_IN_ONE_PURCHASE:
        refuse("B8", 'that needs someone on each side. Say it whole, as in "Orla rules Hearsay".')
    if kind == "between" and len(objects) != 2:
        refuse("B8", "a thing lies between two others. Name both.")
    if (kind in WITHIN and len(objects) > 1) or (kind == "carries" and len(subjects) > 1):
        refuse("B8", "a thing is in one place at a time. Name one.")
    why = command.why.strip() and sentence(command.why, "reason")
    for s, subject in enumerate(subjects):
        for o, object in enumerate(objects):
            check_relation(draft.state, kind, subject, object)
            if kind == "carries" and is_handed(draft.state, object, subject):
                draft.add(e.Handed(object.id, subject.id))
                continue
            if kind == "carries":
                put_down(draft, object)
            if kind in ("lives in", "worships"):
                beside = o > 0 or not command.instead
            else:
                beside = s > 0 and kind in ("rules", "capital of")
            draft.add(e.Related(kind, subject, object, why, beside))


@rule_on.register
def _unrelate(command: c.Unrelate, draft: Draft) -> None:
    state = draft.state
    subject, *objects = parties_of(draft, (command.subject, *command.objects))
    held = state.relations_of(subject) if command.mistaken else state.ties(subject)
    fitting = [r for r in held if r.kind in command.kinds]
    found = [r for r in fitting if any(r.joins(subject, other) for other in objects or (r.object, r.subject))]
    if command.mistaken and not objects:
        found = found[-1:]
    if not found:
        name = state.name_of(subject)
        refuse("B8", f'nothing of the kind is on record for {name}. Ask "what do we know about {name}".')
    for relation in {(r.kind, r.subject, r.object): r for r in found}.values():
        if relation.kind == "carries" and not relation.until:
            put_down(draft, relation.object)
        draft.add(e.Unrelated(relation.kind, relation.subject, relation.object, command.mistaken))


@rule_on.register
def _pass_years(command: c.PassYears, draft: Draft) -> None:
    if not 1 <= command.years <= MOST_YEARS:
        refuse("limit", f"1 to {MOST_YEARS:,} years pass at once. Say a number in that range.")
    draft.add(e.YearsPassed(command.years))


@rule_on.register
def _dismiss_names(command: c.DismissNames, draft: Draft) -> None:
    if not command.passages + command.rolls:
        refuse("B8", "nothing is on offer. Facts and names come from myths, tellings and rolls.")
    for id in command.rolls:
        if not look_up(draft.state.rolls, id, "roll").settled:
            refuse("S10", "that roll is still open. Settle it first.")
        draft.add(e.FactsDismissed(id))
    for id in command.passages:
        draft.add(e.NamesDismissed(look_up(draft.state.passages, id, "passage").id))


@rule_on.register
def _record(command: c.Record, draft: Draft) -> None:
    if not command.facts:
        refuse("B8", 'nothing was said to record. Say it whole, as in "Orla rules Hearsay".')
    first, before = len(draft.events), draft.state
    for fact in command.facts:
        rule_on(fact, draft)
    for secret in concealable(before, draft.events[first:]) if command.secret else ():
        rule_on(secret, draft)


@rule_on.register
def _start_campaign(command: c.StartCampaign, draft: Draft) -> None:
    (place,) = parties_of(draft, [command.place])
    if place.what != "thing":
        refuse("B8", f"{draft.state.name_of(place)} is no place. Name a town or a land.")
    draft.add(e.CampaignPlaced(place.id))
