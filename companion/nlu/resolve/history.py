"""Resolves what mortals do (B8): relations, new entries, deaths and returns, descriptions and years."""

from msgspec.structs import replace

from companion.english.numbers import amount_in
from companion.english.phonetics import bare
from companion.english.tokens import words_of
from companion.english.wording import capital, is_plural
from companion.nlu.context import Context
from companion.nlu.frames import Frame, Slot
from companion.nlu.lexicon.sorts import sort_of
from companion.nlu.resolve.meanings import Orders, ask, refuse, resolves
from companion.nlu.resolve.naming import as_prose
from companion.nlu.resolve.parties import parties_in
from companion.nlu.resolve.places import placings, way_to
from companion.nlu.resolve.references import piece_meant
from companion.nlu.resolve.things import is_person, is_place, salient, thing_in, things_meant
from companion.nlu.resolve.values import needed_number
from companion.rules import commands as c
from companion.rules.history import EntryKind, Mention, NewEntry, Party, RelationKind
from companion.rules.state import State

# Each variant's relation, and the usual sorts of a new subject and a new object.
_RELATIONS: dict[str, tuple[RelationKind, EntryKind, EntryKind]] = {
    "founds": ("founded", "group", "settlement"),
    "rules": ("rules", "person", "settlement"),
    "war": ("at war with", "group", "group"),
    "peace": ("at war with", "group", "group"),
    "allies": ("allied with", "group", "group"),
    "hates": ("hates", "group", "group"),
    "worships": ("worships", "group", "person"),
    "part": ("part of", "settlement", "group"),
    "capital": ("capital of", "settlement", "group"),
    "split": ("split from", "group", "group"),
    "carries": ("carries", "person", "event"),
    "moves": ("lives in", "group", "region"),
    "lives": ("lives in", "group", "region"),
    "came": ("came from", "group", "region"),
}
_SAY_NO_MORE = ("to", "the", "on", "at", "just", "north", "south", "east", "west")  # than a relation of place does
_MUTUAL = ("war", "peace", "allies")
_WORKINGS = ("curse", "empowerment", "inspiration", "protection", "miracle", "prophecy", "artefact")


@resolves("history")
def history(frame: Frame, context: Context) -> Orders:
    if frame.says("they") and not frame.has("subject"):
        frame = frame.answered("subject", "they")
    facts = facts_in(frame, context)
    return facts[0] if len(facts) == 1 else c.Record(tuple(facts))


def facts_in(frame: Frame, context: Context) -> list[c.Fact]:
    """Returns the facts that one move of history states: at least one."""
    if (
        frame.variant in ("lives", "moves")
        and frame.says("runs", "leads", "lies", "stretches")
        and not frame.has("object")
    ):
        known = parties_in(frame, context, "subject", "region")
        frame = (
            frame
            if any(isinstance(x, Party) and _is_living(context.state, x) for x in known)
            else frame._replace(variant="lies")
        )
    if frame.variant in _RELATIONS:
        return _relation(frame, context)
    if frame.variant == "destroys":
        fallen = parties_in(frame, context, "object", "person") or parties_in(frame, context, "place", "settlement")
        by = parties_in(frame, context, "subject", "person")[:1]
        if not fallen:
            ask("What is destroyed?", "object", "target")
        return [c.Fall(tuple(fallen), _fate(context.state, fallen[0], by=True), by[0] if by else None)]
    usual: EntryKind = "person" if frame.variant in ("dies", "returns") else "settlement"
    is_no_town = is_plural(frame.get("subject")) or frame.get("subject") != bare(frame.get("subject"))
    usual = "region" if frame.variant == "lies" and is_no_town else usual
    subjects = parties_in(frame, context, "subject", usual, new=frame.variant == "exists")
    if not subjects:
        ask("What is it called?" if frame.variant == "exists" else "Who is that about?", "subject", "name")
    if frame.variant == "dies":
        fate = " ".join([_fate(context.state, subjects[0], by=False), *frame.all("why")])
        return [c.Fall(tuple(subjects), fate)]
    if frame.variant == "returns":
        return [c.Rise(tuple(subjects), mistaken=frame.says("never", "not", "t"))]
    if frame.variant == "exists":
        frame = _with_unnamed_places_as_words(frame, context)
        if classed := _classed(frame, context.state, subjects):
            return [classed, *_placed(frame, context, subjects, living=classed.entry in ("person", "group"))]
    placed = _placed(frame, context, subjects)
    if frame.variant == "lies":
        if frame.denies("place") and not frame.has("ended", "never"):
            frame = frame.answered("never", "not")
        return _undone(frame, placed) or ask("Where does it lie?", "place", "target")
    return [*_entered(frame, context, subjects), *placed]


def _classed(frame: Frame, state: State, subjects: list[Mention]) -> c.ClassEntry | None:
    """ "The Mistfens is a swamp" puts the sort of a known entry right."""
    sort = next(filter(None, map(sort_of, reversed(words_of(frame.get("noun"))))), None)
    thing = state.things[subjects[0].id] if isinstance(subjects[0], Party) and subjects[0].what == "thing" else None
    is_wrong = sort and thing and thing.entry not in (None, sort[1]) and not frame.has("about")
    return c.ClassEntry(thing.id, sort[1], frame.get("noun")) if sort and thing and is_wrong else None


