"""Judges by shared words whether the facts bear a sentence out. It can only doubt, so nothing is cut on its word."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from companion.advisor.chronicle.facts import FORETOLD
from companion.advisor.chronicle.mentions import Mentions
from companion.advisor.sentences import sentences
from companion.english.inflection import is_small, stems
from companion.english.tokens import words_of
from companion.shipped import shipped

Term = int | str  # one of the era's names, or the sense of a word

_WHERE = re.compile(r"\b(?:in|from|to|through|under|on|at)\b")
_MUTUAL = ("war", "peace")
_LOOKS_AHEAD = re.compile(r"(?i)\b(?:would|will|shall|fore\w+|prophe\w+|promis\w+|yet to|one day)\b")


@cache
def _lexicon() -> tuple[dict[str, str], frozenset[str], frozenset[str]]:
    """Each word's kind of event, the words that tell of nothing, and the kinds that always need a fact."""
    data = tomllib.loads(shipped("data", "chronicle_words.toml").read_text("utf-8"))
    kinds = {word: kind for kind, words in data["events"].items() for word in words.split()}
    return kinds, frozenset(data["words"]["colour"].split()), frozenset(data["words"]["grave"].split())


@lru_cache(maxsize=8192)
def sense(word: str) -> str:
    """Returns what a word shares with its other forms and near synonyms. Empty if it tells of nothing."""
    kinds, colour, _ = _lexicon()
    forms = sorted(stems(word), key=lambda form: (len(form), form))
    if kind := next((kinds[form] for form in (word, *forms) if form in kinds), ""):
        return kind
    return "" if is_small(word) or len(word) < 3 or not colour.isdisjoint((word, *forms)) else forms[0]


class _Fact(NamedTuple):
    terms: frozenset[Term]
    foretold: frozenset[Term]  # those that only a prophecy holds
    acts: frozenset[tuple[int, str, int]]  # who did what to whom


class Support:
    def __init__(self, names: Sequence[str], facts: Iterable[str]) -> None:
        self._mentions = Mentions(enumerate(names))
        self._facts = [self._read(fact) for fact in facts]

    def terms(self, text: str) -> list[Term]:
        """Returns a text's names and telling words, in order."""
        found: list[Term] = [sense(word) for word in words_of(text)]
        for start, end, name in self._mentions.spans(text):
            found[start:end] = [name, *[""] * (end - start - 1)]
        return [term for term in found if term != ""]

    def _read(self, fact: str) -> _Fact:
        done, _, foretold = fact.partition(FORETOLD)
        acts = frozenset(act for sentence in sentences(done) for act in self._acts(sentence))
        return _Fact(frozenset(self.terms(done)), frozenset(self.terms(foretold)), acts)

    def _acts(self, sentence: str) -> Iterator[tuple[int, str, int]]:
        """Each name, single deed and name in a row, as in "Orun made the Shingle"."""
        for clause in re.split(r"[,;:—]|\b(?:and|by|was|were|whom?|which|of)\b|['’]s\b", sentence):
            match self.terms(clause)[:3]:
                case [int(doer), str(deed), int(other)] if not _WHERE.search(clause):
                    yield doer, deed, other

    def behind(self, sentence: str) -> list[int]:
        """Returns the places of the few facts, the setting aside, that account for most of a sentence."""
        left, found = set(self.terms(sentence)), list[int]()
        while True:
            shared, at = max((len(left & (f.terms | f.foretold)), -at) for at, f in enumerate(self._facts) if at)
            if shared < (2 if found else 1):
                return found
            found.append(-at)
            left -= self._facts[-at].terms | self._facts[-at].foretold

    def doubts(self, sentence: str) -> bool:
        """Whether a sentence has a name do what the facts give to another, or says what they have no words for."""
        acts = frozenset().union(*(fact.acts for fact in self._facts))
        for doer, deed, other in self._acts(sentence):
            is_reversed = (other, deed, doer) in acts and (doer, deed, other) not in acts and deed not in _MUTUAL
            if is_reversed or not any({doer, other} <= fact.terms | fact.foretold for fact in self._facts):
                return True
        terms = self.terms(sentence)
        words, unknown = {term for term in terms if isinstance(term, str)}, set[Term]()
        for clause in re.split(r"[;:]|, (?:and|but|yet|so|until|while) ", sentence):
            unknown |= words.intersection(self.terms(clause)) - self._known(clause, sentence)
        is_curt = len(words) <= 2 and len(words) < len(terms) <= 4  # in "Orun lost his crown", each word is a claim
        return bool(unknown and (is_curt or unknown & _lexicon()[2] or 2 * len(unknown) > len(words)))

    def _known(self, clause: str, sentence: str) -> frozenset[Term]:
        """The terms of the facts about those whom a clause names. With no name, or a "he" or "they", of all facts."""
        ahead, names = _LOOKS_AHEAD.search(sentence), self._mentions.of(clause)
        loose = not names or re.search(r"(?i)\b(?:he|she|they|it)\b", clause)
        facts = (fact.terms | fact.foretold if ahead else fact.terms for fact in self._facts)
        return frozenset[Term]().union(*(fact for fact in facts if loose or fact.intersection(names)))

    def tells(self, sentence: str, untellable: str) -> bool:
        """Whether a sentence holds, close together, nearly all of something untellable that the facts do not say."""
        wanted, terms = set(self.terms(untellable)), self.terms(sentence)
        runs = (wanted.intersection(terms[at : at + len(wanted) + 1]) for at in range(len(terms)))
        shared = max(runs, key=len, default=set())
        words = {term for term in shared if isinstance(term, str)}
        return len(shared) >= max(2, 0.75 * len(wanted)) and 3 * len(words - self._known(sentence, sentence)) >= max(
            1, len(words)
        )
