"""Words that get past the echo canceller while the companion speaks."""

from types import SimpleNamespace

import numpy as np
import pytest

from companion.audio.segment import Segment
from companion.audio.sound import RATE
from companion.hearing.own_voice import OwnVoice


@pytest.mark.parametrize(
    ("transcript", "is_own"),
    [
        ("How many points for the munster", True),
        ("Fifteen.", True),
        ("Nine points.", False),
        ("Scribe, how many points for the monster?", False),
        ("I plucked out my eye and hung it up.", False),
    ],
)
def test_its_own_words_are_dropped_only_while_it_speaks(transcript, is_own):
    voice = OwnVoice(SimpleNamespace(lately_said="How many points for the monster, 5 to 15?"), "Scribe")
    played = np.pad(np.random.default_rng(0).normal(0, 0.1, RATE), (0, 3 * RATE)).astype(np.float32)
    voice.echo.pour(played, played)
    assert voice.is_own_words(Segment(played, 0, 1), 4, transcript) == is_own
    assert not voice.is_own_words(Segment(played, 3, 4), 4, transcript)
