"""Finds the names in a model's sentence that the era lacks, and mends those that are only misspelt."""

import re
from collections.abc import Iterable
from functools import cache

from rapidfuzz.distance import OSA

from companion.english.inflection import lemmas, stems
from companion.english.wording import unaccented
from companion.shipped import shipped

_WORD = re.compile(r"[^\W\d_]+")
_OPENS = re.compile(r"(?:^|[.!?…:;—\"“‘(]|\s')[\s\"”’')]*$")
_COMMON_ENDING = re.compile(r"(?:ing|ed|ly|ness|tion|sion|ment|less|ful|ous|ity|ies|ance|ence|ward|ever|forth)$")
_SHORTEST_MENDED = 5  # letters: one letter off a shorter name is another name


@cache
def _everyday() -> tuple[frozenset[str], frozenset[str]]:
    """Words that any myth may write with a capital, and words that may open a sentence."""
    lines = [line for line in shipped("data", "everyday_words.txt").read_text("utf-8").splitlines() if line[:1] != "#"]
    titles, _, common = "\n".join(lines).partition("\n\n")
    return frozenset(titles.split()), frozenset(common.split())


def _forms(word: str) -> set[str]:
    return {word, *stems(word), re.sub(r"(?:e?s|r?n|ish)$", "", word)}


def _is_english(word: str) -> bool:
    forms = _forms(word) | _forms(word.removeprefix("un"))
    return bool(any(map(lemmas, forms)) or forms & _everyday()[1] or _COMMON_ENDING.search(word))


class Names:
    """Knows every word of the facts, and the words of the era's names."""

    def __init__(self, names: Iterable[str], facts: str) -> None:
        self._spellings = {word for name in names for word in _WORD.findall(name) if word[0].isupper()}
        self._known = _everyday()[0] | {form for word in _WORD.findall(unaccented(facts)) for form in _forms(word)}

    def strange(self, sentence: str, *, is_title: bool = False) -> list[str]:
        """Returns the capitalised words that the facts lack. English may open a sentence, or stand in a title."""
        strange = []
        for found in _WORD.finditer(sentence):
            word = unaccented(found[0])
            if not found[0][0].isupper() or len(word) < 2 or re.fullmatch("[IVXL]+", found[0]):
                continue
            explained = is_title or _OPENS.search(sentence[: found.start()])
            if self._known.isdisjoint(_forms(word)) and not (explained and _is_english(word)):
                strange.append(found[0])
        return list(dict.fromkeys(strange))

    def mended(self, sentence: str, *, is_title: bool = False) -> str:
        """Returns the sentence with each strange word respelt, if it is one letter off exactly one name."""
        for word in self.strange(sentence, is_title=is_title):
            near = [name for name in self._spellings if OSA.distance(name, word) == 1]
            if len(near) == 1 and len(near[0]) >= _SHORTEST_MENDED and not lemmas(word.lower()):
                sentence = re.sub(rf"\b{word}\b", near[0], sentence)
        return sentence
