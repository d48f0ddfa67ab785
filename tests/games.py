"""Games in memory, played by command, for tests that need no words."""

from companion.rules.decide import decide
from companion.rules.setup import Seat, Setup
from companion.store.entries import Played
from companion.store.game import Game, header_for
from companion.store.snapshot import opening

SEATS = (
    Seat("Okami", meddlers=("Pip", "Ash", "Juniper")),
    Seat("Xochi", sounds_like=("so chee",), meddlers=("Brindle", "Tock", "Marrow")),
    Seat("Vael", player="Ana", meddlers=("Quill", "Fen", "Sorrel")),
)
OKAMI, XOCHI, VAEL = range(3)


def setup(**changes):
    return Setup(**{"gods": SEATS, "seed": 7, **changes})


def new_game(**changes):
    return Game(opening(header_for(setup(**changes))))


def play(game, *commands):
    for command in commands:
        events = decide(game.snapshot.state, command)
        assert isinstance(events, tuple), events
        game.write(Played(events))
    return game.snapshot.state
