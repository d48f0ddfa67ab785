"""An era's chronicle without an LLM: its deeds in order, told mostly in the table's own words."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, get_args

from msgspec.structs import replace

from companion.advisor.chronicle.deeds import Deed, Fate, Making, Prose, Record, Return, Struggle, Tale, Tie, Years
from companion.advisor.chronicle.excerpts import fluent, is_first_person, passages, quoted, stopped
from companion.advisor.chronicle.facts import setting, shown, statement
from companion.advisor.chronicle.mentions import Mentions
from companion.advisor.chronicle.tones import Voice
from companion.advisor.chronicle.wording import BESTOWS, Clause, Wording, is_described
from companion.advisor.sentences import word_count
from companion.english.inflection import every, ordinal
from companion.english.wording import capital
from companion.rules.history import BEARINGS, WITHIN, EntryKind

MOST_WORDS = 650  # about four minutes aloud. Only an era crowded with deeds runs over.
_LEAST_MYTH_WORDS = 400  # of a chronicle, however crowded
_PARAGRAPH = (30, 100)  # words: a shorter one is never ended, and a longer one is ended at the next deed
_LONGEST_RUN = 24  # words in a sentence of joined clauses
_STORIES = ("myth", "flaw", "origin", "deed")  # those that are quoted, the worthiest first
_SHORTEST_STORY = 6  # words: less is a remark, and seldom a sentence
_GREAT = ("land", "race", "heavenly body", "plane", "underworld", "civilization", "monster", "hero")
_NEVER_MINOR = (*_GREAT, *BESTOWS, "decree", "prophecy", "miracle", "entry", None)


class Line(NamedTuple):
    """A sentence or two, and the deeds that they tell. With none, they tell the record's setting."""

    text: str
    deeds: tuple[Deed, ...] = ()
    opens: bool = False  # whether it is a good place for a new paragraph
    clauses: tuple[Clause, ...] = ()  # those of a sentence that another clause could join


def plain_chronicle(record: Record, tone: str = "", version: int = 0) -> Prose:
    """Writes the chronicle. ``version`` turns the stock phrases, so one written again reads differently."""
    chronicler = Chronicler(record, tone, version)
    paragraphs = chronicler.paragraphs()

    def facts(line: Line) -> list[str]:
        return [statement(record, deed) for deed in line.deeds] or [setting(record)]

    return Prose(
        chronicler.title(),
        "\n\n".join(" ".join(line.text for line in lines) for lines in paragraphs),
        tuple(shown([fact for line in lines for fact in facts(line)]) for lines in paragraphs),
    )


def _length(lines: list[Line]) -> int:
    return sum(word_count(line.text) for line in lines)


