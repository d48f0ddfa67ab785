"""The computer's microphone, at whatever rate and channels it offers, reopened if it dies."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from companion.errors import CompanionError
from companion.hearing.sound import RATE, Samples

_DEAD_AFTER = 2.5  # seconds with no block at all
_RETRY_EVERY = 1.0
_BLOCK_SECONDS = 0.032

Capture = Callable[[Samples, int, bool], None]  # a block, its rate, and whether sound was lost before it


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError:
        raise CompanionError(
            "No microphone: PortAudio is not installed (on Debian or Ubuntu: sudo apt install libportaudio2)."
        ) from None
    except Exception as error:
        raise CompanionError(
            f"No microphone: the sound system did not start ({error}). Run `companion doctor`."
        ) from None
    return sounddevice


def _inputs() -> list[dict[str, Any]]:
    return [device for device in _sounddevice().query_devices() if device["max_input_channels"]]


def list_microphones() -> list[str]:
    default = _sounddevice().default.device[0]
    lines = [f"{d['index']:>3}  {d['name']}{'  (default)' * (d['index'] == default)}" for d in _inputs()]
    return lines or ["No microphone found. Plug one in, or use the one in the table's screen."]


def _choose(name: str) -> dict[str, Any]:
    devices, default = _inputs(), _sounddevice().default.device[0]
    if not devices:
        raise CompanionError("No microphone found. Plug one in and run `companion doctor`.")
    if not name:
        return next((device for device in devices if device["index"] == default), devices[0])
    for device in devices:
        if name == str(device["index"]) or (not name.isdecimal() and name.casefold() in device["name"].casefold()):
            return device
    raise CompanionError(f"There is no microphone called {name}. `companion microphones` lists them.")


class Microphone:
    def __init__(self, name: str, capture: Capture, tell: Callable[[str], None]) -> None:
        self._wanted, self._capture, self._tell = name, capture, tell
        self.name = ""
        self._stream: Any = None
        self._last_block = 0.0
        self._closed = threading.Event()
        self._changing = threading.Lock()

    def open(self) -> None:
        with self._changing:
            self._start()
        if self._wanted:
            self._wanted = self.name  # numbers change when devices come and go
        threading.Thread(target=self._watch, name="microphone", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        if self._changing.acquire(timeout=2):
            self._stop()
            self._changing.release()

    def _start(self) -> None:
        sounddevice, device = _sounddevice(), _choose(self._wanted)
        most, cause = int(device["max_input_channels"]), ""
        # Two channels first: a microphone may be wired to the right one alone.
        for channels in dict.fromkeys((min(2, most), 1, most)):
            for rate in dict.fromkeys((int(device["default_samplerate"]), 48_000, 44_100, RATE)):
                try:
                    self._stream = sounddevice.InputStream(
                        device=device["index"],
                        samplerate=rate,
                        channels=channels,
                        dtype="float32",
                        blocksize=int(rate * _BLOCK_SECONDS),
                        callback=self._callback(rate),
                    )
                    self._stream.start()
                except (sounddevice.PortAudioError, ValueError) as error:
                    cause = str(error)
                    self._stop()
                else:
                    self.name, self._last_block = device["name"], time.monotonic()
                    return
        raise CompanionError(f"The microphone {device['name']} does not open ({cause}). Run `companion doctor`.")

    def _callback(self, rate: int) -> Callable[[Samples, int, Any, Any], None]:
        def heard(block: Samples, frames: int, when: Any, status: Any) -> None:
            self._last_block = time.monotonic()
            self._capture(block.copy(), rate, bool(status.input_overflow))  # PortAudio reuses the buffer

        return heard

    def _stop(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            with suppress(Exception):
                stream.abort()
                stream.close()

    def _watch(self) -> None:
        lost = False
        while not self._closed.wait(_RETRY_EVERY):
            if self._stream and time.monotonic() - self._last_block < _DEAD_AFTER:
                continue
            if not lost:
                self._tell("The microphone has stopped. Plug it in again; typing still works.")
            lost = not self.reopen()
            if not lost:
                self._tell(f"The microphone is back: {self.name}.")

    def reopen(self) -> bool:
        with self._changing, suppress(Exception):
            self._stop()
            if not self._closed.is_set():
                # PortAudio lists the devices only when it starts, and has no public call to look again.
                with suppress(Exception):
                    _sounddevice()._terminate()
                _sounddevice()._initialize()
                self._start()
                return True
        return False
