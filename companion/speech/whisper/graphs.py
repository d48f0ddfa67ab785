"""Lays out Whisper as three ONNX graphs, from the weights of a faster-whisper model.

``encoder.onnx`` takes a spectrogram of any length. ``memory.onnx`` turns its output into each decoder layer's keys
and values. ``step.onnx`` reads any tokens at any positions under any mask, which lets it follow many texts at once.

Run as ``python -m companion.speech.whisper.graphs MODEL TARGET``: in a process of its own, its memory is given back.
"""

import sys
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from companion.speech.whisper.weights import Weights

HEAD = 64  # the width of an attention head, in every size of Whisper
_LIKELIEST = 8  # tokens that are picked out to follow each; enough that one of them is no stop or comma
_RUNTIME = "com.microsoft"  # ONNX Runtime's own operators


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, rank: int, kind: int = TensorProto.FLOAT, size: int | None = None) -> str:
        """``size`` is that of its first axis."""
        self._inputs.append(helper.make_tensor_value_info(name, kind, [size, *[None] * (rank - 1)]))
        return name

    def _name(self, value: Any) -> str:
        if not isinstance(value, str):
            array = np.array(value, np.int64) if isinstance(value, list) else value
            self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return value if isinstance(value, str) else str(self._constants[-1].name)

    def several(self, results: int, operator: str, *operands: Any, **attributes: Any) -> list[str]:
        """An operand is an earlier result's name, an array, or a list of integers."""
        names = [f"value{len(self._nodes)}.{index}" for index in range(results)]
        self._nodes.append(helper.make_node(operator, list(map(self._name, operands)), names, **attributes))
        return names

    def do(self, operator: str, *operands: Any, **attributes: Any) -> str:
        return self.several(1, operator, *operands, **attributes)[0]

    def bytes_of(self, name: str) -> tuple[Any, Any]:
        """A matrix in eight bits, and each row's scale."""
        matrix = self.weights[name]
        # An x86 processor without VNNI adds neighbouring products in sixteen bits, so each pair must fit too.
        pairs = matrix[:, ::2] + matrix[:, 1::2]
        scales = np.maximum(np.abs(matrix).max(axis=1), np.abs(pairs).max(axis=1)).clip(1e-12) / 127
        return np.rint(matrix / scales[:, None]).astype(np.int8), scales

    def linear(self, rows: str, name: str) -> str:
        # Each row is rounded to its own scale, so a token's odds do not depend on what is read beside it.
        peaks = self.do("Add", self.do("ReduceMax", self.do("Abs", rows), [-1]), np.array(1e-9, np.float32))
        step, nought = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        rounded = self.do("QuantizeLinear", self.do("Div", rows, peaks), step, nought)
        matrix, scales = self.bytes_of(f"{name}/weight")
        product = self.do("MatMulIntegerToFloat", rounded, matrix.T, step, scales, nought, domain=_RUNTIME)
        product = self.do("Mul", product, peaks)
        return self.do("Add", product, self.weights[f"{name}/bias"]) if f"{name}/bias" in self.weights else product

    def norm(self, rows: str, name: str) -> str:
        gamma, beta = (self.weights[f"{name}/layer_norm/{part}"] for part in ("gamma", "beta"))
        return self.do("LayerNormalization", rows, gamma, beta)

    def feed_forward(self, rows: str, layer: str) -> str:
        wide = self.do("Gelu", self.linear(self.norm(rows, f"{layer}/ffn"), f"{layer}/ffn/linear_0"), domain=_RUNTIME)
        return self.do("Add", rows, self.linear(wide, f"{layer}/ffn/linear_1"))

    def placed(self, rows: str, half: str, positions: str) -> str:
        return self.do("Add", rows, self.do("Gather", self.weights[f"{half}/position_encodings/encodings"], positions))

    def by_head(self, rows: str, order: tuple[int, ...] = (1, 0, 2)) -> str:
        return self.do("Transpose", self.do("Reshape", rows, [0, -1, HEAD]), perm=order)

    def joined(self, heads: str) -> str:
        return self.do("Reshape", self.do("Transpose", heads, perm=(1, 0, 2)), [0, -1])

    def likeness(self, queries: str, keys: str) -> str:
        """The keys lie across: head, width, token."""
        return self.do("FusedMatMul", queries, keys, alpha=HEAD**-0.5, domain=_RUNTIME)

    def save(self, path: Path, results: list[str]) -> None:
        outputs = [onnx.ValueInfoProto(name=name) for name in results]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, outputs, self._constants)
        sets = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=sets, ir_version=8)
        # Kept outside, the weights are mapped, and the embeddings of tokens that are never said take no memory.
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")


def _layers(weights: Weights, half: str = "decoder") -> list[str]:
    return list(takewhile(lambda at: f"{at}/ffn/layer_norm/beta" in weights, (f"{half}/layer_{n}" for n in count())))


