import pytest

from tests.running import new_game, run

pytestmark = pytest.mark.slow

LINES = "My zebra is ill.\nScribe, end the turn.\n"


def test_the_trace_warns_that_it_shows_talk_and_keeps_none(tmp_path):
    game = new_game(tmp_path)
    assert "zebra" not in str(run("play", game, "--transcript", "-", stdin=LINES))
    traced = run("play", game, "--transcript", "-", "--trace", stdin=LINES)
    assert "table talk" in traced.stderr.splitlines()[0]
    assert "talk: My zebra is ill." in traced.stderr
    assert "zebra" not in traced.stdout
    assert not any(b"zebra" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
