"""Which parameters a server and its model take, learnt from their refusals and kept for the evening."""

import re
from typing import Any, NamedTuple

from companion.advisor.llm.faults import RejectedError

_CALLED = {
    "reasoning_effort": r"reasoning|think",
    "response_format": r"response_format|schema",
    "store": r"\bstore\b",
    "stream": r"\bstream(?:ing)?\b",
}


class Wish(NamedTuple):
    """What a kind of call would like, if the server allows."""

    temperature: float
    schema: dict[str, Any] | None = None
    tokens: int = 4096


class Dialect:
    """Each method that learns says whether the call is worth making again. None can say so for ever."""

    def __init__(self) -> None:
        self._dropped: set[str] = set()
        self._effort = "none"  # thoughts take minutes on a laptop, and count against the answer's limit
        self._unlimited = False

    def options(self, wish: Wish, limit: int) -> dict[str, Any]:
        """Returns a request's parameters. A refusal that names none of them costs the last."""
        options: dict[str, Any] = {"store": False, "stream": True, "temperature": wish.temperature}
        if "stream" not in self._dropped:
            options["stream_options"] = {"include_usage": True}
        if not self._unlimited and "max_tokens" not in self._dropped:
            options["max_tokens"] = limit
        elif not self._unlimited:  # OpenAI's reasoning models, which may think whatever they are told
            options["max_completion_tokens"] = wish.tokens * 2
        if wish.schema:
            schema = {"name": "answer", "schema": wish.schema}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        options["reasoning_effort"] = self._effort
        return {name: value for name, value in options.items() if name not in self._dropped}

    def learn(self, refusal: RejectedError, sent: dict[str, Any]) -> bool:
        places = {name: found.start() for name in sent if (found := re.search(_CALLED.get(name, name), refusal.said))}
        if places:
            name = str(refusal.parameter) if str(refusal.parameter) in sent else min(places, key=places.__getitem__)
            if name == "reasoning_effort" and sent[name] == "none" and re.search(r"\blow\b|mandatory", refusal.said):
                self._effort = "low"  # it must think a little
                return True
        elif sent and refusal.status in (400, 422) and not re.search(r"model|api.?key", refusal.said):
            name = list(sent)[-1]
        else:
            return False
        self._dropped.add(name)
        return True

    def lift_limit(self, sent: dict[str, Any]) -> bool:
        """For a model that has spent its limit on thoughts."""
        self._unlimited = True
        return "max_tokens" in sent or "max_completion_tokens" in sent

    def drop_schema(self, sent: dict[str, Any]) -> bool:
        """For a server that applies the schema to the thoughts, and leaves the answer among them."""
        if "response_format" in sent:
            self._dropped.add("response_format")
        return "response_format" in sent
