"""Two pages for a new player: what anyone who grew up in this world would know.

It gives nothing away. It draws on no roll, Shadow, prophecy, flaw or telling: only on how things were
described, how their myths begin, and the relations that hold now.
"""

import re
from collections.abc import Iterator
from itertools import chain

from companion.english.tokens import sentences
from companion.lore.campaign.playable import playable_peoples
from companion.lore.campaign.quotes import linked, myth_opening
from companion.lore.campaign.sections import Entry, Section, filled, full_sentence
from companion.lore.campaign.start import chosen_start, nearness
from companion.lore.codex import Codex
from companion.lore.peoples import ENMITY, GIFTS, homes, is_place, ties_of
from companion.lore.wording.events import a_sort
from companion.lore.wording.lines import Key, Line, Link, joined, plain, shortened
from companion.lore.wording.pages import headline, laid_on
from companion.lore.wording.relations import statements
from companion.rules.history import BEARINGS, WITHIN
from companion.store import lore_records as r

# Two pages of two columns less the map, with room to spare for wider type. A heading is as tall as two lines.
_LINES, _LETTERS_IN_A_LINE, _HEADING = 120, 50, 2
_LONGEST_DESCRIPTION = 260
_WONDERS = ("concept", "technology", "artefact", "monster", "supernatural material", "weather")


def _said(codex: Codex, text: str) -> Line:
    return linked(codex, shortened(text, _LONGEST_DESCRIPTION))


def _paragraph(lines: list[Line]) -> list[Line]:
    """The lines as the sentences of one paragraph, or no paragraph if all are empty."""
    text = [part for line in lines if line for part in (" ", *full_sentence(line))][1:]
    return [text] if text else []


def _entry(codex: Codex, thing: r.Thing, *more: Line) -> Entry:
    """Its sort, and any line whose names are all in its description, are not said again."""
    said, sort = _said(codex, thing.description), a_sort(thing)
    named = {part.key for part in said if isinstance(part, Link)}
    fresh = (x for x in more if not (links := {part.key for part in x if isinstance(part, Link)}) or links - named)
    text = _paragraph([said, *fresh, [] if said else myth_opening(codex, thing)])
    is_known = re.search(rf"(?i)\b{re.escape(sort.split()[-1])}\b", " ".join(plain(said).split()[:8]))
    return Entry([codex.link("thing", thing.id)], "" if is_known else sort, text)


def _labelled(label: str, items: list[Line]) -> Line:
    return [f"{label} ", *joined(items[:4])] if items else []


def _place(codex: Codex, place: r.Thing) -> Entry:
    key: Key = ("thing", place.id)
    ways = ties_of(codex, [key], *WITHIN, *BEARINGS, "capital of", side=0)
    where = joined([f"{x.kind} ", codex.link(*x.object.key)] for x in ways[:2] if x.kind != "between")
    rulers: list[Line] = [[codex.link(*x.subject.key)] for x in ties_of(codex, [key], "rules", side=1)]
    return _entry(codex, place, where, _labelled("ruled by", rulers))


def _people(codex: Codex, people: r.Thing) -> Entry:
    key: Key = ("thing", people.id)
    home: list[Line] = [[codex.link(*tie.object.key)] for tie in homes(codex, key)]
    gods: list[Line] = [[codex.link(*god)] for god in codex.objects(key, "worships")]
    rulers: list[Line] = [[codex.link(*x.subject.key)] for x in ties_of(codex, [key], "rules", side=1)]
    laid = [x for x in laid_on(codex, people.id, *GIFTS, "curse") if x.standing and x.description]
    marks = {x.description: "Cursed: " if x.kind == "curse" else "Blessed: " for x in laid[:3]}
    more = [_labelled("at home in", home), _labelled("led by", rulers), _labelled("they worship", gods)]
    return _entry(codex, people, *more, *([mark, *_said(codex, words)] for words, mark in marks.items()))


