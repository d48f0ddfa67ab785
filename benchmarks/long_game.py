"""10,000 typed commands against 1,000, through the real table and journal, and the opening of both games.

Ten times the commands may take twelve times as long at most, and opening may grow no faster than the journal,
with the same fifth to spare.

python -m benchmarks.long_game [--commands N] [--rounds N]
"""

import argparse
import gc
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

from companion.rules.setup import Seat, Setup
from companion.session.table import Table
from companion.store.game import Game, SavedGame, create_game
from companion.store.journal import JOURNAL

SCALE = 10
SPARE = 1.2
TURNS_IN_AN_ERA = 10
OPENINGS = 5
GODS = ("Okami", "Xochi", "Vael", "Tamsin")
SETUP = Setup(tuple(map(Seat, GODS)), points=1_000_000, seed=7)
KINDS = ("land", "race", "plant", "animal", "technology", "organisation", "concept", "plane")
ONSETS = ("b", "d", "dr", "f", "g", "gr", "k", "l", "m", "n", "p", "r", "s", "sh", "st", "t", "v", "z")


def new_names(rng: Random) -> Iterator[str]:
    given: set[str] = set()
    while True:
        name = "".join(rng.choice(ONSETS) + rng.choice("aeiou") for _ in range(4)).title()
        if name not in given:
            given.add(name)
            yield name


def roll(rng: Random, thing: str) -> Iterator[str]:
    yield f"my god wants {thing} to flourish for a thousand years"
    yield f"my shadow wants {thing} to wither in a single night"
    yield f"{thing} helps the god"
    yield rng.choice(("roll", f"god {rng.randint(1, 6)}, shadow {rng.randint(1, 6)}"))
    yield "settle the roll"


def go(rng: Random, god: str, name: str) -> Iterator[str]:
    yield f"{god} creates a {rng.choice(KINDS)} called {name}"
    if rng.random() < 0.2:
        yield "undo"
        yield f"{god} creates a monster called {name} for {rng.randint(5, 15)} points"
    if rng.random() < 0.5:
        yield f"{god} tells a myth"
        yield f"Out of the dark I drew {name}, and breathed on it until it woke. The other gods were asleep."
        yield "done"
        yield f"award {god} {rng.randint(2, 7)} points for creation myth"
    if rng.random() < 0.2:
        yield f"award {god} {rng.randint(3, 9)} points for sacrifice"


def lines(game: Game) -> Iterator[str]:
    """The same game at any length. A roll calls on a thing of any age, as tables do."""
    rng = Random(7)
    names = new_names(rng)

    def any_thing() -> str:
        things = game.snapshot.state.things
        return things[rng.randrange(len(things))].name

    for turn in count(1):
        for god in GODS:
            yield from go(rng, god, next(names))
        yield f"how many points does {rng.choice(GODS)} have"
        yield f"shadow roll for {rng.choice(GODS)}"
        yield from roll(rng, any_thing())
        yield "end the turn"
        if not turn % TURNS_IN_AN_ERA:
            yield "end the era"
            for _ in GODS:
                yield from roll(rng, any_thing())
            yield "begin the next era"


def play(folder: Path, commands: int) -> float:
    create_game(folder, SETUP)
    gc.collect()
    with SavedGame(folder) as game:
        table, began = Table(game), time.perf_counter()
        for line in islice(lines(game), commands):
            for reply in table.type(line):
                if reply.tone in ("refused", "question"):
                    raise SystemExit(f"{line!r} did not go through: {reply.text}")
        return time.perf_counter() - began


def reopen(folder: Path) -> float:
    gc.collect()
    began = time.perf_counter()
    with SavedGame(folder) as game:
        Table(game)
        return time.perf_counter() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", type=int, default=1_000, help="in the shorter game")
    parser.add_argument("--rounds", type=int, default=2, help="the fastest counts")
    options = parser.parse_args()
    sizes = (options.commands, options.commands * SCALE)
    with tempfile.TemporaryDirectory() as scratch:
        play(Path(scratch, "warm-up"), min(200, options.commands))
        games = [[Path(scratch, f"{size}-{round}") for round in range(options.rounds)] for size in sizes]
        playing = [min(play(folder, size) for folder in folders) for size, folders in zip(sizes, games, strict=True)]
        opening = [min(reopen(folders[0]) for _ in range(OPENINGS)) for folders in games]
        journals = [(folders[0] / JOURNAL).stat().st_size for folders in games]
    growth = journals[1] / journals[0]
    print(f"{'':10}{sizes[0]:>7,} commands{sizes[1]:>8,} commands   ratio")
    print(f"{'journal':10}{journals[0] / 1000:13.0f} kB{journals[1] / 1000:14.0f} kB{growth:8.1f}")
    missed = False
    for job, (short, long), most in (("playing", playing, SCALE * SPARE), ("opening", opening, growth * SPARE)):
        verdict = f"(at most {most:.1f}){'  MISS' * (long / short > most)}"
        print(f"{job:10}{short * 1000:13.0f} ms{long * 1000:14.0f} ms{long / short:8.1f}  {verdict}")
        missed |= long / short > most
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
