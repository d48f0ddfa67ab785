"""What the table shows its watchers: the terminal and the screen."""

from typing import Literal

from msgspec import Struct

from companion.store.snapshot import Snapshot


class Reply(Struct, frozen=True):
    """One line to the table. ``heard`` is the command that it answers, never chatter."""

    text: str
    tone: Literal["done", "refused", "question", "answer", "notice"] = "done"
    heard: str = ""
    gm_only: bool = False  # suggestions: kept off the table's screen unless shown
    entry: int | None = None  # the journal's last, once the command was carried out
    # Set in every answer to "forget that": whoever keeps earlier replies or typed lines must drop them.
    forgets: int | None = None  # replies from this entry on may quote the words
    source: Literal["voice", "keyboard", "page", "post"] = "voice"  # where the command came from
    understood: bool = True  # if not, ``text`` may quote words that were never meant for the game
    guess: str = ""  # for a line that was not understood: the likeliest command, as it would be typed


class LlmStatus(Struct, frozen=True):
    """For the GM's eyes. ``fault`` is the cause and remedy of the last call's failure, until one succeeds."""

    state: Literal["off", "loading", "working", "ready", "failed"] = "off"
    model: str = ""
    fault: str = ""


class Moment(Struct, frozen=True):
    """Immutable, so any thread may keep it."""

    snapshot: Snapshot
    replies: tuple[Reply, ...] = ()  # the latest, oldest first
    reply_count: int = 0  # all since the start, so a watcher can tell which are new
    question: str = ""
    hints: tuple[str, ...] = ()  # what can be said now
    ear: Literal["open", "stopped", "closed", "none"] = "none"  # stopped by phrase, closed by key, no microphone
    tokens: int = 0
    llm: LlmStatus = LlmStatus()
    left_out: int = 0  # how often another's words have been left out of the latest passage
    page_question: str = ""  # asked of the GM's page, which alone can answer it, however much later
    sound: Literal["", "voice", "chimes", "none"] = ""  # as the table last asked for it; if empty, as the setting says

    def replies_since(self, count: int) -> tuple[Reply, ...]:
        """Those after the first ``count``, as far as they are still kept."""
        return self.replies[max(0, len(self.replies) - (self.reply_count - count)) :]
