"""One sitting: the loop that alone writes the game, and the watchers that it keeps up to date."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Literal, TypeVar

from msgspec.structs import replace

from companion.advisor.scheduler import Advice
from companion.config.settings import Settings
from companion.moment import Moment, Reply
from companion.session.table import Table
from companion.store.game import SavedGame
from companion.store.lore import LoreKeeper

T = TypeVar("T")
Ear = Literal["open", "stopped", "closed", "none"]


class Evening:
    def __init__(self, game: SavedGame, settings: Settings) -> None:
        self.game, self.settings = game, settings
        self.watchers: list[Callable[[Moment], None]] = []
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.advice = Advice(game, settings, self.submit, self._tell)
        self._lore = LoreKeeper(game.folder, self.notify)
        self.table = Table(game, self.advice)
        self._ear: Ear = "none"
        self._shown: Moment | None = None
        self._erasures = 0
        self._ended = False

    def submit(self, job: Callable[[], T]) -> Future[T]:
        """Runs a job on the loop. Safe from any thread."""
        future: Future[T] = Future()
        self._jobs.put(partial(self._do, job, future))
        return future

    def watch(self, watcher: Callable[[Moment], None]) -> None:
        """Adds a watcher, and shows it how things stand. Safe from any thread."""

        def add() -> None:
            self.watchers.append(watcher)
            self._shown = None

        self.submit(add)

    def notify(self, text: str) -> None:
        self.submit(partial(self._tell, Reply(text, "notice")))

    def set_ear(self, ear: Ear) -> None:
        self.submit(partial(setattr, self, "_ear", ear))

    def end(self) -> None:
        """Stops the loop, once what was submitted before has been done."""
        self.submit(partial(setattr, self, "_ended", True))

    def run(self) -> None:
        self.submit(self.advice.catch_up)
        while not self._ended:
            with suppress(Empty):
                self._jobs.get(timeout=0.2)()  # waking lets Windows deliver Ctrl-C

    def wait_for_advice(self) -> None:
        """Blocks until no suggestion or chronicle is being written. Call it from another thread than the loop's."""
        while self.submit(lambda: self.advice.busy).result():
            time.sleep(0.02)

    def close(self) -> None:
        self.advice.close()
        self._drain()
        self._lore.flush(self.game.snapshot)
        self._lore.close()
        self._drain()  # what the lore had to tell

    def _drain(self) -> None:
        for _ in range(self._jobs.qsize()):
            self._jobs.get_nowait()()

    def _tell(self, reply: Reply) -> None:
        self.table.tell(reply)

    def _do(self, job: Callable[[], T], future: Future[T]) -> None:
        try:
            result = job()
        except Exception as error:  # a fault of ours must not end the evening
            self._tell(Reply(f"That failed ({type(error).__name__}: {error}). The game is safe; play on.", "refused"))
            self._show()
            future.set_exception(error)
            return
        self._show()
        if not future.cancelled():
            future.set_result(result)

    def _show(self) -> None:
        snapshot = self.game.snapshot
        if self._erasures != self.table.clerk.erasures:  # the words are gone before anyone is told so
            self._erasures = self.table.clerk.erasures
            self._lore.flush(snapshot)
        elif not self._shown or self._shown.snapshot is not snapshot:
            self._lore.follow(snapshot)
        ear = "stopped" if self._ear == "open" and not self.table.clerk.listening else self._ear
        moment, shown = replace(self.table.moment(), ear=ear), self._shown
        if shown and shown.snapshot is snapshot and replace(moment, snapshot=None) == replace(shown, snapshot=None):
            return
        self._shown = moment
        for watcher in list(self.watchers):
            try:
                watcher(moment)
            except Exception as error:
                self.watchers.remove(watcher)
                self.notify(f"A display has failed ({type(error).__name__}: {error}). Play goes on without it.")
