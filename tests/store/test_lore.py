import json
import queue
import shutil
import threading

import pytest
from tinydb import TinyDB, where

from companion.rules import commands as c
from companion.store import lore as store
from companion.store.entries import Undone
from companion.store.game import SavedGame, create_game, read_game
from companion.store.lore import LoreKeeper, read_lore
from companion.store.lore_tables import tables_of
from tests.games import OKAMI, VAEL, new_game, play, setup
from tests.lore.worlds import MYTH, chronicle, make, saved_verdance, verdance

PATIENCE = 30


@pytest.fixture
def folder(tmp_path):
    saved_verdance(tmp_path / "game")
    return tmp_path / "game"


def stored(folder):
    return json.loads((folder / "lore.json").read_bytes())


@pytest.fixture
def writes(monkeypatch):
    """The entry of each write, once it has landed."""
    landed, write = queue.Queue(), store._write
    monkeypatch.setattr(store, "_write", lambda *args: (write(*args), landed.put(args[2])))
    return landed


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "shift_jis", "utf-8"])
def test_stock_tinydb_opens_it_in_any_locale(folder, encoding):
    with SavedGame(folder) as game:
        make(game, OKAMI, "land", "Île 龍")
    read_lore(folder, gm=True)
    with TinyDB(folder / "lore.json", encoding=encoding, access_mode="r") as db:
        assert db.tables() >= {"things", "myths", "rolls", "chronicles"}
        assert db.table("things").get(where("name") == "Île 龍")["maker"] == "Okami"
        assert [myth["text"] for myth in db.table("myths")] == [MYTH]
        assert db.table("store").all()[0]["entry"] == game.snapshot.entry


def test_nothing_undone_withdrawn_empty_or_suggested_is_in_it(folder):
    with SavedGame(folder) as game:
        play(game, c.Tell("myth", VAEL), c.Done())
    assert len(read_lore(folder, gm=True).tables().myths) == 1
    text = (folder / "lore.json").read_text("ascii")
    assert not [word for word in ("Undone", "Withdrawn", "sacrifice") if word in text]


def test_a_chronicle_loses_what_was_taken_back():
    game = new_game(rules="creation")
    make(game, OKAMI, "land", "the Reach")
    make(game, VAEL, "plant", "the Weed")
    play(game, c.EndEra())
    chronicle(game, 1, "Dawn", "Okami made the Reach. Vael sowed the Weed. So it ended.")
    play(game, c.WithdrawPurchase(thing=1))
    assert tables_of(game.snapshot).chronicles[0].text == "Okami made the Reach. So it ended."
    for _ in range(3):
        game.write(Undone())
    play(game, c.EndEra())
    assert tables_of(game.snapshot).chronicles == ()


def test_balances_end_where_the_gods_stand():
    game = verdance()
    play(game, c.Join("Ixa"), c.CorrectBalance(OKAMI, 99, reason="a slip"))
    last = {balance.god_id: balance.points for balance in tables_of(game.snapshot).balances}
    assert last == {god.id: god.points for god in game.snapshot.state.gods}


