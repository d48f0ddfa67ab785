"""The world as it is today: each people with all that is theirs, and what has lately befallen anything."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from companion.english.tokens import sentences
from companion.lore.codex import REALMS, Codex, grouped, keys
from companion.lore.wording.events import (
    Happening,
    as_history,
    came_to_pass,
    happenings,
    kind_of,
    outcome,
    outcome_names,
)
from companion.lore.wording.lines import Key, Line, Link, dated, joined, listing, quoted, shortened
from companion.lore.wording.pages import Fact, flaw, gist, laid_on, with_effect, with_state
from companion.lore.wording.relations import statements
from companion.rules.history import BEARINGS, HOMES, WITHIN
from companion.rules.pieces import PEOPLES, PLACES
from companion.rules.wording import a
from companion.store import lore_records as r

GIFTS = ("empowerment", "inspiration", "protection")
ENMITY = ("at war with", "hates")
_SENTENCES = ("Lies", "Rule", "Gods", "Friends", "Enemies", "Noted")
_RECENT = 5  # happenings in a people's recent past
_NOTES = 3  # the latest, on a people and all that is theirs
_AT_LARGE = ("monster", "artefact", "decree", "prophecy", "technology")


class Portrait(NamedTuple):
    thing: r.Thing
    gist: str
    facts: list[Fact]
    lately: list[Happening]


class Today(NamedTuple):
    lands: list[Portrait]
    peoples: list[Portrait]
    powers: list[Line]


def _stories(codex: Codex) -> dict[Key, list[Happening]]:
    def told() -> Iterator[Happening]:
        for happening in codex.once(happenings):
            if happening.kind in ("made", "history", "fight", "fate"):
                yield happening._replace(about=tuple(x.key for x in happening.line if isinstance(x, Link)))
            elif (roll := happening.roll) and roll.settled and not roll.prophecy and outcome(roll):
                yield happening._replace(about=(*outcome_names(codex, roll), *keys("thing", roll.thing_id)))
        for passage in codex.passages:
            for sentence in sentences(passage.text) if passage.kind == "telling" else ():
                about = tuple(link.key for link in codex.names.named_in(sentence, any_case=True))
                yield Happening(
                    passage.order, passage.era, passage.turn, "telling", [quoted(sentence.strip())], about=about
                )

    return grouped(sorted(told(), key=lambda happening: happening.order), lambda happening: happening.about)


def story(codex: Codex, *subjects: Key) -> list[Happening]:
    """What has befallen any of these, oldest first: deeds, the outcomes of rolls, and what the tellings say."""
    found = {id(happening): happening for key in subjects for happening in codex.once(_stories).get(key, ())}
    return sorted(found.values(), key=lambda happening: happening.order)


def is_place(thing: r.Thing) -> bool:
    return thing.kind in PLACES or thing.entry in ("settlement", "region")


def _belongs_to(codex: Codex, thing: r.Thing) -> int | None:
    """A realm is its race's, and a town is theirs whose capital or part it is, or who founded it."""
    key: Key = ("thing", thing.id)
    if thing.kind == "race" or thing.entry in ("person", "event", "region") or thing.kind not in (None, *PEOPLES):
        return None
    owners = keys("thing", thing.target_id) if thing.kind == "civilization" else []
    if thing.entry == "settlement" or not owners:
        owners += codex.objects(key, "capital of", "split from")
    if thing.entry == "settlement":
        owners += codex.objects(key, "part of")
        owners += [tie.subject.key for tie in codex.ties(key, "founded") if tie.object.key == key]
    return next((id for what, id in owners if what == "thing" and codex.things[id].entry != "person"), None)


def people_of(codex: Codex, key: Key) -> Key:
    """Whose realm or town it is. Anything else is its own."""
    seen = {key}
    while key[0] == "thing" and (owner := _belongs_to(codex, codex.things[key[1]])) is not None:
        if (key := ("thing", owner)) in seen:
            break
        seen.add(key)
    return key


def _households(codex: Codex) -> dict[int, list[r.Thing]]:
    return grouped(codex.things.values(), lambda x: [] if (owner := _belongs_to(codex, x)) is None else [owner])


def household(codex: Codex, key: Key) -> list[Key]:
    """A people with its realms and their towns, or anything else alone."""
    found = {key: None}
    waiting = [key[1]] if key[0] == "thing" else []
    for id in waiting:
        members = [x.id for x in codex.once(_households).get(id, ()) if ("thing", x.id) not in found]
        found |= dict.fromkeys(keys("thing", *members))
        waiting += members
    return list(found)


