"""data/history.toml: the nouns, verbs and other words in which a table tells its history and asks about it."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Literal, cast

import msgspec

from companion.requests import Aspect
from companion.rules.history import EntryKind, RelationKind
from companion.rules.wording import plural
from companion.shipped import shipped

Sort = Literal["", "place", "realm", "town", "people", "god", "item", "ruler"]


class Verb(msgspec.Struct, frozen=True):
    means: tuple[RelationKind, ...]
    say: tuple[str, ...]
    new: tuple[str, str] = ("", "")
    by: Sort = ""
    of: Sort = ""
    turned: bool = False
    instead: bool = False
    mutual: bool = False
    ends: bool = False
    alone: bool = False
    loose: bool = False

    def frames(self) -> Iterator[str]:
        for say in self.say:
            subject = say if "<A>" in say else f"<A> (?:{say})" if "<" not in say else f"<A> {say}"
            yield subject if "<B>" in say else f"{subject} <B>"
            if "<B>" not in say and (self.mutual or self.alone):
                yield subject


class Terms(msgspec.Struct, frozen=True):
    rewordings: tuple[tuple[str, str], ...]
    shorthands: dict[str, str]
    cues: dict[str, str]
    fates: dict[str, str]
    nouns: dict[str, str]
    verbs: tuple[Verb, ...]
    questions: dict[Aspect, str]


@cache
def terms() -> Terms:
    return msgspec.convert(tomllib.loads(shipped("data", "history.toml").read_text("utf-8")), Terms)


@cache
def nouns() -> dict[str, tuple[str, EntryKind]]:
    """Each form of a noun, with its singular and the kind of entry that it is."""
    kinds = {noun: kind for kind, listed in terms().nouns.items() for noun in listed.split()}
    found = {noun: (noun, cast(EntryKind, "person" if kind == "ruler" else kind)) for noun, kind in kinds.items()}
    return {plural(noun): meant for noun, meant in found.items()} | found


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """With its shorthands written out. Letter case does not count."""
    if "~" in pattern:
        pattern = re.sub(r"(?<=[a-z]{2})e(?=[|)~])", "e?", pattern).replace("~", "(?:s|es|[a-z]?ed|[a-z]?ing)?")
    lists = {"RULER": terms().nouns["ruler"].split(), "NOUN": sorted(nouns(), key=len, reverse=True)}
    lists["FATE"] = list(terms().fates)
    meanings = terms().shorthands | {name: "|".join(choices) for name, choices in lists.items()}
    for name, meaning in meanings.items():
        pattern = pattern.replace(name, f"(?:{meaning})")
    return re.compile(pattern, re.IGNORECASE)


def cue(name: str) -> re.Pattern[str]:
    return compiled(terms().cues[name])


def is_a_deed(fate: str) -> bool:
    """Whether a fate follows its subject as it stands: "died of old age", and not "slain"."""
    return fate.startswith(tuple(terms().fates.values()))
