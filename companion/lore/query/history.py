"""Answers to one question of history at a time: who rules it, where they live, what became of it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from companion.english.tokens import sentences
from companion.lore.codex import Codex, grouped, keys
from companion.lore.peoples import ENMITY, GIFTS, homes, household, is_place, story, ties_of
from companion.lore.wording.events import as_history, fate_words, source
from companion.lore.wording.lines import Key, Line, joined, listing, plain, quoted
from companion.lore.wording.pages import effect, flaw, laid_on, with_effect, with_state
from companion.lore.wording.relations import statements
from companion.requests import Aspect
from companion.rules.history import BEARINGS, HOMES, LASTING
from companion.rules.pieces import PEOPLES
from companion.store import lore_records as r

_MOST_LINES = 12


class _Asked(NamedTuple):
    lacking: str  # "The lore knows of {lacking}"
    kinds: tuple[str, ...] = ()
    side: int | None = None  # which side of the relation the name is on
    cue: str = ""  # words of a note or telling that may answer it
    wide: bool = False  # a people's realms and towns count too


_ASKED: dict[Aspect, _Asked] = {
    "ruler": _Asked("no ruler of {}", ("rules",), 1, r"rul(e|es|ed|er|ing)|reign\w*|king|queen|emp(eror|ress)", True),
    "realm": _Asked("nothing ruled by {}", ("rules",), 0, r"rul(e|es|ed|er|ing)|reign\w*"),
    "capital": _Asked("no capital of {}", ("capital of",), 1, "capital", True),
    "founder": _Asked("no founder of {}", ("founded", "split from"), None, r"found\w+|built"),
    "founded": _Asked("nothing founded by {}", ("founded",), 0, r"found\w+|built"),
    "gods": _Asked("no god of {}", ("worships",), 0, r"worship\w*|pray\w*", True),
    "worshippers": _Asked("no worshipper of {}", ("worships",), 1, r"worship\w*|pray\w*"),
    "wars": _Asked("no war of {}", ("at war with",), None, r"wars?|warring|feud\w*", True),
    "enemies": _Asked("no enemy of {}", ENMITY, None, r"wars?|hat(e|es|ed|red)|enem\w+|feud\w*", True),
    "allies": _Asked("no ally of {}", ("allied with",), None, r"all(y|ies|ied|iance)|friends?", True),
    "bearer": _Asked("no bearer of {}", ("carries",), 1, r"carr\w+|wears?|wore|wield\w*"),
    "carried": _Asked("nothing carried by {}", ("carries",), 0),
    "whole": _Asked("nothing that includes {}", ("part of", "capital of"), 0),
    "parts": _Asked("no part of {}", ("part of", "capital of"), 1),
    "origin": _Asked("no origin of {}", ("came from", "split from"), 0),
    "dwellers": _Asked("nobody who lives in {}", HOMES, 1, cue=r"liv(e|es|ed)|dwell\w*"),
    "neighbours": _Asked("no neighbour of {}", BEARINGS, None, r"north|south|east|west|beside|borders?"),
    "home": _Asked("no home or place of {}", HOMES, 0, cue=r"liv(e|es|ed)|dwell\w*|lies"),
    "contents": _Asked("nothing in {}"),
    "curses": _Asked("no curse on {}"),
    "gifts": _Asked("no gift to {}"),
    "flaw": _Asked("no flaw in {}"),
    "effect": _Asked("no description of {}"),
    "alive": _Asked("no such person"),
    "past": _Asked("nothing that befell {}"),
}


def _within(codex: Codex, key: Key) -> list[Key]:
    """It, and all that lies or lives in it or in any part of it."""
    found = {key: None}
    waiting = [key]
    for outer in waiting:
        ties = ties_of(codex, [outer], *HOMES, "part of", "capital of", side=1)
        inner = [tie.subject.key for tie in ties if tie.subject.key not in found]
        found |= dict.fromkeys(inner)
        waiting += dict.fromkeys(inner)
    return waiting


def _is_living(codex: Codex, key: Key) -> bool:
    return key[0] != "thing" or (codex.things[key[1]].is_living and codex.things[key[1]].standing)


def _dwellers(codex: Codex, key: Key) -> list[Line]:
    ties = ties_of(codex, _within(codex, key), *HOMES, side=1)
    return statements(codex, (x for x in ties if x.kind == "lives in" or _is_living(codex, x.subject.key)))


def _rulers_above(codex: Codex, key: Key) -> list[Line]:
    """A capital or other part that has no ruler of its own has its realm's."""
    path = ties_of(codex, [key], "capital of", "part of", side=0)
    for tie in path:
        if reigns := ties_of(codex, [tie.object.key], "rules", side=1):
            return statements(codex, [*dict.fromkeys((path[0], tie)), *reigns])
        path += [x for x in ties_of(codex, [tie.object.key], "capital of", "part of", side=0) if x not in path]
    return []


def _alive(codex: Codex, key: Key) -> list[Line]:
    link = codex.link(*key)
    if key[0] != "thing":
        return [["yes: ", link, " is divine, and gods do not die"]]
    thing = codex.things[key[1]]
    if not thing.standing:
        return [["no: ", link, fate_words(thing) if thing.fate else " has fallen"]]
    if thing.fate:
        return [["yes, but ", link, fate_words(thing)]]
    return (
        [["yes: ", link, " fell once, and came back"]]
        if thing.returns
        else [["yes: the lore tells of no end to ", link]]
    )