def _god(codex: Codex, god: r.God) -> Entry:
    key: Key = ("god", god.id)
    works = [x for x in codex.works.get(key, ()) if x.named and x.maker_role == "god" and x.kind != "prophecy"]
    great = codex.links(sorted((x for x in works if x.standing), key=lambda thing: -thing.cost)[:3])
    lines = [_said(codex, god.appearance), _labelled("maker of", [[link] for link in great])]
    return Entry([codex.link(*key)], plain(headline(codex, key)), _paragraph(lines))


def _common_knowledge(codex: Codex) -> Iterator[Line]:
    ties = [x for x in codex.tables.relations if x.kind in (*ENMITY, "allied with") and x.until_order is None]
    yield from map(full_sentence, statements(codex, ties[::-1]))
    for decree in (x for x in codex.tables.things if x.kind == "decree" and x.standing and x.text):
        yield full_sentence([*codex.maker(decree), " has decreed that ", *_said(codex, sentences(decree.text)[0])])


def _everything(codex: Codex) -> list[Section]:
    """With the most important of each section first."""
    near, start, races = codex.once(nearness), chosen_start(codex), playable_peoples(codex)
    standing = [x for x in codex.things.values() if x.standing and x is not start and x.maker_role != "shadow"]
    standing.sort(key=lambda x: (-near["thing", x.id], not x.description))
    lands = [x for x in standing if x.kind == "land" or (codex.lands[x.id] == x.id and not (x.kind or x.entry))]
    beyond = [x for x in standing if x.kind in ("heavenly body", "plane", "underworld") and x.named]
    places = [x for x in standing if is_place(x) and x.named and x not in (*lands, *beyond)]
    powers = [
        x for x in standing if (x.kind in ("civilization", "organisation") or x.entry == "group") and x not in races
    ]
    kindless = [x for x in standing if not (x.kind or x.entry) and x.description and x not in (*lands, *races)]
    wonders = [x for x in standing if (x.kind in _WONDERS or x in kindless) and x.named]
    return [
        Section("here", "Where you begin", entries=[_place(codex, start)] if start else []),
        Section("lands", "The lands", entries=[_place(codex, x) for x in lands]),
        Section("folk", "Who you could be", entries=[_people(codex, x) for x in races]),
        Section("gods", "The gods", entries=[_god(codex, god) for god in codex.tables.gods]),
        Section("places", "Places you have heard of", entries=[_place(codex, x) for x in places]),
        Section("powers", "The powers", entries=[_people(codex, x) for x in powers]),
        Section("beyond", "Above and below", entries=[_place(codex, x) for x in beyond]),
        Section("wonders", "Wonders and terrors", entries=[_entry(codex, x) for x in wonders]),
        Section("known", "What everyone knows", text=list(_common_knowledge(codex))),
    ]


def _lines(item: Entry | Line) -> float:
    """The room that it takes, with the gap after it."""
    words = plain([*item.title, item.label, *chain(*item.text)] if isinstance(item, Entry) else item)
    width = sum(2 if letter > "\u2e7f" else 1 for letter in words)  # East Asian letters are twice as wide
    return 1.35 + width // _LETTERS_IN_A_LINE


def primer(codex: Codex) -> list[Section]:
    """The sections take turns to add their next entry, for as long as two pages have room."""
    sections = filled(_everything(codex))
    room, kept = _LINES - _HEADING * len(sections) - 0.0, [0] * len(sections)
    for turn in range(_LINES):
        for at, section in enumerate(sections):
            items = section.entries or section.text
            if kept[at] == turn < len(items) and (needed := _lines(items[turn])) <= room:
                kept[at], room = turn + 1, room - needed
    return filled(x._replace(entries=x.entries[:n], text=x.text[:n]) for x, n in zip(sections, kept, strict=True))


def opening(codex: Codex) -> str:
    world = codex.world
    when = [f"the year {world.year:,}"] * bool(world.year) + [f"the {world.age} age"] * bool(world.age)
    return f"What anyone in {world.name or 'the world'} would know" + "".join(f", in {part}" for part in when) + "."
