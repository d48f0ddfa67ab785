"""What the table should hear for each new reply: a chime, words, or both."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.audio.chimes import Chime
from companion.english.tokens import first_sentence
from companion.moment import Moment, Reply
from companion.replies.narration import narrate
from companion.rules import events as e
from companion.rules.state import State
from companion.speaking.pronouncing import for_the_voice
from companion.speaking.readback import read_back
from companion.store.snapshot import Snapshot, applied

_FOR_THE_GM = "That is on the GM's page."


class Cue(NamedTuple):
    """``chime`` sounds at once, while the words are being made. ``closing`` follows them."""

    chime: Chime
    words: str = ""
    closing: Chime | None = None


def cues(before: Moment, now: Moment) -> Iterator[Cue]:
    """One for each reply between two moments that the whole table may hear."""
    since = before.snapshot.entry
    for reply in now.replies_since(before.reply_count):
        entries = range(since + 1, (reply.entry or since) + 1)
        since += len(entries)
        if cue := _cue(reply, entries, before.snapshot, now.snapshot):
            yield cue._replace(words=for_the_voice(cue.words, now.snapshot))


def _cue(reply: Reply, entries: range, before: Snapshot, now: Snapshot) -> Cue | None:
    if reply.source == "page" and (reply.tone != "done" or reply.gm_only or _is_writing(now)):
        return None  # what the GM types is private, and must not break in on a teller
    if reply.gm_only and not now.margins.suggestions_shown:
        return None if reply.tone == "notice" else Cue(reply.tone, _FOR_THE_GM)
    if reply.tone == "notice":
        if _is_writing(now):
            return None
        return Cue("paused" if _is_writing(before) else "notice", first_sentence(reply.text).strip())
    if not reply.understood:
        return Cue("refused", "Sorry, I didn't catch that.")
    words = _spoken(reply, entries, now)
    was, passage = before.state.open_passage, now.state.open_passage
    if _is_writing(now) and not (was and passage and was.id == passage.id and _is_writing(before)):
        # The teller begins when the sound has been given, so it comes last.
        return Cue(reply.tone, words, "opened") if words and not before.margins.paused else Cue("opened")
    return Cue("closed" if was and not passage and reply.tone == "done" else reply.tone, words)


def _is_writing(snapshot: Snapshot) -> bool:
    return bool(snapshot.state.open_passage) and not snapshot.margins.paused and snapshot.margins.listening


def _spoken(reply: Reply, entries: range, now: Snapshot) -> str:
    """The reply, with a read-back in place of the part that tells its events."""
    if reply.tone == "question":  # what follows in brackets is the book's guide, for reading
        return re.sub(r"(?<=\?) \(.*\)$", "", reply.text)
    if reply.tone != "done":
        return reply.text
    state, events = _played(now, entries)
    written = " ".join(narrate(state, events).split())
    return reply.text.replace(written, read_back(state, events), 1) if written else reply.text


def _played(now: Snapshot, entries: range) -> tuple[State, list[e.Event]]:
    """The state that these entries of the journal found, and their events."""
    steps = [step for step in now.steps[-3:] if any(n in entries for n, _ in step.numbered)]
    if not steps:
        return now.state, []
    earlier = (event for n, event in steps[0].numbered if n < entries.start)
    return applied(steps[0].before, earlier), [event for step in steps for n, event in step.numbered if n in entries]
