"""What mattered most in an era, and its deeds grouped by land, people and cause."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from companion.advisor.chronicle.deeds import Battle, Coming, Deed, Fate, Making, Record, Struggle, Tale, Tie, Years
from companion.english.inflection import is_small, lemmas, words_of

Thread = list[Deed]

_AMONG_GODS = -(10**9)  # the thread of decrees and quarrels
_REALMS = ("land", "plane", "underworld", "region")
_TIES = {"at war with": 13, "founded": 8, "rules": 7, "lives in": 6, "allied with": 7, "carries": 6, "worships": 5}
_FALLS = (
    r" (?:to )?(?:falls?|fell|collapse[sd]?|crumble[sd]?|perish(?:e[sd])?|sinks?|sank|die[sd]? out"
    r"|(?:be|is|are|was|were) (?:destroyed|wiped out|overthrown))"
    r"(?: (?:when|and|at last|forever|into ruin|into the sea|beneath)\b|[,.;!]|$)"
)


def fallen(record: Record, deed: Deed) -> int | None:
    """The thing whose end this deed is, by the rules or in the table's words."""
    if (isinstance(deed, Fate) and deed.falls and deed.kind != "prophecy") or getattr(deed, "destroyed", False):
        return deed.things[0]
    if isinstance(deed, Struggle) and not deed.prophecy:
        words = deed.goal
    else:
        words = deed.text if isinstance(deed, Tale) and deed.kind == "telling" else ""
    for id in (*deed.things, *deed.named) if words else ():
        name, subject = re.sub(r"(?i)^the ", "", record.subjects[id].name), record.subjects[id]
        opens = rf"(?i)(?:^|[.!?] )(?:the )?{re.escape(name)}{_FALLS}"
        if (subject.is_people or subject.is_place) and re.search(opens, words):
            return id
    return None


def weights(record: Record) -> dict[Deed, float]:
    """A deed weighs by its kind, by the greatness of what it befell, and by how often the era comes back to that."""
    spoken = Counter(id for deed in record.deeds for id in {*deed.things, *deed.named})

    def weight(deed: Deed) -> float:
        echo = min(6, max((spoken[id] - 1 for id in deed.things[:1]), default=0))
        if (id := fallen(record, deed)) is not None:
            subject = record.subjects[id]
            great = subject.kind in ("race", "civilization", "settlement", "heavenly body", *_REALMS)
            return (30 if great else 6 if subject.kind == "decree" else 13) + subject.cost / 10 + min(6, spoken[id])
        match deed:
            case Making(is_age=True):
                return 14
            case Making():
                return 2 + min(8, deed.cost / max(1, len(deed.things)) / 6) + echo
            case Struggle():
                return (15 if deed.twisted else 11 if deed.prophecy else 9) + echo / 2
            case Fate():
                return 24 if deed.fate == "came true" else 7 + echo / 2
            case Battle():
                return 10 + echo / 2
            case Tie():
                return _TIES.get(deed.kind, 2) + echo / 2
            case Coming():
                return 10
        return 0

    return {deed: weight(deed) for deed in record.deeds}


def periods(deeds: Sequence[Deed]) -> Iterator[tuple[Deed | None, list[Deed]]]:
    """The era, cut wherever years pass or the GM tells of them: each part with the deed that opens it."""
    opener: Deed | None = None
    part: list[Deed] = []
    for deed in deeds:
        if isinstance(deed, Years) or (isinstance(deed, Tale) and deed.kind == "telling"):
            yield opener, part
            opener, part = deed, []
        else:
            part.append(deed)
    yield opener, part