def _encoder(graph: _Graph) -> list[str]:
    width, bands, _ = graph.weights["encoder/conv1/weight"].shape
    rows = graph.do("Unsqueeze", graph.input("mel", 2, size=bands), [0])
    for stride in (1, 2):
        kernel, bias = (graph.weights[f"encoder/conv{stride}/{part}"] for part in ("weight", "bias"))
        rows = graph.do("Gelu", graph.do("Conv", rows, kernel, bias, pads=[1, 1], strides=[stride]), domain=_RUNTIME)
    rows = graph.do("Transpose", rows, perm=(0, 2, 1))
    rows = graph.placed(rows, "encoder", graph.input("positions", 1, TensorProto.INT64))
    for layer in _layers(graph.weights, "encoder"):
        name = f"{layer}/self_attention"
        three = graph.several(
            3, "Split", graph.linear(graph.norm(rows, name), f"{name}/linear_0"), axis=2, num_outputs=3
        )
        mixed = graph.do("MultiHeadAttention", *three, num_heads=width // HEAD, domain=_RUNTIME)
        rows = graph.feed_forward(graph.do("Add", rows, graph.linear(mixed, f"{name}/linear_1")), layer)
    return [graph.do("Squeeze", graph.norm(rows, "encoder"), [0])]


def _memory(graph: _Graph) -> list[str]:
    sound, results = graph.input("sound", 2), []
    for layer in _layers(graph.weights):
        both = graph.linear(sound, f"{layer}/attention/linear_1")
        keys, values = graph.several(2, "Split", both, axis=1, num_outputs=2)
        results += [graph.by_head(keys, (1, 2, 0)), graph.by_head(values)]
    return results


def _attend_to_text(graph: _Graph, rows: str, name: str, index: int, sizes: str) -> tuple[str, list[str]]:
    """Earlier tokens and new ones are attended to apart, so that the earlier are never copied."""
    three = graph.linear(graph.norm(rows, name), f"{name}/linear_0")
    queries, keys, values = graph.several(3, "Split", three, axis=1, num_outputs=3)
    queries, keys, values = graph.by_head(queries), graph.by_head(keys, (1, 2, 0)), graph.by_head(values)
    both = [graph.likeness(queries, each) for each in (graph.input(f"keys{index}", 3), keys)]
    shares = graph.do("Softmax", graph.do("Add", graph.do("Concat", *both, axis=2), "mask"))
    earlier, new = graph.several(2, "Split", shares, sizes, axis=2)
    mixed = graph.do(
        "Add", graph.do("MatMul", earlier, graph.input(f"values{index}", 3)), graph.do("MatMul", new, values)
    )
    return graph.linear(graph.joined(mixed), f"{name}/linear_1"), [keys, values]


def _attend_to_sound(graph: _Graph, rows: str, name: str, index: int) -> str:
    queries = graph.by_head(graph.linear(graph.norm(rows, name), f"{name}/linear_0"))
    shares = graph.do("Softmax", graph.likeness(queries, graph.input(f"sound{2 * index}", 3)))
    mixed = graph.do("MatMul", shares, graph.input(f"sound{2 * index + 1}", 3))
    return graph.linear(graph.joined(mixed), f"{name}/linear_2")


def _step(graph: _Graph) -> list[str]:
    tokens, positions, asked, sizes = (
        graph.input(name, 1, TensorProto.INT64) for name in ("tokens", "positions", "asked", "sizes")
    )
    graph.input("mask", 2)
    table, scales = graph.bytes_of("decoder/embeddings/weight")
    rows = graph.do("Cast", graph.do("Gather", table, tokens), to=TensorProto.FLOAT)
    rows = graph.do("Mul", rows, graph.do("Gather", scales[:, None], tokens))
    rows = graph.placed(rows, "decoder", positions)
    kept = []
    for index, layer in enumerate(layers := _layers(graph.weights)):
        attended, new = _attend_to_text(graph, rows, f"{layer}/self_attention", index, sizes)
        kept += new
        rows = graph.do("Add", rows, attended)
        if layer == layers[-1]:  # no later token looks at the rest of its work
            rows = graph.do("Gather", rows, asked)
        rows = graph.do("Add", rows, _attend_to_sound(graph, rows, f"{layer}/attention", index))
        rows = graph.feed_forward(rows, layer)
    odds = graph.do("LogSoftmax", graph.linear(graph.norm(rows, "decoder"), "decoder/projection"))
    allowed = graph.do("Add", odds, graph.input("barred", 1, size=len(table)))
    _, likeliest = graph.several(2, "TopK", allowed, [_LIKELIEST])
    return [graph.do("Cast", odds, to=TensorProto.FLOAT16), likeliest, *kept]


def lay_out(model: Path, target: Path) -> None:
    weights = Weights(model / "model.bin")
    for name, build in (("encoder", _encoder), ("memory", _memory), ("step", _step)):
        graph = _Graph(weights)
        graph.save(target / f"{name}.onnx", build(graph))


if __name__ == "__main__":
    lay_out(Path(sys.argv[1]), Path(sys.argv[2]))
