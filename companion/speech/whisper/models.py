"""Finds a speech model on this computer, fetching it the first time. After that, nothing here uses the network."""

import hashlib
import importlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from companion.config.settings import Settings, models_folder
from companion.errors import CompanionError, library_fault
from companion.speech.whisper.hub import FORBIDDEN, FULL, cannot_save, error_number, snapshot

SIZES = ("tiny", "base", "small", "medium", "large-v2", "tiny.en", "base.en", "small.en", "medium.en")
TWINS = {"base.en": "base", "small.en": "small"}  # each default, and the multilingual model that stands in for it
_NEEDED = ("model.bin", "config.json", "tokenizer.json")
_LAYOUT = 2  # goes up when graphs.py changes what it writes


class Models(NamedTuple):
    quick: Path
    careful: Path | None


def find_model(name: str) -> Path | None:
    """A named folder, or a size that has been fetched."""
    if name in SIZES:
        folder = models_folder() / name
        return folder if all((folder / file).is_file() for file in _NEEDED) else None
    folder = Path(name).expanduser()
    if not folder.is_dir():
        raise CompanionError(f"The speech model {name} is neither a folder nor one of {', '.join(SIZES)}. Name one.")
    if missing := [file for file in _NEEDED if not (folder / file).is_file()]:
        raise CompanionError(f"The folder {name} has no {missing[0]}. Name the folder of a faster-whisper model.")
    return folder


def get_models(settings: Settings, tell: Callable[[str], None], *, insist: bool = False) -> Models:
    """The default careful model comes with the first download or on request, so that a later start needs no network."""
    load_libraries()
    quick, name = _at_hand(settings.speech_model, insist), settings.careful_model
    if name.lower() in ("none", "", settings.speech_model):
        return Models(quick or _fetch_or_twin(settings.speech_model, tell), None)
    careful = _at_hand(name, insist)
    if not careful and (insist or not quick or name != Settings().careful_model):
        try:
            careful = _fetch_or_twin(name, tell)  # first, so that an interrupted download is taken up again
        except CompanionError as error:
            quick = quick or _fetch_or_twin(settings.speech_model, tell)
            tell(str(error))
    if not careful:
        tell(f"The speech model {name} is not here, so hearing is less exact. `companion doctor` fetches it.")
    return Models(quick or _fetch_or_twin(settings.speech_model, tell), careful)


def load_libraries() -> None:
    """Raises the remedy if one does not load. Call it before a download, or importing what needs them."""
    try:
        for name in ("ctranslate2", "onnxruntime", "soxr"):
            importlib.import_module(name)
    except (ImportError, OSError) as error:
        raise library_fault(error) from None


def _at_hand(name: str, insist: bool) -> Path | None:
    """A twin will do until its default is asked for, so that an upgrade needs no network."""
    return find_model(name) or (find_model(TWINS[name]) if name in TWINS and not insist else None)


def _fetch_or_twin(size: str, tell: Callable[[str], None]) -> Path:
    """A hub's mirror may have only the multilingual models."""
    try:
        return fetch_model(size, tell)
    except CompanionError as error:
        if size not in TWINS:
            raise
        try:
            twin = fetch_model(TWINS[size], tell)
        except CompanionError:
            raise error from None
    tell(f"The speech model {size} cannot be had, so {twin.name} stands in. `companion doctor` tries again.")
    return twin


def fetch_model(size: str, tell: Callable[[str], None]) -> Path:
    def fill(draft: Path) -> None:
        tell(f"Fetching the speech model {size}. This happens once.")
        _fill(draft, size)

    return make_once(size, lambda: bool(find_model(size)), fill)


def laid_out(model: Path) -> Path:
    """The folder of a model as ONNX graphs, made on first use."""
    weights = (model / "model.bin").stat()
    mark = f"{_LAYOUT} {model.resolve()} {weights.st_size} {weights.st_mtime_ns}"
    name = f"graphs-{hashlib.sha256(os.fsencode(mark)).hexdigest()[:16]}"
    return make_once(name, (models_folder() / name).is_dir, lambda draft: _convert("graphs", model, draft))


def make_once(name: str, is_made: Callable[[], bool], fill: Callable[[Path], None]) -> Path:
    """A folder among the models, which is whole or absent whenever this is killed. ``fill`` writes its files."""
    folder, draft = models_folder() / name, models_folder() / f"{name}.partial"
    if is_made():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(models_folder() / f"{name}.lock"):
            if not is_made():
                for leftover in (draft, folder):
                    shutil.rmtree(leftover, ignore_errors=True)
                draft.mkdir()
                fill(draft)
                for file in draft.iterdir():
                    with file.open("r+b") as written:
                        os.fsync(written.fileno())
                draft.rename(folder)
    except OSError as error:
        raise cannot_save(folder.parent, error) from None
    return folder


def repositories(size: str) -> dict[str, tuple[str, ...]]:
    """Where a size is on the hub, ready-made or else to be converted, and the files needed from each."""
    configs = ("config.json", "generation_config.json", "preprocessor_config.json")
    return {
        f"Systran/faster-whisper-{size}": (*_NEEDED, "vocabulary.*"),
        f"openai/whisper-{size}": ("model.safetensors", "tokenizer.json", *configs),
    }


def _fill(draft: Path, size: str) -> None:
    spare = models_folder() / f"{size}.download"
    source = snapshot(size, repositories(size), spare)
    if (source / "model.bin").is_file():
        for file in filter(Path.is_file, source.iterdir()):
            shutil.copyfile(file, draft / file.name)  # not its mode: the hub's files may be read-only
    else:
        _convert("conversion", source, draft)
    shutil.rmtree(spare, ignore_errors=True)


def _convert(module: str, source: Path, target: Path) -> None:
    command = [sys.executable, "-P", "-m", f"companion.speech.whisper.{module}", str(source), str(target)]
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
