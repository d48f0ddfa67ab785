"""A sound file as a stream of blocks, so that four hours take no more memory than four seconds."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import av
import numpy as np

from companion.audio.sound import RATE, Funnel, Samples
from companion.errors import CompanionError

_MISSING_THAT_MATTERS = 0.5  # seconds


def open_recording(path: Path) -> Iterator[Samples]:
    """Fails at once for a file with no sound in it, and at the break for one that is cut short."""
    blocks = _blocks(path)
    first = next(blocks, None)
    if first is None:
        raise CompanionError(f"The recording {path} holds no sound. Record it again.")
    return chain([first], blocks)


def _blocks(path: Path) -> Iterator[Samples]:
    seconds = 0.0
    try:
        # An open file and no protocols, or FFmpeg would follow an address in the name or in a playlist.
        with path.open("rb") as file:
            if not (head := file.read(4096)):
                return
            file.seek(0)
            with av.open(file, "r", metadata_errors="ignore", options={"protocol_whitelist": "none"}) as container:
                for block in _decoded(container):
                    seconds += len(block) / RATE
                    yield block
                cut = _is_cut(container, head, path.stat().st_size, seconds)
    except (av.FFmpegError, IndexError, ValueError):
        if not seconds:
            raise CompanionError(f"{path} is not a whole recording. Give a WAV, FLAC, MP3, M4A or Ogg file.") from None
        cut = True
    except OSError as error:
        raise CompanionError(f"Cannot read the recording {path}: {error.strerror}. Check the path.") from None
    if cut:
        raise CompanionError(f"The recording {path} breaks off after {seconds:.1f} s, and was played that far.")


def _decoded(container: av.container.InputContainer) -> Iterator[Samples]:
    planar, funnel, held = av.AudioResampler(format="fltp"), None, []
    try:
        for frame in container.decode(container.streams.audio[0]):
            for converted in planar.resample(frame):
                funnel = funnel or Funnel(converted.sample_rate)
                held.append(converted.to_ndarray().T.astype(np.float32))
            if funnel and sum(map(len, held)) >= funnel.rate // 4:
                block, held = np.concatenate(held), []
                yield funnel.pour(block)
    except av.FFmpegError:
        if funnel and held:
            yield funnel.pour(np.concatenate(held))
        raise
    if funnel and held:
        yield funnel.pour(np.concatenate([*held, np.zeros((funnel.rate // 20, held[0].shape[1]), np.float32)]))


def _is_cut(container: av.container.InputContainer, head: bytes, size: int, seconds: float) -> bool:
    """Whether the file promises more than it holds. A recorder that streams promises nothing, or the maximum."""
    if head.startswith(b"RIFF"):
        return size + 1024 < int.from_bytes(head[4:8], "little") < 0x7FFF0000
    exact = container.format.name == "flac" or b"Xing" in head or b"Info" in head
    return exact and (container.duration or 0) / av.time_base - seconds > _MISSING_THAT_MATTERS
