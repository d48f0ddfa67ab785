"""The real people of the speakers' benchmark, parted into those that are fitted on and those that are tested."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.hearing.voices import Material, read
from companion.audio.sound import RATE, Samples

ROOMS = range(4)  # two measured rooms, each with a kitchen or a cafe going on
_INTRODUCTION = 10 * RATE


class Person(NamedTuple):
    name: str
    sex: str
    corpus: str
    introduction: Samples  # ten seconds
    sentences: list[Samples]  # other recordings

    def lines(self, seconds: float) -> list[Samples]:
        size = int(seconds * RATE)
        return [each[at : at + size] for each in self.sentences for at in range(0, len(each) - size + 1, size)]


def people(material: Material, *, held_out: bool) -> list[Person]:
    """Every other one, by corpus and sex."""
    recordings: dict[tuple[str, str, str], list[Samples]] = {}
    for path, row in material.people("speakers"):
        key = "learners" if row["speaker"].startswith("L2-") else "books", row["sex"], row["speaker"]
        recordings.setdefault(key, []).append(read(path))
    books, learners = ([key for key in sorted(recordings) if key[0] == corpus] for corpus in ("books", "learners"))
    found = []
    for corpus, sex, name in (books + learners)[held_out::2]:
        said = [material.trimmed(each) for each in recordings[corpus, sex, name]]
        used = int(np.searchsorted(np.cumsum([len(each) for each in said]), _INTRODUCTION)) + 1
        found.append(Person(name, sex, corpus, np.concatenate(said[:used])[:_INTRODUCTION], said[used:]))
    return found


def tables(everyone: list[Person], count: int, size: int, alike: str = "") -> Iterator[list[Person]]:
    """``alike`` names a field that all at a table share."""
    chance = random.Random(f"{size} {alike}")
    groups = [
        [other for other in everyone if not alike or getattr(other, alike) == getattr(one, alike)] for one in everyone
    ]
    groups = [group for group in groups if len(group) >= size]
    return (chance.sample(chance.choice(groups), size) for _ in range(count))


def heard(material: Material, dry: Samples, room: int, take: int = 0, noise_db: float = 15) -> Samples:
    """As a segment holds it, with a little of the room on either side. Each take has other noise."""
    wet = material.in_a_room(dry, room + len(ROOMS) * take, noise_db, 0.2)
    return wet[: RATE // 3 + len(dry) + RATE // 8]
