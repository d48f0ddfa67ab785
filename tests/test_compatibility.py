"""What release 1.0 listed as public. These lists only grow. tests/store/test_format_1.py has its games and status."""

import shutil
from pathlib import Path

import pytest
import typer.main

import companion
from companion.cli import app
from companion.config.settings import load_settings

FLAGS = {
    "play": "--audio --transcript --typed --port --lan --browser --no-browser --model --microphone",
    "new": "--from --world --start",
    "status": "--json",
    "log": "",
    "phrases": "",
    "demo": "--keep --fast",
    "lore": "",
    "export": "--out --format",
    "post": "--apply",
    "report": "--turn",
    "repair": "",
    "doctor": "--microphone",
    "microphones": "",
    "settings": "",
}
SETTINGS = ("llm_model", "llm_url", "speech_model", "careful_model", "microphone", "last_game")


def test_its_commands_take_their_flags():
    commands = typer.main.get_command(app).commands
    for name, flags in FLAGS.items():
        taken = {flag for each in commands[name].params for flag in (*each.opts, *each.secondary_opts)}
        assert set(flags.split()) <= taken, name


@pytest.mark.parametrize("setting", SETTINGS)
def test_its_settings_are_read_from_the_file_and_then_the_environment(setting, home, monkeypatch):
    monkeypatch.delenv(f"COMPANION_{setting.upper()}", raising=False)
    (home / "settings.json").write_text(f'{{"{setting}": "saved"}}', "utf-8")
    assert getattr(load_settings(), setting) == "saved"
    monkeypatch.setenv(f"COMPANION_{setting.upper()}", "named")
    assert getattr(load_settings(), setting) == "named"


def test_its_python_surface_reads_its_game(tmp_path):
    assert {"status", "CompanionError"} <= set(companion.__all__)
    game = shutil.copytree(Path(__file__).parent / "store" / "format_1" / "verdance", tmp_path / "game")
    assert companion.status(game) == companion.status(str(game))
    assert companion.status(game)["world"] == "Verdance"
    with pytest.raises(companion.CompanionError, match=r"\A[^\n]+\Z"):
        companion.status(tmp_path / "nothing")
