"""New names as they are said: tidied, listed or spelt out."""

import re

from companion.phrases.orders.filled import Filled, unmeant
from companion.phrases.tokens import words_of

_LETTER_NAMES = (
    "alpha alfa ay", "bravo bee be", "charlie see sea cee", "delta dee", "echo ee", "foxtrot eff ef", "golf gee",
    "hotel aitch", "india eye", "juliet jay", "kilo kay", "lima el ell", "mike em", "november en", "oscar oh",
    "papa pee pea", "quebec cue queue", "romeo are ar", "sierra ess es", "tango tea tee", "uniform you",
    "victor vee", "whiskey whisky doubleyou", "xray ex", "yankee why", "zulu zed zee",
)  # fmt: skip
_LETTERS = {name: chr(ord("a") + i) for i, names in enumerate(_LETTER_NAMES) for name in names.split()}
_LETTERS |= {"space": " ", "hyphen": "-", "dash": "-", "apostrophe": "'"}

_ODD_PRICE = re.compile(r"(?i)\bfor ((minus|negative) \w+|\d+\.\d+|\w+ and a half)( points?)?$")


def tidy(name: str) -> str:
    name = re.sub(r"(?i)[,.…]*\s+(um+|uh+|erm?)\b[,.…]*", "", name)
    return re.sub(r"^The (?=\S)", "the ", name.strip())


def spelt_out(spoken: str) -> str:
    """Letters, their names or the radio alphabet. Whisper often runs letters together into one word."""
    letters, double = "", False
    for word in words_of(re.sub(r"(?i)x-ray", "xray", re.sub(r"(?i)double[ -](you|u)\b", "w", spoken))):
        if word not in ("double", "capital"):
            letters += _LETTERS.get(word, word) * (1 + double)
        double = word == "double"
    return " ".join(word.capitalize() for word in letters.split())


def respelt(name: str, spoken: str) -> str:
    letters = spelt_out(spoken)
    return f"the {letters}" if name.lower().startswith("the ") and not letters.startswith("The ") else letters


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
