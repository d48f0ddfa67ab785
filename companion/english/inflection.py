"""English words and their forms, from lemminflect's dictionary and data/chronicle_words.toml."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from companion.english.numbers import ORDINALS, UNITS
from companion.english.wording import a, listed, plural
from companion.shipped import shipped

_ORDINALS = (*ORDINALS, "eleventh", "twelfth")
_NUMBERS = ("no", *UNITS[1:13])
_SMALL = ("determiners", "prepositions", "particles", "objects", "auxiliaries", "conjunctions", "subordinators")
_SMALL_VERBS = ("be", "have", "do", "open", "shut", "free")
_PRONOUNS = frozenset({"i", "he", "she", "we", "they", "you", "us", "our", "your", "that", "there", "s", "not", "once"})


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(shipped("data", "chronicle_words.toml").read_text("utf-8"))


@cache
def among(*lists: str) -> frozenset[str]:
    """Returns the words in these lists of the data file's ``[words]``."""
    return frozenset(word for name in lists for word in _data()["words"][name].split())


def is_small(word: str) -> bool:
    """Whether a word is a function word, such as a determiner, a preposition or a pronoun."""
    return word in among(*_SMALL) or word in _PRONOUNS


@lru_cache(maxsize=4096)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """Returns a lower-case word's dictionary forms, by part of speech: "NOUN", "VERB", "ADJ", "ADV"."""
    from lemminflect import getAllLemmas  # its tables take half a second to read

    return dict(getAllLemmas(word))


def stems(word: str) -> set[str]:
    """Returns all of a word's dictionary forms, or for an unknown word, itself with and without a last "s"."""
    return {lemma for found in lemmas(word).values() for lemma in found} or {word, word.removesuffix("s")}


def is_base_verb(word: str) -> bool:
    return word in lemmas(word).get("VERB", ()) and (not is_small(word) or word in _SMALL_VERBS)


def is_surely_verb(word: str) -> bool:
    """Whether a word is a form of a verb, and is seldom or never anything else."""
    found = lemmas(word)
    return "VERB" in found and (found.keys() <= {"VERB", "AUX"} or found["VERB"][0] in among("mostly_verbs"))


def pasts(verb: str) -> tuple[str, str]:
    """Returns the past tense and past participle of a word that ``is_base_verb``."""
    from lemminflect import getAllInflections

    forms = getAllInflections(verb, "VERB")
    past, participle = _data()["pasts"].get(verb) or (
        forms.get("VBD", ("",))[0],
        (forms.get("VBN") or forms.get("VBD", ("",)))[0],
    )
    return past, participle


def past_of(word: str) -> str:
    """Returns the verb whose past tense this word is, or an empty string."""
    verbs = lemmas(word).get("VERB", ())
    return next((verb for verb in verbs if word in (pasts(verb)[0], f"{verb}ed", f"{verb}{verb[-1]}ed")), "")


def is_plural_noun(noun: str) -> bool | None:
    """Whether a lower-case noun is plural, by the dictionary. ``None`` if its form does not show it."""
    if noun in among("plurals", "singulars"):
        return noun in among("plurals")
    if noun in among("numberless"):
        return None
    if found := lemmas(noun).get("NOUN"):
        return found[0] != noun
    return True if re.search(r"(?:[^aiuso]s|folk|men)$", noun) else None


def ordinal(number: int) -> str:
    """Returns "first" to "twelfth" in words, and "13th" onwards in digits."""
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def spelt(number: int) -> str:
    """Returns a number in words if they are few: "three", "eight hundred", but "1,250"."""
    for size, name in ((1, ""), (100, " hundred"), (1000, " thousand"), (10**6, " million")):
        if not number % size and number // size <= (len(_NUMBERS) - 1 if size != 100 else 9):
            return f"{_NUMBERS[number // size]}{name}"
    return f"{number:,}"


def every(names: Iterable[str]) -> str:
    """Lists all the names, however many, with each leading "The" lowered to fit a sentence."""
    items = [re.sub(r"^The (?=\S)", "the ", name) for name in names]
    return listed(items, most=len(items))


def some(count: int, kind: str | None) -> str:
    """Returns a count of unnamed things of one kind: "a land", "three heroes", "two kinds of weather"."""
    noun = kind or "nameless thing"
    if count == 1:
        return f"a new {noun}" if a(noun) == noun else a(noun)
    return f"{spelt(count)} kinds of {noun}" if a(noun) == noun else f"{spelt(count)} {plural(noun)}"
