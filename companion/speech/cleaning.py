"""Takes out what a speech model writes when it hears nothing much: loops, stock phrases and its own prompt."""

import re
from itertools import takewhile

_LOOP = re.compile(r"(?i)\b(\w.{0,120}?)(?:[\s,.!?-]+\1\b){3,}")
_STOCK = re.compile(
    r"(?i)[\[(*♪][^\])*♪]*[\])*♪]|♪+|>>"
    r"|\b(thanks?( you)?( so much| very much)? for (watching|listening)|subtitles? by|please subscribe"
    r"|see you in the next (video|one))\b[^.!?]*[.!?]*"
)
_RECITED_WORDS, _RECITED_NAMES = 12, 4  # in a row; no one phrase of a prompt is as long
_REPEATED_WORDS = 5
_BRISK = 21  # letters a second


def cleaned(text: str, prompt: str, seconds: float) -> str:
    """A myth may have a refrain, so words that come again are taken out only if there was no time to say them."""
    if _recites(text, prompt):
        return ""
    text = _STOCK.sub("", _LOOP.sub(r"\1", text)).strip()
    text = _said_once(text) if len(text) > _BRISK * seconds else text
    return text if _words(text) else ""


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _recites(text: str, prompt: str) -> bool:
    words, source = _words(text), f" {' '.join(_words(prompt))} "
    runs = (" ".join(words[i : i + _RECITED_WORDS]) for i in range(len(words) - _RECITED_WORDS + 1))
    listed = text.count(",") >= _RECITED_NAMES - 1 and f" {' '.join(words)} " in source and "." not in text.rstrip(".")
    return listed or any(f" {run} " in source for run in runs)


def _said_once(text: str) -> str:
    written = text.split()
    words = ["".join(_words(word)) for word in written]
    kept, at = [], 0
    while at < len(words):
        again = max((_alike(words[start:at], words[at:]) for start in range(at)), default=0)
        if again >= _REPEATED_WORDS or again == at > 0:
            at += again + (at + again == len(words) - 1)  # a loop is cut off in the middle of a word
        else:
            kept.append(written[at])
            at += 1
    return " ".join(kept)


def _alike(first: list[str], second: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, first, second)))
