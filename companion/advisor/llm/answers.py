"""Reads a server's reply to a chat request, whether it is streamed as events or sent whole."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from companion.advisor.llm.faults import CHECK_ADDRESS, LlmError, server_fault
from companion.advisor.llm.server import Key
from companion.files import printable

_LONGEST = 200_000  # characters of text and thoughts, past which a model is taken to be going round in circles
_THOUGHTS = re.compile(
    r"^.*</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*$", re.DOTALL | re.IGNORECASE
)
_FENCED = re.compile(r"```[\w-]*[ \t]*\n?(.*?)(?:```|$)", re.DOTALL)


def payloads(lines: Iterable[str]) -> Iterator[str]:
    """Yields the JSON of each server-sent event as it comes, or else the whole body."""
    body, is_stream = [], False
    for line in lines:
        if line.startswith(("data:", "error:")):
            is_stream, (field, _, data) = True, line.partition(":")
            if data.strip() == "[DONE]":
                return
            if data.strip():
                yield f'{{"error": {data}}}' if field == "error" else data  # older llama.cpp has a field of its own
        elif not is_stream and not line.startswith(":"):
            body.append(line)
    if not is_stream:
        yield "\n".join(body)


class Answer:
    """Grows with each payload that it is given."""

    def __init__(self, model: str, key: Key) -> None:
        self.tokens = self.length = 0
        self.cut_off = self.finished = False
        self._model, self._key = model, key
        self._parts: list[str] = []
        self._reasoned = False

    @property
    def text(self) -> str:
        """The answer without its thoughts or a code fence."""
        answer = _THOUGHTS.sub("", printable("".join(self._parts)))
        fenced = max(_FENCED.findall(answer), key=len, default="")
        return (fenced if fenced.strip() else answer).strip()

    @property
    def thought(self) -> bool:
        return self._reasoned or bool(_THOUGHTS.search("".join(self._parts)))

    def add(self, payload: str) -> None:
        """Raises ``LlmError`` for a payload that is an error, a refusal or no chat reply."""
        try:
            self._add(json.loads(payload))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            remedy = f"{CHECK_ADDRESS} It usually ends in /v1."
            raise LlmError("The server's answer was not a chat reply", remedy) from None
        if self.length > _LONGEST:
            raise LlmError("The model's answer had no end")

    def _add(self, chunk: dict[str, Any]) -> None:
        if isinstance(usage := chunk.get("usage"), dict):
            parts = [n for key in ("prompt_tokens", "completion_tokens") if isinstance(n := usage.get(key), int)]
            total = usage.get("total_tokens")
            self.tokens = max(0, min(10**9, total if isinstance(total, int) else sum(parts)))
        choice = (chunk.get("choices") or [{}])[0]
        finish = choice.get("finish_reason")
        if (error := chunk.get("error") or choice.get("error")) or finish == "error":
            code = str(error.get("code")) if isinstance(error, dict) else ""  # OpenRouter's come inside a 200
            raise server_fault(int(code) if code.isdecimal() else 500, error, self._model, self._key)
        message = choice["message"] if "message" in choice else choice.get("delta") or {}
        if message.get("refusal") or finish == "content_filter":
            raise LlmError("The model declined to answer")
        content, reasoning = message.get("content"), message.get("reasoning_content") or message.get("reasoning")
        if isinstance(content, list):  # some servers send the text in parts
            content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
        self._parts.append(content if isinstance(content, str) else "")
        self._reasoned |= bool(reasoning)
        self.length += len(self._parts[-1]) + len(str(reasoning or ""))
        self.cut_off |= finish == "length"
        self.finished |= bool(finish) or "message" in choice
