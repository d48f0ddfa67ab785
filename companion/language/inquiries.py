"""A question about the world, as it is asked aloud, on the command line or in the lore browser."""

import re

from companion.language.numbers import ORDINALS, UNITS
from companion.language.requests import Ask
from companion.language.terms import compiled, cue, terms

LONGEST_QUESTION = 200
_NUMBERS = {word: n for n, word in enumerate(ORDINALS, start=1)} | {word: n for n, word in enumerate(UNITS)}
_ABOUT = re.compile(
    r"(?i)(?:what do (?:we|you|i) know (?:about|of)|tell (?:me|us) (?:about|of)|(?:who|what)(?: is| are| was| were|'s)"
    r"|who (?:made|created)|about|look up|describe) (.+)"
)
_MADE = re.compile(
    r"(?i)what (?:did|has) (.+) (?:make|made|created?|buil[dt]|buy|bought)|(?:things )?made by (.+)|what (.+) made"
)
_ERA = re.compile(
    r"(?i)(?:what happened (?:in|during) |(?:read )?(?:the )?chronicle (?:of|for) )?"
    r"(?:the )?(?:era (\w+)|(\w+) era|(past))"
)
_PROPHECIES = re.compile(r"(?i)(?:(?:which|what)(?: are the)? )?(?:open )?prophecies(?: are (?:still )?open)?")


def _tidied(text: str) -> str:
    text = " ".join(text[:LONGEST_QUESTION].replace("’", "'").split())
    return cue("asked").sub("", cue("asking").sub("", text), count=1)


def history_question(text: str) -> Ask | None:
    """One of the questions in data/history.toml."""
    asked = _tidied(text)
    for aspect, patterns in terms().questions.items():
        for found in filter(None, (compiled(pattern).fullmatch(asked) for pattern in patterns)):
            return Ask("about", text=found.groupdict().get("name") or "", aspect=aspect)
    return None


def _era(word: str, now: int, over: bool) -> int | None:
    digits = re.fullmatch(r"([0-9]{1,9})(?:st|nd|rd|th)?", word)
    near = {"past": 0, "this": now, "current": now, "last": max(1, now - (not over))}
    return int(digits[1]) if digits else (_NUMBERS | near).get(word)


def question(text: str, era: int, *, over: bool) -> Ask | None:
    """Any question that the lore answers. ``era`` and ``over`` say which era "this" and "last" mean."""
    asked = _tidied(text)
    if asked.lower() in ("recap", "the story so far"):
        return Ask("recap")
    if asked.lower() in ("eras", "timeline", "chronicle", "chronicles", "what happened"):
        return Ask("era")
    if _PROPHECIES.fullmatch(asked):
        return Ask("prophecies")
    if found := _MADE.fullmatch(asked):
        return Ask("made", text=found[1] or found[2] or found[3])
    if (found := _ERA.fullmatch(asked)) and (meant := _era(found[found.lastindex or 0].lower(), era, over)) is not None:
        return Ask("era", era=meant)
    about = _ABOUT.fullmatch(asked)
    return history_question(asked) or (about and Ask("about", text=about[1]))
