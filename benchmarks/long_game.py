"""10,000 typed commands against 1,000, through the real table and journal, and the opening of both games.

One game is played as tables play. The others are purchases in a single turn: by the phrase card, in free words, and as
orders that need no reading. Ten times the commands may take twelve times as long at most, and so may a line full of
wake words that is ten times as long. Opening may grow no faster than the journal in time and memory, with a fifth to
spare.

python -m benchmarks.long_game [--commands N] [--rounds N] [--game NAME] [--cpu]
"""

import argparse
import gc
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import count, cycle, islice
from pathlib import Path
from random import Random

from companion.rules.commands import Create, Maker
from companion.rules.setup import Seat, Setup
from companion.session.table import LONGEST_UTTERANCE, Table
from companion.store.game import Game, SavedGame, create_game, header_for
from companion.store.journal import JOURNAL
from companion.store.snapshot import opening as new_snapshot

SCALE = 10
SPARE = 1.2
TURNS_IN_AN_ERA = 10
OPENINGS = 5
GODS = ("Okami", "Xochi", "Vael", "Tamsin")
SETUP = Setup(tuple(map(Seat, GODS)), points=1_000_000, turn_cap=1_000_000, seed=7)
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


def whole_game(game: Game) -> Iterator[str]:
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


def one_turn(game: Game) -> Iterator[str]:
    """One god's purchases: named, nameless, and all in one place."""
    yield "Xochi creates a land called Farshore"
    for name in new_names(Random(7)):
        yield f"Okami creates a plant called {name}"
        yield "Okami creates a plant"
        yield "Okami creates a plant in Farshore"


def freely(game: Game) -> Iterator[str]:
    """Such a line's words are looked for among the game's names, by their sound too."""
    lines = (
        "Okami spends on a new plant and calls it {}",
        "Okami will add a plant, {}",
        "a new plant for Okami, called {}",
    )
    return map(str.format, cycle(lines), new_names(Random(7)))


def orders(game: Game) -> Iterator[Create]:
    return (Create(Maker("god", 0), "plant", (name,)) for name in new_names(Random(7)))


GAMES: dict[str, Callable[[Game], Iterator[str | Create]]] = {
    "whole": whole_game,
    "one-turn": one_turn,
    "freely": freely,
    "orders": orders,
}
CALLS = ("Scribe, ", "scribe okami creates a plant ", "Scribe, blah blah. ", "Scribes describe it. ")
Clock = Callable[[], float]


def play(folder: Path, name: str, commands: int, clock: Clock) -> float:
    create_game(folder, SETUP)
    gc.collect()
    with SavedGame(folder) as game:
        table, began = Table(game), clock()
        for line in islice(GAMES[name](game), commands):
            for reply in table.type(line) if isinstance(line, str) else [table.order(line)]:
                if reply.tone in ("refused", "question"):
                    raise SystemExit(f"{line!r} did not go through: {reply.text}")
        return clock() - began


def reopen(folder: Path, clock: Clock) -> float:
    gc.collect()
    began = clock()
    with SavedGame(folder) as game:
        Table(game)
        return clock() - began


def memory(folder: Path) -> float:
    """The most bytes that Python holds while the game opens."""
    tracemalloc.start()
    try:
        return reopen(folder, lambda: tracemalloc.get_traced_memory()[1])
    finally:
        tracemalloc.stop()


def compare(name: str, commands: int, rounds: int, clock: Clock) -> bool:
    """Prints the ratios, and says whether all are within their limits."""
    sizes = (commands, commands * SCALE)
    with tempfile.TemporaryDirectory() as scratch:
        play(Path(scratch, "warm-up"), name, min(200, commands), clock)
        games = {size: [Path(scratch, f"{size}-{round}") for round in range(rounds)] for size in sizes}
        playing = [min(play(folder, name, size, clock) for folder in games[size]) * 1000 for size in sizes]
        opening = [min(reopen(games[size][0], clock) for _ in range(OPENINGS)) * 1000 for size in sizes]
        held = [memory(games[size][0]) / 1e6 for size in sizes]
        journals = [(games[size][0] / JOURNAL).stat().st_size / 1000 for size in sizes]
    growth = journals[1] / journals[0]
    print(f"{name:10}{sizes[0]:>7,} commands{sizes[1]:>8,} commands   ratio")
    print(f"{'journal':10}{journals[0]:13.0f} kB{journals[1]:14.0f} kB{growth:8.1f}")
    rows = (
        ("playing", "ms", playing, SCALE * SPARE),
        ("opening", "ms", opening, growth * SPARE),
        ("memory", "MB", held, growth * SPARE),
    )
    for job, unit, (short, long), most in rows:
        verdict = f"(at most {most:.1f}){'  MISS' if long / short > most else ''}"
        print(f"{job:10}{short:13.1f} {unit}{long:14.1f} {unit}{long / short:8.1f}  {verdict}")
    return all(long / short <= most for _, _, (short, long), most in rows)


def hear_calls(words: str, rounds: int, clock: Clock) -> bool:
    """One line of these words, over and over. A line gives at most 100 commands, so its ratio may be far below ten."""

    def hear(size: int) -> float:
        table, began = Table(Game(new_snapshot(header_for(SETUP)))), clock()
        table.hear(words * (size // len(words)))
        return (clock() - began) * 1000

    short, long = (min(hear(size) for _ in range(rounds)) for size in (LONGEST_UTTERANCE // SCALE, LONGEST_UTTERANCE))
    within = long / short <= SCALE * SPARE
    print(f"{words!r:32}{short:7.0f} ms{long:7.0f} ms{long / short:8.1f}{'' if within else '  MISS'}")
    return within


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", type=int, default=1_000, help="in the shorter game")
    parser.add_argument("--rounds", type=int, default=2, help="the fastest counts")
    parser.add_argument("--game", choices=[*GAMES, "wake-words"], help="only this one")
    parser.add_argument("--cpu", action="store_true", help="time the processor and not the wall, on a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    within = [compare(name, options.commands, options.rounds, clock) for name in GAMES if options.game in (None, name)]
    if options.game in (None, "wake-words"):
        print(f"a line of {LONGEST_UTTERANCE // SCALE:,} and of {LONGEST_UTTERANCE:,} characters")
        within += [hear_calls(words, options.rounds, clock) for words in CALLS]
    return int(not all(within))


if __name__ == "__main__":
    sys.exit(main())
