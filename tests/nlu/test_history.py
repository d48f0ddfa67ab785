"""History as it is said, and asked about, at a table."""

from functools import cache

import pytest

from companion.lore.codex import codex_of
from companion.lore.query.browse import browse
from companion.lore.query.terminal import look_up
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
    return " ".join(reply.text for reply in [table.type(line) for line in lines][-1])


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("the elves move to Farshore", "The Elves live in Farshore. The Elves no longer live in Greenmantle."),
        (
            "The Elves are also living in the north of Farshore now.",
            "The Elves live in Farshore. The Elves live in the",
        ),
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
        ("Wick is a small fishing village", "New in the lore: Wick, a small fishing village."),
        ("the League breaks into two cities, Wick and Tallow", "Wick and Tallow split from the Lamp League. New"),
        (
            "Two centuries later the Elves flee to Farshore and build a town called Ash End",
            "200 years pass: it is year 200. The Elves live in Farshore. The Elves no longer live in Greenmantle."
            " The Elves founded Ash End. New in the lore: Ash End, a town.",
        ),
        ("eight hundred years pass", "800 years pass: it is year 800."),
        ("the curse means they can never swim", "The curse of the Elves: “they can never swim”."),
        ("the Crown's flaw is that it burns", "The flaw of the Crown: “it burns”."),
        (
            "after the flood, most of the elves drift south into Farshore",
            "The Elves live in Farshore, after the flood.",
        ),
        ("the Elves pack their bags and head over to Farshore", "The Elves live in Farshore. The Elves no longer"),
        ("Xochi leads the Elves to Farshore", "The Elves live in Farshore. The Elves no longer"),
        ("the Elves move to Farshore and are never seen again", "The Elves live in Farshore."),
        ("Orla's son Pell inherits Rivet", "Pell rules Rivet. Orla no longer rules Rivet."),
        ("Tam succeeds Orla", "Tam rules Rivet. Orla no longer rules Rivet."),
        ("Orla steps down and Tam becomes mayor of Rivet", "Orla no longer rules Rivet. Tam rules Rivet."),
        ("the Elves make Tam their king", "Tam rules the Elves. New in the lore: Tam, a king."),
        ("Lord Fenwick stages a coup in Rivet", "Lord Fenwick rules Rivet."),
        ("the Elves found a town, and they call it Ashby", "The Elves founded Ashby. New in the lore: Ashby, a town."),
        ("there's a guild in Rivet called the Tinkers", "The Tinkers live in Rivet."),
        ("the Moths abandon Okami for Xochi", "The Moths no longer worship Okami. The Moths worship Xochi."),
        ("the League is now officially at war with the Elves", "The Lamp League is at war with the Elves."),
        ("the League attacks the Elves", "The Lamp League is at war with the Elves."),
        ("the war ends", "The Moths are no longer at war with the Elves."),
        ("Rivet makes peace with the Elves", "The note on Rivet is written down"),
        ("Xochi hates the Elves", "Xochi hates the Elves."),
        ("the Crown ends up in Orla's hands", "Orla carries the Crown."),
        ("to the east of Farshore lies Greenmantle", "Greenmantle lies east of Farshore."),
        ("a couple of hundred years pass", "200 years pass"),
        ("the curse turns them to stone", "The curse of the Elves: “turns them to stone”."),
        ("Rivet is a town, not a city", "Rivet is a town."),
        ("Orla dies of old age", "The fate of Orla: died of old age."),
        ("Xochi is a goddess", "Xochi is a goddess."),
        ("Xochi's our rain goddess", "Xochi is the goddess of rain."),
        ("Orla dies", "The fate of Orla: died."),
        ("Xochi is the goddess of rain", "Xochi is the goddess of rain."),
        (
            "note that Farshore lies south of Greenmantle",
            "The note on Farshore is written down: 5 words. From the note: Farshore lies",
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
        "the Elves want to conquer Rivet",
        "the Elves fear war with Rivet",
        "the Elves sing songs about moving to Farshore",
        "the Elves hate spiders",
        "I hate Mondays",
        "pizza rules",
        "the Moths worship the lamp on my desk",
    ],
)
def test_what_states_no_history_records_none(line):
    table = Table(Game(_world()))
    table.hear(f"Scribe, {line}")
    state, before = table.game.snapshot.state, _world().state
    assert (state.relations, state.year) == (before.relations, before.year)


