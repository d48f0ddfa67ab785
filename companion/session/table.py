"""The table: inputs in, replies out. It tells the reader how things stand, and follows what understanding decides."""

import time
from collections.abc import Callable

from companion import nlu
from companion import requests as r
from companion.advisor.scheduler import Advice
from companion.english.tokens import words_of
from companion.errors import CompanionError
from companion.files import printable
from companion.moment import LlmStatus, Moment, Reply
from companion.replies.hints import hints
from companion.rules import commands as c
from companion.session.clerk import Clerk
from companion.session.dialogue import Turn
from companion.session.floor import Floor
from companion.session.moves import Moves
from companion.session.moving import Moving
from companion.session.questions import ANSWERING
from companion.session.reminder import Reminder
from companion.session.speakers import key_of, seat_of
from companion.store import entries as j
from companion.store.game import Game
from companion.understand.decisions import Act, Ask, Decision, Dictate, Input, Wait
from companion.understand.trace import trace
from companion.understand.utterance import understand_text

PAGE = Input("", "page", "the GM's page")
LONGEST_UTTERANCE = 20_000
SILENCE_THAT_PAUSES = 20.0
_TOO_LONG = Reply(f"That line is over {LONGEST_UTTERANCE:,} characters, and was left out. Split it up.", "refused")


