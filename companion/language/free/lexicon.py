"""A line as the free parser sees it: words, with each known name and each number made one unit."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from companion.english.numbers import is_number, read_number
from companion.english.phonetics import code, name_codes
from companion.english.tokens import Token, tokenize
from companion.language.cast import Cast, Name
from companion.language.free.vocabulary import is_familiar
from companion.language.nouns import noun_list, singulars
from companion.rules.wording import name_key

NAME_SLOTS = ("god", "thing", "meddler", "deity", "shadow")
_LONGEST_NAME = 8  # words
_LONGEST_BY_SOUND = 3
_GARBLED = 0.25  # the share of a name's sound that may differ, where the words are no English
_DISGUISED = 0.13  # and where they are: "more when", for Morwen
_FRACTION = re.compile(r"(point \w+|and a (half|quarter|third|bit))\b")


class Match(NamedTuple):
    slot: str
    value: int
    error: float = 0.0  # the share of the name's sound that was heard otherwise


class Unit(NamedTuple):
    first: int  # its tokens
    last: int
    word: str
    matches: tuple[Match, ...] = ()  # the names or the number that it can be
    is_fraction: bool = False

    def match(self, slot: str) -> Match | None:
        return next((match for match in self.matches if match.slot == slot), None)


class Lexed(NamedTuple):
    text: str
    tokens: list[Token]
    units: list[Unit]

    def is_capital(self, token: int) -> bool:
        """It has a capital that no sentence gave it."""
        begins = token == 0 or self.tokens[token - 1].ends_sentence
        return not begins and self.tokens[token].word != "i" and self.text[self.tokens[token].start].isupper()

    def is_unknown_name(self, unit: Unit) -> bool:
        return self.is_capital(unit.first) and not unit.matches


def lex(text: str, cast: Cast) -> Lexed:
    """Names as they are spelt go first, the longest first, then numbers, then names by their sound."""
    line = Lexed(text, tokenize(text), [])
    taken: set[int] = set()
    for finder in (_spelt, _numbers, _sounded):
        for unit in finder(line, cast, taken):
            if taken.isdisjoint(range(unit.first, unit.last)):
                taken.update(range(unit.first, unit.last))
                line.units.append(unit)
    line.units.extend(Unit(at, at + 1, token.word) for at, token in enumerate(line.tokens) if at not in taken)
    line.units.sort()
    return line


def named(words: list[str], slot: str, cast: Cast) -> Name | None:
    """The piece with this name. One of the Dwarves is "a dwarf", and the other way about."""
    forms = [words[-1]]
    if slot == "thing":
        plurals = [plural for plural, one in noun_list().plurals.items() if one == words[-1]]
        forms += [*plurals, f"{words[-1]}s", *singulars(words[-1])]
    found = (cast.spelt(slot, name_key(" ".join([*words[:-1], form]))) for form in forms)
    return next((min(names, key=lambda name: name.cost) for names in found if names), None)


def _spelt(line: Lexed, cast: Cast, taken: set[int]) -> Iterator[Unit]:
    words = [token.word for token in line.tokens]
    for size in range(_LONGEST_NAME, 0, -1):
        for first in range(len(words) - size + 1):
            said = words[first : first + size]
            if first in taken or (size > 1 and said[-1] == "s"):
                continue
            key = name_key(" ".join(said))
            stands_out = size > 1 or line.is_capital(first) or not is_familiar(said[0])
            matches = []
            for slot in NAME_SLOTS:
                name = min(cast.spelt(slot, key), key=lambda name: name.cost, default=None)
                heads_the_line = first == 0 and slot == "god" and line.text[line.tokens[0].start].isupper()
                if name and (stands_out or heads_the_line or not name.cost):
                    matches.append(Match(slot, int(name.value)))
            if matches:
                yield Unit(first, first + size, " ".join(said), tuple(matches))


def _numbers(line: Lexed, cast: Cast, taken: set[int]) -> Iterator[Unit]:
    words = [token.word for token in line.tokens]
    for first, word in enumerate(words):
        if re.fullmatch(r"\d+\.\d+", word):
            yield Unit(first, first + 1, word, (Match("number", 0),), is_fraction=True)
        elif word != "none" and (number := read_number(words, first)):
            last, value = number
            tens = read_number(words, last)
            if 0 < value < 10 and word.isalpha() and tens and 20 <= tens[1] < 100 and line.tokens[first].gap == " ":
                last, value = tens[0], 100 * value + tens[1]  # "one forty"
            rest = _FRACTION.match(" ".join(words[last : last + 3]))
            odd = rest[0].split() if rest and not line.tokens[last - 1].ends_clause else []
            if odd[:1] == ["point"] and (not is_number(odd[1]) or line.tokens[last].ends_clause):
                odd = []
            yield Unit(first, last + len(odd), " ".join(words[first:last]), (Match("number", value),), bool(odd))


def _sounded(line: Lexed, cast: Cast, taken: set[int]) -> Iterator[Unit]:
    found = []
    for first in range(len(line.tokens)):
        for last in range(first + 1, min(first + _LONGEST_BY_SOUND, len(line.tokens)) + 1):
            if last - 1 in taken:
                break
            words = [token.word for token in line.tokens[first:last]]
            odd = any(line.is_capital(at) or not is_familiar(line.tokens[at].word) for at in range(first, last))
            if odd or (len(words) > 1 and len(code(" ".join(words))) > 6):
                match = by_sound(" ".join(words), NAME_SLOTS, cast, _GARBLED if odd else _DISGUISED)
                if match:
                    found.append((match.error, first - last, Unit(first, last, " ".join(words), (match,))))
    return (unit for _, _, unit in sorted(found))


def by_sound(words: str, slots: tuple[str, ...], cast: Cast, looseness: float) -> Match | None:
    """The one name that sounds most like these words, if it is near enough and no other is as near."""
    return _nearest(code(words.removeprefix("the ")), cast.remembered(slots, lambda: _Sounds(slots, cast)), looseness)


class _Sounds:
    def __init__(self, slots: tuple[str, ...], cast: Cast) -> None:
        names = [(slot, name) for slot in slots for name in cast.names(slot).all if slot != "thing" or not name.cost]
        self.matches = [Match(slot, int(name.value)) for slot, name in names for _ in name_codes(name.form)]
        self.codes = [sound for _, name in names for sound in name_codes(name.form)]


@lru_cache(maxsize=2_000)
def _nearest(sound: str, known: _Sounds, looseness: float) -> Match | None:
    near = process.extract(sound, known.codes, scorer=Levenshtein.normalized_distance, score_cutoff=looseness, limit=4)
    best = {known.matches[index] for _, distance, index in near if distance == near[0][1]}
    return best.pop()._replace(error=max(near[0][1], 0.01)) if len(best) == 1 else None
