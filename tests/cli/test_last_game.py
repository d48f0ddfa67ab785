import pytest

from companion.config.settings import save_settings
from companion.store.game import read_game
from tests.running import new_game, run


@pytest.mark.parametrize("flag", ["--transcript", "--audio"])
def test_a_file_is_never_played_into_the_last_game_unnamed(tmp_path, flag):
    game = new_game(tmp_path)
    save_settings(last_game=str(game))
    (tmp_path / "evening").write_text("Scribe, end the turn.\n")
    done = run("play", flag, tmp_path / "evening")
    assert (done.returncode, "Name the game" in done.stderr, read_game(game).entry) == (1, True, 0)