class Weaver:
    """A thread is a land, a people, or a thing that was fought over, with all that belongs to it."""

    def __init__(self, record: Record, weight: dict[Deed, float]) -> None:
        self._record, self._weight = record, weight
        self._acted = {deed.things[0] for deed in record.deeds if deed.things and not isinstance(deed, Struggle)}
        self._storied = {d.things[0] for d in record.deeds if isinstance(d, Struggle) and d.over}
        self._joined: dict[int, int] = {}
        for deed in record.deeds:
            if deed.things and (isinstance(deed, Battle) or (isinstance(deed, Tie) and deed.kind == "carries")):
                self._storied.update(deed.things)
                knot = self._knot(deed.things[0])
                self._joined |= {other: knot for id in deed.things if (other := self._knot(id)) != knot}

    def _knot(self, id: int) -> int:
        while id in self._joined:
            id = self._joined[id]
        return id

    def _line(self, id: int) -> list[int]:
        """A thing, and all that it belongs to."""
        line = [id]
        while (parent := self._record.subjects[line[-1]].parent) is not None and parent not in line:
            line.append(parent)
        return line

    def anchor(self, id: int) -> int:
        line, subjects = self._line(id), self._record.subjects
        found = (id for id in line if id in self._storied or subjects[id].kind in ("race", *_REALMS))
        return self._knot(next(found, line[-1]))

    def threads(self, deeds: list[Deed]) -> list[Thread]:
        """Peoples follow their land, and a great event comes last if it can. What befell one thing stays in order."""
        homes = self._homes(deeds)
        first = {home: at for at, home in reversed(list(enumerate(homes)))}

        def place(home: int) -> tuple[int, int]:
            land = self.anchor(self._line(home)[-1]) if home >= 0 and home not in self._storied else home
            return min(first.get(land, first[home]), first[home]), first[home]

        order = sorted(first, key=place)
        threads = self._dealt(deeds, homes, order)
        peak = max(self._record.deeds, key=self._weight.__getitem__, default=None)
        if peak and not isinstance(peak, Making):
            id = fallen(self._record, peak)
            home = homes[deeds.index(peak)] if peak in deeds else None if id is None else self.anchor(id)
            if home in order:
                climactic = self._dealt(deeds, homes, sorted(order, key=lambda other: other == home))
                threads = climactic if len(climactic[-1]) <= homes.count(home) + 1 else threads
        return threads

    def _homes(self, deeds: list[Deed]) -> list[int]:
        """A thread is known by its anchor. One with no thing has a negative number."""
        homes: list[int] = []
        for at, deed in enumerate(deeds):
            things = deed.things or (deed.named if isinstance(deed, Tale) and deed.kind == "note" else ())
            if isinstance(deed, Making | Fate) and deed.kind == "decree":
                things = tuple(id for id in deed.named if id in self._acted)
            elif isinstance(deed, Struggle) and deed.prophecy:
                things = tuple(id for id in things if id in self._acted) or things
            homes.append(self.anchor(things[0]) if things else self._kin(deed, deeds[:at], homes, ~at))
        # A meddling is told before its roll is settled, and belongs with it.
        for at in reversed(range(len(deeds) - 1)):
            if isinstance(tale := deeds[at], Tale) and tale.kind in ("origin", "deed"):
                homes[at] = next((homes[i] for i in range(at, len(deeds)) if _meddled(deeds[i], tale)), homes[at])
        return self._without_strays(deeds, homes)

    def _kin(self, deed: Deed, before: list[Deed], homes: list[int], own: int) -> int:
        """A goal that names nothing known goes with the goal that it shares most words with, or its god's last deed."""
        if isinstance(deed, Struggle):
            nouns = _nouns(deed.goal)
            shared = [(len(nouns & _nouns(d.goal)), at) for at, d in enumerate(before) if isinstance(d, Struggle)]
            count, at = max(shared[-20:], default=(0, 0))
            by_its_god = [
                i for i, d in enumerate(before) if deed.god in (getattr(d, "god", ""), getattr(d, "maker", ""))
            ]
            return homes[at] if count else homes[by_its_god[-1]] if by_its_god else own
        return homes[-1] if homes and isinstance(deed, Tale | Coming) else _AMONG_GODS

    def _without_strays(self, deeds: list[Deed], homes: list[int]) -> list[int]:
        """A lone work that nothing came of joins its maker's people."""
        subjects = self._record.subjects
        busy = {home for deed, home in zip(deeds, homes, strict=True) if not isinstance(deed, Making | Tale)}
        peoples = {subjects[home].maker: home for home in reversed(homes) if home >= 0 and subjects[home].is_people}

        def home_of(home: int) -> int:
            stray = home >= 0 and home not in busy and not (subjects[home].is_place or subjects[home].is_people)
            return peoples.get(subjects[home].maker, home) if stray else home

        return [home_of(home) for home in homes]

    def _dealt(self, deeds: list[Deed], homes: list[int], order: list[int]) -> list[Thread]:
        """A deed goes to its own thread, or to a later one if that has something that it must follow."""
        ranks = {home: rank for rank, home in enumerate(order)}
        threads: list[Thread] = [[] for _ in order]
        changed: dict[int, int] = {}  # the last thread in which something befell each thing
        seen: dict[int, int] = {}  # and the last that names it
        for deed, home in zip(deeds, homes, strict=True):
            things = deed.things if isinstance(deed, Tale) else (*deed.things, *deed.named)
            after = [changed.get(id, 0) for id in things]
            if (id := fallen(self._record, deed)) is not None:
                after.append(seen.get(id, 0))
            rank = max([ranks[home], *after])
            threads[rank].append(deed)
            foretold = isinstance(deed, Struggle) and deed.prophecy
            changed |= dict.fromkeys(deed.things[-1:] if foretold else deed.things, rank)
            seen |= {id: max(rank, seen.get(id, 0)) for id in things}
        return [thread for thread in threads if thread]


def _meddled(deed: Deed, tale: Tale) -> bool:
    return isinstance(deed, Struggle) and any(name in tale.about for name, _ in deed.meddlers)


def _nouns(text: str) -> set[str]:
    return {word for word in words_of(text) if not is_small(word) and "VERB" not in lemmas(word)}
