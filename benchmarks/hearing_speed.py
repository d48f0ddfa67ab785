"""How long a spoken command takes to reach the journal, and what a long evening of talk costs."""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import soundfile
from faster_whisper import WhisperModel

from benchmarks.room import VOICES, Clip, say
from benchmarks.seating import read_script, seated
from companion.audio.sound import RATE, Samples
from companion.speech.whisper.models import fetch_model

_PEER_TAIL = 4.0  # seconds of room after each clip, for the peer to finish in


class Waits(NamedTuple):
    ours: list[float]
    defaults: list[float]  # faster-whisper's time merely to transcribe the same clips
    peer: list[float]


def waits(peer_python: str | None) -> Waits:
    """Sound is fed at the pace of speech. Half the held-out game's commands are timed, in each voice by turns."""
    script, voices, folder = read_script("held-out"), list(VOICES), fetch_model("base", print)
    default = WhisperModel(str(folder))
    timed, clips = Waits([], [], []), []
    for index, line in enumerate(script.lines):
        if not line.startswith("Scribe") or index % 2:
            continue
        voice = voices[index // 2 % len(voices)]
        clip = say(line, voice, pause=1.0)
        with seated(script.table, script.lines[:index]) as table:
            began = table.play(clip.samples, live=True)
            table.finish()
        if table.written_at:  # a miss is counted with the accuracy
            timed.ours.append(table.written_at[-1] - began - clip.end)
            began = time.perf_counter()
            list(default.transcribe(clip.samples)[0])
            timed.defaults.append(time.perf_counter() - began)
            clips.append(say(line, voice, pause=_PEER_TAIL))
    return timed._replace(peer=_peer(peer_python, folder, clips[::3]) if peer_python else [])


def _peer(python: str, model: Path, clips: list[Clip]) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "clips.npz")
        np.savez(path, *(clip.samples for clip in clips), ends=np.array([clip.end for clip in clips]))
        # The peer runs as its users run it, without the thread settings that the companion makes for itself.
        plain = {
            name: value for name, value in os.environ.items() if name not in ("GOMP_SPINCOUNT", "OPENBLAS_NUM_THREADS")
        }
        command = [python, str(Path(__file__).with_name("peer.py")), str(model), str(path)]
        output = subprocess.run(command, capture_output=True, encoding="utf-8", env=plain, check=True).stdout
    return [float(wait) for wait in json.loads(next(line for line in output.splitlines() if line.startswith("[")))]


class LongEvening(NamedTuple):
    share_of_real_time: float
    megabytes: tuple[float, float]  # the most in the first half, and in the second
    entries: int


def long_evening(talk: list[Samples], hours: float) -> LongEvening:
    """The real command, on one recording: the talk, over and over."""
    with tempfile.TemporaryDirectory() as name:
        folder, seconds, parts = Path(name), 0.0, cycle(talk)
        with soundfile.SoundFile(folder / "talk.wav", "w", RATE, 1) as recording:
            while seconds < hours * 3600:
                part = next(parts)[: int((hours * 3600 - seconds) * RATE) + 1]
                recording.write(np.clip(part, -1, 1))
                seconds += len(part) / RATE
        (folder / "table.toml").write_text(read_script("held-out").table, "utf-8")
        companion = [sys.executable, "-m", "companion"]
        subprocess.run([*companion, "new", "game", "--from", "table.toml"], cwd=folder, check=True, capture_output=True)
        began, sizes = time.perf_counter(), []
        playing = psutil.Popen(
            [*companion, "play", "game", "--audio", "talk.wav"], cwd=folder, stdout=subprocess.DEVNULL
        )
        while playing.poll() is None:
            sizes.append(playing.memory_info().rss / 1e6)
            time.sleep(0.05)  # a peak is brief
        taken = time.perf_counter() - began
        if playing.returncode:
            raise SystemExit(f"companion play exited with {playing.returncode}")
        entries = (folder / "game" / "journal.jsonl").read_text("utf-8").splitlines()[1:]
    for entry in entries:
        print(f"  the talk caused {entry}")
    half = len(sizes) // 2
    return LongEvening(taken / seconds, (max(sizes[:half]), max(sizes[half:])), len(entries))
