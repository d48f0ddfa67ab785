"""journal.jsonl: a header, then one checksummed line for each entry, synced before anyone is told."""

import codecs
import os
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from companion.errors import CompanionError, command_line
from companion.files import decode, sync, write_atomically
from companion.store.entries import FORMAT, Entry, Header

JOURNAL = "journal.jsonl"
LARGEST_JOURNAL = 500_000_000
_CHECKSUM = len(b',"crc":"00000000"}')
_WHOLE = re.compile(rb',"crc":"[0-9a-f]{8}"\}')  # a line that got this far was not cut short by a crash

Line = TypeVar("Line", Header, Entry)


class SaveError(CompanionError):
    """A write to the journal failed. Nothing was saved, and so nothing has changed."""


class DamageError(CompanionError):
    def __init__(self, folder: Path, line: int) -> None:
        super().__init__(
            f"Line {line} of {folder / JOURNAL} is damaged. "
            f"Run `{command_line('repair', folder)}`: it saves what it can and keeps the original."
        )


class Extent(NamedTuple):
    """The journal as its writer last saw it."""

    size: int  # of the whole lines
    crc: int  # of the same
    torn: bytes = b""  # a crash can leave part of one more
    stamp: tuple[int, ...] = ()  # while the file's status is this, it need not be read again

    @staticmethod
    def of(whole: bytes, torn: bytes = b"") -> "Extent":
        return Extent(len(whole), zlib.crc32(whole), torn)


class Contents(NamedTuple):
    header: Header
    entries: list[Entry]
    extent: Extent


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
        raise CompanionError(f"There is no game in {folder}. Start one with `{command_line('new', folder)}`.") from None
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    if (found := re.match(rb'[^{]{0,9}\{\s*"format":\s*(\d{1,9})', raw)) and int(found[1]) > FORMAT:
        raise CompanionError(
            f"{folder} was saved in format {int(found[1])}, and this release reads up to {FORMAT}. "
            "Upgrade Table Companion; the game is untouched."
        )
    return raw.splitlines(keepends=True)


def as_utf8(raw: bytes) -> bytes:
    """An editor may have saved a journal again as UTF-16. Zeros that a crash left do not make it so."""
    wide = raw.count(b'"\0c\0r\0c\0"') > raw.count(b'"crc"')  # in either byte order
    return decode(raw).encode() if wide else raw


def read_journal(folder: Path) -> Contents:
    lines = read_lines(folder)
    header = decode_line(lines[0], Header) if lines else None
    if not header:
        raise DamageError(folder, 1)
    entries: list[Entry] = []
    torn = b""
    for number, line in enumerate(lines[1:], start=2):
        entry = decode_line(line, Entry)
        if entry and entry.n == len(entries) + 1:
            entries.append(entry)
        elif not line.endswith((b"\n", b"\r")) and not _WHOLE.search(line):
            torn = line
        elif line.strip():
            raise DamageError(folder, number)
    return Contents(header, entries, Extent.of(b"".join(lines).removesuffix(torn), torn))


def _not_saved(folder: Path, error: OSError) -> SaveError:
    if isinstance(error, FileNotFoundError):
        return SaveError(f"Not saved: {folder / JOURNAL} was moved or deleted. Put it back, then say it again.")
    return SaveError(f"Not saved: {error.strerror} in {folder}. Free some space or allow writing, then say it again.")


def check_unchanged(folder: Path, known: Extent) -> None:
    """Raises ``SaveError`` unless the journal is as the writer knows it, with or without its torn end."""
    try:
        raw = (folder / JOURNAL).read_bytes()
    except OSError as error:
        raise _not_saved(folder, error) from None
    if Extent.of(raw[: known.size])[:2] != known[:2] or raw[known.size :] not in (b"", known.torn):
        raise SaveError(
            f"Not saved: another program, such as a sync tool, has changed {folder / JOURNAL} during play. "
            "It is left as it is. Stop, and play again to carry on from what it now holds."
        )


def _stamp(file: BinaryIO) -> tuple[int, ...]:
    status = os.fstat(file.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def append(folder: Path, known: Extent, entry: Entry) -> Extent:
    """Writes after the whole lines, over a torn one, and never over what someone else has put there."""
    try:
        with (folder / JOURNAL).open("r+b", buffering=0) as file:
            if _stamp(file) != known.stamp:
                check_unchanged(folder, known)
            try:
                file.seek(known.size - 1)
                line = (b"" if file.read(1) == b"\n" else b"\n") + encode_line(entry)
                file.truncate(known.size)
                written = 0
                while written < len(line):
                    written += file.write(line[written:])
                sync(file.fileno())
            except OSError:
                with suppress(OSError):
                    file.truncate(known.size)
                raise
            return Extent(known.size + len(line), zlib.crc32(line, known.crc), stamp=_stamp(file))
    except OSError as error:
        raise _not_saved(folder, error) from None


def rewrite(folder: Path, header: Header, entries: Iterable[Entry]) -> Extent:
    """Replaces the whole journal, in this release's format."""
    content = b"".join([encode_line(replace(header, format=FORMAT)), *map(encode_line, entries)])
    try:
        write_atomically(folder / JOURNAL, content, private=True)
    except OSError as error:
        raise _not_saved(folder, error) from None
    return Extent.of(content)
