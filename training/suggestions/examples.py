"""Turns marked myths into examples to fit on, cut and blurred differently on each pass."""

import random
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from companion.advisor.suggestions.plain.features import STEPS, WINDOW, Pieces, Window, pieces_of, window_of
from training.suggestions.marked import Marked

UNKNOWN = -1.0  # the target for the size of an award that a line does not earn
_MASKED, _NAMES_MASKED = 0.06, 0.4  # shares of word pieces, so that no one word decides
_KIND_HIDDEN = 0.15


class Example(NamedTuple):
    window: Window
    targets: list[list[float]]  # for each line, in the order of ``OUTPUTS``


def examples_of(marked: Marked, tokenizer: Any, chance: random.Random) -> Iterator[Example]:
    """Every line of the myth once, in windows of about the size that play reads."""
    mask, count = tokenizer.token_to_id("[MASK]"), len(marked.lines)

    def blurred(line: str) -> Pieces:
        ids, types = pieces_of(line, marked.myth, tokenizer)
        hidden = (chance.random() < (_NAMES_MASKED if named else _MASKED) for named in types)
        return Pieces([mask if hide else piece for piece, hide in zip(ids, hidden, strict=True)], types)

    cuts = range(chance.randint(2, WINDOW + 1), count - 1, WINDOW + 1) if count > WINDOW + 1 else ()
    for start, end in pairwise((0, *cuts, count)):
        kind = "" if chance.random() < _KIND_HIDDEN else marked.myth.kind
        window = window_of([blurred(line) for line in marked.lines[start:end]], kind, tokenizer)
        yield Example(window, [_targets(marks) for marks in marked.marks[start:end]])


def _targets(marks: dict[str, int]) -> list[float]:
    """An amount between two steps counts as the nearer, or the lower if it is halfway."""
    targets = []
    for award, steps in STEPS.items():
        targets.append(float(award in marks))
        targets += [float(marks[award] > sum(two) / 2) if award in marks else UNKNOWN for two in pairwise(steps)]
    return targets
