"""A repair keeps the damaged journal, and forgotten words must leave that too. Its lines keep their numbers."""

import re
from pathlib import Path

from msgspec.structs import replace

from companion.files import write_atomically
from companion.rules import events as e
from companion.rules.commands import Propose
from companion.store import entries as j
from companion.store.erasing import FORGOTTEN, Worded, blanked, erased_chronicle, improvable_in, quotes
from companion.store.journal import SaveError, as_utf8, decode_line, encode_line

COPIES = "journal.damaged*"
_RETELLING = re.compile(rb'"(?:Improved|Suggested|Chronicle|texts|quote|basis)"')  # it may have them in other words
_WORD = re.compile(r"(\\[nrt]|\\u[0-9a-f]{4})|\w+")


def scrub_copies(folder: Path, words: list[str]) -> None:
    try:
        for copy in folder.glob(COPIES):
            raw = as_utf8(copy.read_bytes())
            if (clean := _scrubbed(raw, words)) != raw:
                write_atomically(copy, clean)
    except OSError as error:
        raise SaveError(f"Not forgotten: {error.strerror} in {folder}. Allow writing, then say it again.") from None


def _scrubbed(raw: bytes, words: list[str]) -> bytes:
    lines = raw.splitlines(keepends=True)
    entries = [decode_line(line, j.Entry) for line in lines]
    spoken = {x.n for x in entries if x and any(event.text in words for event in improvable_in(x.body))}
    for index, (line, entry) in enumerate(zip(lines, entries, strict=True)):
        if not entry:
            lines[index] = line if decode_line(line, j.Header) else _struck_out(line, words)
        elif (body := _body(entry.body, words, entry.n >= min(spoken, default=0), spoken)) != entry.body:
            lines[index] = encode_line(replace(entry, body=body))
    return b"".join(lines)


def _body(body: j.Body, words: list[str], later: bool, spoken: set[int]) -> j.Body:
    match body:
        case j.Played():
            return replace(body, events=tuple(_event(event, words) for event in body.events))
        case j.PostApplied():
            return replace(body, bodies=tuple(_body(part, words, later, spoken) for part in body.bodies))
        case j.Improved() if body.entry in spoken or any(text in words for text in body.texts):
            return j.Erased()
        case j.Suggested() if later:
            return j.Erased()
        case j.Chronicle() if later:
            return erased_chronicle(body, words)
    return body


def _event(event: e.Event, words: list[str]) -> e.Event:
    if isinstance(event, e.VoteOpened) and isinstance(event.motion, Propose):
        return e.VoteOpened(Propose(FORGOTTEN)) if any(event.motion.text in said for said in words) else event
    return blanked(event) if isinstance(event, Worded) and event.text in words else event


def _struck_out(line: bytes, words: list[str]) -> bytes:
    """Damage can break a line anywhere, so one that shares three words in a row loses every word that it shares."""
    if _RETELLING.search(line) and b'"events"' not in line:
        return FORGOTTEN.encode() + line[len(line.rstrip(b"\r\n")) :]
    text = line.decode(errors="surrogateescape")
    if not quotes(_WORD.sub(lambda word: " " if word[1] else word[0], text), words, run=3):
        return line
    doomed = {word.casefold() for said in words for word in re.findall(r"\w+", said)}
    return _WORD.sub(lambda word: "_" if word[0].casefold() in doomed else word[0], text).encode(
        errors="surrogateescape"
    )
