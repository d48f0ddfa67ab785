"""However far an export gets before the disk is full, the next one ends as if it had never happened."""

import errno
import os
import shutil
from itertools import count
from pathlib import Path

import pytest

from companion.errors import CompanionError
from companion.export import publish
from companion.rules import commands as c
from companion.store.game import SavedGame
from tests.games import OKAMI, XOCHI, play
from tests.rules.playing import buy
from tests.store.saved import saved


class Filling:
    """Stands in for an open file on a disk that takes half of what is written."""

    def __init__(self, file):
        self.file = file

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.file.close()

    def write(self, content):
        self.file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def is_cut_short(game, vault, room):
    """Exports to a disk that has room for so many files."""
    opened, real = count(), Path.open

    def open_(path, mode="r", *args, **keys):
        file = real(path, mode, *args, **keys)
        return Filling(file) if mode[0] in "wx" and vault in path.parents and next(opened) >= room else file

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", open_)
        try:
            publish(game, vault)
        except CompanionError as error:
            return "No space" in str(error)
    return False


def contents(vault):
    return {path.relative_to(vault): path.read_bytes() for path in vault.rglob("*") if path.is_file()}


def test_no_note_is_left_empty_cut_or_doubled(tmp_path):
    game, before = tmp_path / "game", tmp_path / "before"
    saved(game, buy(OKAMI, "land", "Reach"), rules="creation")
    publish(game, before)
    (before / "Session.md").write_text("We went to [[Reach]].", "utf-8")
    with SavedGame(game) as playing:
        play(playing, c.Rename("thing", 0, "Farshore"), buy(XOCHI, "land", "Ashfall"))
    publish(game, whole := shutil.copytree(before, tmp_path / "whole"))
    sound = {*contents(before).values(), *contents(whole).values()}
    for room in count():
        if not is_cut_short(game, vault := shutil.copytree(before, tmp_path / str(room)), room):
            break
        notes = [path.read_bytes() for path in vault.rglob("*.md")]
        assert set(notes) <= sound
        assert sum(b"\nname: Reach" in note or b"\nname: Farshore" in note for note in notes) == 1
        publish(game, vault)
        assert contents(vault) == contents(whole)
    assert room > 4


def test_ctrl_c_as_a_file_opens_leaves_no_empty_note(tmp_path):
    saved(game := tmp_path / "game", buy(OKAMI, "land", "Reach"), rules="creation")
    publish(game, whole := tmp_path / "whole")
    for room in range(len(contents(whole))):
        vault, opened, real = tmp_path / str(room), count(), Path.open

        def interrupted(path, mode="r", *args, room=room, opened=opened, real=real, **keys):
            file = real(path, mode, *args, **keys)
            if mode[0] in "wx" and next(opened) == room:
                file.close()
                raise KeyboardInterrupt
            return file

        with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "open", interrupted)
            publish(game, vault)
        assert all(contents(vault).values())
        publish(game, vault)
        assert contents(vault) == contents(whole)
