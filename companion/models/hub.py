"""Downloads from the Hugging Face hub, and names the true cause when a download fails.

``files`` are paths in a repository, or glob patterns of which each must match something.
"""

import errno
import logging
import os
import re
import threading
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from companion.errors import CompanionError

FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS)


class FetchError(CompanionError):
    """The hub cannot be reached, or does not give the files."""


def holds(folder: Path, files: Sequence[str]) -> bool:
    return all(any(path.is_file() for path in folder.glob(file)) for file in files)


def in_hub_cache(repository: str, files: Sequence[str]) -> Path | None:
    """The folder in which the hub's own cache already holds these files, if it does. Never uses the network."""
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(repository, allow_patterns=list(files), local_files_only=True))
        return folder if holds(folder, files) else None
    except OSError:
        return None


def download(repository: str, files: Sequence[str], target: Path) -> None:
    """Downloads the files into ``target``, and leaves no copy in the hub's cache.

    The user's token is never sent, as the models are public and an expired token fails every request.
    """
    from huggingface_hub import constants, hf_hub_download, model_info
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if threading.current_thread() is not threading.main_thread():  # play has begun, and a bar would spoil its screen
        disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    try:
        # Not snapshot_download, whose look-up has no time-out.
        listed = model_info(repository, token=False, timeout=constants.HF_HUB_ETAG_TIMEOUT).siblings or ()
        for name in (each.rfilename for each in listed):
            if any(fnmatch(name, file) for file in files):
                hf_hub_download(repository, name, local_dir=target, token=False)
    except Exception as error:  # the hub's errors vary by version and by HTTP library
        if error_number(error) in FULL + FORBIDDEN:
            raise cannot_save(target.parent, error) from None
        raise FetchError(f"Cannot fetch the model {repository}: {_cause_and_remedy(error)}") from None
    if not holds(target, files):
        raise FetchError(f"Cannot fetch the model {repository}: the hub lacks some of its files. Try again later.")


def _cause_and_remedy(error: BaseException) -> str:
    if isinstance(error, FileNotFoundError) and error.__cause__:  # the hub's own words are only of its cache
        error = error.__cause__
    status = getattr(getattr(error, "response", None), "status_code", 0)
    if status == 429 or status >= 500:
        return f"huggingface.co is busy (HTTP {status}). Try again in a few minutes."
    if status:
        return f"huggingface.co refused it (HTTP {status}). Try again later, or on another network."
    if "Timeout" in type(error).__name__:
        return "huggingface.co did not answer in time. Try again in a few minutes."
    cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
    return f"huggingface.co cannot be reached ({cause}). Connect to the internet once."


def cannot_save(folder: Path, error: Exception) -> CompanionError:
    number = error_number(error)
    remedy = "Make room there" if number in FULL else "Name a folder that you can write to in COMPANION_MODELS"
    cause = os.strerror(number) if number else error
    return CompanionError(f"Cannot save the model in {folder}: {cause}. {remedy}.")


def error_number(cause: object) -> int:
    """The system's number for a fault, or 0. Another process, and the hub's Rust half, give it only in words."""
    found = re.search(r"(?:Errno|os error) (\d+)", str(cause))
    return getattr(cause, "errno", None) or (int(found[1]) if found else 0)
