"""Whisper's decoder under ONNX Runtime, following a tree of texts.

CTranslate2 decodes one text a call, cannot be steered, and reads the sound and the prompt anew each time. Here they
are read once, and each further token of any text costs one row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.speech.memory import give_back_memory
from companion.speech.whisper.network import Floats, Network

CONTEXT = 448  # tokens
ROOT = -1
_SPARE = 48  # tokens of room, so that the keys are seldom moved
_LARGE = 6_000_000  # bytes of keys; a plain command stays under it, and is not kept waiting


class Next(NamedTuple):
    """What may follow a token."""

    odds: NDArray[np.float16]  # the log probability of every token; halves, as hundreds of these are kept
    likeliest: list[int]  # a few, best first, and none that is barred


class Tree:
    """Tokens read against one sound. Each is a node, numbered in order, and sees only those that lead to it."""

    def __init__(self, network: Network, sound: list[Floats], barred: Floats) -> None:
        """``barred`` is minus infinity for each token that is never written, and else nought."""
        self._step = network.step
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
        keys[..., :used] = self._keys[..., :used]
        self._keys = keys  # the old keys go before the values are moved
        values = np.zeros((layers, heads, room, width), np.float32)
        values[:, :, :used] = self._values[:, :, :used]
        self._values = values
        if keys.nbytes > _LARGE:  # each move leaves a hole in the heap that the next is too large for
            give_back_memory()
