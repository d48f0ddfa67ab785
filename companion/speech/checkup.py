"""``companion doctor``'s trials of the microphone and the speech models."""

import sys
import time
from pathlib import Path

import numpy as np

from companion.audio.health import CLIPPING, DEAD, FAINT, is_faint
from companion.audio.microphone import Microphone
from companion.audio.sound import RATE, Funnel, Samples
from companion.config.settings import Settings
from companion.errors import CompanionError
from companion.models.whisper import get_models

_QUICK_ENOUGH = 0.45  # seconds for a command


def record(name: str, seconds: float) -> tuple[str, Samples]:
    """The microphone's name, and what it heard."""
    blocks: list[tuple[Samples, int]] = []
    microphone = Microphone(name, lambda block, rate, _: blocks.append((block, rate)), lambda _: None)
    microphone.open()
    time.sleep(seconds)
    microphone.close()
    funnel = Funnel(blocks[0][1] if blocks else RATE)
    return microphone.name, np.concatenate([np.zeros(0, np.float32), *(funnel.pour(block) for block, _ in blocks)])


def check_microphone(name: str) -> tuple[bool, str]:
    try:
        device, samples = record(name, 2.5)
    except CompanionError as error:
        return False, f"{error} The table's screen can listen instead, and --typed needs none."
    peak = float(np.abs(samples).max(initial=0))
    fault = DEAD if not peak else FAINT if is_faint(samples) else CLIPPING if peak >= 0.99 else ""
    return not fault, f"{device}. {fault or f'Its loudest was {20 * np.log10(peak):.0f} dB, which is fine.'}"


def _time(folder: Path) -> tuple[float, str]:
    from companion.speech.whisper.recognizer import WhisperRecognizer

    recognizer, times = WhisperRecognizer(folder), []
    noise = np.random.default_rng(0).normal(0, 0.05, RATE).astype(np.float32)
    for _ in range(3):
        began = time.perf_counter()
        recognizer.hear(noise).prompted("End the turn.").score(["Okami creates a land."])
        times.append(time.perf_counter() - began)
    return min(times), recognizer.model.device


def check_models(settings: Settings) -> tuple[bool, str]:
    try:
        models = get_models(settings, lambda line: print(line, file=sys.stderr), insist=True)
        quick, device = _time(models.quick)
        careful = _time(models.careful)[0] if models.careful else None
    except CompanionError as error:
        return False, str(error)
    where = "GPU" if device == "cuda" else "CPU"
    found = f"{settings.speech_model} takes {quick:.2f} s for a short clip on the {where}"
    found += f", and {settings.careful_model} {careful:.2f} s." if models.careful else "; there is no careful model."
    if careful and careful < _QUICK_ENOUGH / 3:
        return True, f"{found} Recommended: `companion settings speech_model {settings.careful_model}`."
    if quick <= _QUICK_ENOUGH:
        return True, f"{found} Recommended: {settings.speech_model}, as it is."
    usual = Settings().speech_model
    small_already = settings.speech_model.removesuffix(".en") in ("tiny", usual)
    remedy = "careful_model none" if small_already else f"speech_model {usual}"
    return False, f"{found} That is slow. Recommended: `companion settings {remedy}`."
