"""Rehearses the moves that are offered as a guess."""

from collections.abc import Iterator, Sequence

from companion import nlu
from companion import requests as r
from companion.policy import policy
from companion.replies.proposals import proposal
from companion.rules import commands as c
from companion.rules.decide import Refusal, decide
from companion.session.clerk import Clerk
from companion.session.questions import ANSWERING
from companion.store.game import Game


def worded(moves: Sequence[nlu.Frame], context: nlu.Context) -> Iterator[str]:
    """Yields each move in plain words, as it would be made after those before it. The game does not change."""
    rehearsal = Clerk(Game(context.snapshot), None)
    for count, frame in enumerate(moves):
        here = context._replace(lexicon=rehearsal.lexicon, goes_on=count > 0)
        meant = None if frame.intent in ANSWERING else nlu.resolve(frame, here)
        orders = meant if isinstance(meant, tuple) else ()
        yield (orders and proposal(here.state, orders)) or frame.get("value") or frame.words.rstrip(".")
        if orders and frame is not moves[-1] and isinstance(orders[0], c.Command | r.Undo):
            rehearsal.carry_out(orders, by=context.by)


def is_bound_to_be_refused(moves: Sequence[nlu.Frame], context: nlu.Context) -> bool:
    """Whether a lone, likely move is against the rules, so that a question about it could lead only to the refusal."""
    frame = moves[0]
    if moves[1:] or frame.intent in ANSWERING or frame.probability <= policy().ask or context.state.open_passage:
        return False
    meant = nlu.resolve(frame, context)
    first = meant[0] if isinstance(meant, tuple) else None
    return isinstance(first, c.Command) and isinstance(decide(context.state, first), Refusal)
