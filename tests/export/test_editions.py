"""What is for the GM alone is in no export that players see."""

import pytest

from companion.export import publish
from companion.export.report import turn_report
from companion.rules import commands as c
from companion.rules.history import NewEntry, Party
from companion.store.game import SavedGame, read_game
from tests.games import OKAMI, play
from tests.lore.worlds import id_of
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


@pytest.fixture
def secretive(game):
    with SavedGame(game) as playing:
        play(playing, c.Enter((NewEntry("Tobin", "person"), NewEntry("Wick", "settlement"))))
        play(playing, buy(OKAMI, "race", "Moths"))
        tobin, wick = (Party("thing", id_of(playing, name)) for name in ("Tobin", "Wick"))
        reign = c.Relate("rules", (tobin,), (NewEntry("Gloomhold", "settlement"),))
        play(playing, c.Record((reign, c.Relate("hates", (tobin,), (wick,), "over a llama")), secret=True))
        play(playing, c.Tell("note", thing=tobin.id, text="He is a lich.", secret=True))
        play(playing, c.CorrectThing(id_of(playing, "Moths"), place=id_of(playing, "Gloomhold")))
        play(playing, c.Rename("thing", id_of(playing, "Gloomhold"), "Gloomhall"), c.StartCampaign(wick))
    return game


@pytest.mark.parametrize("format", ["markdown", "html", "json"])
def test_secrets_leave_only_for_the_gm(secretive, tmp_path, format):
    for gm in (True, False):
        content = exported(secretive, tmp_path / "out", format, gm)
        assert [word in content for word in (b"Gloomh", b"llama", b"a lich")] == [gm] * 3
        assert b"Tobin" in content


def test_no_secret_is_in_a_report_or_in_the_gms_copy_of_the_primer(secretive, tmp_path):
    publish(secretive, tmp_path / "notes", gm=True)
    primer, campaign = ((tmp_path / "notes" / name).read_text("utf-8") for name in ("Primer.md", "The campaign.md"))
    assert "## Where you begin\n\n### [[Wick]]" in primer
    assert "## Where it starts\n\n### [[Wick]]" in campaign
    listed = campaign.split("## Secrets")[1].split("\n## ")[0]
    for word in ("Gloomh", "llama", "a lich"):
        assert (word in listed, word in primer + turn_report(read_game(secretive))) == (True, False)
