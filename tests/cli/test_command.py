"""The real command, by text."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from tests.running import COMMAND, need, new_game, output, run, start, status

pytestmark = pytest.mark.slow

HEAVY = {"faster_whisper", "ctranslate2", "sounddevice", "av", "onnxruntime", "numpy", "aiohttp", "openai", "httpx"}
POSIX = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")


@pytest.fixture
def game(tmp_path):
    return new_game(tmp_path)


def test_status_help_and_a_transcript_load_no_speech_web_or_llm_library(game):
    for arguments in (["--help"], ["status", game], ["play", game, "--transcript", "-"]):
        done = run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
        loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert (done.returncode, "typer" in loaded, loaded & HEAVY) == (0, True, set())


def test_a_pipe_gets_every_reply_and_nothing_else(game):
    lines = output("play", game, "--typed", stdin="Okami rests\n" + "end the turn. " * 35).splitlines()
    assert (len(lines), lines[0], lines[-1][:12]) == (36, "Okami rests.", "Turn 35 ends")


@pytest.mark.parametrize(
    "flags",
    [["--transcript", "missing.txt"], ["--transcript", "."], ["--port", "x"], ["--bogus"], ["--typed", "--audio", "a"]],
)
def test_a_bad_file_or_flag_gets_one_line(game, flags):
    done = run("play", game, *flags)
    assert (done.returncode > 0, done.stdout, len(done.stderr.splitlines())) == (True, "", 1)


@POSIX
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_each_line_is_answered_at_once_and_a_signal_ends_play_cleanly(game, number):
    with start("play", game, "--typed") as process:
        print("Okami creates a land called Nod", file=process.stdin, flush=True)
        assert "Nod" in process.stdout.readline()
        process.send_signal(number)
        assert process.wait(60) == 0
        assert "Traceback" not in process.stderr.read()
    assert "Nod" in (game / "lore.json").read_text("utf-8")


def test_a_locale_that_is_not_utf_8(game):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Île 龍" in output("play", game, "--typed", stdin="Okami creates a land called Île 龍\n", env=plain)
    assert "Île 龍" in output("log", game, env=plain)
    assert json.loads(output("status", game, "--json", env=plain))["things"][0]["name"] == "Île 龍"


def test_set_up_by_questions_asks_again_after_a_bad_answer(tmp_path):
    answers = ["Ea (Ann and Bo), Ixchel and Crow", "Mud", "chess", "creation", "50", "no", "Crow creates a plant"]
    done = run("play", tmp_path / "game", "--typed", stdin="\n".join(answers))
    assert ("chess" in done.stderr, done.stdout) == (True, "Crow creates a plant, for 1: 49 left.\n")
    assert [god["name"] for god in status(tmp_path / "game")["gods"]] == ["Ea", "Ixchel", "Crow"]
    assert run("new", tmp_path / "game").returncode == 1


def test_the_demo_plays_to_a_chronicle(tmp_path):
    assert "Not understood" not in output("demo", "--keep", tmp_path / "demo")
    assert status(tmp_path / "demo")["chronicles"]


@POSIX
def test_the_terminal_shows_the_game_and_is_given_back(game, tmp_path):
    tmux = [need("tmux"), "-L", f"companion-test-{os.getpid()}"]

    def shows(words):
        for _ in range(600):
            if words in subprocess.run([*tmux, "capture-pane", "-p"], capture_output=True, encoding="utf-8").stdout:
                return True
            time.sleep(0.1)
        return False

    script = 'sh -c \'echo $$ > pid; exec "$@"\' - "$@"; echo "ended $?"; stty -a; read line'
    play = ["sh", "-c", script, "-", *COMMAND, "play", game, "--typed", "--no-browser"]
    subprocess.run([*tmux, "new", "-d", "-x", "80", "-y", "24", "-c", tmp_path, *play], check=True)
    try:
        assert shows("Okami has 200 points")
        for line in ("Okami creates a land", "Okami tells a myth", "A zebra.", "forget that"):
            subprocess.run([*tmux, "send-keys", line, "Enter"], check=True)
        assert shows("Okami has 170 points") and shows("Forgotten")
        subprocess.run([*tmux, "send-keys", "Up", "Up", "C-e", "Scribe, help", "Enter"], check=True)
        assert shows("= Begin with")
        assert b"zebra" not in (game / "journal.jsonl").read_bytes()  # the myth is still open, and would take it
        os.kill(int((tmp_path / "pid").read_text("utf-8")), signal.SIGTERM)
        assert shows("ended 0") and shows(" icanon")
    finally:
        subprocess.run([*tmux, "kill-server"], check=False)
