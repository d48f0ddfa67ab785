"""Where each actor's exchange with the companion stands. Nothing here outlasts a restart."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from companion import nlu
from companion.requests import Order
from companion.rules.commands import Create
from companion.session.questions import Asked
from companion.store.snapshot import Snapshot
from companion.understand.decisions import Input

PATIENCE = 15.0  # seconds, after which a question or a speaker turn lapses
_SHORT_PAUSE = 3.0  # seconds within which speech may go on with a speaker turn
_MOVES_OUTLASTED = 2  # by a question, where there is no clock to let it lapse
_LONGEST_TURN = 80  # words that are read again with the next utterance


class Turn(NamedTuple):
    """A speaker turn that may go on. Its words are held in memory, and only until it lapses."""

    earlier: nlu.Earlier
    ended: float
    actor: str = ""
    orders: tuple[Order, ...] = ()  # that its last move gave
    step: tuple[int, ...] = ()  # the entries of the step that those made

    def after_talk(self, words: str, now: float) -> "Turn | None":
        text = f"{self.earlier.text} {words}"
        earlier = self.earlier._replace(text=text, held=False)
        return self._replace(earlier=earlier, ended=now) if len(text.split()) <= _LONGEST_TURN else None


@dataclass
class Dialogue:
    asked: Asked | None = None
    undisturbed: bool = False  # this actor has said nothing since the question
    turn: Turn | None = None
    at: float = 0.0  # when this actor last spoke to the companion
    spellings: dict[str, str] = field(default_factory=dict)  # better ones, for the new names in the last command

    def respelt(self, orders: tuple[Order, ...]) -> tuple[Order, ...]:
        """Returns orders that complete a purchase, with its names as they have since been better heard."""
        return tuple(
            replace(order, names=tuple(self.spellings.get(name, name) for name in order.names))
            if isinstance(order, Create)
            else order
            for order in orders
        )


class Dialogues(defaultdict[str, Dialogue]):
    """Each actor's dialogue. The nameless one may be anyone's, as a voice can be known once and unsure next time."""

    def __init__(self) -> None:
        super().__init__(Dialogue)

    def lapse(self, now: float) -> None:
        """Drops what has waited too long. A typed question is there to be read, and lapses only for the ear."""
        for dialogue in self.values():
            asked, turn = dialogue.asked, dialogue.turn
            if asked and now - asked.at > PATIENCE:
                dialogue.asked = None if asked.source == "voice" else asked._replace(is_stale=True)
            if turn and now - turn.ended > PATIENCE:
                dialogue.turn = None

    def answered_until(self, now: float) -> None:
        """Notes that the companion is still speaking. Whoever called it waits for that, so their pause begins later."""
        for dialogue in self.values():
            if dialogue.turn and dialogue.turn.earlier.called:
                dialogue.turn = dialogue.turn._replace(ended=max(now, dialogue.turn.ended))

    def move_on(self, *, forgetting: bool) -> None:
        """Notes that a move was made. A spoken question outlasts only a few, and none outlasts a request to forget."""
        for dialogue in self.values():
            if asked := dialogue.asked:
                is_over = forgetting or (asked.source == "voice" and asked.passed_by >= _MOVES_OUTLASTED)
                dialogue.asked = None if is_over else asked._replace(passed_by=asked.passed_by + 1)

    def asking(self, given: Input) -> Dialogue:
        """Returns the one whose question an input would answer: its actor's own, or else the latest of anyone's."""

        def may_answer(dialogue: Dialogue) -> bool:
            asked = dialogue.asked
            if not asked or (asked.is_stale and given.source == "voice"):
                return False
            if asked.passed_by and given.actor and dialogue is not own:
                return False
            return asked.source != "page" or given.source == "page"

        own = self[given.actor]
        open_ones = [each for each in self.values() if may_answer(each)]
        return own if may_answer(own) else max(open_ones, key=lambda each: each.at, default=Dialogue())

    def turn_of(self, given: Input, snapshot: Snapshot) -> Turn | None:
        """Returns the speaker turn that an input may be more of, unless the game has moved on or it has lapsed."""
        turns = (each.turn for each in self.values() if each.turn)
        turn = max(
            (each for each in turns if "" in (each.actor, given.actor) or each.actor == given.actor),
            key=lambda each: each.ended,
            default=None,
        )
        if not turn or (turn.step and not (snapshot.steps and snapshot.steps[-1].entries == turn.step)):
            return None
        soon = given.times is not None and given.times[0] - turn.ended <= _SHORT_PAUSE
        if given.times and not (soon or turn.earlier.held):
            return None
        same_voice = bool(given.actor) and turn.actor == given.actor
        return turn._replace(earlier=turn.earlier._replace(same_voice=same_voice, soon=soon))

    def keep(self, given: Input, turn: Turn | None) -> None:
        """Makes this the only open speaker turn, since another voice ends one. Only a lone wake word outlasts that."""
        for actor, dialogue in self.items():
            is_anothers = "" not in (actor, given.actor) and actor != given.actor
            dialogue.turn = dialogue.turn if is_anothers and dialogue.turn and dialogue.turn.earlier.held else None
        self[given.actor].turn = turn
