"""Where the campaign starts, and what lies about it."""

from collections import Counter

from companion.lore.campaign.quotes import Quoter, linked, naming
from companion.lore.campaign.sections import Entry, Rows, Section, facts_of, full_sentence
from companion.lore.codex import Codex, grouped, keys
from companion.lore.peoples import ENMITY, household, is_place, people_of, ties_of
from companion.lore.wording.events import a_sort
from companion.lore.wording.lines import Key, Line, joined, plain, shortened
from companion.lore.wording.pages import laid_on, with_effect, with_state
from companion.lore.wording.relations import statements
from companion.rules.history import BEARINGS, HOMES, WITHIN
from companion.store import lore_records as r

_TOWNS = ("town", "city", "village", "port", "capital")
_MOST_NEIGHBOURS = 8
_LONGEST_TELLING = 1500  # characters


def chosen_start(codex: Codex) -> r.Thing | None:
    id = codex.world.campaign_start_id
    return None if id is None else codex.things.get(id)


def starting_place(codex: Codex) -> r.Thing | None:
    """The place that the table chose, or else the best-connected town, or in a world with none, land."""

    def rank(place: r.Thing) -> tuple[bool, bool, int]:
        key: Key = ("thing", place.id)
        ties = sum(tie.until_order is None for tie in codex.related.get(key, ()))
        connections = ties + len(codex.bearing_on.get(place.id, ())) + len(naming(codex, key))
        is_town = place.entry == "settlement" or place.noun.endswith(_TOWNS)
        return is_town, place.kind in ("land", None), connections

    return chosen_start(codex) or max(_places(codex), key=rank, default=None)


def _places(codex: Codex) -> list[r.Thing]:
    """Those that mortals could travel to."""
    lived_in = {tie.object.key for tie in codex.tables.relations if tie.kind in HOMES}
    standing = (thing for thing in codex.things.values() if thing.standing)
    return [x for x in standing if (is_place(x) and x.kind != "heavenly body") or ("thing", x.id) in lived_in]


def _tied_to(codex: Codex, key: Key) -> set[Key]:
    ties = (tie for tie in codex.related.get(key, ()) if tie.until_order is None)
    return {party.key for tie in ties for party in (tie.subject, tie.object) if party.key != key}


def nearness(codex: Codex) -> Counter[Key]:
    """Scores how close each subject is to the campaign's start, by relations and by being named with it.

    Call it through ``Codex.once``.
    """
    near: Counter[Key] = Counter()
    if start := starting_place(codex):
        key: Key = ("thing", start.id)
        near[key] = 100
        for other in sorted({*_tied_to(codex, key), *keys("thing", codex.lands[start.id])} - {key}):
            near[other] += 6
            near.update(_tied_to(codex, other) if other[0] == "thing" else ())
        near.update(name for quote in naming(codex, key) for name in quote.names * 2)
    return near


def _place(codex: Codex, place: r.Thing, quoter: Quoter, most_quotes: int) -> Entry:
    key: Key = ("thing", place.id)
    owner = people_of(codex, key)
    realms = [key, *codex.objects(key, "capital of", "part of")]
    inside = [codex.things[x.subject.id] for x in ties_of(codex, [key], *WITHIN, side=1) if x.subject.what == "thing"]
    dwellers = [tie.subject.key for tie in ties_of(codex, [key], "lives in", side=1)]
    description = quoter.described(place)

    def with_sort(thing: r.Thing) -> Line:
        return [*with_state(thing), f" ({a_sort(thing)})" if thing.standing else ""]

    ways = grouped(ties_of(codex, [key], *WITHIN, *BEARINGS, side=0), lambda tie: [tie.kind])
    rows: Rows = {
        "Lies": [[f"{way} ", *joined([codex.link(*x.object.key)] for x in ties)] for way, ties in ways.items()],
        "Rule": statements(codex, ties_of(codex, realms, "rules", side=1) + ties_of(codex, [key], "capital of")),
        "Folk": [codex.link(*x) for x in (*dwellers, *([owner] if owner not in realms else []))],
        "Here": [with_sort(thing) for thing in inside if thing.named][:10],
        "Under": [with_effect(codex, x) for x in laid_on(codex, place.id, "protection", "curse") if x.standing],
        "Enemies": statements(codex, ties_of(codex, [*household(codex, owner), *dwellers], *ENMITY)[:4]),
        "Told": quoter.latest(naming(codex, key), most_quotes),
    }
    label = a_sort(place) + ("" if place.standing else ", now fallen")
    return Entry([codex.link(*key)], label, [full_sentence(description)] if description else [], facts_of(rows))


def _adds(neighbour: Entry, start: r.Thing) -> bool:
    """Whether it says more than the start's own entry, which lists what lies in it."""
    return bool(neighbour.text) or any(plain(fact.line) != f"In {start.name}" for fact in neighbour.facts)


def _last_tellings(codex: Codex) -> list[r.Passage]:
    tellings = (note for note in codex.tables.notes if note.kind == "telling" and not note.secret)
    return [note for note in tellings if note.era >= codex.world.era - 1][-1:]


def last_telling(codex: Codex) -> Section:
    """The table's own last word on the world, which is where a first session picks up."""
    text = [linked(codex, shortened(note.text, _LONGEST_TELLING)) for note in _last_tellings(codex)]
    return Section("now", "How things stand", "The last telling, to read aloud.", text)


def start_sections(codex: Codex) -> list[Section]:
    if not (start := starting_place(codex)):
        return []
    quoter, near = Quoter(codex), codex.once(nearness)
    key: Key = ("thing", start.id)
    quoter.latest((x for x in naming(codex, key) if x.passage in _last_tellings(codex)), 100)  # they stand just above
    centre = _place(codex, start, quoter, 4)
    close = [x for x in _places(codex) if near["thing", x.id] and x is not start]
    close.sort(key=lambda place: -near["thing", place.id])
    neighbours = [_place(codex, place, quoter, 1) for place in close[:_MOST_NEIGHBOURS]]
    other = f'It is the best-connected place. For another, say "{codex.world.wake_word}, the campaign starts in …".'
    return [
        Section("start", "Where it starts", "" if chosen_start(codex) else other, entries=[centre]),
        Section("neighbours", f"About {plain(centre.title)}", entries=[x for x in neighbours if _adds(x, start)]),
    ]
