import json

import pytest

from companion.lore.codex import codex_of
from companion.lore.query.answers import answer
from companion.lore.query.browse import browse
from companion.lore.query.terminal import look_up
from companion.requests import Ask
from companion.rules import commands as c
from tests.games import OKAMI, VAEL, new_game, play
from tests.lore.worlds import MYTH, make, roll, verdance


@pytest.fixture(scope="module")
def world():
    return verdance().snapshot


@pytest.mark.parametrize(
    ("ask", "told"),
    [
        (
            Ask("about", text="Verdant Reach"),
            ["a land made by Okami", "moss grew", "Flaw: “I dropped a pebble", "origin of Quill"],
        ),
        (Ask("about", text="the Reedfolk"), ["Lives in: Verdant Reach", "Curses: Salt Thirst"]),
        (Ask("about", text="the Lantern"), ["Twisted", "boil the shallow", "Once called: the Ember"]),
        (Ask("about", text="Mire Hound"), ["Fate: destroyed", "Aru defeated"]),
        (Ask("about", god=VAEL), ["Player: Ana", "The Shadow made: the Rot"]),
        (Ask("about", text="monsters"), ["the Gloam Wyrm and the Mire Hound"]),
        (Ask("about", text="pebble"), ["Okami's myth of Verdant Reach"]),
        (Ask("about", text="Undone Hunger"), ["nothing on"]),
        (Ask("about", text="Withdrawn Weed"), ["nothing on"]),
        (Ask("made", OKAMI), ["Verdant Reach (land)", "Aru (hero)"]),
        (Ask("made", text="Ren"), ["Farshore"]),
        (Ask("era", era=1), ["The Age of Glass", "Xochi made the Lantern"]),
        (Ask("era", era=9), ["no era 9"]),
        (Ask("prophecies"), ["the Long Winter", "a winter with no end"]),
        (Ask("chronicle"), ["Okami raised Verdant Reach", "Then rain fell"]),
        (Ask("chronicle", era=2), ["has not ended"]),
        (Ask("recap"), ["Verdance, era 2, turn 4", "the Long Winter", "Okami 155"]),
    ],
)
def test_answers_are_one_line_with_the_facts(world, ask, told):
    said = answer(world, ask)
    assert "\n" not in said
    assert not [fact for fact in told if fact not in said], said


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ("verdent reech", "Verdant Reach"),
        ("read folk", "The Reedfolk"),
        ("REEDFOLKS", "The Reedfolk"),
        ("ember", "The Lantern"),
        ("embor", "The Lantern"),
        ("wyrm", "The Gloam Wyrm"),
        ("so chee", "Xochi"),
        ("Ana", "Vael"),
        ("Ókami", "Okami"),
        ("vale", "Vael"),
        ("crisps", None),
    ],
)
def test_near_spellings_and_aliases(world, asked, name):
    assert answer(world, Ask("about", text=asked)).startswith(f"{name}:" if name else "The lore has nothing")


def test_only_the_winning_goal_came_to_pass():
    game = new_game()
    make(game, OKAMI, "plant", "Moss", "Ivy")
    play(game, c.CallRoll(VAEL))
    roll(game, "Moss to cover the hills", "Ivy to choke them", 6, 1)
    assert "Came to pass: “Moss to cover the hills”" in answer(game.snapshot, Ask("about", text="Moss"))
    assert "choke" not in answer(game.snapshot, Ask("about", text="Ivy"))


def test_two_close_names_get_a_question():
    game = new_game()
    make(game, OKAMI, "plant", "Red Fern", "Tall Fern")
    assert "could be Red Fern or Tall Fern" in answer(game.snapshot, Ask("about", text="ferns"))


@pytest.mark.parametrize("topic", ["recap", "about", "made", "era", "prophecies", "chronicle"])
@pytest.mark.parametrize("rules", ["combined", "shadows"])
def test_an_empty_world_has_an_answer(topic, rules):
    assert answer(new_game(rules=rules).snapshot, Ask(topic)).endswith(".")


def test_a_common_word_is_no_mention_and_other_scripts_are():
    game = new_game()
    make(game, OKAMI, "plant", "龍の花", "वन")
    play(game, c.Tell("note", text="Then Okami let ash fall. 山に龍の花が咲く। वन में"))
    assert [link.name for link in codex_of(game.snapshot).names.named_in(game.snapshot.state.passages[0].text)] == [
        "Okami",
        "龍の花",
        "वन",
    ]


def test_browsing(world):
    everything = json.loads(json.dumps(browse(world, "")))
    assert [result["name"] for result in everything["results"][:4]] == ["Okami", "Xochi", "Vael", "the Long Winter"]
    assert [(era["era"], era["title"]) for era in everything["eras"]] == [(1, "The Age of Glass"), (2, "Era 2")]
    assert everything["eras"][1]["events"][4:7] == [
        "Aru took up the Sunblade",
        "Aru defeated the Mire Hound",
        "The Mire Hound was destroyed",
    ]
    assert browse(world, "verd")["results"][0]["passages"][0]["text"] == MYTH
    assert [result["kind"] for result in browse(world, "moss night")["results"]] == ["myth"]
    assert browse(world, "secret suggestion")["results"] == []


def test_browsing_gives_sixty_results_at_most():
    game = new_game()
    make(game, OKAMI, "plant", count=100)
    assert [len(browse(game.snapshot, query)["results"]) for query in ("", "plant")] == [60, 60]


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ("", "Gods: Okami, Xochi and Vael"),
        ("What do we know about the ember?", "the Ember to ripen the barley"),
        ("what did Xochi make", "Salt Thirst (curse)"),
        ("what happened in the first era?", "Then rain fell"),
        ("era 2", "- Ren made Farshore"),
        ("Which prophecies are open?", "a winter with no end"),
        ("timeline", "Era 1: The Age of Glass"),
        ("pebble", MYTH),
        ("(*[\x1b[31m", "nothing on"),
    ],
)
def test_the_command_line_answers_in_full(world, query, told):
    said = look_up(codex_of(world), world, query)
    assert told in said
    assert "\x1b" not in said
