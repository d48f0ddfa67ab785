"""Asks servers about themselves: which models this computer serves, and a model's context. No game is mentioned."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from companion.advisor.llm.server import is_openai, is_relayed
from companion.advisor.llm.wire import get_json
from companion.errors import CompanionError

HOW_TO_GET_ONE = "install Ollama, run `ollama pull gemma3:4b`, and then `companion settings llm`."
_USUAL_PORTS = {11434: "Ollama", 1234: "LM Studio", 8080: "llama.cpp"}
_WAIT = 2.0  # seconds
_OLLAMA_CONTEXT = 4096  # its least, past which it cuts a prompt without a word
_UNKNOWN_CONTEXT = 16_384  # other servers refuse too long a prompt, and are then sent less


class LocalModel(NamedTuple):
    name: str
    url: str
    server: str  # for the user: "Ollama"


def local_models() -> list[LocalModel]:
    """Returns the chat models served on this computer, at the ports in ``COMPANION_LLM_PORTS`` or the usual ones."""
    named = os.environ.get("COMPANION_LLM_PORTS", ",".join(map(str, _USUAL_PORTS))).replace(",", " ").split()
    if not all(port.isdecimal() and 0 < int(port) < 2**16 for port in named):
        raise CompanionError("COMPANION_LLM_PORTS must list port numbers, as in 11434,8080. Mend or unset it.")
    with ThreadPoolExecutor() as pool:
        return [model for found in pool.map(_models_at, dict.fromkeys(map(int, named))) for model in found]


def _models_at(port: int) -> list[LocalModel]:
    url = f"http://127.0.0.1:{port}/v1"
    names = (row.get("id") for row in _rows(get_json(url, "models", "", _WAIT), "data"))
    return [
        LocalModel(name, url, _USUAL_PORTS.get(port, f"port {port}"))
        for name in names
        if isinstance(name, str) and name.strip() and name.isprintable()
        if not is_relayed(name) and "embed" not in name.casefold()
    ]


def context_of(url: str, key: str, model: str) -> int:
    """Returns the tokens of context that a server has given the model, which may be far fewer than it was built for."""
    if is_openai(url):
        return _UNKNOWN_CONTEXT
    root = re.sub(r"/v1/?$", "", url)

    def of_model(rows: list[dict[str, Any]], name: str, *sizes: str) -> int:
        own = (row for row in rows if row.get(name) in (model, f"{model}:latest"))
        return next((size for row in own for key in sizes if (size := _size(row.get(key)))), 0)

    running = get_json(root, "api/ps", key, _WAIT)
    if "models" in running:  # Ollama
        return of_model(_rows(running, "models"), "name", "context_length") or _OLLAMA_CONTEXT
    slot = get_json(root, "props", key, _WAIT).get("default_generation_settings")  # llama.cpp
    return (
        (_size(slot.get("n_ctx")) if isinstance(slot, dict) else 0)
        or of_model(
            _rows(get_json(root, "api/v0/models", key, _WAIT), "data"), "id", "loaded_context_length"
        )  # LM Studio
        or of_model(_rows(get_json(url, "models", key, _WAIT), "data"), "id", "max_model_len", "context_length")
        or _UNKNOWN_CONTEXT
    )


def _rows(listing: dict[str, Any], key: str) -> list[dict[str, Any]]:
    rows = listing.get(key)
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []


def _size(found: object) -> int:
    return found if isinstance(found, int) and found > 1 else 0
