"""The graphs of one Whisper model, loaded into ONNX Runtime."""

import os
from pathlib import Path
from typing import TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from companion.errors import CompanionError
from companion.speech.memory import give_back_memory

Floats: TypeAlias = NDArray[np.float32]


def threads() -> int:
    named = os.environ.get("OMP_NUM_THREADS", "")
    return int(named) if named.isdecimal() else min(4, os.cpu_count() or 1)


def _load(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads(), 3
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False  # no two calls have the same shapes
    options.add_session_config_entry("session.force_spinning_stop", "1")  # another graph needs the cores next
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower class
        raise CompanionError(
            f"The files in {path.parent} do not load. Delete that folder: it is made again."
        ) from error
    finally:
        give_back_memory()


def _size(graph: onnxruntime.InferenceSession, name: str) -> int:
    return int(next(given.shape[0] for given in graph.get_inputs() if given.name == name))


class Network:
    def __init__(self, folder: Path) -> None:
        # The largest first, as each needs twice its size while it loads.
        self.step, self._encoder, self._memory = (_load(folder / f"{n}.onnx") for n in ("step", "encoder", "memory"))
        self.tokens, self.bands = _size(self.step, "barred"), _size(self._encoder, "mel")

    def encode(self, mel: Floats) -> Floats:
        return np.asarray(
            self._encoder.run(None, {"mel": mel, "positions": np.arange(mel.shape[1] // 2, dtype=np.int64)})[0]
        )

    def remember(self, sound: Floats) -> list[Floats]:
        """Returns each decoder layer's keys and values for the encoder's output."""
        return list(self._memory.run(None, {"sound": sound}))
