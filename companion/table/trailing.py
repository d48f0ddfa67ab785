"""A command or goal that was cut by a pause: what follows soon enough completes or amends it."""

from typing import NamedTuple

from companion.phrases.cast import Cast
from companion.phrases.numbers import is_number
from companion.phrases.orders.filled import Several
from companion.phrases.readings import Manner, Reading, read
from companion.phrases.tokens import sentences, words_of
from companion.phrases.verdict import judge
from companion.rules import commands as c
from companion.table.addressing import Found
from companion.table.voice import Voice

WITHIN = 3.0  # seconds
_UNFINISHED = frozenset(
    [
        "a",
        "an",
        "the",
        "to",
        "of",
        "and",
        "or",
        "but",
        "in",
        "into",
        "on",
        "onto",
        "with",
        "for",
        "from",
        "that",
        "until",
        "so",
        "its",
        "their",
        "his",
        "her",
        "every",
        "all",
        "be",
        "by",
        "as",
    ]
)
_CONTINUING = frozenset(
    [
        "to",
        "and",
        "until",
        "till",
        "into",
        "onto",
        "with",
        "without",
        "forever",
        "while",
        "from",
        "for",
        "of",
        "in",
        "on",
        "under",
        "over",
        "across",
        "through",
        "beneath",
        "before",
        "after",
        "where",
        "so",
        "that",
    ]
)
_TALK = frozenset(["i", "we", "you", "me", "us", "your", "who", "what", "anyone", "anybody", "somebody", "someone"])


class Lead(NamedTuple):
    """The last thing said to the companion."""

    text: str
    at: float
    reading: Reading | None  # None if it was not understood
    step: tuple[int, ...] | None  # the entries of the step that it made
    woken: bool = True


def trailing(lead: Lead, text: str, cast: Cast, manner: Manner, voice: Voice | None) -> Found | None:
    tail, now = sentences(text)[0], cast.snapshot
    if (voice and voice.start - lead.at > WITHIN) or tail.rstrip().endswith("?"):
        return None
    if lead.step and not (now.steps and now.steps[-1].entries == lead.step):
        return None
    earlier = lead.reading.meaning if lead.reading else None
    if isinstance(earlier, c.StateGoals):
        fits = voice is not None and _continues_goal(lead.text, tail, voice.start - lead.at)
    elif earlier is None:
        fits = voice is not None and (lead.woken or not _TALK & set(words_of(tail)[:2]))
    else:
        fits = isinstance(earlier, c.Create | c.CallRoll | c.Meddle | c.GiveAwards | c.Throw) and _is_trail(tail, cast)
    if not fits:
        return None
    if isinstance(earlier, c.StateGoals) or not lead.woken:
        tail = tail[0].lower() + tail[1:] if words_of(tail)[0] in _CONTINUING | _UNFINISHED else tail
    whole = f"{lead.text.rstrip(' .,…')}{',' * _is_correction(tail)} {tail}"
    readings = read(whole, cast, manner._replace(commands=lead.woken))
    verdict = judge(readings, strict=earlier is None and not lead.woken)
    if not verdict.sure:
        return None
    meaning = verdict.options[0].meaning
    first = meaning.orders[0] if isinstance(meaning, Several) else meaning
    if earlier is not None and (type(first) is not type(earlier) or meaning == earlier):
        return None
    return Found(verdict, readings, whole.strip(), text[len(sentences(text)[0]) :], amends=lead.step is not None)


def _is_correction(tail: str) -> bool:
    words = words_of(tail)
    return words[0] in ("no", "sorry") and len(words) <= 5 and any(map(is_number, words))


def _is_trail(tail: str, cast: Cast) -> bool:
    readings = read(tail, cast, Manner(commands=False, awaited=frozenset({"trail"})))
    return _is_correction(tail) or bool(readings and readings[0].doubt <= 0.2)


def _continues_goal(goal: str, tail: str, pause: float) -> bool:
    """Other people talk after a goal too, so only what is plainly the same sentence is taken."""
    words = words_of(tail)
    if pause <= 0 or _TALK & set(words[:3]) or "wants" in words[:4]:
        return False
    return words_of(goal)[-1] in _UNFINISHED or (
        words[0] in _CONTINUING - {"so", "that"} or words[:2] == ("so", "that")
    )
