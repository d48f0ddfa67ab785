"""The threads that a game leaves loose, as hooks for adventures. Each quotes the table and names who cares."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from companion.lore.campaign.questions import Questions, who_cares
from companion.lore.campaign.quotes import described, told_flaw
from companion.lore.campaign.sections import Entry, Section, facts_of, full_sentence
from companion.lore.codex import Codex, keys
from companion.lore.peoples import ENMITY, people_of, ties_of, vacant
from companion.lore.wording.lines import Key, Line, Link, dated, joined, plain, quoted, stopped
from companion.lore.wording.pages import effect, myth_of
from companion.lore.wording.relations import statements
from companion.store import lore_records as r

_MOST_OF_A_KIND = 6  # the latest


class _Thread(NamedTuple):
    link: Link
    line: Line
    touches: list[Key]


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
        line, touched = [_after(words := told_flaw(codex, thing)).lstrip()], own + target + _named(codex, thing, words)
    elif kind == "Curse":
        on: Line = [" on ", codex.link(*target[0])] if target else []
        line, touched = ["Laid by ", *maker, *on, ", and never lifted.", _after(words)], target or own
    elif kind == "Twisted":
        line, touched = ["It was twisted long ago.", _after(thing.text)], own
    else:
        fighters = (x for fight in codex.fought.get(own[0], ()) for x in (*fight.attackers, *fight.defenders))
        foes: list[Key] = [key for key in dict.fromkeys((x.what, x.id) for x in fighters) if key != own[0]]
        line = ["Made by ", *maker, ".", _after(plain(described(codex, thing)))]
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
        "Lost artefact": _lost(codex, standing),
        "Flaw": of("Flaw", (x for x in standing if told_flaw(codex, x))),
        "Curse": of("Curse", (x for x in standing if x.kind == "curse")),
        "Living monster": of("Living monster", (x for x in standing if x.kind == "monster")),
        "Twisted": of("Twisted", (x for x in standing if x.twisted and x.twisted_by is None)),
    }


def loose_threads(codex: Codex, questions: Questions) -> Section:
    entries = []
    for kind, threads in _threads(codex).items():
        distinct = {(plain(x.line), *x.touches[:1]): x for x in islice(threads, _MOST_OF_A_KIND)}
        for link, line, touches in distinct.values():
            cares = [x for x in who_cares(codex, touches) if x.key != link.key]
            facts, question = facts_of({"Who cares": cares}), questions.ask(kind, link, cares)
            entries.append(Entry([link], kind.lower(), [full_sentence(line)], facts, question))
    return Section(
        "threads", "Loose threads", "What the gods left unfinished, for mortals to take up.", entries=entries
    )
