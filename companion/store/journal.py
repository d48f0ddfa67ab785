"""journal.jsonl: a header, then one checksummed line for each entry, synced before anyone is told."""

import codecs
import os
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from companion.errors import CompanionError
from companion.files import decode, wide_encoding, write_atomically
from companion.store.entries import FORMAT, Entry, Header

JOURNAL = "journal.jsonl"
LARGEST_JOURNAL = 500_000_000
_CHECKSUM = len(b',"crc":"00000000"}')
_WHOLE = re.compile(rb',"crc":"[0-9a-f]{8}"\}')  # a line that got this far was not cut short by a crash

Line = TypeVar("Line", Header, Entry)


class SaveError(CompanionError):
    """Nothing was saved, and so nothing has changed."""


class DamageError(CompanionError):
    def __init__(self, folder: Path, line: int) -> None:
        super().__init__(
            f"Line {line} of {folder / JOURNAL} is damaged. "
            f"Run `companion repair {folder}`: it saves what it can and keeps the original."
        )


class Contents(NamedTuple):
    header: Header
    entries: list[Entry]
    size: int  # of the whole lines; a crash can leave part of one more


def encode_line(value: Header | Entry) -> bytes:
    opening = msgspec.json.encode(value)[:-1]
    return b'%s,"crc":"%08x"}\n' % (opening, zlib.crc32(opening))


def decode_line(line: bytes, shape: type[Line]) -> Line | None:
    line = line.removeprefix(codecs.BOM_UTF8).strip()
    if line[-_CHECKSUM:] != b',"crc":"%08x"}' % zlib.crc32(line[:-_CHECKSUM]):
        return None
    try:
        return msgspec.json.decode(line, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def read_lines(folder: Path) -> list[bytes]:
    """The journal's lines with their endings, once it is known to be of a format that this release reads."""
    path = folder / JOURNAL
    try:
        if path.stat().st_size > LARGEST_JOURNAL:
            raise CompanionError(f"{path} is over {LARGEST_JOURNAL // 10**6} MB, too large for a game's journal.")
        raw = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise CompanionError(f"There is no game in {folder}. Start one with `companion new {folder}`.") from None
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    if (found := re.match(rb'[^{]{0,9}\{\s*"format":\s*(\d{1,9})', raw)) and int(found[1]) > FORMAT:
        raise CompanionError(
            f"{folder} was saved in format {int(found[1])}, and this release reads up to {FORMAT}. "
            "Upgrade Table Companion; the game is untouched."
        )
    return raw.splitlines(keepends=True)


def as_utf8(raw: bytes) -> bytes:
    """An editor may have saved a journal again as UTF-16."""
    return decode(raw).encode() if wide_encoding(raw) in ("utf-16", "utf-16-le", "utf-16-be") else raw


def read_journal(folder: Path) -> Contents:
    lines = read_lines(folder)
    header = decode_line(lines[0], Header) if lines else None
    if not header:
        raise DamageError(folder, 1)
    entries: list[Entry] = []
    torn = 0
    for number, line in enumerate(lines[1:], start=2):
        entry = decode_line(line, Entry)
        if entry and entry.n == len(entries) + 1:
            entries.append(entry)
        elif not line.endswith((b"\n", b"\r")) and not _WHOLE.search(line):
            torn = len(line)
        elif line.strip():
            raise DamageError(folder, number)
    return Contents(header, entries, sum(map(len, lines)) - torn)


def _not_saved(folder: Path, error: OSError) -> SaveError:
    return SaveError(f"Not saved: {error.strerror} in {folder}. Free some space or allow writing, then say it again.")


def append(folder: Path, size: int, entry: Entry) -> int:
    """Writes after the first ``size`` bytes, over anything torn, and returns the new size."""
    try:
        with (folder / JOURNAL).open("r+b", buffering=0) as file:
            if file.seek(0, os.SEEK_END) < size:
                raise SaveError(f"Not saved: another program has cut {folder / JOURNAL} short. Stop, and play again.")
            try:
                file.seek(size - 1)
                line = (b"" if file.read(1) == b"\n" else b"\n") + encode_line(entry)
                file.truncate(size)
                written = 0
                while written < len(line):
                    written += file.write(line[written:])
                os.fsync(file.fileno())
            except OSError:
                with suppress(OSError):
                    file.truncate(size)
                raise
    except OSError as error:
        raise _not_saved(folder, error) from None
    return size + len(line)


def rewrite(folder: Path, header: Header, entries: Iterable[Entry]) -> int:
    content = b"".join([encode_line(header), *map(encode_line, entries)])
    try:
        write_atomically(folder / JOURNAL, content)
    except OSError as error:
        raise _not_saved(folder, error) from None
    return len(content)
