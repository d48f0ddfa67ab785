"""How many years a telling says have passed."""

import re

from companion.english.numbers import SCALES, TENS, UNITS, YEARS_IN
from companion.rules.limits import MOST_YEARS

_SMALL = {word: n for n, word in enumerate(UNITS) if n} | {word: 10 * n for n, word in enumerate(TENS, 2)}
_SMALL |= {"couple": 2, "few": 3, "several": 5}
_SCALES = {word: size for word, size in SCALES.items() if size <= 10**9}
_LENGTHS = dict.fromkeys(("year", "years", "winters", "summers"), 1) | YEARS_IN
_NUMBER = "|".join((r"\d{1,12}(?:,\d{3}){0,3}", "half", "an?", "another", *_SMALL, *_SCALES))
_SPAN = re.compile(
    rf"\b(?P<number>(?:{_NUMBER})(?:[ -](?:and |a |of )?(?:{_NUMBER})){{0,12}})"
    rf" (?:of |more |long |further |whole )*(?P<length>{'|'.join(_LENGTHS)})\b"
)
_ASIDE = (
    r"(?:(?:and|so|then|now|okay|ok|well|about|some|nearly|almost|roughly|around|maybe|time (?:passes|goes by))\W+)*"
)
_OPENS = re.compile(
    rf"\W*{_ASIDE}(?:after|(?:for|over|in|during) the next|time (?:passes|goes by),?"
    r"|(?:we |we'll |let's |there's an? )?(?:skip|jump|leap|fast.forward|time.(?:skip|jump)|move|advance|wind|go)"
    rf"(?: ahead| forward| on| in time| time| the (?:clock|calendar|story|timeline))*(?: by| of)?) {_ASIDE}"
)
_PASSES = re.compile(
    r"(?: of \w+| or so)?(?: have| has| then| now| slowly)* (?:pass(?:es|ed)?\b(?! since)|elapse[sd]?\b|later\b|on,"
    r"|after that\b|(?:go|goes|went|gone|roll|rolls|rolled|slip|slips|slipped|fly|flies|flew) (?:by|past|on)\b)"
)


def _value(number: str) -> float:
    total = group = 0
    for word in re.findall(r"[\w,]+", number):
        if word in _SCALES:
            group = (group or 1) * _SCALES[word]
            total, group = (total + group, 0) if _SCALES[word] >= 1000 else (total, group)
        else:
            group += int(word.replace(",", "")) if word[0].isdigit() else _SMALL.get(word, 0)
    return (total + group or 1) / (2 if number.startswith("half") else 1)


def _years(span: re.Match[str]) -> int:
    return int(_value(span["number"]) * _LENGTHS[span["length"]])


def years_in(text: str) -> int:
    """Returns the years that a text says have passed, as in "Eight hundred years go by" or "A century later, …".

    A length of time, such as "for ten years", counts for nothing. Saved games are replayed through this function, so a
    change to what it reads moves their calendars.
    """
    years = 0
    for sentence in re.split(r"[.!?;:\n]", text.casefold()):
        for span in _SPAN.finditer(sentence):
            before, after = sentence[: span.start()], sentence[span.end() :]
            alone = re.fullmatch(rf"\W*{_ASIDE}", before) and not after.strip()
            if alone or _OPENS.fullmatch(before) or _PASSES.match(after):
                years += _years(span)
    return min(years, MOST_YEARS)
