"""Numbers in words and in digits."""

import re
from collections.abc import Iterator, Sequence

from companion.english.tokens import words_of

UNITS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SMALL = {word: n for n, word in enumerate(UNITS)} | {word: 20 + 10 * n for n, word in enumerate(TENS)} | {"none": 0}
# How else a number is said, or written by a speech model. These count only where a number is expected.
_LOOSELY = {
    "couple": 2, "pair": 2, "twin": 2, "both": 2, "few": 3, "several": 5, "single": 1, "ace": 1, "snake": 1,
    "boxcars": 6, "won": 1, "to": 2, "too": 2, "free": 3, "tree": 3, "for": 4, "fore": 4, "sixes": 6, "ate": 8,
}  # fmt: skip
YEARS_IN = {
    "decade": 10, "decades": 10, "generation": 25, "generations": 25, "century": 100, "centuries": 100,
    "millennium": 1000, "millennia": 1000, "millenniums": 1000,
}  # fmt: skip
_LARGEST = 10**18  # anything beyond is as good as endless, and this still fits the journal


def in_words(number: int) -> str:
    """Returns a number from 0 to 999 as it is said, and any other in digits."""
    if not 0 <= number < 1000:
        return str(number)
    if number < 20:
        return UNITS[number]
    if number < 100:
        return TENS[number // 10 - 2] + (f" {UNITS[number % 10]}" if number % 10 else "")
    return f"{UNITS[number // 100]} hundred" + (f" and {in_words(number % 100)}" if number % 100 else "")


def is_number(word: str) -> bool:
    return word in _SMALL or word in SCALES or word[-1:].isdecimal()


def read_number(words: Sequence[str], at: int) -> tuple[int, int] | None:
    """Returns the end and the value of the longest number that starts at ``at``, or ``None`` if none does."""
    return max(((end, min(value, _LARGEST)) for end, value in _numbers(words, at)), default=None)


def _numbers(words: Sequence[str], at: int) -> Iterator[tuple[int, int]]:
    total = group = 0
    room = 1000  # the next small number must be under this
    for end, word in enumerate(words[at : at + 24], start=at + 1):
        first = end == at + 1
        if first and re.fullmatch(r"-?\d+(,\d{3})*", word):
            digits = word.replace(",", "")
            group, room = int(digits) if len(digits) < 19 else _LARGEST, 0
        elif (first and word == "a") or (word == "and" and room == 100):
            room = 100 if word == "and" else 0
            continue
        elif word in _SMALL and (first or 0 < _SMALL[word] < room):
            group, room = group + _SMALL[word], 10 if word in TENS else 0
        elif word in SCALES:
            group, room = (group or 1) * SCALES[word], 100
            if SCALES[word] >= 1000:
                total, group = total + group, 0
        else:
            return
        yield end, total + group


def amount_in(said: str) -> float | None:
    """Returns the amount in words that should hold one: "minus two", "fours", "two and a half centuries".

    Decades and the like are counted in years. Of two numbers in a row, the later is meant.
    """
    words = list(words_of(said))
    unit = next((YEARS_IN[word] for word in words if word in YEARS_IN), None)
    half = words.index("half") if "half" in words else None
    amount = _last_number(words[:half])
    if half is not None:  # "half a thousand", "two and a half thousand", "a thousand and a half"
        after = next((SCALES[word] for word in words[half:] if word in SCALES), None)
        before = next((SCALES[word] for word in reversed(words[:half]) if word in SCALES), 1)
        whole = (amount or 1) if "and" in words[:half] else 0
        amount = (whole + 0.5) * after if after else whole + before / 2
    if amount is None and not unit:
        return None
    sign = -1 if {"minus", "negative"} & set(words) else 1
    return sign * (1 if amount is None else amount) * (unit or 1)


def _last_number(words: list[str]) -> float | None:
    spelt = [str(_SMALL[word[:-1]]) if word[:-1] in _SMALL and word.endswith("s") else word for word in words]
    found: float | None = None
    at = 0
    while at < len(spelt):
        if spelt[at] == "point" and found is not None and (digit := read_number(spelt, at + 1)):
            at, found = digit[0], found + digit[1] / 10 ** len(str(digit[1]))
        elif re.fullmatch(r"\d{1,9}\.\d+", spelt[at]):
            at, found = at + 1, float(spelt[at]) * SCALES.get("".join(spelt[at + 1 : at + 2]), 1)
            at += "".join(spelt[at : at + 1]) in SCALES
        elif number := read_number(spelt, at):
            before = next((_LOOSELY[word] for word in spelt[max(0, at - 2) : at] if word in _LOOSELY), 1)
            at, found = number[0], number[1] * (before if spelt[at] in SCALES else 1)
        else:
            at += 1
    loose = [_LOOSELY.get(word) or ORDINALS.index(word) + 1 for word in words if word in (*_LOOSELY, *ORDINALS)]
    return found if found is not None else loose[0] if loose else 1 if words[:1] in (["a"], ["an"]) else None