def ties_of(codex: Codex, members: list[Key], *kinds: str, side: int | None = None) -> list[r.Relation]:
    """What holds now of any of them, as the subject (``side`` 0), as the object (1) or as either."""
    found = {
        tie.id: tie
        for key in members
        for tie in codex.ties(key, *kinds)
        if side is None or (tie.subject, tie.object)[side].key == key
    }
    return list(found.values())


def _is_a_people(codex: Codex, thing: r.Thing) -> bool:
    """In Shadows a thing may have no kind, and is then known for a people by what it does."""
    if thing.kind in PEOPLES or thing.entry == "group":
        return _belongs_to(codex, thing) is None
    acts = ties_of(codex, [("thing", thing.id)], "lives in", "worships", "founded", side=0)
    return not (thing.kind or thing.entry) and bool(acts or codex.ties(("thing", thing.id), *ENMITY, "allied with"))


def peoples(codex: Codex) -> list[r.Thing]:
    standing = [thing for thing in codex.things.values() if thing.standing and _is_a_people(codex, thing)]
    return sorted(standing, key=lambda thing: thing.kind != "race")


def homes(codex: Codex, key: Key) -> list[r.Relation]:
    """A realm or hero with no home of its own has its people's."""
    thing = codex.things.get(key[1]) if key[0] == "thing" else None
    people = keys("thing", thing.target_id) if thing and thing.kind in ("civilization", "hero") else []
    return ties_of(codex, [key], *HOMES, side=0) or ties_of(codex, people, *HOMES, side=0)


def _located(codex: Codex, key: Key, understood: Collection[Key] = ()) -> Line:
    """With what it lies in: "Hearsay (in Greenmantle)"."""
    around = [codex.link(*outer) for outer in codex.objects(key, *WITHIN) if outer not in understood]
    name: Line = with_state(codex.things[key[1]]) if key[0] == "thing" else [codex.link(*key)]
    return [*name, " (in ", *joined(around), ")"] if around else name


def _facts(rows: dict[str, list[Line]]) -> list[Fact]:
    return [Fact(label, listing(lines, apart=label in _SENTENCES)) for label, lines in rows.items() if lines]


def _realm(codex: Codex, realm: r.Thing) -> Line:
    key: Key = ("thing", realm.id)
    heirs = [codex.link(*tie.subject.key) for tie in ties_of(codex, [key], "split from", side=1)]
    return [*with_state(realm), ", which broke into ", *joined(heirs)] if len(heirs) > 1 else with_state(realm)


def vacant(codex: Codex, key: Key) -> r.Relation | None:
    """The last reign over something that stands and has no ruler now."""
    reigns = [x for x in codex.related.get(key, ()) if x.kind == "rules" and x.object.key == key]
    stands = key[0] == "thing" and codex.things[key[1]].standing
    return reigns[-1] if stands and reigns and all(x.until_order is not None for x in reigns) else None


def _notes(codex: Codex, members: list[Key]) -> list[Line]:
    notes = {x.order: (key, x) for key in members for x in codex.told.get(key, ()) if x.kind == "note"}
    lines: list[Line] = []
    for key, note in (notes[order] for order in sorted(notes)[-_NOTES:]):
        is_plain = any(link.key == key for link in codex.names.named_in(note.text, any_case=True))
        lead: Line = [] if is_plain else ["of ", codex.link(*key), ", "]
        lines.append([*lead, quoted(shortened(note.text, 300)), " (", *dated(note.era, codex.year_at(note.order)), ")"])
    return lines


