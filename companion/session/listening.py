"""The table as hearing sees it. Each call comes from the hearing thread and is answered on the loop."""

from functools import partial

from companion.audio.health import Health
from companion.session.evening import Evening
from companion.session.improving import Improver
from companion.session.peeking import peek
from companion.session.transcripts import is_about_advice
from companion.session.vocabulary import vocabulary
from companion.speech.speech import Recogniser, Speech, Vocabulary
from companion.speech.utterances import Progress


class Listening:
    def __init__(self, evening: Evening, recogniser: Recogniser) -> None:
        self._evening, self._table = evening, evening.table
        self.recogniser = recogniser
        self.health: Health | None = None  # only a live microphone has one
        self.improver = Improver(evening, recogniser)

    def vocabulary(self) -> Vocabulary:
        table = self._table
        words = vocabulary(table.game.snapshot.state, dictating=table.dictating, listening=table.clerk.listening)
        return words._replace(idle=table.idle)

    def peek(self, text: str) -> Progress:
        return self._evening.submit(partial(peek, self._table, text)).result()

    def mull(self, speech: Speech) -> None:
        if self.health:  # a recording has no silence to wait out
            self._evening.submit(partial(self._table.mull, speech.text, speech)).exception()

    def take(self, speech: Speech) -> None:
        if not self.health and is_about_advice(speech.text):
            self._evening.wait_for_advice()
        self._evening.submit(partial(self._hear, speech)).exception()
        if not self.health:  # a recording runs faster than a table, and can wait
            self.improver.finish()

    def quiet_until(self, now: float) -> None:
        self._evening.submit(partial(self._table.quiet_until, now))

    def _hear(self, speech: Speech) -> None:
        before = self._table.game.snapshot
        if self._table.hear(speech.text, speech) and self.health:
            for fault in self.health.check_speech(speech.samples):
                self._evening.notify(fault)
        self.improver.offer(speech, before)
