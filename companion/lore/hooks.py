"""The threads that a game leaves open. Each quotes the table, names who cares, and asks a later campaign a question."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from companion.lore.codex import Codex, keys
from companion.lore.peoples import ENMITY, household, is_place, people_of, ties_of, vacant
from companion.lore.wording.events import outcome_names
from companion.lore.wording.lines import Key, Line, Link, dated, joined, plain, quoted, stopped
from companion.lore.wording.pages import effect, flaw, myth_of
from companion.lore.wording.relations import statements
from companion.rules.wording import is_plural
from companion.store import lore_records as r

_MOST_OF_A_KIND = 12  # the latest
_MOST_WHO_CARE = 5
# {it} is the hook's subject and {who} the first of those who care.
_QUESTIONS = {
    "War": (
        "What would {it} give to end it, and who would lose by a peace?",
        "Who deals with both {it} and the enemy, and in what?",
    ),
    "Grudge": ("What would {it} pay to see it settled?", "Who among {it}'s own has secretly crossed over?"),
    "Empty throne": ("Who has a claim to {it}, and which of them was never meant to know it?",),
    "A Shadow's victory": (
        "Who brings {who} word of a way to undo it, and at what price?",
        "Who has done well out of it, and what are they hiding from {who}?",
        "It is getting worse. Whom will {who} send to find out why?",
    ),
    "Lost artefact": (
        "What will {who} offer for {it}, and who else is on the way to it?",
        "Who would rather that {who} never saw {it} again?",
    ),
    "Foretold": (
        "What first sign of {it} has {who} seen, and told nobody?",
        "Who is trying to hurry {it}, and what will {who} do to stop them?",
    ),
    "Flaw": (
        "Someone has offered {who} a way to mend it. What would that break?",
        "Who has learnt to use it against {who}?",
    ),
    "Curse": (
        "There is a rumour that one of {who} was born free of it. Where?",
        "What would its maker ask of {who} for lifting it?",
    ),
    "Living monster": (
        "What does {it} guard that {who} cannot do without?",
        "Who is leaving offerings to {it}, and why does that frighten {who}?",
    ),
    "Twisted": ("Can {it} be set right, and who has come to need it as it is?",),
}


class Hook(NamedTuple):
    kind: str
    link: Link
    line: Line
    cares: list[Link]
    question: str


class _Thread(NamedTuple):
    link: Link
    line: Line
    touches: list[Key]


def _who_cares(codex: Codex, touched: Iterable[Key]) -> list[Link]:
    """Those touched, their rulers, and who lives where it is. If no mortal cares, its maker does."""
    things = [codex.things[id] for what, id in touched if what == "thing"]
    living = [
        x
        for x in things
        if x.kind in ("race", "civilization", "organisation", "hero") or x.entry in ("person", "group")
    ]
    near = [id for x in things if x not in living for id in (x.id if is_place(x) else None, codex.lands[x.id])]
    own = [member for x in things for member in household(codex, ("thing", x.id))]
    found = keys("thing", *(x.id for x in living))
    found += [tie.subject.key for tie in ties_of(codex, own, "rules", side=1)]
    found += [tie.subject.key for tie in ties_of(codex, keys("thing", *near), "lives in", side=1)]
    mortals = (key for key in found if key[0] != "thing" or _can_care(codex.things[key[1]]))
    makers = [link for x in things for link in codex.maker(x) if isinstance(link, Link)]
    return [codex.link(*key) for key in dict.fromkeys(mortals)][:_MOST_WHO_CARE] or makers[:1]


def _can_care(thing: r.Thing) -> bool:
    return thing.standing and thing.kind != "monster"


def _enmities(codex: Codex, kind: str) -> Iterator[_Thread]:
    for tie in reversed(codex.tables.relations):
        if tie.kind == kind and tie.until_order is None:
            line = [*statements(codex, [tie])[0], ". It began in ", *dated(tie.era, tie.year), "."]
            sides: list[Key] = [tie.subject.key, tie.object.key]
            friends: list[Key] = [
                key for x in ties_of(codex, sides, "allied with") for key in (x.subject.key, x.object.key)
            ]
            yield _Thread(codex.link(*tie.subject.key), line, sides + friends)


def _thrones(codex: Codex) -> Iterator[_Thread]:
    for key in reversed(codex.related):
        if reign := vacant(codex, key):
            line: Line = ["Nobody has ruled it since ", codex.link(*reign.subject.key), ", whose reign ended in "]
            yield _Thread(
                codex.link(*key),
                [*line, *dated(reign.until_era or 0, reign.until_year or 0), "."],
                [key, people_of(codex, key)],
            )


def _shadows(codex: Codex) -> Iterator[_Thread]:
    for roll in reversed(codex.rolls.values()):
        if roll.settled and roll.winner == "shadow" and roll.shadow_goal and not roll.prophecy:
            shadow = Link("god", roll.god_id, codex.shadow(roll.god_id))
            touched = [*keys("thing", roll.thing_id), *outcome_names(codex, roll)]
            line: Line = ["In ", *dated(roll.era, codex.year_at(roll.order)), ", ", shadow]
            line += [f" wanted {quoted(roll.shadow_goal)}, and had its way."]
            hoped = [link.key for link in codex.names.named_in(roll.god_goal or "", any_case=True)]
            yield _Thread(codex.link(*touched[0]) if touched else shadow, line, touched or hoped)


def _last_bearer(codex: Codex, artefact: r.Thing) -> r.Relation | None:
    key: Key = ("thing", artefact.id)
    borne = [x for x in codex.related.get(key, ()) if x.kind == "carries" and x.object.key == key]
    return borne[-1] if borne else None


def _lost(codex: Codex, things: list[r.Thing]) -> Iterator[_Thread]:
    """One that its bearer has let go, or whose bearer has met some fate."""
    for thing in things:
        if last := _last_bearer(codex, thing):
            bearer = codex.things[last.subject.id] if last.subject.what == "thing" else None
            fate = bearer.fate if bearer else ""
            if last.until_order is not None or fate:
                line: Line = ["It was last in the hands of ", codex.link(*last.subject.key)]
                line += [f", whose fate was {quoted(fate)}." if fate else ".", _after(effect(codex, thing))]
                touched = keys("thing", bearer.target_id if bearer else None, thing.id) + _named(codex, thing)
                yield _Thread(codex.link("thing", thing.id), line, touched)


def _after(words: str) -> str:
    return f" {stopped(words[0].upper() + words[1:])}" if words else ""


def _named(codex: Codex, thing: r.Thing, words: str = "") -> list[Key]:
    told = words or " ".join(myth_of(codex, thing))
    return [link.key for link in codex.names.named_in(told, any_case=True) if link.key != ("thing", thing.id)]


def _of_a_thing(codex: Codex, kind: str, thing: r.Thing) -> _Thread:
    maker, words = codex.maker(thing), effect(codex, thing)
    own, target = keys("thing", thing.id), keys("thing", thing.target_id)
    line: Line
    if kind == "Flaw":
        line, touched = [_after(words := flaw(codex, thing)).lstrip()], own + target + _named(codex, thing, words)
    elif kind == "Foretold":
        line = ["Foretold by ", *maker, f": {stopped(words if words[0] == '“' else quoted(words))}" if words else "."]
        touched = _named(codex, thing, words) + own
    elif kind == "Curse":
        on: Line = [" on ", codex.link(*target[0])] if target else []
        line, touched = ["Laid by ", *maker, *on, ", and never lifted.", _after(words)], target or own
    elif kind == "Twisted":
        line, touched = ["It was twisted long ago.", _after(thing.text)], own
    else:
        fighters = (x for fight in codex.fought.get(own[0], ()) for x in (*fight.attackers, *fight.defenders))
        foes: list[Key] = [key for key in dict.fromkeys((x.what, x.id) for x in fighters) if key != own[0]]
        told = words or "".join(map(quoted, myth_of(codex, thing)[-1:]))
        line = ["Made by ", *maker, ".", _after(told)]
        line += [" It has fought ", *joined(codex.link(*foe) for foe in foes), "."] if foes else []
        touched = own + _named(codex, thing) + foes
    return _Thread(codex.link("thing", thing.id), line, touched)


def _threads(codex: Codex) -> dict[str, Iterable[_Thread]]:
    standing = [thing for thing in reversed(codex.tables.things) if thing.standing]

    def of(kind: str, things: Iterable[r.Thing]) -> Iterator[_Thread]:
        return (_of_a_thing(codex, kind, thing) for thing in things)

    return {
        "War": _enmities(codex, ENMITY[0]),
        "Grudge": _enmities(codex, ENMITY[1]),
        "Empty throne": _thrones(codex),
        "A Shadow's victory": _shadows(codex),
        "Lost artefact": _lost(codex, standing),
        "Foretold": of("Foretold", (x for x in standing if x.kind == "prophecy")),
        "Flaw": of("Flaw", (x for x in standing if flaw(codex, x))),
        "Curse": of("Curse", (x for x in standing if x.kind == "curse")),
        "Living monster": of("Living monster", (x for x in standing if x.kind == "monster")),
        "Twisted": of("Twisted", (x for x in standing if x.twisted and x.twisted_by is None)),
    }


def _is_many(codex: Codex, link: Link) -> bool:
    return link.what == "thing" and is_plural(link.name, codex.things[link.id].kind)


def hooks(codex: Codex) -> Iterator[Hook]:
    for kind, threads in _threads(codex).items():
        for index, thread in enumerate(islice(threads, _MOST_OF_A_KIND)):
            cares = _who_cares(codex, thread.touches)
            who = next((link for link in cares if link.key != thread.link.key), cares[0] if cares else None)
            question = _QUESTIONS[kind][index % len(_QUESTIONS[kind])]
            if _is_many(codex, thread.link):
                question = question.replace("does {it}", "do {it}").replace("{it}'s own", "{it}")
            if who and _is_many(codex, who):
                question = question.replace("has {who}", "have {who}")
            yield Hook(
                kind,
                thread.link,
                thread.line,
                cares,
                question.format(it=thread.link.name, who=plain([who or "anyone"])),
            )
