"""Which kinds an ordinary noun can be bought as, by data/nouns.toml."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from companion.english.tokens import words_of
from companion.language.cast import fixed_names
from companion.shipped import shipped

LONGEST_NOUN = 4  # words
_ENDS_OF_A_HEAD = frozenset({"of", "that", "which", "with", "for", "in", "from"})
_SUFFIXES = {"folk": "race", "kin": "race", "people": "race", "craft": "technology", "ology": "technology"}


class Entry(msgspec.Struct, frozen=True):
    count: tuple[str, ...] = ()
    mass: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()


class NounList(msgspec.Struct, frozen=True):
    first: tuple[str, ...]
    plurals: dict[str, str]
    kinds: dict[str, Entry]


class Noun(NamedTuple):
    head: str  # the words that gave the kinds
    kinds: tuple[str, ...]  # likeliest first; empty for an unknown noun
    is_kind: bool = False  # the head is the game's own word for its kind


@cache
def noun_list() -> NounList:
    return msgspec.convert(tomllib.loads(shipped("data", "nouns.toml").read_text("utf-8")), NounList)


@cache
def _kinds_by_noun() -> dict[str, list[str]]:
    listed, found = noun_list(), defaultdict(list)
    for kind in dict.fromkeys((*listed.first, *listed.kinds)):
        for noun in (*listed.kinds[kind].count, *listed.kinds[kind].mass):
            found[noun.replace("'", " ")].append(kind)
    return dict(found)


def singulars(word: str) -> Iterator[str]:
    """What the word may be the plural of."""
    if word in noun_list().plurals:
        yield noun_list().plurals[word]
    for ending, stem in (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("ves", "f")):
        if word.endswith(ending) and len(word) > len(ending) + 1:
            yield word.removesuffix(ending) + stem


def is_mass(noun: str, kind: str) -> bool:
    return kind in noun_list().kinds and noun in noun_list().kinds[kind].mass


def look_up(words: Sequence[str]) -> Noun | None:
    """Exactly these words, or their singular."""
    head = " ".join(words)
    if named := fixed_names("kind").spelt("".join(words)):
        return Noun(head, (str(named[0].value),), is_kind=True)
    for last in (words[-1], *singulars(words[-1])):
        if kinds := _kinds_by_noun().get(" ".join((*words[:-1], last))):
            return Noun(head, tuple(kinds))
    return None


def noun_in(phrase: str) -> Noun:
    """By the phrase's head: a "sea serpent" is a serpent, and "the Sea of Glass" a sea."""
    words = words_of(phrase)
    cut = next((at for at, word in enumerate(words) if at and word in _ENDS_OF_A_HEAD), len(words))
    for end in (len(words), cut):
        for start in range(max(0, end - LONGEST_NOUN), end):
            if start < cut and (noun := look_up(words[start:end])):
                return noun
    last = "".join(words[cut - 1 : cut])
    return Noun(last, tuple(kind for suffix, kind in _SUFFIXES.items() if last.endswith(suffix)))


def hinted_by(verb: str) -> str | None:
    forms = {verb, verb.removesuffix("s"), verb.removesuffix("es"), verb.removesuffix("ed"), verb.removesuffix("ing")}
    return next((kind for kind, entry in noun_list().kinds.items() if forms & set(entry.verbs)), None)
