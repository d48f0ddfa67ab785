"""Synthetic speech for tests: a Piper voice, fetched once from its model hub."""

from functools import cache

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

RATE = 16_000
VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "john": "en/en_US/john/medium/en_US-john-medium",
}


def _fetch(name):
    try:
        return hf_hub_download("rhasspy/piper-voices", name, local_files_only=True)
    except OSError:
        return hf_hub_download("rhasspy/piper-voices", name)


@cache
def _voice(name):
    return PiperVoice.load(_fetch(f"{VOICES[name]}.onnx"), _fetch(f"{VOICES[name]}.onnx.json"))


@cache
def clip(line, voice="ljspeech"):
    """With Piper's own randomness off, a line sounds the same in every run."""
    speaker, steady = _voice(voice), SynthesisConfig(noise_scale=0, noise_w_scale=0)
    dry = np.concatenate([chunk.audio_float_array for chunk in speaker.synthesize(line, steady)])
    return 0.5 * soxr.resample(dry, speaker.config.sample_rate, RATE)


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def save(path, *parts, tail=1):
    sound = np.concatenate([silence(0.4), *parts, silence(tail)])
    soundfile.write(path, sound + np.random.default_rng(0).normal(0, 0.001, len(sound)), RATE)
    return path


def speak(lines, path, pause=1.5):
    return save(path, *(part for line in lines for part in (clip(line), silence(pause))))
