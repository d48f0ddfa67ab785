"""A table's own prices and award ranges."""

import pytest

from companion.advisor.suggestions.case import eligible
from companion.config.table_file import read_table_file
from companion.session.table import Table
from companion.store.entries import Suggestion
from companion.store.game import SavedGame, create_game, read_game
from companion.store.repair import repair_game
from tests import running

TABLE = """\
gods = ["Okami", "Xochi"]

[prices]
land = 20
plant = [2, 4]
monster = 25

[awards]
"creation myth" = [8, 12]
slaying = [1, 10]
"new deity" = [1, 8]
rest = 3
"""
LOOSE = """\
gods = Okami and Xochi
[Prices]
Lands: 20 points
plants = 2-4
a monster = "25"
[Awards]
myth = 8 to 12
slaying = 1–10
new_deity = [1, 8]
rest = 3
"""


def read(folder, text):
    (folder / "table.toml").write_text(text, "utf-8")
    return read_table_file(folder / "table.toml")


@pytest.fixture
def game(tmp_path):
    create_game(tmp_path / "game", read(tmp_path, TABLE))
    (tmp_path / "table.toml").unlink()
    return tmp_path / "game"


def play(game, *lines):
    with SavedGame(game) as playing:
        table = Table(playing)
        return [reply for line in lines for reply in table.type(line)]


def points(game):
    return [god.points for god in read_game(game).state.gods]


def test_they_can_be_written_loosely_and_leave_other_games_alone(tmp_path):
    clean, loose = read(tmp_path, TABLE), read(tmp_path, LOOSE + "points = 50\n")
    assert (loose.prices, loose.awards, loose.points) == (clean.prices, clean.awards, 50)
    create_game(tmp_path / "house", clean)
    create_game(tmp_path / "plain", read(tmp_path, 'gods = ["A"]'))
    assert [read_game(tmp_path / name).state.book.kinds["land"].least for name in ("house", "plain")] == [20, 30]


def test_prices_are_stored_with_the_game(game):
    replies = play(game, "Okami creates a land", "Xochi creates a plant", "five points", "what does a land cost")
    assert [reply.tone for reply in replies[:3]] == ["done", "question", "refused"]
    assert replies[1].text == "How many points for the plant, 2 to 4?" and "costs 20" in replies[3].text
    play(game, "Xochi creates a monster")
    assert points(game) == [180, 175]


def test_awards_keep_to_the_house_range(game):
    lines = [f"award Okami {amount} points for creation myth" for amount in (3, 11)]
    replies = play(game, "Okami creates a land", *lines, "award Okami 8 for a new deity called Ren", "end the turn")
    assert [reply.tone for reply in replies[1:3]] == ["refused", "done"]
    assert (points(game), read_game(game).state.deities[0].budget) == ([199, 203], 100)


def test_a_challenge_pays_the_top_of_the_range(game):
    play(game, "Xochi creates a land", "end the turn", "Okami challenges Xochi", "end the turn")
    assert points(game)[0] == 203 + 10


def test_a_suggestion_is_moved_into_the_range(game):
    play(game, "Okami creates a land", "Okami tells a myth", "I wove the hills.", "done")
    state = read_game(game).state
    assert [s.points for s in eligible(state, state.passages[0], [Suggestion("creation myth", 2, "", "plain")])] == [8]


def test_a_repair_keeps_them(game):
    setup, journal = read_game(game).state.setup, game / "journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b'"events"', b'"ev#nts'))
    repair_game(game)
    assert read_game(game).state.setup == setup


def test_new_prints_what_it_read(tmp_path):
    (tmp_path / "table.toml").write_text('gods = "Перун (Аня), Велес"\n[prices]\nland = [5, 9]', "cp1251")
    assert running.output("new", tmp_path / "game", "--from", tmp_path / "table.toml").splitlines()[:2] == [
        '2 gods: "Перун" (Аня) and "Велес".',
        "House rules: land 5 to 9.",
    ]
