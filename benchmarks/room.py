"""Synthetic speech across a table: Piper voices, a simulated room, and noise. Clips are cached between runs."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soxr

from companion.audio.sound import RATE, Samples

VOICES = {
    "john": "en/en_US/john/medium/en_US-john-medium",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
    "kristin": "en/en_US/kristin/medium/en_US-kristin-medium",
    "norman": "en/en_US/norman/medium/en_US-norman-medium",
    "bryce": "en/en_US/bryce/medium/en_US-bryce-medium",
}
TUNING_VOICES, HELD_OUT_VOICES = list(VOICES)[:3], list(VOICES)[3:]
_CACHE = Path(__file__).parent.parent / ".cache" / "clips"
_LEAD = 0.35  # seconds of room before the words


class Clip(NamedTuple):
    samples: Samples
    end: float  # of the speech, in seconds, without its echo


@cache
def _voice(name: str) -> Any:
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    model, config = (hf_hub_download("rhasspy/piper-voices", VOICES[name] + end) for end in (".onnx", ".onnx.json"))
    return PiperVoice.load(model, config)


@cache
def _echo(voice: str) -> Samples:
    """A living room that rings for 0.4 s, with each voice in its own seat a metre from the microphone."""
    import pyroomacoustics as acoustics

    size, seat = [5.0, 4.0, 2.6], 1 + 2 * list(VOICES).index(voice)
    absorption, order = acoustics.inverse_sabine(0.4, size)
    room = acoustics.ShoeBox(size, fs=RATE, materials=acoustics.Material(absorption), max_order=order)
    room.add_microphone([2.4, 1.9, 0.8])
    room.add_source([2.4 + np.cos(seat), 1.9 + np.sin(seat), 1.2])
    room.compute_rir()
    return np.asarray(room.rir[0][0], np.float32)


def _spoken(line: str, voice: str) -> Clip:
    path = _CACHE / f"{voice}-{hashlib.sha256(line.encode()).hexdigest()[:16]}.npz"
    if not path.exists():
        speaker = _voice(voice)
        pieces = [chunk.audio_float_array for chunk in speaker.synthesize(line)] or [np.zeros(RATE, np.float32)]
        dry = soxr.resample(np.concatenate(pieces), speaker.config.sample_rate, RATE)
        size = len(dry) + len(_echo(voice))
        wet = np.fft.irfft(np.fft.rfft(dry, size) * np.fft.rfft(_echo(voice), size), size)
        last = np.flatnonzero(np.abs(dry) >= 0.02 * np.abs(dry).max())[-1]
        _CACHE.mkdir(parents=True, exist_ok=True)
        np.savez(path, wet=(0.5 * wet / (np.abs(wet).max() + 1e-9)).astype(np.float16), end=last / RATE)
    with np.load(path) as saved:
        return Clip(saved["wet"].astype(np.float32), float(saved["end"]))


def say(line: str, voice: str, noise_db: float = 20, pause: float = 1.5) -> Clip:
    """The pause runs from the end of the speech; the noise lies ``noise_db`` below it."""
    wet, end = _spoken(line, voice)
    samples = np.zeros(int((_LEAD + end + pause) * RATE), np.float32)
    room = samples[int(_LEAD * RATE) :][: len(wet)]
    room += wet[: len(room)]
    noise = wet[: int(end * RATE) + 1].std() * 10 ** (-noise_db / 20)
    samples += np.random.default_rng(len(samples)).normal(0, noise, len(samples))
    return Clip(samples, _LEAD + end)


def run_together(lines: list[str], voices: list[str], gap: float) -> Samples:
    """One speaker after another, each ``gap`` seconds after the last one's words end."""
    clips = [_spoken(line, voices[index % len(voices)]) for index, line in enumerate(lines)]
    samples, at = np.zeros(int((sum(clip.end + gap for clip in clips) + 3) * RATE), np.float32), int(_LEAD * RATE)
    for wet, end in clips:
        stretch = samples[at : at + len(wet)]
        stretch += wet[: len(stretch)]
        at += int((end + gap) * RATE)
    samples += np.random.default_rng(0).normal(0, 0.1 * samples[:at].std(), len(samples)).astype(np.float32)
    return samples


def music(seconds: int) -> Samples:
    """Plucked chords with a wavering lead, the nearest thing to a voice that is not one."""
    random, time = np.random.default_rng(1), np.arange(RATE // 2) / RATE
    bars = []
    for _ in range(2 * seconds):
        pitches = 220 * 2 ** (random.choice([0, 2, 3, 5, 7, 10, 12], 3) / 12)
        phases = [2 * np.pi * pitch * time + 3 * np.sin(35 * time) * (i == 0) for i, pitch in enumerate(pitches)]
        bars.append(sum(np.sin(k * phase) / k for phase in phases for k in range(1, 7)) * np.exp(-3 * time))
    return np.asarray(0.08 * np.concatenate(bars), np.float32)


def dice_rattle(seconds: int) -> Samples:
    random, time = np.random.default_rng(2), np.arange(RATE // 30) / RATE
    samples = random.normal(0, 0.002, seconds * RATE).astype(np.float32)
    for throw in range(0, seconds - 2, 3):
        for at in throw + np.cumsum(random.exponential(0.05, 18)).clip(0, 1.9):
            ring = np.sin(2 * np.pi * random.uniform(900, 4500) * time) + random.normal(0, 0.7, len(time))
            samples[int(at * RATE) :][: len(time)] += random.uniform(0.05, 0.3) * ring * np.exp(-250 * time)
    return samples
