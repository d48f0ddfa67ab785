"""The capturing process, with a stand-in for sounddevice that fails as PortAudio does."""

import queue

import pytest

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
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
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