DAMAGE = {
    "emptied": lambda raw: b"",
    "cut": lambda raw: raw[: len(raw) // 2],
    "edited": lambda raw: raw.replace(b"Verdant", b"Verdent"),
    "a list": lambda raw: b"[1]",
    "no tables": lambda raw: b"{}",
    "binary": lambda raw: bytes(range(256)),
    "nested": lambda raw: b"[" * 100_000,
    "newer": lambda raw: raw.replace(b'"format": 1', b'"format": 2'),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_mended(folder, damage):
    whole, raw = read_lore(folder, gm=True).tables(), (folder / "lore.json").read_bytes()
    (folder / "lore.json").write_bytes(DAMAGE[damage](raw))
    assert read_lore(folder, gm=True).tables() == whole
    assert (folder / "lore.json").read_bytes() == raw


def test_a_current_file_is_read_without_a_replay(folder, monkeypatch):
    with SavedGame(folder) as game:
        keeper = LoreKeeper(folder, pytest.fail)
        keeper.flush(game.snapshot)
        keeper.close()
    monkeypatch.setattr(store, "read_game", pytest.fail)
    assert read_lore(folder, gm=True).tables() == tables_of(game.snapshot)


def test_another_journals_file_is_not_believed(tmp_path):
    for name in ("Ours", "Theirs"):
        create_game(tmp_path / name, setup())
        with SavedGame(tmp_path / name) as game:
            make(game, OKAMI, "land", name)
        read_lore(tmp_path / name, gm=True)
    shutil.copy(tmp_path / "Theirs/lore.json", tmp_path / "Ours")
    assert read_lore(tmp_path / "Ours", gm=True).tables().things[0].name == "Ours"


def test_a_reader_catches_up_in_memory_while_the_game_is_held(folder):
    read_lore(folder, gm=True)
    before = stored(folder)
    with SavedGame(folder) as game:
        make(game, OKAMI, "land", "Newland")
        assert read_lore(folder, gm=True).tables().things[-1].name == "Newland"
        assert stored(folder) == before
    read_lore(folder, gm=True)
    assert stored(folder)["store"]["1"]["entry"] == game.snapshot.entry


def test_a_reader_never_writes_back_words_erased_as_it_read(folder, monkeypatch):
    with SavedGame(folder) as game:
        play(game, c.Tell("myth", VAEL, text="my private address"))

    def overtaken(folder):
        snapshot = read_game(folder)
        with SavedGame(folder) as game:
            game.forget()
        return snapshot

    with monkeypatch.context() as patch:
        patch.setattr(store, "read_game", overtaken)
        read_lore(folder, gm=True)
    assert not (folder / "lore.json").exists()
    assert "private" not in repr(read_lore(folder, gm=True).tables())


def test_words_leave_a_file_that_a_crash_left_at_the_same_entry(folder):
    with SavedGame(folder) as game:
        play(game, c.Tell("myth", VAEL, text="my private address"))
    read_lore(folder, gm=True)
    with SavedGame(folder) as game:
        game.forget()
    assert "private" not in repr(read_lore(folder, gm=True).tables())
    assert b"private" not in (folder / "lore.json").read_bytes()


def test_the_keeper_follows_in_the_background_and_skips_what_is_overtaken(folder, writes):
    with SavedGame(folder) as game:
        keeper = LoreKeeper(folder, pytest.fail)
        with keeper._writing:  # as if a write were slow
            for _ in range(50):
                make(game, OKAMI, "plant")
                keeper.follow(game.snapshot)
        assert writes.get(timeout=PATIENCE) == game.snapshot.entry
        keeper.close()
    assert writes.empty()


def test_no_older_write_lands_after_a_flush(folder, monkeypatch):
    begun, go_on, write = threading.Event(), threading.Event(), store._write

    def slow(*args):
        begun.set()
        go_on.wait(PATIENCE)
        write(*args)

    monkeypatch.setattr(store, "_write", slow)
    with SavedGame(folder) as game:
        keeper = LoreKeeper(folder, pytest.fail)
        play(game, c.Tell("myth", VAEL, text="my private address"))
        keeper.follow(game.snapshot)
        assert begun.wait(PATIENCE)
        keeper.follow(game.snapshot)
        game.forget()
        threading.Timer(0.05, go_on.set).start()
        keeper.flush(game.snapshot)
        keeper.close()
    assert b"private" not in (folder / "lore.json").read_bytes()


def test_a_failed_write_is_announced_once_and_tried_again(folder, writes, monkeypatch):
    write, failures, notices = store.write_atomically, [OSError(28, "No space left on device")] * 3, []

    def failing(path, content, **options):
        if failures:
            raise failures.pop()
        write(path, content)

    monkeypatch.setattr(store, "write_atomically", failing)
    monkeypatch.setattr(store, "_RETRY_PAUSE", 0.01)
    keeper, snapshot = LoreKeeper(folder, notices.append), read_game(folder)
    keeper.follow(snapshot)
    assert writes.get(timeout=PATIENCE) == snapshot.entry
    keeper.close()
    assert len(notices) == 1
    assert "No space left" in notices[0]


def test_a_failed_flush_removes_the_old_words(folder, monkeypatch):
    def full(*_, **options):
        raise OSError(28, "No space left on device")

    read_lore(folder, gm=True)
    monkeypatch.setattr(store, "write_atomically", full)
    keeper = LoreKeeper(folder, lambda _: None)
    keeper.flush(read_game(folder))
    keeper.close()
    assert not (folder / "lore.json").exists()
