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

from companion.english.wording import capital, counted, listed, name_key
from companion.errors import CompanionError
from companion.export.atlas import map_in_vault
from companion.export.folders import folder_of
from companion.export.markdown import folded, safe_stem, wikilink
from companion.export.merging import Found, mark, marks_of, merged, parse
from companion.export.notes import Note, Writer
from companion.files import LARGEST_TEXT_FILE, decode, write_atomically
from companion.lore.campaign import primer
from companion.lore.campaign.chapter import campaign
from companion.lore.codex import Codex
from companion.lore.wording.events import timeline
from companion.lore.wording.lines import Key, era_link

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


class _Wanted(NamedTuple):
    """A note that the export has to place."""

    what: str
    name: str
    folder: str = ""
    former_names: tuple[str, ...] = ()


def _folder_mark(folder: str) -> str:
    return mark(f"folder: {folder}")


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

    def vacant(self, what: str, name: str, folder: Path) -> Path:
        stem = safe_stem(name)
        numbers = self._next_number.setdefault(folded(stem), count(2))
        choices = chain((stem, f"{stem} ({what})"), (f"{stem} ({what} {n})" for n in numbers))
        stem = next(choice for choice in choices if not self.stems[folded(choice)])
        self.stems[folded(stem)] += 1
        return folder / f"{stem}.md"

    def seat(self, wanted: list[_Wanted], before: dict[str, set[str]]) -> list[_Seat]:
        """Finds each note its file. What is then left in ``files`` is no longer in the game.

        A note stays where people put it. One that is still in its old sort's folder follows a change of sort.
        """
        kept = [self.files.pop(_subject(x.what, x.name), None) for x in wanted]
        seats = []
        for (what, name, folder, former), same in zip(wanted, kept, strict=True):
            earlier = (_subject(what, alias) for alias in reversed(former))
            old = same or next((self.files.pop(subject) for subject in earlier if subject in self.files), None)
            was_in = old.path.parent.relative_to(self.out).as_posix() if old else ""
            by_people = old and _folder_mark(was_in) not in before.get(old.found.subject, ())
            home = self.out / (was_in if by_people else folder)
            path = home / same.path.name if same else self.vacant(what, name, home)
            seats.append(_Seat(same.path if same and path.exists() else path, _subject(what, name), old))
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
        new.parent.mkdir(exist_ok=True)
        old.rename(new)
        try:
            if old.stem != new.stem and folded(old.stem) in self.linked_by_people:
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


def write_vault(players: Codex, out: Path, gm: Codex | None = None) -> str:
    """Writes the players' notes or, given the GM's lore too, the GM's."""
    if out.exists() and not out.is_dir():
        raise CompanionError(f"{out} is a file, and the notes are a folder. Name a folder with --out.")
    out.mkdir(parents=True, exist_ok=True)
    codex = gm or players
    vault, eras = _Vault(out, codex.world.id), timeline(codex)
    record = out / f".companion-{codex.world.id}.json"
    before = _remembered(record)

    guides = ["Index", "Primer", "The world today", *["The campaign"] * bool(gm)]
    keys: list[Key] = [*(era_link(era).key for era in eras), *codex.published]
    wanted = [_Wanted("index", name) for name in guides]
    wanted += [_Wanted("era", capital(era_link(era).name), folder_of(codex, ("era", era))) for era in eras]
    wanted += [_Wanted(key[0], x.name, folder_of(codex, key), x.aliases) for key, x in codex.published.items()]
    seats = vault.seat(wanted, before)
    stems = {key: seat.path.stem for key, seat in zip(keys, seats[len(guides) :], strict=True)}
    writer = Writer(codex, lambda link: wikilink(stems[link.key], link.name))
    first = listed(f"[[{seat.path.stem}]]" for seat in seats[1 : len(guides)])
    notes = [
        writer.index(f"Start with {first}.\n\n![The map]({map_in_vault(codex, out)})"),
        writer.chapter("Primer", primer.opening(players), primer.primer(players)),
        writer.today(),
        *([writer.chapter("The campaign", "For the GM alone.", campaign(gm))] if gm else []),
        *(writer.era(*era) for era in eras.items()),
        *map(writer.subject, codex.published),
    ]

    now = {
        seat.subject: marks_of(note) | {_folder_mark(x.folder)}
        for seat, note, x in zip(seats, notes, wanted, strict=True)
    }
    gone = [_Seat(old.path, subject, old) for subject, old in vault.files.items()]
    now |= {seat.subject: set() for seat in gone}
    # If this export is cut short, the next must know the lines of both as its own.
    _remember(record, now | {subject: marks | now.get(subject, set()) for subject, marks in before.items()})
    changed = 0
    for seat, note in chain(zip(seats, notes, strict=True), ((seat, Note({}, "")) for seat in gone)):
        changed += vault.write(seat, note, before.get(seat.old.found.subject) if seat.old else None)
    _remember(record, now)
    return f"Wrote {counted(len(notes), 'note')} in {out} ({changed} changed). Start at {seats[0].path.name}."