class Chronicler:
    """Tells every thing made, outcome, fight, fate and telling, and fills the room that is left from the myths."""

    def __init__(self, record: Record, tone: str = "", version: int = 0) -> None:
        self._record, self._tone, self._version = record, tone, version
        self._times = {"nth": ordinal(record.era), "world": record.world or "the world"}
        self._makings = {id: deed for deed in record.deeds if isinstance(deed, Making) for id in deed.things}

    def _voice(self) -> Voice:
        return Voice(self._tone, f"{self._record.world}{self._record.gods}", self._version, self._record.era)

    def paragraphs(self) -> list[list[Line]]:
        stories = [deed for deed in self._record.deeds if isinstance(deed, Tale) and deed.kind in _STORIES]
        stories = [tale for tale in stories if tale.kind == "myth" or word_count(tale.text) >= _SHORTEST_STORY]
        stories.sort(key=lambda tale: (_STORIES.index(tale.kind), -self._cost(tale)))
        room = max(_LEAST_MYTH_WORDS, MOST_WORDS - _length(self._lines({})))
        paragraphs: list[list[Line]] = [[]]
        *lines, ending = self._lines(passages(stories, room))
        for line in lines:
            if _length(paragraphs[-1]) > _PARAGRAPH[not line.opens]:
                paragraphs.append([])
            paragraphs[-1].append(line)
        paragraphs[-1].append(ending)
        return paragraphs

    def _cost(self, deed: Deed) -> int:
        return max((self._record.subjects[id].cost for id in deed.things[:1]), default=0)

    def _lines(self, chosen: dict[Tale, str]) -> list[Line]:
        record, voice, wording = self._record, self._voice(), Wording(self._record)
        myths: dict[Deed, Tale] = {}  # each is told where its thing is made
        for tale in chosen:
            if tale.kind == "myth" and tale.things and tale.things[0] in self._makings:
                myths.setdefault(self._makings[tale.things[0]], tale)
        deeds = [deed for deed in self._told(chosen) if deed not in myths.values()]
        minor, lines, gathered, waning = self._minor(deeds, myths), [*self._opening(voice, wording)], [], False
        for deed in _merged(deeds, {*minor, *myths}):
            if isinstance(deed, Making) and deed in minor:
                gathered.append(deed)
                continue
            late = isinstance(deed, Struggle) and deed.ends_era
            if late or isinstance(deed, Years) or _is_telling(deed):
                lines += _gathering(gathered, wording)
                gathered = []
            if late and not waning and len(lines) > 1:
                lines.append(Line(voice.say("late"), opens=True))
            waning = waning or late
            if isinstance(deed, Tale):
                lines.append(Line(_tale(deed, chosen.get(deed, ""), voice, wording), (deed,), opens=True))
            elif isinstance(deed, Making) and (myth := myths.get(deed)):
                made = wording.sentence(deed if deed.kind in BESTOWS else replace(deed, words=""), voice)
                words = quoted(chosen[myth])
                speaks = is_first_person(chosen[myth]) and myth.teller not in words
                told = voice.say("myth", god=myth.teller, words=words) if speaks else words
                lines.append(Line(f"{made} {told}", (deed, myth), opens=True))
            elif clause := wording.clause(deed):
                _add_clause(lines, clause, deed)
            elif text := wording.sentence(deed, voice):
                lines.append(Line(text, (deed,), opens=isinstance(deed, Years)))
        lines += _gathering(gathered, wording)
        lines += [Line(voice.say("quiet"))] * (not record.deeds)
        victory = f"{voice.say('victory', winners=every(record.winners))} " if record.winners else ""
        return [*lines, Line(victory + voice.say("end_of_all" if record.last else "end", **self._times))]

    def _told(self, chosen: dict[Tale, str]) -> Iterator[Deed]:
        """Leaves out notes, geography, what is said twice, and the bare arrival of a name that the table gave."""
        tellings = " ".join(deed.text for deed in self._record.deeds if isinstance(deed, Tale) and _is_telling(deed))
        seen, source = set(), ""  # the words just quoted, from which history is often taken down
        for deed in self._record.deeds:
            if isinstance(deed, Tale):
                source = deed.text if _is_telling(deed) else chosen.get(deed, "")
                wanted = bool(source)
            elif isinstance(deed, Making) and deed.role in ("gm", "history"):
                unheard = deed.unnamed or not all(name in tellings for name in deed.names)
                wanted = bool(unheard and (deed.role == "gm" or is_described(deed)) and not self._repeats(deed, source))
            elif isinstance(deed, Tie | Return) or (isinstance(deed, Fate) and self._is_entry(deed)):
                is_geography = isinstance(deed, Tie) and deed.kind in (*BEARINGS, *WITHIN)
                wanted = not (is_geography or self._repeats(deed, source))
            else:
                wanted, source = True, deed.goal if isinstance(deed, Struggle) else ""
            same = replace(deed, entry=0, things=()) if isinstance(deed, Making) and deed.kind in BESTOWS else deed
            if wanted and same not in seen:
                seen.add(same)
                yield deed

    def _is_entry(self, deed: Deed) -> bool:
        return self._record.subjects[deed.things[0]].kind in get_args(EntryKind)

    def _repeats(self, deed: Deed, source: str) -> bool:
        """Whether the words just quoted name all that a piece of history is about, and so have told it."""
        mentions = Mentions((id, self._record.subjects[id].name) for id in deed.things)
        return bool(source and deed.things) and set(mentions.of(source)) == set(deed.things)

    def _minor(self, deeds: list[Deed], myths: dict[Deed, Tale]) -> set[Deed]:
        """The small purchases of which the era has nothing more to say."""
        spoken_of = {id for deed in deeds for id in (*deed.named, *(() if isinstance(deed, Making) else deed.things))}
        works = (deed for deed in deeds if isinstance(deed, Making) and deed.role in ("god", "deity"))
        plain = (
            work for work in works if not (work.kind in _NEVER_MINOR or work.is_age or work.words or work in myths)
        )
        minor: set[Deed] = {work for work in plain if spoken_of.isdisjoint(work.things)}
        return minor if len(minor) > 1 else set()

    def _opening(self, voice: Voice, wording: Wording) -> Iterator[Line]:
        record = self._record
        words = {"gods": every(name for name, _ in record.gods), "old": every(record.inherited[:3]), **self._times}
        first = "dawn_old" if record.inherited else "dawn"
        later = "dawn_dated" if record.years[0] else "dawn_later"
        yield Line(voice.say(first if record.era == 1 else later, year=f"{record.years[0]:,}", **words))
        touched = {id for deed in record.deeds for id in (*deed.things, *deed.named)}
        for old in reversed(record.past):
            taken_up = isinstance(old, Struggle) and not old.prophecy and touched.intersection(old.things)
            if taken_up and isinstance(old, Struggle) and (told := wording.outcome(old, "perfect")):
                yield Line(f"In the era before, {told}.", (old,))
                return

    def title(self) -> str:
        """Names the era for its gravest turn, or else for its greatest work."""
        titles = [
            (rank + self._cost(deed) / 100, occasion, names)
            for deed in self._record.deeds
            for rank, occasion, names in _titles(deed)
        ]
        _, occasion, names = max(titles, key=lambda title: title[0], default=(0, "", ()))
        occasion = occasion or ("strife" if self._record.deeds else "quiet")
        return self._voice().say(f"title_{occasion}", name=Wording(self._record).names(*names))


