import re
from pathlib import Path

import pytest

from companion.errors import CompanionError
from companion.post.account import play_file
from companion.post.thread import read_thread
from companion.session.authors import author_of
from companion.session.table import Table
from companion.store import journal
from companion.store.game import SavedGame, create_game, read_game
from companion.store.status import status_of
from tests import running
from tests.games import new_game, setup

WEEK = Path(__file__).with_name("week-1.txt")
TEXT = WEEK.read_text("utf-8")
MYTH = (
    "I dropped a pebble down the night, and moss grew on it as it fell. "
    "Xochi creates a monster in every hollow, or so the fearful claim."
)
PLANT = "Okami:\nI create a plant\n"
END = "\nGM:\nend the turn\n"


@pytest.fixture
def game(tmp_path):
    create_game(tmp_path / "game", setup())
    return tmp_path / "game"


def post(game, text, name="posts.txt", apply=True):
    (game.parent / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return play_file(game, game.parent / name, apply=apply)


def status(game):
    return status_of(read_game(game))


def names(game):
    return [thing["name"] for thing in status(game)["things"]]


def failures(told):
    return [int(number) for number in re.findall(r"line (\d+):", told.partition("Refused or not understood:")[2])]


def at_the_table(game, line):
    with SavedGame(game) as playing:
        assert Table(playing).type(line)[0].tone == "done"


@pytest.mark.slow
def test_a_week_is_previewed_then_applied_then_reported(game):
    before = {path.name: path.read_bytes() for path in game.iterdir()}
    preview = running.output("post", game, WEEK)
    assert {path.name: path.read_bytes() for path in game.iterdir()} == before
    applied = running.output("post", game, WEEK, "--apply")
    assert applied.startswith(preview.partition("This was a preview")[0])
    assert failures(applied) == [11, 14]
    now = status(game)
    assert (now["turn"], [god["points"] for god in now["gods"]]) == (2, [173, 160, 201])
    assert now["myths"] == [{"god": "Okami", "text": MYTH}]
    assert b"Verdant Reach" in (game / "lore.json").read_bytes()
    assert not [path for path in game.iterdir() if b"late" in path.read_bytes()]
    assert f"> {MYTH}" in running.output("report", game)
    assert MYTH in running.output("lore", game, "verdent", "reach")
    assert "Wrote" in running.output("export", game, "--format", "markdown", "--out", game.parent / "notes")


@pytest.mark.parametrize(
    ("again", "name"),
    [(TEXT, "posts.txt"), (TEXT, "copy.txt"), (TEXT.replace("\n", " \r\n").encode("utf-16"), "posts.txt")],
    ids=["same", "copied", "saved again"],
)
def test_applying_again_changes_nothing_not_even_what_was_refused(game, again, name):
    post(game, TEXT)
    before = (game / "journal.jsonl").read_bytes()
    assert "Nothing is new" in post(game, again, name)
    assert (game / "journal.jsonl").read_bytes() == before


def test_a_file_that_has_grown_applies_what_is_new(game):
    post(game, PLANT)
    post(game, PLANT + "I create a plant\n" + END)
    post(game, PLANT + "I create a plant\n" + END + "\n" + PLANT)
    post(game, PLANT)
    assert (len(names(game)), status(game)["turn"]) == (3, 2)


@pytest.mark.parametrize(
    "weeks",
    [
        [("week1.txt", PLANT + END), ("week2.txt", PLANT + END)],
        [("posts.txt", f"Week one\n\n{PLANT}{END}"), ("posts.txt", f"Week two\n\n{PLANT}{END}")],
        [("posts.txt", f"From: Okami\nDate: {day} May\n\nI create a plant\n") for day in (3, 10)],
        [("posts.txt", f"{PLANT}\nXochi:\nI {deed}\n{END}") for deed in ("rest", "create an animal")],
    ],
    ids=["numbered", "titled", "dated", "overwritten"],
)
def test_the_same_words_count_in_a_later_week(game, weeks):
    for name, text in (*weeks, *weeks):
        post(game, text, name)
    assert sum(thing["kind"] == "plant" for thing in status(game)["things"]) == 2


def test_another_file_counts_once_the_turn_has_moved_on(game):
    post(game, PLANT, "may.txt")
    at_the_table(game, "end the turn")
    assert "Nothing is new" in post(game, PLANT, "may.txt")
    post(game, PLANT, "june.txt")
    assert len(names(game)) == 2


def test_a_mended_line_is_played_with_its_myth(game):
    text = "Okami:\nI create a land called Tor\n\nXochi:\nI frob Io, and here is how\nVael creates a race\ndone\n"
    assert failures(post(game, text)) == [5, 6, 7]
    assert names(game) == ["Tor"]
    assert failures(post(game, text.replace("frob", "create a plane called"))) == []
    assert (names(game), status(game)["myths"]) == (["Tor", "Io"], [{"god": "Xochi", "text": "Vael creates a race"}])


def test_a_line_edited_in_an_applied_myth_is_no_command(game):
    post(game, TEXT)
    told = post(game, TEXT.replace("Xochi creates a monster in every hollow, or so the fearful claim.", "I rest"))
    assert failures(told) == [6]
    assert (names(game), status(game)["turn"]) == (["Verdant Reach", "the Ember"], 2)


def test_a_question_is_answered_by_the_next_line_or_listed(game):
    told = post(game, "Okami:\nI create a monster called Gnash\nfive points\n\nXochi:\nI create an artefact\nI rest\n")
    assert failures(told) == [6]
    assert [(thing["name"], thing["cost"]) for thing in status(game)["things"]] == [("Gnash", 5)]


def test_a_myth_ends_with_its_post_and_the_gm_can_accept_its_suggestions(game):
    post(game, f"Okami:\n- I create a land\n- I tell a myth\n> {MYTH}\n\nGM:\naccept the suggestions\nend the game\n")
    now = status(game)
    assert now["myths"] == [{"god": "Okami", "text": MYTH}]
    assert now["gods"][0]["points"] > 170
    assert len(now["chronicles"]) == 1


def test_a_post_is_in_free_words_and_may_begin_with_small_talk(game):
    opening = "Okami:\nSorry I'm late, everyone! I'll make a land called Tor.\n"
    post(game, f"{opening}\nOkami:\nLet me tell you how it happened\n\nOkami:\n{MYTH}\n")
    assert (names(game), status(game)["myths"]) == (["Tor"], [{"god": "Okami", "text": MYTH}])


@pytest.mark.parametrize(
    "line", ['Ben said "end the turn" but I am not done.', "I frob Io, and here is how. Xochi creates a race."]
)
def test_words_about_a_move_are_no_move(game, line):
    assert failures(post(game, f"Okami:\n{line}\n")) == [2]
    assert (names(game), status(game)["turn"]) == ([], 1)


def test_a_line_that_is_half_played_says_both(game):
    told = post(game, "Okami:\nI create a land called Tor. Then I challenge Okami.\n")
    assert (names(game), failures(told), "line 2: Okami creates Tor" in told) == (["Tor"], [2], True)


def test_a_post_leaves_the_table_as_it_was(game):
    at_the_table(game, "Vael's go")
    assert failures(post(game, "GM:\nI create a land\nstop listening\nforget that\n\n" + PLANT))[-2:] == [3, 4]
    margins = read_game(game).margins
    assert (margins.speaker, margins.listening, status(game)["gods"][2]["spent"]) == (2, True, 0)


def test_a_stranger_is_not_played_as_the_author_before(game):
    text = PLANT + "\nBob:\nI create a plant\n"
    assert failures(told := post(game, text)) == [5]
    assert "Nobody at the table is called Bob" in told
    post(game, text.replace("Bob", "Ana"))
    assert [thing["maker"] for thing in status(game)["things"]] == ["Okami", "Vael"]


def test_a_failed_save_loses_no_post_and_repeats_none(game, monkeypatch):
    append = journal.append

    def full(folder, size, entry):
        if "Ember" in repr(entry):
            raise journal.SaveError("Not saved.")
        return append(folder, size, entry)

    with monkeypatch.context() as patch, pytest.raises(CompanionError):
        patch.setattr(journal, "append", full)
        post(game, TEXT)
    post(game, TEXT)
    assert [god["points"] for god in status(game)["gods"]] == [173, 160, 201]


def test_a_posts_words_can_be_forgotten_and_do_not_come_back(game):
    post(game, TEXT)
    with SavedGame(game) as playing:
        playing.forget()
    post(game, TEXT)
    assert not [path for path in game.iterdir() if b"pebble" in path.read_bytes()]


@pytest.mark.parametrize("text", ["", "I create a land\n", b"\x00\x01\x02\x03binary\x00\x00\x00\xff"])
def test_a_file_with_no_posts_is_refused(game, text):
    with pytest.raises(CompanionError, match=r"holds no posts|not plain text"):
        post(game, text)


@pytest.mark.parametrize(
    "heading",
    [
        "{}:", "{}", "## {}", "**{}**", "**{}:**", "[{}]", "== {} ==", "--- {} ---", "@{}", "{} wrote:", "From: {}",
        "From: {} <a@example.org>\nDate: 3 May\nSubject: my go", "On Mon, 3 May 2027, {} wrote:",
        "{} — Today at 9:14 PM", "{}, 3 May", "## {} (2027-05-03)", "[03/05/2027 21:14] {}:", "Sam ({}):",
        "Posted by: {}", "# {} - turn 2",
    ],
)  # fmt: skip
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_headings_as_people_write_them(heading, gap):
    state = new_game().snapshot.state
    lines = {"Okami": "Okami rests", "ana": "Xochi, 3 points for that!", "GM": "end the turn"}
    thread = read_thread(gap.join(f"{heading.format(name)}{gap}{line}" for name, line in lines.items()), state)
    assert [author_of(state, post.author) for post in thread.posts] == [0, 2, "gm"]
    assert [line.text for post in thread.posts for line in post.lines] == list(lines.values())


@pytest.mark.parametrize("heading", ["{}: ", "**{}:** ", "<{}> ", "[21:14] {}: ", "[{}] "])
def test_a_chat_log_with_the_author_on_each_line(heading):
    state = new_game().snapshot.state
    thread = read_thread("\n".join(f"{heading.format(name)}I rest" for name in ("Okami", "Bob", "Xochi")), state)
    assert [(post.author, post.lines[0].text) for post in thread.posts] == [
        (name, "I rest") for name in ("Okami", "Bob", "Xochi")
    ]


def test_mail_quotes_and_signatures_are_not_played(game):
    mail = "From: Xochi\n\nOn Monday, Okami wrote:\n> I create a land\n\nI create a plant\n--\nI create an animal\n"
    assert failures(post(game, mail)) == []
    assert [(thing["maker"], thing["kind"]) for thing in status(game)["things"]] == [("Xochi", "plant")]


def test_speech_within_a_myth_is_no_heading(game):
    post(game, "Okami:\nI tell a myth\nI called out.\nXochi: who is there?\nVael!\ndone\n")
    assert status(game)["myths"][0]["text"] == "I called out. Xochi: who is there? Vael!"
