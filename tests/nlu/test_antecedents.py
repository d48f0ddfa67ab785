"""Words that stand for something that was said earlier in the same speaker turn, or for the era."""

from companion import nlu
from companion.requests import EditChronicle
from companion.understand.decisions import Input
from tests.session.talking import say, seated, status


def test_him_in_a_fight_is_the_god_who_was_just_named():
    [reply] = say(seated(), "Scribe, I've had enough of Ixchel's boasting. I attack her.")
    assert "Thessaly" in reply
    assert "Ixchel" in reply


def test_one_receiver_serves_two_gifts():
    table = seated("Thessaly creates an artefact called the Cup for 2 points")
    say(table, "Scribe, hand Tam the Horn, and the Cup too.")
    bearers = {thing.name: thing.bearer for thing in table.game.snapshot.state.things if thing.kind == "artefact"}
    tam = [thing["name"] for thing in status(table)["things"]].index("Tam")
    assert bearers == {"the Horn": tam, "the Cup": tam}


def test_naming_the_era_titles_its_chronicle_and_renames_no_thing():
    context = seated().context(Input(""))
    [frame] = nlu.parse("Scribe, call this era the Age of Bone.", context).frames
    assert nlu.resolve(frame, context) == (EditChronicle(1, title="the Age of Bone"),)


def test_a_correction_is_of_the_thing_that_it_names_in_lower_case_and_not_of_the_last_one():
    table = seated("Thessaly creates a monster called Blind Grandfather for 9", "Ixchel creates a plant called Fern")
    say(table, "Scribe, grandfather isn't a monster, he's an animal")
    assert [thing["kind"] for thing in status(table)["things"][-2:]] == ["animal", "plant"]
