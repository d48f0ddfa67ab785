"""Finding what a name means, however it is spelt, and finding names in the players' words."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process

from companion.english.phonetics import code
from companion.english.wording import name_key, unaccented
from companion.lore.wording.lines import Link

# Scripts without spaces are matched a character at a time; \w leaves out the vowel marks of others.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(
    rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff])+"
)
_NEAR = 76  # of 100
_PLAINLY_A_NAME = 7  # letters; a shorter word in lower case is taken for the common noun


class Match(NamedTuple):
    score: float
    link: Link


def search_words(text: str) -> list[str]:
    """Returns a text as the words that a search matches. In a script without spaces, each character is one."""
    return [unaccented(word) for word in _WORD.findall(text)]


def _bare(name: str) -> tuple[str, ...]:
    words = search_words(name)
    return tuple(words[1:] if words[:1] == ["the"] and len(words) > 1 else words)


def _stands_alone(words: list[re.Match[str]], at: int, any_case: bool) -> bool:
    """Whether a word is used as a name of its own, and is no part of some other: "the Stair", not "the Iron Stair"."""
    before, after = words[at - 1][0] if at else "", words[at + 1][0] if at + 1 < len(words) else ""
    if words[at][0].islower():
        return any_case and before.lower() == "the" and after != "of"
    joined = words[at].string[words[at - 1].end() : words[at].start()] == " " if at else False
    return not (joined and before[0].isupper() and before != "The" and at > 1)


class Names:
    """An index of a world's names, for looking one up and for finding them in a text.

    ``written`` names may stand in a text; ``spoken`` ones are only looked up. The first to claim a name keeps it.
    """

    def __init__(
        self, written: Iterable[tuple[str, Link]], spoken: Iterable[tuple[str, Link]], short: Iterable[tuple[str, Link]]
    ) -> None:
        """A ``short`` name is one word that stands for the whole in a text: "the League", "Kofi"."""
        written = list(written)
        self._known = [(name_key(name), name, link) for name, link in (*written, *spoken) if name]
        self._phrases: dict[tuple[str, ...], tuple[Link, bool]] = {}
        self._longest: dict[str, int] = {}
        for name, link in written:
            if words := _bare(name):
                self._phrases.setdefault(words, (link, re.sub("(?i)^the ", "", name)[:1].isupper()))
                self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))
        self._short: dict[str, Link | None] = {}  # none where two things share it
        for name, link in short:
            word = unaccented(name)
            self._short[word] = link if self._short.get(word, link) == link else None

    def matches(self, query: str) -> list[Match]:
        """Returns what a query may mean, best first: the name itself, near spellings, then names with its words."""
        key, words = name_key(query[:200]), set(_bare(query[:200]))
        if not key:
            return []
        single = key.removesuffix("s") if len(key) > 4 else key
        scores: dict[Link, float] = {}
        keys = [known for known, _, _ in self._known]
        for known, ratio, index in process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=50, limit=100):
            alike = known[0] == key[0] or ratio >= 60
            score = max(ratio, 80 + ratio / 10 if alike and code(known) == code(key) else 0)
            if score >= (_NEAR if len(key) > 4 else 75):
                link = self._known[index][2]
                scores[link] = max(score, scores.get(link, 0))
        for known, name, link in self._known:
            if single in known and known != key:
                whole = all({word, word.removesuffix("s")} & {*search_words(name)} for word in words)
                scores[link] = max((82 if whole else 60) + 5 * len(key) / len(known), scores.get(link, 0))
        return sorted((Match(score, link) for link, score in scores.items()), key=lambda match: -match.score)

    def find(self, query: str) -> list[Link]:
        """The one thing that a name means, or the few that it might."""
        matches = [match for match in self.matches(query) if match.score >= 75 or len(name_key(query)) > 3]
        if matches and matches[0].score == 100:
            exact = [match.link for match in matches if match.score == 100]
            return [link for link in exact if name_key(link.name) == name_key(query)] or exact
        return [match.link for match in matches if match.score > matches[0].score - 4]

    def spans(self, text: str, *, any_case: bool = False) -> Iterator[tuple[int, int, Link]]:
        """A short word in lower case is taken for the common noun, unless ``any_case`` is given."""
        found = list(_WORD.finditer(text))
        words = [word[0].lower() if word[0].isascii() else unaccented(word[0]) for word in found]
        careless, at = any_case or text[1:].islower(), 0
        while at < len(words):
            step = 1
            for length in range(min(self._longest.get(words[at], 0), len(words) - at), 0, -1):
                if not (named := self._phrases.get(tuple(words[at : at + length]))):
                    continue
                link, capitalised = named
                start, end = found[at].start(), found[at + length - 1].end()
                common = length == 1 and capitalised and text[start].islower() and end - start < _PLAINLY_A_NAME
                if not common or (careless and link.what != "meddler"):
                    yield start, end, link
                    step = length
                    break
            else:
                if (whole := self._short.get(words[at])) and _stands_alone(found, at, careless):
                    yield found[at].start(), found[at].end(), whole
            at += step

    def named_in(self, text: str, *, any_case: bool = False) -> list[Link]:
        return list(dict.fromkeys(link for _, _, link in self.spans(text, any_case=any_case)))
