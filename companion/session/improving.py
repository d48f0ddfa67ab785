"""Has the careful model write dictated words again, in the background, and puts its version in the journal."""

import threading
from contextlib import suppress
from functools import partial
from itertools import takewhile
from queue import Queue
from typing import NamedTuple

from companion.audio.sound import Samples
from companion.language.cast import Cast
from companion.language.readings import Manner
from companion.language.respelling import respell
from companion.language.tokens import sentences
from companion.language.wake import waking
from companion.rules import commands as c
from companion.rules import events as e
from companion.session.addressing import Mood, address
from companion.session.evening import Evening
from companion.session.known_names import with_known_names
from companion.speech.memory import give_back_memory
from companion.speech.speech import Recogniser, Speech, Vocabulary
from companion.store.entries import Improved
from companion.store.journal import SaveError
from companion.store.snapshot import Snapshot

_MOST_WAITING = 40  # beyond this the quick model's words stay, and memory does not grow
_EARLIER_WORDS = 40


class Draft(NamedTuple):
    samples: Samples  # and not the speech, which holds much of the models' work
    text: str
    vocabulary: Vocabulary
    entry: int
    events: tuple[e.WordsAdded | e.GoalStated, ...]
    erasures: int
    before: Snapshot
    amends: bool


def _worded(snapshot: Snapshot, after: int) -> list[tuple[int, e.WordsAdded | e.GoalStated]]:
    steps = (snapshot.steps[i] for i in range(max(0, len(snapshot.steps) - 3), len(snapshot.steps)))
    numbered = (pair for step in steps for pair in step.numbered)
    return [(n, event) for n, event in numbered if n > after and isinstance(event, e.WordsAdded | e.GoalStated)]


class Improver:
    def __init__(self, evening: Evening, recogniser: Recogniser) -> None:
        self._evening, self._recogniser = evening, recogniser
        self._drafts: Queue[Draft] = Queue()
        threading.Thread(target=self._work, name="careful hearing", daemon=True).start()

    def offer(self, speech: Speech, before: Snapshot) -> None:
        """On the loop, after the table has heard the speech: queues it if its words went whole into one entry."""
        table = self._evening.table
        worded = _worded(table.game.snapshot, before.entry)
        if len({n for n, _ in worded}) == 1 and self._recogniser.has_careful and self._drafts.qsize() < _MOST_WAITING:
            events, amends = tuple(event for _, event in worded), len(table.game.snapshot.steps) == len(before.steps)
            self._evening.advice.hold()
            self._drafts.put(
                Draft(
                    speech.samples,
                    speech.text,
                    speech.vocabulary,
                    worded[0][0],
                    events,
                    table.clerk.erasures,
                    before,
                    amends,
                )
            )

    def finish(self) -> None:
        self._drafts.join()

    def _work(self) -> None:
        while True:
            draft = self._drafts.get()
            try:
                self._evening.submit(partial(self._land, draft, self._rewritten(draft))).result()
            except Exception as error:
                self._evening.notify(
                    f"The careful speech model failed ({type(error).__name__}); the quick one's words stay."
                )
            finally:
                self._evening.submit(self._evening.advice.release).exception()
                give_back_memory()
                self._drafts.task_done()

    def _rewritten(self, draft: Draft) -> str:
        earlier, names = self._evening.submit(partial(self._earlier, draft)).result(), draft.vocabulary.names
        dictation = self._recogniser.transcribe(draft.samples, names, " ".join(earlier.split()[-_EARLIER_WORDS:]))
        return with_known_names(dictation, names.removesuffix(".").split(", "), draft.text, earlier)

    def _earlier(self, draft: Draft) -> str:
        event, passages = draft.events[0], self._evening.game.snapshot.state.passages
        if not isinstance(event, e.WordsAdded):
            return "My god wants it. My shadow wants more."
        parts = passages[event.passage].parts if event.passage < len(passages) else ()
        before = parts[: parts.index(event.text)] if event.text in parts else ()
        return " ".join(before)

    def _land(self, draft: Draft, text: str) -> None:
        clerk = self._evening.table.clerk
        if clerk.erasures != draft.erasures:  # "forget that" may have meant these words
            return
        text = respell(text, clerk.cast)
        texts = self._goals(draft, text) if isinstance(draft.events[0], e.GoalStated) else self._part(draft, text)
        old = tuple(event.text for event in draft.events)
        # A much shorter version has dropped something.
        full = len(texts) == len(old) and all(len(a) + 8 > 0.7 * len(b) for a, b in zip(texts, old, strict=True))
        if full and all(texts) and texts != old:
            with suppress(SaveError):
                clerk.write(Improved(draft.entry, texts))

    def _part(self, draft: Draft, text: str) -> tuple[str, ...]:
        """The dictated stretch, up to any command that followed it in the same breath."""
        wake = self._evening.game.snapshot.state.setup.wake_word
        quick, careful = (
            "".join(takewhile(lambda part: not waking(part, wake), sentences(each))).strip()
            for each in (draft.text, text)
        )
        agree_on_a_command = (quick == draft.text) == (careful == text)
        return (careful,) if draft.vocabulary.dictating and agree_on_a_command else ()

    def _goals(self, draft: Draft, text: str) -> tuple[str, ...]:
        # Read against the game as it was, as the roll may be over by now.
        found = address(text, Cast(draft.before), Mood(Manner(awaited=frozenset({"goal"}))))
        options = found.verdict.options if found and not draft.amends else ()
        if not options or not isinstance(goals := options[0].meaning, c.StateGoals):
            return ()
        stated = {"god": goals.god_goal, "shadow": goals.shadow_goal}
        sides = [event.side for event in draft.events if isinstance(event, e.GoalStated) and not event.added]
        return tuple(stated[side] or "" for side in sides)
