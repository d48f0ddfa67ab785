"""Commands as people vary them."""

import pytest

from companion.config.book import load_book
from companion.rules.setup import Seat
from companion.session.table import Table
from tests.games import new_game
from tests.session.talking import DICE, GOALS, ROLL, bought, say, seated, status

KINDS = [(name, form) for name, kind in load_book().kinds.items() for form in (name, *kind.also)]


@pytest.mark.parametrize(("kind", "form"), KINDS)
def test_every_kind_by_each_of_its_names(kind, form):
    price, table = load_book().kinds[kind].least, seated("Ixchel creates a civilization called Ur")
    say(table, f"scribe thessaly makes a {form} named Zephyr for {price} points please")
    if table.awaited() == {"target"}:
        say(table, "The Mudkin.")
    assert bought(table)[1:] == [("Zephyr", kind, "Thessaly", price)]


@pytest.mark.parametrize(
    "name",
    [
        "the Deep Well", "the Seven Sisters", "Land of No Return", "O'Dea", "Île-de-Fées", "龍の国", "Rock and Roll",
        "<script>alert(1)</script>", "<b>Bold</b> & [red]Co[/red]", "Area 51", "St. Elmo's Rest", "Here and Now",
        "the Three Points", "the End of It", "Room for One", "Scribe's End", "Catch-22", "Okay Corral", "Plan B",
        "the Hole in the World", "Aru, Slayer of Wyrms",
    ],
)  # fmt: skip
def test_an_awkward_name_is_kept_whole(name):
    table = seated()
    say(table, f"Scribe, Thessaly creates a land called {name}.")
    assert bought(table) == [(name, "land", "Thessaly", 30)]


@pytest.mark.parametrize(
    "line",
    [
        "Thessaly creates a monster called Grue for nine points",
        "um, Ben would like to build a monster for 9, named Grue, please",
        "for nine points, Thessaly creates a monster called Grue",
        "Thessaly creates a great big monster called Grue for 9 points",
        "create a monster called Grue for Thessaly for 9 points",
        "Thessaly creates a monster called Grue for six, no, nine points",
        "Thessaly creates a monster for nine points called Gru, I mean Grue",
        "Ixchel, I mean Thessaly, creates a monster called Grue for 9 points",
        "Ixchel creates a land called Nod, no, Thessaly creates a monster called Grue for 9 points",
        "Thessaly creates, Thessaly creates a monster called Grue for 9 points",
        "Scribe, Thessaly creates a monster called Grue. For nine points.",
        "Thessaly creates a monster for 9 points called Grue. Who wants tea?",
        "Thessaly creates a monster for 9 points called Grue, pass the crisps will you",
        "Thessaly creates a monster, which she calls Grue, for nine points",
        "oops, Thessaly creates a monster called Grue for nine points",
        "Thesally crates a monster called Grue for nine points",
    ],
)
@pytest.mark.parametrize("how", ["hear", "type"])
def test_one_purchase_in_many_words(line, how):
    table = seated()
    getattr(table, how)(f"Scribe, {line}" if how == "hear" else line)
    assert bought(table) == [("Grue", "monster", "Thessaly", 9)]
    assert not table.game.snapshot.state.passages


@pytest.mark.parametrize(
    "line",
    [
        "Scribe, Thessaly creates a land called Nod. Scribe, end the turn.",
        "scribe thessaly creates a land called Nod scribe end the turn",
        "Scribe, Thessaly creates a land called Nod, Scribe, next turn.",
        "Scribe, Thessaly creates a land called Nod and Ixchel rests, then end the turn.",
    ],
)
@pytest.mark.parametrize("how", ["hear", "type"])
def test_two_commands_in_a_row(line, how):
    table = seated()
    getattr(table, how)(line)
    assert (bought(table), status(table)["turn"]) == ([("Nod", "land", "Thessaly", 30)], 4)


@pytest.mark.parametrize(
    "line",
    [
        "don't end the turn", "do not undo", "Thessaly doesn't create a land", "the Black Boar is not destroyed",
        "Thessaly creates a billion plants", "Zeus creates a land called Nod",
        "Thessaly creates a monster called Grue for minus five points", "Thessaly creates a monster for thirty points",
        "Thessaly creates a land called Nod, no, never mind", "end the turn, no wait, don't", "award Thessaly 3 points",
        "Thessaly creates two concepts",
    ],
)  # fmt: skip
def test_words_are_never_bent_into_a_legal_move(line):
    table = seated(turn_cap=100)
    before = table.game.snapshot
    assert [reply.tone for reply in table.hear(f"Scribe, {line}.")] in (["refused"], ["question"])
    assert table.game.snapshot is before


