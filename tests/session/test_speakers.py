"""What follows from knowing who speaks. The lines are a transcript's, with their speakers' names."""

import pytest

from companion.session.table import PAGE
from companion.understand.decisions import Input
from tests.session.talking import ROLL, bought, seated, status


def talk(table, *lines):
    """Each line is "Name: words", or words alone for an unsure voice. Gives the replies to the last."""
    named = (line.rpartition(": ") for line in lines)
    return [[reply.text for reply in table.take(Input(words, actor=name))] for name, _, words in named][-1]


def myth(table):
    return status(table)["myths"][-1]["text"]


def is_open(table):
    return table.game.snapshot.state.open_passage is not None


@pytest.mark.parametrize("name", ["Mary Jo", "Ixchel", "mary jo (she/her)"])
def test_i_is_the_speakers_god_whoevers_go_it_is(name):
    table = seated("Thessaly's go")
    talk(table, f"{name}: Scribe, I create a plant called Fern.")
    assert bought(table)[0][:3] == ("Fern", "plant", "Ixchel")
    talk(table, f"{name}: Scribe, shadow roll for me.")
    assert status(table)["rolls"][-1]["god"] == "Ixchel"


@pytest.mark.parametrize("name", ["", "Dave: ", "GM: "])
def test_a_voice_with_no_god_goes_by_whose_go_it_is(name):
    table = seated()
    talk(table, f"{name}Scribe, Ixchel's go.", f"{name}Scribe, I create a plant called Fern.")
    assert bought(table)[0][2] == "Ixchel"


def test_the_gm_is_asked_which_god_is_meant_by_i():
    table = seated()
    assert "?" in talk(table, "GM: Scribe, I create a plant called Fern.")[0]
    assert not bought(table)


def test_a_question_waits_through_the_talk_and_commands_of_others():
    table = seated()
    talk(table, "Ben: Scribe, Thessaly creates a monster called Gull.", "Will: Who has the crisps?")
    talk(table, "Will: Scribe, I create a plant called Fern.", "Mary Jo: Not me.", "Ben: Nine.")
    assert bought(table)[-1] == ("Gull", "monster", "Thessaly", 9)


@pytest.mark.parametrize("name", ["Will: ", ""])
def test_anyone_may_answer(name):
    table = seated()
    talk(table, "Ben: Scribe, I create a monster called Gull.", f"{name}Nine points.")
    assert bought(table) == [("Gull", "monster", "Thessaly", 9)]


def test_each_of_two_questions_gets_its_own_answer():
    table = seated()
    talk(table, "Ben: Scribe, I create a monster called Gull.", "Will: Scribe, I create a monster called Eel.")
    talk(table, "Ben: Nine points.", "Will: Six points.")
    assert bought(table) == [("Gull", "monster", "Thessaly", 9), ("Eel", "monster", "Old Mother Crow", 6)]


@pytest.mark.parametrize(("first", "second"), [("", "Ben: "), ("Ben: ", ""), ("Ben: ", "Ben: ")])
def test_a_lone_wake_word_holds_for_a_voice_that_may_be_the_same(first, second):
    table = seated()
    talk(table, f"{first}Scribe.", f"{second}Thessaly creates a plant called Fern.")
    assert len(bought(table)) == 1


def test_a_lone_wake_word_holds_for_its_speaker_alone():
    table = seated()
    talk(table, "Ben: Scribe.", "Will: Ixchel creates a plant called Moss.", "Ben: I create a plant called Fern.")
    assert [name for name, *_ in bought(table)] == ["Fern"]


def test_a_myth_leaves_out_another_and_keeps_the_doubtful():
    table = seated()
    talk(table, "Ben: Scribe, I tell a myth.", "Ben: It rained.", "Will: Pass the crisps.", "It rained on.")
    talk(table, "GM: Good one.", "Dave: Hello all.", "Ben: Then it stopped.", "Ben: Scribe, done.")
    assert myth(table) == "It rained. It rained on. Then it stopped."
    assert table.moment().left_out == 3
    assert "crisps" not in repr(table.moment().replies)


def test_whoever_opens_a_myth_may_tell_it_until_its_own_player_does():
    table = seated()
    talk(table, "Will: Scribe, Thessaly tells a myth.", "Will: It rained.", "Ben: It poured.", "Will: Crisps?")
    assert myth(table) == "It rained. It poured."


def test_names_that_nobody_has_lose_nothing():
    table = seated()
    talk(table, "Speaker 1: Scribe, Thessaly tells a myth.", "Speaker 2: It rained.", "Speaker 1: It poured.")
    assert myth(table) == "It rained. It poured."


def test_everyone_tells_for_one_myth():
    table = seated()
    talk(table, "Ben: Scribe, I tell a myth.", "Ben: It rained.", "Ben: Scribe, everyone tells.", "Will: Frogs fell.")
    assert myth(table) == "It rained. Frogs fell."
    talk(table, "Ben: Scribe, done.", "Ben: Scribe, I tell a myth.", "Ben: It snowed.", "Will: Crisps?")
    assert myth(table) == "It snowed."


def test_anothers_command_and_its_answer_act_beside_a_myth():
    table = seated()
    talk(table, "Ben: Scribe, I tell a myth.", "Ben: It rained.", "Will: Scribe, I create a monster called Eel.")
    talk(table, "Ben: Nine days it rained.", "Will: Six points.", "Ben: Then it stopped.")
    assert bought(table) == [("Eel", "monster", "Old Mother Crow", 6)]
    assert myth(table) == "It rained. Nine days it rained. Then it stopped."
    talk(table, "Ben: Scribe, I rest.")
    assert not is_open(table)


@pytest.mark.parametrize("line", ["Scribe, done.", "Scribe, I tell a myth.", "Scribe, stop listening."])
def test_another_can_end_a_myth(line):
    table = seated()
    talk(table, "Ben: Scribe, I tell a myth.", "Ben: It rained.", f"Will: {line}")
    assert not table.game.snapshot.state.passages[0].open


def test_the_roller_is_a_sign_for_a_goal():
    table = seated(*ROLL)
    contexts = [table.context(Input("", actor=name)) for name in ("Ben", "Will", "")]
    assert [(each.speaker, each.not_the_roller) for each in contexts] == [(0, False), (2, True), (None, False)]


@pytest.mark.parametrize("chosen", [{"gm_voice": True}, "only the GM gives awards"])
def test_a_table_may_keep_awards_and_turns_for_the_gms_voice(chosen):
    table = seated(chosen) if isinstance(chosen, str) else seated(**chosen)
    before = status(table)
    for line in ("Ben: Scribe, end the turn.", "Will: Scribe, give Ixchel 2 reward points."):
        assert talk(table, line)[0].startswith("Only the GM")
    assert status(table) == before
    talk(table, "GM: Scribe, end the turn.", "Scribe, end the turn.")
    table.take(PAGE._replace(content="end the turn"))
    talk(table, "Ben: Scribe, anyone may give awards.", "Ben: Scribe, end the turn.")
    assert status(table)["turn"] == before["turn"] + 4
