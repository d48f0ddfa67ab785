"""Lines in people's own words do what their plain forms do, and what is no order does nothing."""

import pytest

from companion.session.table import Table
from companion.store.game import Game
from tests.session.talking import DICE, GOALS, ROLL, bought, say, seated, status

LAND = ("Ixchel creates a land called Mire",)
MYTH = (*LAND, "Ixchel tells a myth", "I spat in the dust.", "done")
AWARD = (*MYTH, "award Ixchel 3 for creation myth")
MEDDLED = (*DICE, "Ixchel meddles with Burr, reroll the shadow die")


def restarted(*typed):
    return Table(Game(seated(*typed).game.snapshot))


@pytest.mark.parametrize(
    ("before", "said", "plain"),
    [
        ((), "Scribe, Ixchel creates elves.", ["Ixchel creates a race called the Elves"]),
        (("Ixchel's go",), "Scribe, I make a sun.", ["Ixchel creates a heavenly body called the Sun"]),
        ((), "Scribe, Ixchel's go. I'll make rice.", ["Ixchel creates a food staple called Rice"]),
        ((), "Scribe, Ben invents gravity.", ["Thessaly creates a concept called Gravity"]),
        ((), "Scribe, Ben forges a sword. It's called Woe. Four points.", ["Ben creates an artefact called Woe for 4"]),
        ((), "Scribe, Ben curses the Mudkin so they can never swim, five points.", ["Ben curses the Mudkin for 5"]),
        ((), "Scribe, Ben curses the Mudkin with boils, for five.", ["Ben curses the Mudkin for 5"]),
        ((), "Scribe, okay, everyone's gone, new turn.", ["end the turn"]),
        ((), "Scribe, let's have a shadow roll, Ben.", ["shadow roll for Thessaly"]),
        ((), "Scribe, Ben makes a race of giants.", ["Ben creates a race called the Giants"]),
        ((), "Scribe, Ben makes a people, lizardmen.", ["Ben creates a race called the Lizardmen"]),
        ((), "Scribe, Ben's starting a cult, the Choir.", ["Ben creates an organisation called the Choir"]),
        ((), "Scribe, Ben creates the land of ice, and he calls it Ur.", ["Ben creates a land called Ur"]),
        (
            (),
            "Scribe, Ben digs a lake in Highmoor, Glassmere, for two.",
            ["Ben creates a landmark called Glassmere for 2"],
        ),
        ((), "Scribe, Ben declares war on Ixchel.", ["Ben challenges Ixchel"]),
        ((), "Scribe, Ben gives the Mudkin pottery.", ["Ben creates a technology called Pottery"]),
        (LAND, "Oops, Scribe, take that back.", ["undo"]),
        (LAND, "No, Scribe, call it Fen instead.", ["rename Mire to Fen"]),
        (LAND, "Scribe, here's the myth: I spat.", ["Ixchel tells a myth: I spat."]),
        (LAND, "Scribe, no, that was Thessaly.", ["undo", "Thessaly creates a land called Mire"]),
        (MYTH, "Scribe, give her five for the flaw.", ["award Ixchel 5 for flawed creation"]),
        (AWARD, "Scribe, actually make it five.", ["undo", "award Ixchel 5 for creation myth"]),
        ((*MYTH, "Ben rests"), "Scribe, undo Ixchel's myth.", ["undo", "undo", "Ben rests"]),
        ((*MYTH, "Ben rests"), "Scribe, take back Mire.", ["undo", "undo", "undo", "Ben rests"]),
        (ROLL, "If I win, the rain falls.", ["my god wants the rain falls"]),
        (ROLL, "Bad outcome, the wells dry up.", ["my shadow wants the wells dry up"]),
        (ROLL, "My God, once the anvil to ring.", ["my god wants the anvil to ring"]),
        (GOALS, "Six for me, two for the shadow.", ["god six, shadow two"]),
        (GOALS, "Good die three, bad die four.", ["god three, shadow four"]),
        (GOALS, "Double fours.", ["god four, shadow four"]),
        (GOALS, "God won, shadow three.", ["god one, shadow three"]),
        (GOALS, "Scribe, never mind, no roll.", ["cancel the roll"]),
        (DICE, "Scribe, other way round.", ["undo", "god three, shadow five"]),
        (MEDDLED, "The reroll is a six.", ["shadow six"]),
    ],
)
def test_a_line_does_what_its_plain_form_does_even_after_a_restart(before, said, plain):
    table = restarted(*before)
    say(table, said)
    assert status(table) == status(seated(*before, *plain)) != status(seated(*before))


@pytest.mark.parametrize(
    "said",
    [
        "should we end the turn?",
        "is Ixchel resting?",
        "don't end the turn yet.",
        "no, don't undo that.",
        "what if Ixchel makes a sun?",
        "Ben and Ixchel team up against Old Mother Crow.",
        "Ben might make a moon next turn.",
        "Ixchel creates a monster called Gloam for seven point five points.",
        "Ixchel creates a monster called Gloam for minus three points.",
        "Ixchel creates a land called Mire. Scratch that.",
    ],
)
def test_what_is_no_order_changes_nothing_and_gets_a_reply(said):
    table = seated()
    assert say(table, f"Scribe, {said}")
    assert status(table) == status(seated())


