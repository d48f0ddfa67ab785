"""lore.json: a plain TinyDB file that follows the journal, and is rebuilt from it whenever it is in doubt."""

import hashlib
import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from tinydb import TinyDB
from tinydb.queries import QueryLike
from tinydb.storages import JSONStorage, MemoryStorage

from companion.errors import CompanionError
from companion.files import write_atomically
from companion.store import journal
from companion.store.game import lock_game, read_game
from companion.store.lore_records import Tables
from companion.store.lore_tables import tables_of
from companion.store.snapshot import Snapshot

LORE = "lore.json"
FORMAT = 2  # a file of another format is rebuilt
LARGEST_LORE = 4 * journal.LARGEST_JOURNAL
_LEAST_PAUSE = 0.25  # seconds between writes
_PAUSE_PER_WORK = 10  # so that writing takes a tenth of the time at most, however long the game
_RETRY_PAUSE = 2.0
_AFTER_THE_REPLY = 0.1  # building the tables holds the GIL, which the screen needs first

Documents = dict[str, dict[str, Any]]  # TinyDB's layout: table, document id, document
Record = TypeVar("Record")


class Lore:
    """The lore, open for queries."""

    def __init__(self, documents: Documents) -> None:
        self._db = TinyDB(storage=MemoryStorage)
        self._db.storage.write(documents)

    @classmethod
    def of(cls, tables: Tables) -> "Lore":
        return cls(_documents(tables))

    def search(self, table: str, shape: type[Record], query: QueryLike) -> list[Record]:
        return [msgspec.convert(document, shape) for document in self._db.table(table).search(query)]

    def tables(self) -> Tables:
        found = {name: self._db.table(name).all() for name in Tables.__struct_fields__}
        return msgspec.convert(found | {"world": found["world"][0]}, Tables)


def _documents(tables: Tables) -> Documents:
    lists = msgspec.to_builtins(tables)
    lists["world"] = [lists["world"]]
    return {name: {str(id): row for id, row in enumerate(rows, start=1)} for name, rows in lists.items()}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _write(folder: Path, documents: Documents, entry: int, journal_digest: str) -> None:
    checksum = _digest(msgspec.json.encode(documents))
    stamp = {"format": FORMAT, "entry": entry, "journal": journal_digest, "checksum": checksum}
    # json escapes all but ASCII, which stock TinyDB then reads alike in every locale.
    write_atomically(folder / LORE, json.dumps({"store": {"1": stamp}, **documents}).encode("ascii"), private=True)


def _read(folder: Path, journal_digest: str) -> Documents | None:
    """What lore.json holds, if it is whole and was made from exactly this journal."""
    try:
        if not (folder / LORE).is_file() or (folder / LORE).stat().st_size > LARGEST_LORE:
            return None
        storage = JSONStorage(str(folder / LORE), encoding="utf-8", access_mode="r")
        try:
            documents: Any = storage.read()
        finally:
            storage.close()
        stamp = documents.pop("store")["1"]
        found = (stamp["format"], stamp["journal"], stamp["checksum"])
        return documents if found == (FORMAT, journal_digest, _digest(msgspec.json.encode(documents))) else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _journal_digest(folder: Path) -> str:
    return _digest(b"".join(journal.read_lines(folder)))


def read_lore(folder: Path, *, gm: bool = False) -> Lore:
    """The lore as the journal now has it: what players may see or, with ``gm``, all of it.

    lore.json holds all of it. If that file is behind it is mended too, unless the game is being played.
    """
    digest = _journal_digest(folder)
    documents = _read(folder, digest)
    if documents and gm:
        return Lore(documents)
    snapshot = read_game(folder)
    if not documents:
        documents = _documents(tables_of(snapshot, gm=True))
        with suppress(CompanionError, OSError):
            lock = lock_game(folder)
            try:
                if _journal_digest(folder) == digest:  # or we might write back words that were erased meanwhile
                    _write(folder, documents, snapshot.entry, digest)
            finally:
                lock.release()
    return Lore(documents) if gm else Lore.of(tables_of(snapshot))


class LoreKeeper:
    """Keeps lore.json up with a game that this process holds. ``notify`` may be called on any thread."""

    def __init__(self, folder: Path, notify: Callable[[str], None]) -> None:
        self._folder, self._notify = folder, notify
        self._wake = threading.Condition()  # guards _owed, _due and _closed
        self._writing = threading.Lock()  # held from taking a snapshot until it is on disk
        self._owed: Snapshot | None = None
        self._due = 0.0
        self._closed = self._failing = False
        self._thread = threading.Thread(target=self._keep, name="lore", daemon=True)
        self._thread.start()

    def follow(self, snapshot: Snapshot) -> None:
        with self._wake:
            idle, self._owed = self._owed is None, snapshot
            if idle:
                self._due = max(self._due, time.monotonic() + _AFTER_THE_REPLY)
                self._wake.notify()

    def flush(self, snapshot: Snapshot) -> None:
        """Brings lore.json up to date now. Call it on the journal's writing thread, with the latest snapshot."""
        with self._writing:
            with self._wake:
                self._owed = None
            digest = ""
            with suppress(CompanionError):
                lines = journal.read_lines(self._folder)
                if sum(bool(line.strip()) for line in lines) == snapshot.entry + 1:
                    digest = _digest(b"".join(lines))
            if not self._save(snapshot, digest):
                with suppress(OSError):  # the old file may hold words that have just been erased
                    (self._folder / LORE).unlink()

    def close(self) -> None:
        """Writes what is still owed, and stops."""
        with self._wake:
            self._closed = True
            self._wake.notify()
        self._thread.join()
        self._save_owed()

    def _keep(self) -> None:
        while True:
            with self._wake:
                while not self._closed and (self._owed is None or time.monotonic() < self._due):
                    self._wake.wait(None if self._owed is None else self._due - time.monotonic())
                if self._closed:
                    return
            self._save_owed()

    def _save_owed(self) -> None:
        with self._writing:
            with self._wake:
                snapshot, self._owed = self._owed, None
            if snapshot:
                # The journal may be rewritten under this thread, so it vouches for none: readers catch up.
                self._save(snapshot, "")

    def _save(self, snapshot: Snapshot, journal_digest: str) -> bool:
        began, announced = time.monotonic(), self._failing
        try:
            _write(self._folder, _documents(tables_of(snapshot, gm=True)), snapshot.entry, journal_digest)
            self._failing = False
        except OSError as error:
            self._failing = True
            if not announced:
                self._notify(f"Cannot write {LORE}: {error.strerror}. The game is safe in its journal; I'll try again.")
        now = time.monotonic()
        with self._wake:
            self._due = now + max(_RETRY_PAUSE if self._failing else _LEAST_PAUSE, _PAUSE_PER_WORK * (now - began))
            if self._failing and self._owed is None:
                self._owed = snapshot
                self._wake.notify()
        return not self._failing
