"""How a guess at several moves is worded."""

from companion import nlu
from companion.session.offering import worded
from companion.understand.decisions import Input
from tests.session.talking import seated


def test_a_later_move_is_worded_as_it_would_be_after_the_earlier_and_nothing_changes():
    table = seated()
    before, context = table.game.snapshot, table.context(Input(""))
    moves = nlu.parse("Scribe, Ixchel creates a land called Fen.", context).moves
    later = nlu.parse("Scribe, I tell a myth.", context).moves
    assert list(worded([moves[0], *later], context)) == ["Ixchel creates a land called Fen", "Ixchel tells a myth"]
    assert list(worded(later, context)) != ["Ixchel tells a myth"]
    assert table.game.snapshot is before


def test_a_move_that_would_close_a_myth_is_worded_as_itself():
    context = seated().context(Input(""))
    myth, years = (
        nlu.parse(f"Scribe, {line}.", context).moves[0] for line in ("Ixchel tells a myth", "ten years pass")
    )
    assert list(worded([myth, years], context)) == ["Ixchel tells a myth", *worded([years], context)]