@pytest.mark.parametrize(
    ("line", "subject"),
    [
        ("Rivet is famous for its eels.", "Rivet"),
        ("In Rivet they bury their dead standing up.", "Rivet"),
        ("The Moths make a drink called glimmer.", "the Moths"),
        ("The Elves create beautiful music.", "the Elves"),
        ("Orla betrays the Moths.", "Orla"),
    ],
)
def test_any_other_statement_is_a_note_on_its_subject_unless_it_is_table_talk(line, subject):
    table = Table(Game(_world()))
    assert (table.hear(line), table.game.snapshot) == ([], _world())
    assert table.hear(f"Scribe, {line}")[0].text.startswith(f"The note on {subject} is written down")
    state = table.game.snapshot.state
    assert (state.passages[-1].text, state.things) == (line, _world().state.things)


@pytest.mark.parametrize("line", ["my eels are famous", "is Rivet famous?", "Rivet is, um", "Rivet should have eels"])
def test_what_is_no_statement_about_a_known_thing_is_no_note(line):
    table = Table(Game(_world()))
    table.hear(f"Scribe, {line}")
    assert table.game.snapshot.state == _world().state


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
        ("who is Rivet ruled by?", "Orla rules Rivet."),
        ("who's in charge over in Rivet these days", "Orla rules Rivet."),
        ("what does Orla rule", "Orla rules Rivet."),
        ("who lives in Farshore", "The Moths live in Farshore."),
        ("are the Elves and the Moths still fighting?", "The Moths are at war with the Elves."),
        ("what did the Moths build", "The Moths founded Rivet."),
        ("whatever happened to Rivet", "The Moths founded Rivet. Orla came to rule Rivet."),
        ("who rules Greenmantle", "The lore knows of no ruler of Greenmantle."),
    ],
)
def test_it_is_answered_alike_aloud_on_the_command_line_and_in_the_browser(line, reply):
    assert said(line) == reply
    assert look_up(codex_of(_world()), _world(), line) == reply
    assert browse(_world(), line)["results"][0]["passages"][0]["text"] == reply


def test_a_name_corrected_by_ear_is_no_former_name():
    table = Table(Game(_world()))
    for line in ("rename Rivet to Rivvit", "rename Rivvit to Cogtown"):
        table.type(line)
    assert table.game.snapshot.state.thing_named("Cogtown").former_names == ("Rivvit",)


@pytest.mark.parametrize(
    "goal", ["the Moths to drive the Elves out of the iron mines", "a child of Moth and Elf to rule"]
)
def test_a_goal_that_tells_history_is_kept_whole(goal):
    assert said("shadow roll for Okami", f"my god wants {goal}") == f"The god's goal: “{goal}”."


def test_saying_what_a_known_entry_is_puts_its_sort_right():
    reply = said("the Mistfens declare war on the Elves", "the Mistfens is a swamp in Farshore")
    assert "a swamp" in reply
    assert "in Farshore" in reply
    assert "live" not in reply


def test_a_new_realm_with_an_article_is_no_town():
    assert "the Solvent, a group" in said("Tobin rules the Solvent")


def test_nobody_founds_a_race():
    assert said("the Moths found the Elves").startswith("A race is made by a god")


def test_a_place_that_is_denied_is_never_recorded():
    assert "lies in Farshore" not in said("Greenmantle isn't in Farshore, it surrounds it")
