"""The scorer of speech: from candidates' features to their probabilities.

The log odds that a text was said, against mere talk, are a weighted sum of its features plus a few hidden units. A
candidate has the share of those odds that the parser gives it. The weights are in data/scorers/, a file for each
speech model; ``python -m training.scorer`` writes them.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache

import msgspec

from companion.shipped import shipped
from companion.understand.candidates import Candidate, Features
from companion.understand.decisions import Ranked

_USUAL_MODEL = "base"  # its weights serve a speech model that has none of its own


class Weights(msgspec.Struct, frozen=True):
    """Each list has a number for the direct sum, and then one for each hidden unit."""

    bias: list[float]
    features: dict[str, list[float]]
    hidden: list[float]  # what each unit adds to the log odds

    def log_odds(self, features: Features) -> float:
        sums = self.bias
        for name, value in features.items():
            if value and name in self.features:
                sums = [total + value * weight for total, weight in zip(sums, self.features[name], strict=True)]
        return sums[0] + sum(weight * math.tanh(total) for weight, total in zip(self.hidden, sums[1:], strict=True))


@cache
def weights_for(name: str) -> Weights:
    path = shipped("data", "scorers", f"{name}.json")
    return msgspec.json.decode(path.read_bytes(), type=Weights) if path.is_file() else weights_for(_USUAL_MODEL)


def rank(candidates: Sequence[Candidate], weights: Weights) -> list[Ranked]:
    """Returns the different things that the line may do, likeliest first. The probabilities add up to one."""
    scores = [weights.log_odds(each.features) if each.features else 0.0 for each in candidates]
    odds = [each.probability * math.exp(score - max(scores)) for each, score in zip(candidates, scores, strict=True)]
    return _pooled(Ranked(share / sum(odds), each) for share, each in zip(odds, candidates, strict=True))


def blend(first: Sequence[Ranked], second: Sequence[Ranked], share: float) -> list[Ranked]:
    """Returns two models' rankings as one, in which the second has that share."""
    parts = ((first, 1 - share), (second, share))
    return _pooled(Ranked(weight * chance, each) for ranking, weight in parts for chance, each in ranking)


def _pooled(found: Iterable[Ranked]) -> list[Ranked]:
    pooled: dict[object, Ranked] = {}
    for probability, candidate in sorted(found, key=lambda each: -each.probability):
        so_far, first = pooled.get(candidate.sense, Ranked(0, candidate))
        pooled[candidate.sense] = Ranked(so_far + probability, first)
    return sorted(pooled.values(), key=lambda each: -each.probability)
