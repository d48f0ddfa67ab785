import random
import re

import pytest

from companion.export.book import book
from companion.export.data import write_data
from companion.export.report import turn_report
from companion.export.vault import write_vault
from companion.lore.codex import codex_of
from companion.lore.query.answers import about, recap
from companion.lore.query.cards import era_cards, search
from companion.lore.sequel.inheriting import inherit
from companion.lore.sequel.world_file import read_world
from companion.rules.setup import Seat, Setup
from companion.store.game import Game, header_for
from companion.store.snapshot import opening
from companion.store.status import status_of
from tests.export.test_book import checked
from tests.export.test_vault import check_links, notes
from tests.rules.chance import any_setup, play_at_random

pytestmark = pytest.mark.slow


def published(game, folder):
    codex, status = codex_of(game.snapshot), status_of(game.snapshot)
    whole = codex_of(game.snapshot, gm=True)
    assert [thing.name for thing in codex.tables.things] == [thing["name"] for thing in status["things"]]
    assert all(about(codex, subject.name) for subject in codex.subjects.values())
    assert all((recap(codex), search(codex, ""), era_cards(codex), turn_report(game.snapshot)))
    page = checked(book(codex, whole)).text
    write_vault(codex, folder / "notes", whole)
    check_links(folder / "notes")
    vault = "".join(notes(folder / "notes").values())
    words = [passage.text for passage in codex.passages]
    words += [goal for roll in status["rolls"] for goal in (roll["god_goal"], roll["shadow_goal"]) if goal]
    assert not [text for text in words if text not in page or (text not in vault and re.fullmatch(r"[\w ]+", text))]
    write_data(codex, folder / "world.json")
    assert read_world(folder / "world.json") == codex.tables


@pytest.mark.parametrize("seed", range(8))
def test_any_game_is_published_whole_and_can_be_played_on_in(tmp_path, seed):
    game = Game(opening(header_for(any_setup(random.Random(seed)))))
    for stretch in (1, 2):  # the second export updates the first
        play_at_random(game, seed * stretch, 120 * stretch)
        published(game, tmp_path)
    sequel = Game(opening(header_for(inherit(Setup((Seat("Ixa"),)), tmp_path / "world.json"))))
    published(sequel, tmp_path / "sequel")
