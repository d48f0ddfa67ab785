"""Resumes a game whose record has gaps: checks that an event can come next, and adds what must have come first.

A new kind of event needs nothing here. It fits wherever its ids are held and its effect can be applied.
"""

from functools import singledispatch

from msgspec.structs import astuple

from companion.english.wording import counted, name_key
from companion.rules import events as e
from companion.rules.commands import REPAIRED
from companion.rules.decide.draft import Draft
from companion.rules.decide.rolls import next_era_roll, settle
from companion.rules.decide.turns import end_turn
from companion.rules.limits import MEDDLERS_EACH
from companion.rules.pieces import Passage, Piece
from companion.rules.state import State

_LONGEST_BRIDGE = 1_000  # turns or eras
_INCIDENTAL = (
    e.PassageClosed | e.RollSettled | e.RollCancelled | e.Twisted | e.FateMet | e.AwardWithdrawn | e.Judged
    | e.VoteCast | e.VoteClosed
)  # fmt: skip
_ENDS_A_ROLL = e.ThingMade | e.RollCalled | e.TurnEnded | e.GameEnded | e.PhaseBegan | e.EraBegan


class LostError(LookupError):
    """An event needs something that the game does not hold."""


def is_incidental(event: e.Event) -> bool:
    """Whether a command does this by the way, and can be kept without it."""
    return isinstance(event, _INCIDENTAL) or (isinstance(event, e.ThingMade) and event.thing.foretold_by is not None)


class Resumption(Draft):
    """One command after a gap. ``made_good`` tells of what was added because a lost entry must have done it.

    ``cut_off`` says that the gap came during the open passage, and so may hold its end.
    """

    def __init__(self, state: State, *, cut_off: bool = False) -> None:
        super().__init__(state)
        self.made_good: list[str] = []
        self._cut_off = cut_off

    def stand_in_for(self, event: e.Event) -> tuple[str, int] | None:
        """Adds a piece in place of one that the event lacks, if it can. Gives the kind and the id that was lacking."""
        if not isinstance(event, e.WordsAdded):
            return None
        self._close_passage()
        self.add(e.PassageOpened(Passage(len(self.state.passages), "note", self.state.era, self.state.turn)))
        self.made_good.append("a passage whose beginning is lost is kept as a note")
        return "passage", event.passage

    def lead_up_to(self, event: e.Event) -> None:
        """Ends the passage, roll, fight, turns and eras that the event shows to be over."""
        cut_off, self._cut_off = self._cut_off, False
        if isinstance(event, e.PassageOpened) or (cut_off and not isinstance(event, e.WordsAdded | e.PassageClosed)):
            self._close_passage()
        if isinstance(event, _ENDS_A_ROLL):
            self._close_roll()
        if isinstance(event, _ENDS_A_ROLL | e.FightBegan) and self.state.open_fight:
            self.add(e.FightCancelled())
            self.made_good.append("a fight whose dice are lost was cancelled")
        piece = next((part for part in astuple(event) if isinstance(part, Piece)), None)
        turn, era = getattr(piece, "turn", 0) - isinstance(event, e.DeityBorn), getattr(piece, "era", 0)
        if max(turn - self.state.turn, era - self.state.era) > _LONGEST_BRIDGE:
            raise LostError("turn")
        while self.state.turn < turn and not self.state.over:
            self._close_roll()
            self.made_good.append(f"turn {self.state.turn} was ended")
            end_turn(self)
        while self.state.era < era:
            self._close_roll()
            self.made_good.append(f"era {self.state.era} was ended")
            self.add(e.EraBegan())
        if isinstance(event, e.RollCalled) and event.roll.ends_era and self.state.phase != "era rolls":
            self.add(e.PhaseBegan("era rolls"))

    def _close_passage(self) -> None:
        if self.state.open_passage:
            self.add(e.PassageClosed())

    def _close_roll(self) -> None:
        if not (roll := self.state.open_roll):
            return
        if roll.winner:
            settle(self, go_round=False)
        else:
            self.add(e.RollCancelled())
        done = "settled" if roll.winner else "cancelled, as its dice are lost"
        self.made_good.append(f"{self.state.gods[roll.god].name}'s roll was {done}")

    def balance(self) -> None:
        """Adds the events that leave no god in debt and every Meddler somewhere (S22)."""
        for god in self.state.gods:
            if god.points < 0:
                self.add(e.BalanceCorrected(god.id, -god.points, REPAIRED))
                self.made_good.append(f"{god.name} was given the {counted(-god.points, 'point')} that it spent next")
        state = self.state
        in_play = sum(len(god.meddlers) for god in state.gods) + len(state.open_prophecies())
        if state.setup.has_shadows and in_play != MEDDLERS_EACH * len(state.gods):
            raise LostError("S22")

    def finish(self) -> None:
        """An era's round of rolls always has one open."""
        if self.state.phase == "era rolls" and not self.state.open_roll:
            self._close_passage()
            next_era_roll(self)


