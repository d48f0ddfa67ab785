"""Finds a speech model on this computer, fetching it the first time. After that, nothing here uses the network."""

import hashlib
import importlib
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from companion.config.settings import Settings, models_folder
from companion.errors import CompanionError, library_fault
from companion.models.cache import downloaded, fetch, find, make_once
from companion.models.hub import FORBIDDEN, FULL, FetchError, error_number, holds, in_hub_cache

_NEEDED = ("model.bin", "config.json", "tokenizer.json")
_READY_MADE = (*_NEEDED, "*config.json", "vocabulary.*")
ORIGINAL = ("model.safetensors", "tokenizer.json", "config.json", "generation_config.json", "preprocessor_config.json")
_LAYOUT = 2  # goes up when graphs.py changes what it writes


class Models(NamedTuple):
    quick: Path
    careful: Path | None


def _sizes() -> dict[str, str]:
    """Every model that faster-whisper knows by name, with its repository."""
    load_libraries()
    from faster_whisper.utils import _MODELS

    return dict(_MODELS)


def find_model(name: str) -> Path | None:
    """A named folder, or a size that has been fetched."""
    if name in (sizes := _sizes()):
        folder = models_folder() / name
        return folder if holds(folder, _NEEDED) else find(sizes[name], _READY_MADE)
    folder = Path(name).expanduser()
    if not folder.is_dir():
        raise CompanionError(f"The speech model {name} is neither a folder nor one of {', '.join(sizes)}. Name one.")
    if missing := [file for file in _NEEDED if not (folder / file).is_file()]:
        raise CompanionError(f"The folder {name} has no {missing[0]}. Name the folder of a faster-whisper model.")
    return folder


def get_models(settings: Settings, tell: Callable[[str], None], *, insist: bool = False) -> Models:
    """The two speech models of the settings, fetched if need be. A careful one that cannot be had is done without.

    The default careful model is fetched only with the first download, or to ``insist``, so that a later start needs
    no network.
    """
    quick, name = find_model(settings.speech_model), settings.careful_model
    if name.lower() in ("none", "", settings.speech_model):
        return Models(quick or fetch_model(settings.speech_model, tell), None)
    careful = find_model(name)
    if not careful and (insist or not quick or name != Settings().careful_model):
        try:
            careful = fetch_model(name, tell)  # first, so that an interrupted download is taken up again
        except CompanionError as error:
            quick = quick or fetch_model(settings.speech_model, tell)
            tell(str(error))
    if not careful:
        tell(f"The speech model {name} is not here, so hearing is less exact. `companion doctor` fetches it.")
    return Models(quick or fetch_model(settings.speech_model, tell), careful)


def load_libraries() -> None:
    """Raises the remedy if one does not load. Call it before a download, or importing what needs them."""
    try:
        for name in ("ctranslate2", "onnxruntime", "soxr"):
            importlib.import_module(name)
    except (ImportError, OSError) as error:
        raise library_fault(error) from None


def fetch_model(size: str, tell: Callable[[str], None]) -> Path:
    """The folder of a size for faster-whisper: ready-made where the hub gives it, or else OpenAI's, converted here."""
    original = f"openai/whisper-{size}"

    def convert(draft: Path) -> None:
        with downloaded(original, ORIGINAL) as source:
            _convert("companion.models.whisper_conversion", source, draft)

    if folder := find_model(size):
        return folder
    tell(f"Fetching the speech model {size}. This happens once.")
    ready_made = _sizes()[size]
    has_original = ready_made == f"Systran/faster-whisper-{size}"
    try:
        if not in_hub_cache(original, ORIGINAL):
            with suppress(FetchError) if has_original else nullcontext():
                return fetch(ready_made, _READY_MADE, lambda _: None)
        return make_once(size, convert, _NEEDED)
    except FetchError as error:
        raise CompanionError(f"{error} Or name a model's folder with --model, or play with --typed.") from None


def laid_out(model: Path) -> Path:
    """The folder of a model as ONNX graphs, made on first use."""
    weights = (model / "model.bin").stat()
    mark = f"{_LAYOUT} {model.resolve()} {weights.st_size} {weights.st_mtime_ns}"
    name = f"graphs-{hashlib.sha256(os.fsencode(mark)).hexdigest()[:16]}"
    return make_once(name, lambda draft: _convert("companion.speech.whisper.graphs", model, draft))


def _convert(module: str, source: Path, target: Path) -> None:
    command = [sys.executable, "-P", "-m", module, str(source), str(target)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if not done.returncode:
        return
    cause = (done.stderr.strip().splitlines() or ["it was stopped"])[-1]
    if (number := error_number(cause)) in FULL:
        raise OSError(number, cause)
    if cause.startswith(("ImportError", "ModuleNotFoundError")):
        raise library_fault(ImportError(cause))
    if done.returncode < 0 or "MemoryError" in cause:
        remedy = "Memory may have run out: close other programs"
    else:
        remedy = "Make it readable" if number in FORBIDDEN else "Delete that folder, or name another model"
    raise CompanionError(f"Cannot convert the speech model {source} ({cause}). {remedy}.")
