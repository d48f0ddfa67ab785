"""A name spelt aloud, however the pauses between its letters are written."""

import pytest

from companion.nlu import Context
from companion.session.moves import Moves
from companion.session.table import Table
from tests.games import new_game


@pytest.fixture
def table():
    table = Table(new_game())
    table.type("Okami creates a land called Kellen")
    return table


@pytest.mark.parametrize(
    "letters",
    [
        "K E L U N.",
        "K, E, L, U, N.",
        "K. E. L. U. N. I think so.",
        "K-E-L. U, N. Pass the salt.",
        "kay, ee, el, you, en.",
        "kilo, echo, lima, uniform, November.",
        "kilo echo lemur uniform November.",
        "kilo, ecko. Leema, uniforn. November.",
    ],
)
def test_the_whole_spelling_is_taken_and_pauses_in_it_are_waited_out(table, letters):
    moves = Moves(Context(table.clerk.lexicon))
    assert moves.progress(moves.candidates(f"Scribe, spell it {letters}")[1]) == "spelling"
    table.hear(f"Scribe, spell it {letters}")
    assert table.game.snapshot.state.things[0].name == "Kelun"


def test_a_name_can_be_spelt_as_it_is_made(table):
    table.hear("Scribe, Xochi creates a land called Bowler, spelt B, O, double L, A.")
    assert table.game.snapshot.state.things[1].name == "Bolla"


def test_a_spelling_that_stops_at_its_first_letter_changes_nothing(table):
    [reply] = table.hear("Scribe, spell it K.")
    assert (reply.tone, table.game.snapshot.state.things[0].name) == ("refused", "Kellen")
