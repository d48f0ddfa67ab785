"""Export and search on a game of 10,000 events against one of 1,000. Ten times the work may cost twelve times at most.

python -m benchmarks.lore [--events N] [--rounds N]
"""

import argparse
import gc
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from companion.advisor.errands import PlainChronicle
from companion.export import publish
from companion.lore.codex import Codex
from companion.lore.query.cards import era_cards, search
from companion.lore.query.terminal import look_up
from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.history import NewEntry, Party
from companion.rules.setup import Seat, Setup
from companion.store import journal
from companion.store.entries import Body, Entry, Played
from companion.store.game import Game, header_for, read_game
from companion.store.lore import LORE, read_lore
from companion.store.snapshot import opening

SCALE = 10
TARGET = 12
TURNS_IN_AN_ERA = 8
SETUP = Setup((Seat("Okami"), Seat("Xochi"), Seat("Vael")), world="Verdance", points=1_000_000, seed=7)
SYLLABLES = ("ka", "lo", "mir", "the", "zu", "van", "or", "pel", "dra", "shi")


class Recorded(Game):
    def __init__(self) -> None:
        super().__init__(opening(header_for(SETUP)))
        self.entries: list[Entry] = []

    def _save(self, n: int, body: Body) -> None:
        self.entries.append(Entry(n, "", body))


def name(number: int) -> str:
    return "".join(SYLLABLES[int(digit)] for digit in f"{number:04}").title()


def roll(turn: int) -> Iterator[c.Command]:
    yield c.StateGoals(f"rain to fall on {name(turn)} Reach", f"fire to run through {name(turn)} Reach")
    yield c.Throw(1 + turn % 6, 3)
    yield c.SettleRoll()


def history(turn: int, land: int, last_race: int | None) -> Iterator[c.Command]:
    """A town, its ruler, and a war and a move for the people. One god has them all as worshippers."""
    race, town = Party("thing", land + 1), NewEntry(f"{name(turn)}ton", "settlement", "city")
    yield c.Relate("founded", (race,), (town,))
    yield c.Relate("rules", (NewEntry(f"Queen {name(turn)}", "person", "queen"),), (town,))
    yield c.Relate("worships", (race,), (Party("god", 1),))
    if last_race is not None:
        yield c.Relate("at war with", (race,), (Party("thing", last_race),), why="over the wells")
        yield c.Relate("lives in", (Party("thing", last_race),), (Party("thing", land),), instead=True)
    yield c.PassYears(10)


def commands(game: Game) -> Iterator[c.Command]:
    """Each turn has three purchases, a myth, an award, some history and a roll."""
    race = None
    for turn in count(1):
        land, word = len(game.snapshot.state.things), name(turn)
        yield c.Create(c.Maker("god", 0), "land", (f"{word} Reach",))
        myth = f"Out of the dark I drew {word} Reach, and set it beside {name(turn - 1)} Reach, where Xochi slept. "
        yield c.Tell("myth", 0, text=myth * 3)
        yield c.GiveAwards((c.Grant(0, "creation myth", 3),))
        yield c.Create(c.Maker("god", 1), "race", (f"the {word}folk",), place=land)
        yield c.Create(c.Maker("god", 2), "monster", (f"the {word} Wyrm",), price=5, place=land)
        yield from history(turn, land, race)
        race = land + 1
        yield c.CallRoll(0, land)
        yield from roll(turn)
        if turn % TURNS_IN_AN_ERA:
            yield c.EndTurn()
            continue
        yield c.EndEra()
        for _ in SETUP.gods:
            yield from roll(turn)
        yield c.BeginEra()


def write_game(folder: Path, events: int) -> None:
    game = Recorded()
    for command in commands(game):
        decided = decide(game.snapshot.state, command)
        assert isinstance(decided, tuple), decided
        game.write(Played(decided))
        if isinstance(command, c.BeginEra):
            errand = PlainChronicle(game.snapshot, game.snapshot.state.era - 1)
            errand.run()
            game.write(errand.result(game.snapshot, 0))
        if (events := events - len(decided)) <= 0:
            break
    folder.mkdir()
    journal.rewrite(folder, header_for(SETUP), game.entries)
    read_lore(folder)


def searches(game: Path, _: Path) -> None:
    codex, snapshot = Codex(read_lore(game)), read_game(game)
    asked = (f"who rules {name(2)}ton", "who is at war with whom", f"what happened to the {name(2)}folk", "recap")
    for query in (f"{name(2)} Reech", "what did Xochi make", "era 1", "prophecies", "dark drew", *asked):
        look_up(codex, snapshot, query)
    search(codex, "wyrm")
    era_cards(codex)


def rebuild(game: Path, _: Path) -> None:
    (game / LORE).unlink()
    read_lore(game)


JOBS: dict[str, Callable[[Path, Path], object]] = {
    "markdown": partial(publish, format="markdown"),
    "markdown again": lambda game, out: publish(game, out.with_name("markdown"), "markdown"),
    "html": partial(publish, format="html"),
    "json": partial(publish, format="json"),
    "search": searches,
    "rebuild lore.json": rebuild,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000, help="in the smaller game")
    parser.add_argument("--rounds", type=int, default=5, help="the fastest counts")
    options = parser.parse_args()
    sizes, best = (options.events, options.events * SCALE), dict[tuple[str, int], float]()
    with tempfile.TemporaryDirectory() as scratch:
        for size in sizes:
            write_game(Path(scratch, str(size)), size)
        for round in range(options.rounds):
            for job, work in JOBS.items():
                for size in sizes:
                    gc.collect()
                    began = time.perf_counter()
                    work(Path(scratch, str(size)), Path(scratch, f"{size}-{round}", job))
                    took = time.perf_counter() - began
                    best[job, size] = min(took, best.get((job, size), took))
    ratios = {job: best[job, sizes[1]] / best[job, sizes[0]] for job in JOBS}
    print(f"{'':18}{sizes[0]:>8,} events{sizes[1]:>8,} events   ratio (at most {TARGET})")
    for job, ratio in ratios.items():
        times = "".join(f"{best[job, size] * 1000:12.0f} ms" for size in sizes)
        print(f"{job:18}{times}{ratio:8.1f}{'' if ratio <= TARGET else '  MISS'}")
    return int(max(ratios.values()) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