class Table:
    """Turns inputs into replies. Every method is for the writer's thread, and none runs a speech model."""

    def __init__(self, game: Game, advice: Advice | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        self.game, self.clock, self._advice = game, clock, advice
        self.clerk = Clerk(game, advice)
        self.tracer: Callable[[str], None] | None = None
        self._floor, self._reminder = Floor(clock(), clock()), Reminder()
        self.dialogues = self._floor.dialogues

    def keep_time_by(self, clock: Callable[[], float]) -> None:
        """Takes another clock, as a recording has its own time, which runs faster than the wall's."""
        self.clock = clock
        self._floor.now = self._floor.last_words = clock()

    def moment(self) -> Moment:
        """Returns how things stand, for the displays."""
        snapshot, floor = self.game.snapshot, self._floor
        asked, on_the_page = self.dialogues.asking(Input("", "keyboard")).asked, self.dialogues[PAGE.actor].asked
        return Moment(
            snapshot,
            tuple(floor.said.replies),
            floor.said.count,
            question=asked.text if asked else "",
            hints=hints(snapshot),
            tokens=self._advice.tokens if self._advice else 0,
            llm=self._advice.llm if self._advice else LlmStatus(),
            left_out=floor.left_out.count,
            sound=floor.sound,
            page_question=on_the_page.text if on_the_page else "",
        )

    def tell(self, reply: Reply) -> Reply:
        return self._floor.said.add(reply)

    def awaited(self, given: Input = Input("")) -> frozenset[str]:  # noqa: B008
        """Returns the replies that would need no wake word in this input."""
        asked = self.dialogues.asking(given).asked
        return nlu.awaited_replies(self.game.snapshot.state) | (asked.awaited if asked else frozenset())

    @property
    def dictating(self) -> bool:
        snapshot = self.game.snapshot
        return bool(snapshot.state.open_passage) and not snapshot.margins.paused and self.clerk.listening

    def hear(self, text: str) -> list[Reply]:
        """Takes an utterance at the table, as text. Talk gives no reply and leaves no trace."""
        return self.take(Input(text))

    def type(self, text: str) -> list[Reply]:
        """Takes a typed line. It needs no wake word, except while a passage is being dictated."""
        return self.take(Input(text, "keyboard"))

    def order(self, order: r.Order, given: Input = Input("", "post")) -> Reply:  # noqa: B008
        """Carries out what needs no understanding. From ``PAGE``, it acts beside any open passage or question."""
        self.begin(given)
        return Moving(self.clerk, self._floor, given, self.context(given)).carry_out((order,))

    def take(self, given: Input) -> list[Reply]:
        """Takes an input of text, with all the moves that it holds."""
        assert isinstance(given.content, str)
        text, replies = printable(given.content).strip(), self.begin(given)
        if len(text) > LONGEST_UTTERANCE:
            heeded = given.source != "voice" or self.dictating or nlu.waking(text[:200], self._wake_word)
            return [self.tell(_TOO_LONG)] if heeded else []
        context = self.context(given)
        return replies + self.follow(given, understand_text(text, Moves(context)), context) if text else replies

    def begin(self, given: Input) -> list[Reply]:
        """Lets what has waited too long lapse. It is called once for each input, before that is followed."""
        replies = self.quiet_until(given.times[0] if given.times else self.clock(), pausing=given.source == "voice")
        self._floor.now = given.times[1] if given.times else self._floor.now
        if given.source == "voice":
            self._floor.speakers.note(self.game.snapshot.state, given.actor)
        return replies

    def quiet_until(self, now: float, *, pausing: bool = True) -> list[Reply]:
        """Notes that nobody has spoken up to this time, so questions lapse and a passage may pause."""
        floor = self._floor
        floor.now = now
        floor.said.next_line()
        self.dialogues.lapse(now)
        if not pausing or now - floor.last_words <= SILENCE_THAT_PAUSES:
            return []
        floor.last_words = now
        return self.pause()

    def pause(self) -> list[Reply]:
        if not self.dictating:
            return []
        try:
            self.clerk.write(j.Marked(paused=True))
        except CompanionError as error:
            return [self.tell(Reply(str(error), "notice"))]
        text = f'Paused. Say "{self._wake_word}, go on" to tell more, or "{self._wake_word}, done".'
        return [self.tell(Reply(text, "notice"))]

    def context(self, given: Input) -> nlu.Context:
        """Returns what the reader needs to know about an input, as things stand."""
        state, floor, asked = self.game.snapshot.state, self._floor, self.dialogues.asking(given).asked
        typed, listening = given.source != "voice", self.clerk.listening
        dictating = (
            bool(state.open_passage) and given.source != "page"
            if typed
            else self.dictating and not self._interrupts(given)
        )
        forgetting = bool(asked and isinstance(asked.confirm, r.Forget | r.ForgetName))
        awaited = (
            frozenset({"choice"} if forgetting else ())
            if dictating or not (listening or typed)
            else self.awaited(given)
        )
        own, turn = self.dialogues[given.actor], self.dialogues.turn_of(given, self.game.snapshot)
        return nlu.Context(
            self.clerk.lexicon,
            "typed" if typed else "transcript" if isinstance(given.content, str) else "speech",
            awaited,
            at_once=typed or floor.at_once or bool(given.actor and own.asked and own.undisturbed),
            dictating=dictating,
            listening=listening,
            speaker=seat_of(state, given.actor),
            not_the_roller=bool(state.open_roll and floor.speakers.is_surely_not(state, given, state.open_roll.god)),
            earlier=turn.earlier if turn and listening and not typed else None,
            by=key_of(state, given),
        )

    def follow(self, given: Input, decision: Decision, context: nlu.Context) -> list[Reply]:
        """Carries out a decision that was made in this context, against the game as it stands."""
        if self.tracer:
            self.tracer(printable("\n".join(trace(decision))))
        text, parse = decision.candidate.text, decision.candidate.meaning
        turn, moving = (
            self.dialogues.turn_of(given, self.game.snapshot),
            Moving(self.clerk, self._floor, given, context, text),
        )
        earlier = nlu.Earlier(text, context.awaiting, context.lexicon, called=True, held=isinstance(decision, Wait))
        if not decision.is_addressed:
            return self._overhear(
                given, text, turn, earlier._replace(called=False), moving, isinstance(decision, Dictate)
            )
        self._reminder.addressed()
        if isinstance(decision, Wait):
            if context.medium == "typed":
                moving.not_understood()
        elif given.source == "page" and self._floor.page_tells and not (parse and parse.is_plain):
            moving.dictate(text)
        elif parse:
            self._make(given, decision, parse, turn, moving, context)
            return moving.replies
        else:
            moving.not_understood()
        self._keep(given, Turn(earlier, self._floor.now, given.actor))
        return moving.replies

    @property
    def _wake_word(self) -> str:
        return self.game.snapshot.state.setup.wake_word

    def _interrupts(self, given: Input) -> bool:
        return self.dictating and self._floor.speakers.interrupts(self.game.snapshot, given)

    def _keep(self, given: Input, turn: Turn | None) -> None:
        if given.source == "voice":
            self.dialogues.keep(given, turn)

    def _make(
        self,
        given: Input,
        decision: Decision,
        parse: nlu.Parse,
        turn: Turn | None,
        moving: Moving,
        context: nlu.Context,
    ) -> None:
        """Makes or offers the moves, and keeps the last one open, as the speaker may go on with it."""
        replaced = turn.earlier.lexicon if turn and turn.step and parse.replaces else None
        if turn and replaced and nlu.resolve(parse.frames[0], context._replace(lexicon=replaced)) == turn.orders:
            frames, replaced = parse.frames[1:], None  # read again, it is the same move
        else:
            frames = parse.frames
        if not frames:
            return
        steps = self.game.snapshot.steps
        if isinstance(decision, Act):
            moving.make(frames, replaced, called=parse.called)
        elif isinstance(decision, Ask):
            moving.offer(frames, replaced, called=parse.called)
        now, last, cut = self.game.snapshot.steps, frames[-1], parse.frames[-2].end if len(parse.frames) > 1 else 0
        is_done = bool(moving.replies) and moving.replies[-1].tone == "done"
        is_a_step = is_done and now is not steps and all(isinstance(order, c.Command) for order in moving.last)
        may_grow = last.intent not in ANSWERING and not last.opens_a_passage and (is_a_step or not is_done)
        may_grow &= len(frames) == 1 or is_a_step
        step = now[-1].entries if is_a_step else turn.step if turn and replaced else ()
        awaiting = turn.earlier.awaiting if turn and parse.replaces else context.awaiting
        earlier = nlu.Earlier(
            parse.text[cut:], awaiting, replaced or moving.before, called=parse.called, last=last.shifted(-cut)
        )
        kept = Turn(
            earlier if may_grow else earlier._replace(text=f"{self._wake_word}.", last=None),
            self._floor.now,
            given.actor,
        )
        is_open = (may_grow or parse.called) and not self.game.snapshot.state.open_passage
        self._keep(given, kept._replace(orders=moving.last, step=step) if is_open else None)

    def _overhear(
        self, given: Input, text: str, turn: Turn | None, alone: nlu.Earlier, moving: Moving, dictated: bool
    ) -> list[Reply]:
        """Writes words down in the open passage, or lets talk pass. A mere "hmm" disturbs nothing."""
        floor, state = self._floor, self.game.snapshot.state
        if dictated:
            floor.last_words = floor.now  # a murmur has no words, and is no silence either
            if text.strip():
                moving.dictate(text)
        if nlu.is_filler(text):
            return moving.replies
        floor.at_once = self.dialogues[given.actor].undisturbed = False
        if dictated or not self.clerk.listening or state.open_passage:
            self._keep(given, None)
            return moving.replies or (self._leave_out(text) if not dictated and self._interrupts(given) else [])
        goes_on = turn.after_talk(text, floor.now) if turn and turn.earlier.same_voice else None
        self._keep(given, goes_on or Turn(alone, floor.now, given.actor))
        return self._remind(given, len(words_of(text)))

    def _leave_out(self, text: str) -> list[Reply]:
        self._floor.left_out.add(self.game.snapshot.state, text)
        notice = f'Another voice was left out. "{self._wake_word}, put that back" takes it, and all voices.'
        return [self.tell(Reply(notice, "notice"))] if self._floor.left_out.count == 1 else []

    def _remind(self, given: Input, words: int) -> list[Reply]:
        asking = self.dialogues.asking(given)
        reminder = self._reminder.talk(words, self.game.snapshot.state, asking.asked.text if asking.asked else "")
        if not reminder:
            return []
        if asking.asked:
            asking.asked = asking.asked._replace(at=self._floor.now)
            if asking.asked.is_a_guess:  # it may have come of talk, in which a "yeah" is never far off
                reminder += f' If so, say "{self._wake_word}, yes".'
            else:
                self._floor.at_once = True
        return [self.tell(Reply(reminder, "notice"))]
