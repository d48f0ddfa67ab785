"""The commands that were not understood. They wait for the GM in memory alone, until sent, dismissed or forgotten."""

import threading

from companion.moment import Moment
from companion.screen.stage import View
from companion.screen.table_view import numbered

_MOST_WAITING = 8


class Unheard:
    """Safe from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[int, View] = {}  # by the number of their reply
        self._seen = 0
        self._asking = 0  # the one whose "did you mean" is still open

    def follow(self, moment: Moment) -> None:
        with self._lock:
            for n, reply in numbered(moment):
                if n <= self._seen:
                    continue
                if reply.forgets is not None:
                    self._waiting.clear()
                if self._asking and reply.tone != "notice" and reply.source != "page":
                    self._waiting.pop(self._asking, None)  # the table has dealt with it
                # What is typed on the GM's page stays in its own box.
                if reply.heard and (reply.guess or not reply.understood) and reply.source != "page":
                    self._waiting[n] = {"n": n, "heard": reply.heard, "guess": reply.guess}
                    self._asking = n if reply.tone == "question" else 0
            self._asking = self._asking if moment.question else 0
            self._waiting = dict(list(self._waiting.items())[-_MOST_WAITING:])
            self._seen = moment.reply_count

    def waiting(self) -> list[View]:
        with self._lock:
            return list(self._waiting.values())

    def dismiss(self, n: int) -> None:
        with self._lock:
            self._waiting.pop(n, None)
