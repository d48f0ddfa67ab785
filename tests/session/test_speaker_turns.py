"""The whole of what a person says is read: calls anywhere, changes of mind, several moves, and references."""

import pytest

from companion.understand.decisions import Input
from tests.session.talking import DICE, bought, say, seated, status

GRUE = ("Thessaly creates a monster called Grue for 9",)


def spoken(table, actor, *lines):
    """The replies to one person's lines, said with short pauses."""
    replies = []
    for line in lines:
        start, table.clock.now = table.clock.now + 1, table.clock.now + 4
        replies += table.take(Input(line, actor=actor, span=(start, table.clock.now)))
    return [reply.text for reply in replies]


@pytest.mark.parametrize(
    ("before", "said", "plain"),
    [
        (DICE, "Ouch. Settle it, Scribe.", ["settle the roll"]),
        ((), "Scribe, I create a race. Lantern Newts.", ["Thessaly creates a race called Lantern Newts"]),
        (
            (),
            "A gorge, Scribe, the Gash, call it two. Nah, it's huge, make it three.",
            ["Thessaly creates a landmark called the Gash for 3"],
        ),
        (
            (),
            "Scribe, a plant called Sourgrass for me, and then end the turn.",
            ["Thessaly creates a plant called Sourgrass", "end the turn"],
        ),
        ((), "Scribe, everyone rests except Ixchel.", ["Thessaly rests", "Old Mother Crow rests"]),
        (GRUE, "Scribe, same again, this one's called Snark.", ["Thessaly creates a monster called Snark for 9"]),
        ((), "Scribe, I curse the mud people for six.", ["Thessaly curses the Mudkin for 6"]),
    ],
)
def test_a_speaker_turn_does_what_its_plain_forms_do(before, said, plain):
    table = seated(*before)
    assert spoken(table, "Ben", said)
    assert table.game.snapshot.state.gods == seated(*before, *plain).game.snapshot.state.gods
    assert status(table) == status(seated(*before, *plain))


def test_each_move_of_a_breath_is_its_own_step():
    table = seated()
    spoken(table, "Ben", "Scribe, a plant called Sourgrass for me, and then end the turn.", "Scribe, undo.")
    assert status(table) == status(seated("Thessaly creates a plant called Sourgrass"))


def test_a_move_may_go_on_after_a_pause_and_is_still_one_step():
    table = seated()
    spoken(table, "Ben", "Scribe, I make a monster for nine.", "It's called Grue.")
    assert bought(table) == [("Grue", "monster", "Thessaly", 9)]
    spoken(table, "Ben", "Scribe, undo.")
    assert status(table) == status(seated())


def test_an_unknown_speaker_is_the_next_who_has_not_acted_and_is_named():
    table = seated(*GRUE)
    assert say(table, "Scribe, I make a land called Thule.")[0].startswith("Ixchel")
    assert bought(table)[1] == ("Thule", "land", "Ixchel", 30)


def test_an_answer_is_still_heard_after_a_hesitation():
    table = seated()
    spoken(table, "Ben", "Scribe, I create a monster called Grue.", "Hmm.", "Nine.")
    assert bought(table) == [("Grue", "monster", "Thessaly", 9)]


def test_a_move_behind_a_question_is_named_and_then_made():
    table = seated()
    [question] = spoken(table, "Ben", "Scribe, I create a monster called Grue, and then end the turn.")
    assert "end the turn" in question
    spoken(table, "Ben", "Nine.")
    assert status(table) == status(seated(*GRUE, "end the turn"))


def test_names_that_differ_by_a_direction_are_kept_apart():
    table = seated("Ixchel creates a land called North Reach")
    say(table, "Scribe, the Mudkin move to South Reach.")
    state = table.game.snapshot.state
    assert state.name_of(state.relations[-1].object) == "South Reach"


def test_all_that_is_said_of_a_thing_is_kept_and_an_aside_is_not():
    table = seated()
    spoken(table, "Ben", "Scribe, an artefact called Debt for four, it cuts anyone who owes money. Is there more tea?")
    description = table.game.snapshot.state.thing_named("Debt").description
    assert "cuts anyone who owes money" in description
    assert "tea" not in description


def test_whoever_burns_a_place_down_does_not_die_of_it():
    table = seated("the Mudkin found a city called Sump")
    say(table, "Scribe, Tam burns down Sump.")
    state = table.game.snapshot.state
    assert (state.thing_named("Tam").standing, state.thing_named("Sump").standing) == (True, False)


def test_a_pronoun_is_the_god_that_the_speaker_has_just_named():
    table = seated(*GRUE)
    spoken(table, "GM", "Get your dice out, Will. Scribe, a shadow roll for him.")
    assert status(table)["rolls"][0]["god"] == "Old Mother Crow"


@pytest.mark.parametrize("line", ["We can Scribe right now.", "I could try and Scribe while we wait."])
def test_a_wake_word_that_is_used_as_a_verb_gets_no_reply(line):
    assert say(seated(), line) == []


def test_a_question_about_purchases_takes_none_back():
    table = seated(*GRUE)
    before = status(table)
    assert say(table, "Scribe, can you read back what was bought in this turn?")
    assert status(table) == before


def test_what_has_just_been_founded_is_the_place_that_is_spoken_of_next():
    table = seated("Old Mother Crow creates a civilization called the Levee for the Mudkin")
    say(table, "Scribe, the Levee founds a city called Sump.")
    assert "Sump" in say(table, "Scribe, Queen Orla rules there.")[0]
