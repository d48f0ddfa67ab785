"""Carries out orders: asks the engine, writes the journal, and words the reply."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from companion import requests as r
from companion.advisor import scheduler as advising
from companion.advisor.chronicle.tones import plain_tone, tone_names
from companion.english.wording import capital, listed
from companion.errors import CompanionError
from companion.lore.loose_ends import loose_ends, loose_ends_line
from companion.lore.offers import latest_offer, offer_from, offer_line, stories_ended
from companion.lore.query import answers as lore
from companion.moment import Reply
from companion.nlu import Lexicon
from companion.replies.answers import answer
from companion.replies.narration import narrate, narrate_undo
from companion.replies.secrets import KEPT
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.decide import Question, Refusal, decide
from companion.rules.limits import LONGEST_NAME
from companion.rules.secrets import as_players_know_it, tells_a_secret
from companion.rules.state import State
from companion.session import forgetting, resolving
from companion.session.overriding import LastRefusal
from companion.session.taking_back import take_back
from companion.store import entries as j
from companion.store.game import Game
from companion.store.secrets import without_secrets
from companion.store.snapshot import Step, applied, to_undo

# Or closes it in its own time.
_LEAVES_A_PASSAGE_OPEN = r.Undo | r.TakeBack | r.GoOn | r.Listen | r.Forget | r.ForgetName | r.EveryoneTells | r.Amend


class Outcome(NamedTuple):
    reply: Reply
    question: Question | None = None  # about the first of ``commands``
    commands: tuple[c.Command, ...] = ()
    confirm: r.Order | None = None  # the reply is a question, and a plain "yes" carries this out


def refusal(text: str) -> Outcome:
    return Outcome(Reply(text, "refused"))


def _is_for_a_secret(refused: Refusal, state: State, command: c.Command, beside: bool) -> bool:
    """Whether its reason would give a secret away, as the game that the players know has no such reason."""
    if not state.has_secrets or isinstance(command, c.Conceal):
        return False
    return decide(as_players_know_it(state), command, beside=beside) != refused


def _unless_secret(reply: Reply, done: str, step: Step, state: State) -> Reply:
    """``state`` is one in which the step stands."""
    is_secret = tells_a_secret(state, step.events) or any(isinstance(event, e.Concealed) for event in step.events)
    return Reply(f"{done}: a step that concerns a secret.", gm_only=True) if is_secret else reply


class Clerk:
    def __init__(self, game: Game, advice: advising.Advice | None) -> None:
        self.game, self._advice = game, advice
        self._lexicon = Lexicon(game.snapshot)
        self.erasures = 0
        self._last_refusal = LastRefusal(game)
        self._deaf_unsaved = False
        self._missed_at = -1
        self._by = ""  # who gave the orders in hand

    @property
    def lexicon(self) -> Lexicon:
        """The names in the game as it stands."""
        if self._lexicon.snapshot is not self.game.snapshot:
            self._lexicon = Lexicon(self.game.snapshot)
        return self._lexicon

    @property
    def listening(self) -> bool:
        return self.game.snapshot.margins.listening and not self._deaf_unsaved

    def carry_out(
        self, orders: Sequence[r.Order], *, amends: bool = False, beside: bool = False, by: str = ""
    ) -> Outcome:
        """Carries out orders, and returns the reply.

        Several commands are saved as one entry, or not at all. ``beside`` leaves an open passage open.
        ``by`` is who gives them: "page", "gm", a god's number, or nothing if that is not known.
        """
        self._by = by
        outcome = self._carry_out(orders, amends, beside)
        if outcome.reply.tone in ("refused", "question") and outcome.reply.forgets is None:
            self.missed()
        return outcome._replace(reply=replace(outcome.reply, entry=self.game.snapshot.entry))

    def missed(self) -> None:
        """Notes that the table said something which the game did not take: "forget that" may well mean it."""
        self._missed_at = self.game.snapshot.entry

    def _carry_out(self, orders: Sequence[r.Order], amends: bool, beside: bool) -> Outcome:
        try:
            commands = tuple(order for order in orders if isinstance(order, c.Command))
            if commands:
                return self._play(commands, beside, amends=amends)
            request = orders[0]
            assert isinstance(request, r.Request)
            if self.game.snapshot.state.open_passage and not (beside or isinstance(request, _LEAVES_A_PASSAGE_OPEN)):
                self.write(j.Played((e.PassageClosed(),)))
            return self._grant(request, beside)
        except CompanionError as error:
            return refusal(str(error))

    def write(self, body: j.Body) -> None:
        self.game.write(body)
        self._follow()

    def _follow(self) -> None:
        if self._advice:
            self._advice.catch_up()

    def _play(
        self, commands: tuple[c.Command, ...], beside: bool, *, amends: bool = False, remind: bool = False
    ) -> Outcome:
        snapshot = self.game.snapshot
        before = state = snapshot.steps[-1].before if amends else snapshot.state
        events: list[e.Event] = []
        for command in commands:
            decided = decide(state, command, beside=beside)
            if not isinstance(decided, tuple):
                if before.open_passage and not (amends or beside or isinstance(command, c.Dictate)):
                    self.write(j.Played((e.PassageClosed(),)))
                if isinstance(decided, Refusal) and _is_for_a_secret(decided, state, command, beside):
                    return refusal(
                        "That does not fit what the GM knows, so nothing has changed. The GM's page has the secrets."
                    )
                return self._halted(decided, commands)
            events += decided
            state = applied(state, decided)
        self.write(j.Played(tuple(events), amends, self._by))
        if tells_a_secret(state, events):
            until = f' Writing it down, until "{state.setup.wake_word}, done".' * bool(
                state.open_passage and not beside
            )
            # Earlier replies may have told what has only now been made secret.
            late = isinstance(commands[0], c.Conceal)
            return Outcome(
                Reply(KEPT + until, gm_only=True, forgets=self.game.snapshot.entry if late else None), commands=commands
            )
        notes = [narrate(before, events), *self._warnings(events)]
        notes += self._for_the_record(before, events)
        if remind or any(isinstance(event, e.TurnEnded) for event in events):
            notes.append(advising.reminder(self.game.snapshot, since=0 if remind else before.turn))
        return Outcome(Reply(" ".join(note for note in notes if note)), commands=commands)

    def _for_the_record(self, before: State, events: list[e.Event]) -> list[str]:
        """The facts of a story that has just ended, and the questions that an era leaves. Neither awaits an answer."""
        snapshot, wake_word = self.game.snapshot, before.setup.wake_word
        offered = (offer_from(snapshot, source) for source in stories_ended(before, events)[-1:])
        notes = [offer_line(offer, wake_word) for offer in offered if offer]
        if len(snapshot.state.closed_eras) > len(before.closed_eras):
            notes.append(loose_ends_line(loose_ends(without_secrets(snapshot).state), wake_word))
        return notes

    def _resolved(self, found: resolving.Resolved, beside: bool, *, amends: bool = False) -> Outcome:
        return refusal(found) if isinstance(found, str) else self._play(found, beside, amends=amends)

    def _halted(self, halt: Refusal | Question, commands: tuple[c.Command, ...]) -> Outcome:
        if isinstance(halt, Question):
            return Outcome(Reply(halt.text, "question"), halt, commands)
        self._last_refusal.keep(commands[0] if halt.overridable and isinstance(commands[0], c.Create) else None)
        return refusal(f"Refused{f' ({halt.rule})' if halt.rule[-1].isdigit() else ''}: {halt.text}")

    def _warnings(self, events: list[e.Event]) -> list[str]:
        names = [event.thing.name for event in events if isinstance(event, e.ThingMade) and event.thing.named]
        names += [event.name for event in events if isinstance(event, e.Renamed)]
        names += [event.seat.name for event in events if isinstance(event, e.GodJoined)]
        names += [event.deity.name for event in events if isinstance(event, e.DeityBorn)]
        state = self.game.snapshot.state
        secret = {thing.name for thing in state.things if "thing" in thing.secrets} if state.has_secrets else set()
        twins = ((name, twin) for name in names if (twin := self.lexicon.sounds_like(name)) not in secret)
        return [f"Careful: {name} sounds like {twin}, so I will ask which is meant." for name, twin in twins if twin]

    def _grant(self, request: r.Request, beside: bool) -> Outcome:
        asks = isinstance(request, r.Ask) and request.topic == "suggestions"
        if self._advice and (asks or isinstance(request, r.Accept | r.Dismiss)):
            self._advice.settle()
        snapshot = self.game.snapshot
        match request:
            case r.Undo():
                if not snapshot.steps:
                    return refusal("There is nothing to undo.")
                self.write(j.Undone(beside and bool(snapshot.state.open_passage)))
                step = to_undo(snapshot, beside)
                told = narrate_undo(step.before, step.events, snapshot.state)
                return Outcome(_unless_secret(Reply(told), "Undone", step, snapshot.state))
            case r.Redo():
                if not snapshot.undone:
                    return refusal("There is nothing to redo. It works straight after an undo.")
                self.write(j.Redone())
                step = self.game.snapshot.steps[-1]
                reply = Reply(f"Redone: {narrate(snapshot.state, step.events)}")
                return Outcome(_unless_secret(reply, "Redone", step, self.game.snapshot.state))
            case r.TakeBack():
                bodies, reply = take_back(snapshot, request)
                for body in bodies:
                    self.write(body)
                if bodies:
                    reply = _unless_secret(reply, "Taken back", snapshot.steps[request.step], snapshot.state)
                return Outcome(reply)
            case r.Amend():
                found, amends = resolving.amendment(snapshot, request, self._by)
                return self._resolved(found, beside, amends=amends)
            case r.TakeFacts():
                return self._resolved(resolving.facts_taken(snapshot, request), beside)
            case r.KeepSecret():
                return self._resolved(resolving.concealment(snapshot, request, self._by), beside)
            case r.Reveal():
                return self._resolved(resolving.revelation(snapshot, request), beside)
            case r.Override():
                command = self._last_refusal.overridden()
                text = "There is no refusal to override. The GM can override only what a purchase needs (C15)."
                return self._play((command,), beside) if command else refusal(text)
            case r.Accept() | r.Dismiss():
                resolved = advising.resolve(snapshot, request)
                outcome = (
                    Outcome(resolved)
                    if isinstance(resolved, Reply)
                    else self._play(resolved if isinstance(resolved, tuple) else (resolved,), beside, remind=True)
                )
                # A refusal names what was suggested, which the table may not have been shown.
                return outcome._replace(reply=replace(outcome.reply, gm_only=outcome.reply.tone == "refused"))
            case r.RewriteChronicle(restore=True) if self._advice:
                return Outcome(self._advice.restore(request.era, request.version))
            case r.RewriteChronicle() | r.EditChronicle():
                return Outcome(self._advice.mend(request)) if self._advice else refusal("Mend chronicles at the table.")
            case r.Ask():
                self.missed()
                return Outcome(self._answer(request))
            case r.Forget():
                return self._forget(request, beside)
            case r.ForgetName():
                return self._forget_name(request)
            case r.ForgetVoice():
                return Outcome(forgetting.forget_voices(self.game.folder, snapshot.state, request.whose))
            case r.Listen():
                return Outcome(Reply(self._listen() if request.on else self._stop_listening(beside)))
        return self._mark(request)

    def _answer(self, ask: r.Ask) -> Reply:
        snapshot = self.game.snapshot
        if ask.god is not None and not 0 <= ask.god < len(snapshot.state.gods):
            return Reply("There is no such god.", "refused")
        if ask.topic == "suggestions":
            return Reply(advising.suggestions_line(snapshot), "answer", gm_only=True)
        if "offers" in (ask.topic, ask.aspect):
            offer, wake_word = latest_offer(snapshot), snapshot.state.setup.wake_word
            return Reply(offer_line(offer, wake_word, most=30) if offer else "Nothing is on offer.", "answer")
        if ask.topic == "tokens":
            return Reply(
                f"The LLM has used {self._advice.tokens if self._advice else 0:,} tokens in this game.", "answer"
            )
        return Reply((lore.answer if ask.topic in r.LORE_TOPICS else answer)(without_secrets(snapshot), ask), "answer")

    def _forget(self, request: r.Forget, beside: bool) -> Outcome:
        """An open passage stays open. Its teller means its words, though a move was made beside it since."""
        self._last_refusal.keep(None)
        passage, entry = self.game.snapshot.state.open_passage, self.game.snapshot.entry
        sort = request.sort or (passage.kind if passage and passage.text and not beside else "")
        erasure = self.game.last_words(request.scope, sort)
        if not erasure:
            return Outcome(forgetting.nothing_to_forget(request, entry))
        telling = bool(passage)
        if forgetting.must_ask(request, erasure, telling=telling, missed=self._missed_at >= erasure.last):
            return Outcome(forgetting.asking_first(erasure, entry), confirm=replace(request, confirmed=erasure.last))
        self.game.erase(erasure)
        self.erasures += 1
        self._follow()
        return Outcome(forgetting.forgotten(erasure, telling=telling and not self.game.snapshot.margins.paused))

    def _forget_name(self, request: r.ForgetName) -> Outcome:
        self._last_refusal.keep(None)
        snapshot = self.game.snapshot
        if not (name := forgetting.name_meant(snapshot, request)):
            return Outcome(Reply("The game holds no such name.", "refused", forgets=snapshot.entry + 1))
        if not request.confirmed:
            text = f'Erase the name {name} for good, wherever it is written? Say "yes" or "no".'
            return Outcome(Reply(text, "question"), confirm=r.ForgetName(name, confirmed=True))
        self.game.erase_name(name, stand_in := forgetting.stand_in(snapshot))
        self.erasures += 1
        self._follow()
        return Outcome(
            Reply(f'Forgotten: the name is erased, and "{stand_in}" stands for it until you rename that.', forgets=0)
        )

    def _listen(self) -> str:
        if not self.game.snapshot.margins.listening:
            self.write(j.Marked(listening=True))
        self._deaf_unsaved = False
        return "Listening."

    def _stop_listening(self, beside: bool) -> str:
        """It works even on a full disk. Beside an open passage, it pauses that."""
        state, self._deaf_unsaved = self.game.snapshot.state, True
        text = f'Not listening, until "{state.setup.wake_word}, start listening".'
        try:
            if state.open_passage and not beside:
                self.write(j.Played((e.PassageClosed(),)))
            self.write(j.Marked(listening=False, paused=True if state.open_passage and beside else None))
        except CompanionError as error:
            return f"{text} That holds only until a restart: {str(error).partition('. ')[0]}."
        return text

    def _mark(self, request: r.Request) -> Outcome:
        state = self.game.snapshot.state
        body: j.Body
        match request:
            case r.GoOn() if state.open_passage:
                body, text = j.Marked(paused=False), "Go on: writing it down."
            case r.TakeGo() if 0 <= request.god < len(state.gods):
                body, text = j.Marked(speaker=request.god), f'{state.gods[request.god].name}\'s go: "I" is that god.'
            case r.LearnSound() if len(request.name + request.sound) <= 2 * LONGEST_NAME:
                body, text = (
                    j.SoundLearnt(request.name, request.sound),
                    f'{request.name} sounds like "{request.sound}".',
                )
            case r.ShowSuggestions():
                body = j.Marked(suggestions_shown=request.shown)
                text = f"The suggestions are {'shown on' if request.shown else 'kept off'} the table's screen."
            case r.SetTone() if len(request.tone) <= LONGEST_NAME:
                body, text = j.Marked(tone=request.tone), f"The tone of chronicles: {request.tone}."
                if not plain_tone(request.tone):
                    text += f" Only an LLM can write so: without one the tones are {listed(tone_names())}."
            case r.EveryoneTells():
                body = j.Marked(everyone_tells=request.on, paused=False)
                text = "Every voice is written down, until this is done." if request.on else "Only the teller's voice."
            case r.GmVoice(on=True) if not state.setup.gm:
                return refusal("This table has no GM: the players vote.")
            case r.GmVoice():
                body = j.Marked(gm_voice=request.on)
                text = "{} voice gives awards and ends turns.".format("Only the GM's" if request.on else "Any")
            case r.GoOn():
                return refusal(f'Nothing is paused. Say "{state.gods[0].name} tells a myth" to begin one.')
            case _:
                return refusal(f"That names no god here, or is over {LONGEST_NAME} characters.")
        self.write(body)
        return Outcome(Reply(capital(text)))
