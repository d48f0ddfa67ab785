"""The base encoder, MiniLM, with our own small adapters added to it. It reads text and writes none.

An adapter file is what ``training.encoder`` saves: for each matrix of the base a low-rank pair to add to it, whole
replacements for the small tensors, and the layers that its user puts on top. Libraries are imported where they
are used, as every game looks for the base and many never load it.
"""

import hashlib
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from companion.config.settings import models_folder
from companion.models.cache import fetch, find, make_once

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from onnx import ModelProto, TensorProto

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
GRAPH, TOKENIZER = "onnx/model.onnx", "tokenizer.json"
_EMBEDDINGS = "embeddings.word_embeddings.weight"
Floats: TypeAlias = "NDArray[np.float32]"


def find_base() -> Path | None:
    """The base encoder's folder, if it is on this computer. Never uses the network."""
    return find(REPOSITORY, (GRAPH, TOKENIZER))


def fetch_base(tell: Callable[[str], None]) -> Path:
    """The base encoder's folder, downloaded the first time. Raises ``CompanionError`` if it cannot be had."""
    return fetch(REPOSITORY, (GRAPH, TOKENIZER), tell)


def tokenizer_of(base: Path) -> Any:
    """The base's word-piece tokenizer, with no padding and no limit on length."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(base / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def tensors_of(model: "ModelProto") -> dict[str, "TensorProto"]:
    """The model's weights by name. ONNX numbers the matrices, so each is named for the layer that uses it."""
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type == "MatMul" and node.input[1] in tensors:
            layer = node.name.strip("/").removesuffix("/MatMul").replace("/", ".")
            tensors[f"{layer}.weight"] = tensors.pop(node.input[1])
    return tensors


def _halve_the_embeddings(model: "ModelProto") -> None:
    """Stores the table of word pieces, which is half of the model, in 16 bits. Each row is widened as it is read."""
    import onnx

    table = tensors_of(model)[_EMBEDDINGS]
    table.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(table).astype("float16"), table.name))
    at, gather = next((at, node) for at, node in enumerate(model.graph.node) if table.name in node.input)
    rows, gather.output[0] = gather.output[0], "halves"
    model.graph.node.insert(at + 1, onnx.helper.make_node("Cast", ["halves"], [rows], to=onnx.TensorProto.FLOAT))


class Encoder:
    """The base with one file of adapters. ``own`` holds that file's arrays, for the layers on top."""

    def __init__(self, base: Path, adapters: Path) -> None:
        import numpy as np
        from onnxruntime import InferenceSession, SessionOptions

        self.own: Mapping[str, Any] = np.load(adapters)
        self.tokenizer = tokenizer_of(base)
        options = SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
        self._session = InferenceSession(self._adapted(base, adapters), options, providers=["CPUExecutionProvider"])

    def encode(self, ids: Sequence[int], types: Sequence[int]) -> Floats:
        """A vector for each of at most 512 word pieces. ``types`` picks each one's row of the type embedding."""
        import numpy as np

        inputs = {"input_ids": ids, "token_type_ids": types, "attention_mask": [1] * len(ids)}
        vectors: Floats = self._session.run(None, {name: np.array([row], np.int64) for name, row in inputs.items()})[0]
        return np.asarray(vectors[0])

    def _adapted(self, base: Path, adapters: Path) -> Path:
        """The graph with the adapters added in, which is written once for each version of them."""

        def fill(draft: Path) -> None:
            import numpy as np
            import onnx

            model = onnx.load(base / GRAPH)
            for name, tensor in tensors_of(model).items():
                if name in self.own:
                    values = self.own[name].astype(np.float32)
                elif f"{name}.down" in self.own:
                    down, up = (self.own[f"{name}.{half}"].astype(np.float32) for half in ("down", "up"))
                    values = onnx.numpy_helper.to_array(tensor) + down @ up
                else:
                    continue
                tensor.CopyFrom(onnx.numpy_helper.from_array(values, tensor.name))
            _halve_the_embeddings(model)
            # Weights in a file apart are mapped, so the embeddings of words that nobody says take no memory.
            onnx.save(model, draft / "model.onnx", save_as_external_data=True, location="model.weights")
            for earlier in models_folder().glob(f"{adapters.stem}-{'?' * 12}"):
                shutil.rmtree(earlier, ignore_errors=True)

        digest = hashlib.sha256(adapters.read_bytes()).hexdigest()[:12]
        return make_once(f"{adapters.stem}-{digest}", fill, ["model.onnx", "model.weights"]) / "model.onnx"