def _contents(codex: Codex, key: Key) -> list[Line]:
    by_land = keys("thing", *(id for id, land in codex.lands.items() if ("thing", land) == key))
    things = [codex.things[id] for what, id in dict.fromkeys(_within(codex, key)[1:] + by_land) if what == "thing"]
    placed = [x for x in things if x.id != key[1] and x.kind not in ("curse", *GIFTS) and x.entry != "event"]
    sorts = grouped(placed[:60], lambda x: [0 if is_place(x) else 1 if x.kind in PEOPLES or x.entry == "group" else 2])
    lists = (joined(map(with_state, sorts[sort])) for sort in sorted(sorts))
    return [["in ", codex.link(*key), ": ", *listing(lists, apart=True)]] if placed else []


def _home(codex: Codex, key: Key) -> list[Line]:
    ties = homes(codex, key) + ties_of(codex, [key], *BEARINGS, side=0) + ties_of(codex, [key], "carries", side=1)
    around = ties_of(codex, [tie.object.key for tie in ties if tie.kind in HOMES], *HOMES, side=0)
    land = codex.lands.get(key[1]) if key[0] == "thing" else None
    if not ties and land not in (None, key[1]):
        return [["nobody has said, but its people are in ", codex.link("thing", land or 0)]]
    return statements(codex, ties + around)


def _laid(*kinds: str) -> Callable[[Codex, Key], list[Line]]:
    def lines(codex: Codex, key: Key) -> list[Line]:
        thing = codex.things.get(key[1]) if key[0] == "thing" else None
        ids = [] if not thing else [thing.id] if thing.target_id is None else [thing.id, thing.target_id]
        return [with_effect(codex, laid) for id in ids for laid in laid_on(codex, id, *kinds)]

    return lines


def _said(words: Callable[[Codex, r.Thing], str], lead: str) -> Callable[[Codex, Key], list[Line]]:
    def lines(codex: Codex, key: Key) -> list[Line]:
        said = words(codex, codex.things[key[1]]) if key[0] == "thing" else ""
        return [[lead, codex.link(*key), f": {said}"]] if said else []

    return lines


_OWN_WAYS: dict[Aspect, Callable[[Codex, Key], list[Line]]] = {
    "home": _home,
    "contents": _contents,
    "dwellers": _dwellers,
    "alive": _alive,
    "curses": _laid("curse"),
    "gifts": _laid(*GIFTS),
    "flaw": _said(flaw, "the flaw of "),
    "effect": _said(effect, ""),
    "past": lambda codex, key: [as_history(codex, x) for x in story(codex, key)[-_MOST_LINES:]],
}


def _hearsay(codex: Codex, key: Key | None, cue: str) -> list[Line]:
    """What the notes and tellings say on the matter, where no relation was recorded."""
    found: list[Line] = []
    for passage in codex.passages if cue else ():
        for sentence in sentences(passage.text) if passage.kind in ("note", "telling") else ():
            if re.search(rf"(?i)\b(?:{cue})\b", sentence):
                named = [link.key for link in codex.names.named_in(sentence, any_case=True)]
                if not key or key in named + keys("thing", *passage.thing_ids):
                    found.append([f"{plain(source(codex, passage))} says: {quoted(sentence.strip())}"])
    return found[-3:]


def history_lines(codex: Codex, aspect: Aspect, key: Key | None, *, past: bool = False) -> list[Line]:
    """The answer, a sentence to a line. With no ``key``, it is for the whole world. ``past`` asks what is over."""
    if aspect == "year":
        return [[f"it is year {codex.world.year:,}, in era {codex.world.era}"]]
    asked, over = _ASKED[aspect], list[Line]()
    if aspect == "curses" and not key:
        lines = [with_effect(codex, x) for x in codex.tables.things if x.kind == "curse" and x.standing]
    elif key and aspect in _OWN_WAYS and not (past and asked.kinds):
        lines = _OWN_WAYS[aspect](codex, key)
    else:
        members = [] if not key else household(codex, key) if asked.wide else [key]
        related = [x for each in members for x in codex.related.get(each, ())] if key else codex.tables.relations
        fitting = [
            x
            for x in dict.fromkeys(related)
            if x.kind in (asked.kinds if key or aspect != "home" else ("lives in",))
            and (asked.side is None or not key or (x.subject, x.object)[asked.side].key in members)
        ]
        lines = statements(codex, (x for x in fitting if x.until_order is None))
        over = statements(codex, (x for x in fitting if x.until_order is not None))[-_MOST_LINES:]
        if past and over:
            return over
        if past and lines and not {*asked.kinds} <= {*LASTING}:
            return [["the lore knows of nothing earlier"], *lines[:_MOST_LINES]]
        over = over[-3:]
        lines = lines or (_rulers_above(codex, key) if key and aspect == "ruler" else [])
    if len(lines) > _MOST_LINES:
        return [*lines[:_MOST_LINES], [f"and {len(lines) - _MOST_LINES} more, which the book lists"]]
    lacking = asked.lacking.format(codex.link(*key).name if key else "anyone").removesuffix(" of anyone")
    none: Line = [f"the lore knows of {lacking}{' today' if over else ''}"]
    return lines or [none, *(over or _hearsay(codex, key, asked.cue))]
