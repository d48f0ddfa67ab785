"""Commands that act beside an open passage."""

import pytest

from companion.rules import commands as c
from companion.rules.decide import Refusal, decide
from companion.store.entries import Improved, Marked, Played, Redone, Undone
from tests.rules.playing import END, Evening, award, buy


def beside(table, command):
    table.game.write(Played(decide(table.state, command, beside=True)))
    return table


@pytest.fixture
def table():
    return Evening().play(buy(0, "land", "Reach", with_myth=True))


def test_the_myth_stays_open_and_is_undone_as_one(table):
    beside(table, award(1, "god story", 3)).play(c.Dictate("First."))
    beside(table, END).play(c.Dictate("Second."), c.Done())
    assert (table.state.passages[0].text, table.state.turn, table.points) == ("First. Second.", 2, [170, 204, 201])
    table.game.write(Undone())
    assert (len(table.state.passages), table.state.turn, table.points) == (0, 2, [170, 204, 201])


def test_undo_and_redo_beside_it_spare_the_myth(table):
    beside(table.play(c.Dictate("First.")), END).play(c.Dictate("Second."))
    table.game.write(Undone(beside=True))
    assert (table.state.open_passage.text, table.state.turn) == ("First. Second.", 1)
    table.game.write(Redone())
    assert (table.state.open_passage.text, table.state.turn) == ("First. Second.", 2)
    for _ in range(2):  # with nothing left beside it, the myth is the last thing done
        table.game.write(Undone(beside=True))
    assert not table.state.passages and table.thing("Reach")


def test_a_pause_and_a_better_transcription_hold(table):
    table.play(c.Dictate("Fist."))
    table.game.write(Marked(paused=True))
    beside(table, c.Rest(1)).game.write(Improved(2, ("First.",)))
    assert table.game.snapshot.margins.paused and table.state.open_passage.text == "First."
    assert table.state.gods[1].go(1).rested


@pytest.mark.parametrize("command", [c.Tell("myth", 1), c.Tell("note", text="Salt."), c.Reword(0, "Other words.")])
def test_what_would_disturb_the_myth_is_refused(table, command):
    assert isinstance(decide(table.state, command, beside=True), Refusal)
