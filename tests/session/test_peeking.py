"""When the words so far are taken for a command with other talk after it."""

import pytest

from companion.session.peeking import peek
from companion.session.table import Table
from tests.games import new_game


@pytest.mark.parametrize(
    ("text", "progress"),
    [
        ("Scribe, end the turn.", "whole"),
        ("Scribe, end the turn. Pass the salt.", "overrun"),
        ("Scribe, end the turn, did anybody bring the biscuits today", "overrun"),
        ("Scribe, Okami creates a landmark called the Stair, investory for six years.", "unfinished"),
        ("Scribe, shadow roll for Vael. And then I", "overrun"),
        ("Scribe, award economy for brains. Did anybody see where", "overrun"),
        ("Scribe, Okami creates a landmark. In the north for", "unfinished"),
        ("Scribe, shadow roll, fru, ca, Therat,", "unfinished"),
    ],
)
def test_what_may_be_a_commands_misheard_end_does_not_cut_it_short(text, progress):
    assert peek(Table(new_game()), text) == progress
