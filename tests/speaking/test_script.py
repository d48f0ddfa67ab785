"""What the table hears for each reply."""

import pytest

from companion.moment import Reply
from companion.session.table import PAGE
from companion.speaking.pronouncing import phrases
from companion.speaking.script import Cue, cues

ROLL = "Scribe, shadow roll for Vael."
GOALS = "My god wants rain, and my shadow wants a flood."


@pytest.fixture
def heard(evening):
    """Plays lines or jobs, and gives the cues of the last."""

    def play(line):
        before = evening.table.moment()
        line() if callable(line) else evening.table.hear(line)
        return list(cues(before, evening.table.moment()))

    return lambda *lines: [evening.submit(lambda line=line: play(line)).result() for line in lines][-1]


@pytest.mark.parametrize(
    ("lines", "cue"),
    [
        (
            ["Scribe, Okami creates a monster called Grim for nine points."],
            Cue("done", "Grim, a monster, 9. Okami has 191."),
        ),
        (["Scribe, Okami creates a monster."], Cue("question", "How many points for the monster, 5 to 15?")),
        ([ROLL, "My god wants rain."], Cue("done")),
        ([ROLL, GOALS], Cue("done", "Dice?")),
        ([ROLL, GOALS, "God five, shadow three."], Cue("done", "God 5, Shadow 3. The god wins.")),
        (["Scribe, end the turn."], Cue("done", "Turn 2.")),
        (["Scribe, Okami tells a myth."], Cue("done", "Okami's myth.", "opened")),
    ],
)
def test_what_could_be_wrong_is_read_back_and_what_is_plain_chimes(heard, lines, cue):
    assert heard(*lines) == [cue]


def test_a_myth_has_a_sound_for_pausing_going_on_and_closing_and_none_for_its_words(heard, evening):
    assert heard("Scribe, Okami tells a myth.", "I wove the hills.") == []
    assert heard(evening.table.pause) == [Cue("paused", "Paused.")]
    assert heard("Scribe, go on.") == [Cue("opened")]
    assert heard("Scribe, done.") == [Cue("closed")]


def test_a_refusal_is_spoken_without_its_rule_number(heard):
    [cue] = heard("Scribe, Okami creates a land.", "Scribe, Okami creates a race.")
    assert cue.chime == "refused" and "one kind a turn" in cue.words and "C9" not in cue.words


def test_names_are_said_as_they_were_taught(heard):
    [cue] = heard("Scribe, Vael sounds like vay ell.", "Scribe, Vael rests.")
    assert cue.words == "vay ell rests."


def test_it_never_gives_a_command_aloud(heard):
    [cue] = heard("Scribe, stop listening.")
    assert "start listening" in cue.words and "Scribe" not in cue.words


def test_what_is_for_the_gm_is_not_spoken(heard, evening):
    assert heard(lambda: evening.table.take(PAGE._replace(content="how many points does Okami have"))) == []
    assert heard(lambda: evening.table.tell(Reply("Suggested: a zebra.", "notice", gm_only=True))) == []
    [cue] = heard(lambda: evening.table.tell(Reply("Suggested: a zebra.", "answer", gm_only=True)))
    assert "zebra" not in cue.words


def test_a_long_text_is_cut_into_short_pieces_and_nothing_is_lost():
    text = "It began. " + "and then the sea rose, " * 30 + "x" * 400 + " It ended!"
    pieces = phrases(text)
    assert pieces[0] == "It began." and max(map(len, pieces)) < 80
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
