"""Each game alone, from its set-up to its last era, in the phrase card's words."""

from pathlib import Path

import pytest

from companion.session.table import Table
from tests.games import new_game
from tests.session.talking import status


@pytest.mark.parametrize(("rules", "over"), [("creation", True), ("shadows", False)])
def test_every_line_acts_and_none_is_refused(rules, over):
    table = Table(new_game(rules=rules))
    for line in (Path(__file__).parent / "games" / f"{rules}.txt").read_text("utf-8").splitlines():
        before, replies = table.game.snapshot, table.hear(line)
        assert [reply.text for reply in replies if reply.tone == "refused"] == [], line
        assert replies or table.game.snapshot is not before, line
    assert not table.moment().question
    assert (status(table)["era"], status(table)["over"]) == (2, over)
