"""Turns a marked line into the encoder's input and the labels that it should give."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from companion.english.tokens import Token, tokenize, words_of
from companion.nlu.tagger.decoding import CALL, TALK, Labels
from companion.nlu.tagger.features import Features, Known, features, words_from
from training.reader.marked import Line, Span
from training.reader.variation import GOD_SLOTS, THING_SLOTS

_SMALL = frozenset(
    {"the", "a", "an", "s", "my", "his", "her", "their", "our", "that", "this", "it", "them", "him", "i"}
)


class Party(NamedTuple):
    """Where one party of a story's move is named. All three are places of words, but for the role."""

    move: list[int]
    role: int  # 0 for the subject, 1 for the other party
    names: list[int]  # none for nobody


class Example(NamedTuple):
    features: Features
    variants: list[int]  # these three have a value for each word
    begins: list[int]
    tags: list[int]
    parties: list[Party]


def labels_of(lines: Sequence[Line]) -> Labels:
    """Every variant and slot in the lines. A variant can have any slot that its intent was seen with."""
    spans = [span for line in lines for span in line.spans]
    variants = [TALK, *sorted({span.variant for span in spans} - {TALK})]
    slots = [CALL, *sorted({span.slot for span in spans} - {""})]
    seen = {(span.variant.partition(":")[0], span.slot) for span in spans}
    allowed = [[slot == CALL or (variant.partition(":")[0], slot) in seen for slot in slots] for variant in variants]
    return Labels(variants, slots, np.array(allowed))


def _parties(spans: Sequence[Span], tokens: Sequence[Token]) -> Iterator[Party]:
    """``spans`` has each word's. A name that variation has spoilt gives nothing."""
    words = tuple(token.word for token in tokens)
    for move, sides in {span.move: span.names for span in spans if span.parties}.items():
        own = [at for at, span in enumerate(spans) if span.move == move]
        for role, names in enumerate(sides):
            yield from [] if names else [Party(own, role, [])]
            for name in map(words_of, names):
                starts = [at for at in range(len(words)) if words[at : at + len(name)] == name]
                yield from [Party(own, role, [at + step for at in starts for step in range(len(name))])] * bool(starts)


class Examples:
    """The lines belong to no game, so the names that a game would know are drawn by chance, by their parts."""

    def __init__(self, lines: Sequence[Line], labels: Labels, tokenizer: Any, chance: random.Random) -> None:
        self._labels, self._tokenizer, self._chance = labels, tokenizer, chance
        written = Counter(line.text[token.start : token.end] for line in lines for token in tokenize(line.text))
        self._everyday = {word for word, count in written.items() if word.islower() and count > 2}
        self._everyday |= {word.lower() for word, count in written.items() if count > 40}  # "Okay", "Shadow"

    def of(self, line: Line) -> Example:
        text, tokens = line.text, tokenize(line.text)
        owners = [at for at, span in enumerate(line.spans) for _ in span.text]
        places = [owners[token.start] for token in tokens]
        known_as = [self._known(line.spans, at) for at in range(len(line.spans))]
        known, variants, begins, tags = [], [], [], []
        for at, (token, place) in enumerate(zip(tokens, places, strict=True)):
            span, written = line.spans[place], text[token.start : token.end]
            variants.append(self._labels.variants.index(span.variant))
            begins.append(int(bool(span.move) and (not at or line.spans[places[at - 1]].move != span.move)))
            if written == "Scribe" and text[token.start - 1 : token.start] != "~" and line.awaiting != "story":
                tags.append(self._labels.tag(CALL))
            else:
                tags.append(
                    self._labels.tag(span.slot, inside=bool(at) and places[at - 1] == place) if span.slot else 0
                )
            opens = not at or tokens[at - 1].ends_sentence
            is_name = written[0].isupper() and not (opens and token.word in self._everyday)
            what, whole = known_as[place]
            named = (is_name or whole) and token.word not in {*_SMALL, "scribe", "gm", "god", "shadow"}
            known.append(what if named else Known.THING if self._is_known_by_chance(token.word) else Known.NOTHING)
        if line.awaiting == "story":  # a name is known throughout, or not at all
            first = {token.word: what for token, what in reversed(list(zip(tokens, known, strict=True)))}
            known = [first[token.word] for token in tokens]
        words = words_from(text, tokens, known)
        if text.replace("Scribe", "").islower() or self._chance.random() < 0.1:
            words = [word._replace(written="scribe") if word.written == "Scribe" else word for word in words]
        parties = list(_parties([line.spans[place] for place in places], tokens))
        return Example(features(words, line.awaiting, self._tokenizer), variants, begins, tags, parties)

    def _is_known_by_chance(self, word: str) -> bool:
        """A world may hold a thing called Rain, and then every "rain" is marked."""
        return len(word) > 3 and word != "scribe" and self._chance.random() < 0.015

    def _known(self, spans: Sequence[Span], at: int) -> tuple[Known, bool]:
        """What the names in one span are known as, and whether that goes for its lower-case words too."""
        span, luck = spans[at], self._chance.random()
        following = next((each.slot for each in spans[at + 1 : at + 2] if each.move == span.move), "")
        if span.slot == "meddler":
            return Known.MEDDLER if luck < 0.9 else Known.NOTHING, True
        if span.slot in GOD_SLOTS:
            shadow = span.variant.startswith("buy") and luck < 0.05
            return Known.SHADOW if shadow else Known.GOD if luck < 0.9 else Known.NOTHING, False
        if span.slot in (*THING_SLOTS, "value", "only", "except"):
            godly = span.variant in ("fight", "history:worships", "answer", "rest", "reward:give", "rename")
            share = 0.55 if span.variant.startswith("history") else 0.85
            whole = len(span.text.split()) <= 3 and self._chance.random() < 0.5
            if godly and luck < 0.35:
                return Known.GOD, False
            return Known.THING if luck < share else Known.NOTHING, whole
        if span.slot == "name":
            return Known.THING if luck < 0.05 else Known.NOTHING, False
        if not span.slot and following.startswith(("god_", "shadow_")) and luck < 0.9:
            return Known.GOD if following.startswith("god_") else Known.SHADOW, False
        anything = (Known.NOTHING, Known.GOD, Known.THING, Known.MEDDLER, Known.SHADOW)
        return self._chance.choices(anything, (25, 25 if span.slot else 45, 50 if span.slot else 25, 3, 2))[0], False
