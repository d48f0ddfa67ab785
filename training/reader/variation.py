"""Varies the marked lines anew for each pass, so that the tagger learns what they mean and not how each one looks."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import get_args

from companion.english.numbers import UNITS, in_words, read_number
from companion.nlu.tagger.features import Awaiting
from training.reader import rewording
from training.reader.marked import Line, Span
from training.reader.mishearing import Mishearing

GOD_SLOTS = ("who", "owner", "aye", "nay", "meddler", "player")
THING_SLOTS = (
    "thing", "target", "place", "people", "attacker", "defender", "receiver", "for_god", "for_shadow", "out", "subject",
    "object",
)  # fmt: skip
_AT_THE_TABLE: tuple[Awaiting, ...] = tuple(each for each in get_args(Awaiting) if each != "story")
_NAME = re.compile(r"(?:[Tt]he )?(?!(?:GM|I|My|His|Her|He|She|They|It|That|This|Every\w+|Shadow|God|The)\b)[A-Z][^,]*")
_AWAITING_A_REPLY: tuple[Awaiting, ...] = ("goal", "goal", "goal", "dice", "dice", "dice", "price", "question", "play")
_LONGEST_SPLICED, _LONGEST_STORY = 22, 90  # words
_TALES, _UNCALLED, _FALSE_CALLS, _NONSENSE = 300, 300, 600, 150  # near misses of each sort, in one pass


def _table(name: str) -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


def _pool(span: Span) -> str:
    """The name of the group of slots whose words can stand in for this one's, or nothing."""
    if span.slot.endswith("_goal"):
        return "goal"
    if span.slot in ("about", "text"):
        return f"{span.variant} {span.slot}"
    if not _NAME.fullmatch(span.text) or span.text.endswith("'s"):
        return ""
    if span.slot in GOD_SLOTS:
        return "god"
    return f"{span.variant} name" if span.slot == "name" else f"{span.slot}" if span.slot in THING_SLOTS else ""


def _last_names(line: Line) -> Iterator[tuple[str, str]]:
    """The last word of each name among a story's parties, after the pool of those that can stand in for it."""
    for span in {span.move: span for span in line.spans if span.parties}.values():
        for role, name in ((role, name) for role, names in enumerate(span.names) for name in names):
            shape = f"the {name}".lower() in line.text.lower(), len(name.split()) > 1
            yield f"{span.variant} {role} {shape}", name.split()[-1]


def _is_talk(line: Line) -> bool:
    """Whether a line is talk whatever is awaited. A short one may be an answer."""
    return line.awaiting != "story" and not (line.has_moves or line.has_a_call) and len(line.text.split()) > 4


