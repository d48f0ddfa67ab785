"""Walks a phrase's tree along a sentence, keeping the few cheapest ways through."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from companion.english.numbers import read_number
from companion.english.tokens import HESITATIONS, between, tokenize, words_of
from companion.nlu.frames import Slot
from companion.nlu.grammar.notation import FREE_SLOTS, NAME_SLOTS, Blank, Chain, Choice, Node, Tag, grammar
from companion.nlu.lexicon.names import Vocabulary

_BEAM = 6  # ways to one word
_MOST_REPEATS = 24
_LONGEST_KNOWN, _LONGEST_NAME = 12, 30  # words
_LONGEST_COMMON_NAME = 3  # words in a plain name that has no capitals
_FREE, _PASSED_OVER, _ALIAS, _IN_A_NAME = 1.0, 0.01, 0.1, 5.0  # costs; the first is for each free word
_JOINERS = frozenset({"the", "of", "and", "a", "an", "in", "on", "for", "to", "de", "s", "with", "from", "upon"})
_SYMBOL = re.compile(r"[<>\[\]{}\\|=_*]")
_SPEAKERS_OWN = frozenset(
    {"i", "we", "me", "you", "my", "our", "it", "that", "this", "what", "who", "he", "she", "they"}
)


class Fill(NamedTuple):
    """One way in which a sentence can go on from a word."""

    end: int
    cost: float = 0.0
    words: str = ""
    start: int = -1  # in characters
    is_plain: bool = True


class Path(NamedTuple):
    """One way through a pattern. It is not plain if its free words may hide more than the pattern allows for."""

    at: int = 0
    cost: float = 0.0
    slots: tuple[Slot, ...] = ()
    is_plain: bool = True


class Sentence:
    """A sentence, and the ways in which each word or slot can come next.

    Free words are not plain if they hold the wake word, nor is a clause that holds a ``telling`` word.
    """

    def __init__(self, text: str, vocabulary: Vocabulary, wake_word: str = "", telling: Iterable[str] = ()) -> None:
        self.text, self.tokens = text, tokenize(text)
        self.words = [token.word for token in self.tokens]
        self._written = [text[token.start : token.end] for token in self.tokens]
        self._vocabulary, self._wake_word = vocabulary, frozenset(words_of(wake_word)[-1:])
        self._telling = HESITATIONS | self._wake_word | set(telling)
        self._found: dict[tuple[str | Blank, int], list[Fill]] = {}

    def onward(self, at: int) -> Iterator[int]:
        """Yields this place, and those beyond any fillers."""
        yield at
        while at < len(self.words) and self.words[at] in grammar().fillers:
            yield (at := at + 1)

    def fills(self, part: str | Blank, at: int) -> list[Fill]:
        part = Blank(part.holds, "") if isinstance(part, Blank) else part
        if (part, at) not in self._found:
            is_free = isinstance(part, Blank) and part.holds in FREE_SLOTS
            self._found[part, at] = [
                fill._replace(cost=fill.cost + _PASSED_OVER * (first - at))
                for first in self.onward(at)
                if first < len(self.words) and (first == at or not is_free or self.tokens[first - 1].ends_clause)
                for fill in (self._word(part, first) if isinstance(part, str) else self._slot(part.holds, first))
            ]
        return self._found[part, at]

    def _word(self, word: str, at: int) -> Iterator[Fill]:
        for cost, form in enumerate((word, *grammar().homophones.get(word, ()))):
            if self.words[at : (end := at + 1 + form.count(" "))] == form.split():
                yield Fill(end, cost * _ALIAS)

    def _fill(self, first: int, last: int, cost: float, is_plain: bool = True) -> Fill:
        words = between(self.text, self.tokens, first, last)
        return Fill(last, cost, words, self.text.index(words, max(0, self.tokens[first].start - 1)), is_plain)

    def _slot(self, holds: str, at: int) -> Iterator[Fill]:
        if holds in FREE_SLOTS:
            yield from self._free(holds, at)
        elif holds == "number":
            if number := read_number(self.words, at):
                titled = at and self._written[at].istitle() and "points" not in self.words[number[0] :]
                yield self._fill(at, number[0], _IN_A_NAME * bool(titled))  # Room for One has no price in it
        else:
            for last in range(at + 1, min(at + _LONGEST_KNOWN, len(self.words)) + 1):
                for name in self._vocabulary.exactly(holds, " ".join(self._written[at:last]))[:1]:
                    yield self._fill(at, last, _ALIAS * name.is_alias)

    def _free(self, holds: str, first: int) -> Iterator[Fill]:
        before, size = self.tokens[first - 1], len(self.words)
        if first and before.gap in ("'", "’"):
            return
        if holds == "rest":
            if before.word in ("to", "as", "say", "read", "how") or before.gap.strip(' "“') in (":", ","):
                start = self.tokens[first].start - (before.gap[-1] in '"“')
                yield Fill(size, _FREE * (size - first), self.text[start:].strip(), start)
            return
        ends = range(first + 1, min(first + _LONGEST_NAME, size) + 1)
        for last in ends if holds in NAME_SLOTS or ends[-1] == size else chain(ends, [size]):
            if self._may_end(last):
                yield self._fill(first, last, _FREE * (last - first), self._is_plain(holds, first, last))

    def _may_end(self, last: int) -> bool:
        """Free words end neither inside a word, nor before a filler that may be theirs, as in "the Deep Well"."""
        token, following = self.tokens[last - 1], "".join(self.words[last : last + 1])
        if following and token.gap in ("'", "’", "-"):
            return False
        return token.ends_clause or following not in grammar().fillers - HESITATIONS - {"please", "thanks"}

    def _is_plain(self, holds: str, first: int, last: int) -> bool:
        """A plain name has capitals throughout, or is a few words with none. Plain text is one clause."""
        words, written = self.words[first:last], self._written[first:last]
        unbroken = not any(token.ends_clause for token in self.tokens[first : last - 1])
        if holds == "text":
            return unbroken and self._telling.isdisjoint(words)
        if holds not in NAME_SLOTS:
            return self._wake_word.isdisjoint(words)
        if _SYMBOL.search(between(self.text, self.tokens, first, last)):
            return True  # nobody says these, so the name was typed as it is meant
        telling = [word for word in written if word.lower() not in _JOINERS]
        if not telling or written[-1] in _JOINERS or words[0] in _SPEAKERS_OWN or not HESITATIONS.isdisjoint(words):
            return False
        if not any(word[0].islower() for word in telling):
            return unbroken or self._telling.isdisjoint(words)
        short = len(words) - (words[0] == "the") <= _LONGEST_COMMON_NAME and _JOINERS.isdisjoint(words[1:])
        common = holds == "name" and re.search("[A-Z]", "".join(telling)) is None
        return common and short and unbroken and self._telling.isdisjoint(words)


def walk(node: Node, sentence: Sentence, paths: list[Path]) -> list[Path]:
    """Returns the ways in which the paths can go on through a pattern's tree."""
    if isinstance(node, str | Blank):
        return _cheapest([_taking(path, node, fill) for path in paths for fill in sentence.fills(node, path.at)])
    if isinstance(node, Chain):
        for part in node.nodes:
            if not (paths := walk(part, sentence, paths)):
                break
        return paths
    if isinstance(node, Choice):
        return _cheapest([path for option in node.nodes for path in walk(option, sentence, paths)])
    if isinstance(node, Tag):
        return [path._replace(slots=(*path.slots, Slot(node.label, node.value))) for path in paths]
    found = list(paths)
    for _ in range(_MOST_REPEATS):
        if not (paths := walk(node.node, sentence, paths)):
            break
        found += paths
    return _cheapest(found)


def finish(sentence: Sentence, paths: list[Path]) -> list[Path]:
    """Returns those of the paths that reach the sentence's end, but for any last fillers."""
    return [path for path in paths if len(sentence.words) in sentence.onward(path.at)]


def _taking(path: Path, part: str | Blank, fill: Fill) -> Path:
    slots = (*path.slots, Slot(part.label, fill.words, fill.start)) if isinstance(part, Blank) else path.slots
    return Path(fill.end, path.cost + fill.cost, slots, path.is_plain and fill.is_plain)


def _cheapest(paths: list[Path]) -> list[Path]:
    """Paths that have reached different words do not compete, or long free text could never be kept."""
    if len(paths) < 2:
        return paths
    kept: dict[int, dict[tuple[Slot, ...], Path]] = {}
    for path in sorted(paths, key=attrgetter("cost")):
        if len(rivals := kept.setdefault(path.at, {})) < _BEAM:
            rivals.setdefault(path.slots, path)
    return [path for rivals in kept.values() for path in rivals.values()]
