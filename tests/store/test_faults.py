"""Crashes, damage, rivals, and disks that refuse."""

import errno
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from companion.errors import CompanionError
from companion.files import write_atomically
from companion.rules import commands as c
from companion.store import journal
from companion.store.game import SavedGame, create_game, read_game
from companion.store.journal import DamageError, SaveError
from companion.store.repair import repair_game
from tests.games import OKAMI, XOCHI, play, setup
from tests.rules.chance import play_at_random
from tests.rules.playing import END, award, buy
from tests.store.saved import change_line, files, saved, wrecked

ROOT = Path(__file__).parents[2]
EVENING = (buy(OKAMI, "land", "Vérdant Reach"), award(OKAMI, "creation myth", 3), END, buy(XOCHI, "race", "Ñandú 鳥"))
posix = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals or POSIX limits")


@posix
@pytest.mark.slow
def test_240_kills_lose_nothing_confirmed_and_leave_nothing_half_done(tmp_path):
    command = [sys.executable, "-m", "tests.store.killing", str(tmp_path), "240"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert seen["kills"] >= 240
    assert seen["in_a_passage"] and seen["in_a_roll"]


def test_a_journal_cut_at_any_byte_of_its_last_entry_opens_and_plays_on(tmp_path):
    path = saved(tmp_path, *EVENING)
    whole, full = path.read_bytes(), read_game(tmp_path)
    start = whole.rindex(b"\n", 0, -1) + 1
    for size in range(start, len(whole) + 1):
        path.write_bytes(whole[:size])
        kept = size >= len(whole) - 1  # only the newline is missing
        assert read_game(tmp_path).state == (full.state if kept else full.steps[-1].before)
        with SavedGame(tmp_path) as game:
            play(game, c.Rest(OKAMI))
        assert read_game(tmp_path) == game.snapshot
        assert game.snapshot.entry == 4 + kept


def test_zeros_that_a_power_cut_leaves_at_the_end_are_written_over(tmp_path):
    path = saved(tmp_path, *EVENING)
    path.write_bytes(path.read_bytes() + b"\0" * 5000)
    with SavedGame(tmp_path) as game:
        play(game, END)
    assert (read_game(tmp_path).entry, b"\0" in path.read_bytes()) == (5, False)


@pytest.mark.parametrize("number", [1, 2, 4, 5])
@pytest.mark.parametrize(
    "damage", [wrecked, lambda line: line.replace(b"1", b"7", 1).replace(b'format":7', b'format":0'), lambda x: x[9:]]
)
def test_damage_is_named_by_line_and_nothing_is_touched(tmp_path, number, damage):
    change_line(saved(tmp_path, *EVENING), number, damage)
    before = files(tmp_path)
    for opening in (read_game, SavedGame, SavedGame):  # twice, so a failed opening holds no lock
        with pytest.raises(DamageError, match=rf"Line {number} of .* `companion repair"):
            opening(tmp_path)
    assert files(tmp_path) == before


@pytest.mark.parametrize(
    ("number", "damage", "named"), [(3, lambda x: b"", 3), (3, lambda x: x * 2, 4), (5, lambda x: x[:-1] + b"?", 5)]
)
def test_a_missing_or_doubled_line_or_a_spoilt_last_newline_is_damage(tmp_path, number, damage, named):
    change_line(saved(tmp_path, *EVENING), number, damage)
    with pytest.raises(DamageError, match=f"Line {named} "):
        read_game(tmp_path)


def test_a_journal_that_an_editor_saved_again_still_plays(tmp_path):
    path = saved(tmp_path, *EVENING)
    before = read_game(tmp_path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    with SavedGame(tmp_path) as game:
        assert game.snapshot == before
        play(game, END)
    assert read_game(tmp_path) == game.snapshot


def test_a_second_player_is_refused_and_a_dead_ones_lock_is_not_in_the_way(tmp_path):
    saved(tmp_path, *EVENING)
    script = (
        "import sys, pathlib, companion.store.game as g; x = g.SavedGame(pathlib.Path(sys.argv[1])); input('held\\n')"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as rival:
        try:
            assert rival.stdout.readline().strip() == b"held"
            for writer in (SavedGame, repair_game):
                with pytest.raises(CompanionError, match="being played"):
                    writer(tmp_path)
            assert read_game(tmp_path).entry == 4
        finally:
            rival.kill()
    with SavedGame(tmp_path) as game:
        assert play(game, END).turn == 3


@pytest.mark.slow
def test_readers_see_only_whole_entries_during_play(tmp_path):
    saved(tmp_path)
    with SavedGame(tmp_path) as game:
        player = threading.Thread(target=play_at_random, args=(game, 1, 150))
        player.start()
        seen = [read_game(tmp_path)]
        while player.is_alive():
            seen.append(read_game(tmp_path))
        assert read_game(tmp_path) == game.snapshot
    entries = journal.read_journal(tmp_path).entries
    assert [snapshot.entry for snapshot in seen] == sorted(snapshot.entry for snapshot in seen)
    for snapshot in seen:
        for entry in entries[snapshot.entry :]:
            snapshot = snapshot.after(entry.n, entry.body)
        assert snapshot == game.snapshot


def test_a_newer_format_is_refused_untouched(tmp_path):
    (tmp_path / "journal.jsonl").write_bytes(b'{"format": 3, "something": "new"}\nand a torn li')
    for opening in (read_game, SavedGame, repair_game):
        with pytest.raises(CompanionError, match=r"format 3.*Upgrade"):
            opening(tmp_path)
    assert [(path.name, path.stat().st_size) for path in tmp_path.iterdir()] == [("journal.jsonl", 47)]


def test_a_game_is_never_made_over_another_and_a_folder_with_none_says_so(tmp_path):
    with pytest.raises(CompanionError, match="no game in"):
        SavedGame(tmp_path)
    assert not list(tmp_path.iterdir())
    saved(tmp_path, *EVENING)
    with pytest.raises(CompanionError, match="holds a game already"):
        create_game(tmp_path, setup())


def test_an_outsize_journal_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "LARGEST_JOURNAL", saved(tmp_path).stat().st_size - 1)
    with pytest.raises(CompanionError, match="too large"):
        read_game(tmp_path)


@contextmanager
def room_for(size):
    """The system takes a file up to this size and then refuses, as a full disk does."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(folder):
    """Permissions do not bind root, which therefore acts as an ordinary user meanwhile."""
    paths, root = [folder, *folder.iterdir()], os.geteuid() == 0
    for path in paths:
        path.chmod(0o555)
    if root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if root:
            os.seteuid(0)
        for path in paths:
            path.chmod(0o755)


@contextmanager
def failing_sync():
    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        yield


@posix
@pytest.mark.parametrize(
    "fault",
    [
        lambda path: room_for(path.stat().st_size + 40),
        lambda path: read_only(path.parent),
        lambda path: failing_sync(),
    ],
    ids=["full disk", "read-only folder", "failing sync"],
)
def test_what_cannot_be_saved_is_announced_changes_nothing_and_works_when_it_clears(fault):
    with tempfile.TemporaryDirectory() as name:
        path = saved(folder := Path(name), *EVENING)
        with SavedGame(folder) as game:
            before = game.snapshot, files(folder)
            with fault(path), pytest.raises(SaveError, match=r"Not saved: .* say it again"):
                play(game, END)
            assert (game.snapshot, files(folder)) == before
            assert play(game, END).turn == 3
        assert read_game(folder) == game.snapshot


@posix
def test_a_read_only_game_can_be_read_and_says_why_it_cannot_be_played():
    with tempfile.TemporaryDirectory() as name:
        saved(folder := Path(name), *EVENING)
        with read_only(folder):
            assert read_game(folder).entry == 4
            with pytest.raises(CompanionError, match="Cannot write in"):
                SavedGame(folder)


@posix
def test_forgetting_on_a_full_disk_leaves_the_journal_whole(tmp_path):
    saved(tmp_path, c.Tell("myth", OKAMI, text="a secret"))
    before = files(tmp_path)
    with SavedGame(tmp_path) as game:
        with room_for(100), pytest.raises(SaveError):
            game.forget()
        assert (files(tmp_path), game.snapshot.state.passages[0].text) == (before, "a secret")
        assert game.forget() == "myth"


def played_on_elsewhere(path):
    copy = Path(shutil.copytree(path.parent, path.parent.with_name("elsewhere")))
    with SavedGame(copy) as game:
        play(game, END, END)
    return (copy / path.name).read_bytes()


@pytest.mark.parametrize("in_place", [True, False])
@pytest.mark.parametrize(
    ("changed", "entries"),
    [
        (played_on_elsewhere, 7),
        (lambda path: path.read_bytes().replace(b"\n", b"\r\n"), 5),
        (lambda path: b"".join(path.read_bytes().splitlines(keepends=True)[:4]), 3),
        (lambda path: path.read_bytes() + b'{"n":6,', 5),
    ],
    ids=["longer", "CRLF", "shorter", "half arrived"],
)
def test_a_journal_that_changes_during_play_is_never_written_over(tmp_path, changed, entries, in_place):
    path = saved(folder := tmp_path / "game", *EVENING)
    with SavedGame(folder) as game:
        play(game, c.Tell("myth", OKAMI, text="a secret"))
        theirs = changed(path)
        path.write_bytes(theirs) if in_place else write_atomically(path, theirs)
        for act in (lambda: play(game, END), game.forget):
            with pytest.raises(SaveError, match="another program"):
                act()
    assert path.read_bytes() == theirs
    with SavedGame(folder) as game:
        play(game, END)
    assert read_game(folder).entry == entries + 1


def test_play_goes_on_when_a_sync_tool_puts_back_the_same_bytes(tmp_path):
    path = saved(tmp_path, *EVENING)
    with SavedGame(tmp_path) as game:
        play(game, END)
        write_atomically(path, path.read_bytes())
        play(game, END)
        assert read_game(tmp_path) == game.snapshot


@posix
@pytest.mark.parametrize(("error", "saves"), [(None, True), (errno.ENOTSUP, True), (errno.EIO, False)])
def test_macos_is_told_to_empty_the_drives_cache(tmp_path, monkeypatch, error, saves):
    import fcntl

    def control(descriptor, command):
        calls.append(command)
        if error:
            raise OSError(error, os.strerror(error))

    calls = []
    saved(tmp_path)
    with SavedGame(tmp_path) as game, monkeypatch.context() as patch, suppress(SaveError):
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", control)
        patch.setattr(os, "fsync", lambda _: calls.append("fsync"))
        play(game, END)
    assert calls == ([51, "fsync"] if error == errno.ENOTSUP else [51])
    assert read_game(tmp_path).entry == saves
