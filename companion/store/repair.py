"""Saves what can be saved of a damaged journal, and keeps the original beside it."""

import re
from itertools import count
from pathlib import Path

from companion.english.wording import counted, listed
from companion.errors import CompanionError, command_line
from companion.files import printable, write_atomically
from companion.store import journal
from companion.store.entries import Entry, Header
from companion.store.game import UNFOLLOWABLE, lock_game, read_game
from companion.store.lore import read_lore
from companion.store.salvage.entries import Salvage
from companion.store.salvage.header import rebuilt_header
from companion.store.salvage.lines import Found, entries_in, mended
from companion.store.snapshot import opening

_MOST_NOTES = 60
_LONGEST_GAP = 50  # lost entries that are guessed at one by one


def repair_game(folder: Path) -> list[str]:
    """What was done and what was lost, a line each. A sound game is left as it is."""
    journal.read_lines(folder)  # no lock file for what is no game, or is a newer release's
    lock = lock_game(folder)
    try:
        read_game(folder)
        return [f"{folder} is sound. Nothing was changed."]
    except journal.DamageError:
        report = _repair(folder)
    finally:
        lock.release()
    read_lore(folder, gm=True)  # brings lore.json into line with the new journal
    return [printable(line) for line in report]


def _repair(folder: Path) -> list[str]:
    lines = journal.as_utf8(b"".join(journal.read_lines(folder))).splitlines(keepends=True)
    found, notes = _in_order(list(entries_in(lines)))
    header, exact, about_header = _header(folder, lines, [each.entry for each in found if each.entry])
    salvage = Salvage(header, exact=exact)
    salvage.take_all(found)
    original = next(path for n in count(1) if not (path := folder / f"journal.damaged-{n}.jsonl").exists())
    try:
        write_atomically(original, (folder / journal.JOURNAL).read_bytes(), private=True)
    except OSError as error:
        raise CompanionError(f"Not repaired: {error.strerror} in {folder}. Free some space or allow writing.") from None
    journal.rewrite(folder, header, salvage.entries)
    notes = [*about_header, *notes, *salvage.notes]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES} more such notes."]
    return [
        *notes,
        f"Saved {counted(len(salvage.entries), 'entry')}. The original is kept as {original}.",
        f"Check the game with `{command_line('status', folder)}`, and say again whatever is missing.",
    ]


def _in_order(found: list[Found]) -> tuple[list[Found], list[str]]:
    """Each entry once, by its number, with a place held for each that is lost."""
    whole: dict[int, Found] = {}
    remains: dict[int, list[Found]] = {}  # by the number of the entry before them
    notes, last = [], 0
    for each in found:
        if not each.entry:
            remains.setdefault(last, []).append(each)
            continue
        last = each.entry.n
        if whole.setdefault(last, each) is not each:
            notes.append(f"Line {each.line} repeats the number of line {whole[last].line}, and is left out.")
        elif each.mended:
            notes.append(f"Line {each.line} was mended exactly, by its checksum.")
    ordered, last = [], 0
    for n in [*sorted(whole), None]:
        scraps = remains.get(last, [])
        lost = len(scraps) if n is None else n - last - 1
        if lost > 0 and not scraps and n is not None:
            notes.append(f"Lost: {counted(lost, 'entry')} before line {whole[n].line}.")
        notes += [f"Lost: line {scrap.line}{_legible(scrap.raw)}." for scrap in scraps]
        ordered += (scraps + [Found(0, None, b"")] * _LONGEST_GAP)[: max(0, min(lost, _LONGEST_GAP))]
        if n is not None:
            ordered.append(whole[n])
            last = n
    return ordered, notes


def _legible(raw: bytes) -> str:
    words = re.findall(r'"(?:name|text|kind)":"([^"\\]{1,200})', raw.decode(errors="replace"))
    return f", in which can still be read: {' '.join('; '.join(words[:4]).split())}" if words else ""


def _header(folder: Path, lines: list[bytes], entries: list[Entry]) -> tuple[Header, bool, list[str]]:
    """The header, whether it is exactly as it was written, and notes."""
    first = lines[0] if lines else b""
    if header := _sound(journal.decode_line(first, Header)):
        return header, True, []
    for raw in (first, b"".join(lines[:2]), *(line for line in lines[1:] if line.startswith(b'{"format"'))):
        if header := _sound(mended(raw, Header)):
            return header, True, ["Line 1, the table's set-up, was mended exactly, by its checksum."]
    if not (rebuilt := rebuilt_header(b"".join(line for line in lines[:3] if not line.startswith(b'{"n"')), entries)):
        raise CompanionError(
            f"Nothing in {folder / journal.JOURNAL} can be saved, and it is untouched. "
            "Restore it from a backup, or start a game in another folder."
        )
    header, unread = rebuilt
    notes = ["Line 1, the table's set-up, was pieced together from what can be read of it. Nothing vouches for it."]
    if "gods" in unread:
        notes.append('The gods are numbered, as their names are lost. Say "rename God 1 to" and its name, for each.')
    if unread := [key for key in unread if key != "gods"]:
        notes.append(f"These could not be read, and have their defaults: {listed(unread, most=30)}.")
    return header, False, notes


def _sound(header: Header | None) -> Header | None:
    try:
        return header if header and opening(header).state.gods else None
    except UNFOLLOWABLE:
        return None
