"""A command or goal that was cut by a pause: what follows is joined to it, and the whole is read again."""

from typing import NamedTuple

from companion.english.numbers import is_number
from companion.english.tokens import words_of
from companion.language.cast import Cast
from companion.language.orders.filled import Meaning, Several
from companion.language.readings import Manner, Reading, read
from companion.rules import commands as c

_DANGLING = frozenset({
    "a", "an", "the", "to", "of", "and", "or", "but", "in", "into", "on", "onto", "with", "for", "from", "that",
    "until", "so", "its", "their", "his", "her", "every", "all", "be", "by", "as",
})  # fmt: skip
_CONTINUING = frozenset({
    "to", "and", "until", "till", "into", "onto", "with", "without", "forever", "while", "from", "for", "of", "in",
    "on", "under", "over", "across", "through", "beneath", "before", "after", "so that",
})  # fmt: skip
_TALK = frozenset({"i", "we", "you", "me", "us", "your", "who", "what", "anyone", "anybody", "somebody", "someone"})
TRAIL = Manner(commands=False, awaited=frozenset({"trail"}))


class Lead(NamedTuple):
    """The last thing said to the companion, while it can still be added to."""

    text: str
    reading: Reading | None  # None if it was not understood
    woken: bool = True  # a command, and not an awaited reply
    played: bool = False  # it made the last step, which the whole then replaces

    @property
    def takes_details(self) -> bool:
        meaning = self.reading and self.reading.meaning
        return isinstance(meaning, c.Create | c.CallRoll | c.Meddle | c.GiveAwards | c.Throw)


def continued(lead: Lead, tail: str, cast: Cast, manner: Manner, *, spoken: bool) -> tuple[str, list[Reading]]:
    """The joined words, and those of their readings that complete the lead or add to it. ``tail`` is one sentence.

    Only in speech is a pause known to be short, so text cannot go on with free words or with a broken line.
    """
    words = words_of(tail)
    corrects = words[0] in ("no", "sorry") and len(words) <= 5 and any(map(is_number, words))
    if lead.takes_details:
        fits = corrects or bool(read(tail, cast, TRAIL))
    elif lead.reading:
        fits = spoken and isinstance(lead.reading.meaning, c.StateGoals) and _goes_on(lead.text, words)
    else:
        fits = spoken and (lead.woken or not _TALK & set(words[:2]))
    tail = tail[0].lower() + tail[1:] if words[0] in _CONTINUING | _DANGLING else tail
    whole = f"{lead.text.rstrip(' .,…')}{',' if corrects else ''} {tail}".strip()
    readings = read(whole, cast, manner._replace(commands=lead.woken)) if fits else []
    return whole, [reading for reading in readings if not lead.reading or _adds_to(lead.reading, reading)]


def _goes_on(text: str, words: tuple[str, ...]) -> bool:
    """The one rule for free text: other people talk after it too, so only what is plainly the same sentence counts."""
    if _TALK & set(words[:3]) or "wants" in words[:4]:
        return False
    return words_of(text)[-1] in _DANGLING or not _CONTINUING.isdisjoint((words[0], " ".join(words[:2])))


def _adds_to(earlier: Reading, later: Reading) -> bool:
    def names(reading: Reading) -> set[str]:
        return {taken.fill.said for taken in reading.taken if taken.slot in ("name", "proper")}

    same_move = type(first_order(later.meaning)) is type(earlier.meaning)
    return same_move and later.meaning != earlier.meaning and names(earlier) <= names(later)


def first_order(meaning: Meaning) -> Meaning:
    return meaning.orders[0] if isinstance(meaning, Several) else meaning
