"""The Markdown export: a folder of linked notes that people can write in, move about and export over again."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import msgspec

from companion.errors import CompanionError
from companion.export.atlas import map_in_vault
from companion.export.markdown import folded, safe_stem, wikilink
from companion.export.merging import Found, mark, marks_of, merged, parse
from companion.export.notes import Note, Writer
from companion.files import LARGEST_TEXT_FILE, decode, write_atomically
from companion.lore.codex import Codex
from companion.lore.wording.events import timeline
from companion.lore.wording.lines import Key, era_link
from companion.rules.wording import capital, counted, name_key

_FOLDERS = {"god": "Gods", "deity": "Gods", "meddler": "Meddlers", "thing": "Things", "era": "Eras", "index": ""}
_LINK_TARGET = re.compile(r"\[\[(?:[^\]|#\n]*/)?([^\]|#/\n]+)")


class _File(NamedTuple):
    path: Path
    text: str
    newline: str
    found: Found


class _Seat(NamedTuple):
    """Where a note goes, and the file that it takes over."""

    path: Path
    subject: str
    old: _File | None


def _subject(what: str, name: str) -> str:
    """Undo frees ids for reuse, so a note is known by its name."""
    return f"{what}/{mark(name_key(name))}"


def _markdown_files(out: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(out):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(folder, name) for name in (*files, *folders) if name.lower().endswith(".md"))


class _Vault:
    def __init__(self, out: Path, game: str) -> None:
        self.out, self.game = out, game
        self.stems: Counter[str] = Counter()  # a wikilink looks in every folder, so no two may share one
        self.linked_by_people: set[str] = set()
        self.files: dict[str, _File] = {}
        self._next_number: dict[str, Iterator[int]] = {}
        # Where people have copied a note, the original has the shorter name.
        for path in sorted(_markdown_files(out), key=lambda path: (len(path.name), str(path))):
            self.stems[folded(path.stem)] += 1
            if path.is_symlink() or not path.is_file() or path.stat().st_size > LARGEST_TEXT_FILE:
                continue
            text = decode(path.read_bytes())
            newline, text = "\r\n" if "\r\n" in text else "\n", text.replace("\r\n", "\n")
            if (found := parse(text)) and found.game == game and found.subject not in self.files:
                self.files[found.subject] = _File(path, text, newline, found)
                text = found.before + found.after + ("" if found.untouched else found.block)
            self.linked_by_people.update(folded(target.strip()) for target in _LINK_TARGET.findall(text))

    def vacant(self, what: str, name: str, folder: Path | None = None) -> Path:
        stem = safe_stem(name)
        numbers = self._next_number.setdefault(folded(stem), count(2))
        choices = chain((stem, f"{stem} ({what})"), (f"{stem} ({what} {n})" for n in numbers))
        stem = next(choice for choice in choices if not self.stems[folded(choice)])
        self.stems[folded(stem)] += 1
        return (folder or self.out / _FOLDERS[what]) / f"{stem}.md"

    def seat(self, named: list[tuple[str, str, tuple[str, ...]]]) -> list[_Seat]:
        """For each kind of note, name and former names. What is left in ``files`` is no longer in the game."""
        kept = [self.files.pop(_subject(what, name), None) for what, name, _ in named]
        seats = []
        for (what, name, former), old in zip(named, kept, strict=True):
            path = old and old.path
            if not path:
                earlier = (_subject(what, alias) for alias in reversed(former))
                old = next((self.files.pop(subject) for subject in earlier if subject in self.files), None)
                path = self.vacant(what, name, old and old.path.parent)
            seats.append(_Seat(path, _subject(what, name), old))
        return seats

    def write(self, seat: _Seat, note: Note, ours: set[str] | None) -> bool:
        """Whether anything changed."""
        old = seat.old
        text = merged(self.game, seat.subject, note, old and old.found, ours)
        content = text.replace("\n", old.newline if old else "\n").encode()
        if not old:
            _create(seat.path, content)
        elif not text:
            old.path.unlink()
        elif (text, seat.path) == (old.text, old.path):
            return False
        elif seat.path == old.path:
            write_atomically(seat.path, content)
        else:
            self._move(old.path, seat.path, content)
        return True

    def _move(self, old: Path, new: Path, content: bytes) -> None:
        """The note is in one place at every moment, and people's links to the old place still lead to it."""
        old.rename(new)
        try:
            if folded(old.stem) in self.linked_by_people:
                write_atomically(old, f"Now called [[{new.stem}]].\n".encode())
            write_atomically(new, content)
        except OSError:
            new.replace(old)
            raise


def _create(path: Path, content: bytes) -> None:
    """Writes a new note whole or not at all: part of one would pass for people's own, and be kept for ever.

    It is not synced, as a vault has thousands and a new note holds nobody's own words yet.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".companion-draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _remembered(path: Path) -> dict[str, set[str]]:
    with suppress(OSError, ValueError, RecursionError):
        return msgspec.json.decode(path.read_bytes(), type=dict[str, set[str]])
    return {}


def _remember(path: Path, marks: dict[str, set[str]]) -> None:
    write_atomically(path, msgspec.json.encode(marks, order="deterministic"))


def write_vault(codex: Codex, out: Path, *, gm: bool = False) -> str:
    if out.exists() and not out.is_dir():
        raise CompanionError(f"{out} is a file, and the notes are a folder. Name a folder with --out.")
    out.mkdir(parents=True, exist_ok=True)
    vault, eras = _Vault(out, codex.world.id), timeline(codex)
    keys: list[Key] = [*(era_link(era).key for era in eras), *codex.published]
    named: list[tuple[str, str, tuple[str, ...]]] = [("index", "Index", ()), ("index", "The world today", ())]
    named += [("era", capital(era_link(era).name), ()) for era in eras]
    named += [(key[0], subject.name, subject.aliases) for key, subject in codex.published.items()]
    seats = vault.seat(named)
    stems = {key: seat.path.stem for key, seat in zip(keys, seats[2:], strict=True)}
    writer = Writer(codex, lambda link: wikilink(stems[link.key], link.name))
    notes = [
        writer.index(f"Start with [[{seats[1].path.stem}]].\n\n![The map]({map_in_vault(codex, out)})", gm=gm),
        writer.today(),
        *(writer.era(*era) for era in eras.items()),
        *map(writer.subject, codex.published),
    ]

    record = out / f".companion-{codex.world.id}.json"
    before = _remembered(record)
    now = {seat.subject: marks_of(note) for seat, note in zip(seats, notes, strict=True)}
    gone = [_Seat(old.path, subject, old) for subject, old in vault.files.items()]
    now |= {seat.subject: set() for seat in gone}
    # If this export is cut short, the next must know the lines of both as its own.
    _remember(record, now | {subject: marks | now.get(subject, set()) for subject, marks in before.items()})
    changed = 0
    for seat, note in chain(zip(seats, notes, strict=True), ((seat, Note({}, "")) for seat in gone)):
        changed += vault.write(seat, note, before.get(seat.old.found.subject) if seat.old else None)
    _remember(record, now)
    return f"Wrote {counted(len(notes), 'note')} in {out} ({changed} changed). Start at {seats[0].path.name}."
