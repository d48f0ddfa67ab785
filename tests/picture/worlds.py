"""Invented worlds of any size, as things that were there before a game."""

from random import Random
from typing import NamedTuple

from companion.config.book import load_book

GODS = ("Okami", "Xochi", "Vael", "Brannoch", "Ishara", "Tamsin", "Orrery", "Nyx")
_FIRST = (
    "Ash", "Bright", "Cinder", "Dusk", "Ember", "Frost", "Gloam", "Hollow", "Iron",
    "Lark", "Mist", "Night", "Pale", "Reed", "Salt", "Thorn", "Vesper", "Wither",
)  # fmt: skip
_LAST = (
    "folk", "wing", "root", "spire", "mere", "song", "fang", "vale",
    "crown", "bloom", "reach", "fall", "stone", "wyrm", "tide",
)  # fmt: skip
_REALMS = ("land", "plane", "underworld", "heavenly body")


class Invented(NamedTuple):
    id: int
    name: str
    kind: str
    maker: str
    place: int | None
    standing: bool
    twisted: bool


def invented(count, gods=4, seed=1):
    chance, things, realms = Random(seed), [], []
    kinds = [kind for kind in load_book().kinds if kind not in _REALMS]
    names = [f"{the}{first}{last}" for first in _FIRST for last in _LAST for the in [chance.choice(("", "the "))]]
    chance.shuffle(names)
    for id in range(count):
        realm = id % (4 if id < 20 else 16) == 0
        kind = ("land", "heavenly body", "land", "underworld", "land", "plane")[len(realms) % 6] if realm else None
        homes = [thing.id for thing in realms if thing.kind == "land" or chance.random() < 0.2]
        place = chance.choice(homes) if not realm and chance.random() < 0.7 else None
        name = names[id % len(names)] + (f" {id // len(names) + 1}" if id >= len(names) else "")
        fate = chance.random()
        maker = chance.choice(GODS[:gods])
        things.append(Invented(id, name, kind or chance.choice(kinds), maker, place, fate > 0.08, fate > 0.9))
        realms += things[-1:] * realm
    return things
