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
        """Starts a new input. Old replies are dropped only now, so watchers get all that one input earns."""
        del self.replies[:-_KEPT]
        self._earlier = len(self.replies)

    def add(self, reply: Reply) -> Reply:
        reply = replace(reply, text=" ".join(printable(reply.text).split()))
        if reply.forgets is not None:
            self._forget(reply.forgets)
            reply = replace(reply, heard="")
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

    def _forget(self, entry: int) -> None:
        """This line's replies are still to be shown, so those stay that were made before the words were said."""

        def cleared(reply: Reply) -> Reply:
            safe = reply.forgets is not None or (reply.tone == "done" and (reply.entry or entry) < entry)
            return replace(reply, text=reply.text if safe else "(Forgotten.)", heard="")

        self.replies = [cleared(reply) for reply in self.replies[self._earlier :]]
        self._earlier = 0
