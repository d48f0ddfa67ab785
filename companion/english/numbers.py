"""Numbers in words and in digits."""

import re
from collections.abc import Iterator, Sequence

UNITS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SMALL = {word: n for n, word in enumerate(UNITS)} | {word: 20 + 10 * n for n, word in enumerate(TENS)} | {"none": 0}
_LARGEST = 10**18  # anything beyond is as good as endless, and this still fits the journal


def in_words(number: int) -> str:
    if not 0 <= number < 1000:
        return str(number)
    if number < 20:
        return UNITS[number]
    if number < 100:
        return TENS[number // 10 - 2] + (f" {UNITS[number % 10]}" if number % 10 else "")
    return f"{UNITS[number // 100]} hundred" + (f" and {in_words(number % 100)}" if number % 100 else "")


def is_number(word: str) -> bool:
    return word in _SMALL or word in _SCALES or word[-1:].isdecimal()


def read_number(words: Sequence[str], at: int) -> tuple[int, int] | None:
    """The longest number that starts here, and where it ends: "twenty one" is never twenty, then one."""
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
        elif word in _SCALES:
            group, room = (group or 1) * _SCALES[word], 100
            if _SCALES[word] >= 1000:
                total, group = total + group, 0
        else:
            return
        yield end, total + group
