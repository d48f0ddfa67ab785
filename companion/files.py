"""Reading text as people save it, and writing files so that a crash leaves the old or the new, never half."""

import errno
import os
import re
import stat
import sys
import time
import unicodedata
from contextlib import suppress
from pathlib import Path

from companion.errors import CompanionError

LARGEST_TEXT_FILE = 20_000_000
PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
_HELD_OPEN = (5, 32)  # Windows' "access denied" and "sharing violation"
_RENAME_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # seconds

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# chardet cannot tell code pages apart by a few names, so it is offered one: Cyrillic if a word has no Latin letter.
_CYRILLIC_WORD = re.compile(rb"(?<![A-Za-z])[\xc0-\xff]{2,}+(?![A-Za-z])")
# What a wrong code page leaves: Latin and Cyrillic in one word, a capital inside one, or a sign among its letters.
_GARBLED = re.compile("[A-Za-z][А-я]|[А-я][A-Za-z]|[а-я][А-Я]|[^\\W\\d][ƒ‚„†‡ˆ‰£¤¥¦§¨©¬®¯±µ¶¸¹³¼½¾][^\\W\\d]")
LINE_END = re.compile("\r\n?|[\n\x0b\x0c\x85\u2028\u2029]")
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")


def printable(text: str) -> str:
    """Users' text without the codes that would steer a terminal or hide in a name."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _ESCAPES.sub("", text)))


def encoding_of(raw: bytes) -> str:
    import chardet  # slow to load, and most commands read no text file

    choices = (*_UNICODE, "cp1251" if _CYRILLIC_WORD.search(raw) else "cp1252")
    found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=choices, no_match_encoding="utf-8")
    return found["encoding"] or "utf-8"


def decode(raw: bytes) -> str:
    return raw.decode(encoding_of(raw), errors="replace")


def read_text(path: Path, noun: str, largest: int = LARGEST_TEXT_FILE) -> str:
    """A text file in any common encoding, with plain newlines. ``noun`` names it in errors."""
    try:
        with path.open("rb") as file:
            raw = file.read(largest + 1)
    except OSError as error:
        raise CompanionError(f"Cannot read the {noun} {path}: {error.strerror}. Check the path.") from None
    if len(raw) > largest:
        raise CompanionError(f"The {noun} {path} is over {largest // 1_000_000} MB. Split it into smaller files.")
    text = raw.decode(encoding := encoding_of(raw), errors="replace").rstrip("\0")
    if "\0" in text:
        raise CompanionError(f"The {noun} {path} is not plain text. Save it as a text file.")
    if not encoding.lower().startswith("utf") and _GARBLED.search(text):
        raise CompanionError(f"Cannot tell the encoding of the {noun} {path}. Save it as UTF-8.")
    return printable(LINE_END.sub("\n", text))


def sync(descriptor: int) -> None:
    """Returns once the file is on the disk itself. On macOS, ``fsync`` leaves it in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):  # as on some network volumes
                raise
    os.fsync(descriptor)


def replace_file(source: Path, target: Path) -> None:
    """Renames over the target. On Windows that fails for a moment while a virus scanner holds either, so it retries."""
    for pause in _RENAME_PAUSES:
        try:
            source.replace(target)
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
        time.sleep(pause)
    source.replace(target)


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """Writes a whole file or leaves the old one. An old file's mode is kept; a new ``private`` one is its owner's."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    kept = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
    mode = PRIVATE_FILE if private or kept is not None else 0o666
    try:
        draft.touch(mode)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            sync(file.fileno())
        if kept is not None:
            with suppress(PermissionError):  # a FAT drive has no modes
                draft.chmod(kept)
        replace_file(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()
    with suppress(OSError):  # Windows cannot open a folder, and need not
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            sync(folder)
        finally:
            os.close(folder)
