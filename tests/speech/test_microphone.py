"""The real command at a real sound device, through sounddevice and real Whisper."""

import queue
import signal
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
import soundfile
from faster_whisper import WhisperModel

from tests.running import new_game, run, say, start, status
from tests.voices import clip, save, speak

pytestmark = pytest.mark.usefixtures("models")


@contextmanager
def playing(game, env, sound="none"):
    process, lines = start("play", game, env=env | {"COMPANION_SOUND": sound}), queue.Queue()
    readers = [
        threading.Thread(target=lambda stream=stream: [lines.put(line) for line in stream], daemon=True)
        for stream in (process.stdout, process.stderr)
    ]
    for reader in readers:
        reader.start()
    seen = []

    def wait_for(words):
        while True:
            try:
                seen.append(lines.get(timeout=120))
            except queue.Empty:
                pytest.fail(f"no line with {words!r} among {seen}")
            if words in seen[-1]:
                return

    try:
        yield process, wait_for
    finally:
        process.kill()
        process.wait()
    for reader in readers:
        reader.join(5)
    printed = "".join([*seen, *lines.queue])
    assert "Traceback" not in printed
    assert "leaked" not in printed


def test_part_of_an_evening_is_played_aloud(tmp_path, pulse):
    game = new_game(tmp_path)
    lines = [
        "Can somebody pass the salt?",
        "Scribe, Okami creates a land called Greenland.",
        "Scribe, award Okami three points for creation myth.",
        "Scribe, shadow roll for Vael.",
        "My god wants the forest to cover the hills.",
        "My shadow wants the river to flood the valley.",
        "Five and three.",
        "Scribe, end the turn.",
    ]
    with playing(game, pulse.env) as (process, wait_for):
        wait_for("Listening.")
        pulse.play(speak(lines, tmp_path / "evening.wav"))
        wait_for("Turn 1 ends")
        process.stdin.write("Xochi rests\n")
        process.stdin.flush()
        wait_for("Xochi rests")
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0
    state = status(game)
    assert [god["points"] for god in state["gods"]] == [173, 201, 201]
    assert [(roll["god_die"], roll["shadow_die"], roll["settled"]) for roll in state["rolls"]] == [(5, 3, True)]
    assert not any(b"salt" in path.read_bytes() for path in game.iterdir())


def test_it_answers_aloud_and_its_own_voice_in_the_microphone_changes_nothing(tmp_path, pulse, models):
    """The sound server's one device is both the loudspeaker and the microphone."""
    game = new_game(tmp_path)
    with pulse.recording(tmp_path / "room.wav"), playing(game, pulse.env, "voice") as (process, wait_for):
        wait_for("Listening.")
        pulse.wait_for_a_sound_to_end()
        for line, reply in [
            ("Scribe, Okami creates a monster called the Heron.", "How many points"),  # which it must not answer
            ("Nine points.", "for 9"),
            ("Scribe, Okami tells a myth.", "Writing down"),
        ]:
            pulse.play(save(tmp_path / "line.wav", clip(line, "john"), tail=0))
            wait_for(reply)
            pulse.wait_for_a_sound_to_end()
        pulse.play(save(tmp_path / "myth.wav", clip("The mountain began to walk.", "john")))
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0
    state = status(game)
    assert [thing["cost"] for thing in state["things"]] == [9]
    assert [myth["text"].lower().strip(".") for myth in state["myths"]] == ["the mountain began to walk"]
    segments, _ = WhisperModel(str(models.careful)).transcribe(
        soundfile.read(tmp_path / "room.wav", dtype="float32")[0]
    )
    assert "191" in "".join(segment.text for segment in segments)


def test_a_myth_left_open_pauses_and_ctrl_c_finishes_the_words_heard(tmp_path, pulse):
    game = new_game(tmp_path)
    say(game, "Scribe, Okami tells a myth.")
    with playing(game, pulse.env) as (process, wait_for):
        wait_for("Paused.")
        wait_for("Listening.")
        # So short a command is sometimes missed through the sound server, so it is repeated, as a person would.
        pulse.play(speak(["Who ordered the pizza?", *["Scribe, go on."] * 3], tmp_path / "talk.wav"))
        wait_for("Go on")
        pulse.play(save(tmp_path / "myth.wav", clip("The mountain opened its eyes and began to walk."), tail=0.3))
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0
    [myth] = status(game)["myths"]
    assert "mountain opened its eyes" in myth["text"]
    assert "pizza" not in myth["text"]


def test_a_microphone_that_dies_is_announced_and_reopened(tmp_path, pulse):
    game = new_game(tmp_path)
    with playing(game, pulse.env) as (_, wait_for):
        wait_for("Listening.")
        pulse.stop()
        wait_for("The microphone has stopped")
        pulse.start()
        wait_for("The microphone is back")
        pulse.play(speak(["Scribe, end the turn."], tmp_path / "turn.wav"))
        wait_for("Turn 1 ends")


def test_the_microphone_does_not_outlive_a_companion_that_is_killed(tmp_path, pulse):
    with playing(new_game(tmp_path), pulse.env) as (process, wait_for):
        wait_for("Listening.")
        [capture] = [child for child in psutil.Process(process.pid).children() if "capture" in str(child.cmdline())]
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):
        while capture.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_microphones_are_listed_and_tried(pulse):
    assert "pulse" in run("microphones", env=pulse.env).stdout
    report = run("doctor", env=pulse.env).stdout
    assert "MEND Microphone" in report
    assert "pure silence" in report
    assert "ok   Loudspeaker" in report
    assert "Recommended:" in report


def test_an_unknown_microphone_is_named_and_play_goes_on(tmp_path, pulse):
    done = run("play", new_game(tmp_path), "--microphone", "trumpet", stdin="Okami rests\n", env=pulse.env)
    assert "no microphone called trumpet" in done.stderr
    assert done.stdout == "Okami rests.\n"


def test_without_portaudio_play_says_how_to_get_it_and_goes_on(tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')", "utf-8")
    done = run("play", new_game(tmp_path), stdin="Okami rests\n", env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stdout) == (0, "Okami rests.\n")
    assert "libportaudio2" in done.stderr
