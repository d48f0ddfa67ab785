"""PortAudio's input devices. Run as a program, it writes one microphone's sound to standard output.

It has a process of its own because PortAudio may loop for ever when a device is unplugged, flooding standard error,
and only ending the process stops that. The output is one line of JSON, and then blocks: a byte that says whether sound
was lost, and the samples.
"""

import json
import os
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from companion.errors import CompanionError

_BLOCK_SECONDS = 0.032
_USUAL_RATES = (48_000, 44_100, 16_000)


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
    lines = [f"{d['index']:>3}  {d['name']}{'  (default)' if d['index'] == default else ''}" for d in _inputs()]
    return lines or ["No microphone found. Plug one in, or use the one in the table's screen."]


def _choose(name: str) -> dict[str, Any]:
    """By its number, its whole name, or else a part of its name."""
    devices, default = _inputs(), _sounddevice().default.device[0]
    if not devices:
        raise CompanionError("No microphone found. Plug one in and run `companion doctor`.")
    wanted = name.strip().casefold()
    for device in devices:
        if wanted in (str(device["index"]), device["name"].strip().casefold()):
            return device
    if wanted in ("", "default"):
        return next((device for device in devices if device["index"] == default), devices[0])
    partly = [device for device in devices if wanted in device["name"].casefold()]
    if wanted.isdecimal() or not partly:
        raise CompanionError(f"There is no microphone called {name}. `companion microphones` lists them.")
    return partly[0]


def _open(device: dict[str, Any], blocks: SimpleQueue[bytes]) -> Any:
    """At whatever rate and channels it offers."""

    def heard(block: Any, frames: int, when: Any, status: Any) -> None:
        blocks.put(bytes([status.input_overflow]) + bytes(block))

    sounddevice, most, cause = _sounddevice(), int(device["max_input_channels"]), ""
    # Two channels first: a microphone may be wired to the right one alone.
    for channels in dict.fromkeys((min(2, most), 1, most)):
        for rate in dict.fromkeys((int(device["default_samplerate"]), *_USUAL_RATES)):
            stream = None
            try:
                size = int(rate * _BLOCK_SECONDS)
                stream = sounddevice.RawInputStream(rate, size, device["index"], channels, "float32", callback=heard)
                stream.start()
            except (sounddevice.PortAudioError, ValueError) as error:
                cause = str(error)
                if stream:
                    stream.close()
            else:
                return stream
    allow = "" if sys.platform == "linux" else ", and allow it in the system's privacy settings"
    raise CompanionError(
        f"The microphone {device['name']} does not open ({cause}). Close other programs that use it{allow}."
    )


def _send(name: str) -> None:
    blocks: SimpleQueue[bytes] = SimpleQueue()
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a driver prints must not get among the sound

    def write(data: bytes) -> None:
        pipe.write(data)
        pipe.flush()

    try:
        device = _choose(name)
        stream = _open(device, blocks)
    except CompanionError as error:
        write(f"{json.dumps({'error': str(error)})}\n".encode())
        return
    shape = {"rate": round(stream.samplerate), "frames": stream.blocksize, "channels": stream.channels}
    write(f"{json.dumps({'name': device['name'], **shape})}\n".encode())
    # Not sooner: on Windows, a read that waits on a pipe holds up the loading of libraries.
    threading.Thread(target=_end_with_the_companion, daemon=True).start()
    while True:
        write(blocks.get())


def _end_with_the_companion() -> None:
    """Standard input closes however the companion ends, so the microphone is never left open."""
    with suppress(OSError):
        os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the companion
    try:
        _send(sys.argv[1])
    finally:
        os._exit(0)  # a tidy exit would wait for PortAudio
