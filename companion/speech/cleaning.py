"""Takes out what Whisper writes when it hears nothing much: loops, stock phrases and its own prompt."""

import re
from itertools import takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # typed play imports this, and must load no speech library
    from companion.speech.whisper.model import Decoded

_LOOP = re.compile(r"(?i)\b(\w.{0,120}?)(?:[\s,.!?-]+\1\b){3,}")
_STOCK = re.compile(
    r"(?i)[\[(*♪][^\])*♪]*[\])*♪]|♪+"
    r"|\b(thanks?( you)?( so much| very much)? for (watching|listening)|subtitles? by|please subscribe"
    r"|see you in the next (video|one))\b[^.!?]*[.!?]*"
)
_MURMURS = re.compile(r"(?i)\W*(you|thank you|thanks|bye|okay|so|the end|oh|hmm+|mm+)?\W*")
_RECITED_WORDS = 12  # in a row; no one phrase of the prompt is as long
_RECITED_NAMES = 4
_REPEATED_WORDS = 5
_BRISK, _LETTERS_A_SECOND = 21, 28  # letters a second: fast talk, and more than anyone says


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _recites(text: str, prompt: str) -> bool:
    words, source = _words(text), f" {' '.join(_words(prompt))} "
    runs = (" ".join(words[i : i + _RECITED_WORDS]) for i in range(len(words) - _RECITED_WORDS + 1))
    listed = text.count(",") >= _RECITED_NAMES - 1 and f" {' '.join(words)} " in source and "." not in text.rstrip(".")
    return listed or any(f" {run} " in source for run in runs)


def runs_away(text: str, seconds: float) -> bool:
    """Says a sentence twice, or more than fits the time: the signs of a loop too short to be cut out."""
    said = [" ".join(_words(sentence)[-3:]) for sentence in re.split(r"[.?!]", text) if len(_words(sentence)) > 1]
    return len(set(said)) < len(said) or len(text) > _LETTERS_A_SECOND * (seconds + 0.5)


def without_repeats(text: str, seconds: float) -> str:
    """A myth may have a refrain, so words that come again are taken out only if there was no time to say them."""
    if len(text) <= _BRISK * seconds:
        return text
    written = text.split()
    words = ["".join(_words(word)) for word in written]
    kept, at = [], 0
    while at < len(words):
        again = max((_alike(words[start:at], words[at:]) for start in range(at)), default=0)
        if again >= _REPEATED_WORDS:
            at += again + (at + again == len(words) - 1)  # a loop is cut off in the middle of a word
        else:
            kept.append(written[at])
            at += 1
    return " ".join(kept)


def _alike(first: list[str], second: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, first, second)))


def without_loops(text: str) -> str:
    return _LOOP.sub(r"\1", text)


def without_inventions(decoded: "Decoded", prompt: str) -> str:
    unheard = decoded.silence > 0.6 and decoded.confidence < -0.8
    if unheard or decoded.confidence < -1.8 or _recites(decoded.text, prompt):
        return ""
    text = _STOCK.sub("", without_loops(decoded.text)).strip()
    doubtful = decoded.silence > 0.3 or decoded.confidence < -0.8
    return "" if not _words(text) or (doubtful and _MURMURS.fullmatch(text)) else text
