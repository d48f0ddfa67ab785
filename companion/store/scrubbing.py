"""A repair keeps the damaged journal, and forgotten words must leave that too. Its lines keep their numbers.

The words erased are the table's last, so from the line where they began a copy keeps only words that the game still
holds. That takes in the parts of them that the repair lost, which can be known in no other way.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from companion.files import write_atomically
from companion.rules.fields import FORGOTTEN
from companion.store import entries as j
from companion.store.erasing import Erasure
from companion.store.journal import SaveError, as_utf8, decode_line, encode_line
from companion.store.salvage.lines import entries_in
from companion.store.words import blanked, quotes, words_in

COPIES = "journal.damaged*"
_WORD = re.compile(r"(\\[nrt]|\\u[0-9a-f]{4})|\w+")


def scrub_copies(folder: Path, erasure: Erasure) -> None:
    try:
        for copy in folder.glob(COPIES):
            raw = as_utf8(copy.read_bytes())
            if (clean := b"".join(_scrubbed(raw.splitlines(keepends=True), erasure))) != raw:
                write_atomically(copy, clean)
    except OSError as error:
        raise SaveError(f"Not forgotten: {error.strerror} in {folder}. Allow writing, then say it again.") from None


def _scrubbed(lines: list[bytes], erasure: Erasure) -> Iterator[bytes]:
    since = erasure.entries[erasure.first - 1].at  # a repair changes an entry's number, but not its time
    start = min((found.line for found in entries_in(lines) if found.entry and found.entry.at >= since), default=None)
    kept = {worded.text for entry in erasure.entries for worded in words_in(entry.body)}
    for number, line in enumerate(lines, start=1):
        later = start is not None and number >= start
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
