"""Standard input as lines, each as soon as it has arrived whole."""

import sys
from collections import deque
from collections.abc import Iterator
from functools import cache
from io import BufferedReader
from typing import cast

from companion.errors import CompanionError
from companion.files import LARGEST_TEXT_FILE, LINE_END, decode

_unread: deque[str] = deque()  # what arrived together with an answer to the set-up


def read_line() -> str | None:
    if not _unread:
        _unread.extend(next(_arrivals(), ()))
    return _unread.popleft() if _unread else None


def batches() -> Iterator[list[str]]:
    """The remaining lines. Those that arrived together come together, so a reader can look ahead without waiting."""
    yield [_unread.popleft() for _ in range(len(_unread))]
    yield from _arrivals()


def _chunks() -> Iterator[bytes]:
    # Unbuffered, so that a thread left waiting here holds no lock at exit. Not os.read, which at a Windows console
    # gives its code page where this gives UTF-8.
    while sys.stdin and (chunk := cast(BufferedReader, sys.stdin.buffer).raw.read(1_000_000)):
        yield chunk


@cache
def _arrivals() -> Iterator[list[str]]:
    """A chunk may end inside a character or a CRLF, so its bytes are held until one ends with a line."""
    held, given = b"", 0
    for chunk in _chunks():
        if len(held := held + chunk) > LARGEST_TEXT_FILE:
            raise CompanionError(f"Over {LARGEST_TEXT_FILE // 1_000_000} MB came in one piece. Send lines of text.")
        if b"\n" not in chunk and b"\r" not in chunk:
            continue
        *lines, unended = LINE_END.split(text := decode(held))
        if lines[given:]:
            yield lines[given:]
        held, given = (held, len(lines)) if unended or text.endswith("\r") else (b"", 0)
    if last := LINE_END.split(decode(held).removesuffix("\r"))[given:] if held else []:
        yield last
