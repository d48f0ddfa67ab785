"""The table: words in, replies out. It decides what is a command, a reply, a myth or just talk."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from companion.advisor.scheduler import Advice
from companion.errors import CompanionError
from companion.files import printable
from companion.language import requests as r
from companion.language.card import is_like_a_phrase, nearest_phrase
from companion.language.orders.filled import Answer, Chosen, Meaning, Problem, Several, Trail
from companion.language.readings import Manner, Reading, read
from companion.language.respelling import respell
from companion.language.tokens import first_sentence
from companion.language.verdict import Verdict
from companion.language.wake import waking
from companion.moment import Moment, Reply
from companion.replies.hints import hints
from companion.rules import commands as c
from companion.session.addressing import Found, Mood, address, awaited_replies, find, keeps_names
from companion.session.clerk import Clerk, Outcome, refusal
from companion.session.questions import DROPPED, PATIENCE, Asked, between_readings
from companion.session.said import Said
from companion.session.second_look import command_alone, second_look
from companion.session.splitting import punctuated
from companion.session.trailing import Lead, starts_afresh, stops_at_wants, trailing
from companion.session.voice import Voice
from companion.store import entries as j
from companion.store.game import Game

LONGEST_UTTERANCE = 20_000
MOST_IN_A_LINE = 100  # commands, and sentences among which a reply is looked for
_FEW_WORDS = 7
SILENCE_THAT_PAUSES = 20.0
_TOO_LONG = Reply(f"That line is over {LONGEST_UTTERANCE:,} characters, and was left out. Split it up.", "refused")
_TOO_MANY = Reply(f"That line holds over {MOST_IN_A_LINE} commands. The rest were left out: say them again.", "refused")
_OUT_OF_TURN = Reply("Answer that first, and then say the next command again.", "notice")


class Table:
    def __init__(self, game: Game, advice: Advice | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        self.game, self.clock, self._advice = game, clock, advice
        self.clerk = Clerk(game, advice)
        self._said = Said()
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
        return Moment(snapshot, tuple(self._said.replies), self._said.count, question, hints(snapshot), tokens=tokens)

    def tell(self, reply: Reply) -> Reply:
        return self._said.add(reply)

    def awaited(self) -> frozenset[str]:
        return awaited_replies(self.game.snapshot.state) | (self._asked.awaited if self._asked else frozenset())

    @property
    def dictating(self) -> bool:
        snapshot = self.game.snapshot
        return bool(snapshot.state.open_passage) and not snapshot.margins.paused and self.clerk.listening

    @property
    def idle(self) -> bool:
        """Nothing that is said can matter without the wake word."""
        return not (self.awaited() or self.dictating or self._lead or self._woken_at is not None)

    def order(self, order: r.Order) -> Reply:
        self._now = self.clock()
        self._said.next_line()
        return self._act(order, "")

    def type(self, text: str) -> list[Reply]:
        """A typed line. It needs no wake word, except while a passage is being dictated."""
        text = printable(text).strip()
        self._begin(self.clock(), typed=True)
        if not text or len(text) > LONGEST_UTTERANCE:
            return [self.tell(_TOO_LONG)] if text else []
        replies: list[Reply] = []
        while text and not self._is_typed_passage(text):
            if len(replies) == MOST_IN_A_LINE:
                return [*replies, self.tell(_TOO_MANY)]
            reply, text = self._typed_command(text)
            replies += [reply] if reply else []
        return replies + self._take(text, None, typed=True)

    def _is_typed_passage(self, text: str) -> bool:
        woken = waking(first_sentence(text), self._wake_word)
        if not self.game.snapshot.state.open_passage:
            return False
        if woken and woken.how == "named":
            return not self._is_called_out(first_sentence(text)) and not read(woken.command, self.clerk.cast, Manner())
        plain = read(text, self.clerk.cast, Manner(typed=True), by_sound=False) if len(text) < 40 else []
        return not (plain and isinstance(plain[0].meaning, c.Done | r.Undo | r.Forget | r.Listen | r.GoOn))

    def _typed_command(self, text: str) -> tuple[Reply | None, str]:
        """Acts on the first command of a typed line, and gives back the rest of the line."""
        woken = waking(first_sentence(text), self._wake_word)
        if woken and woken.how == "named":
            text = (woken.command + text[len(first_sentence(text)) :]).lstrip()
        call = f"{self._wake_word}, "
        if not (text := punctuated(call + text, self.clerk.cast, dictating=False).removeprefix(call)):
            return None, ""
        found = find(text, self.clerk.cast, Manner(awaited=self.awaited(), typed=True))
        reply = self._follow(found, found.heard)
        return reply, found.rest.strip() if found.verdict.sure else ""

    def hear(self, text: str, voice: Voice | None = None) -> list[Reply]:
        """An utterance at the table. Talk gives no reply and leaves no trace."""
        text = printable(text).strip()
        paused = self._begin(voice.start if voice else self.clock())
        self._now = voice.end if voice else self._now
        if len(text) > LONGEST_UTTERANCE:
            return [self.tell(_TOO_LONG)] if self.dictating or waking(text[:200], self._wake_word) else []
        try:
            return paused + self._take(text, voice)
        finally:
            self.clerk.cast.forget()

    def mull(self, text: str, voice: Voice) -> None:
        """Has the slow part of hearing done while the speaker may yet go on. It changes nothing."""
        cast, mood = self.clerk.cast, self._mood(self.awaited(), spoken=True)
        if self.clerk.listening and waking(first_sentence(text), self._wake_word):
            second_look(address(text, cast, mood), text, "", voice, cast, mood)

    def _mood(self, awaited: frozenset[str], *, spoken: bool) -> Mood:
        manner = Manner(awaited=awaited, at_once=self._at_once)
        return Mood(manner, self._woken_at is not None, self.dictating, spoken)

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
        self._said.next_line()
        self.clerk.cast.follow(self.game.snapshot)
        if self._asked and now - self._asked.at > PATIENCE:
            self._asked = None
        if self._lead and now - self._lead.at > PATIENCE:
            self._lead = None
        if self._woken_at is not None and now - self._woken_at > PATIENCE:
            self._woken_at = None
        if typed or now - self._last_words <= SILENCE_THAT_PAUSES:
            return []
        self._last_words = now
        return self.pause()

    def _take(self, text: str, voice: Voice | None, *, typed: bool = False) -> list[Reply]:
        replies: list[Reply] = []
        told = ""  # dictated words, gathered so that an utterance is saved at once
        passed = 0  # sentences
        said: str | None = ""  # their words; None once the text is no longer as Whisper wrote it
        while first_sentence(text):
            if len(replies) >= MOST_IN_A_LINE:
                return [*replies, self.tell(_TOO_MANY)]
            dictating = self.dictating or bool(typed and self.game.snapshot.state.open_passage)
            # Having taken one word for the wake word, Whisper goes on to write it in sentence after sentence.
            garbled = replies and self._lead and not (self._lead.reading or self._asked or dictating)
            if voice and garbled and not voice.surely_woken(""):
                break
            if (mended := punctuated(text, self.clerk.cast, dictating=dictating)) != text:
                text, said = mended, None
            sentence = first_sentence(text)
            found = self._addressed(text, sentence, voice, passed, said)
            passed += 1
            if said is not None:
                said += (found.transcript or text).removesuffix(found.rest) if found else sentence
            if found is None:
                told += sentence * dictating
                self._at_once, self._lead, text = False, self._lead_from(sentence, voice), text[len(sentence) :]
                continue
            replies += self._dictate(told, voice is not None)
            told, text = "", found.rest
            if voice and self._asked and self._asked.is_overtaken(found.verdict, voice.start):
                replies.append(self.tell(_OUT_OF_TURN))
            elif found.heard:
                replies.append(self._follow(found, found.heard))
        return replies + self._dictate(told, voice is not None)

    def _lead_from(self, sentence: str, voice: Voice | None) -> Lead | None:
        thinking = voice and "goal" in self.awaited() and stops_at_wants(sentence)
        return Lead(sentence, self._now, None, None, woken=False) if thinking else None

    def _dictate(self, text: str, spoken: bool) -> list[Reply]:
        if not text.strip():
            return []
        self._last_words = self._now
        reply = self.clerk.carry_out([c.Dictate(respell(text, self.clerk.cast) if spoken else text)]).reply
        return [self.tell(reply)] if reply.tone == "refused" else []

    def _addressed(self, text: str, sentence: str, voice: Voice | None, passed: int, said: str | None) -> Found | None:
        """What the head of the text says to the companion, if anything. A lone wake word gives nothing heard."""
        cast, listening = self.clerk.cast, self.clerk.listening
        awaited = self.awaited() if listening and passed < MOST_IN_A_LINE else frozenset()
        mood = self._mood(awaited, spoken=voice is not None)
        woken, self._woken_at = waking(sentence, self._wake_word), None
        if woken and woken.is_alone and not (voice and text != sentence):
            self._woken_at = self._now
            return Found(Verdict(), [], "", text[len(sentence) :])
        may_trail = self._lead and listening and not (woken or mood.held or mood.dictating)
        found = trailing(self._lead, text, cast, mood.manner, voice) if may_trail and self._lead else None
        misheard = not found or found.verdict.options[0].error >= 1
        if may_trail and misheard and voice and self._lead and not passed and starts_afresh(self._lead, voice):
            found = command_alone(text, voice, cast, mood) or found
        if found and self._lead and (voice or keeps_names(self._lead.reading, found)):
            return found
        found = address(text, cast, mood)
        if voice and (not passed or woken or (found and found.readings)):
            found = second_look(found, text, said, voice, cast, mood)
        if not listening:
            return (
                found if found and found.verdict.sure and found.verdict.options[0].meaning == r.Listen(True) else None
            )
        if not found or found.verdict.options:
            return found
        if voice and len(found.heard.split()) > _FEW_WORDS and not is_like_a_phrase(found.heard, cast.state):
            return None  # talk that began with a word like the wake word is not to be shown to the table
        return found if found.named and (not mood.dictating or self._is_called_out(sentence)) else None

    def _is_called_out(self, sentence: str) -> bool:
        """In a myth the wake word may be a word of the myth, unless what follows it looks like a command."""
        woken = waking(sentence, self._wake_word)
        if not woken or sentence[0] in '"“' or "," not in sentence[: len(sentence) - len(woken.command)]:
            return False
        return len(woken.command.split()) <= 2 or is_like_a_phrase(woken.command, self.game.snapshot.state)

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
        if reply.entry is None:
            self.clerk.missed()
        after = self.game.snapshot.steps
        made = after[-1].entries if after and after is not steps and reply.tone == "done" else None
        understood = verdict.sure and not (reply.tone == "refused" and len(command.split()) == 1)
        self._lead = Lead(command, self._now, verdict.options[0] if understood else None, made)
        return reply

    def _act(self, meaning: Meaning, heard: str, amends: bool = False) -> Reply:
        with self._said.notices_last():
            return self._conclude(self._outcome(meaning, amends), heard)

    def _outcome(self, meaning: Meaning, amends: bool) -> Outcome:
        asked, self._asked, self._lead = self._asked, None, None
        chosen = None
        if isinstance(meaning, Answer | Chosen):
            chosen = asked.reading_chosen(meaning) if asked and isinstance(meaning, Chosen) else None
            meaning = asked.answered(meaning) if asked else DROPPED
            asked = asked and asked.about
            if isinstance(meaning, Answer | Chosen) and asked:
                meaning = asked.answered(meaning)
        if isinstance(meaning, Problem | Answer | Chosen | Trail):
            outcome = refusal(meaning.text if isinstance(meaning, Problem) else "No question is waiting.")
        else:
            outcome = self.clerk.carry_out(meaning.orders if isinstance(meaning, Several) else [meaning], amends=amends)
        if chosen:
            self._learn(chosen)
        return outcome

    def _conclude(self, outcome: Outcome, heard: str) -> Reply:
        if outcome.question or outcome.confirm:
            text = outcome.reply.text
            self._asked = Asked(text, self._now, outcome.question, outcome.commands, confirm=outcome.confirm)
        self._at_once, self._last_words = True, self._now
        return self.tell(replace(outcome.reply, heard=heard))

    def _learn(self, confirmed: Reading) -> None:
        """Once the table has confirmed what a misheard name was, it is known by that sound."""
        for taken in confirmed.taken:
            if taken.slot in ("god", "thing", "meddler", "deity") and taken.fill.heard and taken.fill.error >= 1:
                self.clerk.carry_out([r.LearnSound(taken.fill.said, taken.fill.heard)])