def test_the_next_sentence_is_no_name():
    table = seated()
    say(table, "Scribe, Thessaly creates a land. Pass the crisps.")
    assert "crisps" not in bought(table)[0][0]


def test_the_next_line_may_add_to_a_purchase_but_talk_may_not():
    table = seated()
    say(table, "Scribe, Thessaly creates a land.", "Named after my dog.", "Scribe, undo.")
    say(table, "Scribe, Thessaly creates a land called Nod.", "Called to say so.")
    say(table, "Scribe, Ixchel creates a land.", "Called Nid.")
    assert [name for name, *_ in bought(table)] == ["Nod", "Nid"]


def test_where_all_is_free_no_other_verb_creates():
    table = seated()
    say(table, "Scribe, the Hunger rests in the Land of Nod.", "Scribe, the Hunger creates the Land of Nod.")
    assert bought(table) == [("the Land of Nod", None, "the Hunger", 0)]


def test_thirteen_is_not_thirty():
    table = seated()
    say(table, "Scribe, Thessaly creates thirteen plants.", "Scribe, Ixchel creates thirty plants.")
    assert [god["spent"] for god in status(table)["gods"][:2]] == [3 + 13, 38 + 30]


@pytest.mark.parametrize(
    "line",
    [
        "award Thessaly four points for god story", "give Ben 4 for the god story", "Thessaly gets four for god story",
        "award 4 points to Thessaly for a god story", "award Thessaly three, no, four points for god story",
        "award Thessaly for god story, four points", "award Ixchel 1 for god story and Thessaly 4 for god story",
    ],
)  # fmt: skip
def test_an_award_in_many_words(line):
    table = seated()
    say(table, f"Scribe, {line}.")
    assert status(table)["gods"][0]["awarded"] == 4


@pytest.mark.parametrize(
    "line", ["God five, shadow three.", "shadow 3 god 5", "Five and three.", "5 3", "God four, no, five, shadow three."]
)
def test_dice_in_many_words(line):
    table = seated(*GOALS)
    say(table, line)
    assert [status(table)["rolls"][0][key] for key in ("god_die", "shadow_die")] == [5, 3]


def test_roll_for_me_throws_the_dice():
    table = seated(*GOALS)
    say(table, "Scribe, roll for me.")
    assert status(table)["rolls"][0]["winner"]


@pytest.mark.parametrize(
    "lines",
    [
        ["My god wants rain and my shadow wants flood."],
        ["My goddess wants rain.", "My shadow, the Hunger, wants flood."],
        ["Ben wants rain.", "The Hunger wants flood."],
        ["My god wants snow.", "my shadow wants flood", "Okay, my god wants rain."],
        ["my god wants rain scribe Highmoor helps the god", "My shadow wants flood. Who ordered pizza?"],
    ],
)
def test_goals_in_many_words(lines):
    table = seated(*ROLL)
    say(table, *lines)
    assert [status(table)["rolls"][0][key] for key in ("god_goal", "shadow_goal")] == ["rain", "flood"]


def test_once_the_dice_have_fallen_a_goal_needs_the_wake_word():
    table = seated(*DICE)
    assert say(table, "My god wants snow.") == []
    say(table, "Scribe, my god wants snow.")
    assert status(table)["rolls"][0]["god_goal"] == "snow"


def test_without_a_gm_an_award_is_voted_on_aloud():
    table = seated(gm=False)
    say(table, "Scribe, award Thessaly 3 for god story.", "Scribe, Ixchel votes yes.")
    assert status(table)["gods"][0]["awarded"] == 0
    say(table, "Scribe, all in favour.")
    assert status(table)["gods"][0]["awarded"] == 3


@pytest.mark.parametrize("wake_word", ["Oracle", "Old Owl", "Hey Jeeves"])
def test_another_wake_word(wake_word):
    table = seated(wake_word=wake_word)
    assert say(table, "Scribe, end the turn.") == []
    say(table, f"Okay, {wake_word}, Thessaly tells a myth.", "Scribe, done.", f"{wake_word.lower()} end the turn")
    assert (status(table)["turn"], status(table)["myths"][0]["text"]) == (4, "Scribe, done.")


def test_a_long_name_of_a_god_is_read_as_it_is_spelt():
    name = "The Lady of the Long Grey Dawn"
    table = Table(new_game(gods=(Seat(name), Seat("Ixchel"))))
    assert table.type(f"{name} rests")[0].text.startswith(f"{name} rests")
