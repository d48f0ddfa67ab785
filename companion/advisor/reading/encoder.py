"""Sentence embeddings from the encoder half of FLAN-T5 small.

It runs in NumPy, reading one matrix at a time from disk, so that it holds little memory beside the speech models.
"""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

Matrix = NDArray[np.float32]

_LAYERS, _HEADS, _END = 8, 6, 1
_MOST_TOKENS = 80  # of a line


def embed(folder: Path, passages: Sequence[Sequence[str]]) -> list[Matrix]:
    """For each passage a row a line: the mean of its states when read alone, and then within the passage."""
    tokenizer = SentencePieceProcessor(model_proto=(folder / "spiece.model").read_bytes())
    tokens = [[tokenizer.encode(line)[:_MOST_TOKENS] or [_END] for line in passage] for passage in passages]
    texts = list(dict.fromkeys(text for lines in tokens for text in (*map(_text, lines), _text(*lines))))
    states = dict(zip(texts, _encode(folder, texts), strict=True))
    embedded = []
    for lines in tokens:
        alone, together = [states[_text(line)].mean(axis=0) for line in lines], states[_text(*lines)]
        ends = pairwise(accumulate(map(len, lines), initial=0))
        embedded.append(np.hstack([alone, [together[start:end].mean(axis=0) for start, end in ends]]))
    return embedded


def _text(*lines: list[int]) -> tuple[int, ...]:
    return (*chain(*lines), _END)


def _encode(folder: Path, texts: list[tuple[int, ...]]) -> list[Matrix]:
    """The last states of each text's tokens. The texts share each matrix product, and attend only to themselves."""

    def weight(name: str) -> Matrix:
        return np.asarray(np.load(folder / f"encoder.{name}.weight.npy"), np.float32)

    def normed(x: Matrix, name: str) -> Matrix:
        return np.asarray(x / np.sqrt((x * x).mean(axis=1, keepdims=True) + 1e-6) * weight(name))

    spans = [slice(*ends) for ends in pairwise(accumulate(map(len, texts), initial=0))]
    x = np.load(folder / "shared.weight.npy", mmap_mode="r")[np.concatenate(texts)].astype(np.float32)
    by_distance = weight("block.0.layer.0.SelfAttention.relative_attention_bias")
    bias = by_distance[_buckets(max(map(len, texts)))].transpose(2, 0, 1)
    for number in range(_LAYERS):
        attention, feed = f"block.{number}.layer.0", f"block.{number}.layer.1"
        h = normed(x, f"{attention}.layer_norm")
        q, k, v = (h @ weight(f"{attention}.SelfAttention.{part}").T for part in "qkv")
        attended = np.vstack([_attend(q[span], k[span], v[span], bias) for span in spans])
        x += attended @ weight(f"{attention}.SelfAttention.o").T
        h = normed(x, f"{feed}.layer_norm")
        gate, up = (h @ weight(f"{feed}.DenseReluDense.wi_{part}").T for part in "01")
        up *= 0.5 * gate * (1 + np.tanh(0.7978846 * (gate + 0.044715 * gate * gate * gate)))  # GELU
        x += up @ weight(f"{feed}.DenseReluDense.wo").T
    x = normed(x, "final_layer_norm")
    return [x[span] for span in spans]


def _attend(queries: Matrix, keys: Matrix, values: Matrix, bias: Matrix) -> Matrix:
    length = len(queries)
    heads = (each.reshape(length, _HEADS, -1).transpose(1, 0, 2) for each in (queries, keys, values))
    mixed = []
    for q, k, v, lean in zip(*heads, bias, strict=True):
        scores = q @ k.T + lean[:length, :length]
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        mixed.append(shares @ v / shares.sum(axis=1, keepdims=True))
    return np.hstack(mixed)


def _buckets(length: int) -> NDArray[np.int64]:
    """T5's classes of relative position: sixteen each way, exact up to 8 and then by logarithm up to 128."""
    ahead = np.arange(length)[None, :] - np.arange(length)[:, None]
    distance = np.abs(ahead)
    far = np.minimum(2 + 2 * np.log2(np.maximum(distance, 1)), 15).astype(np.int64)
    return np.asarray(np.where(distance < 8, distance, far) + np.where(ahead > 0, 16, 0))
