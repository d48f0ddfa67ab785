"""The plain chronicler's turns of phrase, from data/tones.toml."""

import re
import tomllib
import zlib
from collections import Counter
from functools import cache
from typing import Any

from companion.rules.wording import capital
from companion.shipped import shipped

DEFAULT = "mythic"


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(shipped("data", "tones.toml").read_text("utf-8"))


def _tones() -> dict[str, dict[str, list[str]]]:
    return {name: tone for name, tone in _file().items() if name != "bare"}


def tone_names() -> list[str]:
    return list(_tones())


def plain_tone(asked: str) -> str | None:
    """The named tone that the table's own words ask for: "dark and sad" is grim, "not too dark" is not."""
    for word in re.findall(r"\w+", re.sub(r"\b(?:not|no|less|never)\b(?: too| so| very)? \w+", "", asked.casefold())):
        for name, tone in _tones().items():
            if word == name or word in tone["also"]:
                return name
    return None


class Voice:
    """Uses each of an occasion's phrases once at most. After that it says the thing barely."""

    def __init__(self, tone: str, seed: str, version: int, era: int) -> None:
        self._phrases = _tones()[DEFAULT] | _tones()[plain_tone(tone) or DEFAULT]
        self._seed, self._turn = seed, version + era
        self._used: Counter[str] = Counter()

    def has_fresh(self, occasion: str) -> bool:
        return self._used[occasion] < len(self._phrases.get(occasion, ()))

    def phrase(self, occasion: str, **words: str) -> str:
        if self.has_fresh(occasion):
            phrases = self._phrases[occasion]
            at = zlib.crc32(f"{self._seed}{occasion}".encode()) + self._turn + self._used[occasion]
            phrase = phrases[at % len(phrases)]
        else:
            phrase = _file()["bare"][occasion]
        self._used[occasion] += 1
        # A slot with a capital opens a sentence.
        told = phrase.format_map(words | {capital(slot): capital(text) for slot, text in words.items()})
        return re.sub(r",(?=[,.:] |\.$)", "", told)  # "Vael's Shadow, the Rot," may end a clause

    def say(self, occasion: str, **words: str) -> str:
        return capital(self.phrase(occasion, **words))
