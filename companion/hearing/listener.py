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
from companion.nlu import Context
from companion.session.evening import Evening
from companion.session.moves import Moves
from companion.speech.memory import give_back_memory
from companion.speech.recognizer import Recognizer
from companion.understand import endpointing
from companion.understand.decisions import Act, Ask, Decision, Ignore, Input
from companion.understand.utterance import Sound, understand_speech

_BRIEF = 2.5  # seconds
_MOST_TRIES = 100
_OWN_VOICE_EVERY = 0.5  # seconds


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
        self.voices = Attribution(evening.game, evening.notify)
        self._moves: Moves | None = None
        self._sound: Sound | None = None  # the open segment, as far as it has been heard
        self._pitch: float | None = None  # of the last speech
        self._reported = self._reported_own_voice = self._fed_until = now
        evening.submit(self._expect_replies)

    def feed(self, samples: Samples) -> None:
        segmenter = self.segmenter
        self._fed_until = segmenter.now + len(samples) / RATE
        self._report_own_voice(self._fed_until)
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
            self._evening.submit(self._expect_replies)

    def _report_own_voice(self, now: float) -> None:
        if self.own_voice and now - self._reported_own_voice >= _OWN_VOICE_EVERY:
            self._reported_own_voice = now
            if self.own_voice.echo.overlaps(_OWN_VOICE_EVERY, 0):
                self._evening.submit(partial(self._table.dialogues.answered_until, now))

    def _expect_replies(self) -> None:
        """On the writer's thread. Dice and answers may be one short word."""
        self.segmenter.eager = bool(self._table.awaited() - {"goal"})

    def _grammar(self, given: Input) -> Moves:
        """As things stand. It is the same object for as long as they do, so that its work is kept."""
        context = self._evening.submit(partial(self._table.context, given)).result()
        assert isinstance(given.content, Segment)
        earlier = context.earlier
        # A few words that end a purchase are often pitched unlike its start.
        ends_it = earlier and earlier.last and earlier.last.intent == "buy" and given.content.seconds <= _BRIEF
        is_unsure = earlier and not (earlier.same_voice or earlier.held or ends_it)
        if is_unsure and not may_be_one_voice(self._pitch, pitch(given.content.samples)):
            context = context._replace(earlier=None)
        if not self._moves or self._moves.context != context:
            self._moves = Moves(context)
        return self._moves

    def _heard(self, segment: Segment) -> Sound:
        if not self._sound or (self._sound.segment.start, self._sound.segment.end) != (segment.start, segment.end):
            drafts, self._sound = self._sound.drafts if self._sound else None, None  # the old one's memory goes first
            self._sound = Sound(self._recognizer, segment, drafts)
        return self._sound

    def _second_pass(self, sound: Sound) -> Callable[[], Sound] | None:
        careful = self._careful
        return cache(lambda: Sound(careful(), sound.segment, sound.drafts)) if careful else None

    def _look(self, segment: Segment) -> None:
        """Tells the endpointer how the words so far end. It changes nothing in the game."""
        segment = self.voices.whole(segment)
        grammar = self._grammar(Input(segment, actor=segment.speaker))
        decision = understand_speech(self._heard(segment), grammar)
        self._give_way(segment, decision)
        progress = grammar.progress(decision.candidate) if isinstance(decision, Act) else "unfinished"
        self._endpointer.saw(segment.seconds, decision, progress, replying=bool(grammar.context.awaited))

    def _take(self, segment: Segment) -> None:
        try:
            is_speech = segment.seconds >= endpointing.SHORTEST and not self._is_faint_echo(segment)
            for turn in self.voices.turns(segment) if is_speech else ():
                self._hand_over(Input(turn, actor=turn.speaker), self._heard(turn))
        finally:
            self._endpointer, self._sound, self._moves = endpointing.Endpointer(), None, None
            give_back_memory()

    def _hand_over(self, given: Input, sound: Sound) -> None:
        """Decides what some speech is, again if the game has moved meanwhile, and has the table follow that."""
        self._evening.submit(partial(self._table.begin, given))
        self.speech += sound.segment.seconds
        second_pass = self._second_pass(sound)
        for _ in range(_MOST_TRIES):
            grammar = self._grammar(given)
            decision = understand_speech(sound, grammar, second_pass)
            if self._is_own_words(sound):
                break
            self._give_way(sound.segment, decision)
            if not self.health and isinstance(decision, Act):
                self._evening.wait_for_advice()  # a recording runs faster than a table, and can wait
            if self._evening.submit(partial(self._follow, given, grammar.context, decision)).result():
                self._note(sound.segment, decision)
                break
        if not self.health:
            self._improver.finish()

    def _follow(self, given: Input, context: Context, decision: Decision) -> bool:
        """On the writer's thread. False if the game has moved, and the words must be decided again."""
        if self._table.game.snapshot.entry != context.snapshot.entry:
            return False
        self._table.follow(given, decision, context)
        self._expect_replies()
        self._improver.offer(given, decision, context)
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
