"""Recovers entries from damaged bytes. Only an entry whose checksum matches is taken."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from companion.store.entries import Entry
from companion.store.journal import Line, decode_line, encode_line

_ENTRY_START = re.compile(rb'(?=\{\s*"n":\s*\d+,\s*"at":)')
_ENDING = re.compile(rb',\s*"crc":\s*"([0-9a-f]{8})"\s*\}')
_TAIL = len(b',"crc":"00000000"}')
_LONGEST_MENDED = 300_000


class Found(NamedTuple):
    line: int
    entry: Entry | None
    raw: bytes
    mended: bool = False


def entries_in(lines: list[bytes]) -> Iterator[Found]:
    """Yields the entries that can be read from a journal's lines, even where damage joined two or split one."""
    skip = 0
    for number, line in enumerate(lines, start=1):
        if number == skip:
            continue
        if entry := decode_line(line, Entry):
            yield Found(number, entry, line)
            continue
        if number < len(lines) and (entry := mended(line + lines[number], Entry)):
            skip = number + 1
            if not mended(line, Entry) and not mended(lines[number], Entry):
                yield Found(number, entry, line, mended=True)
                continue
            skip = 0
        whole = mended(line, Entry)
        for piece in [line] if whole and line.count(b'"crc"') < 2 else _ENTRY_START.split(line):
            if (entry := mended(piece, Entry)) or (number > 1 and piece.strip(b"\0 \t\r\n")):
                yield Found(number, entry, piece, mended=bool(entry))


def mended(raw: bytes, shape: type[Line]) -> Line | None:
    """The line as it was written, if it only has rubbish after it, other spacing, or one wrong byte."""
    raw = raw.rstrip(b"\r\n")
    ending = _ENDING.search(raw)
    raw = raw[: ending.end()] if ending else raw
    try:
        value = msgspec.json.decode(raw, type=shape)
        if ending and encode_line(value).endswith(ending[1] + b'"}\n'):
            return value
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        pass
    if not _TAIL < len(raw) <= _LONGEST_MENDED:
        return None
    body, tail = raw[:-_TAIL], raw[-_TAIL:]
    due = b',"crc":"%08x"}' % zlib.crc32(body)
    if sum(ours != theirs for ours, theirs in zip(due, tail, strict=True)) <= 1:
        return decode_line(body + due, shape)
    written = _ENDING.fullmatch(tail)
    return decode_line(_one_byte_mended(body, int(written[1], 16)) + tail, shape) if written else None


def _register(byte: int) -> int:
    return zlib.crc32(bytes([byte])) ^ zlib.crc32(b"\0")


_BYTE_OF = {_register(byte): byte for byte in range(256)}
_BY_TOP = {register >> 24: (register, byte) for register, byte in _BYTE_OF.items()}


def _one_byte_mended(body: bytes, checksum: int) -> bytes:
    """A CRC is linear, so running its error backwards, a byte at a time, arrives at the byte that caused it."""
    error = zlib.crc32(body) ^ checksum
    for place in reversed(range(len(body))):
        if error in _BYTE_OF:
            return body[:place] + bytes([body[place] ^ _BYTE_OF[error]]) + body[place + 1 :]
        register, byte = _BY_TOP[error >> 24]
        error = (error ^ register) << 8 | byte
    return body
