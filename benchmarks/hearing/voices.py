"""Sound for benchmarks: synthetic voices and real people, in measured rooms with recorded noise."""

import csv
import hashlib
import importlib
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr

from companion.audio.segment import Segment
from companion.audio.segmenter import Segmenter
from companion.audio.sound import RATE, Samples
from companion.english.numbers import UNITS
from companion.understand.endpointing import SHORTEST, Endpointer

PIPER = {
    "john": "en/en_US/john/medium/en_US-john-medium",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
}
CACHE = Path.home() / ".cache" / "companion-benchmarks"
TEST_TALK = 600, 110  # the first and last lines of the table talk, which are never fitted on
_LONGEST_WAIT = 1.3  # seconds


@cache
def _piper(name: str) -> Any:
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    model, config = (hf_hub_download("rhasspy/piper-voices", PIPER[name] + end) for end in (".onnx", ".onnx.json"))
    return PiperVoice.load(model, config)


def read(path: Path) -> Samples:
    return np.asarray(soundfile.read(path, dtype="float32")[0])


def silence(seconds: float) -> Samples:
    return np.zeros(int(seconds * RATE), np.float32)


def end_of_speech(dry: Samples) -> float:
    """In seconds."""
    return float(np.flatnonzero(np.abs(dry) >= 0.02 * np.abs(dry).max())[-1] / RATE)


def joined(first: Samples, gap: float, second: Samples) -> Samples:
    """Two recordings as if one speaker had paused between them: equally loud."""
    return np.concatenate([first / np.abs(first).max(), silence(gap), second / np.abs(second).max()])


class Material:
    """The folder of public recordings and of the crowd of voices: see docs/benchmarks.md."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.data = folder, folder / "data"
        sys.path.append(str(folder / "tools"))
        sys.dont_write_bytecode = True
        self._crowd = importlib.import_module("crowd")

    def say(self, line: str, voice: int | str) -> Samples:
        """Dry synthetic speech, kept between runs. A number is a voice of the crowd, and a name one of Piper's."""
        if isinstance(voice, int):
            return np.asarray(self._crowd.Voice(voice).dry(line), np.float32)
        kept = CACHE / f"{voice}-{hashlib.sha256(line.encode()).hexdigest()[:16]}.flac"
        if not kept.exists():
            pieces = [chunk.audio_float_array for chunk in _piper(voice).synthesize(line)] or [silence(1) + 1e-3]
            CACHE.mkdir(parents=True, exist_ok=True)
            soundfile.write(
                kept, 0.8 * soxr.resample(np.concatenate(pieces), _piper(voice).config.sample_rate, RATE), RATE
            )
        return self.trimmed(read(kept))

    def trimmed(self, sound: Samples) -> Samples:
        return np.asarray(self._crowd.trimmed(sound), np.float32)

    def in_a_room(self, dry: Samples, seed: int, noise_db: float = 15, pause: float = 1.5) -> Samples:
        """The speech starts a third of a second in. The seed picks the room and the noise."""
        return np.asarray(self._crowd.Room(seed, noise_db).hear(dry, pause), np.float32)

    def people(self, name: str) -> list[tuple[Path, dict[str, str]]]:
        return labelled(self.data / "people" / name)


def labelled(folder: Path) -> list[tuple[Path, dict[str, str]]]:
    """Each recording in a folder, with its row of labels.tsv."""
    with (folder / "labels.tsv").open(encoding="utf-8", newline="") as file:
        return [(folder / row["file"], row) for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]


def digit_pairs(words: list[tuple[Path, dict[str, str]]], faces: int) -> Iterator[tuple[Path, Path, str]]:
    """Two faces in one speaker's voice, and their words."""
    said = defaultdict(list)
    for path, row in words:
        if row["text"] in UNITS[1 : faces + 1]:
            said[row["speaker"]].append((path, row["text"]))
    for clips in said.values():
        for (first, one), (second, other) in zip(clips, [*clips[1:], clips[0]], strict=True) if clips[1:] else ():
            yield first, second, f"{one.title()}, {other}."


def segments(sound: Samples, *, talk: bool = False) -> Iterator[Segment]:
    """Cut where the companion would cut ``talk``, or else only where its longest wait would run out."""
    segmenter, endpointer = Segmenter(), Endpointer()
    for _ in segmenter.feed(np.concatenate([sound, silence(_LONGEST_WAIT)])):
        ending = endpointer.ending(segmenter.spoken, segmenter.pause, False) if talk else None
        if segmenter.is_open and (ending or segmenter.pause >= _LONGEST_WAIT - 0.1):
            segment = segmenter.cut() if ending == "cut" else segmenter.close()
            if segment.seconds >= SHORTEST:
                yield segment
