"""The table: inputs in, replies out. It keeps each actor's dialogue, and follows what understanding decides."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from companion import requests as r
from companion.advisor.scheduler import Advice
from companion.errors import CompanionError
from companion.files import printable
from companion.language.candidates import Candidate
from companion.language.closing import closing
from companion.language.continuing import Lead
from companion.language.mood import Mood, awaited_replies
from companion.language.moves import Moves
from companion.language.orders.filled import Answer, Chosen, Instead, Lacking, Meaning, Problem, Several, Trail
from companion.language.readings import Reading
from companion.language.respelling import respell
from companion.language.stretches import forget_in
from companion.language.wake import waking
from companion.moment import LlmStatus, Moment, Reply
from companion.replies.hints import hints
from companion.rules import commands as c
from companion.session.clerk import Clerk, Outcome, refusal
from companion.session.dialogue import Dialogues
from companion.session.questions import DROPPED, Asked, begun, between_readings, not_understood
from companion.session.said import Said
from companion.session.speakers import Speakers, god_of, needs_it_closed, seats_of
from companion.store import entries as j
from companion.store.game import Game
from companion.understand.decisions import Act, Ask, Decision, Dictate, Ignore, Input, Wait
from companion.understand.trace import trace
from companion.understand.utterance import Understood, Utterance, Written, understand

PAGE = Input("", "page", "the GM's page")
LONGEST_UTTERANCE = 20_000
MOST_IN_A_LINE = 100  # commands
SILENCE_THAT_PAUSES = 20.0
_LONGEST_REPLY = 4_000  # characters of a line in which a reply is looked for
_READ_WITHIN = 1.0  # seconds before a question can have been read
_TOO_LONG = Reply(f"That line is over {LONGEST_UTTERANCE:,} characters, and was left out. Split it up.", "refused")
_TOO_MANY = Reply(f"That line holds over {MOST_IN_A_LINE} commands. The rest were left out: say them again.", "refused")
_NOT_THE_GM = 'Only the GM gives awards and ends turns here. Type it, or say "anyone may give awards".'
_OUT_OF_TURN = Reply("Answer that first, and then say the next command again.", "notice")


class Table:
    """Every method is for the writer's thread, and none runs a speech model."""

    def __init__(self, game: Game, advice: Advice | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        self.game, self.clock, self._advice = game, clock, advice
        self.clerk = Clerk(game, advice)
        self.tracer: Callable[[str], None] | None = None
        self.dialogues, self._speakers = Dialogues(), Speakers()
        self._said = Said()
        self._at_once = True  # nobody has spoken since the last command
        self._page_tells = False  # the page opened the passage and alone has told it, so its prose belongs there
        self._now = self._last_words = clock()

    def keep_time_by(self, clock: Callable[[], float]) -> None:
        """A recording has its own time, which runs faster than the wall's."""
        self.clock = clock
        self._now = self._last_words = clock()

    def moment(self) -> Moment:
        snapshot, asked = self.game.snapshot, self.dialogues.asking("").asked
        tokens, llm = (self._advice.tokens, self._advice.llm) if self._advice else (0, LlmStatus())
        replies, question = tuple(self._said.replies), asked.text if asked else ""
        moment = Moment(snapshot, replies, self._said.count, question, hints(snapshot), tokens=tokens, llm=llm)
        return replace(moment, left_out=self._speakers.left_out)

    def tell(self, reply: Reply) -> Reply:
        return self._said.add(reply)

    def awaited(self, actor: str = "") -> frozenset[str]:
        asked = self.dialogues.asking(actor).asked
        return awaited_replies(self.game.snapshot.state) | (asked.awaited if asked else frozenset())

    @property
    def dictating(self) -> bool:
        snapshot = self.game.snapshot
        return bool(snapshot.state.open_passage) and not snapshot.margins.paused and self.clerk.listening

    def hear(self, text: str) -> list[Reply]:
        """An utterance at the table, as text. Talk gives no reply and leaves no trace."""
        return self.take(Input(text))

    def type(self, text: str) -> list[Reply]:
        """A typed line. It needs no wake word, except while a passage is being dictated."""
        return self.take(Input(text, "keyboard"))

    def order(self, order: r.Order, given: Input = Input("", "post")) -> Reply:  # noqa: B008
        """Carries out what needs no understanding. From ``PAGE``, it acts beside any open passage or question."""
        self.begin(given)
        return self._act(given, order, "")

    def take(self, given: Input) -> list[Reply]:
        """An input of text, all that it holds."""
        assert isinstance(given.content, str)
        text, replies = printable(given.content).strip(), self.begin(given)
        if len(text) > LONGEST_UTTERANCE:
            heeded = given.source != "voice" or self.dictating or waking(text[:200], self._wake_word)
            return [self.tell(_TOO_LONG)] if heeded else []
        rest: Utterance | None = Written(text) if text else None
        while rest:
            if len(replies) >= MOST_IN_A_LINE:
                return [*replies, self.tell(_TOO_MANY)]
            understood = understand(rest, Moves(self.clerk.cast, self.mood(given)), self.game.snapshot.entry)
            replies += self.follow(given, understood)
            rest = understood.rest
            if given.source != "voice" and isinstance(understood.decision, Ask):  # the rest is dropped, but for this
                forget = forget_in(understood.decision.candidate.rest, self.clerk.cast)
                rest = Written(forget) if forget else None
        self.clerk.cast.forget()
        return replies

    def begin(self, given: Input) -> list[Reply]:
        """Once for each input, before it is followed: what has waited too long lapses."""
        span = given.span if isinstance(given.content, str) else (given.content.start, given.content.end)
        replies = self.quiet_until(span[0] if span else self.clock(), pausing=given.source == "voice")
        self._now = span[1] if span else self._now
        if given.source == "voice":
            self.dialogues.take_up(given.actor)
            self._speakers.note(self.game.snapshot.state, given.actor)
        return replies

    def quiet_until(self, now: float, *, pausing: bool = True) -> list[Reply]:
        """Nobody has spoken up to this time, so questions lapse and a passage may pause."""
        self._now = now
        self._said.next_line()
        self.clerk.cast.follow(self.game.snapshot)
        for dialogue in self.dialogues.values():
            dialogue.lapse(now)
        if not pausing or now - self._last_words <= SILENCE_THAT_PAUSES:
            return []
        self._last_words = now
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

    def mood(self, given: Input) -> Mood:
        """What this input may be, as things stand."""
        snapshot, listening = self.game.snapshot, self.clerk.listening
        state, speaker = snapshot.state, god_of(snapshot.state, given.actor)
        if given.source != "voice":
            telling = bool(snapshot.state.open_passage) and given.source != "page"
            return Mood(self.awaited(given.actor), dictating=telling, typed=True, speaker=speaker)
        spoken = None if isinstance(given.content, str) else given.content
        replying = listening and (spoken or len(given.content) <= _LONGEST_REPLY)
        awaited = self.awaited(given.actor) if replying else frozenset()
        if not listening and self._asks_to_forget(given):
            awaited = frozenset({"choice"})
        dialogue, own = self.dialogues.begun(given.actor), self.dialogues[given.actor]
        lead = dialogue.open_lead(snapshot, spoken.start if spoken else None) if listening else None
        at_once = self._at_once or bool(given.actor and own.asked and own.undisturbed)
        telling = self.dictating and not self._interrupts(given)
        other = state.open_roll is not None and self._speakers.is_surely_not(state, given, state.open_roll.god)
        mood = Mood(awaited, at_once, dialogue.held, telling, listening, spoken=bool(spoken), lead=lead)
        return mood._replace(speaker=speaker, not_the_roller=other)

    def follow(self, given: Input, understood: Understood) -> list[Reply]:
        """Carries out a decision that was made against the game as it stands."""
        dialogue, decision = self.dialogues[given.actor], understood.decision
        if self.tracer:
            self.tracer(printable("\n".join(trace(understood))))
        dialogue.held = decision.candidate.holds and isinstance(decision, Act | Wait)
        if isinstance(decision, Dictate) and (replies := self._not_its_words(given, decision.candidate.text)):
            return replies
        if isinstance(decision, Dictate | Ignore):
            self._at_once, dialogue.undisturbed, dialogue.lead = False, False, None
            if isinstance(decision, Dictate):
                return self._dictate(given, decision.candidate.text)
            return self._leave_out() if decision.candidate.text.strip() and self._interrupts(given) else []
        if isinstance(decision, Wait):
            begun = decision.candidate.text
            dialogue.lead, dialogue.step = Lead(begun, None, woken=False) if begun else None, ()
            dialogue.at = self._now
            return []
        if given.source == "page" and self._page_tells and isinstance(decision, Ask) and not decision.options:
            return self._dictate(given, decision.candidate.head + decision.candidate.rest)
        return [self.tell(_OUT_OF_TURN) if self._overtakes(given, decision) else self._answer(given, decision)]

    @property
    def _wake_word(self) -> str:
        return self.game.snapshot.state.setup.wake_word

    def _interrupts(self, given: Input) -> bool:
        return self.dictating and self._speakers.interrupts(self.game.snapshot, given)

    def _asks_to_forget(self, given: Input) -> bool:
        asked = self.dialogues.asking(given.actor).asked
        return bool(asked and isinstance(asked.confirm, r.Forget | r.ForgetName))

    def _not_its_words(self, given: Input, text: str) -> list[Reply]:
        """In a passage, "done" alone needs no wake word, nor does the answer to whether something is to be erased."""
        asked = self._asks_to_forget(given) and (self._at_once or given.source != "voice")
        told, meaning = closing(text, self.clerk.cast, answering=asked)
        return [*self._dictate(given, told), self._act(given, meaning, "")] if meaning else []

    def _leave_out(self) -> list[Reply]:
        self._speakers.left_out += 1
        text = f'Another voice was left out. "{self._wake_word}, everyone tells" takes all voices.'
        return [self.tell(Reply(text, "notice"))] if self._speakers.left_out == 1 else []

    def _overtakes(self, given: Input, decision: Decision) -> bool:
        """Another move, spoken before a question could be read. It might end the turn that the first is for."""
        asked, move = self.dialogues[given.actor].asked, decision.candidate.meaning
        if isinstance(given.content, str) or not (asked and asked.readings and move):
            return False
        other = (
            isinstance(move.reading.meaning, c.Command) and move.reading.phrase.does != asked.readings[0].phrase.does
        )
        return other and given.content.start <= asked.at + _READ_WITHIN

    def _dictate(self, given: Input, text: str) -> list[Reply]:
        self._last_words = self._now  # a murmur has no words, and is no silence either
        if not text.strip():
            return []
        self._page_tells = given.source == "page"
        self._speakers.told(self.game.snapshot.state, given.actor)
        words = text if isinstance(given.content, str) else respell(text, self.clerk.cast)
        reply = self.clerk.carry_out([c.Dictate(words)]).reply
        return [self.tell(reply)] if reply.tone == "refused" else []

    def _answer(self, given: Input, decision: Act | Ask) -> Reply:
        dialogue, candidate, steps = self.dialogues[given.actor], decision.candidate, self.game.snapshot.steps
        heard, reading = candidate.text[:300], None
        if isinstance(decision, Act):
            reading = candidate.meaning.reading
            reply = self._act(given, reading.meaning, heard, candidate.meaning.amends)
        else:
            reply = self._ask(given, decision.options, candidate)
        if reply.entry is None:
            self.clerk.missed()
        after = self.game.snapshot.steps
        dialogue.step = after[-1].entries if after and after is not steps and reply.tone == "done" else ()
        if reply.tone == "refused" and len(heard.split()) == 1:
            reading = None  # a hesitation after the wake word is written as some word
        dialogue.lead, dialogue.at = Lead(candidate.text, reading, played=bool(dialogue.step)), self._now
        return reply

    def _ask(self, given: Input, options: tuple[Candidate, ...], heard: Candidate) -> Reply:
        words = heard.text[:300]
        readings, asking = tuple(option.meaning.reading for option in options), self.dialogues.asking(given.actor)
        readings = readings or begun(heard.text, self.clerk.cast, self.mood(given).manner)
        if not (asked := between_readings(readings, self._now, asking.asked, self.game.snapshot)):
            text = not_understood(words, self.clerk.cast)
            return self.tell(Reply(text, "refused", words, source=given.source, understood=False))
        (asking if asked.about else self.dialogues[given.actor]).asked = asked
        self._at_once = self.dialogues[given.actor].undisturbed = True
        return self.tell(Reply(asked.text, "question", words, source=given.source))

    def _act(self, given: Input, meaning: Meaning, heard: str, amends: bool = False) -> Reply:
        with self._said.notices_last():
            passage, outcome = self.game.snapshot.state.open_passage, self._outcome(given, meaning, amends)
            if outcome.question or outcome.confirm or outcome.lacking:
                asked = Asked(outcome.reply.text, self._now, outcome.question, outcome.commands)
                asked = asked._replace(confirm=outcome.confirm, lacking=outcome.lacking)
                self.dialogues[given.actor].asked, self.dialogues[given.actor].at = asked, self._now
            now_open = self.game.snapshot.state.open_passage
            if not (passage and now_open and passage.id == now_open.id):
                self._page_tells, self._last_words = bool(now_open) and given.source == "page", self._now
                if now_open:
                    self._speakers.opened(given)
            if given.source != "page":
                self._at_once, self._last_words, self.dialogues[given.actor].undisturbed = True, self._now, True
            return self.tell(replace(outcome.reply, heard=heard, source=given.source))

    def _outcome(self, given: Input, meaning: Meaning, amends: bool) -> Outcome:
        answering = isinstance(meaning, Answer | Chosen)
        dialogue = self.dialogues.asking(given.actor) if answering else self.dialogues[given.actor]
        asked, dialogue.asked, dialogue.lead = dialogue.asked, None, None
        chosen = asked.reading_chosen(meaning) if asked and isinstance(meaning, Chosen) else None
        if isinstance(meaning, Answer | Chosen):
            meaning = asked.answered(meaning, self.game.snapshot) if asked else DROPPED
        if answering or amends:
            meaning = dialogue.respelt(meaning)
        if isinstance(meaning, Lacking):
            return Outcome(Reply(meaning.text, "question"), lacking=meaning)
        amends |= isinstance(meaning, Instead)
        if isinstance(meaning, Problem | Answer | Chosen | Trail):
            return refusal(meaning.text if isinstance(meaning, Problem) else "No question is waiting.")
        orders = meaning.orders if isinstance(meaning, Several) else [meaning]
        snapshot = self.game.snapshot
        if self._speakers.usurps(snapshot, given, orders):
            return refusal(_NOT_THE_GM)
        if meaning == r.ForgetVoice("mine"):
            orders = [r.ForgetVoice(next(iter(seats_of(snapshot.state, given.actor)), "mine"))]
        aside = self._interrupts(given) and not needs_it_closed(snapshot.state, orders[0])
        outcome = self.clerk.carry_out(orders, amends=amends, beside=aside or given.source == "page")
        if chosen:
            self._learn(chosen)
        return outcome

    def _learn(self, confirmed: Reading) -> None:
        """Once the table has confirmed what a misheard name was, it is known by that sound."""
        for taken in confirmed.taken:
            if taken.slot in ("god", "thing", "meddler", "deity") and taken.fill.heard and taken.fill.error >= 1:
                self.clerk.carry_out([r.LearnSound(taken.fill.said, taken.fill.heard)], beside=True)