def test_name_place_and_description_are_kept_apart():
    table = seated()
    say(table, "Scribe, Ixchel creates a race called the Orcs, they're big and green and love poetry.")
    say(table, "Scribe, Ben creates a land called Ashfall south of Highmoor.")
    state = table.game.snapshot.state
    assert "big and green and love poetry" in state.thing_named("Orcs").description
    assert (state.relations[-1].kind, state.name_of(state.relations[-1].subject)) == ("south of", "Ashfall")


@pytest.mark.parametrize(
    ("said", "question", "answer", "made"),
    [
        ("Ixchel makes a monster called Grue.", "How many points", "Nine.", ("Grue", "monster", "Ixchel", 9)),
        ("Ixchel creates the Wibbles.", "?", "A race.", ("the Wibbles", "race", "Ixchel", 15)),
        ("Zeus makes a land called Thule.", "Which god", "Mary Jo.", ("Thule", "land", "Ixchel", 30)),
    ],
)
def test_a_missing_part_gets_one_question_and_the_answer_completes_the_move(said, question, answer, made):
    table = seated()
    assert question in say(table, f"Scribe, {said}")[0]
    assert not bought(table)
    say(table, answer)
    assert bought(table) == [made]


@pytest.mark.parametrize("said", ["we're taking a pizza break, stop listening.", "we're done for tonight."])
def test_words_around_stop_listening_do_not_hide_it(said):
    table = seated()
    say(table, f"Scribe, {said}")
    assert not table.game.snapshot.margins.listening


@pytest.mark.parametrize("said", ["purple monkey dishwasher.", "zebra."])
def test_bare_words_buy_nothing_unasked(said):
    table = seated()
    assert say(table, f"Scribe, {said}")
    assert status(table) == status(seated())


@pytest.mark.parametrize(
    ("phrase", "kind"),
    [("a sea serpent", "monster"), ("the mountain range", "landmark"), ("bunnies", "animal"), ("mole people", "race")],
)
def test_a_kind_is_clear_by_its_meaning(phrase, kind):
    table = seated()
    say(table, f"Scribe, Ixchel makes {phrase}.")
    if "kind" in table.awaited():
        say(table, "Yes.")
    if table.awaited() == {"price"}:
        say(table, "Five.")
    assert [made[1] for made in bought(table)] == [kind]


def test_a_reminder_is_given_once():
    table = seated(*MYTH)
    assert ["still wait" in say(table, "Scribe, next turn.")[0] for _ in range(2)] == [True, False]


def test_a_long_goal_is_not_shared_out_between_the_sides():
    table = seated(*ROLL)
    say(table, "If I win, the Mudkin drive the Black Boar out of the iron mines.")
    roll = table.game.snapshot.state.open_roll
    assert (roll.god_goal, bool(roll.shadow_goal)) == ("the Mudkin drive the Black Boar out of the iron mines", False)


def test_words_about_a_spelling_are_no_name():
    table = seated(*LAND)
    say(table, "Scribe, it's spelt with two Rs, Mire I mean.")
    assert bought(table)[0][0] == "Mire"


def test_a_second_purchase_is_no_part_of_the_first():
    table = seated("Ixchel creates a land called Tor. Ixchel creates a plant called Io.")
    assert bought(table)[0] == ("Tor", "land", "Ixchel", 30)


def test_a_wish_that_names_neither_side_is_a_goal_only_before_other_talk():
    table, later = seated(*ROLL), seated(*ROLL)
    say(table, "I want the rain to fall.")
    assert status(table)["rolls"][0]["god_goal"] == "the rain to fall"
    assert say(later, "Is that the doorbell?", "I want the rain to fall.") == []
    say(later, "Scribe, I want the rain to fall.")
    assert status(later) == status(table)


@pytest.mark.parametrize("said", ["No scribe ends the turn.", "He said, Scribe, end the turn.", "A good scribe, undo."])
def test_the_wake_word_inside_a_sentence_calls_nobody(said):
    table = seated()
    assert say(table, said) == []
    assert status(table) == status(seated())


def test_a_guess_that_the_rules_forbid_is_refused_without_a_question(monkeypatch):
    no_roll, rolled, line = seated(), seated(*DICE), "Scribe, let's settle this blasted roll."
    monkeypatch.setattr("companion.policy.Policy.to_act", lambda *_: 1.1)  # so that every move is a guess
    assert "No roll is open" in say(no_roll, line)[0]
    assert say(rolled, line)[0].startswith("Did you mean")


@pytest.mark.parametrize("yes", ["Yeah.", "Yes.", "Yes, that's right.", "Scribe, yes."])
def test_a_guess_that_the_table_has_talked_past_needs_the_wake_word_for_its_yes(yes, monkeypatch):
    table = seated()
    before = table.game.snapshot.entry
    with monkeypatch.context() as doubting:
        doubting.setattr("companion.policy.Policy.to_act", lambda *_: 1.1)
        assert say(table, "Scribe, Ixchel creates a land.")[0].startswith("Did you mean")
    [reminder] = say(table, "We drove all the way to the coast on Sunday and it rained from morning to night.")
    assert reminder.endswith('If so, say "Scribe, yes".')
    say(table, yes)
    assert (table.game.snapshot.entry > before) == yes.startswith("Scribe")
