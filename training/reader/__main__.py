"""Fits the reader's tagger on training/reader/lines, and writes data/reader.npz.

    python -m training.reader

One line in forty is kept out of the fit, and the share of those whose moves and slots come out exactly is printed.
"""

import argparse
import random
import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.english.tokens import tokenize, words_of
from companion.models.encoder import fetch_base, tokenizer_of
from companion.nlu.tagger.decoding import POINTER, Labels, frames_from, scores_from
from companion.nlu.tagger.features import TYPES, fingerprint
from companion.shipped import shipped
from training.encoder import WIDTH, Adapted, batches, fit, padded, save
from training.reader.examples import Example, Examples, Party, labels_of
from training.reader.marked import Line, read_lines
from training.reader.variation import Variation

_RANK, _RATE = 48, 0.003
_GOING_ON = 0.4  # the share of that rate, for weights that have been fitted already
_PIECES = 900  # in a batch
_OF_POINTING = 0.5  # the weight of each party of a story's move
_LONGEST_TALK = 160  # characters
_COMMONEST = ("dice", "settle")  # at a table, where these are a quarter of all moves; they come twice in each pass
_TEST_TALK = slice(600, -110)  # the lines of real talk outside this are for testing chatter


class Tagger(nn.Module):
    def __init__(self, base: Path, labels: Labels) -> None:
        super().__init__()
        self.sizes = labels.sizes
        self.encoder, self.output = Adapted(base, rank=_RANK, types=TYPES), nn.Linear(WIDTH, sum(self.sizes))

    def restore(self, path: Path, labels: Labels) -> None:
        """Takes the weights of an earlier fit, which must have had the same labels."""
        saved = np.load(path)
        if (saved["variants"].tolist(), saved["slots"].tolist()) != (labels.variants, labels.slots):
            raise SystemExit(f"{path} was fitted with other intents or slots. Fit afresh, without --from.")
        own = {"output.weight": self.output.weight.T, "output.bias": self.output.bias}
        with torch.no_grad():
            for name, values in {**self.encoder.fitted, **own}.items():
                values.copy_(torch.tensor(saved[name]))

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """The logits of every word of the batch, one example after another."""
        ids, types, firsts = zip(*(example.features for example in batch), strict=True)
        rows = [row for row, places in enumerate(firsts) for _ in places]
        vectors = self.encoder(padded(ids), padded(types))[rows, [place for places in firsts for place in places]]
        logits: Tensor = self.output(vectors)
        return logits

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """Words of a short line count for more, or "Scribe, undo" would weigh nothing beside a story."""
        weights = torch.tensor([len(example.tags) ** -0.5 for example in batch for _ in example.tags])
        *parts, pointers = self(batch).split(self.sizes, dim=1)
        losses = (
            functional.cross_entropy(logits, torch.tensor([n for each in batch for n in each[part]]), reduction="none")
            for part, logits in enumerate(parts, start=1)
        )
        each_line = pointers.unflatten(1, (3, POINTER)).split([len(example.tags) for example in batch])
        pointing = sum(
            _pointing_loss(own, each.parties) for own, each in zip(each_line, batch, strict=True) if each.parties
        )
        return (torch.stack(list(losses)).sum(dim=0) @ weights + _OF_POINTING * pointing) / weights.sum()


def _pointing_loss(pointers: Tensor, parties: Sequence[Party]) -> Tensor:
    """The negative log probability of each party's name, as ``decoding.pointed_at`` reckons it."""
    queries = torch.stack([pointers[party.move, party.role].mean(dim=0) for party in parties])
    chances = functional.pad(queries @ pointers[:, 2].T / POINTER**0.5, (0, 1)).log_softmax(dim=1)
    return -torch.stack(
        [row[party.names or [-1]].logsumexp(dim=0) for row, party in zip(chances, parties, strict=True)]
    ).sum()


def _report(model: Tagger, lines: Sequence[Line], examples: Examples, labels: Labels, *, misses: bool) -> None:
    intents = whole = 0
    for line in lines:
        with torch.no_grad():
            scores = scores_from(model([examples.of(line)]).numpy(), labels)
        frames = frames_from(line.text, tokenize(line.text), scores, labels)
        got = [f"{frame.intent}:{frame.variant}".rstrip(":") for frame in frames]
        slots = [(slot.label, words_of(slot.words)) for frame in frames for slot in frame.slots]
        right = got == list({span.move: span.variant for span in line.spans if span.move}.values())
        exact = right and slots == [(span.slot, words_of(span.text)) for span in line.spans if span.slot]
        intents, whole = intents + right, whole + exact
        if misses and not exact:
            print(f"{line}\n    {got} {[(label, ' '.join(words)) for label, words in slots]}")
    print(f"Of {len(lines)} lines kept out, {intents} have the right moves, and {whole} every slot to the word too.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--passes", type=int, default=5)
    parser.add_argument("--talk", type=Path, help="real table talk, a turn a line: see docs/benchmarks.md")
    parser.add_argument("--out", type=Path, default=shipped("data", "reader.npz"))
    parser.add_argument("--from", dest="start", type=Path, help="weights to go on from, at a lower rate")
    parser.add_argument("--misses", action="store_true", help="print each line kept out that is not tagged exactly")
    options = parser.parse_args()
    torch.manual_seed(0)
    chance, base, everything = random.Random(bool(options.start)), fetch_base(print), read_lines()
    talk = options.talk.read_text("utf-8").splitlines()[_TEST_TALK] if options.talk else []
    talk = [part.replace("Scribe", "~Scribe") for line in talk for part in textwrap.wrap(line, _LONGEST_TALK)]
    lines = [line for line in everything if not line.is_kept_out]
    labels, tokenizer = labels_of(everything), tokenizer_of(base)
    variation, examples = Variation(lines, talk, chance), Examples(lines, labels, tokenizer, chance)

    repeated = [line for line in lines if any(span.variant in _COMMONEST for span in line.spans)]

    def batches_of(_: int) -> list[list[Example]]:
        varied = [*map(variation.of, [*lines, *repeated]), *map(variation.as_heard, variation.near_misses())]
        found = [example for example in map(examples.of, varied) if example.tags]
        return batches(found, lambda example: len(example.features.ids), _PIECES, chance)

    model = Tagger(base, labels)
    if options.start:
        model.restore(options.start, labels)
    fit(model, options.passes, batches_of, model.loss, _RATE * (_GOING_ON if options.start else 1))
    names = {"variants": labels.variants, "slots": labels.slots, "allowed": labels.allowed}
    output = {"output.weight": model.output.weight.T, "output.bias": model.output.bias}
    save(options.out, model.encoder, {**output, **names, "fingerprint": fingerprint(tokenizer)})
    kept_out = [line for line in everything if line.is_kept_out]
    _report(model, kept_out, examples, labels, misses=options.misses)


if __name__ == "__main__":
    main()
