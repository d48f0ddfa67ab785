"""A command or goal that was cut by a pause: what follows soon enough completes or amends it."""

from typing import NamedTuple

from companion.language.cast import Cast
from companion.language.numbers import is_number
from companion.language.orders.filled import Several
from companion.language.readings import Manner, Reading, read
from companion.language.tokens import sentences, words_of
from companion.language.verdict import judge
from companion.rules import commands as c
from companion.session.addressing import Found
from companion.session.voice import Voice

WITHIN = 3.0  # seconds
_FALSE_START = 3  # words
_EXACT, _NEAR, _WORTH_HEARING_AGAIN, _LOOSENESS = 0.05, 0.2, 0.5, 0.6
_UNFINISHED = frozenset({
    "a", "an", "the", "to", "of", "and", "or", "but", "in", "into", "on", "onto", "with", "for", "from", "that",
    "until", "so", "its", "their", "his", "her", "every", "all", "be", "by", "as",
})  # fmt: skip
_CONTINUING = frozenset({
    "to", "and", "until", "till", "into", "onto", "with", "without", "forever", "while", "from", "for", "of", "in",
    "on", "under", "over", "across", "through", "beneath", "before", "after",
})  # fmt: skip
TALK = frozenset({"i", "we", "you", "me", "us", "your", "who", "what", "anyone", "anybody", "somebody", "someone"})


class Lead(NamedTuple):
    """The last thing said to the companion."""

    text: str
    at: float
    reading: Reading | None  # None if it was not understood
    step: tuple[int, ...] | None  # the entries of the step that it made
    woken: bool = True


def _soon(lead: Lead, voice: Voice) -> bool:
    return 0 < voice.start - lead.at <= WITHIN


def starts_afresh(lead: Lead, voice: Voice) -> bool:
    """Whether this may be the command, after a wake word and an "um" that Whisper wrote as some word."""
    words = len(words_of(lead.text))
    alike = voice.same_voice or words == 1  # a lone call is pitched unlike the speaker's sentences
    return lead.woken and not lead.reading and words <= _FALSE_START and alike and _soon(lead, voice)


def trailing(lead: Lead, text: str, cast: Cast, manner: Manner, voice: Voice | None) -> Found | None:
    tail, now = sentences(text)[0], cast.snapshot
    if (voice and not (voice.same_voice and _soon(lead, voice))) or tail.rstrip().endswith("?"):
        return None
    if lead.step and not (now.steps and now.steps[-1].entries == lead.step):
        return None
    earlier = lead.reading.meaning if lead.reading else None
    if isinstance(earlier, c.StateGoals):
        fits = voice is not None and _continues_goal(lead.text, tail)
    elif earlier is None:
        fits = voice is not None and (lead.woken or not TALK & set(words_of(tail)[:2]))
    else:
        fits = isinstance(earlier, c.Create | c.CallRoll | c.Meddle | c.GiveAwards | c.Throw)
        if fits and voice and _NEAR < _doubt_as_a_trail(tail, cast, _LOOSENESS) <= _WORTH_HEARING_AGAIN:
            tail = (sentences(voice.careful().text) or [tail])[0]
        near = _EXACT if isinstance(earlier, c.GiveAwards) else _NEAR  # "and two for me" is no myth
        fits = fits and (_is_correction(tail) or _doubt_as_a_trail(tail, cast, manner.looseness) <= near)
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


def stops_at_wants(text: str) -> bool:
    """ "My god wants", and then a pause for thought."""
    return text.rstrip(" .,…").lower().endswith(" wants")


def _is_correction(tail: str) -> bool:
    words = words_of(tail)
    return words[0] in ("no", "sorry") and len(words) <= 5 and any(map(is_number, words))


def _doubt_as_a_trail(tail: str, cast: Cast, looseness: float) -> float:
    readings = read(tail, cast, Manner(commands=False, awaited=frozenset({"trail"}), looseness=looseness))
    return readings[0].doubt if readings else 1


def _continues_goal(goal: str, tail: str) -> bool:
    """Other people talk after a goal too, so only what is plainly the same sentence is taken."""
    words = words_of(tail)
    if TALK & set(words[:3]) or "wants" in words[:4]:
        return False
    return words_of(goal)[-1] in _UNFINISHED or (
        words[0] in _CONTINUING - {"so", "that"} or words[:2] == ("so", "that")
    )