def _merged(deeds: list[Deed], apart: set[Deed]) -> list[Deed]:
    """Makes one purchase of a maker's like purchases in a row, unless they are to be told apart."""

    def likeness(deed: Deed) -> object:
        if not isinstance(deed, Making) or deed in apart or deed.words or not deed.names:
            return deed
        return deed.maker, deed.kind, deed.target, deed.place, deed.is_age

    merged = []
    for _, (first, *others) in groupby(deeds, likeness):
        for other in others:
            assert isinstance(first, Making) and isinstance(other, Making)
            first = replace(first, names=first.names + other.names, unnamed=first.unnamed + other.unnamed)
        merged.append(first)
    return merged


def _titles(deed: Deed) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    """The title that a deed could give, if any: its rank, its occasion and its names."""
    match deed:
        case Fate(falls=True) if deed.kind in _GREAT:
            yield 3 if deed.kind in ("monster", "hero") else 6, "fall", (deed.name,)
        case Fate(fate="came true"):
            yield 5, "made", (deed.name,)
        case Tie(kind="at war with", ended=False):
            yield 4, "war", deed.subjects[:1] + deed.objects[:1]
        case Struggle(twisted=True):
            yield 4, "twisted", (deed.over,)
        case Making(names=[name, *_]) if deed.kind not in ("entry", "decree", "prophecy"):
            yield (3, "age", (name,)) if deed.is_age else (1 + (deed.kind in _GREAT), "made", (name,))


def _is_telling(deed: Deed) -> bool:
    return isinstance(deed, Tale) and deed.kind == "telling"


def _tale(tale: Tale, passage: str, voice: Voice, wording: Wording) -> str:
    if _is_telling(tale):
        return voice.say("telling", words=quoted(fluent(tale.text)))
    about = wording.names(*tale.about[:3])
    occasion = "flaw" if tale.kind == "flaw" else "story_of" if about else "story"
    return voice.say(occasion, god=tale.teller, about=about, words=quoted(passage))


def _add_clause(lines: list[Line], clause: Clause, deed: Deed) -> None:
    """Joins the clause to the last sentence if that stays short and clear, or else begins one."""
    last, simple = lines[-1], not any(mark in clause.predicate for mark in ":,")
    if last.clauses and simple and isinstance(deed, Making) == isinstance(last.deeds[0], Making):
        town = last.clauses[-1].predicate.removeprefix("founded ")
        there = clause._replace(predicate="ruled there") if clause.predicate == f"came to rule {town}" else clause
        clauses = (*last.clauses, there)
        if len(clauses) <= 3 and word_count(text := _joined(clauses)) <= _LONGEST_RUN:
            lines[-1] = Line(text, (*last.deeds, deed), clauses=clauses)
            return
    lines.append(Line(_joined((clause,)), (deed,), clauses=(clause,) * simple))


def _joined(clauses: tuple[Clause, ...]) -> str:
    runs = [(subject, [c.predicate for c in run]) for subject, run in groupby(clauses, lambda c: c.subject)]
    parts = [f"{subject} {_series(predicates)}" for subject, predicates in runs]
    return stopped(capital(f"{', '.join(parts[:-1])}, and {parts[-1]}" if parts[1:] else parts[0]))


def _series(predicates: list[str]) -> str:
    *first, last = predicates
    return f"{', '.join(first)}{',' if ' and ' in ' '.join(predicates) else ''} and {last}" if first else last


def _gathering(works: list[Making], wording: Wording) -> list[Line]:
    """One sentence for all the minor purchases of a period, maker by maker."""
    makers = dict.fromkeys(work.maker for work in works)
    gifts = [(wording.names(maker), wording.things(*(w for w in works if w.maker == maker))) for maker in makers]
    told = [f"from {maker}{',' if at else ' came'} {things}" for at, (maker, things) in enumerate(gifts)]
    if told[1:]:
        told[-1] = f"and {told[-1]}"
    return [Line(stopped(capital("; ".join(told))), tuple(works))] if works else []
