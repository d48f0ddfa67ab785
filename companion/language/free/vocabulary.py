"""What data/words.toml knows of single words."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache

import msgspec

from companion.language.nouns import look_up
from companion.shipped import shipped


class Vocabulary(msgspec.Struct, frozen=True):
    alike: tuple[str, ...]
    sided: str
    slots: dict[str, tuple[str, ...]]
    numbers: dict[int, tuple[str, ...]]
    awards: dict[str, tuple[str, ...]]
    misheard: dict[str, tuple[str, ...]]


@cache
def vocabulary() -> Vocabulary:
    return msgspec.convert(tomllib.loads(shipped("data", "words.toml").read_text("utf-8")), Vocabulary, str_keys=True)


@cache
def slot_of(label: str) -> str:
    """What a label holds: "god", "thing", "number" and so on, or "text"."""
    return next((slot for slot, labels in vocabulary().slots.items() if label in labels), "text")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The same for a verb's regular forms. It need not be a word."""
    if word == "an":
        return "a"
    word = re.sub(r"(?<=..)(ies|ied)$", "y", word)
    word = re.sub(r"(?<=...)(ing|ed|es|e|(?<!s)s)$", "", word)
    return re.sub(r"(?<=..)(.)\1$", r"\1", word)


@cache
def _groups() -> dict[str, list[str]]:
    groups = defaultdict(list)
    for number, group in enumerate(vocabulary().alike):
        for word in dict.fromkeys(map(stem, group.split())):
            groups[word].append(f"{group.split()[0]}{number}")
    return dict(groups)


def groups_of(word: str) -> list[str]:
    return _groups().get(stem(word), [])


@cache
def sided() -> frozenset[str]:
    return frozenset(map(stem, vocabulary().sided.split()))


def everyday_words() -> list[str]:
    return re.sub(r"#.*", "", shipped("data", "everyday_words.txt").read_text("utf-8")).lower().split()


@cache
def _everyday() -> frozenset[str]:
    return frozenset(map(stem, everyday_words()))


@lru_cache(maxsize=50_000)
def is_familiar(word: str) -> bool:
    """It is a word of English, and so no garbled name."""
    return stem(word) in _everyday() or bool(groups_of(word) or look_up([word]))
