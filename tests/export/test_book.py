import re
from html.parser import HTMLParser

import pytest

from companion.errors import CompanionError
from companion.export import publish
from companion.export.book import book, gazetteer
from companion.lore.codex import codex_of
from companion.lore.sequel.inheriting import inherit
from companion.store.game import SavedGame, create_game
from tests.export.awkward import WORDS, saved_awkward_world
from tests.games import OKAMI, new_game, setup
from tests.lore.worlds import MYTH, make, saved_verdance, verdance


class Read(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.text += text


def checked(html):
    """Every link leads somewhere in the book, and nothing is run or fetched."""
    page = Read(html)
    ids = [value for name, value in page.attributes if name == "id"]
    assert len(set(ids)) == len(ids)
    assert {value for name, value in page.attributes if name == "href"} <= {f"#{id}" for id in ids}
    assert not page.tags & {"script", "img", "link", "iframe", "i"}
    assert not [name for name, _ in page.attributes if name == "src" or name.startswith("on")]
    return page


def test_the_book_has_every_part_and_nothing_taken_back():
    snapshot = verdance().snapshot
    html = book(codex_of(snapshot), codex_of(snapshot, gm=True))
    text = checked(html).text
    parts = "primer campaign today chronicles pantheon myths atlas gazetteer rolls timeline points".split()  # noqa: SIM905
    assert re.findall(r'<section id="(\w+)"', html) == parts
    for words in (MYTH, "Then rain fell.", "ten thousand years", "them to lose their way", "Okami 155"):
        assert words in text
    hooks = html.split('id="campaign-threats"')[1].split('id="campaign-faiths"')[0]
    assert [name in hooks for name in ("Long Winter", "Gloam Wyrm", "shallow seas", "Mire Hound")] == [1, 1, 1, 0]
    assert not re.search("Undone|Withdrawn|secret", html)


def test_the_gazetteer_is_by_land():
    regions = {x.title: [thing.name for thing in x.things] for x in gazetteer(codex_of(verdance().snapshot))}
    assert regions["Farshore"] == ["the Gloam Wyrm", "the Mire Hound"]
    assert {"the Reedfolk", "Salt Thirst", "Aru", "the Sunblade"} < set(regions["Verdant Reach"])
    assert regions["Abroad in the world"] == ["the Rot"]


@pytest.mark.parametrize("rules", ["combined", "creation", "shadows"])
def test_an_empty_world_makes_a_book(rules):
    assert ("Points by Turn" in checked(book(codex_of(new_game(rules=rules).snapshot))).text) == (rules != "shadows")


def test_players_words_stay_words(tmp_path):
    saved_awkward_world(tmp_path / "game")
    publish(tmp_path / "game", tmp_path / "book.html")
    text = checked((tmp_path / "book.html").read_text("utf-8")).text
    assert WORDS in text
    assert "{{ 7*7 }}" in text


def test_an_old_world_is_in_the_new_ones_exports(tmp_path):
    saved_verdance(tmp_path / "old")
    create_game(tmp_path / "new", inherit(setup(), tmp_path / "old"))
    publish(tmp_path / "new", tmp_path / "book.html")
    publish(tmp_path / "new", tmp_path / "notes")
    assert MYTH in checked((tmp_path / "book.html").read_text("utf-8")).text
    assert MYTH in (tmp_path / "notes/Eras/The Past.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["book.html", "world.json"])
def test_one_file_replaces_only_its_own_unchanged_export(tmp_path, name):
    game, out = tmp_path / "game", tmp_path / name
    saved_verdance(game)
    publish(game, out)
    with SavedGame(game) as playing:
        make(playing, OKAMI, "land", "Newland")
    publish(game, out)
    whole = out.read_bytes()
    assert b"Newland" in whole
    create_game(tmp_path / "other", setup())
    with pytest.raises(CompanionError, match="another game"):
        publish(tmp_path / "other", out)
    for content in (whole.replace(b"Newland", b"My land"), b"my own file"):
        out.write_bytes(content)
        with pytest.raises(CompanionError, match="left alone"):
            publish(game, out)
        assert out.read_bytes() == content


@pytest.mark.parametrize("out", ["game/lore.json", "game/journal.jsonl", "game", "game/journal.jsonl/x"])
def test_the_games_own_files_are_safe(tmp_path, out):
    saved_verdance(tmp_path / "game")
    with pytest.raises(CompanionError, match="--out"):
        publish(tmp_path / "game", tmp_path / out, "json")
