"""New names as they are said: tidied, listed or spelt out."""

import re

from rapidfuzz import fuzz

from companion.english.phonetics import sound_key
from companion.english.spelling import is_prose, spelt_out
from companion.language.orders.filled import Filled, unmeant

_SMALL = frozenset({"the", "of", "and", "a", "an", "in", "to"})
_ODD_PRICE = re.compile(r"(?i)\bfor ((minus|negative) \w+|\d+\.\d+|\w+ and a half)( points?)?$")


def tidy(name: str) -> str:
    name = re.sub(r"(?i)[,.…]*\s+(um+|uh+|erm?)\b[,.…]*", "", name)
    return re.sub(r"^The (?=\S)", "the ", name.strip())


def respelt(name: str, spoken: str) -> str:
    letters = spelt_out(spoken)
    if is_prose(spoken):
        unmeant('Spell the whole name, letter by letter: "spell it V E X".')
    if len(letters) == 1 < len(name):
        unmeant("That was one letter. Spell the whole name again, with short pauses.")
    return f"the {letters}" if name.lower().startswith("the ") and not letters.startswith("The ") else letters


def is_mishearing(old: str, new: str) -> bool:
    """Whether a new name sounds so like the old that it corrects it, and is no renaming."""
    return fuzz.ratio(sound_key(old), sound_key(new)) >= 75 and not {*old.lower().split()} < {*new.lower().split()}


def new_name(filled: Filled, label: str = "name") -> str:
    if len(filled.texts(label)) > 1:
        unmeant()
    name = tidy(filled.text(label))
    if _ODD_PRICE.search(name):
        unmeant('A price is a whole number of points. Say it again, with "for 5 points".')
    return respelt(name, filled.text("letters")) if filled.has("letters") else name


def split_names(names: str, count: int) -> tuple[str, ...]:
    """Several things bought at once: "Aru, Bel and Cor"."""
    if count == 1:
        return (names,)
    parts = tuple(tidy(part) for part in re.split(r"\s*,\s*(?:and\s+)?|\s+and\s+", names) if part.strip())
    return parts if len(parts) <= count else (names,)


def titled(name: str) -> str:
    """A name that came with no capital is given them: "the last stair" is the Last Stair."""
    if name != name.lower():
        return name
    words = name.split(" ")
    return " ".join(word if word in _SMALL and word != words[-1] else word[:1].upper() + word[1:] for word in words)
