"""What the companion has said lately, in the order in which the table should read it."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from companion.files import printable
from companion.moment import Reply

_KEPT = 30


class Said:
    def __init__(self) -> None:
        self.replies: list[Reply] = []
        self.count = 0
        self._earlier = 0  # how many of the replies came before the line in hand
        self._held: list[Reply] | None = None

    def next_line(self) -> None:
        """Old replies go only now, so watchers get all that one line earns, however many."""
        del self.replies[:-_KEPT]
        self._earlier = len(self.replies)

    def add(self, reply: Reply) -> Reply:
        reply = replace(reply, text=" ".join(printable(reply.text).split()))
        if self._held is not None and reply.tone == "notice":
            self._held.append(reply)
        else:
            self.replies.append(reply)
            self.count += 1
        return reply

    @contextmanager
    def notices_last(self) -> Iterator[None]:
        """A notice that a command causes follows that command's reply."""
        held: list[Reply] = []
        self._held = held
        try:
            yield
        finally:
            self._held = None
            for notice in held:
                self.add(notice)

    def forget(self) -> None:
        """This line's replies are still to be shown, so they stay, without any words that they quote."""
        self.replies = [
            replace(reply, text="(Forgotten.)" if "“" in reply.text else reply.text, heard="")
            for reply in self.replies[self._earlier :]
        ]
        self._earlier = 0
