"""Converts an ``openai/whisper-*`` model for CTranslate2, without torch.

Run as a module with SOURCE and TARGET: in a process of its own, its memory is given back.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open

_TIMESTAMP_STEP = 0.02


class _Weights:
    def __init__(self, path: Path) -> None:
        self._path = path

    def __getitem__(self, name: str) -> Any:
        # Opened for each tensor and kept as halves, so the whole model is never in memory at full width.
        with safe_open(self._path, "numpy") as file:
            return file.get_tensor(f"model.{name}").astype(np.float16)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def linear(self, spec: Any, *names: str) -> None:
        weights = [self[f"{name}.weight"] for name in names]
        biases = [  # Whisper's keys have no bias
            np.zeros(len(weight), np.float16) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def attention(self, spec: Any, name: str, *groups: str) -> None:
        for linear, group in zip(spec.linear, groups, strict=False):
            self.linear(linear, *(f"{name}.{letter}_proj" for letter in group))
        self.linear(spec.linear[-1], f"{name}.out_proj")
        self.norm(spec.layer_norm, f"{name}_layer_norm")

    def stack(self, spec: Any, name: str) -> None:
        spec.position_encodings.encodings = self[f"{name}.embed_positions.weight"]
        self.norm(spec.layer_norm, f"{name}.layer_norm")
        for index, layer in enumerate(spec.layer):
            at = f"{name}.layers.{index}"
            self.attention(layer.self_attention, f"{at}.self_attn", "qkv")
            if name == "decoder":
                self.attention(layer.attention, f"{at}.encoder_attn", "q", "kv")
            self.linear(layer.ffn.linear_0, f"{at}.fc1")
            self.linear(layer.ffn.linear_1, f"{at}.fc2")
            self.norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[str]:
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    return tokens + [f"<|{n * _TIMESTAMP_STEP:.2f}|>" for n in range(size - len(tokens))]


def convert(source: Path, target: Path) -> None:
    config, generation, tokenizer = (
        json.loads((source / f"{name}.json").read_text("utf-8"))
        for name in ("config", "generation_config", "tokenizer")
    )
    spec = WhisperSpec(
        *(config[f"{half}_{key}"] for half in ("encoder", "decoder") for key in ("layers", "attention_heads"))
    )
    weights = _Weights(source / "model.safetensors")
    weights.stack(spec.encoder, "encoder")
    weights.stack(spec.decoder, "decoder")
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads") or [[config["decoder_layers"] - 1, 0]]
    spec.register_vocabulary(_vocabulary(tokenizer, config["vocab_size"]))
    spec.validate()
    spec.optimize(quantization="int8_float32")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