@singledispatch
def fits(event: object, state: State) -> bool:
    """Whether an event whose ids are all held can come next. Register one whose effect would otherwise do harm."""
    return True


@fits.register
def _made(event: e.ThingMade | e.EntryMade, state: State) -> bool:
    thing = event.thing
    if thing.foretold_by is not None:
        foretelling = state.rolls[thing.foretold_by]
        return foretelling.settled and foretelling.prophet in state.gods[thing.maker.id].meddlers
    in_time = thing.is_entry or (thing.turn == state.turn and not state.over)
    return in_time and state.thing_ids.get(name_key(thing.name)) in (None, thing.was_entry)


@fits.register
def _awarded(event: e.Awarded, state: State) -> bool:
    others = state.awards_of(state.gods[event.award.god], event.award.turn)
    return event.award.source != "rest" or not any(award.source == "rest" for award in others)


@fits.register
def _withdrawn(event: e.ThingWithdrawn | e.AwardWithdrawn, state: State) -> bool:
    piece = state.things[event.thing] if isinstance(event, e.ThingWithdrawn) else state.awards[event.award]
    return not piece.withdrawn


@fits.register
def _twisted(event: e.Twisted, state: State) -> bool:
    return state.rolls[event.roll].settled


@fits.register
def _called(event: e.RollCalled, state: State) -> bool:
    return not state.open_roll and event.roll.prophet in (None, *state.gods[event.roll.god].meddlers)


@fits.register
def _in_a_fight(event: e.FightThrown | e.FightDecided | e.FightCancelled, state: State) -> bool:
    return bool(state.open_fight)


@fits.register
def _in_a_passage(event: e.WordsAdded | e.PassageClosed, state: State) -> bool:
    passage = state.open_passage
    return passage is not None and (isinstance(event, e.PassageClosed) or event.passage == passage.id)


@fits.register
def _in_a_vote(event: e.VoteCast | e.VoteClosed, state: State) -> bool:
    return bool(state.vote)


@fits.register
def _ended(event: e.TurnEnded | e.GameEnded, state: State) -> bool:
    return not state.over


@fits.register
def _in_a_roll(
    event: e.RollAimed | e.ProphetNamed | e.HelpersSet | e.DieFell | e.Meddled | e.RollSettled | e.RollCancelled,
    state: State,
) -> bool:
    if not (roll := state.open_roll):
        return False
    match event:
        case e.DieFell(side):
            return side in roll.dice_awaited
        case e.Meddled(god, meddler):
            return bool(roll.winner) and god != roll.god and meddler in state.gods[god].meddlers
        case e.ProphetNamed(meddler):
            return roll.prophet is not None and meddler in state.gods[roll.god].meddlers
        case e.RollSettled():
            return bool(roll.winner)
        case e.RollCancelled():
            return True
    return not roll.fallen
