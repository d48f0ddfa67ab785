"""How well myths are written down, beside ``small`` on faster-whisper's defaults."""

import re
import tomllib
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import jiwer
import numpy as np
from faster_whisper import WhisperModel

from benchmarks.hearing_accuracy import meeting
from benchmarks.room import TUNING_VOICES, VOICES, run_together, say
from benchmarks.seating import read_script, seated
from companion.audio.sound import Samples
from companion.speech.whisper.models import fetch_model

_FOLK_NAMES = ("Lumawig", "Mayinit", "Bontoc", "Samoki", "Melu")
_SILENCES = (2, 17, 6, 12, 9)  # seconds; a myth pauses at twenty


class Telling(NamedTuple):
    title: str
    table: str
    sound: Samples
    truth: str


class Written(NamedTuple):
    title: str
    errors: float
    smalls_errors: float
    names_said: int
    names_right: int
    names_unsaid: int  # known names written where something else was said


def _tellings(material: Path) -> Iterator[Telling]:
    lands = "".join(f'\n[[things]]\nname = "{name}"\nkind = "land"' for name in _FOLK_NAMES)
    table = f'start = "interloper"\n{read_script("held-out").table}{lands}'
    text = " ".join(line for line in (material / "myths.txt").read_text("utf-8").splitlines() if line[:1] != "#")
    sentences = [sentence for sentence in re.findall(r"[^.?]+[.?]+\"?", text) if sentence.strip()]
    third = len(sentences) // len(TUNING_VOICES) + 1
    parts = [run_together(sentences[i * third :][:third], [voice], 0.9) for i, voice in enumerate(TUNING_VOICES)]
    yield Telling("folk tales", table, np.concatenate(parts), text)
    myth = read_script("myth")
    clips = [say(line, voice, pause=pause) for line, voice, pause in zip(myth.lines, cycle(VOICES), cycle(_SILENCES))]
    yield Telling("slow myth", myth.table, np.concatenate([clip.samples for clip in clips]), " ".join(myth.lines))
    yield Telling("meeting", table, meeting(material), (material / "meeting.txt").read_text("utf-8"))


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[a-z0-9']+", text.lower().replace("’", "'")))


def myths(material: Path) -> Iterator[Written]:
    small = WhisperModel(str(fetch_model("small", print)))
    for title, table_file, sound, truth in _tellings(material):
        setup = tomllib.loads(table_file)
        names = [named["name"] for named in (*setup["gods"], *setup["things"])]
        with seated(table_file, [f"Scribe, {names[0]} tells a myth."]) as table:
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
