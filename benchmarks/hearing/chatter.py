"""Whether talk and noise ever change the game, and what a long evening of talk costs. None of it is fitted on."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count, cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import soundfile

from benchmarks.hearing.accuracy import ASKS_A_PRICE, GAME, GOALS, ROLL, voice_of
from benchmarks.hearing.scripts import lines_of
from benchmarks.hearing.seating import seated
from benchmarks.hearing.voices import PIPER, TEST_TALK, Material, read, silence
from companion.audio.sound import RATE, Samples
from companion.rules.events import PassageClosed
from companion.store.entries import Body, Improved, Played, Suggested
from companion.store.journal import read_journal

_AWAITING = {
    "nothing": ["Scribe, Ondrava creates a land called Estermark."],
    "a goal": [ROLL],
    "dice": [ROLL, GOALS],
    "a price": [],
}
_TALK_SECONDS, _PARTS = 1800, 12
_GAP = 0.3  # seconds between speakers
_TOLD = 8  # lines of a myth


def _lines(material: Material) -> list[str]:
    """First the decoys, which each hold a word like the wake word."""
    lines = (material.data / "table-talk.txt").read_text("utf-8").splitlines()
    return [*lines[-TEST_TALK[1] :], *lines[: TEST_TALK[0]]]


def spoken_talk(material: Material) -> list[Samples]:
    """Half an hour of dry speech, in parts."""
    clips: list[Samples] = []
    for line, voice in zip(_lines(material), cycle(PIPER)):
        if sum(map(len, clips)) < _TALK_SECONDS * RATE:
            clips.append(np.concatenate([material.say(line, voice), silence(_GAP)]))
    return [np.concatenate(clips[part::_PARTS]) for part in range(_PARTS)]


def chatter(material: Material) -> tuple[int, int]:
    """The journal entries that talk and noise cause, whatever is awaited, and the replies that they get."""
    changes, replies, parts = 0, 0, spoken_talk(material)
    noises = [read(material.data / "meeting.flac"), read(material.data / "noise" / "dice.flac"), silence(30)]
    for at, (awaited, said) in enumerate(_AWAITING.items()):
        asking = [ASKS_A_PRICE] if awaited == "a price" else []
        talk = [material.in_a_room(part, seed) for seed, part in enumerate(parts[at :: len(_AWAITING)], at)]
        with seated(GAME.table, said) as table:
            before = table.snapshot.entry
            table.hear([*asking, *_lines(material)])
            for sound in (*talk, *noises):
                size = 14 * RATE if asking else len(sound)  # a question lapses after 15 seconds
                for start in range(0, len(sound), size):
                    table.hear(asking)
                    table.play(sound[start : start + size])
            changes += table.snapshot.entry - before
            for reply in table.replies:
                if reply.heard not in ASKS_A_PRICE:
                    replies += 1
                    print(f"  awaiting {awaited}: {reply.heard!r} -> {reply.text}")
    return changes, replies


class LongEvening(NamedTuple):
    share_of_real_time: float
    megabytes: tuple[float, float]  # the most in the first half, and in the second
    entries: int  # that the talk caused


def _myth(material: Material) -> Samples:
    """It loads the careful model, and whatever suggests awards."""
    myth = lines_of("myth")[-_TOLD:]
    lines = [GAME.lines[0], "Scribe, Lirio tells a myth.", " ".join(myth), "Scribe, done."]
    return np.concatenate([material.in_a_room(material.say(line, voice_of(0)), 0) for line in lines])


def _evening(material: Material, hours: float) -> Iterator[Samples]:
    """The talk over and over, with other noise each time."""
    left, parts = int(hours * 3600 * RATE), spoken_talk(material)
    for seed in count():
        if left <= 0:
            return
        yield (sound := material.in_a_room(parts[seed % len(parts)], seed + seed // len(parts))[:left])
        left -= len(sound)


def _closes_a_passage(body: Body) -> bool:
    return isinstance(body, Played) and any(isinstance(event, PassageClosed) for event in body.events)


# A recording is not answered aloud, so the voice is loaded beside it, and speaks now and then.
_WITH_ITS_VOICE = """
import threading
from companion.cli import main, spare_the_machine
spare_the_machine()
from companion.models.voice import fetch_voice
from companion.speech.synthesis import Synthesizer
over = threading.Event()
def speak(voice):
    while not over.wait(10):
        voice.say("Greenmantle, a land in the Drowned Isles, 30. Okami has 170.")
threading.Thread(target=speak, args=[Synthesizer(fetch_voice(print))]).start()
try:
    main()
finally:
    over.set()
"""


def long_evening(material: Material, hours: float) -> LongEvening:
    """The real command, on one recording: a myth, and then nothing but talk."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with soundfile.SoundFile(folder / "talk.wav", "w", RATE, 1) as recording:
            for sound in (_myth(material), *_evening(material, hours)):
                recording.write(sound)
        table = "\n".join(lines_of("held-out")).partition("\n---\n")[0]
        (folder / "table.toml").write_text(table, "utf-8")
        companion = [sys.executable, "-m", "companion"]
        subprocess.run([*companion, "new", "game", "--from", "table.toml"], cwd=folder, check=True, capture_output=True)
        began, sizes = time.perf_counter(), []
        playing = psutil.Popen(
            [sys.executable, "-c", _WITH_ITS_VOICE, "play", "game", "--audio", "talk.wav"], cwd=folder
        )
        while playing.poll() is None:
            sizes.append(playing.memory_info().rss / 1e6)
            time.sleep(0.05)  # a peak is brief
        taken = time.perf_counter() - began
        if playing.returncode:
            raise SystemExit(f"companion play exited with {playing.returncode}")
        bodies = [entry.body for entry in read_journal(folder / "game").entries]
    entries = [body for body in bodies if not isinstance(body, Improved | Suggested)]  # they follow a myth unasked
    closed = next(at for at, body in enumerate(entries) if _closes_a_passage(body))
    half = len(sizes) // 2
    return LongEvening(taken / (hours * 3600), (max(sizes[:half]), max(sizes[half:])), len(entries) - closed - 1)
