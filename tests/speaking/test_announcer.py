"""When the announcer plays, and when it stops."""

from queue import Queue

import numpy as np
import pytest
from msgspec.structs import replace

from companion.config.settings import load_settings, save_settings
from companion.errors import CompanionError
from companion.moment import Reply
from companion.speaking.announcer import Announcer
from companion.speaking.script import Cue

SLOW = "Slowly."  # it lasts an hour


class Stage:
    """A loudspeaker and a voice that note what they are given."""

    rate = 1

    def __init__(self):
        self._played, self._text = Queue(), ""

    def say(self, text):
        self._text = text
        return np.zeros(3600 if text == SLOW else 0)

    def play(self, samples, rate, *, words):
        self._played.put(self._text if words else "chime")

    def hush(self):
        self._played.put("hush")

    def next(self, count):
        return [self._played.get(timeout=60) for _ in range(count)]


@pytest.fixture
def stage(evening):
    stage = Stage()
    stage.announcer, moment = Announcer(lambda: stage, lambda: stage, "voice"), evening.table.moment()
    stage.announcer(moment)

    def tell(reply, **changes):
        nonlocal moment
        stage.announcer(moment := replace(moment, replies=(reply,), reply_count=moment.reply_count + 1, **changes))

    stage.tell = tell
    yield stage
    stage.announcer.close()


def test_a_long_answer_is_read_whole_after_its_chime(stage):
    lines = [f"This is sentence {n}." for n in range(60)]
    stage.tell(Reply(" ".join(lines), "answer"))
    assert stage.next(61) == ["chime", *lines]


def test_an_interruption_drops_the_rest_and_all_that_was_waiting(stage):
    stage.tell(Reply(f"{SLOW} Never.", "answer"))
    stage.tell(Reply("Nor this.", "answer"))
    assert stage.next(2) == ["chime", SLOW]
    stage.announcer.hush()
    stage.announcer.announce(Cue("done", "Next."))
    assert stage.next(3) == ["hush", "chime", "Next."]


def test_forgetting_stops_it_reading_the_words_out(stage):
    stage.tell(Reply(f"{SLOW} My zebra is ill.", "answer"))
    assert stage.next(2) == ["chime", SLOW]
    stage.tell(Reply("Forgotten.", forgets=0))
    assert stage.next(3) == ["hush", "chime", "Forgotten."]


def test_the_table_can_ask_for_quiet_for_chimes_and_for_the_voice(stage):
    stage.tell(Reply("First."))
    assert stage.next(2) == ["chime", "First."]
    stage.tell(Reply("Quiet."), sound="none")
    stage.tell(Reply("Chimes only."), sound="chimes")
    assert stage.next(3) == ["hush", "hush", "chime"]
    stage.tell(Reply("Speaking."), sound="voice")
    assert stage.next(3) == ["hush", "chime", "Speaking."]


def test_a_mistyped_setting_is_not_saved():
    with pytest.raises(CompanionError, match="one of voice, chimes, none"):
        save_settings(sound="loud")
    assert load_settings().sound == "voice"
