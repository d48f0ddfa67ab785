"""The table as the screen and the terminal see it: safe from any thread."""

import threading
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from companion.moment import Reply
from companion.requests import Order
from companion.session.evening import Evening
from companion.session.table import PAGE
from companion.store.snapshot import position

if TYPE_CHECKING:
    from companion.audio.sound import Samples
    from companion.hearing.ear import Ear


class TableDesk:
    def __init__(self, evening: Evening) -> None:
        self.evening = evening
        self._ear: Ear | None = None
        self._making_ear = threading.Lock()

    def ear(self) -> "Ear":
        """Made on first use, so that a typed game loads no speech library."""
        with self._making_ear:
            if not self._ear:
                from companion.hearing.ear import Ear

                self._ear = Ear(self.evening)
            return self._ear

    def type(self, text: str) -> Future[list[Reply]]:
        """A line from the GM's page."""
        return self.evening.submit(partial(self.evening.table.take, PAGE._replace(content=text)))

    def key_in(self, text: str) -> Future[list[Reply]]:
        """A line from the terminal."""
        return self.evening.submit(partial(self.evening.table.type, text))

    def order(self, order: Order, against: str | None = None) -> Future[Reply | None]:
        def play() -> Reply | None:
            is_current = against in (None, position(self.evening.game.snapshot))
            return self.evening.table.order(order, PAGE) if is_current else None

        return self.evening.submit(play)

    def sound(self, samples: "Samples", rate: int) -> None:
        self.ear().from_browser(samples, rate)

    def level(self) -> float:
        return self._ear.level if self._ear else 0.0

    def toggle_microphone(self) -> None:
        threading.Thread(target=lambda: self.ear().toggle(), daemon=True).start()

    def finish(self) -> None:
        """Blocks until the words already heard are written down."""
        if self._ear:
            self._ear.finish()

    def notify(self, text: str) -> None:
        self.evening.notify(text)
