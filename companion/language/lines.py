"""Two ways to lay a line before the grammar: as it is spelt, and as it sounds.

A position is a word's index in the first and a sound's in the second, so by sound the grammar's words may
cut across the written ones: "such arrests" is "Xochi rests".
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from companion.english.numbers import is_number, read_number
from companion.english.phonetics import code, codes
from companion.english.tokens import HESITATIONS, Token, between, tokenize
from companion.language.cast import Lexicon, Name, sounds_of
from companion.language.grammar import grammar
from companion.rules.wording import name_key

FREE_SLOTS = ("name", "proper", "text", "rest")
NEGATIONS = frozenset({"not", "no", "never", "don", "doesn", "won", "isn", "t", "nobody", "cannot"})
_SPEAKER = frozenset({"i", "we", "me"})  # never supplied, or a garbled name would be taken for the speaker
_SWALLOWED = frozenset({"a", "an", "the", "to", "of", "s", "and", "is", "in", "it"})
_ALIKE = frozenset({("end", "and"), ("in", "and")})  # unstressed, they are one sound
_NAMING = frozenset({"called", "named"})
_DANGLING = _NAMING | {"the", "a", "an", "and", "of", "for", "in", "to", "with", "it", "minus", "negative"}
_RESUMING = frozenset({"and", "but", "while", "whereas", "my", "to", "with", "in"})
_LONGEST_NAME, _LONGEST_KNOWN = 30, 12  # words, in a new name and in one that is looked up
_MOST_JOINTS = 40
_FREE = 0.15  # for each unit of sound in a new name or free text, so that the grammar gets what it can explain
_PASSED_OVER = 0.01
_TWIN = 0.05
_TITLED = 3.0  # Room for One has no price in it


class Fill(NamedTuple):
    """One way in which the line can go on from a position."""

    end: int
    cost: float = 0.0
    value: int | str = ""
    said: str = ""
    heard: str = ""  # the words that were taken for a name, where they differ from it
    error: float = 0.0  # the part of the cost that is mishearing
    comma: bool = False  # one follows it
    free: tuple[int, int] | None = None  # the characters that are free text


class Line(ABC):
    def __init__(self, text: str, cast: Lexicon, *, typed: bool = False) -> None:
        self.text, self.cast, self.typed = text, cast, typed
        self.tokens: list[Token] = tokenize(text)
        self.words = [token.word for token in self.tokens]
        self._sizes = list(accumulate((len("".join(codes(word))) or 1 for word in self.words), initial=0))
        self._starts = self._token_starts()
        self._token_at = {start: index for index, start in enumerate(self._starts)}
        self.end = self._starts[-1]
        self._commas = {end for token, end in zip(self.tokens, self._starts[1:], strict=True) if token.ends_clause}
        self._memo: dict[tuple[str, str, int], list[Fill]] = {}

    @property
    def size(self) -> int:
        return self._sizes[-1]

    @abstractmethod
    def _token_starts(self) -> list[int]: ...

    @abstractmethod
    def _word(self, word: str, at: int) -> Iterator[Fill]: ...

    @abstractmethod
    def _names(self, slot: str, at: int) -> Iterator[Fill]: ...

    @abstractmethod
    def allowance(self, at: int) -> float:
        """The most mishearing that a reading may have gathered by this position."""

    def onward(self, at: int) -> list[Fill]:
        """This position, and those beyond any fillers and stammers."""
        if (key := ("on", "", at)) not in self._memo:
            self._memo[key] = list(self._onward(at))
        return self._memo[key]

    def _onward(self, at: int) -> Iterator[Fill]:
        yield Fill(at)
        index, words = self._token_at.get(at, len(self.words)), self.words
        for skipped, i in enumerate(range(index, min(index + 6, len(words))), start=1):
            stammer = not is_number(words[i]) and words[i : i + 1] == words[i + 1 : i + 2]
            if not (words[i] in grammar().fillers or stammer):
                break
            yield Fill(self._starts[i + 1], _PASSED_OVER * skipped)

    def fills(self, slot: str, word: str, at: int) -> list[Fill]:
        """The ways in which a slot, or with no slot a word of the grammar, can come next."""
        if (found := self._memo.get((slot, word, at))) is None:
            found = self._memo[slot, word, at] = [
                fill._replace(cost=fill.cost + step.cost, comma=fill.end > at and fill.end in self._commas)
                for step in self.onward(at)
                if slot not in FREE_SLOTS or step.end == at or self._is_aside(self._token_at.get(step.end, 0) - 1)
                for fill in self._fills(slot, word, step.end)
            ]
        return found

    def _is_aside(self, index: int) -> bool:
        """Beside free text a filler may be a word of it, as in "the Deep Well". Commas and "um" say otherwise."""
        return self.words[index] in HESITATIONS or (
            self.words[index] in grammar().fillers and self.tokens[index].ends_clause
        )

    def _is_titled(self, index: int) -> bool:
        """It has a capital that no sentence gave it, so it is likely part of a name."""
        word = self.text[self.tokens[index].start : self.tokens[index].end]
        return index > 0 and word.istitle() and not self.tokens[index - 1].ends_clause

    def _may_end(self, last: int, is_name: bool) -> bool:
        token, following = self.tokens[last - 1], "".join(self.words[last : last + 1])
        titled = self._is_titled(last - 1) and token.word not in _NAMING | {"the"}  # the End of It
        if token.word in (HESITATIONS | _DANGLING if is_name else HESITATIONS) and not titled:
            return False
        if following and token.gap in ("'", "’", "-"):
            return False
        return token.ends_clause or following not in grammar().fillers - HESITATIONS - {"please", "thanks"}

    def _fills(self, slot: str, word: str, at: int) -> Iterator[Fill]:
        if not slot:
            return self._word(word, at)
        if slot in FREE_SLOTS:
            return self._free(slot, at)
        return chain(self._spelt(slot, at), self._names(slot, at))

    def _spelt(self, slot: str, at: int) -> Iterator[Fill]:
        first = self._token_at.get(at, len(self.words))
        if slot == "number":
            if number := read_number(self.words, first):
                end, value = number
                in_name = self.words[first - 1] == "for" and self._is_titled(first) and "points" not in self.words[end:]
                yield Fill(self._starts[end], _TITLED * in_name, value, between(self.text, self.tokens, first, end))
            return
        for last in range(first + 1, min(first + _LONGEST_KNOWN, len(self.words)) + 1):
            spoken = " ".join(self.words[first:last])
            for name in self.cast.spelt(slot, name_key(spoken)):
                article = "the " * (spoken.startswith("the ") and not name.shown.lower().startswith("the "))
                yield Fill(self._starts[last], name.cost, name.value, article + name.shown)
                for twin in () if self.typed else self.cast.twins(slot, name):
                    yield Fill(self._starts[last], name.cost + _TWIN, twin.value, twin.shown)

    def _free(self, slot: str, at: int) -> Iterator[Fill]:
        first, tokens = self._token_at.get(at, len(self.words)), self.tokens
        if first == len(tokens) or self.words[first] in HESITATIONS or (first and tokens[first - 1].gap in ("'", "’")):
            return
        start, is_name = tokens[first].start, slot in ("name", "proper")
        if slot == "rest":
            if self.words[first - 1] in ("to", "as", "say", "read", "how") or tokens[first - 1].gap.strip() in (
                ":",
                ",",
            ):
                start -= self.text[start - 1] in '"“'
                yield self._free_fill(first, len(tokens), self.text[start:].strip(), 0)
            return
        initial = self.text[tokens[min(first + (self.words[first] == "the"), len(tokens) - 1)].start]
        if (is_name and self.words[first] in _NAMING) or (slot == "proper" and not initial.isupper()):
            return
        if is_name and self.words[first - 1] == "named" and self.text.startswith("after ", start):
            return
        if slot == "proper" and tokens[first - 1].ends_sentence:  # every sentence has a capital
            return
        commas = joints = 0
        for last in range(first + 1, min(first + (_LONGEST_NAME if is_name else len(tokens)), len(tokens)) + 1):
            # Long text ends only where something could follow it, or reading it would be quadratic.
            worth_ending = last - first < _LONGEST_NAME or last >= len(tokens) - 1
            if not worth_ending and self.words[last] in _RESUMING:
                joints += 1
                worth_ending = joints <= _MOST_JOINTS
            if worth_ending and self._may_end(last, is_name):
                words = between(self.text, tokens, first, last)
                yield self._free_fill(first, last, words, commas * is_name + (slot == "proper"))
            commas += tokens[last - 1].ends_clause
            if tokens[last - 1].ends_sentence and (is_name or not self.typed):
                return

    def _free_fill(self, first: int, last: int, words: str, extra: float) -> Fill:
        cost = _FREE * (self._sizes[last] - self._sizes[first]) + extra
        return Fill(self._starts[last], cost, words, words, free=(self.tokens[first].start, self.tokens[last - 1].end))


class Spelt(Line):
    def _token_starts(self) -> list[int]:
        return list(range(len(self.words) + 1))

    def _word(self, word: str, at: int) -> Iterator[Fill]:
        if at < self.end and self.words[at] == word:
            yield Fill(at + 1, said=word)

    def _names(self, slot: str, at: int) -> Iterator[Fill]:
        return iter(())

    def allowance(self, at: int) -> float:
        return 0


class Sounded(Line):
    """``looseness`` is the share of a word or name that may be misheard."""

    def __init__(self, text: str, cast: Lexicon, looseness: float, *, typed: bool = False) -> None:
        super().__init__(text, cast, typed=typed)
        self._looseness = looseness
        self._sounds = [sound for word in self.words for sound in codes(word) or ("?",)]
        self._offsets = list(accumulate(map(len, self._sounds), initial=0))
        self._lists: dict[str, tuple[list[Name], list[str]]] = {}

    def _token_starts(self) -> list[int]:
        return list(accumulate((len(codes(word)) or 1 for word in self.words), initial=0))

    def allowance(self, at: int) -> float:
        return self._looseness * (self._looseness * 12 + 0.5 * self._offsets[at])

    def _spans(self, at: int, least: float, most: float) -> Iterator[tuple[int, str]]:
        span = ""
        for end in range(at + 1, self.end + 1):
            if not span or self._sounds[end - 1] != self._sounds[end - 2]:  # "and do" has one d
                span += self._sounds[end - 1]
            if len(span) > most:
                return
            if len(span) >= least:
                yield end, span

    def _fill(self, at: int, end: int, distance: int, said: str) -> Fill:
        """Sounding the same is a little worse than being written the same, and so is ending inside a word."""
        first, last = self._token_at.get(at), self._token_at.get(end)
        heard = " ".join(self.words[first:last]) if first is not None and last is not None else ""
        error = (
            (0 if (said, heard) in _ALIKE else distance)
            + 0.2 * (last is None)
            + 0.1 * (name_key(heard) != name_key(said))
        )
        return Fill(end, error, said=said, heard=heard, error=error)

    def _word(self, word: str, at: int) -> Iterator[Fill]:
        wanted = code(word)
        slack = int(self._looseness * len(wanted) + 0.5)
        if word in NEGATIONS or word in _SPEAKER or word in ("gm", "g", "m"):
            slack = 0
        elif word in _SWALLOWED:
            yield Fill(at, len(wanted), said=word, error=len(wanted))
        for end, span in self._spans(at, len(wanted) - slack, len(wanted) + slack):
            if (distance := Levenshtein.distance(wanted, span, score_cutoff=slack)) <= slack:
                yield self._fill(at, end, distance, word)

    def _names(self, slot: str, at: int) -> Iterator[Fill]:
        if slot not in self._lists:
            pairs = [(name, sound) for name in self.cast.names(slot).all for sound in sounds_of(slot, name)]
            self._lists[slot] = [name for name, _ in pairs], [sound for _, sound in pairs]
        names, sounds = self._lists[slot]
        first = self._token_at.get(at, len(self.words))
        if not names or (slot == "number" and read_number(self.words, first)):  # thirteen is not thirty
            return
        articles = [fill for fill in self._word("the", at) if fill.end > at] if slot in ("thing", "shadow") else []
        longest = max(map(len, sounds)) * (1 + self._looseness)
        for article in (Fill(at), *articles):
            for end, span in self._spans(article.end, 1, longest):
                near = process.extract(
                    span,
                    sounds,
                    scorer=Levenshtein.distance,
                    score_cutoff=int(len(span) * self._looseness) + 2,
                    limit=4,
                )
                for sound, distance, index in near:
                    name = names[index]
                    if distance <= self._looseness * len(sound) * (0.5 if name.cost or slot == "number" else 1):
                        fill = self._fill(article.end, end, int(distance), name.shown)
                        error = fill.error + article.error
                        yield fill._replace(cost=error + name.cost, value=name.value, error=error)
