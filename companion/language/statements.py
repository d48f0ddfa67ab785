"""A sentence of history as a command: "the Moths flee to Ashfall and found a city called Wick"."""

import re
from typing import cast

from companion.language.clauses import ClauseReader
from companion.language.parties import known
from companion.language.terms import cue
from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.history import NewEntry, Party
from companion.rules.state import State

_LONGEST = 400  # characters
_MOST_CLAUSES = 5
_MOST_JOINTS = 8  # that are tried for the end of a clause
_LONGEST_SUBJECT = 8  # words


def _tidied(text: str) -> str:
    return cue("opening").sub("", " ".join(text.replace("’", "'").split()).rstrip(".! "))


def _facts(reader: ClauseReader, text: str, clauses: int = _MOST_CLAUSES) -> list[c.Fact]:
    """A later clause may leave out its subject, or take the last object as one with "which" or "who"."""
    joints = list(cue("joint").finditer(text))
    for joint in joints if clauses > 1 and len(joints) <= _MOST_JOINTS else ():
        if first := reader.facts(text[: joint.start()]):
            rest, said = text[joint.end() :], next((x for x in first if isinstance(x, c.Relate | c.Enter)), None)
            if isinstance(said, c.Relate):
                sides = said.objects if joint["relative"] else said.subjects
            else:
                sides = said.entries if said else ()
            subject = " and ".join(x.name if isinstance(x, NewEntry) else reader.state.name_of(x) for x in sides)
            continued = f"{subject} {re.sub(r'(?i)^(?:they|it|he|she) ', '', rest)}"
            if later := (subject and _facts(reader, continued, clauses - 1)) or _facts(reader, rest, clauses - 1):
                return first + later
    return reader.facts(text)


def _described(state: State, text: str) -> c.DescribeThing | None:
    for found in filter(None, (cue(name).fullmatch(text) for name in ("aspect_of", "own_aspect", "means"))):
        said = {"its": "it", "their": "they"}.get((found["thing"] or "").lower(), found["thing"])
        party = known(state, said) if said else next((Party("thing", x.id) for x in reversed([*state.world()])), None)
        if party and party.what == "thing":
            return c.DescribeThing(party.id, found["text"], "flaw" if found.groupdict().get("flaw") else "description")
    return None


def _struck(facts: list[c.Fact]) -> c.Unrelate | None:
    match facts:
        case [c.Relate(kind, (Party() as subject,), objects)] if all(isinstance(x, Party) for x in objects):
            return c.Unrelate((kind,), subject, cast(tuple[Party, ...], objects), mistaken=True)
    return None


def statement(state: State, text: str) -> c.Fact | c.Record | None:
    """What a sentence records, if every word of it is accounted for."""
    if len(text) > _LONGEST or "?" in text:
        return None
    text = _tidied(text)
    reader = ClauseReader(state, careless=text[1:].islower())
    if struck := cue("strike").match(text):
        return _struck(_facts(reader, text[struck.end() :]))
    facts = _facts(reader, text)
    return c.Record(tuple(facts)) if len(facts) > 1 else facts[0] if facts else _described(state, text)


def note(state: State, text: str) -> c.Tell | None:
    """Any other statement whose subject is a known thing, as a note on it."""
    text = _tidied(text)
    said = text.split()
    for size in () if "?" in text else range(min(_LONGEST_SUBJECT, len(said) - 2), 0, -1):
        subject = re.sub(r"(?i)^(?:in|the people of) |(?:'s?|,)$", "", " ".join(said[:size]))
        party = None if re.fullmatch(r"(?i)it|they|them|he|him|she|her|there", subject) else known(state, subject)
        if party and party.what == "thing":
            return c.Tell("note", thing=party.id, text=f"{text[0].upper()}{text[1:]}.")
    return None


def noted(state: State, text: str) -> c.Command:
    """What follows "note that" is always a note: on its subject if that is known, and beside any history in it."""
    on, said = note(state, text), statement(state, text)
    written = c.Tell("note", thing=on.thing if on else None, text=text)
    both = said and c.Record((written, *(said.facts if isinstance(said, c.Record) else (said,))))
    return both if both and isinstance(decide(state, both), tuple) else written
