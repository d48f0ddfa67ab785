"""``companion doctor``'s trials of the microphone and the speech models."""

import sys
import time
from collections.abc import Callable

import numpy as np

from companion.audio.health import CLIPPING, DEAD, FAINT, is_faint
from companion.audio.microphone import Microphone
from companion.audio.sound import RATE, Funnel, Samples
from companion.config.settings import Settings
from companion.errors import CompanionError
from companion.models.whisper import get_models
from companion.speech.recognizer import Recognition, Recognizer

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


def _time(recognizer: Recognizer, work: Callable[[Recognition], object]) -> float:
    times = []
    for seed in range(3):
        noise, began = np.random.default_rng(seed).normal(0, 0.05, RATE).astype(np.float32), time.perf_counter()
        work(recognizer.hear(noise).prompted("End the turn."))
        times.append(time.perf_counter() - began)
    return min(times)


def check_models(settings: Settings) -> tuple[bool, str]:
    """Fetches the speech models if need be, and times them. Gives whether they are quick enough, and the finding."""
    try:
        models = get_models(settings, lambda line: print(line, file=sys.stderr), insist=True)
        from companion.speech.whisper.careful import CarefulRecognizer
        from companion.speech.whisper.recognizer import WhisperRecognizer

        recognizer = WhisperRecognizer(models.quick)
        careful = CarefulRecognizer(models.careful, recognizer) if models.careful else None
    except CompanionError as error:
        return False, str(error)
    quick = _time(recognizer, lambda heard: heard.score(["Okami creates a land."]))
    found = f"{settings.speech_model} takes {quick:.2f} s for a short clip"
    if careful:
        seconds, where = _time(careful, lambda heard: heard.transcribe()), "GPU" if careful.device == "cuda" else "CPU"
        found += f", and {settings.careful_model} {seconds:.2f} s on the {where}."
    else:
        found += "; there is no careful model."
    if careful and careful.device == "cuda" and settings.careful_model == Settings().careful_model:
        return True, f"{found} Recommended: `companion settings careful_model turbo`."
    if quick <= _QUICK_ENOUGH:
        return True, f"{found} Recommended: {settings.speech_model}, as it is."
    usual = Settings().speech_model
    small_already = settings.speech_model.removesuffix(".en") in ("tiny", usual)
    remedy = "careful_model none" if small_already else f"speech_model {usual}"
    return False, f"{found} That is slow. Recommended: `companion settings {remedy}`."
