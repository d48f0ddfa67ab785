"""Records what a speech model makes of the corpus. That is slow, and is kept, so a new reader needs only a new fit."""

import random
from collections.abc import Collection
from itertools import islice

import msgspec

from benchmarks.hearing.seating import recognizer
from benchmarks.hearing.voices import CACHE, Material, segments
from companion.speech.recognizer import Recognizer
from companion.understand.candidates import Grammar
from companion.understand.hypotheses import NBest
from companion.understand.utterance import Sound
from training.scorer.corpus import Corpus, Sample


class Recorded(msgspec.Struct):
    name: str
    line: str
    talk: list[NBest]  # of each segment of talk that may be taken for a move
    meant: NBest | None  # of the line itself


def recorded(model: str) -> dict[str, Recorded]:
    path = CACHE / f"{model}.jsonl"
    rows = msgspec.json.Decoder(Recorded).decode_lines(path.read_bytes()) if path.exists() else []
    return {row.name: row for row in rows}


def record(material: Material, model: str, groups: Collection[str] = (), most: int | None = None) -> None:
    """Hears the samples that are not yet recorded, shuffled, so that a run may be stopped anywhere."""
    hearer, corpus = recognizer(model), Corpus(material)
    done = {(row.name, row.line) for row in recorded(hearer.name).values()}
    samples = [each for each in corpus if not groups or each.group in groups]
    random.Random(0).shuffle(samples)
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{hearer.name}.jsonl").open("ab", buffering=0) as file:
        for sample in islice((each for each in samples if (each.name, each.line) not in done), most):
            grammar = sample.scene.grammar() if sample.scene else corpus.orders
            file.write(msgspec.json.encode(_heard(sample, hearer, grammar)) + b"\n")


def _heard(sample: Sample, hearer: Recognizer, grammar: Grammar) -> Recorded:
    found = list(segments(sample.sound(), talk=not sample.line))
    if not sample.line or not found:
        talk = [Sound(hearer, segment).n_best(grammar) for segment in found]
        return Recorded(sample.name, sample.line, [heard for heard in talk if heard.hypotheses], None)
    longest = max(found, key=lambda segment: segment.seconds)
    return Recorded(sample.name, sample.line, [], Sound(hearer, longest).n_best(grammar))
