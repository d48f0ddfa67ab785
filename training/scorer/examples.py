"""Lists of candidates with the right ones marked, from what ``record`` has kept."""

import random
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from rapidfuzz import fuzz

from benchmarks.hearing.voices import Material
from benchmarks.orders import is_right
from companion.english.tokens import words_of
from companion.session.moves import Moves
from companion.understand.candidates import TALK, UNKNOWN, Candidate
from companion.understand.decisions import Ask
from companion.understand.features import candidates
from companion.understand.hypotheses import NBest
from companion.understand.utterance import understand_text
from training.scorer.corpus import Corpus, Sample
from training.scorer.record import recorded

_ROLLERS_GOALS, _ROLLERS_TALK = 0.9, 0.25  # the shares that are supposed to be the roller's own; not measured
# For groups of recordings: how much more often a table says such a thing than the corpus does, and the share that
# come after other talk.
_SPOKEN = {
    "table talk": (6, 0.7),
    "real talk": (6, 0.7),
    "decoys": (6, 0.5),
    "hubbub": (6, 0.2),
    "scraps": (4, 0.5),
    "retold commands": (6, 0.3),
    "near misses": (3, 0.5),
    "real other words": (1.5, 0.3),
    "real words": (3, 0),
    "real dice": (3, 0),
    "real wake words": (2, 0),
    "real orders": (2, 0),
    "tails": (6, 0),
    "free": (2.5, 0.2),
    "conversation": (2.5, 0),
}


class Example(NamedTuple):
    group: str
    name: str
    line: str  # as it was said
    candidates: list[Candidate]
    right: list[bool]  # for each candidate; none is if the line was not recovered
    weight: float = 1
    dictating: bool = False

    @property
    def closest(self) -> list[bool]:
        """The right ones whose words are most like those that were said. One that the parser rules out is none."""
        said = " ".join(words_of(self.line))
        likeness = [
            fuzz.ratio(said, " ".join(words_of(each.text))) if right and each.probability else -1
            for each, right in zip(self.candidates, self.right, strict=True)
        ]
        return [like == max(likeness) >= 0 for like in likeness]


def examples(material: Material, model: str) -> Iterator[Example]:
    """Yields what is recorded for a model. A spoken line should do what it does as text.

    A line that the reader is unsure of even as text says nothing about its sound, and is left out.
    """
    heard, corpus = recorded(model), Corpus(material)
    for sample in corpus:
        if not (row := heard.get(sample.name)) or row.line != sample.line:
            continue
        weight, share_later = _SPOKEN.get(sample.group, (1, 0))
        if not sample.scene:
            found = candidates(row.meant, corpus.orders) if row.meant else []
            right = [each.intent != TALK and is_right(each, sample.line) for each in found]
            yield Example(sample.group, sample.name, "", found, right, weight)
            continue
        later = random.Random(sample.name).random() < share_later
        moves = (sample.scene._replace(soon=False) if later else sample.scene).grammar()
        if not sample.line:
            yield from (_example(sample, talk, (TALK,), moves, weight) for talk in row.talk)
        elif row.meant and not isinstance(as_text := understand_text(sample.line, moves), Ask):
            yield _example(sample, row.meant, as_text.candidate.sense, moves, weight)


def _example(sample: Sample, heard: NBest, meant: Hashable, moves: Moves, weight: float) -> Example:
    """A line whose meaning is not among the candidates should at least be known for a call."""
    found = candidates(heard, moves)
    recovered = any(each.sense == meant for each in found)
    right = [each.sense == (meant if recovered else (UNKNOWN,)) for each in found]
    group = sample.group if recovered else f"{sample.group}, not recovered"
    return Example(group, sample.name, sample.line, found, right, weight, moves.dictating)


def _said_by(example: Example, feature: str, weight: float) -> Example:
    """With the feature that a known speaker gives to its goals."""
    of_goals = [each.features for each in example.candidates if "goals" in each.intents]
    found = [
        each._replace(features={**each.features, feature: 1}) if each.features in of_goals else each
        for each in example.candidates
    ]
    return example._replace(group=f"{example.group}, speaker known", candidates=found, weight=weight)


def with_speakers(examples: Iterable[Example]) -> Iterator[Example]:
    """Yields each example. One that may be a goal comes again as the roller's and as another's, by their shares."""
    for example in examples:
        yield example
        goals = [right for each, right in zip(example.candidates, example.right, strict=True) if each.intent == "goals"]
        if goals:
            share = _ROLLERS_GOALS if any(goals) else _ROLLERS_TALK
            yield _said_by(example, "by_the_roller", example.weight * share)
            yield _said_by(example, "by_another", example.weight * (1 - share))
