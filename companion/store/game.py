"""A game's folder: making one, reading one, and holding one open as its only writer."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from companion.config.book import load_book
from companion.errors import CompanionError
from companion.files import PRIVATE_FILE, PRIVATE_FOLDER
from companion.rules.decide import Refusal, begin
from companion.rules.decide.seats import empty_state
from companion.rules.setup import Setup
from companion.store import journal
from companion.store.entries import FORMAT, Body, Entry, Header
from companion.store.erasing import Erasure, Scope, erase_last_words
from companion.store.erasing_names import without_name
from companion.store.scrubbing import lost_words, scrub_copies, scrub_name
from companion.store.snapshot import Snapshot, opening

# What following an entry raises if it refers to something that the game does not hold.
UNFOLLOWABLE = (LookupError, AssertionError, ValueError, TypeError, AttributeError)
_ONLY_AT_THE_TABLE = '"Forget that" works only at the table, in the game itself.'


def is_game(folder: Path) -> bool:
    return (folder / journal.JOURNAL).exists()


def check_vacant(folder: Path) -> None:
    if is_game(folder):
        raise CompanionError(f"{folder} holds a game already. Play it, or choose another folder.")


def header_for(setup: Setup) -> Header:
    events = begin(empty_state(load_book(), setup))
    if isinstance(events, Refusal):
        raise CompanionError(f"That table cannot play: {events.text}")
    return Header(FORMAT, setup, events)


def create_game(folder: Path, setup: Setup) -> None:
    check_vacant(folder)
    header = header_for(setup)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CompanionError(f"Cannot make the folder {folder}: {error.strerror}. Choose another.") from None
    if not any(folder.iterdir()):  # one that holds other files is not the game's alone
        _make_private(folder)
    journal.rewrite(folder, header, [])


def _make_private(folder: Path) -> None:
    with suppress(OSError):  # it may be another user's, or on a drive that has no modes
        folder.chmod(PRIVATE_FOLDER)


@contextmanager
def _uncollected() -> Iterator[None]:
    """A replay keeps every state for undo and makes no cycles, so collecting would only walk them over and over."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # with the next line, makes them all old without a walk
        gc.unfreeze()
        if collecting:
            gc.enable()


def _replay(folder: Path, contents: journal.Contents) -> Snapshot:
    line = 1
    try:
        snapshot = opening(contents.header)
        for entry in contents.entries:
            line += 1
            snapshot = snapshot.after(entry.n, entry.body)
    except UNFOLLOWABLE:
        raise journal.DamageError(folder, line) from None
    return snapshot


@_uncollected()
def read_game(folder: Path) -> Snapshot:
    """Takes no lock and writes nothing, so it is safe during play."""
    try:
        contents = journal.read_journal(folder)
    except journal.DamageError:  # the player may have been writing over a torn line at that moment
        contents = journal.read_journal(folder)
    return _replay(folder, contents)


def lock_game(folder: Path, patience: float = 0) -> FileLock:
    """The system frees this lock when its process dies, so a dead game's is never in the way."""
    lock = FileLock(folder / "play.lock", mode=PRIVATE_FILE, thread_local=False)
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        raise CompanionError(f"{folder} is being played in another window. Use that one, or stop it first.") from None
    except OSError as error:
        raise CompanionError(f"Cannot write in {folder}: {error.strerror}. Allow writing, or copy the game.") from None
    return lock


class Game:
    """A game held in memory only, as for a preview."""

    folder: Path | None = None

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def write(self, body: Body) -> int:
        """Returns the entry's number. If saving fails, ``SaveError`` is raised and nothing has changed."""
        following = self.snapshot.after(self.snapshot.entry + 1, body)
        self._save(following.entry, body)
        self.snapshot = following
        return following.entry

    def _save(self, n: int, body: Body) -> None:
        """Nothing outlives a game in memory."""

    def last_words(self, scope: Scope = "that", sort: str = "") -> Erasure | None:
        """What "forget that" would erase now. Nothing is changed."""
        raise CompanionError(_ONLY_AT_THE_TABLE)

    def erase(self, erasure: Erasure) -> None:
        """Takes the words out of the journal and its copies, for good."""
        raise CompanionError(_ONLY_AT_THE_TABLE)

    def erase_name(self, name: str, stand_in: str) -> None:
        """Puts the stand-in wherever the journal and its copies have the name, for good."""
        raise CompanionError(_ONLY_AT_THE_TABLE)

    def forget(self) -> str | None:
        """Erases the table's last words, however far back, and says what sort they were: "myth", "goal"."""
        if erasure := self.last_words():
            self.erase(erasure)
        return erasure.sort if erasure else None


class SavedGame(Game):
    """A game on disk, locked against a second writer."""

    folder: Path

    def __init__(self, folder: Path) -> None:
        journal.read_lines(folder)  # no lock file for what is no game, or is a newer release's
        self.folder = folder
        self._lock = lock_game(folder, patience=1)  # a reader may hold it for a moment, to mend the lore
        try:
            with _uncollected():
                contents = journal.read_journal(folder)
                super().__init__(_replay(folder, contents))
        except BaseException:
            self.close()
            raise
        self._extent, self._format = contents.extent, contents.header.format
        for left_by_a_crash in folder.glob(".*.tmp"):
            with suppress(OSError):
                left_by_a_crash.unlink()

    def _save(self, n: int, body: Body) -> None:
        at = datetime.now(UTC).isoformat(timespec="microseconds")  # it tells entries apart across a repair
        if self._format < FORMAT:
            self._upgrade()
        self._extent = journal.append(self.folder, self._extent, Entry(n, at, body))

    def _upgrade(self) -> None:
        """Marks an older release's game as this one's, so that the older one refuses it and cannot harm it."""
        journal.check_unchanged(self.folder, self._extent)
        contents = journal.read_journal(self.folder)
        self._extent, self._format = journal.rewrite(self.folder, contents.header, contents.entries), FORMAT
        _make_private(self.folder)

    def last_words(self, scope: Scope = "that", sort: str = "") -> Erasure | None:
        journal.check_unchanged(self.folder, self._extent)
        entries = journal.read_journal(self.folder).entries
        held = erase_last_words(entries, self.snapshot, scope, sort)
        if scope != "that" or (held and self.snapshot.state.open_passage):
            return held
        return lost_words(self.folder, entries, held) or held

    def erase(self, erasure: Erasure) -> None:
        contents = journal.read_journal(self.folder)._replace(entries=erasure.entries)
        snapshot = _replay(self.folder, contents)
        scrub_copies(self.folder, erasure)
        self._rewrite(contents, snapshot)

    def erase_name(self, name: str, stand_in: str) -> None:
        old = journal.read_journal(self.folder)
        header, *entries = without_name((old.header, *old.entries), name, stand_in)
        contents = old._replace(header=header, entries=entries)  # type: ignore[arg-type]
        snapshot = _replay(self.folder, contents)
        scrub_name(self.folder, name, stand_in)
        self._rewrite(contents, snapshot)

    def _rewrite(self, contents: journal.Contents, snapshot: Snapshot) -> None:
        journal.check_unchanged(self.folder, self._extent)
        self._extent = journal.rewrite(self.folder, contents.header, contents.entries)
        self.snapshot = snapshot

    def close(self) -> None:
        self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
