"""Fits the model of plain suggestions on training/suggestions/myths, and writes data/suggestions.npz.

    python -m training.suggestions

The bar that an award must pass is then chosen on development.txt, which is not fitted on.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.advisor.suggestions.plain.features import OUTPUTS, TYPES
from companion.advisor.suggestions.plain.model import Model
from companion.models.encoder import fetch_base, tokenizer_of
from companion.shipped import shipped
from training.encoder import WIDTH, Adapted, batches, fit, padded, save
from training.suggestions.examples import UNKNOWN, Example, examples_of
from training.suggestions.marked import for_development, for_fitting
from training.suggestions.words import fit_words

_RANK, _RATE = 16, 0.0017
_PIECES = 800  # in a batch
_RARE = -3.0  # the log odds at which every award starts
_FALSE_AWARD = 1.5  # its cost, where a missed one costs 1


class Judge(nn.Module):
    def __init__(self, base: Path) -> None:
        super().__init__()
        self.encoder, self.output = Adapted(base, rank=_RANK, types=TYPES), nn.Linear(WIDTH, len(OUTPUTS))
        earned = [at for at, (award, _) in enumerate(OUTPUTS) if award != OUTPUTS[at - 1][0]]
        self.output.bias.data[earned] = _RARE

    def loss(self, batch: Sequence[Example]) -> Tensor:
        ids, types, spans = zip(*(example.window for example in batch), strict=True)
        vectors = self.encoder(padded(ids), padded(types))
        lines = [row[first:last].mean(dim=0) for row, each in zip(vectors, spans, strict=True) for first, last in each]
        targets = torch.tensor([line for example in batch for line in example.targets])
        known = targets != UNKNOWN
        logits = self.output(torch.stack(lines))
        return functional.binary_cross_entropy_with_logits(logits[known], targets[known], reduction="sum") / len(lines)


def _choose_bar(model: Model) -> float:
    """The middle of the bars at which the development myths' mistakes cost about the least."""
    cases = [
        (find.margin, any(award in marks for marks in marked.marks))
        for marked in for_development()
        for award, find in model.read(marked.myth).items()
    ]

    def mistakes(bar: float) -> tuple[int, int]:
        wrong = [earned for margin, earned in cases if (margin > bar) != earned]
        return wrong.count(True), wrong.count(False)

    costs = {n / 10: mistakes(n / 10)[0] + _FALSE_AWARD * mistakes(n / 10)[1] for n in range(-30, 50)}
    bar = round(fmean(bar for bar, cost in costs.items() if cost <= min(costs.values()) + 2), 1)
    (missed, false), awards = mistakes(bar), sum(earned for _, earned in cases)
    print(f"At a bar of {bar}, {missed} of {awards} awards are missed and {false} are false.")
    return bar


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--passes", type=int, default=6)
    parser.add_argument("--out", type=Path, default=shipped("data", "suggestions.npz"))
    options = parser.parse_args()
    torch.manual_seed(0)
    chance, base, myths = random.Random(0), fetch_base(print), for_fitting()
    tokenizer, judge = tokenizer_of(base), Judge(base)

    def batches_of(_: int) -> list[list[Example]]:
        examples = [example for myth in myths for example in examples_of(myth, tokenizer, chance)]
        return batches(examples, lambda example: len(example.window.ids), _PIECES, chance)

    fit(judge, options.passes, batches_of, judge.loss, _RATE)
    output = {"output.weight": judge.output.weight.T, "output.bias": judge.output.bias, **fit_words(myths)}
    save(options.out, judge.encoder, {**output, "bar": 0.0})
    save(options.out, judge.encoder, {**output, "bar": _choose_bar(Model(base, options.out))})


if __name__ == "__main__":
    main()
