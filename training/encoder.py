"""The base encoder in PyTorch, frozen but for low-rank adapters, biases and norms, and the loop that fits them.

What ``save`` writes is read by ``companion.models.encoder``.
"""

import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.models.encoder import GRAPH, tensors_of

T = TypeVar("T")
WIDTH = 384
_LAYERS, _HEADS, _EPSILON = 6, 12, 1e-12
_TYPES = "embeddings.token_type_embeddings.weight"
_WARM_UP = 0.03  # the share of the fit over which the rate rises


class Adapted(nn.Module):
    """Maps word pieces to vectors. ``types`` is how many rows its type embedding has."""

    def __init__(self, base: Path, *, rank: int, types: int = 2, dropout: float = 0.05) -> None:
        super().__init__()
        self._dropout = dropout
        self._frozen: dict[str, Tensor] = {}
        self.fitted: dict[str, nn.Parameter] = {}
        for name, tensor in tensors_of(onnx.load(base / GRAPH)).items():
            values = torch.tensor(onnx.numpy_helper.to_array(tensor))
            if name == _TYPES:
                self.fitted[name] = nn.Parameter(values[:1].repeat(types, 1))
            elif values.ndim == 1:
                self.fitted[name] = nn.Parameter(values)
            elif name.startswith("embeddings."):
                self._frozen[name] = values
            else:
                rows, columns = values.shape
                self._frozen[name] = values.bfloat16()
                self.fitted[f"{name}.down"] = nn.Parameter(torch.randn(rows, rank) / (3 * rows) ** 0.5)
                self.fitted[f"{name}.up"] = nn.Parameter(torch.zeros(rank, columns))
        self._registered = nn.ParameterList(self.fitted.values())

    def forward(self, ids: Tensor, types: Tensor) -> Tensor:
        """Both are a row for each text, padded with zeros."""
        words, places = (self._frozen[f"embeddings.{part}_embeddings.weight"] for part in ("word", "position"))
        x = words[ids] + places[: ids.shape[1]] + functional.embedding(types, self.fitted[_TYPES])
        x = functional.dropout(self._norm("embeddings", x), self._dropout, self.training)
        padding = torch.where(ids == 0, -1e4, 0.0)[:, None, None, :]
        for layer in (f"encoder.layer.{number}" for number in range(_LAYERS)):
            low = x.bfloat16()
            query, key, value = (
                self._linear(f"{layer}.attention.self.{part}", low).unflatten(-1, (_HEADS, -1)).transpose(1, 2).float()
                for part in ("query", "key", "value")
            )
            # Written out, as PyTorch's own attention is slower on such short texts.
            attention = (query @ key.mT / query.shape[-1] ** 0.5 + padding).softmax(-1)
            mixed = (attention @ value).transpose(1, 2).flatten(2)
            x = x + self._linear(f"{layer}.attention.output.dense", mixed.bfloat16())
            x = self._norm(f"{layer}.attention.output", x)
            wide = functional.gelu(self._linear(f"{layer}.intermediate.dense", x.bfloat16()))
            x = self._norm(f"{layer}.output", x + self._linear(f"{layer}.output.dense", wide))
        return functional.dropout(x, self._dropout, self.training)

    def _linear(self, name: str, x: Tensor) -> Tensor:
        bias, down, up = (self.fitted[f"{name}.{part}"].bfloat16() for part in ("bias", "weight.down", "weight.up"))
        rows = x.flatten(0, 1)
        return (rows @ self._frozen[f"{name}.weight"]).addmm_(rows @ down, up).add_(bias).view(*x.shape[:2], -1)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self.fitted[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (WIDTH,), weight, bias, _EPSILON)


def padded(rows: Sequence[Sequence[int]], filler: int = 0) -> Tensor:
    """The rows as one tensor. Its width is a multiple of eight, as each new shape costs PyTorch time."""
    width = -(-max(map(len, rows)) // 8) * 8
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows])


def batches(examples: Sequence[T], size: Callable[[T], int], pieces: int, chance: random.Random) -> list[list[T]]:
    """Groups examples of like size into batches of about that many word pieces, in random order."""

    def groups() -> Iterator[list[T]]:
        group: list[T] = []
        for example in sorted(examples, key=lambda each: size(each) + chance.random()):
            if group and (len(group) + 1) * (-(-size(example) // 8) * 8) > pieces:
                yield group
                group = []
            group.append(example)
        yield group

    found = list(groups())
    chance.shuffle(found)
    return found


def fit(
    model: nn.Module, passes: int, batches_of: Callable[[int], Sequence[T]], loss_of: Callable[[T], Tensor], rate: float
) -> None:
    """Fits the model in place. ``batches_of`` is called with each pass's number, so that each can be varied anew.

    The low-rank pairs are fitted by Muon, at ``rate``, which reaches a given loss in far fewer steps than Adam.
    """
    fitted = [each for module in model.modules() if isinstance(module, Adapted) for each in module.fitted.items()]
    pairs = [values for name, values in fitted if name.endswith((".down", ".up"))]
    small = [values for name, values in fitted if not name.endswith((".down", ".up"))]
    on_top = [values for values in model.parameters() if all(values is not each for _, each in fitted)]
    optimizers: tuple[torch.optim.Optimizer, ...] = (
        torch.optim.Muon(pairs, rate, weight_decay=0.02, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([{"params": small, "lr": rate / 2}, {"params": on_top, "lr": 2 * rate}], betas=(0.9, 0.98)),
    )
    rates = [(group, group["lr"]) for optimizer in optimizers for group in optimizer.param_groups]
    began = time.monotonic()
    model.train()
    for number in range(passes):
        found, total = batches_of(number), 0.0
        for at, batch in enumerate(found):
            done = (number + (at + 1) / len(found)) / passes
            for group, highest in rates:
                group["lr"] = highest * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            loss = loss_of(batch)
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
            total += loss.item()
        print(
            f"pass {number + 1} of {passes}: loss {total / len(found):.4f}, {time.monotonic() - began:.0f} s",
            flush=True,
        )
    model.eval()


def save(path: Path, encoder: Adapted, own: Mapping[str, Any]) -> None:
    """Writes the adapters, and beside them ``own``: the tensors and labels of the layers on top."""
    arrays = {
        name: each.detach().half().numpy() if isinstance(each, Tensor) else np.asarray(each)
        for name, each in {**encoder.fitted, **own}.items()
    }
    np.savez_compressed(path, allow_pickle=False, **arrays)
