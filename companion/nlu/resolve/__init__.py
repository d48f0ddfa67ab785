"""The one resolver: it turns a frame's words into gods, things, numbers and kinds, and the frame into orders."""

from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.resolve import awards, buying, fights, history, mending, passages, questions, rolls, table
from companion.nlu.resolve.meanings import RESOLVERS, Lacking, Problem, Unresolved
from companion.nlu.resolve.references import answer_value
from companion.requests import Order

# Importing a module registers its resolvers.
__all__ = ["awards", "buying", "fights", "history", "mending", "passages", "questions", "rolls", "table"]


def resolve(frame: Frame, context: Context) -> tuple[Order, ...] | Problem | Lacking:
    """Returns the orders that a move means as the game stands, or why it means none, or the one question to ask."""
    try:
        orders = RESOLVERS[frame.intent](frame, context)
    except Unresolved as unresolved:
        return unresolved.outcome
    return orders if isinstance(orders, tuple) else (orders,)


def resolve_answer(wants: str, words: str, context: Context) -> int | str | None:
    """Returns the price, id, side or words that an answer gives, or ``None`` if it gives none of what was wanted."""
    try:
        return answer_value(wants, words, context)
    except Unresolved:
        return None
