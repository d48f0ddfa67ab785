"""What the model reads, and what its outputs mean. Fitting and play share this, so that the two cannot differ."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from companion.advisor.suggestions.case import Told

# The amounts that are suggested, before the table's habits move them.
STEPS = {
    "flawed creation": (2, 5, 10, 15, 20),
    "god story": (2, 5, 8),
    "sacrifice": (3, 5, 10, 15),
    "new deity": (3,),
    "slaying": (2, 5, 10, 15),
}
# An award's first output says whether a line earns it. Each later one says whether it is then worth that step or more.
OUTPUTS = [(award, step) for award, steps in STEPS.items() for step in steps]
WINDOW = 4  # lines that are read together
PLAIN, CAPITAL, MADE, TYPES = 0, 1, 2, 3  # a word piece's type; the base encoder cannot see capitals itself
_LONGEST_LINE = 100  # word pieces


class Find(NamedTuple):
    """The line of a myth that comes nearest to earning an award."""

    margin: float  # in log odds; below zero the award is not earned
    quote: str
    points: int


class Pieces(NamedTuple):
    ids: list[int]
    types: list[int]


class Window(NamedTuple):
    ids: list[int]
    types: list[int]
    spans: list[tuple[int, int]]  # where each line's pieces start and end


def pieces_of(line: str, myth: Told, tokenizer: Any) -> Pieces:
    """A line as the encoder reads it."""
    text = _in_first_person(line, myth.teller)
    made = [found.span() for name in myth.made for found in re.finditer(_whole(name.removeprefix("the ")), text)]
    encoded = tokenizer.encode(text, add_special_tokens=False)

    def type_at(start: int) -> int:
        if any(begin <= start < end for begin, end in made):
            return MADE
        first, second = text[start : start + 1], text[start + 1 : start + 2]
        return CAPITAL if start and first.isupper() and second.islower() else PLAIN

    return Pieces(encoded.ids[:_LONGEST_LINE], [type_at(start) for start, _ in encoded.offsets[:_LONGEST_LINE]])


def window_of(lines: Sequence[Pieces], kind: str, tokenizer: Any) -> Window:
    """Lines in a row, after the kind of thing that was bought: a monster's harm is no flaw, and a hero is no god."""
    head = tokenizer.encode(kind).ids
    ids = [*head, *(piece for line in lines for piece in line.ids), head[-1]]
    types = [*[PLAIN] * len(head), *(each for line in lines for each in line.types), PLAIN]
    return Window(ids, types, list(pairwise(accumulate((len(line.ids) for line in lines), initial=len(head)))))


def terms_of(line: str, myth: Told) -> dict[str, float]:
    """A line's words, their stems and their pairs, and the kind of thing bought, as a vector of length one."""
    words = re.findall(r"\w+", _in_first_person(line, myth.teller).casefold())
    stems = (f"{word[:4]}-" for word in words if len(word) > 3)
    terms = sorted({*words, *stems, *map(" ".join, pairwise(words)), f"bought:{myth.kind}"})
    return dict.fromkeys(terms, len(terms) ** -0.5)


def _in_first_person(line: str, teller: str) -> str:
    """The teller's name becomes "I", so that its deeds can be told from anyone else's."""
    text = line.replace("’", "'")
    return re.sub(rf"{_whole(teller)}('s)?", lambda name: "my" if name[1] else "I", text) if teller else text


def _whole(name: str) -> str:
    return rf"(?<!\w)(?i:{re.escape(name.replace('’', chr(39)))})(?!\w)"
