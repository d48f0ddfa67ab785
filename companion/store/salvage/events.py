"""One command's events, followed in a game that has lost some of what came before them."""

from companion.rules import events as e
from companion.rules.decide.draft import Draft
from companion.rules.decide.rolls import next_era_roll, settle
from companion.rules.decide.turns import end_turn
from companion.rules.limits import MEDDLERS_EACH
from companion.rules.pieces import Passage
from companion.rules.state import State
from companion.rules.wording import counted, name_key
from companion.store.salvage.ids import Ids, LostError, newcomer

_LONGEST_BRIDGE = 1_000  # turns or eras
_IN_A_ROLL = e.RollAimed | e.ProphetNamed | e.HelpersSet | e.DieFell | e.Meddled | e.RollSettled | e.RollCancelled
# What a command does by the way. It is left out if it no longer applies, and the command is kept.
_INCIDENTAL = (
    e.PassageClosed | e.RollSettled | e.RollCancelled | e.Twisted | e.FateMet | e.AwardWithdrawn | e.Judged
    | e.VoteCast | e.VoteClosed
)  # fmt: skip
_ENDS_A_ROLL = e.ThingMade | e.RollCalled | e.TurnEnded | e.GameEnded | e.PhaseBegan | e.EraBegan


class Following(Draft):
    """``made_good`` tells of what was added because the events show that a lost entry must have done it."""

    def __init__(self, state: State, ids: Ids) -> None:
        super().__init__(state)
        self.ids = ids
        self.made_good: list[str] = []
        self.doubts = 0

    def follow(self, events: tuple[e.Event, ...]) -> None:
        """Raises ``LostError`` if they cannot be followed soundly."""
        for event in events:
            try:
                self._follow(event)
            except LostError:
                self.doubts += 1
                foretold = isinstance(event, e.ThingMade) and event.thing.foretold_by is not None
                if not isinstance(event, _INCIDENTAL) and not foretold:
                    raise
        self._cover_debts()
        state = self.state
        in_play = sum(len(god.meddlers) for god in state.gods) + len(state.open_prophecies())
        if state.setup.has_shadows and in_play != MEDDLERS_EACH * len(state.gods):
            raise LostError("S22")

    def _follow(self, event: e.Event) -> None:
        awards = len(self.state.awards)
        self._bridge(event)
        for added in range(awards, len(self.state.awards)):
            self.ids = self.ids.paired("award", -1, added)  # nothing old can mean these
        ids, entering = self.ids, newcomer(event)
        if entering:
            self.doubts += ids.surprise(self.state, *entering)
            ids = ids.entering(self.state, *entering)
        event = ids.renumbered(self.state, event, entering[0] if entering else None)
        if not _fits(self.state, event):
            raise LostError(type(event).__name__)
        self.ids = ids
        self.add(event)

    def _bridge(self, event: e.Event) -> None:
        if isinstance(event, e.WordsAdded) and self.ids.find(self.state, "passage", event.passage) is None:
            self._close_passage()
            state, self.ids = self.state, self.ids.entering(self.state, "passage", event.passage)
            self.add(e.PassageOpened(Passage(len(state.passages), "note", state.era, state.turn)))
            self.made_good.append("a passage whose beginning is lost is kept as a note")
        if not isinstance(event, e.WordsAdded | e.PassageClosed):
            self._close_passage()
        if isinstance(event, _ENDS_A_ROLL):
            self._close_roll()
        if isinstance(event, _ENDS_A_ROLL | e.FightBegan) and self.state.open_fight:
            self.add(e.FightCancelled())
            self.made_good.append("a fight whose dice are lost was cancelled")
        piece = next((getattr(event, name) for name in event.__struct_fields__), None)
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

    def _cover_debts(self) -> None:
        for god in self.state.gods:
            if god.points < 0:
                self.add(e.BalanceCorrected(god.id, -god.points, "the journal was repaired, and these were spent"))
                self.made_good.append(f"{god.name} was given the {counted(-god.points, 'point')} that it spent next")

    def finish(self) -> None:
        """An era's round of rolls always has one open."""
        if self.state.phase == "era rolls" and not self.state.open_roll:
            self._close_passage()
            next_era_roll(self)


def _fits(state: State, event: e.Event) -> bool:
    roll = state.open_roll
    if isinstance(event, _IN_A_ROLL):
        return _fits_the_roll(state, event)
    match event:
        case e.ThingMade(thing) if thing.foretold_by is not None:
            foretelling = state.rolls[thing.foretold_by]
            return foretelling.settled and foretelling.prophet in state.gods[thing.maker.id].meddlers
        case e.ThingMade(thing):
            return thing.turn == state.turn and not state.over and name_key(thing.name) not in state.thing_ids
        case e.Awarded(award):
            resting = award.source == "rest"
            return not resting or not any(
                a.source == "rest" for a in state.awards_of(state.gods[award.god], award.turn)
            )
        case e.ThingWithdrawn(id):
            return not state.things[id].withdrawn
        case e.AwardWithdrawn(id):
            return not state.awards[id].withdrawn
        case e.Twisted():
            return state.rolls[event.roll].settled
        case e.RollCalled(called):
            return not roll and called.prophet in (None, *state.gods[called.god].meddlers)
        case e.FightThrown() | e.FightDecided() | e.FightCancelled():
            return bool(state.open_fight)
        case e.WordsAdded() | e.PassageClosed():
            return bool(state.open_passage)
        case e.VoteCast() | e.VoteClosed():
            return bool(state.vote)
        case e.TurnEnded() | e.GameEnded():
            return not state.over
    return True


def _fits_the_roll(state: State, event: e.Event) -> bool:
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
