"""What can go wrong with an LLM, in our own words. A server's words are never shown, as they may repeat the key."""

import re

from companion.advisor.llm.server import Key

CHECK_ADDRESS = "`companion settings llm` sets the address, or else OPENAI_BASE_URL does."
LARGER_CONTEXT = "Give the server a larger context."
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|exceed\w*[ _]context|prompt is too long|too many tokens")


class LlmError(Exception):
    """The model gave nothing usable."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause)
        self.cause, self.remedy = cause, remedy

    @property
    def advice(self) -> str:
        return f"{self.cause}. {self.remedy}".strip()


class HangError(LlmError):
    """No answer in time."""

    def __init__(self) -> None:
        super().__init__("The model did not answer in time", "COMPANION_LLM_TIMEOUT gives a slow one longer.")


class TooLongError(LlmError):
    """The prompt does not fit the model's context."""


class CutOffError(LlmError):
    """The model reached its limit before the answer's end."""

    def __init__(self) -> None:
        super().__init__("The model's answer was cut off", LARGER_CONTEXT)


class RejectedError(LlmError):
    """The server turned the request itself down, perhaps for one of its parameters."""

    def __init__(self, fault: LlmError, status: int, said: str, parameter: object) -> None:
        super().__init__(fault.cause, fault.remedy)
        self.status, self.said, self.parameter = status, said, parameter


def server_fault(status: int, body: object, model: str, key: Key) -> LlmError:
    """Names an error by its HTTP status, or by the code that came inside a 200, and by its body."""
    said = str(body).casefold()
    if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(said)):
        return TooLongError("The text is too long for the model", LARGER_CONTEXT)
    if status == 400 and "output limit" in said:
        return CutOffError()
    fault = _by_status(status, said, model, key)
    if status in (400, 422, 500, 501):
        return RejectedError(fault, status, said, body.get("param") if isinstance(body, dict) else None)
    return fault


def _by_status(status: int, said: str, model: str, key: Key) -> LlmError:
    if status == 403 and re.search(r"moderat|flagged|guardrail|content.?(?:filter|policy)", said):
        return LlmError("The LLM server's moderation turned the text down", "An unmoderated model would take it.")
    if status == 402 or "insufficient_quota" in said or (status == 403 and "limit exceeded" in said):
        return LlmError("The LLM account is out of credit", "Add credit, or name a free model.")
    if status == 403 and re.search(r"region|country", said):
        return LlmError(f"The LLM server does not offer {model} in this region", "Name another model.")
    if status in (401, 403) or (status == 400 and re.search(r"api.?key", said)):
        cause = "The LLM server refused the key" if key.secret else "The LLM server wants a key and was sent none"
        return LlmError(cause, key.remedy)
    if status == 404 and "data policy" in said:
        return LlmError(f"The account's privacy settings rule out every provider of {model}", "Name another model.")
    if status == 404 or (status == 400 and "model" in said):
        remedy = "Check COMPANION_LLM_MODEL, and that the server's address ends in /v1."
        return LlmError(f"The LLM server will not serve a model called {model}", remedy)
    if status in (408, 504):
        return LlmError(f"The LLM server gave up waiting for the model ({status})")
    if status == 429:
        return LlmError("The LLM server is busy or its rate limit is reached (429)")
    if status in (502, 503):
        return LlmError(f"The model is down or still loading ({status})")
    if 300 <= status < 400:
        return LlmError("The LLM server points to another address", CHECK_ADDRESS)
    return LlmError(f"The LLM server had a fault ({status})")
