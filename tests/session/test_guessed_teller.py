"""Where nothing says whose myth it is, its first words do."""

import pytest

from tests.session.talking import say, seated

BOUGHT = ("Thessaly creates a plant called Sourgrass", "Ixchel creates a plant called Bindweed")
OF_THESSALY = "Long ago Thessaly wept on the bare hill."


def told(table):
    state = table.game.snapshot.state
    return [
        (state.gods[myth.god].name, myth.text, [state.things[id].name for id in myth.things]) for myth in state.passages
    ]


def test_the_god_that_a_myth_begins_with_is_its_teller_and_the_table_is_told():
    table = seated(*BOUGHT)
    assert "Ixchel's myth" in say(table, "Scribe, I tell a myth.")[0]
    [notice] = table.hear(OF_THESSALY)
    assert notice.tone == "notice" and "Thessaly's myth" in notice.text
    assert "Thessaly's myth" in say(table, "Scribe, done.")[0]
    assert told(table) == [("Thessaly", OF_THESSALY, ["Sourgrass"])]


@pytest.mark.parametrize(
    "lines",
    [
        ("Scribe, Ixchel tells a myth.", OF_THESSALY),
        ("Scribe, I tell a myth about Bindweed.", OF_THESSALY),
        ("Scribe, I tell a myth.", "Thessaly left the door open, and so I crept in."),
        ("Scribe, I tell a myth.", "Thessaly left the door open, and so Ixchel crept in."),
        ("Scribe, I tell a myth.", "It was very dark in those days.", OF_THESSALY),
    ],
)
def test_a_teller_who_was_named_or_whom_the_words_fit_stays(lines):
    table = seated(*BOUGHT)
    say(table, *lines, "Scribe, done.")
    assert told(table)[0][0] == "Ixchel"


def test_a_few_words_before_the_gods_name_are_kept():
    table = seated(*BOUGHT)
    say(table, "Scribe, I tell a myth.", "In the beginning.", OF_THESSALY, "Scribe, done.")
    assert told(table) == [("Thessaly", f"In the beginning. {OF_THESSALY}", ["Sourgrass"])]


def test_it_is_undone_as_if_the_teller_had_been_named():
    plain, guessed = seated(*BOUGHT), seated(*BOUGHT)
    say(plain, "Scribe, Thessaly tells a myth.", OF_THESSALY, "Scribe, done.", "Scribe, undo.")
    say(guessed, "Scribe, I tell a myth.", OF_THESSALY, "Scribe, done.", "Scribe, undo.")
    assert guessed.game.snapshot.state == plain.game.snapshot.state == seated(*BOUGHT).game.snapshot.state
