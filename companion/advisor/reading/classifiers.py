"""Ridge classifiers of a sentence, as far as they read its words. ``benchmarks.fit_suggestions`` writes their weights.

One called "sacrifice" says whether a sentence earns that award, and "sacrifice 10" whether it earns at least 10.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec

from companion.shipped import shipped

# The amounts that are suggested, before the table's habits move them.
STEPS = {
    "flawed creation": (2, 5, 10, 15, 20),
    "god story": (2, 4, 8),
    "sacrifice": (3, 5, 10, 15),
    "new deity": (3,),
    "slaying": (2, 5, 10, 15),
}
_DENIAL = re.compile(r"\b(?:never|would not|wouldn't|did not|didn't|refused to)\b[^,;:]*")

Scores = dict[str, float]  # by classifier, from about 0 for no to about 1 for yes


class Linear(msgspec.Struct, frozen=True):
    bias: float
    weights: dict[str, float]

    def __call__(self, terms: dict[str, float]) -> float:
        return self.bias + sum(self.weights.get(term, 0) * value for term, value in terms.items())


class Classifiers(msgspec.Struct, frozen=True):
    bar: float  # the score at which an award is suggested
    by_name: dict[str, Linear]


def case_made(scores: Sequence[float]) -> float:
    """A myth's score from its sentences'. A second sentence that agrees counts for something."""
    best, second, *_ = (*sorted(scores, reverse=True), scores[0])
    return best + 0.3 * second


def amount(award: str, scores: Scores) -> int:
    """A step up is taken only if it is likelier than not, and so are all those below it."""
    points, *higher = STEPS[award]
    for step in higher:
        if scores[f"{award} {step}"] < 0.5:
            break
        points = step
    return points


def terms(line: str, kind: str = "") -> dict[str, float]:
    """Words, their stems and their pairs, as a vector of length one, and the kind of thing that the teller bought."""
    marked = _DENIAL.sub(lambda denied: re.sub(r"\b(?=\w)", "_", denied[0]), line.casefold())  # "_never _cut"
    words = re.findall(r"\w+", marked)
    found = {*words, *(f"{word[:4]}-" for word in words if len(word) > 3), *map(" ".join, pairwise(words))}
    return {term: len(found) ** -0.5 for term in sorted(found)} | ({f"bought: {kind}": 0.3} if kind else {})


def weights_file(name: str) -> Path:
    return shipped("data", "suggestions", name)


@cache
def load_classifiers(with_meaning: bool) -> Classifiers:
    file = weights_file("meaning.json" if with_meaning else "words.json")
    return msgspec.json.decode(file.read_bytes(), type=Classifiers)
