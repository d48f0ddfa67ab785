"""Folders and consoles as people have them."""

import io
import os
import re
import subprocess
import sys
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from companion.errors import command_line
from companion.transcripts import standard_input
from tests.running import COMMAND, TABLE, need, new_game, output, run

pytestmark = pytest.mark.slow

LATIN_1 = os.fsdecode(b"caf\xe9") if sys.platform == "linux" else "café"  # other systems' names are always Unicode


@pytest.mark.skipif(sys.platform == "win32", reason="it pastes into bash")
@pytest.mark.parametrize("name", ["Ana's  game (2) $HOME", "-x", LATIN_1])
def test_a_suggested_command_can_be_pasted(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.toml").write_text(TABLE, "utf-8")

    def paste(command):
        script = f'program=("$@"); companion() {{ "${{program[@]}}" "$@"; }}; {command}'
        shell = [need("bash"), "-c", script, "-", *COMMAND]
        return subprocess.run(shell, input="Okami rests\n", capture_output=True, encoding="utf-8").stdout

    new = re.search("`(.*)`", run("status", f"./{name}").stderr)[1]
    play = paste(f"{new} --from table.toml").partition("Play it with: ")[2].splitlines()[0]
    assert paste(f"{play} --typed") == "Okami rests.\n"
    assert (tmp_path / name / "journal.jsonl").is_file()


def test_windows_gets_its_own_quotes(monkeypatch):
    paths = [PureWindowsPath(path) for path in (r"C:\Games\Île", r"C:\My Games\a", "D&D")]
    monkeypatch.setattr(sys, "platform", "win32")
    words = [command_line("play", path).removeprefix("companion play ") for path in paths]
    assert words == [r"C:\Games\Île", r'"C:\My Games\a"', '"D&D"']


def test_a_folder_whose_name_is_not_utf_8_is_played_and_offered_again(tmp_path):
    (tmp_path / LATIN_1).mkdir()
    game = new_game(tmp_path / LATIN_1)
    assert output("play", game, "--typed", "--port", "0", stdin="Okami rests\n") == "Okami rests.\n"
    assert output("play", "--typed", stdin="yes\nend the turn\n").startswith("Turn 1 ends")
    assert "last_game = " in output("settings")


def test_accents_typed_at_a_windows_console(tmp_path, monkeypatch):
    """There the descriptor gives the console's code page, and Python's own raw stream gives UTF-8."""
    (tmp_path / "console").write_bytes("Zoë, Åsa\r\n".encode("cp850"))
    with (tmp_path / "console").open("rb") as console:
        stream = SimpleNamespace(raw=io.BytesIO("Zoë, Åsa\r\n".encode()))
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(fileno=console.fileno, buffer=stream))
        standard_input._arrivals.cache_clear()
        assert standard_input.read_line() == "Zoë, Åsa"
    standard_input._arrivals.cache_clear()
