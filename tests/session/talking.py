"""A table in memory, with a small world on it, played by words."""

from functools import cache

from companion.rules.setup import Seat
from companion.session.table import Table
from companion.store.game import Game
from companion.store.status import status_of
from tests.games import new_game

GODS = (
    Seat("Thessaly", player="Ben", shadow="the Hunger", meddlers=("Moth", "Rook", "Tansy")),
    Seat("Ixchel", player="Mary Jo", meddlers=("Burr", "Nettle", "Wick")),
    Seat("Old Mother Crow", player="Will", meddlers=("Dot", "Lark", "Sedge")),
)
WORLD = (
    "Old Mother Crow creates a race called the Mudkin",
    "Ixchel creates a land called Highmoor",
    "end the turn",
    "Old Mother Crow creates a hero called Tam",
    "Ixchel creates a monster called the Black Boar for 8 points",
    "Thessaly creates an artefact called the Horn for 3 points",
    "end the turn",
)
ROLL = ("shadow roll for Thessaly",)
GOALS = (*ROLL, "my god wants rain", "my shadow wants flood")
DICE = (*GOALS, "god five, shadow three")


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@cache
def _world(**changes):
    table = Table(new_game(gods=GODS, points=500, **changes))
    for line in WORLD:
        assert table.type(line)[0].tone == "done"
        if table.game.snapshot.state.vote:
            table.type("all in favour")
    return table.game.snapshot


def seated(*typed, **changes):
    table = Table(Game(_world(**changes)), clock=Clock())
    for line in typed:
        table.type(line)
    return table


def say(table, *lines):
    """The replies to the last line."""
    return [[reply.text for reply in table.hear(line)] for line in lines][-1]


def status(table):
    return status_of(table.game.snapshot)


def bought(table):
    return [(thing["name"], thing["kind"], thing["maker"], thing["cost"]) for thing in status(table)["things"][5:]]
