"""What the microphone's and the loudspeaker's processes share.

Each device has a process of its own because PortAudio may loop for ever when one is unplugged, flooding standard
error, and only ending the process stops that. A process writes one line of JSON to standard output, and then blocks:
a byte that says whether sound was lost, and the samples.
"""

import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, NamedTuple

from companion.errors import CompanionError

BLOCK_SECONDS = 0.032
USUAL_RATES = (48_000, 44_100, 16_000)


class Opened(NamedTuple):
    name: str
    stream: Any  # sounddevice's, which has been started


def portaudio(kind: str) -> Any:
    """The ``sounddevice`` module. ``kind`` is the device that the error says is lacking."""
    try:
        import sounddevice
    except OSError:
        raise CompanionError(
            f"No {kind}: PortAudio is not installed (on Debian or Ubuntu: sudo apt install libportaudio2)."
        ) from None
    except Exception as error:
        raise CompanionError(f"No {kind}: the sound system did not start ({error}). Run `companion doctor`.") from None
    return sounddevice


def serve(open_device: Callable[[SimpleQueue[bytes]], Opened], read_input: Callable[[], object]) -> None:
    """Sends the blocks that the device puts in the queue, and ends the process when ``read_input`` returns.

    Standard input closes however the companion ends, so a device is never left open.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the companion
    blocks: SimpleQueue[bytes] = SimpleQueue()
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a driver prints must not get among the sound

    def write(data: bytes) -> None:
        pipe.write(data)
        pipe.flush()

    def follow_input() -> None:
        try:
            read_input()
        finally:
            os._exit(0)

    try:
        name, stream = open_device(blocks)
        shape = {"rate": round(stream.samplerate), "frames": stream.blocksize, "channels": stream.channels}
        write(f"{json.dumps({'name': name, **shape})}\n".encode())
        # Not sooner: on Windows, a read that waits on a pipe holds up the loading of libraries.
        threading.Thread(target=follow_input, daemon=True).start()
        while True:
            write(blocks.get())
    except CompanionError as error:
        write(f"{json.dumps({'error': str(error)})}\n".encode())
    finally:
        os._exit(0)  # a tidy exit would wait for PortAudio
