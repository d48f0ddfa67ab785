"""The table: words in, replies out. It decides what is a command, a reply, a myth or just talk."""

import time
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.files import printable
from companion.moment import Moment, Reply
from companion.phrases import requests as r
from companion.phrases.card import nearest_phrase
from companion.phrases.orders.filled import Answer, Chosen, Meaning, Problem, Several, Trail
from companion.phrases.readings import Manner, Reading, read
from companion.phrases.respelling import respell
from companion.phrases.tokens import sentences
from companion.phrases.verdict import Verdict, judge
from companion.phrases.wake import waking
from companion.replies.hints import hints
from companion.rules import commands as c
from companion.store import entries as j
from companion.store.game import Game
from companion.table.addressing import Found, Mood, address, awaited_replies, find
from companion.table.advice import Advice
from companion.table.clerk import Clerk, Outcome, refusal
from companion.table.questions import PATIENCE, Asked, between_readings
from companion.table.second_look import second_look
from companion.table.trailing import Lead, trailing
from companion.table.voice import Voice

LONGEST_UTTERANCE = 20_000
SILENCE_THAT_PAUSES = 20.0
_REPLIES_KEPT = 30


class Table:
    def __init__(self, game: Game, advice: Advice | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        self.game, self.clock, self._advice = game, clock, advice
        self.clerk = Clerk(game, advice)
        self._replies: deque[Reply] = deque(maxlen=_REPLIES_KEPT)
        self._reply_count = 0
        self._asked: Asked | None = None
        self._woken_at: float | None = None  # by a lone wake word
        self._lead: Lead | None = None
        self._at_once = True  # nobody has spoken since the last command
        self._now = self._last_words = clock()

    def keep_time_by(self, clock: Callable[[], float]) -> None:
        """A recording has its own time, which runs faster than the wall's."""
        self.clock = clock
        self._now = self._last_words = clock()

    def moment(self) -> Moment:
        snapshot, question = self.game.snapshot, self._asked.text if self._asked else ""
        tokens = self._advice.tokens if self._advice else 0
        return Moment(snapshot, tuple(self._replies), self._reply_count, question, hints(snapshot), tokens=tokens)

    def tell(self, reply: Reply) -> Reply:
        reply = replace(reply, text=" ".join(printable(reply.text).split()))
        self._replies.append(reply)
        self._reply_count += 1
        return reply

    def awaited(self) -> frozenset[str]:
        return awaited_replies(self.game.snapshot.state) | (self._asked.awaited if self._asked else frozenset())

    @property
    def dictating(self) -> bool:
        snapshot = self.game.snapshot
        return bool(snapshot.state.open_passage) and not snapshot.margins.paused and self.clerk.listening

    def order(self, order: r.Order) -> Reply:
        self._now = self.clock()
        return self._act(order, "")

    def type(self, text: str) -> list[Reply]:
        """A typed line. It needs no wake word, except while a passage is being dictated."""
        text = printable(text).strip()
        self._begin(self.clock(), typed=True)
        if not text or len(text) > LONGEST_UTTERANCE:
            return [self.tell(_too_long())] if text else []
        manner = Manner(awaited=self.awaited(), typed=True)
        woken = waking(text, self.game.snapshot.state.setup.wake_word)
        if not (woken and woken.how == "named") and self.game.snapshot.state.open_passage:
            plain = read(text, self.clerk.cast, manner, by_sound=False) if len(text) < 40 else []
            if not (plain and isinstance(plain[0].meaning, c.Done | r.Undo | r.Forget | r.Listen | r.GoOn)):
                return self._take(text, None, typed=True)
        command = woken.command if woken and woken.how == "named" else text
        if not command:
            return []
        readings = read(command, self.clerk.cast, manner)
        found = Found(judge(readings), readings, command, "")
        if not found.verdict.options or any(waking(s, self._wake_word) for s in sentences(command)[1:]):
            found = find(command, self.clerk.cast, manner)
        reply = self._follow(found._replace(heard=text.removesuffix(found.rest).strip()), found.heard)
        return [reply, *self.type(found.rest)] if found.verdict.sure else [reply]

    def hear(self, text: str, voice: Voice | None = None) -> list[Reply]:
        """An utterance at the table. Talk gives no reply and leaves no trace."""
        text = printable(text).strip()
        paused = self._begin(voice.start if voice else self.clock())
        self._now = voice.end if voice else self._now
        if len(text) > LONGEST_UTTERANCE:
            return [self.tell(_too_long())] if self.dictating or waking(text[:200], self._wake_word) else []
        return paused + self._take(text, voice)

    def quiet_until(self, now: float) -> list[Reply]:
        """Nobody has spoken up to this time, so questions lapse and a passage may pause."""
        return self._begin(now)

    def pause(self) -> list[Reply]:
        if not self.dictating:
            return []
        try:
            self.clerk.write(j.Marked(paused=True))
        except CompanionError as error:
            return [self.tell(Reply(str(error), "notice"))]
        text = f'Paused. Say "{self._wake_word}, go on" to tell more, or "{self._wake_word}, done".'
        return [self.tell(Reply(text, "notice"))]

    @property
    def _wake_word(self) -> str:
        return self.game.snapshot.state.setup.wake_word

    def _begin(self, now: float, *, typed: bool = False) -> list[Reply]:
        self._now = now
        self.clerk.cast.follow(self.game.snapshot)
        if self._asked and now - self._asked.at > PATIENCE:
            self._asked = None
        if self._woken_at is not None and now - self._woken_at > PATIENCE:
            self._woken_at = None
        if typed or now - self._last_words <= SILENCE_THAT_PAUSES:
            return []
        self._last_words = now
        return self.pause()

    def _take(self, text: str, voice: Voice | None, *, typed: bool = False) -> list[Reply]:
        replies: list[Reply] = []
        told = ""  # dictated words, gathered so that an utterance is saved at once
        alone = True  # the sound holds nothing before this sentence
        while parts := sentences(text):
            found = self._addressed(text, parts[0], voice, alone)
            alone = False
            if found is None:
                if self.dictating or (typed and self.game.snapshot.state.open_passage):
                    told += parts[0]
                self._at_once, self._lead, text = False, self._lead_from(parts[0], voice), text[len(parts[0]) :]
                continue
            replies += self._dictate(told, voice is not None)
            told, text = "", found.rest
            if found.heard:
                replies.append(self._follow(found, found.heard))
        return replies + self._dictate(told, voice is not None)

    def _lead_from(self, sentence: str, voice: Voice | None) -> Lead | None:
        """ "My god wants", and then a pause for thought."""
        thinking = voice and "goal" in self.awaited() and sentence.rstrip(" .,…").lower().endswith(" wants")
        return Lead(sentence, self._now, None, None, woken=False) if thinking else None

    def _dictate(self, text: str, spoken: bool) -> list[Reply]:
        if not text.strip():
            return []
        self._last_words = self._now
        reply = self.clerk.carry_out([c.Dictate(respell(text, self.clerk.cast) if spoken else text)]).reply
        return [self.tell(reply)] if reply.tone == "refused" else []

    def _addressed(self, text: str, sentence: str, voice: Voice | None, alone: bool) -> Found | None:
        """What the head of the text says to the companion, if anything. A lone wake word gives nothing heard."""
        cast, listening = self.clerk.cast, self.clerk.listening
        manner = Manner(awaited=self.awaited() if listening else frozenset(), at_once=self._at_once)
        mood = Mood(manner, self._woken_at is not None, self.dictating, spoken=voice is not None)
        woken, self._woken_at = waking(sentence, self._wake_word), None
        if woken and woken.how == "named" and not woken.command.strip() and not (voice and text != sentence):
            self._woken_at = self._now
            return Found(Verdict(), [], "", text[len(sentence) :])
        may_trail = self._lead and listening and not (woken or mood.held or mood.dictating)
        if may_trail and self._lead and (found := trailing(self._lead, text, cast, manner, voice)):
            return found
        found = address(text, cast, mood)
        if voice and alone:
            found = second_look(found, text, voice, cast, mood)
        if not listening:
            return (
                found if found and found.verdict.sure and found.verdict.options[0].meaning == r.Listen(True) else None
            )
        if not found or found.verdict.options:
            return found
        # In a myth the wake word may be a word of the myth, unless it is called out as a name.
        called_out = woken and len(sentence.split()) <= 8 and "," in sentence[: len(self._wake_word) + 12]
        return found if found.named and (called_out or not mood.dictating) else None

    def _follow(self, found: Found, command: str) -> Reply:
        verdict, steps = found.verdict, self.game.snapshot.steps
        heard, amends = found.heard[:300], found.amends
        if verdict.sure:
            reply = self._act(verdict.options[0].meaning, heard, amends)
        elif verdict.options:
            self._asked, self._at_once = between_readings(verdict.options, self._now, self._asked), True
            reply = self.tell(Reply(self._asked.text, "question", heard))
        else:
            nearest = nearest_phrase(command, self.game.snapshot.state)
            text = f'Not understood: "{heard.rstrip(".")}". The nearest phrase is "{nearest}".'
            reply = self.tell(Reply(text, "refused", heard))
        after = self.game.snapshot.steps
        made = after[-1].entries if after and after is not steps and reply.tone == "done" else None
        self._lead = Lead(command, self._now, verdict.options[0] if verdict.sure else None, made)
        return reply

    def _act(self, meaning: Meaning, heard: str, amends: bool = False) -> Reply:
        asked, self._asked, self._lead = self._asked, None, None
        chosen = None
        if isinstance(meaning, Answer | Chosen):
            chosen = asked.reading_chosen(meaning) if asked and isinstance(meaning, Chosen) else None
            meaning = asked.answered(meaning) if asked else Problem("No question is waiting.")
            asked = asked and asked.about
            if isinstance(meaning, Answer | Chosen) and asked:
                meaning = asked.answered(meaning)
        erasures = self.clerk.erasures
        if isinstance(meaning, Problem | Answer | Chosen | Trail):
            outcome = refusal(meaning.text if isinstance(meaning, Problem) else "No question is waiting.")
        else:
            outcome = self.clerk.carry_out(meaning.orders if isinstance(meaning, Several) else [meaning], amends=amends)
        if self.clerk.erasures != erasures:
            self._replies.clear()
        if chosen:
            self._learn(chosen)
        return self._conclude(outcome, heard)

    def _conclude(self, outcome: Outcome, heard: str) -> Reply:
        if outcome.question:
            self._asked = Asked(outcome.reply.text, self._now, outcome.question, outcome.commands)
        self._at_once, self._last_words = True, self._now
        return self.tell(replace(outcome.reply, heard=heard))

    def _learn(self, confirmed: Reading) -> None:
        """Once the table has confirmed what a misheard name was, it is known by that sound."""
        for taken in confirmed.taken:
            if taken.slot in ("god", "thing", "meddler", "deity") and taken.fill.heard and taken.fill.error >= 1:
                self.clerk.carry_out([r.LearnSound(taken.fill.said, taken.fill.heard)])


def _too_long() -> Reply:
    return Reply(f"That line is over {LONGEST_UTTERANCE:,} characters, and was left out. Split it up.", "refused")
