"""The echo filter, with noise in bursts for speech and a made-up room."""

import numpy as np
import pytest

from companion.audio.echo import EchoFilter
from companion.audio.sound import RATE
from companion.audio.stream_clock import StreamClock


def speech(seconds, seed):
    time = np.arange(int(seconds * RATE)) / RATE
    return (np.random.default_rng(seed).normal(0, 0.1, len(time)) * np.abs(np.sin(7 * time + seed))).astype("f4")


def through_a_room(sound, seed):
    path = np.random.default_rng(seed).normal(0, 0.03, 3000) * np.exp(-np.arange(3000) / 600)
    return np.pad(np.convolve(sound, path), (2000, 0))[: len(sound)].astype("f4")


def pour(echo, played, room=0, player=0):
    """In whole blocks, so that what comes out lines up with what went in."""
    heard = through_a_room(played, room) + player + np.random.default_rng(9).normal(0, 1e-4, len(played))
    return echo.pour(heard.astype("f4"), played)


@pytest.fixture
def learnt():
    echo = EchoFilter()
    pour(echo, np.pad(speech(6, 1), (0, 2 * RATE)))
    return echo


def test_with_nothing_played_the_sound_is_untouched():
    sound = speech(4, 1)
    assert np.array_equal(EchoFilter().pour(sound, np.zeros_like(sound)), sound)


def test_a_player_comes_through_the_companions_voice(learnt):
    player = speech(4, 3) / 2
    assert np.corrcoef(pour(learnt, speech(4, 2), player=player), player)[0, 1] > 0.98
    assert learnt.overlaps(3, 1) and not learnt.is_echo(3, 1)


def test_what_is_left_of_its_voice_is_known_for_an_echo(learnt):
    assert pour(learnt, speech(4, 2)).std() < 0.1 * through_a_room(speech(4, 2), 0).std()
    assert learnt.is_echo(3, 1)


def test_an_echo_that_cannot_be_cancelled_deafens_it_only_while_it_speaks():
    played, after = np.pad(speech(5, 1), (0, 3 * RATE)), np.pad(speech(2, 3), (6 * RATE, 0))
    unrelated = np.pad(speech(5, 2), (0, 3 * RATE))
    filtered = EchoFilter().pour(unrelated + after, played)
    assert np.abs(filtered[: 5 * RATE]).max() < 1e-3
    assert np.allclose(filtered[6 * RATE :], after[6 * RATE :], atol=1e-3)


def test_it_learns_again_when_the_laptop_is_moved(learnt):
    assert pour(learnt, speech(8, 2), room=5)[2 * RATE :].std() < 0.25 * through_a_room(speech(8, 2), 5).std()
    assert learnt.works


def test_it_learns_when_a_muted_loudspeaker_is_turned_up():
    echo, played = EchoFilter(), speech(8, 1)
    echo.pour(np.random.default_rng(9).normal(0, 1e-4, len(played)).astype("f4"), played)
    echo.distrust()
    pour(echo, speech(8, 2))
    assert echo.works


def test_a_streams_start_is_known_however_late_its_blocks_are():
    clock, lateness = StreamClock(), np.random.default_rng(0).exponential(0.05, 500)
    lateness[::20] = 0
    origins = [clock.origin(100 + (n + 1) * 0.032 + late, 0.032) for n, late in enumerate(lateness)]
    assert origins == pytest.approx([100] * 500)
