"""How well myths are written down, beside ``small`` on faster-whisper's defaults."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from typing import Any, NamedTuple

import jiwer
import numpy as np
from faster_whisper import WhisperModel

from benchmarks.hearing.accuracy import GAME, voice_of
from benchmarks.hearing.scripts import read_script
from benchmarks.hearing.seating import seated
from benchmarks.hearing.voices import PIPER, Material, read, silence
from companion.audio.sound import Samples
from companion.models.whisper import fetch_model
from companion.requests import EveryoneTells

_FOLK_NAMES = ("Lumawig", "Mayinit", "Bontoc", "Samoki", "Melu")
_SILENCES = (2, 17, 6, 12, 9)  # seconds; a myth pauses at twenty
_QUIET = 20  # decibels by which the noise lies below the speech
_TELLERS = 6


class Telling(NamedTuple):
    title: str
    table: dict[str, Any]
    sound: Samples
    truth: str


class Written(NamedTuple):
    title: str
    errors: float
    smalls_errors: float
    names_said: int
    names_right: int
    names_unsaid: int  # known names written where something else was said


def _tellings(material: Material) -> Iterator[Telling]:
    table = GAME.table | {"start": "interloper", "things": [{"name": name, "kind": "land"} for name in _FOLK_NAMES]}
    lines = (material.data / "myths.txt").read_text("utf-8").splitlines()
    text = " ".join(line for line in lines if not line.startswith("#"))
    sentences = [sentence for sentence in re.findall(r"[^.?]+[.?]+\"?", text) if sentence.strip()]
    voices = [list(PIPER)[len(PIPER) * at // len(sentences)] for at in range(len(sentences))]
    dry = [part for each in zip(sentences, voices, strict=True) for part in (material.say(*each), silence(0.7))]
    yield Telling("folk tales", table, material.in_a_room(np.concatenate(dry), 0, _QUIET), text)
    myth = read_script("myth")
    clips = [
        material.in_a_room(material.say(line, voice_of(at % _TELLERS)), at, _QUIET, pause)
        for (at, line), pause in zip(enumerate(myth.lines), cycle(_SILENCES))
    ]
    yield Telling("slow myth", myth.table, np.concatenate(clips), " ".join(myth.lines))
    truth = (material.data / "meeting.txt").read_text("utf-8")
    yield Telling("meeting", table, read(material.data / "meeting.flac"), truth)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[a-z0-9']+", text.lower().replace("’", "'")))


def myths(material: Material) -> Iterator[Written]:
    small = WhisperModel(str(fetch_model("small", print)))
    for title, setup, sound, truth in _tellings(material):
        names = [named["name"] for named in (*setup["gods"], *setup["things"])]
        with seated(setup, [f"Scribe, {names[0]} tells a myth."], improving=True) as table:
            table.evening.submit(partial(table.evening.table.order, EveryoneTells())).result()  # several voices tell it
            table.play(sound)
            written = table.snapshot.state.passages[-1].text
        default = " ".join(segment.text for segment in small.transcribe(sound)[0])
        ours, theirs = (float(jiwer.wer(_plain(truth), _plain(each))) for each in (written, default))
        counts = {name: (truth.count(name), written.count(name)) for name in names}
        for name, (said, found) in counts.items():
            if said != found:
                print(f"  {title}: {name} is said {said} times and written {found}")
        said, found = map(sum, zip(*counts.values(), strict=True))
        right = sum(map(min, counts.values()))
        yield Written(title, ours, theirs, said, right, found - right)
