"""Games saved in format 1, which every later release must open. Never write these files again."""

import json
import re
import shutil
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from companion.lore.codex import codex_of
from companion.lore.query.answers import recap
from companion.lore.sequel.inheriting import inherit
from companion.lore.sequel.world_file import read_world
from companion.rules.events import Event
from companion.rules.setup import Seat, Setup
from companion.store import entries as j
from companion.store import journal
from companion.store.game import SavedGame, create_game, read_game
from companion.store.status import status_of
from tests.rules.invariants import check_books, check_meddlers, check_pieces, check_relations

SAVED = Path(__file__).parent / "format_1"
WITH_HISTORY = SAVED.with_name("with_history")  # the events that format 1 gained later
WITH_RETRACTIONS = SAVED.with_name("with_retractions")
SEQUEL = SAVED.with_name("sequel")  # of the game with history
FORMAT_2 = SAVED.with_name("format_2")  # the events that it added
GAMES = ("verdance", "no_gm")


def within(found, expected):
    """``found`` without the keys that a later release has added."""
    if isinstance(expected, dict):
        return {key: within(found[key], value) for key, value in expected.items()}
    if isinstance(expected, list) and len(found) == len(expected):
        return [within(*pair) for pair in zip(found, expected, strict=True)]
    return found


def test_the_saved_games_hold_every_type_of_event_and_entry():
    saved = (SAVED / "verdance", WITH_HISTORY, SEQUEL, WITH_RETRACTIONS, FORMAT_2)
    journals = [(game / "journal.jsonl").read_text("utf-8") for game in saved]
    types = set(re.findall(r'"type":"(\w+)"', "".join(journals)))
    assert {shape.__name__ for shape in (*get_args(Event), *get_args(j.Body))} <= types


@pytest.mark.parametrize("name", GAMES)
def test_it_opens_whole_with_the_status_that_it_had(name):
    snapshot = read_game(SAVED / name)
    expected = json.loads((SAVED / name / "status.json").read_text("utf-8"))
    assert within(status_of(snapshot), expected) == expected
    assert snapshot.entry == len(journal.read_lines(SAVED / name)) - 1
    for check in (check_books, check_meddlers, check_pieces):
        check(snapshot.state)


@pytest.mark.parametrize("name", GAMES)
def test_no_stored_field_is_dropped_in_reading(name):
    contents = journal.read_journal(SAVED / name)
    for line, value in zip(journal.read_lines(SAVED / name), [contents.header, *contents.entries], strict=True):
        stored = {key: part for key, part in json.loads(line).items() if key != "crc"}
        assert within(json.loads(journal.encode_line(value)), stored) == stored


@pytest.mark.parametrize("name", GAMES)
def test_it_can_be_played_on_and_undone_to_its_start(name, tmp_path):
    with SavedGame(shutil.copytree(SAVED / name, tmp_path / name)) as game:
        while game.snapshot.steps:
            game.write(j.Undone())
    assert read_game(tmp_path / name).state.turn == 1
    assert len({god.points for god in game.snapshot.state.gods}) == 1


def test_the_first_releases_json_export_opens_whole_and_starts_a_sequel(tmp_path):
    path = SAVED / "verdance.json"
    stored = {k: v for k, v in json.loads(path.read_bytes()).items() if k not in ("format", "version", "checksum")}
    assert within(json.loads(msgspec.json.encode(read_world(path))), stored) == stored
    create_game(tmp_path, inherit(Setup((Seat("Newcomer"),)), path))
    state = read_game(tmp_path).state
    assert [thing.name for thing in state.things] == [thing["name"] for thing in stored["things"]]
    past = " ".join(legend.text for legend in state.setup.past)
    assert stored["myths"]
    assert all(told["text"] in past for told in (*stored["myths"], *stored["chronicles"]))


@pytest.mark.parametrize("game", [WITH_HISTORY, SEQUEL])
def test_a_game_with_history_opens_whole(game):
    state = read_game(game).state
    held = [(state.name_of(r.subject), r.kind, state.name_of(r.object)) for r in state.relations if not r.until]
    assert held == [
        ("Ashfall", "south of", "Farshore"),
        ("the Moths", "founded", "Hearsay"),
        ("the Moths", "lives in", "Ashfall"),
    ]
    assert (state.year, state.things[0].description, state.things[3].pin) == (800, "all reeds", (120, -40))


def test_a_game_with_steps_taken_back_opens_whole():
    state = read_game(WITH_RETRACTIONS).state
    assert [(thing.name, thing.standing, thing.description) for thing in state.world()][:1] == [("Reach", True, "")]
    assert (state.year, len(state.fights), state.vote.ayes) == (0, 0, ())
    assert (state.open_roll.shadow_die, state.open_roll.meddlings) == (1, ())
    for check in (check_books, check_meddlers, check_pieces):
        check(state)


@pytest.mark.parametrize("release", ["b6154b8", "9e6999e"])
def test_a_game_of_an_earlier_release_opens_whole_and_is_marked_as_newer_once_it_is_played_on(release, tmp_path):
    folder = shutil.copytree(SAVED / release, tmp_path / "game")
    old, expected = journal.read_lines(folder), json.loads((folder / "status.json").read_text("utf-8"))
    with SavedGame(folder) as game:
        assert within(status_of(game.snapshot), expected) == expected
        assert journal.read_lines(folder) == old
        game.write(j.Marked(speaker=0))
    assert (json.loads(old[0])["format"], journal.read_journal(folder).header.format) == (1, j.FORMAT)
    assert within(status_of(read_game(folder)), expected) == expected


def test_a_game_in_which_format_1_forgot_a_city_that_was_lived_in_gives_its_recap():
    snapshot = read_game(SAVED / "forgotten_city")
    assert "Moths" in recap(codex_of(snapshot))
    check_relations(snapshot.state)


def test_a_game_with_corrections_and_secrets_opens_whole():
    state = read_game(FORMAT_2).state
    gloam, hask = state.things[:2]
    assert (gloam.kind, gloam.noun, hask.standing, hask.secrets) == ("animal", "goose", True, ("thing",))
    assert ([god.points for god in state.gods], state.passages[0].god, state.campaign_start) == ([202, 201, 201], 1, 2)
