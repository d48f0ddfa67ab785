"""Kills a playing process again and again: ``python -m tests.store.killing FOLDER KILLS``.

Each player is forked from this warm process, confirms every entry that it saves, and is killed at a random moment.
"""

import json
import os
import signal
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random

from tinydb import TinyDB

from companion.store.game import Game, SavedGame, create_game, header_for, read_game
from companion.store.lore import LoreKeeper
from companion.store.snapshot import opening
from tests.games import setup
from tests.rules.chance import play_at_random

ENTRIES = 200
KILLS_A_GAME = 20


class Rehearsal(Game):
    """Keeps what was written, and where the game stood after each entry."""

    def __init__(self):
        super().__init__(opening(header_for(setup())))
        self.bodies, self.snapshots = [], [self.snapshot]

    def write(self, body):
        n = super().write(body)
        self.bodies.append(body)
        self.snapshots.append(self.snapshot)
        return n


def play_until_killed(folder, bodies, confirm):
    game = SavedGame(folder)
    lore = LoreKeeper(folder, print)
    for body in bodies[game.snapshot.entry :]:
        n = game.write(body)
        os.write(confirm, b"%d\n" % n)
        (lore.follow if n % 4 else lore.flush)(game.snapshot)
    signal.pause()


def kill_once(folder, bodies, rng):
    """Returns the number of the last entry that was confirmed."""
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        try:
            play_until_killed(folder, bodies, writing)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as confirmations:
        confirmed = [confirmations.readline() for _ in range(rng.randint(1, 4))]
        time.sleep(rng.uniform(0, 0.003))
        os.kill(pid, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL
        return int([*confirmed, *confirmations][-1])


def main(root, kills):
    rng, seen = Random(8), Counter()
    while seen["kills"] < kills:
        folder, rehearsal = root / str(seen["kills"]), Rehearsal()
        play_at_random(rehearsal, seen["kills"], ENTRIES)
        create_game(folder, setup())
        for _ in range(KILLS_A_GAME):
            confirmed = kill_once(folder, rehearsal.bodies, rng)
            found = read_game(folder)
            assert confirmed <= found.entry <= confirmed + 1
            assert found == rehearsal.snapshots[found.entry]
            if (folder / "lore.json").exists():
                with TinyDB(folder / "lore.json", access_mode="r") as lore:
                    stood = rehearsal.snapshots[lore.table("store").all()[0]["entry"]]
                    assert stood.entry <= found.entry
                    assert len(lore.table("things")) == len(list(stood.state.world()))
            seen.update(
                kills=1,
                in_a_passage=bool(found.state.open_passage),
                in_a_roll=bool(found.state.open_roll),
                in_a_lore_write=any(folder.glob(".lore*.tmp")),
            )
            if found.entry > ENTRIES - 5:
                break
    print(json.dumps(seen))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
