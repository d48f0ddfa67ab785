"""The real command, in a process of its own."""

import json
import os
import shutil
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "companion"]
TABLE = """
world = "Verdance"
seed = 7
[[gods]]
name = "Okami"
meddlers = ["Pip", "Ash", "Juniper"]
[[gods]]
name = "Xochi"
sounds_like = ["so chee"]
meddlers = ["Brindle", "Tock", "Marrow"]
[[gods]]
name = "Vael"
player = "Ana"
meddlers = ["Quill", "Fen", "Sorrel"]
"""


def run(*args, stdin="", env=None):
    command = [*COMMAND, *map(str, args)]
    environment = os.environ | (env or {})
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=environment, timeout=900)


def start(*args, env=None):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *map(str, args)], encoding="utf-8", env=os.environ | (env or {}), **pipes)


def output(*args, **options):
    done = run(*args, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def new_game(folder, table=TABLE):
    (folder / "table.toml").write_text(table, "utf-8")
    output("new", folder / "game", "--from", folder / "table.toml")
    return folder / "game"


def say(game, *lines):
    return output("play", game, "--transcript", "-", stdin="\n".join(lines) + "\n")


def status(game):
    return json.loads(output("status", game, "--json"))


def need(program):
    """The program's path. Without it the test skips, except in CI, where it must run."""
    if path := shutil.which(program):
        return path
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is not installed")
