"""Writes data/voices.npz. Raise ``voiceprints.VERSION`` with it.

How one person's timbre varies is taken from the parts of coffee orders. The odds are then fitted on the half of the
speakers that benchmarks/speakers.py does not test.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.signal import fftconvolve
from scipy.special import log_softmax

from benchmarks.hearing.voices import Material, read
from benchmarks.people import ROOMS, heard, people
from companion.audio.sound import RATE, Samples
from companion.shipped import shipped
from companion.speech.identification import signs
from companion.speech.voiceprints import PITCHES, Fitted, Numbers, Voiceprinter, finished, loud_frames, voiceprinter

_DIRECTIONS, _SHRINKAGE = 160, 1.0
_PART = int(1.75 * RATE)
_LENGTHS = (0.4, 1.0, 2.0, 3.5)  # seconds
_TRIALS = 6000


def _in_a_made_up_room(dry: Samples, chance: np.random.Generator) -> Samples:
    """So that the two measured rooms are not all that is known of rooms."""
    time = np.arange(RATE // 2) / RATE
    echo = chance.normal(size=len(time)) * 10 ** (-3 * time / chance.uniform(0.15, 0.7))
    echo[0] = np.linalg.norm(echo) * 10 ** chance.uniform(-0.3, 1)
    wet = np.pad(fftconvolve(dry, echo)[: len(dry) + RATE // 8], (RATE // 3, 0))
    return np.asarray(wet + chance.normal(size=len(wet)) * wet.std() * 10 ** -chance.uniform(1, 2.5), np.float32)


def _orders(material: Material, printer: Voiceprinter) -> Iterator[Numbers]:
    """Each order's timbres: its parts in one room, and the whole in another."""
    chance = np.random.default_rng(0)
    for number, (path, _) in enumerate(material.people("orders")):
        dry = material.trimmed(read(path))
        parts = np.array_split(dry, max(2, round(len(dry) / _PART)))
        takes = [
            heard(material, part, number % 4, number + at, chance.uniform(10, 25)) for at, part in enumerate(parts)
        ]
        takes.append(_in_a_made_up_room(dry, chance) if number % 2 else heard(material, dry, (number + 1) % 4))
        yield np.stack([printer.raw(take)[:-PITCHES] for take in takes])


def whitening(groups: list[Numbers]) -> Fitted:
    within = np.concatenate([group - group.mean(axis=0) for group in groups])
    deviation = within.std(axis=0) + 1e-3 * within.std()
    _, sizes, directions = np.linalg.svd(within / deviation, full_matrices=False)
    kept = 1 / np.sqrt(_SHRINKAGE + sizes**2 / len(within))
    damping = 1 - kept[:_DIRECTIONS] / kept[_DIRECTIONS]
    odds = np.zeros(0, np.float32)  # fitted afterwards
    return Fitted(np.concatenate(groups).mean(axis=0), deviation, directions[:_DIRECTIONS], damping, odds)


def _trials(material: Material, printer: Voiceprinter, fit: Fitted) -> Iterator[tuple[Numbers, int]]:
    """The signs of a line at a table of one to six, and the row of its speaker. A stranger speaks as much as any."""
    everyone, chance = people(material, held_out=False), random.Random(0)

    def measured(dry: Samples, room: int) -> tuple[Numbers, int]:
        wet = heard(material, dry, room, chance.randrange(100), chance.uniform(10, 25))
        return finished(printer.raw(wet), fit), int(loud_frames(wet).sum())

    learnt = {(one.name, room): measured(one.introduction, room)[0] for one in everyone for room in ROOMS}
    said = {
        one.name: [
            (room, *measured(line, room))
            for seconds in _LENGTHS
            for lines in [one.lines(seconds)]
            for line, room in zip(chance.sample(lines, min(len(lines), 8)), [*ROOMS] * 2, strict=False)
        ]
        for one in everyone
    }
    for _ in range(_TRIALS):
        corpus = chance.choice(["", "books", "learners"])
        group = [one for one in everyone if corpus in ("", one.corpus)]
        *table, stranger = chance.sample(group, chance.randint(2, min(7, len(group))))
        room, voiceprint, frames = chance.choice(said[(speaker := chance.choice([*table, stranger])).name])
        voices = np.stack([learnt[one.name, room] for one in table])
        yield signs(voiceprint, frames, voices), [one.name for one in (*table, stranger)].index(speaker.name)


def odds(trials: list[tuple[Numbers, int]]) -> Numbers:
    rows = np.zeros((len(trials), max(len(each) for each, _ in trials), trials[0][0].shape[1]))
    absent, right = np.full(rows.shape[:2], -1e4), (np.arange(len(trials)), [row for _, row in trials])
    for at, (each, _) in enumerate(trials):
        rows[at, : len(each)], absent[at, : len(each)] = each, 0

    def loss(weights: NDArray[np.float64]) -> float:
        return -float(log_softmax(rows @ weights + absent, axis=1)[right].mean())

    found = minimize(loss, np.zeros(rows.shape[2]))
    print(f"Log loss {found.fun:.3f}, with the weights {found.x.round(2)}")
    return np.asarray(found.x, np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path, help="the folder of recordings and tools: see docs/benchmarks.md")
    material, printer = Material(parser.parse_args().material), voiceprinter(print)
    fit = whitening(list(_orders(material, printer)))
    fit = fit._replace(odds=odds(list(_trials(material, printer, fit))))
    arrays = fit._replace(varying=fit.varying.astype(np.float16))._asdict()
    np.savez_compressed(shipped("data", "voices.npz"), **arrays)


if __name__ == "__main__":
    main()
