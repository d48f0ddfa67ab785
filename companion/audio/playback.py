"""The program that plays sound on the system's default output. It is run by ``Loudspeaker``.

Each message on standard input is a ``HEADER`` and its samples; one with no samples drops all that is waiting. The
stream never stops, so that its delay stays the same. Each block of it is sent back as ``device_process`` describes,
with silence in place of all but words.
"""

import struct
import sys
import threading
from queue import SimpleQueue
from typing import Any

from companion.audio.device_process import BLOCK_SECONDS, USUAL_RATES, Opened, portaudio, serve
from companion.errors import CompanionError

HEADER = struct.Struct("<I?")  # the samples' size in bytes, and whether they are words


class _Player:
    def __init__(self) -> None:
        self._sound, self._words = bytearray(), bytearray()
        self._lock = threading.Lock()

    def open(self, blocks: SimpleQueue[bytes]) -> Opened:
        def play(block: Any, frames: int, when: Any, status: Any) -> None:
            size = len(block)
            with self._lock:
                block[:], words = (bytes(each[:size]).ljust(size, b"\0") for each in (self._sound, self._words))
                del self._sound[:size], self._words[:size]
            blocks.put(bytes([status.output_underflow]) + words)

        sounddevice, cause = portaudio("loudspeaker"), ""
        try:
            device = sounddevice.query_devices(kind="output")
        except sounddevice.PortAudioError:
            raise CompanionError("No loudspeaker found. Plug one in and run `companion doctor`.") from None
        for rate in dict.fromkeys((int(device["default_samplerate"]), *USUAL_RATES)):
            try:
                stream = sounddevice.RawOutputStream(rate, int(rate * BLOCK_SECONDS), None, 1, "float32", callback=play)
                stream.start()
            except sounddevice.PortAudioError as error:
                cause = str(error)
            else:
                return Opened(device["name"], stream)
        raise CompanionError(f"The loudspeaker {device['name']} does not open ({cause}). Close programs that use it.")

    def read(self) -> None:
        while len(header := sys.stdin.buffer.read(HEADER.size)) == HEADER.size:
            size, is_words = HEADER.unpack(header)
            samples = sys.stdin.buffer.read(size)
            with self._lock:
                if not samples:
                    del self._sound[:], self._words[:]
                self._sound += samples
                self._words += samples if is_words else bytes(len(samples))


if __name__ == "__main__":
    player = _Player()
    serve(player.open, player.read)
