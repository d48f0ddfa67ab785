"""Finds the texts that fit the sound best among those that a grammar allows.

Whisper left alone writes the likeliest English. Steered, it says how likely "Xochi rests" is, though it would have
written "such arrests".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from companion.speech.recognizer import Place
from companion.speech.whisper.clip import Clip, Tokens
from companion.speech.whisper.model import Whisper

_BEAM = 6  # texts of one length that are followed
_MOST_READINGS = 6  # of the same tokens; free words can be cut up in endless ways
_MOST_FOUND = 6
_MOST_WORK = 140  # tokens read
# In log probability.
_WIDTH = 10.0  # behind the best text of the same length
_MARGIN = 7.0  # behind the best whole text
_GAP, _RIVAL_GAP, _GAP_TOKEN = 0.5, 3.0, 0.5  # what free words cost, so that the grammar gets what it can explain
_TOKENS_CHARGED = 5
_LEFT_OUT = 0.35  # for each letter by which a text falls short
_FORGIVEN = 0.35  # the share of a name's improbability that is only its strangeness
_LONGEST_NAME = 10  # tokens
_PAUSES, _STOPS = (",", "..."), (".", "?", "!")


class _Spellings:
    """Words that have begun alike, by the token that comes next. A hundred names that open with "the" are one."""

    def __init__(self, words: Iterable[tuple[Tokens, str, Any]], forgiven: float) -> None:
        self.forgiven = forgiven
        self.ended: list[tuple[str, Any]] = []  # each word's meaning and way
        self._going_on: dict[int, list[tuple[Tokens, str, Any]]] = defaultdict(list)
        self._after: dict[int, _Spellings] = {}
        for tokens, meaning, way in words:
            if tokens:
                self._going_on[tokens[0]].append((tokens[1:], meaning, way))
            else:
                self.ended.append((meaning, way))
        self.tokens = np.array(list(self._going_on), np.intp)

    def after(self, token: int) -> "_Spellings":
        if token not in self._after:
            self._after[token] = _Spellings(self._going_on[token], self.forgiven)
        return self._after[token]


class Text(NamedTuple):
    tokens: Tokens
    odds: float  # the log probability of the tokens
    place: Place | None  # None in the talk that follows a command
    gist: tuple[str, ...] = ()  # the same for texts that differ only in spelling, stops or free words
    cost: float = 0.0
    owed: _Spellings | None = None  # the rest of a word
    free: int = 0  # tokens into free words
    naming: bool = False

    @property
    def score(self) -> float:
        return self.odds - self.cost


@lru_cache(maxsize=256)
def _next_words(model: Whisper, place: Place) -> list[_Spellings]:
    """The grammar's own words, and the invented names."""
    return [
        _Spellings(((model.piece(w[0]), w[1], w[2]) for w in place.words if w[3] == invented), _FORGIVEN * invented)
        for invented in (False, True)
    ]


