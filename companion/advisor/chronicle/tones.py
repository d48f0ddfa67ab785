"""The plain chronicler's turns of phrase, from data/tones.toml."""

import re
import tomllib
import zlib
from collections import Counter
from functools import cache

from companion.english.wording import capital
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


class Voice:
    """Gives a tone's phrases for each occasion in turn, so that none comes twice before the others have."""

    def __init__(self, tone: str, seed: str, version: int, era: int) -> None:
        self._phrases = _tones()[DEFAULT] | _tones()[plain_tone(tone) or DEFAULT]
        self._seed, self._turn = seed, version + era
        self._used: Counter[str] = Counter()

    def say(self, occasion: str, **words: str) -> str:
        """Returns the next phrase with its slots filled. A slot with a capital gets one."""
        phrases = self._phrases[occasion]
        at = zlib.crc32(f"{self._seed}{occasion}".encode()) + self._turn + self._used[occasion]
        self._used[occasion] += 1
        slots = words | {capital(slot): capital(text) for slot, text in words.items()}
        return capital(phrases[at % len(phrases)].format_map(slots))
