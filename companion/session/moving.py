"""Makes the moves of one utterance, in order: each is resolved, carried out as its own step, and replied to."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion import nlu
from companion import requests as r
from companion.english.wording import capital, listed
from companion.moment import Reply
from companion.rules import commands as c
from companion.session.clerk import Clerk, Outcome, refusal
from companion.session.floor import Floor
from companion.session.offering import is_bound_to_be_refused, worded
from companion.session.questions import ANSWERING, DROPPED, Asked, Resumed, answered
from companion.session.speakers import needs_it_closed, seats_of
from companion.understand.decisions import Input

MOST_IN_A_LINE = 100  # moves
_OPENING = 6  # words of a myth, at least, in which its teller is looked for
_LONGEST_QUOTED = 60  # characters of a move that was left
# After a refusal these are left undone, as they would shut the door on the move that was refused.
_FINAL = ("end_turn", "end_era", "begin_era", "end_game", "settle", "undo")
_TOO_MANY = Reply(f"That line holds over {MOST_IN_A_LINE} commands. The rest were left out: say them again.", "refused")
_NOT_THE_GM = 'Only the GM gives awards and ends turns here. Type it, or say "anyone may give awards".'
_SOUNDS = {"voice": "Speaking.", "chimes": "Chimes only.", "none": 'Quiet, until "{}, speak up".'}


class Moving:
    """Makes the moves of one input.

    ``replies`` gathers what the table is told, and ``last`` holds the orders of the last move.
    """

    def __init__(self, clerk: Clerk, floor: Floor, given: Input, context: nlu.Context, heard: str = "") -> None:
        self.replies: list[Reply] = []
        self.last: tuple[r.Order, ...] = ()
        self.before = clerk.lexicon  # the game as the last move found it
        self._clerk, self._floor, self._given, self._context, self._heard = clerk, floor, given, context, heard
        self._dialogue = floor.dialogues[given.actor]

    def make(self, frames: Sequence[nlu.Frame], replaced: nlu.Lexicon | None = None, *, called: bool = True) -> None:
        """Makes the moves, as far as one that needs an answer. The others wait behind that, and the reply says so.

        With ``replaced``, the game before the last step, the first move takes that step's place.
        """
        waiting, refused = list(frames), False
        for count in range(MOST_IN_A_LINE):
            if not waiting:
                return
            frame, asked = waiting.pop(0), self._floor.dialogues.asking(self._given).asked
            is_overheard = frame.variant == "secret" and self._given.source == "voice"
            self._heard = "" if is_overheard else frame.words  # a reply shows its move, and no talk or spoken secret
            if refused and (frame.intent in _FINAL or frame.opens_a_passage):
                self._tell(Reply(f"Left undone: {_quoted([frame, *waiting])}.", "notice"))
                self._heed_privacy(waiting)
                return
            reply: Reply | None
            if asked and asked.is_answered_by(frame):
                resumed = self._answer(asked, frame, called=called)
                if not resumed:
                    continue
                replaced, waiting = resumed.asked.replaced if resumed.asked else None, [*resumed.frames, *waiting]
                if not resumed.orders:
                    continue
                reply = self.carry_out(self._dialogue.respelt(resumed.orders), (frame, *waiting), replaced)
            else:
                reply = self._move(frame, waiting, replaced, goes_on=count > 0)
            if reply and reply.tone == "question":
                self._heed_privacy(waiting)
                return
            replaced, refused = None, refused or bool(reply and reply.tone == "refused" and len(frames) < 10)
        if waiting:
            self._tell(_TOO_MANY)

    def offer(self, frames: Sequence[nlu.Frame], replaced: nlu.Lexicon | None = None, *, called: bool = True) -> None:
        """Asks whether some moves were meant. One that lacks a part is asked for that, which settles it too."""
        open_question = self._floor.dialogues.asking(self._given)
        about = open_question.asked and (open_question.asked.about or open_question.asked)
        about = about if about and about.is_answered_by(frames[0]) else None
        moves = [frame for frame in frames if frame.intent != nlu.DICTATE]
        if frames[0].intent == nlu.DICTATE and self._context.dictating:
            self.make(frames[:1])
            frames = frames[1:]
        if about and not called and answered(about, frames[0], self._context) is None:
            return  # it gives nothing that was asked for, so it is talk
        context = self._context._replace(lexicon=replaced or self._clerk.lexicon)
        first = None if moves[0].intent in ANSWERING else nlu.resolve(moves[0], context)
        if isinstance(first, nlu.Lacking) and not moves[0].slots:
            self.not_understood()
            return
        if isinstance(first, nlu.Lacking) or any(frame.intent == "forget" for frame in moves):
            self.make([_as_a_guess(frame) for frame in frames], replaced)
            return
        if isinstance(first, nlu.Problem) or (not about and first is None):
            self.not_understood()
            return
        if called and not replaced and is_bound_to_be_refused(moves, context):
            self.make(moves)
            return
        words = list(worded(moves, context))
        is_brief = not self._is_called(moves[0]) and moves[0].intent != "goals"
        text = f"{capital(listed(words))}?" if is_brief else f'Did you mean "{listed(words)}"?'
        open_question.asked = None
        self._ask(Asked(text, self._floor.now, frames=tuple(frames), about=about, replaced=replaced), guess=words[0])

    def not_understood(self) -> None:
        """Says that a call held no move. Any question stays open."""
        self._clerk.missed()
        woken = nlu.waking(self._heard, self._context.wake_word)
        words = (woken.command if woken else self._heard)[:300].rstrip(".")
        near = nlu.nearest_phrase(words, self._context.state)
        text = f'Not understood: "{words}". ' + (f'The nearest phrase is "{near}".' if near else "Nothing has changed.")
        self._tell(Reply(text, "refused", understood=False, guess=near))

    def dictate(self, text: str) -> None:
        """Adds words to the open passage. A myth's first words may show that its teller was guessed wrongly."""
        floor, state = self._floor, self._clerk.game.snapshot.state
        floor.last_words, floor.page_tells = floor.now, self._given.source == "page"
        floor.speakers.told(state, self._given.actor)
        orders = nlu.resolve(nlu.Frame(nlu.DICTATE).answered("text", text), self._context)
        assert isinstance(orders, tuple) and isinstance(orders[0], c.Dictate)
        if floor.teller_is_a_guess:
            self._settle_the_teller(orders[0].text)
        reply = self._clerk.carry_out(orders, by=self._context.by).reply
        if reply.tone == "refused":
            self._tell(reply)

    def _settle_the_teller(self, words: str) -> None:
        context = self._context._replace(lexicon=self._clerk.lexicon)
        myth = context.state.open_passage
        opening = f"{myth.text if myth else ''} {words}"
        orders = nlu.retold(opening, context)
        self._floor.teller_is_a_guess = not orders and len(opening.split()) < _OPENING
        reply = self._clerk.carry_out(orders, amends=True, by=context.by).reply if orders else None
        if reply and reply.tone == "done":
            self._tell(replace(reply, tone="notice"))  # which is not spoken over the teller

    def carry_out(
        self, orders: tuple[r.Order, ...], frames: Sequence[nlu.Frame] = (), replaced: nlu.Lexicon | None = None
    ) -> Reply:
        """Gives one move's orders to the clerk. ``frames`` are it and those behind it, for any question."""
        floor, given = self._floor, self._given
        self.last, self.before, passage = (
            orders,
            replaced or self._clerk.lexicon,
            self._clerk.game.snapshot.state.open_passage,
        )
        floor.teller_is_a_guess = False
        if given.source != "page" or (self._dialogue.asked and not isinstance(orders[0], r.Ask)):
            self._dialogue.asked = None
        with floor.said.notices_last():
            outcome = self._outcome(orders, amends=replaced is not None)
            now_open = self._clerk.game.snapshot.state.open_passage
            if not (passage and now_open and passage.id == now_open.id):
                floor.page_tells, floor.last_words = bool(now_open) and given.source == "page", floor.now
                if now_open:
                    floor.speakers.opened(given)
                    floor.left_out.begin()
            if outcome.reply.tone == "done" and not isinstance(orders[0], r.Ask):
                floor.dialogues.move_on(forgetting=isinstance(orders[0], r.Forget | r.ForgetName))
            if outcome.question or outcome.confirm:
                asked = Asked(outcome.reply.text, floor.now, frames=tuple(frames), replaced=replaced)
                asked = asked._replace(question=outcome.question, commands=outcome.commands, confirm=outcome.confirm)
                return self._ask(asked, reply=outcome.reply)
            return self._tell(outcome.reply)

    def _move(
        self, frame: nlu.Frame, waiting: list[nlu.Frame], replaced: nlu.Lexicon | None, *, goes_on: bool
    ) -> Reply | None:
        context = self._context._replace(lexicon=replaced or self._clerk.lexicon, goes_on=goes_on)
        if frame.intent == nlu.DICTATE:
            self.dictate(frame.get("text"))
            return None
        open_question = self._floor.dialogues.asking(self._given).asked
        if open_question and (frame.intent, frame.variant) == ("ask", "waiting"):
            return self._ask(open_question._replace(at=self._floor.now))
        meant = _with_no_question(frame, context) if frame.intent in ANSWERING else nlu.resolve(frame, context)
        if isinstance(meant, nlu.Lacking):
            return self._ask(
                Asked(meant.text, self._floor.now, frames=(frame, *waiting), lacking=meant, replaced=replaced)
            )
        if isinstance(meant, nlu.Problem):
            self._clerk.missed()
            self._dialogue.asked = None
            return self._tell(Reply(meant.text, "refused"))
        reply = self.carry_out(self._dialogue.respelt(meant) if replaced else meant, (frame, *waiting), replaced)
        self._floor.teller_is_a_guess = reply.tone == "done" and nlu.guesses_its_teller(frame, context)
        return reply

    def _answer(self, asked: Asked, answer: nlu.Frame, *, called: bool) -> Resumed | None:
        """An answer that gives nothing wanted is talk, unless the companion was called."""
        resumed = answered(asked, answer, self._context)
        if resumed is None:
            if called:
                self._ask(asked._replace(at=self._floor.now))
            return None
        self._floor.dialogues.asking(self._given).asked = None
        if isinstance(resumed, nlu.Problem):
            self._tell(Reply(resumed.text, "refused"))
            return None
        if resumed.heard and self._context.medium != "typed" and not resumed.heard[1].islower():
            self._clerk.carry_out([r.LearnSound(*resumed.heard)], beside=True)
        return resumed

    def _outcome(self, orders: tuple[r.Order, ...], *, amends: bool) -> Outcome:
        floor, given, snapshot = self._floor, self._given, self._clerk.game.snapshot
        first, restored = orders[0], floor.left_out.restored(snapshot.state)
        if isinstance(first, r.SetSound):
            floor.sound = first.mode
            return Outcome(Reply(_SOUNDS[first.mode].format(snapshot.state.setup.wake_word)))
        if isinstance(first, r.Redo) and restored:
            return self._put_back(restored)
        if not (snapshot.state.open_passage or isinstance(first, r.Ask)) or isinstance(first, r.Forget):
            floor.left_out.drop()
        if floor.speakers.usurps(snapshot, given, orders):
            return refusal(_NOT_THE_GM)
        if first == r.ForgetVoice("mine"):
            orders = (r.ForgetVoice(next(iter(seats_of(snapshot.state, given.actor)), "mine")),)
        telling = bool(snapshot.state.open_passage) and not snapshot.margins.paused and self._clerk.listening
        aside = telling and floor.speakers.interrupts(snapshot, given) and not needs_it_closed(snapshot.state, first)
        return self._clerk.carry_out(orders, amends=amends, beside=aside or given.source == "page", by=self._context.by)

    def _put_back(self, commands: tuple[c.Command, ...]) -> Outcome:
        was_open = self._clerk.game.snapshot.state.open_passage
        outcome = self._clerk.carry_out(commands, by=self._context.by)
        if outcome.reply.tone == "refused":
            return outcome
        self._floor.left_out.drop()
        if was_open and self._clerk.game.snapshot.state.open_passage:
            self._clerk.carry_out([r.EveryoneTells()])
            return Outcome(replace(outcome.reply, text="Put back. Every voice is written down, until this is done."))
        return Outcome(replace(outcome.reply, text="Put back, in its place."))

    def _heed_privacy(self, waiting: Sequence[nlu.Frame]) -> None:
        """A request to forget, or to stop listening, never waits behind a question."""
        self.make([frame for frame in waiting if frame.asks_for_privacy])

    def _is_called(self, frame: nlu.Frame) -> bool:
        return frame.intent not in (*ANSWERING, "dice", "goals")

    def _ask(self, asked: Asked, *, reply: Reply | None = None, guess: str = "") -> Reply:
        behind = [frame for frame in asked.frames[1:] if not (asked.is_a_guess or frame.asks_for_privacy)]
        text = asked.text + (f" After that: {_quoted(behind)}." if behind else "")
        self._dialogue.asked, self._dialogue.at = asked._replace(source=self._given.source), self._floor.now
        self._clerk.missed()
        return self._tell(replace(reply or Reply(text, "question", guess=guess), text=text))

    def _tell(self, reply: Reply) -> Reply:
        floor = self._floor
        if self._given.source != "page":
            floor.at_once, floor.last_words, self._dialogue.undisturbed = True, floor.now, True
        told = floor.said.add(replace(reply, heard=self._heard, source=self._given.source))
        self.replies.append(told)
        return told


def _with_no_question(frame: nlu.Frame, context: nlu.Context) -> tuple[r.Order, ...] | nlu.Problem | nlu.Lacking:
    """A yes or no is for the facts on offer, and a bare price puts the last one right."""
    if frame.intent in ("yes", "no"):
        return (r.TakeFacts(declined=frame.intent == "no"),)
    if frame.intent == "price":
        return nlu.resolve(nlu.Frame("amend").answered("points", frame.get("price")), context)
    return DROPPED if frame.intent == "never_mind" else nlu.Problem("No question is waiting.")


def _as_a_guess(frame: nlu.Frame) -> nlu.Frame:
    """Words are erased at once only on a plain request that was surely heard."""
    return frame._replace(slots=tuple(slot for slot in frame.slots if slot.label != "plain"))


def _quoted(frames: Sequence[nlu.Frame]) -> str:
    moves = (frame.words.rstrip(".") for frame in frames if frame.intent != nlu.DICTATE)
    return listed(f"“{words[:_LONGEST_QUOTED]}”" for words in moves) or "the words that followed"
