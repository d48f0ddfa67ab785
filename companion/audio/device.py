"""A sound device that runs in a process of its own, and is reopened if it dies."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, ClassVar

import numpy as np

from companion.audio.sound import RATE, Samples
from companion.errors import CompanionError

_DEAD_AFTER = 2.5  # seconds with no block at all
_OPENS_WITHIN = 20.0
_RETRY_EVERY = 1.0

Capture = Callable[[Samples, int, bool], None]  # a block, its rate, and whether sound was lost before it


class Device:
    """A sound device's process, kept running.

    ``capture`` is given each block that the process sends, on a thread of this object's own.
    """

    kind: ClassVar[str]  # what the table calls it
    module: ClassVar[str]  # the process's program

    def __init__(self, name: str, capture: Capture, tell: Callable[[str], None]) -> None:
        self._wanted, self._capture, self._tell = name, capture, tell
        self.name, self.rate = "", RATE
        self._process: subprocess.Popen[bytes] | None = None
        self._last_block = 0.0
        self._closed = threading.Event()
        self._changing = threading.Lock()

    def open(self) -> None:
        self._start()
        if self._wanted:
            self._wanted = self.name  # numbers change when devices come and go
        threading.Thread(target=self._watch, name=self.kind, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._stop()

    def reopen(self) -> bool:
        with self._changing, suppress(CompanionError):
            self._stop()
            self._start()
            if not self._closed.is_set():
                return True
        self._stop()
        return False

    def _write(self, data: bytes) -> None:
        """Sends to the process. While the device is gone, the data is dropped."""
        if (process := self._process) and process.stdin:
            with suppress(OSError, ValueError):
                process.stdin.write(data)
                process.stdin.flush()

    def _start(self) -> None:
        command = [sys.executable, "-P", "-m", self.module, self._wanted]
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            raise CompanionError(f"The {self.kind} does not open ({error}). Close other programs.") from None
        self._process = process
        assert process.stdout
        patience = threading.Timer(_OPENS_WITHIN, process.kill)
        patience.daemon = True
        patience.start()
        opened = json.loads(process.stdout.readline() or b"{}")
        patience.cancel()
        if "name" not in opened:
            self._stop()
            process.stdout.close()
            raise CompanionError(
                opened.get("error", f"No {self.kind}: the sound system does not answer. Run `companion doctor`.")
            )
        self.name, self.rate, self._last_block = opened.pop("name"), opened["rate"], time.monotonic()
        threading.Thread(target=self._read, args=[process.stdout], kwargs=opened, name="capture", daemon=True).start()

    def _read(self, pipe: IO[bytes], rate: int, frames: int, channels: int) -> None:
        size = 1 + frames * channels * np.float32().nbytes
        with pipe:
            while len(block := pipe.read(size)) == size:
                self._last_block = time.monotonic()
                self._capture(np.frombuffer(block[1:], np.float32).reshape(frames, channels), rate, bool(block[0]))

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            process.kill()
            with suppress(OSError):  # sound may still have been on its way there
                process.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_DEAD_AFTER)

    def _watch(self) -> None:
        lost = False
        while not self._closed.wait(_RETRY_EVERY):
            if self._changing.locked() or (self._process and time.monotonic() - self._last_block < _DEAD_AFTER):
                continue
            if not lost:
                self._tell(f"The {self.kind} has stopped. Plug it in again; typing still works.")
            lost = not self.reopen()
            if not lost:
                self._tell(f"The {self.kind} is back: {self.name}.")
