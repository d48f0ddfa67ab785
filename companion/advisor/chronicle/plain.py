"""An era's chronicle without an LLM: its threads, with as much of the players' own words as three minutes hold."""

import re
from collections.abc import Iterator, Mapping

from companion.advisor.chronicle.deeds import Battle, Coming, Deed, Fate, Making, Prose, Record, Struggle, Tale, Tie
from companion.advisor.chronicle.excerpts import excerpts, is_chatty
from companion.advisor.chronicle.facts import BESTOWED, catalogue, outcome, setting, shown, statement
from companion.advisor.chronicle.threads import Weaver, fallen, periods, weights
from companion.advisor.chronicle.tones import Voice
from companion.advisor.chronicle.wording import Line, Wording
from companion.advisor.sentences import word_count
from companion.english.inflection import every, ordinal
from companion.rules.wording import capital

MOST_WORDS = 440  # under three minutes at 150 words a minute
_PARAGRAPH = (40, 130)  # words: a shorter one is joined by the next thread, and a longer one is broken
_GREAT_WORKS = 7  # those that keep a sentence of their own in a crowded era
_MOST_EXTRAS = 60
_RECALLED = 3
_TITLE_WORDS = 7

Extras = Mapping[Deed, str]


def plain_chronicle(record: Record, tone: str = "", version: int = 0) -> Prose:
    """``version`` turns the phrases, so a chronicle written again reads differently."""
    chronicler = Chronicler(record, tone, version)
    paragraphs = chronicler.paragraphs()

    def facts(line: Line) -> list[str]:
        return [statement(record, deed) for deed in line.deeds] or [setting(record)]

    return Prose(
        chronicler.title(),
        "\n\n".join(" ".join(line.text for line in lines) for lines in paragraphs),
        tuple(shown([fact for line in lines for fact in facts(line)]) for lines in paragraphs),
    )


def _length(paragraphs: list[list[Line]]) -> int:
    return sum(word_count(line.text) for lines in paragraphs for line in lines)


