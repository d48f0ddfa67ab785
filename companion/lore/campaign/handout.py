"""The players' handout, "The World Today": each land, and each people with all that is theirs."""

from collections.abc import Collection
from typing import NamedTuple

from companion.lore.campaign.quotes import described, told_flaw
from companion.lore.codex import REALMS, Codex, grouped, keys
from companion.lore.peoples import ENMITY, GIFTS, homes, household, is_place, peoples, story, ties_of, vacant
from companion.lore.wording.events import Happening, a_sort, as_history, came_to_pass, outcome
from companion.lore.wording.lines import Key, Line, Link, dated, joined, listing, plain, quoted, shortened
from companion.lore.wording.pages import Fact, laid_on, with_effect, with_state
from companion.lore.wording.relations import statements
from companion.rules.history import BEARINGS, WITHIN
from companion.store import lore_records as r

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
        "Flaw": [[flawed]] if (flawed := told_flaw(codex, people)) else [],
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
            "Flaw": [[flawed]] if (flawed := told_flaw(codex, realm)) else [],
        }
        found.append(
            Portrait(realm, "" if (said := plain(described(codex, realm))) == flawed else said, _facts(rows), [])
        )
    return found


def _power(codex: Codex, thing: r.Thing) -> Line:
    key: Key = ("thing", thing.id)
    where = [codex.link(*tie.object.key) for tie in homes(codex, key)]
    bearers = (x.subject for x in ties_of(codex, [key], "carries", side=1))
    held: list[Line] = [with_state(codex.things[x.id]) if x.what == "thing" else [codex.link(*x.key)] for x in bearers]
    line: Line = [codex.link(*key), f", {a_sort(thing)}" if thing.named and (thing.kind or thing.noun) else ""]
    line += [" in ", *joined(where)] if where else []
    line += [", carried by ", *joined(held)] if held else []
    if roll := None if thing.twisted_by is None else codex.rolls.get(thing.twisted_by):
        line += [f": {thing.description.rstrip('.')}. It is twisted" if thing.description else ", twisted"]
        return [*line, ": ", *came_to_pass(codex, roll)] if outcome(roll) else line
    does, flawed = plain(described(codex, thing)).rstrip("."), told_flaw(codex, thing)
    return [*line, f": {does}" if does else "", f". Its flaw: {flawed}" if flawed.strip("“”") not in does else ""]


def _at_large(codex: Codex, portraits: list[Portrait]) -> list[r.Thing]:
    """What stands beside the lands and peoples: monsters, artefacts, laws, and all that is described or twisted."""
    shown = {portrait.thing.id for portrait in portraits if not portrait.thing.twisted}
    shown |= {x.id for x in codex.tables.things if x.kind in (*GIFTS, "curse") and x.target_id in shown}
    standing = (x for x in codex.tables.things if x.standing and x.id not in shown)
    return [x for x in standing if x.kind in (*_AT_LARGE, None) or x.twisted or x.description or x.noun]


def today(codex: Codex, most: int) -> Today:
    """Returns the world as it stands, for a handout, with at most ``most`` lands and as many peoples."""
    lands, folk = _lands(codex, most), [_portrait(codex, people) for people in peoples(codex)[:most]]
    return Today(lands, folk, [_power(codex, x) for x in _at_large(codex, lands + folk)[-3 * most :]])