class Variation:
    """``talk`` is further table talk, beside the lines that hold no move."""

    def __init__(self, lines: Sequence[Line], talk: Sequence[str], chance: random.Random) -> None:
        self._chance, self._nouns = chance, _table("nouns")
        self._mishearing = Mishearing(lines, _table("misheard"), chance)
        self._pools: dict[str, list[str]] = defaultdict(list)
        for span in (span for line in lines for span in line.spans):
            self._pools[_pool(span)].append(span.text)
        self._names = [name for pool, names in self._pools.items() if pool.endswith(" name") for name in names]
        short = [line for line in lines if len(line.text.split()) <= _LONGEST_SPLICED and line.awaiting == "play"]
        self._moves = [line for line in short if line.has_moves]
        self._talk = [line.text for line in short if not (line.has_moves or line.has_a_call)]
        self._talk += [line for line in talk if len(line.split()) <= _LONGEST_SPLICED]
        self._all_talk = [*talk, *(line.text for line in lines if _is_talk(line))]
        self._stories = [line for line in lines if line.awaiting == "story"]
        for pool, word in (each for line in self._stories for each in _last_names(line)):
            self._pools[pool].append(word)

    def of(self, line: Line) -> Line:
        chance = self._chance
        changes: list[tuple[float, Callable[[Line], Line]]] = [
            (0.01, lambda line: rewording.retracted(line, chance)),
            (0.1, self._with_another_move),
            (1, self._with_other_words),
            (0.07, lambda line: rewording.corrected(line, chance, self._like)),
            (0.025, lambda line: rewording.restarted(line, chance)),
            (0.03, lambda line: rewording.with_an_odd_number(line, chance)),
            (0.12, self._in_another_state),
            (0.15, self._with_talk),
        ]
        return self.as_heard(self._changed(line, changes))

    def as_heard(self, line: Line) -> Line:
        mishearing = self._mishearing
        changes = [
            (0.15, mishearing.with_usual_slips),
            (0.25, mishearing.with_like_words),
            (0.12, mishearing.with_other_stops),
            (0.25, mishearing.with_fewer_marks),
            (0.06, mishearing.unpunctuated),
        ]
        return self._changed(line, changes)

    def _changed(self, line: Line, changes: Sequence[tuple[float, Callable[[Line], Line]]]) -> Line:
        """Makes each change to its share of lines."""
        for share, change in changes:
            line = change(line) if self._chance.random() < share else line
        return line

    def near_misses(self) -> Iterator[Line]:
        """Yields lines that hold no move: talk while a reply is awaited, denied moves, false calls and nonsense."""
        chance = self._chance
        tales = [" ".join(line.text.split()[:_LONGEST_SPLICED]) for line in chance.sample(self._stories, _TALES)]
        uncalled = [re.sub(r",? ?Scribe,?", "", line.text).strip() for line in chance.sample(self._moves, _UNCALLED)]
        for text in (*self._all_talk, *tales):
            yield Line(chance.choice(_AWAITING_A_REPLY), (Span(text),))
        yield from (Line(chance.choice(("goal", "dice")), (Span(text),)) for text in uncalled if "want" not in text)
        for change, share in ((rewording.denied, 0.3), (rewording.reported, 0.03)):
            changed = (change(line, chance) for line in self._moves if chance.random() < share)
            yield from (line for line in changed if not line.has_moves)
        decoys = [text for text in self._all_talk if re.search("scry|scrib|crib", text.lower())]
        yield from map(self._mishearing.with_a_false_call, (*decoys, *chance.sample(self._all_talk, _FALSE_CALLS)))
        yield from (self._mishearing.with_a_false_call(text) for text in uncalled)
        for _ in range(_NONSENSE):
            words = (chance.choice(chance.choice(self._talk).split()) for _ in range(chance.randint(2, 6)))
            yield Line("play", (Span(f"Scribe, {' '.join(words).lower()}"),))

    def _like(self, span: Span) -> str:
        """Other words that could fill the same slot, if it holds a name."""
        return self._chance.choice(self._pools[pool]) if (pool := _pool(span)) else ""

    def _with_another_move(self, line: Line) -> Line:
        if not line.has_a_call or line.awaiting == "story" or re.search(r"myth|tell:", str(line)):
            return line
        other, lead = self._chance.choice(self._moves), self._chance.choice((None, "", "And ", "And then ", "Oh, and "))
        spans = [span._replace(move=span.move and span.move + 100) for span in other.spans]
        if lead is not None and spans[0].text == "Scribe, " and line.has_moves:
            spans[0] = Span(lead)
            if line.spans[-1].text == "." and self._chance.random() < 0.5:
                join = Span(self._chance.choice((" and ", ", and ", ", then ", ", ", " and then ")))
                return line._replace(spans=(*line.spans[:-1], join, *spans[1:]))
        return line._replace(spans=(*line.spans, Span(" "), *spans))

    def _with_other_words(self, line: Line) -> Line:
        if names := {word: pool for pool, word in _last_names(line)}:  # a story's must change wherever they stand
            new = {
                word: self._chance.choice(self._pools[pool])
                for word, pool in names.items()
                if self._chance.random() < 0.6
            }
            renamed = partial(re.sub, r"\w+", lambda found: new.get(found[0], found[0]))
            return line._replace(
                spans=tuple(
                    span._replace(text=renamed(span.text), parties=renamed(span.parties)) for span in line.spans
                )
            )
        return line._replace(spans=tuple(span._replace(text=self._other_words(span)) for span in line.spans))

    def _other_words(self, span: Span) -> str:
        pool, luck, kind = _pool(span), self._chance.random(), span.variant.removeprefix("buy:")
        if pool.endswith(" name") and luck < 0.15:
            return self._chance.choice(self._names)
        if pool and luck < (0.15 if pool.endswith(("about", "text")) else 0.45):
            words = self._chance.choice(self._pools[pool])
            return words.lower() if pool.endswith(" name") and luck > 0.41 else words
        if span.slot in ("noun", "name") and span.text.islower() and kind in self._nouns and luck < 0.25:
            noun = self._chance.choice(self._nouns[kind])
            return noun + "s" * (span.text.endswith("s") and not noun.endswith(("s", "y", "h")))
        if span.variant == "dice" and span.slot and span.text.lower() in UNITS[1:9] and luck > 0.5:
            face = self._chance.choice(UNITS[1:9])
            return face.title() if span.text.istitle() else face
        if span.slot and luck < 0.25 and (number := read_number([span.text.lower()], 0)):
            return span.text if span.text.lower() == "a" else in_words(number[1]) if luck < 0.05 else str(number[1])
        return span.text

    def _in_another_state(self, line: Line) -> Line:
        """A move that calls the companion can come at any time, and an awaited reply may call it too."""
        if line.awaiting in ("play", "telling") and line.has_a_call and line.has_moves:
            return line._replace(awaiting=self._chance.choice(_AT_THE_TABLE))
        if line.awaiting != "story" and line.has_moves and not line.has_a_call:
            return line._replace(spans=(Span("Scribe, "), *line.spans))
        return line

    def _with_talk(self, line: Line) -> Line:
        if line.awaiting == "story":
            other = self._chance.choice(self._stories)
            more = (span._replace(move=span.move and span.move + 100) for span in other.spans)
            fits = len(f"{line.text} {other.text}".split()) <= _LONGEST_STORY
            return line._replace(spans=(*line.spans, Span(" "), *more)) if fits else line
        talk = self._chance.choice(self._talk)
        if self._chance.random() < 0.35 or line.spans[-1].slot == "text" or "(text)}" in str(line):
            return line._replace(spans=(Span(f"{talk} "), *line.spans))
        return line._replace(spans=(*line.spans, Span(f" {talk}")))