class Chronicler:
    """Every thing made, outcome, fight and fate is told. Whatever else there is room for is an extra."""

    def __init__(self, record: Record, tone: str = "", version: int = 0) -> None:
        self._record, self._tone, self._version = record, tone, version
        self._weight = weights(record)
        self._weaver = Weaver(record, self._weight)
        self._times = {"nth": ordinal(record.era), "world": record.world or "the world"}
        self._lesser: list[Making] = []
        self._weave()
        lesser = self._lesser_works()
        if len(lesser) > _GREAT_WORKS or _length(self._written({})) > MOST_WORDS * 0.7:
            self._lesser = lesser
            self._weave()

    def _voice(self) -> Voice:
        return Voice(self._tone, f"{self._record.world}{self._record.gods}", self._version, self._record.era)

    def _weave(self) -> None:
        gathered = {id for making in self._lesser for id in making.things}
        deeds = [d for d in self._record.deeds if not (d.things and gathered.issuperset(d.things))]
        self._periods = [(opener, self._weaver.threads(part)) for opener, part in periods(deeds)]
        self._woven = {deed for opener, threads in self._periods for thread in threads for deed in thread}
        self._recalled = self._recollections()

    def _lesser_works(self) -> list[Making]:
        """In a crowded era, those that nothing more is told of are only named, maker by maker."""
        deeds = self._record.deeds
        works = [d for d in deeds if isinstance(d, Making) and not (d.is_age or d.kind in ("decree", "entry"))]
        myths = {id for deed in deeds if isinstance(deed, Tale) for id in deed.things}
        ranked = sorted(works, key=lambda w: (myths.isdisjoint(w.things), w.kind != "race", -self._weight[w]))
        great = set(ranked[:_GREAT_WORKS])
        kept = {id for d in deeds if not isinstance(d, Making | Tale) or d in great for id in (*d.things, *d.named)}
        for work in reversed(works):
            kept.update(work.named if kept.intersection(work.things) else ())
        return [work for work in works if kept.isdisjoint(work.things)]

    def paragraphs(self) -> list[list[Line]]:
        extras: dict[Deed, str] = {}
        written = self._written(extras)
        room = MOST_WORDS - _length(written)
        short = False  # of room for a myth, so that none is spent on Meddlers
        for deed, words in self._offers():
            if len(extras) >= _MOST_EXTRAS or (short and _is_of_meddlers(self._record, deed)):
                continue
            fits = word_count(words) - word_count(extras.get(deed, "")) <= room
            if fits and _length(longer := self._written(extras | {deed: words})) <= MOST_WORDS:
                extras[deed], written, room = words, longer, MOST_WORDS - _length(longer)
            short = short or (isinstance(deed, Tale) and deed.kind == "myth" and deed not in extras)
        return written

    def _offers(self) -> list[tuple[Deed, str]]:
        """What more could be said, the worthiest first. A later offer for a deed replaces an earlier one."""
        record, weight = self._record, self._weight
        matters: dict[int, float] = {}
        for deed in record.deeds:
            matters |= {id: max(matters.get(id, 0), weight[deed]) for id in deed.things[:3]}
        offers: list[tuple[float, Deed, str]] = []
        # A curse or a gift is nothing without the words that say what it does.
        greatness = {
            id: 10 if making.kind in BESTOWED and not making.words else min(10, making.cost / 4)
            for making in record.deeds
            if isinstance(making, Making)
            for id in making.things
        }
        for deed in record.deeds:
            about = max((matters[id] * 0.6 + greatness.get(id, 0) for id in deed.things[:3]), default=6)
            if isinstance(deed, Tale) and (deed.kind == "telling" or deed in self._woven):
                worth = {"telling": 60, "myth": 12, "flaw": 6, "description": 8, "note": 3}.get(deed.kind, 0) + about
                for more, words in enumerate(excerpts(deed)):
                    dear = word_count(words) / (3 if deed.kind == "telling" else 6) + (4 if is_chatty(words) else 0)
                    offers.append((worth - dear - (30 if more else 0) - more / 100, deed, words))
            elif isinstance(deed, Making) and deed.words and deed.kind != "decree":
                offers.append((20 + about - word_count(deed.words) / 5, deed, deed.words))
            elif _is_extra(deed):
                offers.append((weight[deed] * 2.5, deed, "."))
            elif isinstance(deed, Struggle) and (deed.meddlers or deed.allies):
                offers.append((about / 4, deed, "."))
        for rank, old in enumerate(self._recalled.values()):
            offers.append((30 - 6 * rank, old, "."))
        return [(deed, words) for _, deed, words in sorted(offers, key=lambda offer: -offer[0])][: 4 * _MOST_EXTRAS]

    def _recollections(self) -> dict[Deed | None, Struggle | Tie]:
        """What the weightiest threads take up from the last era, by the deed that each opens with."""
        record, anchor = self._record, self._weaver.anchor
        past = [
            old
            for old in record.past
            if isinstance(old, Tie) or outcome(record, old, "future" if old.prophecy else "perfect")
        ]
        closed = {deed.things[0] for deed in record.deeds if isinstance(deed, Fate)}
        past = [old for old in past if not (isinstance(old, Struggle) and old.prophecy and old.things[-1] in closed)]
        found: dict[Deed | None, Struggle | Tie] = {}
        for thread in sorted(self._periods[0][1], key=lambda thread: -max(map(self._weight.__getitem__, thread))):
            done = [deed for deed in thread if not (isinstance(deed, Struggle) and deed.prophecy)]
            homes, things = {anchor(id) for d in done for id in d.things[:1]}, {id for d in done for id in d.things}
            fitting = [
                old for old in past if old.things and (anchor(old.things[0]) in homes or old.things[0] in things)
            ]
            if fitting and len(found) < _RECALLED:
                found[thread[0]] = fitting[-1]
                past.remove(fitting[-1])
        if past and not found:
            found[None] = past[-1]
        return found

    def _written(self, extras: Extras) -> list[list[Line]]:
        record, voice = self._record, self._voice()
        wording = Wording(record, voice, extras)
        recalled = {at: old for at, old in self._recalled.items() if old in extras}
        paragraphs = [[Line(self._opening(voice))]]
        if old := recalled.get(None):
            wording.recall(old, paragraphs[0])

        def begin(longer_than: int) -> None:
            if _length(paragraphs[-1:]) > longer_than:
                paragraphs.append([])
                wording.new_paragraph()

        for at, (opener, threads) in enumerate(self._periods):
            if opener and (opener in extras or not isinstance(opener, Tale)):
                begin(_PARAGRAPH[0] // 2)
                wording.tell(opener, paragraphs[-1])
            for index, thread in enumerate(threads):
                told = [deed for deed in thread if deed in extras or not _is_extra(deed)]
                if told and (index or not opener) and not (opener and len(told) == 1):
                    begin(_PARAGRAPH[0])
                if told and (old := recalled.get(thread[0])):
                    begin(0 if index else _PARAGRAPH[0])
                    wording.recall(old, paragraphs[-1])
                for deed in told:
                    if not isinstance(deed, Tale | Fate):
                        begin(_PARAGRAPH[1])
                    wording.tell(deed, paragraphs[-1])
            if not at and self._lesser:
                begin(0)
                paragraphs[-1] += self._gathered(voice)
        if not record.deeds:
            paragraphs[-1].append(Line(voice.say("quiet", **self._times)))
        paragraphs[-1].append(Line(self._ending(voice)))
        return paragraphs

    def _gathered(self, voice: Voice) -> Iterator[Line]:
        works: dict[str, list[Making]] = {}
        for making in self._lesser:
            works.setdefault("" if making.role == "gm" else making.maker, []).append(making)
        yield Line(voice.say("plenty"), tuple(self._lesser))
        for maker, makings in works.items():
            told = voice.say("works" if maker else "arose", maker=every([maker]), things=catalogue(makings, terse=True))
            yield Line(told, tuple(makings))

    def _opening(self, voice: Voice) -> str:
        record = self._record
        words = {"gods": every(name for name, _ in record.gods), "old": every(record.inherited[:3]), **self._times}
        if record.era == 1:
            return voice.say("dawn_old" if record.inherited else "dawn", **words)
        return voice.say("dawn_dated" if record.years[0] else "dawn_later", year=f"{record.years[0]:,}", **words)

    def _ending(self, voice: Voice) -> str:
        record = self._record
        victory = f"{voice.say('victory', winners=every(record.winners))} " if record.winners else ""
        return victory + voice.say("end_of_all" if record.last else "end", **self._times)

    def title(self) -> str:
        """From the weightiest deed that can give one."""
        deeds = sorted(self._record.deeds, key=lambda deed: -self._weight[deed])
        occasion, name = next(filter(None, map(self._title_of, deeds)), ("quiet" if not deeds else "strife", ""))
        return self._voice().say(f"title_{occasion}", name=every([name]))

    def _title_of(self, deed: Deed) -> tuple[str, str] | None:
        if (id := fallen(self._record, deed)) is not None and self._record.subjects[id].kind != "decree":
            return "fall", self._record.subjects[id].name
        match deed:
            case Making(names=[name, *_]):
                return "age" if deed.is_age else "made", name
            case Struggle(twisted=True):
                return "twisted", deed.over
            case Struggle(prophecy=name) if name:
                return "foretold", name
            case Struggle() if (told := outcome(self._record, deed)) and word_count(told) <= _TITLE_WORDS:
                return "outcome", re.sub(r"[\w'’]+", lambda w: w[0] if _stays_low(w[0]) else capital(w[0]), told)
            case Fate(fate="came true") | Coming():
                return "made", deed.name
            case Battle():
                return "feud" if deed.between_gods else "fight", every(deed.attackers[:1] + deed.defenders[:1])
            case Tie(kind="at war with", ended=False):
                return "war", every(deed.subjects[:1] + deed.objects[:1])
        return None


def _stays_low(word: str) -> bool:
    return word in ("a", "an", "the", "and", "but", "or", "of", "to", "in", "on", "at", "by", "for")


def _is_of_meddlers(record: Record, deed: Deed) -> bool:
    is_story = isinstance(deed, Tale) and deed.kind in ("origin", "deed")
    return is_story or (isinstance(deed, Struggle) and deed not in record.past)


def _is_extra(deed: Deed) -> bool:
    return isinstance(deed, Tale | Tie) or (isinstance(deed, Making) and deed.kind == "entry")
