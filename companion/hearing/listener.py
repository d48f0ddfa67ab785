"""Sound into the table. All of it runs on the hearing thread, and only decisions are handed to the writer.

Where a segment ends depends on its words: understanding starts as soon as the speaker pauses, and a whole command
need not wait the pause out.
"""

from collections.abc import Callable
from functools import cache, partial

from companion.audio.health import Health
from companion.audio.pitch import may_be_one_voice, pitch
from companion.audio.segment import Segment
from companion.audio.segmenter import Segmenter
from companion.audio.sound import RATE, Samples
from companion.hearing.attribution import Attribution
from companion.hearing.improving import Improver
from companion.hearing.own_voice import OwnVoice
from companion.language.cast import Cast
from companion.language.moves import Moves
from companion.session.evening import Evening
from companion.session.table import MOST_IN_A_LINE
from companion.speech.memory import give_back_memory
from companion.speech.recognizer import Recognizer
from companion.understand import endpointing
from companion.understand.decisions import Act, Ask, Decision, Ignore, Input
from companion.understand.utterance import Sound, Spoken, Understood, Utterance, understand

_LONGEST_HEARD_TWICE = 14.0  # seconds; for more, the careful model's memory would take play over 1 GB


class Listener:
    def __init__(
        self,
        evening: Evening,
        recognizer: Recognizer,
        careful: Callable[[], Recognizer] | None,
        improver: Improver,
        now: float = 0.0,
    ) -> None:
        """``careful`` gives the slower model, if there is one, and may load it."""
        self._careful = careful
        self.health: Health | None = None  # only a live microphone has one
        self.own_voice: OwnVoice | None = None  # only where the companion speaks
        self.speech, self.was_addressed = 0.0, False  # so far: seconds of it, and whether any was for the companion
        self.segmenter = Segmenter(now)
        self._evening, self._table, self._recognizer, self._improver = evening, evening.table, recognizer, improver
        self._endpointer = endpointing.Endpointer()
        self._cast = Cast(evening.game.snapshot)  # its own, as the writer's may move at any time
        self.voices = Attribution(evening.game, evening.notify)
        self._moves: Moves | None = None
        self._sound: Sound | None = None  # the open segment, as far as it has been heard
        self._pitch: float | None = None  # of the last speech that was for the companion
        self._reported = self._fed_until = now

    def feed(self, samples: Samples) -> None:
        segmenter = self.segmenter
        self._fed_until = segmenter.now + len(samples) / RATE
        for _ in segmenter.feed(samples):
            if not segmenter.is_open:
                self._report_quiet(segmenter.now)
                continue
            if self._endpointer.wants_a_look(segmenter.spoken, segmenter.pause, self._table.dictating):
                self._look(segmenter.segment())
            match self._endpointer.ending(segmenter.spoken, segmenter.pause, self._table.dictating):
                case "close":
                    self._take(segmenter.close())
                case "cut":
                    self._take(segmenter.cut())

    def flush(self) -> None:
        """Ends the segment in progress, as when the sound stops."""
        if self.segmenter.is_open:
            self._take(self.segmenter.close())

    def _report_quiet(self, now: float) -> None:
        if now - self._reported >= 1:
            self._reported = now
            self._evening.submit(partial(self._table.quiet_until, now))

    def _grammar(self, given: Input) -> Moves:
        """As things stand. It is the same object for as long as they do, so that its work is kept."""
        snapshot, mood = self._evening.submit(lambda: (self._table.game.snapshot, self._table.mood(given))).result()
        assert isinstance(given.content, Segment)
        runs_on = mood.lead and not mood.lead.takes_details  # in free words; anyone may add a price or a place
        if runs_on and not may_be_one_voice(self._pitch, pitch(given.content.samples)):
            mood = mood._replace(lead=None)
        if not self._moves or self._cast.snapshot is not snapshot or self._moves.mood != mood:
            self._cast.follow(snapshot)
            self._moves = Moves(self._cast, mood)
        return self._moves

    def _heard(self, segment: Segment) -> Sound:
        if not self._sound or (self._sound.segment.start, self._sound.segment.end) != (segment.start, segment.end):
            drafts, self._sound = self._sound.drafts if self._sound else None, None  # the old one's memory goes first
            self._sound = Sound(self._recognizer, segment, drafts)
        return self._sound

    def _spoken(self, segment: Segment) -> Spoken:
        sound, careful = self._heard(segment), self._careful if segment.seconds <= _LONGEST_HEARD_TWICE else None
        return Spoken(sound, "", cache(lambda: Sound(careful(), segment, sound.drafts)) if careful else None)

    def _look(self, segment: Segment) -> None:
        """Tells the endpointer how the words so far end. It changes nothing in the game."""
        segment = self.voices.whole(segment)
        grammar, decisions = self._grammar(Input(segment, actor=segment.speaker)), list[Decision]()
        rest: Utterance | None = Spoken(self._heard(segment))
        while rest and len(decisions) < MOST_IN_A_LINE:
            decision, rest, _ = understand(rest, grammar)
            decisions.append(decision)
        last = next((each for each in reversed(decisions) if each.is_addressed), decisions[-1])
        self._give_way(segment, last)
        progress = grammar.progress(last.candidate) if isinstance(last, Act) else "unfinished"
        self._endpointer.saw(segment.seconds, last, progress, replying=bool(grammar.mood.awaited))

    def _take(self, segment: Segment) -> None:
        try:
            is_speech = segment.seconds >= endpointing.SHORTEST and not self._is_faint_echo(segment)
            for turn in self.voices.turns(segment) if is_speech else ():
                self._follow_all(Input(turn, actor=turn.speaker), self._spoken(turn))
        finally:
            self._endpointer, self._sound = endpointing.Endpointer(), None
            self._cast.forget()
            give_back_memory()

    def _follow_all(self, given: Input, spoken: Spoken) -> None:
        self._evening.submit(partial(self._table.begin, given))
        rest: Utterance | None = spoken
        addressed = False
        self.speech += spoken.sound.segment.seconds
        for _ in range(MOST_IN_A_LINE):
            if not isinstance(rest, Spoken):
                break
            grammar = self._grammar(given)
            understood = understand(rest, grammar, grammar.cast.snapshot.entry)
            if self._is_own_words(spoken.sound):
                break
            if not addressed:  # a second command in one breath must not cut off the reply to the first
                self._give_way(spoken.sound.segment, understood.decision)
                addressed = understood.decision.is_addressed
            if not self.health and isinstance(understood.decision, Act):
                self._evening.wait_for_advice()  # a recording runs faster than a table, and can wait
            if self._evening.submit(partial(self._follow, given, rest, grammar, understood)).result():
                self._note(spoken.sound.segment, understood.decision)
                rest = understood.rest
        if not self.health:
            self._improver.finish()

    def _follow(self, given: Input, spoken: Spoken, grammar: Moves, understood: Understood) -> bool:
        """On the writer's thread. False if the game has moved, and the words must be decided again."""
        before = self._table.game.snapshot
        if before.entry != understood.decision.entry:
            return False
        self._table.follow(given, understood)
        self._improver.offer(given, spoken.said, understood.decision, before, grammar.mood)
        return True

    def _is_faint_echo(self, segment: Segment) -> bool:
        return bool(self.own_voice and self.own_voice.is_faint_echo(segment, self._fed_until))

    def _is_own_words(self, sound: Sound) -> bool:
        return bool(self.own_voice and self.own_voice.is_own_words(sound.segment, self._fed_until, sound.drafts.plain))

    def _give_way(self, segment: Segment, decision: Decision) -> None:
        """Stops the companion's speech for someone who addresses it."""
        if not (self.own_voice and decision.is_addressed):
            return
        if not (self._is_faint_echo(segment) or self._is_own_words(self._heard(segment))):
            self.own_voice.announcer.hush()

    def _note(self, segment: Segment, decision: Decision) -> None:
        if not isinstance(decision, Ignore):
            self.was_addressed = True
            # A lone word is pitched unlike its speaker's sentences.
            self._pitch = pitch(segment.samples) if len(decision.candidate.text.split()) > 1 else None
        if self.health and isinstance(decision, Act | Ask):
            for fault in self.health.check_speech(segment.samples):
                self._evening.notify(fault)
