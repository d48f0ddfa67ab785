"""Whisper's decoder under ONNX Runtime, following a tree of texts.

CTranslate2 decodes one text a call, cannot be steered, and reads the sound and the prompt anew each time. Here they
are read once, and each further token of any text costs one row.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]

CONTEXT = 448  # tokens
ROOT = -1
_SPARE = 48  # tokens of room, so that the keys are seldom moved


class Next(NamedTuple):
    """What may follow a token."""

    odds: NDArray[np.float16]  # the log probability of every token; halves, as hundreds of these are kept
    likeliest: list[int]  # a few, best first, and none that is barred


class Decoder:
    def __init__(self, folder: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 3
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False  # no two calls have the same shapes
        options.add_session_config_entry("session.force_spinning_stop", "1")  # the encoder needs the cores next
        self._memory, self.step = (
            onnxruntime.InferenceSession(folder / f"{name}.onnx", options, providers=["CPUExecutionProvider"])
            for name in ("memory", "step")
        )
        self.tokens: int = next(given.shape[0] for given in self.step.get_inputs() if given.name == "barred")

    def remember(self, sound: Floats) -> list[Floats]:
        """Each layer's keys and values for the encoder's output."""
        return list(self._memory.run(None, {"sound": sound}))


class Tree:
    """Tokens read against one sound. Each is a node, numbered in order, and sees only those that lead to it."""

    def __init__(self, decoder: Decoder, sound: list[Floats], barred: Floats) -> None:
        """``barred`` is minus infinity for each token that is never written, and else nought."""
        self._step = decoder.step
        self._given = {"barred": barred, **{f"sound{index}": part for index, part in enumerate(sound)}}
        heads, width, _ = sound[0].shape
        self._keys = np.zeros((len(sound) // 2, heads, width, 0), np.float32)
        self._values = np.zeros((len(sound) // 2, heads, 0, width), np.float32)
        self._paths: list[list[int]] = []

    def __len__(self) -> int:
        return len(self._paths)

    def grow(self, branches: Sequence[tuple[int, int]], asked: Sequence[int]) -> list[Next]:
        """Adds each (parent, token), whose parent may be new too, and answers for the branches asked about."""
        old, new, room = len(self), len(branches), self._values.shape[2]
        mask = np.full((new, room + new), -1e9, np.float32)
        for row, (parent, _) in enumerate(branches):
            self._paths.append([*(self._paths[parent] if parent != ROOT else ()), old + row])
            path = np.array(self._paths[-1])
            mask[row, np.where(path < old, path, path - old + room)] = 0
        feed = {
            "tokens": np.array([token for _, token in branches], np.int64),
            "positions": np.array([min(len(path), CONTEXT) - 1 for path in self._paths[old:]], np.int64),
            "asked": np.array(asked, np.int64),
            "sizes": np.array([room, new], np.int64),
            "mask": mask,
            **{f"keys{layer}": keys for layer, keys in enumerate(self._keys)},
            **{f"values{layer}": values for layer, values in enumerate(self._values)},
        }
        odds, likeliest, *kept = self._step.run(None, feed | self._given)
        if old + new > room:
            self._make_room(old, old + new + _SPARE)
        for layer, (keys, values) in enumerate(zip(kept[::2], kept[1::2], strict=True)):
            self._keys[layer, ..., old : old + new], self._values[layer, :, old : old + new] = keys, values
        return list(map(Next, odds, likeliest.tolist()))

    def _make_room(self, used: int, room: int) -> None:
        layers, heads, width, _ = self._keys.shape
        keys = np.zeros((layers, heads, width, room), np.float32)
        values = np.zeros((layers, heads, room, width), np.float32)
        keys[..., :used], values[:, :, :used] = self._keys[..., :used], self._values[:, :, :used]
        self._keys, self._values = keys, values
