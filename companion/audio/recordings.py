"""A sound file as a stream of blocks, so that four hours take no more memory than four seconds."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from companion.audio.sound import RATE, Funnel, Samples
from companion.errors import CompanionError

_MISSING_THAT_MATTERS = 0.5  # seconds
_JOINABLE = ("mp3", "aac")  # bare streams of frames, which people join end to end, tags and all
_MP3_SIZE = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f]....(....)", re.DOTALL)
# Before version 19, PyAV refuses a file whose tags are not UTF-8 unless it is told this. From 19 it refuses to be told.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}


def open_recording(path: Path) -> Iterator[Samples]:
    """Returns a sound file as blocks of samples, with its tracks mixed.

    Raises ``CompanionError`` at once for a file with no sound in it, and at the break for one that is cut short.
    """
    blocks = _blocks(path)
    first = next(blocks, None)
    if first is None:
        raise CompanionError(f"The recording {path} holds no sound. Record it again.")
    return chain([first], blocks)


def _blocks(path: Path) -> Iterator[Samples]:
    seconds = 0.0
    try:
        with ExitStack() as stack:
            if not (head := stack.enter_context(path.open("rb")).read(4096)):
                return
            container = _open(stack, path)
            numbers = [track.index for track in container.streams.audio if track.codec_context]
            # A reader for each track, as a file may hold all of one before any of the next.
            for block in _mixed([_track(_open(stack, path), number) for number in numbers]):
                seconds += len(block) / RATE
                yield block
            cut = seconds and _is_cut(container, head, path.stat().st_size, seconds)
    except (av.FFmpegError, ValueError):
        if not seconds:
            raise CompanionError(f"{path} is not a whole recording. Give a WAV, FLAC, MP3, M4A or Ogg file.") from None
        cut = True
    except OSError as error:
        raise CompanionError(f"Cannot read the recording {path}: {error.strerror}. Check the path.") from None
    if cut:
        raise CompanionError(f"The recording {path} breaks off after {seconds:.1f} s, and was played that far.")


def _open(stack: ExitStack, path: Path) -> InputContainer:
    # An open file and no protocols, or FFmpeg would follow an address in the name or in a playlist.
    file = stack.enter_context(path.open("rb"))
    container: InputContainer = av.open(file, "r", options={"protocol_whitelist": "none"}, **_ANY_TAGS)
    return stack.enter_context(container)


def _mixed(tracks: list[Iterator[Samples]]) -> Iterator[Samples]:
    """The sum of the tracks, until the longest ends."""
    held = {track: np.zeros(0, np.float32) for track in tracks}
    while True:
        for track in [track for track, samples in held.items() if not len(samples)]:
            if (block := next(filter(len, track), None)) is None:
                del held[track]
            else:
                held[track] = block
        if not held:
            return
        size = min(map(len, held.values()))
        yield np.sum([samples[:size] for samples in held.values()], axis=0)
        held = {track: samples[size:] for track, samples in held.items()}


def _track(container: InputContainer, number: int) -> Iterator[Samples]:
    stream = container.streams[number]
    late = float((stream.start_time or 0) * (stream.time_base or 0)) - (container.start_time or 0) / av.time_base
    for start in range(0, round(late * RATE), RATE):
        yield np.zeros(min(RATE, round(late * RATE) - start), np.float32)
    # Each part of a joined file has a rate and channels of its own.
    for (rate, *_), frames in groupby(_frames(container, number), lambda f: (f.rate, f.layout.name, f.format.name)):
        yield from _resampled(frames, rate)


def _frames(container: InputContainer, number: int) -> Iterator[av.AudioFrame]:
    for packet in container.demux(number):
        try:
            yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))
        except av.FFmpegError:
            if container.format.name not in _JOINABLE:
                raise


def _resampled(frames: Iterator[av.AudioFrame], rate: int) -> Iterator[Samples]:
    planar, funnel = av.AudioResampler(format="fltp"), Funnel(rate)
    held: list[Samples] = []
    try:
        for frame in frames:
            if sum(map(len, held)) >= rate // 4:
                block, held = np.concatenate(held), []
                yield funnel.pour(block)
            held += [converted.to_ndarray().T.astype(np.float32) for converted in planar.resample(frame)]
    except av.FFmpegError:
        if held:
            yield funnel.pour(np.concatenate(held))
        raise
    if held:  # with silence, to push the last of it through the resampler
        yield funnel.pour(np.concatenate([*held, np.zeros((rate // 20, held[0].shape[1]), np.float32)]))


def _is_cut(container: InputContainer, head: bytes, size: int, seconds: float) -> bool:
    """Whether the file promises more than it holds. A recorder that streams promises nothing, or the maximum."""
    if head.startswith(b"RIFF"):
        return size + 1024 < int.from_bytes(head[4:8], "little") < 0x7FFF0000
    if container.format.name == "mp3" and (promised := _MP3_SIZE.search(head)):
        return size + 1024 < int.from_bytes(promised[1], "big")
    missing = (container.duration or 0) / av.time_base - seconds
    return container.format.name == "flac" and missing > _MISSING_THAT_MATTERS
