"""The real command, with a model on loopback."""

import json
import signal
import sys
import tomllib

import pytest
from typer.testing import CliRunner

from companion.cli import app
from companion.shipped import shipped
from tests.advisor.tables import HANG, MYTH, says, suggests
from tests.running import new_game, say, start, status

pytestmark = pytest.mark.slow

TABLE = 'rules = "creation"\n[[gods]]\nname = "Okami"\n[[gods]]\nname = "Xochi"\n[[gods]]\nname = "Vael"\n'
BUY = "Scribe, Okami creates a land called Verdant Reach."


@pytest.fixture
def game(server, tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_LLM_MODEL", "m")
    return new_game(tmp_path, TABLE)


def test_a_myth_is_sent_and_table_talk_is_not(server, game):
    server.replies = [says(suggests(("sacrifice", 6, "I cut off my left hand")))]
    myth = ("Scribe, Okami tells a myth.", MYTH, "Scribe, done.")
    said = say(game, "Pass the crisps.", BUY, *myth, "Scribe, accept the suggestions.", "Scribe, how many tokens")
    (sent,) = server.sent
    assert MYTH in sent and "crisps" not in sent
    assert status(game)["gods"][0]["awarded"] == 6 and "100 tokens" in said


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_hang_does_not_hold_up_the_exit_and_the_chronicle_comes_at_the_next_start(server, game):
    server.replies = [
        HANG,
        says("The Reach\n\nOut of the long silence, while the others looked on, Okami raised Verdant Reach. [2]"),
    ]
    with start("play", game, "--transcript", "-", env={"COMPANION_LLM_TIMEOUT": "600"}) as playing:
        try:
            playing.stdin.write(f"{BUY}\nScribe, end the era.\n")
            playing.stdin.flush()
            assert server.asked.wait(120)
            playing.send_signal(signal.SIGINT)
            playing.wait(120)
        finally:
            playing.kill()
        assert "Traceback" not in playing.stderr.read()
    assert [chronicle["source"] for chronicle in status(game)["chronicles"]] == ["plain"]
    say(game)
    assert [chronicle["source"] for chronicle in status(game)["chronicles"]] == ["llm"]


@pytest.mark.parametrize(("knows", "verdict"), [(True, "wholly fair on 8 "), (False, "wholly fair on 0 ")])
def test_the_doctor_scores_a_model_against_plain(server, monkeypatch, knows, verdict):
    samples = tomllib.loads(shipped("data", "sample_myths.toml").read_text("utf-8"))["myths"]

    def judge(request):
        myth = json.loads(request["messages"][1]["content"])["myth"]
        fair = next((sample["awards"] for sample in samples if sample["text"] == myth and knows), {"god story": [9]})
        return says(suggests(*((award, band[0], myth.split(".")[0]) for award, band in fair.items())))

    server.replies = [judge]
    monkeypatch.setenv("COMPANION_LLM_MODEL", "m")
    said = CliRunner().invoke(app, ["doctor", "--score"]).output
    assert verdict in said and "and plain on" in said and ("Plain does better" in said) != knows
