"""The capturing process, with a stand-in for sounddevice that fails as PortAudio does."""

import os
import queue
import runpy
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from companion.audio import capture, health
from companion.audio.microphone import Microphone
from companion.errors import CompanionError

# It takes one channel at 44.1 kHz, gives two blocks, and then spins as PortAudio may once its device is gone.
STUCK = """
import array, os, threading, time, types

class PortAudioError(Exception): ...

default = types.SimpleNamespace(device=[0, 0])

def query_devices():
    print("a driver's own words", flush=True)
    return [{"index": 0, "name": "Küche", "max_input_channels": 2, "default_samplerate": 8000.0}]

class RawInputStream:
    def __init__(self, rate, size, device, channels, dtype, callback):
        if (rate, channels) != (44100, 1):
            raise PortAudioError("Invalid sample rate")
        self.samplerate, self.blocksize, self.channels, self.callback = float(rate), size, channels, callback

    def start(self):
        for lost in (False, True):
            block = array.array("f", [0.25] * self.blocksize)
            self.callback(block, self.blocksize, None, types.SimpleNamespace(input_overflow=lost))
        threading.Thread(target=self.close).start()

    def close(self):
        while True:
            os.write(2, b"Expression failed")
            time.sleep(0.01)

    abort = stop = close
"""


@pytest.fixture
def driver(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    return lambda source: (tmp_path / "sounddevice.py").write_text(source, "utf-8")


def test_a_driver_that_never_stops_is_ended_and_the_microphone_reopened(driver, capfd):
    driver(STUCK)
    news = queue.Queue()
    microphone = Microphone("", lambda block, rate, lost: news.put((set(block.flat), rate, lost)), news.put)
    microphone.open()
    try:
        heard = [news.get(timeout=60) for _ in range(6)]
    finally:
        microphone.close()
    assert heard[:2] == [({0.25}, 44100, False), ({0.25}, 44100, True)]
    assert "has stopped" in heard[2]
    assert "The microphone is back: Küche." in heard[3:]
    assert capfd.readouterr() == ("", "")


def test_a_driver_that_crashes_is_an_error_with_a_remedy(driver):
    driver("import os; os._exit(9)")
    with pytest.raises(CompanionError, match="companion doctor"):
        Microphone("", print, print).open()


@pytest.mark.parametrize(
    ("name", "index"),
    [
        ("default", 3),
        ("DEFAULT", 3),
        ("sys", 0),
        ("usb mic", 2),
        ("usb", 1),
        ("2", 2),
        ("", 1),
        ("7", None),
        ("x", None),
    ],
)
def test_a_whole_name_beats_a_part_of_another(monkeypatch, name, index):
    names = ["sysdefault", "USB Mic 7", "USB Mic", "default"]
    devices = [{"index": index, "name": name, "max_input_channels": 1} for index, name in enumerate(names)]
    sounddevice = SimpleNamespace(query_devices=lambda: devices, default=SimpleNamespace(device=[1, 0]))
    monkeypatch.setitem(sys.modules, "sounddevice", sounddevice)
    if index is None:
        with pytest.raises(CompanionError, match="no microphone called"):
            capture._choose(name)
    else:
        assert capture._choose(name)["index"] == index


@pytest.mark.parametrize(("system", "advice"), [("darwin", "Privacy & Security > Microphone"), ("linux", "plugged in")])
def test_pure_silence_gets_its_systems_advice(monkeypatch, system, advice):
    monkeypatch.setattr(sys, "platform", system)
    [told] = runpy.run_path(health.__file__)["Health"]().check(np.zeros(11 * 8000, np.float32), 8000, False)
    assert advice in told
