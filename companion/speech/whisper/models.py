"""Finds a speech model on this computer, fetching it the first time. After that, nothing here uses the network."""

import hashlib
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from companion.config.settings import Settings, models_folder
from companion.errors import CompanionError

SIZES = ("tiny", "base", "small", "medium", "large-v2", "tiny.en", "base.en", "small.en", "medium.en")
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
    quick, name = find_model(settings.speech_model), settings.careful_model
    if name.lower() in ("none", "", settings.speech_model):
        return Models(quick or fetch_model(settings.speech_model, tell), None)
    careful = find_model(name)
    if not careful and (insist or not quick or name != Settings().careful_model):
        try:
            careful = fetch_model(name, tell)  # first, so that an interrupted download is taken up again
        except CompanionError:
            quick = quick or fetch_model(settings.speech_model, tell)
    if not careful:
        tell(f"The speech model {name} is not here, so hearing is less exact. `companion doctor` fetches it.")
    return Models(quick or fetch_model(settings.speech_model, tell), careful)


def fetch_model(size: str, tell: Callable[[str], None]) -> Path:
    def fill(draft: Path) -> None:
        tell(f"Fetching the speech model {size}. This happens once.")
        _fill(draft, size)

    return _make_once(size, lambda: bool(find_model(size)), fill)


def laid_out(model: Path) -> Path:
    """The folder of a model as ONNX graphs, made on first use."""
    weights = (model / "model.bin").stat()
    mark = f"{_LAYOUT} {model.resolve()} {weights.st_size} {weights.st_mtime_ns}"
    name = f"graphs-{hashlib.sha256(os.fsencode(mark)).hexdigest()[:16]}"
    return _make_once(name, (models_folder() / name).is_dir, lambda draft: _convert("graphs", model, draft))


def _make_once(name: str, is_made: Callable[[], bool], fill: Callable[[Path], None]) -> Path:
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
                draft.rename(folder)  # so a model is whole or absent, whenever this is killed
    except OSError as error:
        raise CompanionError(f"Cannot save the speech model in {folder.parent}: {error.strerror}. Make room.") from None
    return folder


def _download(repository: str, *patterns: str) -> Path | None:
    from huggingface_hub import snapshot_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(str(snapshot_download(repository, allow_patterns=list(patterns))))
    except Exception:  # the hub's errors vary by version and by HTTP library
        return None


def _fill(draft: Path, size: str) -> None:
    ready = _download(f"Systran/faster-whisper-{size}", *_NEEDED, "vocabulary.*", "preprocessor_config.json")
    if ready and all((ready / file).is_file() for file in _NEEDED):
        shutil.copytree(ready, draft, dirs_exist_ok=True)
        return
    source = _download(f"openai/whisper-{size}", "*config.json", "tokenizer.json", "model.safetensors")
    if not source or not (source / "model.safetensors").is_file():
        raise CompanionError(
            f"Cannot fetch the speech model {size} from huggingface.co. "
            "Connect to the internet once, name a model's folder with --model, or play with --typed."
        )
    _convert("conversion", source, draft)


def _convert(module: str, source: Path, target: Path) -> None:
    command = [sys.executable, "-m", f"companion.speech.whisper.{module}", str(source), str(target)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or ["it was stopped"])[-1]
        raise CompanionError(f"Cannot convert the speech model {source} ({cause}). Free some disk, or delete it.")
