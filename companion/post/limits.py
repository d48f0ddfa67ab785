"""What a player's post may do. At a table the others would object; by post, nobody is there to."""

from collections.abc import Callable, Sequence

from companion import requests as r
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.history import NewEntry
from companion.rules.state import State
from companion.session.clerk import Clerk, Outcome, refusal
from companion.store.game import Game
from companion.store.snapshot import to_undo

# These move no god and no point. History is everyone's to write (B8).
_ANYONES = (
    c.Dictate | c.Done | c.Propose | c.Enter | c.Relate | c.Unrelate | c.PassYears | c.DismissNames
    | r.Ask | r.TakeGo | r.GoOn | r.LearnSound
)  # fmt: skip
_NOT_THEIRS = "A player's post moves only that player's god. Awards, balances and endings are for the GM's post."
_NOT_THEIR_STEP = (
    'The last step is not from this player\'s posts, so it stays. Name what to take back: "undo my purchase".'
)


class PlayersClerk(Clerk):
    """Carries out only the orders that are this player's to give.

    ``gods`` are the player's, and ``wrote`` says whether a journal entry came from one of the player's posts.
    With no GM anyone may give any order, since the table votes on it, but still not undo another's step.
    """

    def __init__(self, game: Game, gods: set[int], wrote: Callable[[int], bool]) -> None:
        super().__init__(game, None)
        self._gods, self._wrote = gods, wrote

    def carry_out(
        self, orders: Sequence[r.Order], *, amends: bool = False, beside: bool = False, by: str = ""
    ) -> Outcome:
        state = self.game.snapshot.state
        if not all(map(self._wrote, self._entries_reworked(orders[0], amends))):
            return refusal(_NOT_THEIR_STEP)
        if state.setup.gm and not all(_Rights(state, self._gods).allow(order) for order in orders):
            return refusal(_NOT_THEIRS)
        return super().carry_out(orders, amends=amends, beside=beside, by=by)

    def _entries_reworked(self, order: r.Order, amends: bool) -> Sequence[int]:
        """The journal entries of the step that this would undo, redo or replace."""
        snapshot = self.game.snapshot
        if isinstance(order, r.Redo) and snapshot.undone:
            return [entry for entry, _ in snapshot.undone[-1]]
        if (amends or isinstance(order, r.Undo)) and snapshot.steps:
            step = to_undo(snapshot, beside=False)
            # A passage that the table left open is closed by whichever post comes next.
            return [entry for entry, event in step.numbered if not isinstance(event, e.PassageClosed)]
        return ()


class _Rights:
    """Which orders concern only these gods and what is theirs. An order that is not listed is the GM's."""

    def __init__(self, state: State, gods: set[int]) -> None:
        self._state, self._gods = state, gods

    def allow(self, order: r.Order) -> bool:
        match order:
            case c.Create():
                return self._is_maker(order.maker) and not order.override
            case c.Rest() | c.Decree() | c.Attack() | c.Challenge() | c.CallRoll() | c.Prophesy() | c.Meddle():
                return order.god in self._gods
            case c.Describe() | c.SetPresence():
                return order.god in self._gods
            case c.CastVotes():
                return self._gods.issuperset(order.ayes + order.noes)
            case c.Tell():
                tells = order.kind in ("origin", "deed", "note") or (order.kind == "myth" and order.god in self._gods)
                return tells and not order.secret and (order.replaces is None or self._told(order.replaces))
            case c.Reword() | c.ReplaceWords():
                return self._told(order.passage)
            case c.WithdrawPurchase() | c.WithdrawMyth():
                return order.god in self._gods if order.thing is None else self._made(order.thing)
            case c.Hand():
                return self._made(order.artefact) and not order.override
            case c.Clash():
                return all(map(self._made, order.attackers))
            case c.DescribeThing() | c.ClassEntry() | c.Pin():
                return self._made(order.thing) or self._is_history(order.thing)
            case c.DecideFate():
                return all(map(self._is_history, order.things))
            case c.Relate(kind="carries"):  # it counts in a fight
                return all(isinstance(x, NewEntry) or self._is_history(x.id) or self._made(x.id) for x in order.objects)
            case c.Fall() | c.Rise():
                return all(
                    isinstance(x, NewEntry) or (x.what == "thing" and self._is_history(x.id)) for x in order.things
                )
            case c.CorrectThing(maker=None, price=None):
                return self._is_history(order.thing) or (self._made(order.thing) and order.kind is None)
            case r.Amend(god=None):  # the clerk finds this player's own last step
                return True
            case c.Rename():
                return self._may_name(order)
            case c.Record():
                return not order.secret and all(map(self.allow, order.facts))
            case c.StateGoals(roll=int(roll)):
                return self._state.rolls[roll].god in self._gods
            case c.StateGoals() | c.AddToGoal() | c.AimRoll() | c.ChangeProphet():
                return not self._state.open_roll or self._state.open_roll.god in self._gods
            case c.Throw():
                return self._may_throw()
        return isinstance(order, _ANYONES | c.CorrectRelation | r.Undo | r.Redo)

    def _is_maker(self, maker: c.Maker) -> bool:
        if maker.role == "deity":
            return self._state.deities[maker.id].god in self._gods
        return maker.role in ("god", "shadow") and maker.id in self._gods

    def _made(self, thing: int) -> bool:
        return self._is_maker(self._state.things[thing].maker)

    def _is_history(self, thing: int) -> bool:
        """Whether it is an entry, or one that the same line is about to make."""
        return thing >= len(self._state.things) or self._state.things[thing].is_entry

    def _told(self, passage: int) -> bool:
        return self._state.passages[passage].god in self._gods

    def _may_name(self, rename: c.Rename) -> bool:
        state = self._state
        match rename.what:
            case "thing":
                return self._made(rename.id) or self._is_history(rename.id)
            case "deity":
                return state.deities[rename.id].god in self._gods
            case "meddler":
                return any(rename.id in state.gods[god].meddlers for god in self._gods)
        return rename.id in self._gods

    def _may_throw(self) -> bool:
        """The roller and the last to meddle throw a roll's dice, and either side a fight's."""
        if roll := self._state.open_roll:
            return not self._gods.isdisjoint([roll.god, *(meddling.god for meddling in roll.meddlings[-1:])])
        if fight := self._state.open_fight:
            fighters = fight.attackers + fight.defenders
            return any(each.id in self._gods if each.what == "god" else self._made(each.id) for each in fighters)
        return True