def _fate(state: State, fallen: Mention, *, by: bool) -> str:
    lives = fallen.entry == "person" if isinstance(fallen, NewEntry) else is_person(state.things[fallen.id])
    is_entry = isinstance(fallen, NewEntry) or fallen.what != "thing" or state.things[fallen.id].is_entry
    return "destroyed" if not lives else "died" if is_entry and not by else "slain"


def _relation(frame: Frame, context: Context) -> list[c.Fact]:
    state, (kind, first, second) = context.state, _RELATIONS[frame.variant]
    label = "place" if second == "region" or not frame.has("object") else "object"
    label = label if frame.has(label) else "object"
    subjects = parties_in(frame, context, "subject", first)
    objects = parties_in(frame, context, label, second, new=frame.variant == "founds" and label == "object")
    if frame.variant == "split" and not objects and len(subjects) > 2:  # "the League breaks into Wick and Tallow"
        subjects, objects = subjects[1:], subjects[:1]
    if frame.variant in _MUTUAL and not objects and len(subjects) > 1:
        subjects, objects = subjects[:1], subjects[1:]
    if frame.variant == "founds" and label == "object" and objects:
        if any(_is_of_kind(state, each, "race") for each in objects):
            refuse("A race is made by a god, and nobody founds it. Name the town or the realm.")
        objects = [_described(each, frame) for each in objects]
        made: c.Fact = c.Relate(kind, tuple(subjects), tuple(objects), frame.get("why"))
        return [*([made] if subjects else _entered(frame, context, objects)), *_placed(frame, context, objects)]
    if frame.variant == "peace" or frame.has("ended", "never"):
        return _ending(frame, state, kind, subjects, objects)
    if frame.variant == "rules" and objects and all(_is_of_kind(state, each, "artefact") for each in objects):
        kind = "carries"  # one takes a sword as one takes a throne
    elif frame.variant == "rules":
        objects = [realm for each in objects for realm in _realms(state, each) or [each]]
    if not objects and frame.variant in ("rules", "capital") and subjects:  # "and Pell is king"
        realms = (t for t in salient(context) if t.entry in ("settlement", "group") or t.kind == "civilization")
        objects = [Party("thing", realm.id) for realm in realms]
        objects = [each for each in objects if each not in subjects][:1]
    if not (subjects and objects):
        ask("Who is the other one?" if subjects else "Who does that?", label if subjects else "subject", "name")
    instead = frame.variant == "moves" or frame.says("convert", "converts", "converted", "instead", "switch", "turn")
    facts: list[c.Fact] = [c.Relate(kind, tuple(subjects), tuple(objects), frame.get("why"), instead)]
    parts = [
        fact for fact in _placed(frame, context, subjects) if kind == "lives in" and fact.kind.startswith("in the")
    ]
    return [*facts, *parts]


def _is_of_kind(state: State, party: Mention, kind: str) -> bool:
    return isinstance(party, Party) and party.what == "thing" and state.things[party.id].kind == kind


def _realms(state: State, party: Mention) -> list[Mention]:
    """To succeed a ruler is to rule what that one ruled."""
    is_ruler = isinstance(party, Party) and party.what == "thing" and is_person(state.things[party.id])
    ties = state.relations_of(party) if isinstance(party, Party) and is_ruler else []
    return list(dict.fromkeys(tie.object for tie in ties if tie.kind == "rules" and tie.subject == party))


def _ending(
    frame: Frame, state: State, kind: RelationKind, subjects: list[Mention], objects: list[Mention]
) -> list[c.Fact]:
    """An end to what was never on record is kept as a note."""
    if not subjects and kind == "at war with":
        wars = (state.relations[at] for at in reversed(range(len(state.relations))))
        war = next((each for each in wars if each.kind == kind and not (each.until or each.withdrawn)), None)
        subjects, objects = ([war.subject], [war.object]) if war else ([], [])
    known, others = (
        [each for each in side if isinstance(each, Party)] for side in (subjects or objects, objects * bool(subjects))
    )
    held = [
        party
        for party in known
        for tie in (state.relations_of(party) if frame.has("never") else state.ties(party))
        if tie.kind == kind and (not others or any(tie.joins(party, other) for other in others))
    ]
    ends: list[c.Fact] = [c.Unrelate((kind,), each, tuple(others), frame.has("never")) for each in dict.fromkeys(held)]
    if not ends and frame.has("never"):
        refuse("Nothing of the kind is on record.")
    return ends or [_note(frame, next((party.id for party in known if party.what == "thing"), None))]


def _note(frame: Frame, thing: int | None) -> c.Tell:
    return c.Tell("note", thing=thing, text=f"{capital(frame.words)}.")


