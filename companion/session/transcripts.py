"""Lines of text from a file or from standard input, in whatever encoding they were saved."""

import codecs
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from io import BufferedReader
from pathlib import Path
from typing import cast

from companion.files import decode, read_text, wide_encoding

_LONGEST_LINE = 1_000_000  # bytes held while waiting for a line's end


def transcript_lines(path: Path) -> Iterable[str]:
    """A file is read, and so checked, at once. Standard input gives each line as it arrives."""
    return _standard_input() if str(path) == "-" else read_text(path, "transcript").split("\n")


def read_line() -> str | None:
    return next(_standard_input(), None)


def is_about_advice(line: str) -> bool:
    return bool(re.search(r"(?i)suggest|accept|dismiss|chronicle", line))


def _chunks() -> Iterator[bytes]:
    # Unbuffered, so that a thread left waiting here holds no lock at exit. Not os.read, which at a Windows console
    # gives its code page where this gives UTF-8.
    while sys.stdin and (chunk := cast(BufferedReader, sys.stdin.buffer).raw.read(65_536)):
        yield chunk


def _narrow(chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(chunks, b"")
    if not (encoding := wide_encoding(first)):
        yield first
        yield from chunks
        return
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    yield decoder.decode(first).encode()
    yield from (decoder.decode(chunk).encode() for chunk in chunks)


@cache
def _standard_input() -> Iterator[str]:
    held, after_return = b"", False
    for chunk in _narrow(_chunks()):
        *lines, held = re.split(rb"\r\n?|\n", held + (chunk.removeprefix(b"\n") if after_return else chunk))
        held, after_return = held[:_LONGEST_LINE], chunk.endswith(b"\r")
        yield from map(decode, lines)
    if held:
        yield decode(held)
