"""Real people's coffee orders, through the same ``understand_speech`` as the games, with a grammar of their own.

    python -m benchmarks.orders FOLDER --noise FILE --snr 12

FOLDER holds grammar.yaml, labels.tsv and the recordings, as in Picovoice's speech-to-intent benchmark, whose way of
mixing and of counting this follows: an order is right when every labelled slot is.
"""

import argparse
import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import yaml

from benchmarks.hearing.seating import recognizer
from benchmarks.hearing.voices import labelled, read, segments
from companion.audio.segment import Segment
from companion.audio.sound import RATE, Samples
from companion.config.settings import Settings, load_settings
from companion.english.numbers import read_number
from companion.english.phonetics import code
from companion.english.tokens import words_of
from companion.nlu.frames import Slot
from companion.nlu.grammar.alternatives import alternatives
from companion.nlu.grammar.lattice import Lattice, Place
from companion.nlu.grammar.matching import Path as Way
from companion.nlu.grammar.matching import Sentence, finish, walk
from companion.nlu.grammar.notation import tree
from companion.nlu.lexicon.names import Name, Names
from companion.understand.candidates import TALK, Candidate
from companion.understand.decisions import Act, Decision
from companion.understand.utterance import Sound, understand_speech

_FRAME = 2048  # samples; the loudest of the speech and of the noise are compared


def _forms(value: str) -> list[str]:
    """A speech model writes a number in digits too."""
    first, _, rest = value.partition(" ")
    number = read_number([first], 0)
    return [value, f"{number[1]} {rest}", f"{number[1]}-{rest}"] if number and rest else [value]


def _pattern(expression: str) -> str:
    """Rhino's notation in ours."""
    expression = re.sub(r"\[(.*?)\]|\((.*?)\)", lambda m: ("(%s)" if m[1] else "[%s]") % (m[1] or m[2]), expression)
    return re.sub(r"\$(\w+):(\w+)", r"{\1:\2}", expression.replace(", ", "|"))


class Orders:
    """A ``Grammar`` and its lexicon. Every line is meant for it, so it has no wake word."""

    wake_word, dictating, goes_on = "", False, False

    def __init__(self, path: Path) -> None:
        context = yaml.safe_load(path.read_text("utf-8"))["context"]
        self._patterns = tuple(_pattern(each) for intent in context["expressions"].values() for each in intent)
        slots: dict[str, list[str]] = context["slots"]
        self._names = {slot: Names(Name(v, f, f) for v in values for f in _forms(v)) for slot, values in slots.items()}
        self._holds = {label: slot for slot, label in re.findall(r"{(\w+):(\w+)}", " ".join(self._patterns))}
        self._lattice = Lattice(self)
        words = dict.fromkeys(value for values in slots.values() for value in values if len(value.split()) <= 2)
        self._prompt = ", ".join(words) + "."

    def names(self, slot: str) -> Names:
        return self._names[slot]

    def exactly(self, slot: str, words: str) -> list[Name]:
        return self._names[slot].spelt(words)

    def prompt(self, draft: str) -> str:
        return self._prompt

    def starts(self, *, called: bool) -> list[Place]:
        return [self._lattice.start(self._patterns)]

    def candidates(self, text: str) -> list[Candidate]:
        sentence = Sentence(text, self)
        ways = (way for pattern in self._patterns for way in finish(sentence, walk(tree(pattern), sentence, [Way()])))
        orders = {tuple(sorted((slot.label, self._value(slot)) for slot in way.slots)): way for way in ways}
        features = {"plain": 1, "held": 1, "at_once": 1, "explained": math.log1p(len(code(text)))}
        features["length"] = math.log1p(len(words_of(text)))
        return [
            Candidate((TALK,), text, not orders),
            *(
                Candidate(("order",), text, 1, slots, features | {"known_names": min(3, len(slots))}, way)
                for slots, way in orders.items()
            ),
        ]

    def alternatives(self, candidate: Candidate) -> Iterator[str]:
        return alternatives(candidate.text, ((slot, self._names_for(slot)) for slot in candidate.meaning.slots))

    def _names_for(self, slot: Slot) -> Names:
        return self._names[self._holds[slot.label]]

    def _value(self, slot: Slot) -> Hashable:
        return self._names_for(slot).spelt(slot.words)[0].value


def _loudest(sound: Samples) -> float:
    return float(np.square(sound[: len(sound) // _FRAME * _FRAME].reshape(-1, _FRAME)).sum(axis=1).max())


def mixed(path: Path, noise: Samples, snr: float) -> Samples:
    speech = np.pad(read(path), (0, RATE))
    stretch = np.resize(np.roll(noise, zlib.crc32(path.name.encode()) % len(noise)), len(speech))
    both = speech + stretch * np.sqrt(_loudest(speech) / _loudest(stretch) / 10 ** (snr / 10))
    return np.asarray(both / (2 * np.abs(both).max()), np.float32)


def is_held_out(name: str) -> bool:
    """A third of real speakers, or of recordings where the speaker is unknown, is never fitted on."""
    return zlib.crc32(name.encode()) % 3 == 0


def is_right(order: Candidate, labels: str) -> bool:
    assert isinstance(order.slots, tuple)
    return bool(json.loads(labels).items() <= dict(order.slots).items())


def _decision(segment: Segment, grammar: Orders, settings: Settings) -> Decision:
    second_pass = cache(lambda: Sound(recognizer(settings.careful_model), segment))
    quick = Sound(recognizer(settings.speech_model), segment)
    return understand_speech(quick, grammar, None if settings.careful_model == "none" else second_pass)


def tally(folder: Path, noise: Path, snr: float, *, held_out: bool, misses: bool) -> Counter[str]:
    settings = load_settings()
    grammar, din, counts = Orders(folder / "grammar.yaml"), read(noise), Counter[str]()
    for path, row in labelled(folder):
        if held_out and not is_held_out(path.name):
            continue
        decisions = [_decision(segment, grammar, settings) for segment in segments(mixed(path, din, snr))]
        order = next((each.candidate for each in decisions if isinstance(each, Act)), None)
        outcome = "missed" if not order else "right" if is_right(order, row["slots"]) else "wrong"
        counts[outcome] += 1
        if misses and outcome != "right":
            print(f"{outcome}: {path.name} {row['slots']}: {[each.candidate.text for each in decisions]}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--noise", type=Path, required=True)
    parser.add_argument("--snr", type=float, default=12, help="decibels by which the speech is louder")
    parser.add_argument("--held-out", action="store_true", help="only the third that the scorer is never fitted on")
    parser.add_argument("--misses", action="store_true", help="print each order that does not come out right")
    options = parser.parse_args()
    counts = tally(options.folder, options.noise, options.snr, held_out=options.held_out, misses=options.misses)
    print(f"{counts['right']} of {counts.total()} right, {counts['wrong']} wrong")


if __name__ == "__main__":
    main()