def _portrait(codex: Codex, people: r.Thing) -> Portrait:
    key: Key = ("thing", people.id)
    members = household(codex, key)
    own = [codex.things[id] for _, id in members[1:]]
    home = [tie.object.key for tie in homes(codex, key)]
    rule = ties_of(codex, members, "rules", "capital of")
    empty = [reign for member in members if (reign := vacant(codex, member))]
    actors = members + [tie.subject.key for tie in rule if tie.kind == "rules" and tie.object.key in members]

    def laid(*kinds: str) -> list[r.Thing]:
        return [thing for _, id in members for thing in laid_on(codex, id, *kinds) if thing.standing]

    rows: dict[str, list[Line]] = {
        "Home": [_located(codex, place) for place in home],
        "Realms": [_realm(codex, thing) for thing in own if not is_place(thing)],
        "Towns": [_located(codex, ("thing", thing.id), home) for thing in own if is_place(thing)],
        "Rule": statements(codex, rule + empty + ties_of(codex, [key], "part of")),
        "Gods": statements(codex, ties_of(codex, members, "worships", side=0)),
        "Gifts": [with_effect(codex, thing) for thing in laid(*GIFTS)],
        "Curses": [with_effect(codex, thing) for thing in laid("curse")],
        "Flaw": [[flawed]] if (flawed := flaw(codex, people)) else [],
        "Heroes": [with_state(thing) for thing in laid("hero")],
        "Friends": statements(codex, ties_of(codex, actors, "allied with")),
        "Enemies": statements(codex, ties_of(codex, actors, *ENMITY)),
        "Noted": _notes(codex, members),
    }
    past = [x for x in story(codex, *members) if x.kind != "made"]
    told = [x for x in past if x.kind != "history" or not _still_holds(x, rows)]
    weighty = [x for x in told if x.kind != "history"][-_RECENT:]
    kept = weighty + [x for x in told if x.kind == "history"][-max(2, _RECENT - len(weighty)) :]
    lately = [x._replace(line=as_history(codex, x)) for x in sorted(kept, key=lambda x: x.order)]
    return Portrait(people, people.description, _facts(rows), lately)


def _still_holds(happening: Happening, rows: dict[str, list[Line]]) -> bool:
    """Whether the lines above it say as much already."""
    lines = (line for label, lines in rows.items() for line in lines if label != "Noted")
    return any({x.key for x in line if isinstance(x, Link)} == set(happening.about) for line in lines)


def _lands(codex: Codex, most: int) -> list[Portrait]:
    """Each standing land or other realm with what is in it, and each other place that is in none."""
    inside = grouped(codex.things.values(), lambda x: [codex.lands[x.id]] if x.standing else [])
    realms = [x for x in codex.things.values() if x.standing and codex.lands[x.id] == x.id]
    found = []
    for realm in sorted(realms, key=lambda x: (*REALMS, x.kind).index(x.kind))[:most]:
        places = [x for x in inside[realm.id] if x is not realm and is_place(x)]
        members = keys("thing", realm.id, *(place.id for place in places))
        dwellers = dict.fromkeys(tie.subject.key for tie in ties_of(codex, members, "lives in", side=1))
        rows: dict[str, list[Line]] = {
            "Lies": statements(codex, ties_of(codex, members[:1], *BEARINGS, *WITHIN, side=0)),
            "Home of": [[codex.link(*key)] for key in dwellers],
            "Places": [[codex.link("thing", x.id), f" ({x.noun})" if x.noun else ""] for x in places],
            "Rule": statements(codex, ties_of(codex, members, "rules", side=1)),
            "Flaw": [[flawed]] if (flawed := flaw(codex, realm)) else [],
        }
        found.append(Portrait(realm, "" if (said := gist(codex, realm)) == flawed else said, _facts(rows), []))
    return found


def _power(codex: Codex, thing: r.Thing) -> Line:
    key: Key = ("thing", thing.id)
    where = [codex.link(*tie.object.key) for tie in homes(codex, key)]
    bearers = (x.subject for x in ties_of(codex, [key], "carries", side=1))
    held: list[Line] = [with_state(codex.things[x.id]) if x.what == "thing" else [codex.link(*x.key)] for x in bearers]
    line: Line = [codex.link(*key), f", {a(kind_of(thing))}" if thing.named and (thing.kind or thing.noun) else ""]
    line += [" in ", *joined(where)] if where else []
    line += [", carried by ", *joined(held)] if held else []
    if roll := None if thing.twisted_by is None else codex.rolls.get(thing.twisted_by):
        return [*line, ", twisted: ", *came_to_pass(codex, roll)] if outcome(roll) else [*line, ", twisted"]
    does, flawed = gist(codex, thing).rstrip("."), flaw(codex, thing)
    return [*line, f": {does}" if does else "", f". Its flaw: {flawed}" if flawed.strip("“”") not in does else ""]


def _at_large(codex: Codex) -> list[r.Thing]:
    """What is in the world beside its lands and peoples: monsters, artefacts, laws, and all that is twisted."""

    def is_loose(thing: r.Thing) -> bool:
        return not (thing.kind or codex.lands[thing.id] == thing.id or _is_a_people(codex, thing))

    return [x for x in codex.tables.things if x.standing and (x.kind in _AT_LARGE or x.twisted or is_loose(x))]


def today(codex: Codex, most: int) -> Today:
    """For a handout, with at most that many of each."""
    portraits = [_portrait(codex, people) for people in peoples(codex)[:most]]
    return Today(_lands(codex, most), portraits, [_power(codex, x) for x in _at_large(codex)[-most:]])
