"""A game's files are their owner's alone, and survive a scanner's hold."""

import stat
import sys
from pathlib import Path

import pytest

from companion import files
from companion.rules import commands as c
from companion.store.game import SavedGame
from companion.store.lore import read_lore
from companion.store.repair import repair_game
from tests.store.saved import change_line, saved, wrecked

with_modes = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@with_modes
def test_the_folder_and_every_file_are_the_owners_alone(tmp_path):
    folder = tmp_path / "game"
    change_line(saved(folder, c.Decree(0, "no salt"), c.Rest(1)), 3, wrecked)
    repair_game(folder)
    assert {"lore.json", "journal.damaged-1.jsonl"} <= {path.name for path in folder.iterdir()}
    assert (mode(folder), {mode(path) for path in folder.iterdir()}) == (0o700, {0o600})


@with_modes
def test_a_rewrite_keeps_the_mode_that_the_owner_chose(tmp_path):
    journal = saved(tmp_path, c.Decree(0, "no salt"))
    read_lore(tmp_path, gm=True)
    for path in (journal, tmp_path / "lore.json"):
        path.chmod(0o640)
    with SavedGame(tmp_path) as game:
        game.forget()
    read_lore(tmp_path, gm=True)
    assert (mode(journal), mode(tmp_path / "lore.json")) == (0o640, 0o640)


def test_the_bounds_are_in_the_gms_lore_alone(tmp_path):
    saved(tmp_path, c.Tell("bounds", text="no zebras"), c.Tell("disputes", text="zebras decide"))
    assert [repr(read_lore(tmp_path, gm=gm).tables()).count("zebra") for gm in (False, True)] == [0, 2]


@pytest.mark.parametrize(("winerror", "tries"), [(5, 3), (32, 3), (None, 1)])
def test_a_rename_is_tried_again_only_while_windows_says_that_the_file_is_held(tmp_path, monkeypatch, winerror, tries):
    attempts, rename = [], Path.replace

    def held_twice(source, target):
        attempts.append(source)
        if len(attempts) > 2:
            return rename(source, target)
        error = PermissionError(13, "Access is denied")
        error.winerror = winerror
        raise error

    monkeypatch.setattr(Path, "replace", held_twice)
    if winerror:
        files.write_atomically(tmp_path / "a", b"new")
    else:
        with pytest.raises(PermissionError):
            files.write_atomically(tmp_path / "a", b"new")
    assert (len(attempts), [path.read_bytes() for path in tmp_path.iterdir()]) == (tries, [b"new"] * bool(winerror))
