"""PortAudio's input devices. Run as a program, it writes one microphone's sound to standard output.

The program is run by ``Microphone``, and speaks as ``device_process`` describes.
"""

import os
import sys
from queue import SimpleQueue
from typing import Any

from companion.audio.device_process import BLOCK_SECONDS, USUAL_RATES, Opened, portaudio, serve
from companion.errors import CompanionError


def _inputs() -> list[dict[str, Any]]:
    return [device for device in portaudio("microphone").query_devices() if device["max_input_channels"]]


def list_microphones() -> list[str]:
    default = portaudio("microphone").default.device[0]
    lines = [f"{d['index']:>3}  {d['name']}{'  (default)' if d['index'] == default else ''}" for d in _inputs()]
    return lines or ["No microphone found. Plug one in, or use the one in the table's screen."]


def _choose(name: str) -> dict[str, Any]:
    """By its number, its whole name, or else a part of its name."""
    devices, default = _inputs(), portaudio("microphone").default.device[0]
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


def _open(blocks: SimpleQueue[bytes]) -> Opened:
    """Opens the microphone that the command line names, at whatever rate and channels it offers."""
    device = _choose(sys.argv[1])

    def heard(block: Any, frames: int, when: Any, status: Any) -> None:
        blocks.put(bytes([status.input_overflow]) + bytes(block))

    sounddevice, most, cause = portaudio("microphone"), int(device["max_input_channels"]), ""
    # Two channels first: a microphone may be wired to the right one alone.
    for channels in dict.fromkeys((min(2, most), 1, most)):
        for rate in dict.fromkeys((int(device["default_samplerate"]), *USUAL_RATES)):
            stream = None
            try:
                size = int(rate * BLOCK_SECONDS)
                stream = sounddevice.RawInputStream(rate, size, device["index"], channels, "float32", callback=heard)
                stream.start()
            except (sounddevice.PortAudioError, ValueError) as error:
                cause = str(error)
                if stream:
                    stream.close()
            else:
                return Opened(device["name"], stream)
    allow = "" if sys.platform == "linux" else ", and allow it in the system's privacy settings"
    raise CompanionError(
        f"The microphone {device['name']} does not open ({cause}). Close other programs that use it{allow}."
    )


if __name__ == "__main__":
    serve(_open, lambda: os.read(sys.stdin.fileno(), 1))
