"""Removes forgotten words from the damaged journal that a repair kept. Its lines keep their numbers.

The words erased are the table's last, so from the line where they began a copy keeps only words that the game still
holds. That takes in the parts of them that the repair lost, which can be known in no other way.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from companion.files import write_atomically
from companion.rules.events import Event
from companion.rules.fields import FORGOTTEN
from companion.store import entries as j
from companion.store.erasing import Erasure
from companion.store.erasing_names import without_name
from companion.store.journal import SaveError, as_utf8, decode_line, encode_line
from companion.store.salvage.lines import entries_in
from companion.store.words import blanked, quotes, worded_fields, words_in

COPIES = "journal.damaged*"
LOST = "lost"  # the sort of words that a repair left out
_WORD = re.compile(r"(\\[nrt]|\\u[0-9a-f]{4})|\w+")


def _copies(folder: Path) -> Iterator[tuple[Path, list[bytes]]]:
    return ((copy, as_utf8(copy.read_bytes()).splitlines(keepends=True)) for copy in folder.glob(COPIES))


@contextmanager
def _forgetting(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SaveError(f"Not forgotten: {error.strerror} in {folder}. Allow writing, then say it again.") from None


def _kept(entries: list[j.Entry]) -> set[str]:
    return {worded.text for entry in entries for worded in words_in(entry.body)}


def _start(lines: list[bytes], erasure: Erasure) -> int:
    """The line where the words began, or one past the end. A repair changes an entry's number, but not its time."""
    times = [(found.line, found.entry.at) for found in entries_in(lines) if found.entry]
    if erasure.sort != LOST:
        return min((line for line, at in times if at >= erasure.since), default=len(lines) + 1)
    return min((line for line, at in times if at == erasure.since), default=len(lines) if erasure.since else 1) + 1


def lost_words(folder: Path, entries: list[j.Entry], held: Erasure | None) -> Erasure | None:
    """Words that only a copy still has, if they were said after ``held``, the last that the game has."""
    since, after = held.until if held else "", len(entries) + 1
    erasure = Erasure(LOST, after, after, since, since, latest=True, words=[], entries=entries)
    with _forgetting(folder):
        copies = [lines for _, lines in _copies(folder)]
    if not copies:
        return None
    kept, keys = _kept(entries), [b'"%s"' % name.encode() for name in worded_fields(Event)]
    for lines in copies:
        start = _start(lines, erasure)
        for found in (found for found in entries_in(lines) if found.line >= start):
            words = {worded.text for worded in words_in(found.entry.body)} if found.entry else set()
            if words - kept or (not found.entry and any(key in found.raw for key in keys)):
                return erasure
    return None


def scrub_copies(folder: Path, erasure: Erasure) -> None:
    with _forgetting(folder):
        for copy, lines in _copies(folder):
            if (clean := list(_scrubbed(lines, erasure))) != lines:
                write_atomically(copy, b"".join(clean))


def scrub_name(folder: Path, name: str, stand_in: str) -> None:
    def scrubbed(line: bytes) -> bytes:
        if whole := decode_line(line, j.Entry) or decode_line(line, j.Header):
            return encode_line(without_name(whole, name, stand_in))
        return without_name(line.decode(errors="surrogateescape"), name, stand_in).encode(errors="surrogateescape")

    with _forgetting(folder):
        for copy, lines in _copies(folder):
            write_atomically(copy, b"".join(map(scrubbed, lines)))


def _scrubbed(lines: list[bytes], erasure: Erasure) -> Iterator[bytes]:
    start, kept = _start(lines, erasure), _kept(erasure.entries)
    for number, line in enumerate(lines, start=1):
        later = number >= start
        if entry := decode_line(line, j.Entry):
            body = blanked(entry.body, lambda x: x.text not in kept and (later or x.text in erasure.words))  # noqa: B023
            retells = later and isinstance(body, j.Improved | j.Suggested | j.Chronicle)
            yield encode_line(replace(entry, body=j.Erased() if retells else body))
        elif decode_line(line, j.Header) or not line.strip():
            yield line
        elif later:
            yield FORGOTTEN.encode() + line[len(line.rstrip(b"\r\n")) :]
        else:
            yield _struck_out(line, erasure.words)


def _struck_out(line: bytes, words: list[str]) -> bytes:
    """Damage can break a line anywhere, so one that shares three words in a row loses every word that it shares."""
    text = line.decode(errors="surrogateescape")
    if not quotes(_WORD.sub(lambda word: " " if word[1] else word[0], text), words, run=3):
        return line
    doomed = {word.casefold() for said in words for word in re.findall(r"\w+", said)}
    return _WORD.sub(lambda word: "_" if word[0].casefold() in doomed else word[0], text).encode(
        errors="surrogateescape"
    )
