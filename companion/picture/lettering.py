"""Measuring and writing text with no font at hand."""

import re
import unicodedata
from functools import lru_cache
from html import escape

# These share their widths, so a label takes the same room on every system.
SANS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
SERIF = "Georgia, 'Noto Serif', 'Times New Roman', serif"
SERIF_SPREAD = 1.14  # the widest of those, in bold, against the sans

_BY_WIDTH = {
    0.23: "ijl'’", 0.28: " ftI.,:;!/", 0.34: "r-()", 0.5: "cksvxyzJ", 0.56: "abdeghnopquL0123456789?#",
    0.62: "FTZ", 0.67: "ABEKPSVXY&", 0.73: "wCDHNRU", 0.78: "GOQ", 0.84: "mM", 0.95: "W",
}  # fmt: skip
_EMS = {letter: ems for ems, letters in _BY_WIDTH.items() for letter in letters}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _letter_width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.25 if unicodedata.category(letter) == "So" else 1.02
    return _EMS.get(letter) or (0.64 if letter.islower() else 0.8 if letter.isalpha() else 1)


@lru_cache(maxsize=4096)
def ems(text: str) -> float:
    return sum(map(_letter_width, unicodedata.normalize("NFD", text)))


def shortened(text: str, most: float) -> str:
    """The text, cut with an ellipsis if it is wider than ``most`` ems."""
    if ems(text) <= most:
        return text
    used = 1.0
    for count, letter in enumerate(text):
        used += _letter_width(letter)
        if used > most:
            return text[: max(1, count)].rstrip() + "…"
    return text


def plain(text: str) -> str:
    """Safe between tags and inside an attribute."""
    return escape(_NOT_XML.sub("", text))