class _Search:
    def __init__(self, clip: Clip, said: Tokens, floor: float, letters: float) -> None:
        self._clip, self._model, self._said, self._floor, self._letters = clip, clip.model, said, floor, letters
        self._stops = [self._model.piece(mark)[0] for mark in _STOPS]
        self._marks = self._stops + [self._model.piece(mark)[0] for mark in _PAUSES]
        self._by_length: dict[int, dict[Tokens, float]] = defaultdict(dict)
        self._by_gist: dict[object, float] = {}
        self._readings: Counter[Tokens] = Counter()
        self._best = -np.inf
        self._longest = clip.most_tokens - len(said)
        self.whole: dict[tuple[str, ...], Text] = {}

    def run(self, starts: Sequence[Place]) -> None:
        """Goes as far as it can on what the clip knows already, so that it asks the model as seldom as can be."""
        waiting = [Text((), 0, start) for start in starts]
        work = 0
        while (waiting := list(filter(self._is_worth, waiting))) and work < _MOST_WORK:
            asked = dict.fromkeys(self._said + text.tokens for text in waiting)
            self._clip.learn_ahead(asked)
            work += len(asked)
            ready, waiting = waiting, []
            while ready:
                onward = sorted((new for text in ready for new in self._onward(text)), key=lambda text: -text.score)
                ready = []
                for text in filter(self._admit, onward):
                    (ready if self._clip.knows(self._said + text.tokens) else waiting).append(text)

    def _key(self, text: Text) -> object:
        mark = text.tokens[-1:] if text.tokens and text.tokens[-1] in self._marks else ()
        return text.gist, text.place, text.owed, text.free, mark

    def _is_worth(self, text: Text) -> bool:
        score, peers = text.score, self._by_length[len(text.tokens)]
        if text.odds < self._floor or score < self._best - _MARGIN:
            return False
        if text.place is None and (alone := self.whole.get(text.gist[:-1])) and alone.score >= score:
            return False  # the same command fits better with no talk after it
        leaders = sorted(peers.values(), reverse=True)[:_BEAM]
        crowded_out = len(leaders) == _BEAM and peers.get(text.tokens, score) < leaders[-1]
        outdone = score < self._by_gist.get(self._key(text), -np.inf) or (leaders and score < leaders[0] - _WIDTH)
        return not (crowded_out or outdone)

    def _admit(self, text: Text) -> bool:
        if not self._is_worth(text) or len(text.tokens) > self._longest:
            return False
        crowded = not text.owed and self._readings[text.tokens] >= _MOST_READINGS
        if crowded or text.score <= self._by_gist.get(self._key(text), -np.inf):
            return False
        self._readings[text.tokens] += not text.owed
        peers = self._by_length[len(text.tokens)]
        peers[text.tokens] = max(text.score, peers.get(text.tokens, -np.inf))
        self._by_gist[self._key(text)] = text.score
        return True

    def _onward(self, text: Text) -> Iterator[Text]:
        odds, likeliest = self._clip.after(self._said + text.tokens)

        def taking(token: int) -> Text:
            return text._replace(tokens=(*text.tokens, token), odds=text.odds + float(odds[token]))

        last, place = text.tokens[-1] if text.tokens else None, text.place
        if text.owed and place:
            yield from self._spelling(text, place, [text.owed])
            return
        if text.tokens and (place is None or place.may_end):
            self._finish(text._replace(odds=text.odds + float(odds[self._model.end])))
        going_on = [token for token in likeliest if token != self._model.end]
        freely = next(token for token in going_on if token not in self._marks)
        if text.free and not (text.naming and text.free >= _LONGEST_NAME):
            yield taking(freely if text.naming else going_on[0])._replace(
                free=text.free + 1, cost=text.cost + _GAP_TOKEN * (text.free < _TOKENS_CHARGED)
            )
        if place is None:
            return
        if text.tokens and last not in self._marks and (text.naming or not text.free):
            yield from (taking(mark)._replace(free=0, naming=False) for mark in self._marks)
        gaps = [(naming, place.after(way)) for naming, way in place.gaps if not text.free]
        for naming, then in [*gaps, *[(False, None)] * (place.may_end and last in self._stops and not text.free)]:
            cost = text.cost + (_RIVAL_GAP if place.has_names or not then else _GAP) + _GAP_TOKEN
            yield taking(freely)._replace(place=then, gist=(*text.gist, "*"), cost=cost, free=1, naming=naming)
        yield from self._spelling(text, place, _next_words(self._model, place))

    def _spelling(self, text: Text, place: Place, kinds: Sequence[_Spellings]) -> Iterator[Text]:
        """Each word's next token."""
        odds = self._clip.after(self._said + text.tokens).odds
        chances = [odds[words.tokens].astype(np.float32) * (1 - words.forgiven) for words in kinds]
        best = max(each.max(initial=-np.inf) for each in chances)
        least = max(self._floor - text.odds, self._best - _MARGIN - text.score, best - _WIDTH)
        for words, each in zip(kinds, chances, strict=True):
            for token in words.tokens[each >= least].tolist():
                chance, rest = float(odds[token]), words.after(token)
                new = Text(
                    (*text.tokens, token), text.odds + chance, place, text.gist, text.cost + words.forgiven * chance
                )
                if len(rest.tokens):
                    yield new._replace(owed=rest)
                for meaning, way in rest.ended:
                    yield new._replace(place=place.after(way), gist=(*text.gist, meaning) if meaning else text.gist)

    def _finish(self, text: Text) -> None:
        text = text._replace(cost=text.cost + _LEFT_OUT * max(0, self._letters - len(self._model.text(text.tokens))))
        if text.odds >= self._floor and (text.gist not in self.whole or text.score > self.whole[text.gist].score):
            self.whole[text.gist] = text
            self._best = max(self._best, text.score)


def search(clip: Clip, starts: Sequence[Place], said: Tokens, floor: float, letters: float) -> list[Tokens]:
    """The best whole texts that may follow what was ``said``, none with a log probability under ``floor``."""
    found = _Search(clip, said, floor, letters)
    found.run(starts)
    ranked = sorted(found.whole.values(), key=lambda text: -text.score)
    return list(dict.fromkeys(text.tokens for text in ranked if text.score >= ranked[0].score - _MARGIN))[:_MOST_FOUND]
