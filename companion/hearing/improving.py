"""Has the careful model hear kept words again, in the background, and puts its version in the journal."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Queue
from typing import NamedTuple

from companion.audio.segment import Segment
from companion.english.wording import listed, name_key
from companion.hearing.rehearing import dictated_words, kept_words, reheard_command, reheard_passage
from companion.moment import Reply
from companion.nlu import Context
from companion.rules import events as e
from companion.rules.limits import LONGEST_NAME
from companion.rules.state import State
from companion.session.evening import Evening
from companion.session.moves import Moves
from companion.speech.memory import give_back_memory
from companion.speech.recognizer import Recognizer
from companion.store.entries import Improved
from companion.store.journal import SaveError
from companion.understand.decisions import Act, Decision, Dictate, Input

_MOST_WAITING = 40  # beyond this the quick model's words stay, and memory does not grow
_LAST_STEPS = 5


class _Draft(NamedTuple):
    given: Input
    decision: Decision
    context: Context  # in which it was made
    erasures: int
    entry: int  # the journal's last, once it was followed


class Improver:
    def __init__(self, evening: Evening, careful: Callable[[], Recognizer] | None) -> None:
        """``careful`` loads the model, and is called on this one's own thread. With none, nothing is improved."""
        self._evening, self._careful = evening, careful
        self._drafts: Queue[_Draft] = Queue()
        threading.Thread(target=self._work, name="careful hearing", daemon=True).start()

    def offer(self, given: Input, decision: Decision, context: Context) -> None:
        """Queues a spoken decision's kept words. It is called on the writer's thread, just after that was followed."""
        table, parse = self._evening.table, decision.candidate.meaning
        fresh = isinstance(decision, Act) and not parse.replaces and kept_words(parse, context)
        dictated = isinstance(decision, Act | Dictate) and dictated_words(decision.candidate)
        is_worth = fresh or (dictated and table.game.snapshot.entry > context.snapshot.entry)
        if is_worth and self._careful and self._drafts.qsize() < _MOST_WAITING:
            self._evening.advice.hold()
            self._drafts.put(_Draft(given, decision, context, table.clerk.erasures, table.game.snapshot.entry))

    def finish(self) -> None:
        self._drafts.join()

    def _work(self) -> None:
        while True:
            draft = self._drafts.get()
            try:
                self._evening.submit(partial(self._land, draft, self._better(draft))).result()
            except Exception as error:
                self._evening.notify(f"The careful speech model failed ({error}); the quick one's words stay.")
            finally:
                self._evening.submit(self._evening.advice.release).exception()
                give_back_memory()
                self._drafts.task_done()

    def _better(self, draft: _Draft) -> dict[str, str]:
        """For words that were kept, better ones. They are read against the game as it was."""
        assert self._careful and isinstance(draft.given.content, Segment)
        heard, grammar = self._careful().hear(draft.given.content.samples), Moves(draft.context)
        candidate = draft.decision.candidate
        better = reheard_passage(heard, grammar, candidate) if dictated_words(candidate) else {}
        if candidate.meaning and kept_words(candidate.meaning, draft.context):
            better |= reheard_command(heard, grammar, candidate)
        return better

    def _land(self, draft: _Draft, better: dict[str, str]) -> None:
        table = self._evening.table
        if table.clerk.erasures != draft.erasures:  # "forget that" may have meant these words
            return
        snapshot = table.game.snapshot
        names = {old: new for old, new in better.items() if _is_free(old, new, snapshot.state)}
        table.dialogues[draft.given.actor].spellings = names
        by_entry: dict[int, list[e.Event]] = {}
        for step in snapshot.steps[-_LAST_STEPS:]:
            for n, event in step.numbered:
                by_entry.setdefault(n, []).append(event)
        for n, events in by_entry.items():
            texts = [event.text for event in events if isinstance(event, e.WordsAdded | e.GoalStated)]
            made = [event.thing.name for event in events if isinstance(event, e.ThingMade)]
            new_texts = [better.get(text, text) for text in texts] if n <= draft.entry else texts
            new_names = [names.get(name, name) for name in made]
            if n > draft.context.snapshot.entry and (new_texts, new_names) != (texts, made):
                with suppress(SaveError):
                    table.clerk.write(Improved(n, tuple(new_texts), tuple(new_names) if new_names != made else ()))
                    if spelt := [name for name in new_names if name not in made]:
                        table.tell(Reply(f"On a second hearing, that is {listed(spelt)}.", "notice"))


def _is_free(old: str, new: str, state: State) -> bool:
    return len(new) <= LONGEST_NAME and (name_key(old) == name_key(new) or not state.thing_named(new))
