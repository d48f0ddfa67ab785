"""The threads that a game leaves open, each with a question for a later campaign to answer."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.lore.codex import Codex
from companion.lore.lines import Line, Link, joined, quoted, stopped
from companion.lore.pages import came_to_pass, own_words, threads, twist
from companion.store import lore_records as r

_QUESTIONS = {
    "Prophecy": (
        "What is the first sign, and who has already seen it?",
        "Who would gain if it came true, and what are they doing to hurry it?",
        "Someone swears it can be turned aside. What price do they ask?",
    ),
    "Living monster": (
        "Who has come home from its hunting ground, and what will they not speak of?",
        "What does it guard, and who wants that badly enough to pay?",
        "Someone has begun to leave it offerings. Why?",
    ),
    "Twisted": (
        "Can it be set right, and who has come to need it as it is?",
        "Who remembers what it was meant to be?",
        "The harm is spreading. Who will be the first to leave home?",
    ),
    "Curse": (
        "There is a rumour of one who was born free of it. Where?",
        "What would its maker take in return for lifting it?",
    ),
}


class Hook(NamedTuple):
    kind: str
    link: Link
    line: Line
    question: str


def _told(codex: Codex, kind: str, thing: r.Thing) -> Line:
    maker, words = codex.maker(thing), own_words(codex, thing)
    land = codex.lands[thing.id]
    where: Line = [] if land is None or land == thing.id else [" in ", codex.link("thing", land)]
    old: Line = [f" {stopped(words)}"] if words and not thing.era else []
    if kind == "Prophecy":
        return ["Foretold by ", *maker, f": {quoted(words)}." if words and thing.era else ".", *old]
    if kind == "Twisted":
        return [*twist(codex, thing), "."] if thing.twisted_by is not None else ["It was twisted long ago.", *old]
    if kind == "Curse":
        cursed: Line = [] if thing.target_id is None else [" on ", codex.link("thing", thing.target_id)]
        return ["Laid by ", *maker, *cursed, *where, ", and never lifted.", *old]
    fights = codex.fought.get(("thing", thing.id), [])
    foes = {(x.what, x.id): None for fight in fights for x in (*fight.attackers, *fight.defenders)}
    met = [codex.link(*foe) for foe in foes if foe != ("thing", thing.id)]
    battles: Line = [" It has been in battle with ", *joined(met), "."] if met else []
    last_heard = [f" It came to pass: {goal}." for goal in came_to_pass(codex, thing)[-1:]]
    return ["Made by ", *maker, ", and still at large", *where, ".", *battles, *last_heard, *old]


def hooks(codex: Codex) -> Iterator[Hook]:
    for (kind, questions), things in zip(_QUESTIONS.items(), threads(codex), strict=True):
        for index, thing in enumerate(things):
            question = questions[index % len(questions)]
            yield Hook(kind, codex.link("thing", thing.id), _told(codex, kind, thing), question)
