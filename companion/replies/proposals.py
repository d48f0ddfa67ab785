"""A move in plain words, for "did you mean". It is worded from the move, never from what was heard."""

import re
from collections.abc import Sequence

from companion import requests as r
from companion.english.numbers import in_words
from companion.english.wording import a, counted, listed
from companion.replies.narration import without_balances
from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.events import PassageClosed
from companion.rules.secrets import tells_a_secret
from companion.rules.state import State
from companion.store.snapshot import applied

_FIXED: dict[type, str] = {
    r.Undo: "undo the last move",
    r.Redo: "redo what was undone",
    r.Override: "override the last refusal",
    r.GoOn: "go on writing",
    c.Done: "done",
    c.EndTurn: "end the turn",
    c.EndEra: "end the era",
    c.BeginEra: "begin the next era",
    c.EndGame: "end the game",
    c.SettleRoll: "settle the roll",
    c.CancelRoll: "cancel the roll",
    c.CancelFight: "cancel the fight",
}


def proposal(state: State, orders: Sequence[r.Order]) -> str | None:
    """Returns one move's orders in plain words, or ``None`` if they have no wording."""
    parts = [_worded(state, order) for order in orders]
    return listed(part for part in parts if part) if parts[0] else None


def _worded(state: State, order: r.Order) -> str | None:
    def god(id: int) -> str:
        return state.gods[id].name

    def things(*ids: int) -> str:
        return listed(state.things[id].name for id in ids)

    match order:
        case c.Create(next_age=True):
            return f"{state.maker_name(order.maker)} advances the age"
        case c.Create():
            what = counted(order.count, order.kind or "thing") if order.count > 1 else a(order.kind or "thing")
            details = [f"called {listed(order.names)}"] if order.names else []
            details += (
                [f"for {things(order.target)}"] if order.target is not None and order.target != order.place else []
            )
            details += [f"in {things(order.place)}"] if order.place is not None else []
            details += [f"for {counted(order.price, 'point')}"] if order.price is not None else []
            return " ".join([state.maker_name(order.maker), "creates", what, *details])
        case c.Rest():
            return f"{god(order.god)} {'rests' if order.resting else 'does not rest'}"
        case c.GiveAwards():
            return listed(f"award {god(grant.god)} {grant.points} for {grant.award}" for grant in order.grants)
        case c.Tell(kind="myth", god=int(teller)):
            return f"{god(teller)} tells a myth"
        case c.CallRoll():
            aim = "" if order.thing is None else f" {'to destroy' if order.destroy else 'over'} {things(order.thing)}"
            return f"shadow roll for {god(order.god)}{aim}"
        case c.StateGoals():
            goals = (("god", order.god_goal), ("shadow", order.shadow_goal))
            return listed(f"the {side}'s goal is: {text}" for side, text in goals if text)
        case c.Throw():
            faces = [f"{side} {in_words(n)}" for side, n in (("god", order.god_die), ("shadow", order.shadow_die)) if n]
            return ", ".join(faces) or listed(map(in_words, order.dice)) or "roll"
        case c.Help(side="god" | "shadow"):
            return f"{things(*order.things)} on the {order.side}'s side"
        case c.Meddle():
            meddler = "" if order.meddler is None else f" with {state.meddlers[order.meddler].name}"
            return f"{god(order.god)} meddles{meddler}{f', reroll the {order.side} die' if order.side else ''}"
        case c.Clash():
            return f"{things(*order.attackers)} against {things(*order.defenders)}"
        case c.Attack():
            return f"{god(order.god)} attacks {things(*order.creatures)}"
        case c.Challenge():
            return f"{god(order.god)} challenges {god(order.rival)}"
        case c.Tell(kind="note"):
            return f"a note on {things(order.thing)}" if order.thing is not None else "a note"
        case c.WithdrawPurchase(thing=int(thing)):
            return f"take back {things(thing)}"
        case r.Accept(only=(), without=(), amounts=(), points=None):
            return "accept the suggestions"
        case r.Dismiss(only=(), without=()):
            return "dismiss the suggestions"
        case r.TakeGo():
            return f"{god(order.god)}'s go"
        case r.Listen():
            return "start listening" if order.on else "stop listening"
    if type(order) in _FIXED or not isinstance(order, c.Command):
        return _FIXED.get(type(order))
    events = decide(state, order)
    if not isinstance(events, tuple) or tells_a_secret(applied(state, events), events):
        return None
    if events[:1] == (PassageClosed(),):  # any move closes an open passage first, which is not what is asked about
        state, events = applied(state, events[:1]), events[1:]
    return re.split(r"\.(?: |$)", without_balances(state, events))[0]
