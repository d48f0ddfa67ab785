"""What the GM's page sends acts beside the table's myth or question."""

import pytest

from companion.requests import GoOn, Listen
from companion.session.table import PAGE
from tests.session.talking import bought, say, seated, status


def send(table, line):
    return [reply.tone for reply in table.take(PAGE._replace(content=line))]


def told(table):
    return status(table)["myths"][-1]["text"]


@pytest.mark.parametrize("opener", [send, say])
def test_a_mistyped_command_stays_out_of_a_myth_that_is_told_aloud(opener):
    table = seated()
    opener(table, "Scribe, Ixchel tells a myth.")
    say(table, "I sang.")
    assert send(table, "Thessaly qwerty zxcvb") in (["refused"], ["question"])
    say(table, "The hills rose.", "Scribe, done.")
    assert told(table) == "I sang. The hills rose."


def test_the_page_can_tell_a_myth_that_it_opened():
    table = seated()
    for line in ("Ixchel tells a myth", "I sang.", "Thessaly rests", "The hills rose.", "done"):
        assert "refused" not in send(table, line)
    assert told(table) == "I sang. The hills rose."


def test_stopping_the_ear_from_the_page_pauses_a_myth():
    table = seated()
    say(table, "Scribe, Ixchel tells a myth.", "I sang.")
    for order in (Listen(False), Listen(True)):
        table.order(order, PAGE)
        say(table, "Who ordered the pizza?")
    table.order(GoOn(), PAGE)
    say(table, "The hills rose.", "Scribe, done.")
    assert told(table) == "I sang. The hills rose."


def test_the_page_and_the_table_each_answer_their_own_question():
    table = seated()
    say(table, "Scribe, Ixchel creates an artefact called the Bell.")
    assert send(table, "Thessaly creates an artefact called the Drum") == ["question"]
    say(table, "Four points.")
    send(table, "7")
    assert bought(table) == [("the Bell", "artefact", "Ixchel", 4), ("the Drum", "artefact", "Thessaly", 7)]
