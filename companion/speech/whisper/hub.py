"""Models' files from the Hugging Face hub, and the true cause when they cannot be had or kept."""

import errno
import logging
import os
import re
from itertools import product
from pathlib import Path

from companion.errors import CompanionError

FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS)


def snapshot(name: str, repositories: dict[str, tuple[str, ...]], spare: Path, *, for_speech: bool = True) -> Path:
    """The folder of the first repository that gives all its files. One in the hub's cache is used before any download.

    A download goes to ``spare`` if that cache cannot be written to.
    """
    from huggingface_hub import constants

    usual, failure = Path(constants.HF_HUB_CACHE), Exception()
    for offline, (repository, files) in product((True, False), repositories.items()):
        for cache in (usual, spare):
            try:
                return _download(repository, files, cache, offline=offline)
            except Exception as error:  # the hub's errors vary by version and by HTTP library
                failure = error
                if error_number(error) in FULL:
                    raise cannot_save(cache, error) from None
                if error_number(error) not in FORBIDDEN:
                    break
    # Of itself, the hub says only that its cache lacks it.
    raise _cannot_fetch(name, failure.__cause__ or failure, for_speech)


def _download(repository: str, files: tuple[str, ...], cache: Path, *, offline: bool) -> Path:
    from huggingface_hub import snapshot_download

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    folder = Path(snapshot_download(repository, allow_patterns=list(files), cache_dir=cache, local_files_only=offline))
    if missing := [file for file in files if not any(folder.glob(file))]:
        raise FileNotFoundError(f"{missing[0]} did not arrive")
    return folder


def _cannot_fetch(name: str, error: BaseException, for_speech: bool) -> CompanionError:
    cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
    if error_number(error) in FORBIDDEN:
        remedy = "Name a folder that you can write to in HF_HOME"
    else:
        remedy = "Connect to the internet once" if getattr(error, "response", None) is None else "Try again later"
    if not for_speech:
        return CompanionError(f"Cannot fetch the model {name} from huggingface.co ({cause}). {remedy}.")
    return CompanionError(
        f"Cannot fetch the speech model {name} from huggingface.co ({cause}). "
        f"{remedy}, name a model's folder with --model, or play with --typed."
    )


def cannot_save(folder: Path, error: Exception) -> CompanionError:
    number = error_number(error)
    remedy = "Make room there" if number in FULL else "Name a folder that you can write to in COMPANION_MODELS"
    cause = os.strerror(number) if number else error
    return CompanionError(f"Cannot save the model in {folder}: {cause}. {remedy}.")


def error_number(cause: object) -> int:
    """The system's number for a fault, or 0. Another process, and the hub's Rust half, give it only in words."""
    found = re.search(r"(?:Errno|os error) (\d+)", str(cause))
    return getattr(cause, "errno", None) or (int(found[1]) if found else 0)
