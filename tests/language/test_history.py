"""History as it is said, and asked about, at a table."""

from functools import cache

import pytest

from companion.language.new_names import offered_names
from companion.language.statements import note, statement
from companion.rules.setup import Seat
from companion.session.table import Table
from companion.store.game import Game
from tests.games import new_game

WORLD = """Okami creates a land called Farshore; Xochi creates a land called Greenmantle; end the turn
Okami creates a race called the Moths in Farshore; Xochi creates a race called the Elves in Greenmantle; end the turn
Okami creates a civilization called the Lamp League for the Moths; Xochi creates an artefact called the Crown for 3
end the turn; Okami curses the Elves for 5; the Moths found a city called Rivet; Orla rules Rivet
the Moths declare war on the Elves; the Moths worship Okami"""


@cache
def _world():
    table = Table(new_game(gods=(Seat("Okami"), Seat("Xochi")), points=500))
    for line in WORLD.replace("\n", ";").split(";"):
        assert table.type(line)[0].tone == "done", line
    return table.game.snapshot


def said(*lines):
    table = Table(Game(_world()))
    return [table.type(line) for line in lines][-1][0].text


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("the elves move to Farshore", "The Elves live in Farshore. The Elves no longer live in Greenmantle."),
        ("The Elves are also living in the north of Farshore now.", "The Elves live in Farshore, in the north."),
        ("the Moths drive the Elves out of Greenmantle", "The Elves no longer live in Greenmantle."),
        ("Queen Hilda takes the throne of Rivet", "Queen Hilda rules Rivet. Orla no longer rules Rivet. New in the"),
        ("the mayor of rivet is tam", "Tam rules Rivet. Orla no longer rules Rivet. New in the lore: Tam, a mayor."),
        ("Orla is overthrown", "Orla no longer rules Rivet."),
        ("Orla doesn't rule Rivet any more", "Orla no longer rules Rivet."),
        ("Orla never ruled Rivet", "Struck from the record: Orla rules Rivet."),
        ("undo the Moths worship Okami", "Struck from the record: the Moths worship Okami."),
        ("Rivet is the capital of the League", "Rivet is the capital of the Lamp League."),
        ("the Moths convert to Xochi", "The Moths worship Xochi. The Moths no longer worship Okami."),
        ("the war between the Elves and the Moths is over", "The Moths are no longer at war with the Elves."),
        ("the Elves and the Moths become allies", "The Elves are allied with the Moths. The Moths are no longer at"),
        ("the Elves hate Okami because of the curse", "The Elves hate Okami, because of the curse."),
        ("Orla carries the Crown", "Orla carries the Crown."),
        ("give the Crown to Orla", "Orla carries the Crown."),
        ("Farshore lies just north-east of Greenmantle", "Farshore lies northeast of Greenmantle."),
        ("Rivet sits between Farshore and Greenmantle", "Rivet lies between Farshore and Greenmantle."),
        ("there's a port called Wick in Farshore", "Wick lies in Farshore. New in the lore: Wick, a port."),
        ("Wick is a small fishing village", "Wick: “a small fishing village”. New in the lore: Wick, a village."),
        ("the League breaks into two cities, Wick and Tallow", "Wick and Tallow split from the Lamp League. New"),
        (
            "Two centuries later the Elves flee to Farshore and build a town called Ash End",
            "The Elves live in Farshore. The Elves founded Ash End. The Elves no longer live in Greenmantle. New in"
            " the lore: Ash End, a town. 200 years pass: it is year 200.",
        ),
        ("eight hundred years pass", "800 years pass: it is year 800."),
        ("the curse means they can never swim", "The curse of the Elves: “they can never swim”."),
        ("the Crown's flaw is that it burns", "The flaw of the Crown: “it burns”."),
        ("Orla dies", "The fate of Orla: died."),
        ("Xochi is the goddess of rain", "Xochi is the goddess of rain."),
        (
            "note that Farshore lies south of Greenmantle",
            "The note on Farshore is written down: 5 words. Farshore lies",
        ),
    ],
)
def test_what_is_said_is_recorded(line, reply):
    assert said(line).startswith(reply)


@pytest.mark.parametrize(
    "line",
    [
        "should the Elves move to Farshore",
        "the Elves move to Farshore?",
        "the Elves don't move to Farshore",
        "the Elves never leave Greenmantle",
        "the Elves might declare war on Rivet",
        "if Orla rules Farshore we are doomed",
        "what if eight hundred years pass",
        "I hate Mondays",
        "pizza rules",
        "the Moths worship the lamp on my desk",
        "Okami founds a city called Wick",
    ],
)
def test_what_states_no_history_records_none(line):
    assert statement(_world().state, line) is None


def test_any_other_statement_is_a_note_on_its_subject():
    state = _world().state
    assert note(state, "so Rivet is famous for its eels").thing == state.thing_named("Rivet").id
    assert note(state, "my eels are famous") is note(state, "is Rivet famous?") is None


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("who rules Rivet", "Orla rules Rivet."),
        ("remind me, who's the queen of Rivet again?", "Orla rules Rivet."),
        ("who is the mayor of Rivet", "Orla rules Rivet."),
        ("where do the Moths live", "The Moths live in Farshore."),
        ("who is at war", "The Moths are at war with the Elves."),
        ("who is at war with whom", "The Moths are at war with the Elves."),
        ("what is in Greenmantle", "In Greenmantle: the Elves."),
        ("who worships Okami", "The Moths worship Okami."),
        ("who rules Greenmantle", "The lore knows of no ruler of Greenmantle."),
    ],
)
def test_it_is_asked_aloud(line, reply):
    assert said(line) == reply


MYTH = "In Hearsay lived Queen Hilda. Nobody in Rivet knew. She built two towns, Wick and Old Tallow, for Okami."


def test_new_names_are_offered_and_added_only_when_asked():
    table = Table(Game(_world()))
    for line in ("Okami tells a myth", MYTH, "done"):
        table.type(line)

    def offered():
        return [(offer.entry.name, offer.entry.entry) for offer in offered_names(table.game.snapshot.state)]

    towns = [("Wick", "settlement"), ("Old Tallow", "settlement")]
    assert offered() == [("Hearsay", "settlement"), ("Queen Hilda", "person"), *towns]
    assert [entry.name for entry in table.game.snapshot.state.entries()] == ["Rivet", "Orla"]
    table.type("add Hearsay and Hilda")
    assert offered() == towns
    table.type("dismiss the names")
    assert not offered()
    table.type("undo")
    assert table.type("add those names")[0].text == "New in the lore: Wick, a town; Old Tallow, a town."


def test_a_name_corrected_by_ear_is_no_former_name():
    table = Table(Game(_world()))
    for line in ("rename Rivet to Rivvit", "rename Rivvit to Cogtown"):
        table.type(line)
    assert table.game.snapshot.state.thing_named("Cogtown").former_names == ("Rivvit",)
