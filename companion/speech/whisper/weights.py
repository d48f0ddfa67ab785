"""Reads the tensors of a faster-whisper model's ``model.bin``, which CTranslate2 can write but not give back."""

import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

_VERSIONS = range(4, 7)
_TYPES = ("<f4", "i1", "<i2", "<i4", "<f2", "<u2")  # the last holds bfloat16


def _number(file: BinaryIO, form: str) -> int:
    return int(struct.unpack(f"<{form}", file.read(struct.calcsize(form)))[0])


def _text(file: BinaryIO) -> str:
    return file.read(_number(file, "H"))[:-1].decode()


class Weights:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._places: dict[str, tuple[int, str, list[int]]] = {}
        with path.open("rb") as file:
            if (version := _number(file, "I")) not in _VERSIONS:
                raise ValueError(f"its format, {version}, is not known")
            _text(file), _number(file, "I")  # the kind of model, and its revision
            for _ in range(_number(file, "I")):
                name, shape = _text(file), [_number(file, "I") for _ in range(_number(file, "B"))]
                kind, size = _TYPES[_number(file, "B")], _number(file, "I")
                self._places[name] = file.tell(), kind, shape
                file.seek(size, 1)
            for _ in range(_number(file, "I")):
                alias, name = _text(file), _text(file)
                self._places |= {alias + end: self._places[name + end] for end in ("", "_scale") if name + end in self}

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Any:
        """As floats, however it is stored."""
        offset, kind, shape = self._places[name]
        stored = np.fromfile(self._path, kind, int(np.prod(shape)), offset=offset).reshape(shape)
        values = (stored.astype(np.uint32) << 16).view(np.float32) if kind == "<u2" else stored.astype(np.float32)
        return (values.T / self[f"{name}_scale"].ravel()).T if f"{name}_scale" in self else values
