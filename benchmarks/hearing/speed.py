"""How long a spoken command takes to reach the journal."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from faster_whisper import WhisperModel

from benchmarks.hearing.accuracy import GAME, voice_of
from benchmarks.hearing.seating import seated
from benchmarks.hearing.voices import Material, end_of_speech
from companion.audio.sound import Samples
from companion.models.voice import fetch_voice
from companion.models.whisper import fetch_model
from companion.speaking.announcer import Announcer
from companion.speech.synthesis import Synthesizer

_LEAD = 1 / 3  # seconds of room before the words


class Wait(NamedTuple):
    has_new_name: bool
    ours: float
    defaults: float  # faster-whisper's time merely to transcribe the same clip with ``base``
    first_sound: float  # from the journal until the loudspeaker is handed the answer's chime


class _Output:
    def __init__(self) -> None:
        self.times: list[float] = []

    def play(self, samples: Samples, rate: int, *, words: bool) -> None:
        self.times += [] if words else [time.perf_counter()]

    def hush(self) -> None:
        pass


def waits(material: Material) -> Iterator[Wait]:
    """Sound is fed at the pace of speech: every command with a new name, and a third of the others."""
    default = WhisperModel(str(fetch_model("base", print)))
    voice = Synthesizer(fetch_voice(print))
    for at, line in enumerate(GAME.lines):
        if not line.startswith("Scribe") or (at % 3 and " called " not in line):
            continue
        dry = material.say(line, voice_of(at))
        sound = material.in_a_room(dry, at, pause=1.0)
        with seated(GAME.table, GAME.lines[:at], improving=True) as table:
            output = _Output()
            announcer = Announcer(lambda output=output: output, lambda: voice, "voice")  # type: ignore[misc]
            table.evening.watch(announcer)
            began = table.play(sound, live=True)
            table.improver.finish()
            announcer.close()
        if table.written_at:  # a miss is counted with the accuracy
            ours, began = table.written_at[-1] - began - _LEAD - end_of_speech(dry), time.perf_counter()
            sounded = next((at for at in output.times if at >= table.written_at[-1]), float("inf"))
            list(default.transcribe(sound)[0])
            yield Wait(" called " in line, ours, time.perf_counter() - began, sounded - table.written_at[-1])
