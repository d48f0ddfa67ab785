"""A question about the world, as it is asked aloud, on the command line or in the lore browser."""

import re

from companion.english.numbers import ORDINALS, UNITS
from companion.language.terms import compiled, cue, terms
from companion.requests import Ask

LONGEST_QUESTION = 200
_OF_THE_WORLD = ("year", "offers", "wars", "enemies", "allies", "ruler", "capital", "worshippers", "home", "curses")
_NUMBERS = {word: n for n, word in enumerate(ORDINALS, start=1)} | {word: n for n, word in enumerate(UNITS)}
_ABOUT = re.compile(
    r"(?i)(?:what do (?:we|you|i) know (?:about|of)|tell (?:me|us) (?:about|of)|(?:who|what)(?: is| are| was| were|'s)"
    r"|who (?:made|created)|about|look up|describe) (.+)"
)
_MADE = re.compile(
    r"(?i)what (?:did|has) (.+) (?:make|made|created?|buy|bought)|(?:things )?made by (.+)|what (.+) made"
)
_ERA = re.compile(
    r"(?i)(?:what happened (?:in|during) |(?:read )?(?:the )?chronicle (?:of|for) )?"
    r"(?:the )?(?:era (\w+)|(\w+) era|(past))"
)
_PROPHECIES = re.compile(r"(?i)(?:(?:which|what)(?: are the)? )?(?:open )?prophecies(?: are (?:still )?open)?")


def _tidied(text: str) -> str:
    text = " ".join(text[:LONGEST_QUESTION].replace("’", "'").split())
    return cue("asked").sub("", cue("asking").sub("", text), count=1)


def _subject(words: str) -> str:
    """What is left without the small words at either end. A name keeps its "the"."""
    said = list(re.finditer(r"[^\s,']+", words))
    telling = [at for at, word in enumerate(said) if not cue("filler").fullmatch(word[0])]
    if not telling:
        return ""
    first = telling[0] - (telling[0] > 0 and said[telling[0] - 1][0].lower() == "the")
    return words[said[first].start() : said[telling[-1]].end()]


def history_question(text: str) -> Ask | None:
    """One of the questions in data/history.toml. Its ``text`` holds the subject's name, and maybe other words."""
    asked = _tidied(text)
    # A word with a capital is part of a name, and tells nothing of the question.
    masked = re.sub(r"(?<= )[A-Z]\w+", lambda word: "x" * len(word[0]), asked)
    if not cue("question").match(masked) or cue("not_history").search(masked):
        return None
    for aspect, pattern in terms().questions.items():
        if found := compiled(rf"\b(?:{pattern})(?!\w)").search(masked):
            name = _subject(asked[: found.start()]) or _subject(asked[found.end() :])
            if name or aspect in _OF_THE_WORLD:
                return Ask("about", text="" if aspect in ("year", "offers") else name, aspect=aspect)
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
