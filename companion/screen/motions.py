"""With no GM, History's "Take back" is put to the table's vote, as the typed command is (C6)."""

from companion.errors import CompanionError
from companion.requests import Order, TakeBack
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.state import State
from companion.store.snapshot import Snapshot, taken_back


def as_motion(snapshot: Snapshot, order: Order) -> Order:
    """The command that takes the step back by a vote, or else ``order`` as it is.

    A vote is on one command, so a step of several awards needs a tap for each.
    """
    state, steps = snapshot.state, snapshot.steps
    if state.setup.gm or not isinstance(order, TakeBack) or not 0 <= order.step < len(steps):
        return order
    step = steps[order.step]
    if step.entries[0] != order.entry or order.step in taken_back(snapshot):
        return order
    if motion := next(filter(None, (_undoing(event, step.before, state) for event in step.events)), None):
        return motion
    if order.step < len(steps) - 1 and any(isinstance(event, e.VoteClosed) for event in step.events):
        raise CompanionError("The table voted on that, so one tap cannot take it back. Say the correction, and vote.")
    return order


def _undoing(event: e.Event, before: State, now: State) -> c.Command | None:
    match event:
        case e.ThingMade(thing) if thing.foretold_by is None and not now.things[thing.id].withdrawn:
            own = [other for other in now.world() if other.maker == thing.maker and other.cost]
            together = [other for other in own if other.purchase == thing.purchase]
            whole = thing.maker.role == "god" and len(together) > 1 and own[-1] in together
            return c.WithdrawPurchase(god=thing.maker.id) if whole else c.WithdrawPurchase(thing=thing.id)
        case e.Awarded(award) if award.source == "gm" and not now.awards[award.id].withdrawn:
            return c.WithdrawAward(award.god, award.kind, award.turn)
        case e.WordsAdded(passage=id) if (myth := now.passages[id]).kind == "myth" and myth.text and not myth.open:
            motion = c.WithdrawMyth(myth.god, next(iter(myth.things), None))
            for later in now.passages[id + 1 :]:
                if (
                    later.text
                    and (later.kind, later.god) == ("myth", myth.god)
                    and motion.thing in (None, *later.things)
                ):
                    raise CompanionError(
                        "The table votes on a god's latest myth first. Take that one back, or correct this."
                    )
            return motion
        case e.BalanceCorrected(god, change):
            return c.CorrectBalance(god, -change, relative=True, reason=c.UNEXPLAINED)
        case e.PriceCorrected(thing):
            return c.CorrectPrice(thing, before.things[thing].cost, c.UNEXPLAINED)
    return None