def _undone(frame: Frame, relations: list[c.Relate]) -> list[c.Fact]:
    """The relations as they are, or their ends if the frame denies them."""
    if not frame.has("ended", "never"):
        return list(relations)
    return [
        c.Unrelate((each.kind,), subject, tuple(o for o in each.objects if isinstance(o, Party)), frame.has("never"))
        for each in relations
        for subject in each.subjects
        if isinstance(subject, Party)
    ]


def _placed(frame: Frame, context: Context, parties: list[Mention], *, living: bool | None = None) -> list[c.Relate]:
    found, ends = [], list[Mention]()
    living = all(_is_living(context.state, each) for each in parties) if living is None else living
    spans = len(placings(frame)) == 2 and {"from", "to"} <= set(words_of(frame.words))
    for way, words in placings(frame):
        places = parties_in(Frame("history").answered("place", words), context, "place", "region")
        name = places[0].name if isinstance(places[0], NewEntry) else context.state.name_of(places[0])
        if spans or way in ("from", "to") or way_to(way, words, name) == "between":
            ends += places
        else:
            lives = living and way_to(way, words, name) == "in"
            kind: RelationKind = "lives in" if lives else way_to(way, words, name)
            is_plain = set(words_of(way)) <= {*words_of(kind), *_SAY_NO_MORE}
            why = "" if is_plain else f"{way} {name}"  # "at the mouth of the Eel" says more than the relation does
            found.append(c.Relate(kind, tuple(parties), tuple(places[:1]), why))
    return [*found, c.Relate("between", tuple(parties), tuple(ends))] if len(ends) == 2 else found


def _with_unnamed_places_as_words(frame: Frame, context: Context) -> Frame:
    """ "Under the sea" describes a city, if the game knows no such place."""
    slots: list[Slot] = []
    for slot in frame.slots:
        if slot.label == "place" and slot.words.islower() and not things_meant(slot.words, context, is_place):
            way = slots.pop().words if slots and slots[-1].label == "way" else "in"
            slots.append(slot._replace(label="about", words=f"{way} {slot.words}"))
        else:
            slots.append(slot)
    return frame._replace(slots=tuple(slots))


def _is_living(state: State, party: Mention) -> bool:
    if isinstance(party, NewEntry):
        return party.entry in ("person", "group")
    return party.what != "thing" or state.things[party.id].is_living


def _described(party: Mention, frame: Frame) -> Mention:
    return replace(party, description=as_prose(frame.all("about"))) if isinstance(party, NewEntry) else party


def _entered(frame: Frame, context: Context, parties: list[Mention]) -> list[c.Fact]:
    """Entries for the new names. What is said of one that is known is added to it."""
    about, new = as_prose(frame.all("about")), tuple(each for each in parties if isinstance(each, NewEntry))
    facts: list[c.Fact] = [c.Enter(tuple(replace(each, description=about) for each in new))] if new else []
    for party in (each for each in parties if isinstance(each, Party) and each.what == "thing"):
        facts += [c.DescribeThing(party.id, about, add=True)] if about else []
    return (
        facts
        if facts or frame.has("place")
        else [_note(frame, next((p.id for p in parties if isinstance(p, Party)), None))]
    )


@resolves("describe")
def describe(frame: Frame, context: Context) -> Orders:
    """What a thing is or does is its description. Anything else that is said of an older thing is a note on it."""
    piece = (
        piece_meant(frame.get("thing"), context) if frame.has("thing") else Party("thing", thing_in(frame, context).id)
    )
    about = as_prose(frame.all("about")) or frame.words
    if piece.what != "thing":
        god, meddler = (piece.id if piece.what == what else None for what in ("god", "meddler"))
        return c.Tell("note", god, meddler=meddler, text=f"{capital(frame.words)}.")
    thing = context.state.things[piece.id]
    if frame.variant == "flaw":
        return c.DescribeThing(thing.id, about, "flaw")
    is_fresh = not thing.is_entry and thing.turn == context.state.turn
    if is_fresh or (thing.kind in _WORKINGS and not thing.description):
        return c.DescribeThing(thing.id, about, add=True)
    return _note(frame, thing.id)


@resolves("years")
def years(frame: Frame, context: Context) -> Orders:
    """The unit may stand outside the slot, as in "two centuries"."""
    slot = next((slot for slot in reversed(frame.slots) if slot.label == "count"), None)
    unit = frame.words[slot.end - frame.start :].split()[:1] if slot and slot.start >= 0 else []
    amount = amount_in(" ".join([slot.words, *unit]) if slot else frame.words)
    return c.PassYears(round(amount) if amount is not None else needed_number(frame, "count", "How many years pass?"))


@resolves("year")
def year(frame: Frame, context: Context) -> Orders:
    now, said = context.state.year, needed_number(frame, "count", "Which year is it?")
    return c.PassYears(said - now) if said > now else refuse(f"It is year {now} already, and time only runs forward.")


@resolves("campaign")
def campaign(frame: Frame, context: Context) -> Orders:
    places = parties_in(frame, context, "place", "settlement")
    return c.StartCampaign(places[0]) if places else ask("Where does it start?", "place", "target")
