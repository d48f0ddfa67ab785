"""A sentence of history as a command: "the Moths flee to Ashfall and found a city called Wick"."""

import re
from collections.abc import Iterable, Sequence
from typing import cast

from companion.english.inflection import lemmas
from companion.language.clauses import ClauseReader
from companion.language.parties import known, mentions
from companion.language.terms import cue
from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.history import Mention, NewEntry, Party
from companion.rules.state import State

_LONGEST = 400  # characters
_MOST_CLAUSES = 5
_MOST_JOINTS = 8  # that are tried for the end of a clause
_LONGEST_SUBJECT = 8  # words
_PRONOUN = re.compile(r"(?i)it|they|them|he|him|she|her|there")
_WORKINGS = ("curse", "empowerment", "inspiration", "protection", "miracle", "prophecy", "artefact")


def _tidied(text: str) -> str:
    return cue("opening").sub("", " ".join(text.replace("’", "'").split()).rstrip(".! "))


def _names(state: State, sides: Iterable[Mention]) -> str:
    return " and ".join(x.name if isinstance(x, NewEntry) else state.name_of(x) for x in sides)


def _facts(reader: ClauseReader, text: str, clauses: int = _MOST_CLAUSES) -> list[c.Fact]:
    """A later clause may leave out its subject, or take the last object as one with "which" or "who"."""
    joints = list(cue("joint").finditer(text))
    partly: list[c.Fact] = []
    for joint in joints if clauses > 1 and len(joints) <= _MOST_JOINTS else ():
        if not (first := reader.facts(text[: joint.start()])):
            partly = partly or _after_a_remark(reader, text, joint)
            continue
        rest, said = (
            text[joint.end() :],
            next((x for x in first if isinstance(x, c.Relate | c.Unrelate | c.Enter)), None),
        )
        match said:
            case c.Relate(_, subjects, objects):
                sides: Sequence[Mention] = objects if joint["relative"] else subjects
                rest = re.sub(r"(?<= )it\b(?!')", lambda _: _names(reader.state, objects), rest)
            case c.Unrelate():
                sides = (said.subject,)
            case _:
                sides = said.entries if said else ()
        subject = _names(reader.state, sides)
        continued = f"{subject} {re.sub(r'(?i)^(?:they|it|he|she) ', '', rest)}"
        is_whole = not subject or re.match(r"[Tt]he |[A-Z]", rest)
        if later := (not is_whole and _facts(reader, continued, clauses - 1)) or _facts(reader, rest, clauses - 1):
            return first + later
        if joint["adding"] and not partly and _is_lore(reader.state, rest):
            about = next((x.id for x in sides if isinstance(x, Party) and x.what == "thing"), None)
            partly = [*first, c.Tell("note", thing=about, text=_written(text))]
    return reader.facts(text) or partly


def _after_a_remark(reader: ClauseReader, text: str, joint: re.Match[str]) -> list[c.Fact]:
    """ "The Elves tire of Rivet and sail for Farshore" is a move, and a note for what comes before it."""
    head, rest = text[: joint.start()], text[joint.end() :]
    topic = _topic(reader.state, head) if joint["adding"] and not cue("hedge").search(head) else None
    later = reader.facts(f"{topic[1]} {rest}") if topic and rest[0].islower() and _is_lore(reader.state, head) else []
    return [*later, c.Tell("note", thing=topic[0], text=_written(text))] if topic and later else []


def _is_lore(state: State, text: str) -> bool:
    """Words that go on with the story, and are no order, correction or remark of the table's."""
    gods = {name.lower() for god in state.gods for name in (god.name, god.player) if name}
    named = re.match(rf"(?:{'|'.join(map(re.escape, gods))})\b", text.lower())
    return not (named or cue("unsure").search(text) or cue("of_the_game").search(text))


def _written(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _described(state: State, text: str) -> c.DescribeThing | None:
    for name in ("aspect_of", "own_aspect", "means", "works"):
        if not (found := cue(name).fullmatch(text)):
            continue
        said = {"its": "it", "their": "they"}.get((found["thing"] or "").lower(), found["thing"])
        party = known(state, said) if said else next((Party("thing", x.id) for x in reversed([*state.world()])), None)
        if not party and said and (laid := cue("laid_on").fullmatch(said)) and (on := known(state, laid["thing"])):
            kind = "curse" if "curse" in said else "empowerment"
            party = next(
                (Party("thing", x.id) for x in state.standing(kind) if Party("thing", x.target or 0) == on), None
            )
        thing = state.things[party.id] if party and party.what == "thing" else None
        if thing and (name != "works" or (thing.kind in _WORKINGS and not thing.description)):
            return c.DescribeThing(thing.id, found["text"], "flaw" if found.groupdict().get("flaw") else "description")
    return None


def _struck(facts: list[c.Fact]) -> c.Unrelate | None:
    match facts:
        case [c.Relate(kind, (Party() as subject,), objects)] if all(isinstance(x, Party) for x in objects):
            return c.Unrelate((kind,), subject, cast(tuple[Party, ...], objects), mistaken=True)
    return None


def _left_over(state: State, fact: c.Fact) -> int | None:
    """The subject of an ending that the engine refuses. A peace after a war that nobody recorded is worth a note."""
    match fact:
        case c.Unrelate(subject=Party("thing", id), mistaken=False) | c.DecideFate(things=(id, *_)):
            return None if isinstance(decide(state, fact), tuple) else id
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
    if refused := {fact: id for fact in facts if (id := _left_over(state, fact)) is not None}:
        kept = c.Tell("note", thing=next(iter(refused.values())), text=_written(text))
        facts = [*(x for x in facts if x not in refused and not isinstance(x, c.Tell)), kept]
    return c.Record(tuple(facts)) if len(facts) > 1 else facts[0] if facts else _described(state, text)


def _topic(state: State, text: str) -> tuple[int, str] | None:
    """The known thing that a sentence begins with, and the words that name it."""
    said = text.split()
    for size in range(min(_LONGEST_SUBJECT, len(said) - 1), 0, -1):
        words = " ".join(said[:size])
        subject = re.sub(r"(?i)^(?:in|on|at) |(?:'s?|,)$", "", words)
        found = [] if _PRONOUN.fullmatch(subject) else mentions(state, subject, "")
        if found and isinstance(found[0], Party) and found[0].what == "thing":
            return found[0].id, words
    return None


def note(state: State, text: str) -> c.Tell | None:
    """Any other statement whose subject is a known thing, as a note on it."""
    text = _tidied(text)
    topic = None if "?" in text else _topic(state, text)
    return c.Tell("note", thing=topic[0], text=_written(text)) if topic else None


def remark(state: State, text: str) -> c.Tell | None:
    """The note, if the words are surely about the world, and no move, plan or half of a sentence."""
    text = _tidied(text)
    topic = _topic(state, text) if len(text) <= _LONGEST else None
    rest = text[len(topic[1]) :].split() if topic else []
    has_a_verb = any(lemmas(word.lower().removesuffix("n't")).keys() & {"VERB", "AUX"} for word in rest)
    is_whole = bool(rest) and not cue("unfinished").search(text)
    return note(state, text) if has_a_verb and is_whole and _is_lore(state, " ".join(rest)) else None


def noted(state: State, text: str) -> c.Command:
    """What follows "note that" is always a note: on its subject if that is known, and beside any history in it."""
    on, said = note(state, text), statement(state, text)
    written = c.Tell("note", thing=on.thing if on else None, text=text)
    both = said and c.Record((written, *(said.facts if isinstance(said, c.Record) else (said,))))
    return both if both and isinstance(decide(state, both), tuple) else written
