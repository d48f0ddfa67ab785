import re

import pytest

from companion.errors import CompanionError
from companion.export.report import turn_report
from companion.rules import commands as c
from companion.store.entries import Undone
from tests.games import OKAMI, VAEL, XOCHI, new_game, play
from tests.lore.worlds import MYTH, make, verdance


def test_a_turns_report():
    snapshot = verdance().snapshot
    first = turn_report(snapshot, 1)
    assert first.startswith("# Verdance: turn 1\n")
    assert f"> {MYTH}" in first
    assert "- **Okami: 175 points.** Spent 30. Earned 3 for creation myth and 2 for flawed creation." in first
    assert "the Ember to ripen the barley" in first
    assert "Salt Thirst" not in first
    assert turn_report(snapshot) == turn_report(snapshot, 3)  # nothing has happened in turn 4
    assert "Then rain fell." in turn_report(snapshot)
    with pytest.raises(CompanionError, match="no turn 5"):
        turn_report(snapshot, 5)


def test_a_report_says_who_must_rest():
    game = new_game()
    make(game, OKAMI, "plant")
    play(game, c.EndTurn(), c.Challenge(XOCHI, OKAMI), c.EndTurn())
    report = turn_report(game.snapshot)
    assert "Xochi defeated Okami" in report
    assert "Earned 20 for slaying. Must rest in turn 3 and 4." in report


def test_shadows_reports_an_era():
    game = new_game(rules="shadows")
    make(game, OKAMI, None, "the Salt Sea")
    assert turn_report(game.snapshot) == (
        "# The World: era 1, so far\n\n## What happened\n\n- Okami made the Salt Sea\n"
    )


def test_corrections_are_reported_in_the_turn_that_made_them():
    game = new_game()
    make(game, OKAMI, "monster", "Gloam", price=5)
    make(game, XOCHI, "land", "Mire")
    make(game, VAEL, "plant", "Mos")
    play(game, c.GiveAwards((c.Grant(VAEL, "god story", 2),)), c.EndTurn())
    play(game, c.CorrectBalance(VAEL, 500, reason="I say so"), c.CorrectPrice(0, 9, "it is bigger"))
    play(game, c.WithdrawPurchase(XOCHI), c.WithdrawAward(VAEL), c.Rename("thing", 2, "Moss"))
    play(game, c.Reward(XOCHI, 2), c.CorrectBalance(OKAMI, 1, reason="a slip"))
    game.write(Undone())
    assert "Corrections" not in turn_report(game.snapshot, 1)
    assert turn_report(game.snapshot).split("## Corrections and rewards\n\n")[1].split("\n\n")[0].splitlines() == [
        "- Vael's balance goes from 201 to 500, because I say so.",
        "- Gloam cost 9, not 5, because it is bigger.",
        "- The purchase of Mire is taken back.",
        "- Vael's earlier 2 for god story is taken back.",
        "- Mos is now Moss.",
        "- Xochi now has 2 reward points.",
    ]


def test_a_report_notifies_nobody():
    game = new_game(world="@here")
    make(game, OKAMI, "land", "@everyone")
    play(game, c.Tell("myth", OKAMI, text="Hear me, @everyone, <@&123>, <!channel> and @Ana."))
    report = turn_report(game.snapshot)
    assert not re.search(r"@[\w&]|<[!@]", report)
    assert "Hear me, @everyone" in report.replace("\u200b", "")
