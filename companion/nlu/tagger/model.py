"""Runs the tagger over a speaker turn."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from companion.english.tokens import Token, tokenize, words_of
from companion.models.encoder import Encoder, Floats
from companion.nlu.frames import Frame
from companion.nlu.lexicon.lookup import DETERMINERS
from companion.nlu.lexicon.names import Lexicon
from companion.nlu.tagger.clauses import with_whole_clauses
from companion.nlu.tagger.decoding import CALL, Labels, Scores, frames_from, pointed_at, scores_from
from companion.nlu.tagger.features import Awaiting, Known, Word, features, words_from
from companion.nlu.wake import wake_words_in
from companion.shipped import shipped

_WINDOW = 90  # words that are read at once; at most five pieces each, they fit the encoder
_LEAD_IN = 45  # words of a story that are read again, for the names in them
_LONGEST_NAME = 6  # words
_KNOWN_AS = {
    "god": Known.GOD,
    "deity": Known.GOD,
    "shadow": Known.SHADOW,
    "meddler": Known.MEDDLER,
    "thing": Known.THING,
}
_CALL = Word("Scribe", ", ")  # the wake word of the lines that it was fitted on
_GUESSING = 0.05  # the weight of talk, when a best guess is wanted


class Tagged(NamedTuple):
    frames: list[Frame]
    guesses: list[Frame]  # where there are no frames, the moves that came nearest
    calls: list[int]  # the places, in characters, where the wake word is a call


class Deed(NamedTuple):
    """A move of a story. Its parties are how likely each word is to name them, by the word's place in characters."""

    frame: Frame
    subject: dict[int, float]
    other: dict[int, float]


class Tagger:
    def __init__(self, base: Path) -> None:
        self._encoder = Encoder(base, shipped("data", "reader.npz"))
        own = self._encoder.own
        self._weight, self._bias = (own[f"output.{part}"].astype(np.float32) for part in ("weight", "bias"))
        self.labels = Labels(own["variants"].tolist(), own["slots"].tolist(), own["allowed"])
        self._logits = lru_cache(maxsize=64)(self._read)  # a spoken line is read in each pause, and again at its end

    def tag(self, text: str, awaiting: Awaiting, lexicon: Lexicon, *, called: bool = False) -> Tagged:
        """Finds the moves and calls in a text. If it is ``called``, it is read as though the wake word came first."""
        tokens = tokenize(text)
        if not tokens:
            return Tagged([], [], [])
        words = words_from(text, tokens, _known(text, tokens, lexicon))
        wake_words = wake_words_in(tokens, lexicon.state.setup.wake_word) if awaiting != "story" else []
        words = _with_our_wake_word(words, wake_words, len(words_of(lexicon.state.setup.wake_word)))
        scores = self._scores(words, tokens, awaiting, called=called and not wake_words)
        is_call = scores.tags[:, self.labels.tag(CALL)] > 0.5
        stops = [tokens[at].start for at in wake_words]
        frames = with_whole_clauses(frames_from(text, tokens, scores, self.labels), text, tokens, stops)
        guesses = [] if frames else frames_from(text, tokens, scores, self.labels, _GUESSING)
        return Tagged(frames, guesses, [tokens[at].start for at in wake_words if is_call[at]])

    def deeds_in(self, story: str, lexicon: Lexicon) -> Iterator[Deed]:
        """Yields the moves of a story of any length. Each part is read after the sentences that lead up to it."""
        tokens, done = tokenize(story), 0
        words = words_from(story, tokens, _known(story, tokens, lexicon))
        for first, last in _windows(tokens, _LEAD_IN):
            own = tokens[first:last]
            scores = self._scores(words[first:last], own, "story", called=False)
            for frame in (frame for frame in frames_from(story, own, scores, self.labels) if frame.start >= done):
                inside = [at for at, token in enumerate(own) if frame.start <= token.start < frame.end]
                starts = [token.start for token in own]
                yield Deed(frame, *(dict(zip(starts, row, strict=True)) for row in pointed_at(inside, scores).tolist()))
            done = own[-1].end

    def variants_of(self, text: str, intent: str) -> dict[str, float]:
        """Returns the probability of each of an intent's variants, were the whole text a move of that intent."""
        tokens = tokenize(text)[:_WINDOW]
        words = words_from(text, tokens, [Known.NOTHING] * len(tokens))
        shares = self._scores(words, tokens, "play", called=True).variants.sum(axis=0)
        own = {name: float(share) for name, share in zip(self.labels.variants, shares, strict=True)}
        own = {name.partition(":")[2]: share for name, share in own.items() if name.startswith(f"{intent}:")}
        return {name: share / sum(own.values()) for name, share in own.items()}

    def _scores(self, words: Sequence[Word], tokens: Sequence[Token], awaiting: Awaiting, *, called: bool) -> Scores:
        lead = (_CALL,) if called else ()
        parts = [self._logits((*lead, *words[a:b]), awaiting)[len(lead) :] for a, b in _windows(tokens)]
        return scores_from(np.concatenate(parts), self.labels)

    def _read(self, words: tuple[Word, ...], awaiting: Awaiting) -> Floats:
        ids, types, firsts = features(words, awaiting, self._encoder.tokenizer)
        return np.asarray(self._encoder.encode(ids, types)[firsts] @ self._weight + self._bias)


def _with_our_wake_word(words: list[Word], places: Sequence[int], size: int) -> list[Word]:
    """The table's wake word is read as "Scribe", and a "Scribe" that is not the table's as another noun."""
    ours = {at + step for at in places for step in range(size)}
    for at, word in enumerate(words):
        if at in ours:
            written = "scribe" if word.written.islower() else _CALL.written
            words[at] = Word(written, word.gap if at - size + 1 in places else ", ")
        elif word.written.lower() == "scribe":
            words[at] = word._replace(written="clerk")
    return words


def _windows(tokens: Sequence[Token], overlap: int = 0) -> Iterator[tuple[int, int]]:
    """Cuts a long text after whole sentences, where it can. Each window repeats at most ``overlap`` words."""
    first = last = 0
    while len(tokens) - first > _WINDOW:
        ends = (at for at in range(first + _WINDOW, last + 1, -1) if tokens[at - 1].ends_sentence)
        yield first, (last := next(ends, first + _WINDOW))
        first = next((at for at in range(max(first + 1, last - overlap), last) if tokens[at - 1].ends_sentence), last)
    if tokens:
        yield first, len(tokens)


def _known(text: str, tokens: Sequence[Token], lexicon: Lexicon) -> list[Known]:
    """What each word is known as. The longest name wins, and a part of a name counts only with its capital."""
    known, at = [Known.NOTHING] * len(tokens), 0
    while at < len(tokens):
        runs = (text[tokens[at].start : token.end] for token in tokens[at : at + _LONGEST_NAME])
        found = (
            (size, what)
            for size, run in reversed(list(enumerate(runs, start=1)))
            for slot, what in _KNOWN_AS.items()
            if any(not (name.is_alias and run.islower()) for name in lexicon.exactly(slot, run))
        )
        size, what = next(found, (1, Known.NOTHING))
        for each in range(at + (tokens[at].word in DETERMINERS), at + size):
            known[each] = what
        at += size
    return known
