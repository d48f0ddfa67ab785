import numpy as np
import pytest
import soxr

from tests.audio.test_recordings import encoded
from tests.running import new_game, run, status
from tests.voices import RATE, clip, silence


@pytest.mark.usefixtures("models")
def test_a_quiet_m4a_is_played(tmp_path):
    sound = 0.02 * np.concatenate([silence(0.5), clip("Scribe, Okami creates a land.")])
    game, path = new_game(tmp_path), encoded(tmp_path / "a.m4a", soxr.resample(sound, RATE, 44_100), 44_100, "aac")
    assert run("play", game, "--audio", path).returncode == 0
    assert status(game)["gods"][0]["points"] == 170
