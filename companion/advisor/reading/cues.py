"""Patterns over the word lists of data/cues.toml."""

import re
import tomllib
from collections.abc import Callable
from functools import cache

from companion.shipped import shipped


def _conjugated(verb: str) -> str:
    first, space, rest = verb.partition(" ")
    if not first.isalpha():
        return verb + r"\w*"
    stem = f"{first[:-1]}(?:e|es|ed|ing)" if first.endswith("e") else f"{first}(?:e?s|{first[-1]}?(?:ed|ing))?"
    return stem + space + rest


@cache
def _lists() -> dict[str, str]:
    tables = tomllib.loads(shipped("data", "cues.toml").read_text("utf-8"))
    forms: dict[str, Callable[[str], str]] = {
        "verbs": _conjugated,
        "nouns": lambda noun: f"{noun}(?:e?s)?",
        "phrases": str,
    }
    return {
        name: "|".join(forms[table](entry) for entry in re.split(r",\s+", words.strip()))
        for table, lists in tables.items()
        for name, words in lists.items()
    }


@cache
def cue(pattern: str) -> re.Pattern[str]:
    """``<foe>`` stands for any word of that list, and `` ~ `` for a gap of up to four words."""
    whole = re.sub(r"(?<!\?P)<(\w+)>", lambda name: rf"\b(?:{_lists()[name[1]]})\b", pattern)
    return re.compile(whole.replace(" ~ ", r" (?:[\w'-]+ ){0,4}?"))
