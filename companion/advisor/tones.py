"""The plain chronicler's turns of phrase, from data/tones.toml."""

import re
import tomllib
import zlib
from collections import Counter
from functools import cache

from companion.rules.wording import capital
from companion.shipped import shipped

DEFAULT = "mythic"


@cache
def _tones() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(shipped("data", "tones.toml").read_text("utf-8"))


def tone_names() -> list[str]:
    return list(_tones())


def plain_tone(asked: str) -> str | None:
    """The named tone that the table's own words ask for: "dark and sad" is grim, "not too dark" is not."""
    for word in re.findall(r"\w+", re.sub(r"\b(?:not|no|less|never)\b(?: too| so| very)? \w+", "", asked.casefold())):
        for name, tone in _tones().items():
            if word == name or word in tone["also"]:
                return name
    return None


def _suited(phrases: list[str], goal: str) -> list[str]:
    """The goal "it to rain" must follow "wanted", and the goal "I want rain" must not."""
    if re.match(r"“(?:it|them|him|her|that|for)\b", goal, re.IGNORECASE):
        return [phrase for phrase in phrases if ": {goal}" not in phrase]
    if re.match(r"“(?:i|we|let|may|my (?:god|shadow))\b", goal, re.IGNORECASE):
        return [phrase for phrase in phrases if " {goal}" not in phrase or ": {goal}" in phrase]
    return phrases


class Voice:
    """Goes round each list of phrases, so that none comes twice before the rest have come once."""

    def __init__(self, tone: str, seed: str, version: int) -> None:
        self._phrases = _tones()[DEFAULT] | _tones()[plain_tone(tone) or DEFAULT]
        self._seed, self._version = seed, version
        self._used: Counter[str] = Counter()

    def knows(self, occasion: str) -> bool:
        return occasion in self._phrases

    def phrase(self, occasion: str, **words: str) -> str:
        phrases = _suited(self._phrases[occasion], words.get("goal", "")) or _suited(
            _tones()[DEFAULT][occasion], words.get("goal", "")
        )
        at = zlib.crc32(f"{self._seed}{occasion}".encode()) + self._version + self._used[occasion]
        self._used[occasion] += 1
        # A slot with a capital opens a sentence.
        return phrases[at % len(phrases)].format_map(words | {capital(k): capital(v) for k, v in words.items()})

    def say(self, occasion: str, **words: str) -> str:
        return capital(self.phrase(occasion, **words))
