"""What is for the GM alone is in no export that players see."""

import pytest

from companion.export import publish
from companion.export.report import turn_report
from companion.rules import commands as c
from companion.store.game import read_game
from tests.games import OKAMI
from tests.rules.playing import buy
from tests.store.saved import saved

PRIVATE = ("no zebra is hurt", "ask the okapi", "no wasps either")


@pytest.fixture
def game(tmp_path):
    moves = (buy(OKAMI, "land", "Reach"), c.Tell("bounds", text=PRIVATE[2]), c.EndTurn())
    return saved(tmp_path / "game", *moves, bounds=PRIVATE[0], disputes=PRIVATE[1]).parent


def exported(game, out, format, gm):
    publish(game, out, format, gm=gm)
    return b"".join(path.read_bytes() for path in (out, *out.rglob("*")) if path.is_file())


@pytest.mark.parametrize("format", ["markdown", "html", "json"])
def test_bounds_and_disputes_leave_only_for_the_gm(game, tmp_path, format):
    for gm in (False, True, False):  # the last takes them out of the GM's files again
        content = exported(game, tmp_path / "out", format, gm)
        assert [words.encode() in content for words in PRIVATE] == [gm] * 3
        assert b"Reach" in content


@pytest.mark.parametrize("gm", [False, True])
def test_a_report_has_them_only_for_the_gm(game, gm):
    report = turn_report(read_game(game), gm=gm)
    assert [words in report for words in PRIVATE] == [gm] * 3
