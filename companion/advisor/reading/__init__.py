"""What a myth earns. Fitted classifiers judge each sentence by its words, and by its meaning if the encoder is given.

An encoder whose files are damaged raises ``CompanionError``.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from companion.advisor.reading.classifiers import STEPS, Scores, amount, case_made, load_classifiers, terms
from companion.advisor.reading.lines import in_first_person, lines_of, passages_of
from companion.errors import CompanionError

_OFTEN_SLIGHT = ("god story", "flawed creation")  # these get the least unless the sentence earns them by itself


class Find(NamedTuple):
    margin: float  # by which the myth passes the bar; below zero it is not earned
    quote: str


def read_myth(text: str, teller: str, kind: str, encoder: Path | None) -> dict[str, Find]:
    """The best sentence for each award that a myth's content can earn. ``kind`` is what the teller bought."""
    lines, bar = lines_of(text), load_classifiers(bool(encoder)).bar
    read = [each for passage in passages_of(lines) for each in _scores(passage, teller, kind or "nothing", encoder)]
    by_award = {award: [scores[award] for scores in read] for award in STEPS if lines}
    return {award: Find(case_made(each) - bar, lines[each.index(max(each))]) for award, each in by_award.items()}


@lru_cache(maxsize=256)
def weigh(award: str, quote: str, teller: str, encoder: Path | None) -> int:
    """The amount that a sentence is worth by the book's guide, given that it earns the award."""
    (scores,) = _scores([quote], teller, "", encoder)
    is_faint = case_made([scores[award]]) < load_classifiers(bool(encoder)).bar
    return STEPS[award][0] if is_faint and award in _OFTEN_SLIGHT else amount(award, scores)


def _scores(passage: Sequence[str], teller: str, kind: str, encoder: Path | None) -> list[Scores]:
    lines, classifiers = [in_first_person(line, teller) for line in passage], load_classifiers(bool(encoder)).by_name
    meanings = _by_meaning(lines, encoder) if encoder else [[0.0] * len(classifiers)] * len(lines)
    return [
        {name: linear(words) + added for (name, linear), added in zip(classifiers.items(), meaning, strict=True)}
        for words, meaning in zip((terms(line, kind) for line in lines), meanings, strict=True)
    ]


def _by_meaning(lines: list[str], encoder: Path) -> list[list[float]]:
    from companion.advisor.reading.encoder import embed  # only now, as NumPy is slow to import
    from companion.advisor.reading.meaning import load_exemplars

    try:
        (embeddings,) = embed(encoder, [lines])
    except (OSError, EOFError, ValueError, RuntimeError):
        raise CompanionError(f"The reading model is damaged. Delete {encoder} and run `companion doctor`.") from None
    return [row.tolist() for row in load_exemplars().scores(embeddings)]
