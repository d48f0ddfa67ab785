from typing import get_args

import pytest

from companion.replies.board import board, history
from companion.replies.hints import hints
from companion.requests import Ask, Topic
from tests.session.talking import DICE, GOALS, ROLL, seated


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["Thessaly creates a land called Nod"], "Thessaly creates Nod, a land, for 30: 468 left."),
        (["Thessaly creates a land", "undo"], "Undone: Thessaly creates a land, for 30. Now Thessaly has 498 again."),
        (["end the turn", "undo"], "Undone: Turn 3 ends. Now Thessaly has 498, Ixchel has 462 and"),
        (["Tam fights the Boar"], "Tam 3 against the Black Boar 8: the Black Boar wins."),
        (["Ben challenges Will"], "Thessaly 498 against Old Mother Crow 482"),
        ([*GOALS, "Highmoor helps the god", "five and three"], "God 5 + 1 (Highmoor for) against Shadow 3"),
        (["Thessaly creates a land for 20 points"], "(C10): A land costs 30, not 20."),
        (["why does Ben have 498 points"], "500 at the start; +1 rest (turn 1); -3 the Horn"),
        (["what does a monster cost"], "A monster costs 5 to 15."),
        (["settle that wretched old roll"], "(S10): No roll is open."),
        (["set the tone to jazzy"], "Only an LLM can write so"),
    ],
)
def test_a_reply_explains_itself(lines, words):
    assert words in seated(*lines[:-1]).type(lines[-1])[0].text


def test_a_tone_that_the_plain_writer_has_gets_no_warning():
    assert "LLM" not in seated().type("set the tone to grim")[0].text


@pytest.mark.parametrize("topic", get_args(Topic))
def test_every_question_has_an_answer(topic):
    reply = seated(*DICE).order(Ask(topic, text="Tam" if topic in ("about", "strength") else ""))
    assert (reply.tone, bool(reply.text)) == ("answer", True)


@pytest.mark.parametrize("lines", [(), ROLL, GOALS, DICE, ("Thessaly tells a myth",), ("stop listening",)])
def test_every_hint_is_understood(lines):
    for hint in hints(seated(*lines).game.snapshot):
        replies = seated(*lines).hear(hint.replace("…", "Highmoor"))
        assert len(replies) == 1 and "Not understood" not in replies[0].text, hint


def test_the_board_and_the_history():
    snapshot = seated().game.snapshot
    assert "  Ixchel has 462 points · Meddlers: Burr, Nettle, Wick" in board(snapshot.state)
    assert history(snapshot)[0] == "Era 1, turn 1"
    assert "Ixchel creates Highmoor, a land" in history(snapshot)[2]
