"""The one place that calls a model. Whatever goes wrong comes out as an ``LlmError`` in our own words."""

import json
import math
import os
import re
import threading
from concurrent.futures import Future
from typing import Any, Literal, NamedTuple

import openai

from companion.advisor.server import OPENAI, HangError, LlmError, TooLongError, server_name, server_url
from companion.config.settings import Settings
from companion.files import printable

Message = dict[Literal["role", "content"], str]

CHARACTERS_A_TOKEN = 3  # a cautious guess, as no server tells us its tokenizer
_TIMEOUT = 20.0  # seconds for suggestions
_CONTEXT = 4096  # tokens: Ollama's usual window, past which it cuts a prompt without a word
_SMALLEST_CONTEXT = 1024
_LONGEST_ANSWER = 4096  # tokens, thoughts included
_SECRET_LENGTH = 8  # a shorter key is a stand-in such as "ollama", and may be an ordinary word
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|exceed\w*[ _]context|prompt is too long|too many tokens")
_THOUGHTS = re.compile(
    r"^.*</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*$", re.DOTALL | re.IGNORECASE
)
_FENCED = re.compile(r"```[\w-]*[ \t]*\n?(.*?)(?:```|$)", re.DOTALL)


class Wish(NamedTuple):
    """What a kind of call would like, if the server allows."""

    temperature: float
    patience: float = 1  # in time-outs
    schema: dict[str, Any] | None = None
    tokens: int = _LONGEST_ANSWER


def unwrapped(content: str) -> str:
    answer = _THOUGHTS.sub("", content)
    fenced = max(_FENCED.findall(answer), key=len, default="")
    return (fenced if fenced.strip() else answer).strip()


def _number(variable: str, default: float, least: float) -> float:
    try:
        number = float(os.environ.get(variable) or default)
    except ValueError:
        number = math.nan
    if not least <= number <= 10**7:
        raise LlmError(f"{variable} is not a number of at least {least:g}", "Mend or unset it.")
    return number


class Llm:
    """For one errand. ``rejected`` outlives it, so that a parameter is refused only once an evening."""

    def __init__(
        self, settings: Settings, dropped: threading.Event | None = None, rejected: set[str] | None = None
    ) -> None:
        self.tokens = 0
        self.context = int(_number("COMPANION_LLM_CONTEXT", _CONTEXT, _SMALLEST_CONTEXT))
        self._timeout = _number("COMPANION_LLM_TIMEOUT", _TIMEOUT, 0.1)
        self._model, self._url = settings.llm_model.strip(), server_url(settings)
        self._dropped = dropped or threading.Event()
        self._rejected = set() if rejected is None else rejected
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not self._key and self._url.rstrip("/") == OPENAI:
            raise LlmError(
                "OpenAI needs a key and none is set", "Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."
            )
        if not re.fullmatch(r"[!-~]*", self._key):
            raise LlmError("The key holds a character that no key has", "Check OPENAI_API_KEY.")
        if not re.match(r"https?://[^\s/]", self._url, re.IGNORECASE):
            raise LlmError("The LLM's address does not begin with http:// or https://", "Check OPENAI_BASE_URL.")

    def _answer_tokens(self, wish: Wish) -> int:
        return min(wish.tokens, self.context // 3)

    def room(self, instructions: str, wish: Wish) -> int:
        """The characters of facts that fit beside the instructions and the answer."""
        return (self.context - self._answer_tokens(wish)) * CHARACTERS_A_TOKEN - len(instructions)

    def greet(self) -> None:
        self._complete([{"role": "user", "content": "Reply with the word: ready"}], Wish(temperature=0, tokens=16))

    def ask(self, instructions: str, facts: str, wish: Wish) -> str:
        choice = self._complete([{"role": "system", "content": instructions}, {"role": "user", "content": facts}], wish)
        content, finish = choice["message"].get("content"), choice.get("finish_reason")
        if choice["message"].get("refusal") or finish == "content_filter":
            raise LlmError("The model declined to answer")
        if finish == "length":
            raise LlmError("The model's answer was cut off", "A larger COMPANION_LLM_CONTEXT allows a longer one.")
        if isinstance(content, list):  # some servers send the text in parts
            content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
        if not isinstance(content, str) or not (answer := unwrapped(printable(content))):
            raise LlmError("The model's answer was empty")
        if len(self._key) >= _SECRET_LENGTH and self._key in answer:
            raise LlmError("The server's answer repeated the key")
        return answer

    def _complete(self, messages: list[Message], wish: Wish) -> dict[str, Any]:
        while True:
            if self._dropped.is_set():
                raise LlmError("The answer is no longer wanted")
            options = self._options(wish)
            try:
                return self._choice(self._post(messages, options, self._timeout * wish.patience))
            except openai.APIStatusError as error:
                self._learn_from(error, options)
            except (openai.APITimeoutError, TimeoutError):
                remedy = "COMPANION_LLM_TIMEOUT gives a slow one longer."
                raise HangError("The model did not answer in time", remedy) from None
            except openai.APIConnectionError:
                cause = f"The LLM server at {server_name(self._url)} cannot be reached"
                raise LlmError(cause, "Start it, or check OPENAI_BASE_URL.") from None

    def _options(self, wish: Wish) -> dict[str, Any]:
        options: dict[str, Any] = {"temperature": wish.temperature}
        if "max_tokens" not in self._rejected:
            options["max_tokens"] = self._answer_tokens(wish)
        else:  # as with reasoning models, whose thoughts count against the limit
            options["max_completion_tokens"] = wish.tokens * 2
        if wish.schema:
            options["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": wish.schema},
            }
        return {name: value for name, value in options.items() if name not in self._rejected}

    def _post(self, messages: list[Message], options: dict[str, Any], seconds: float) -> str:
        """The client's time-out is for each read, so a server that drips bytes needs a deadline as well."""
        reply: Future[str] = Future()

        def call() -> None:
            try:
                # Local servers want no key, but the client will not go without one.
                with openai.OpenAI(
                    api_key=self._key or "none", base_url=self._url, timeout=seconds, max_retries=0
                ) as client:
                    create: Any = client.chat.completions.with_raw_response.create
                    reply.set_result(create(model=self._model, messages=messages, **options).text)
            except BaseException as error:
                reply.set_exception(error)

        threading.Thread(target=call, name="llm call", daemon=True).start()
        return reply.result(seconds)

    def _choice(self, body: str) -> dict[str, Any]:
        try:
            completion = json.loads(body)
            if isinstance(usage := completion.get("usage"), dict):
                parts = [n for key in ("prompt_tokens", "completion_tokens") if isinstance(n := usage.get(key), int)]
                total = usage.get("total_tokens")
                self.tokens += max(0, min(10**9, total if isinstance(total, int) else sum(parts)))
            choice: dict[str, Any] = completion["choices"][0]
            if isinstance(choice["message"], dict):
                return choice
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass
        raise LlmError("The server's answer was not a chat reply", "Check OPENAI_BASE_URL: it usually ends in /v1.")

    def _learn_from(self, error: openai.APIStatusError, options: dict[str, Any]) -> None:
        """Returns if the call is worth making again with fewer parameters."""
        status, said = error.status_code, f"{error.message} {error.body}".casefold()
        if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(said)):
            raise TooLongError("The text is too long for the model", "Give the server a larger context.") from None
        named = [name for name in options if name in said or (name == "response_format" and "schema" in said)]
        if status in (400, 422, 500, 501) and named:
            self._rejected.add(error.param if error.param in options else min(named, key=said.find))
        elif status in (400, 422) and options and not re.search(r"model|api.?key", said):
            self._rejected.add(list(options)[-1])  # it does not say which, so the least usual goes first
        else:
            raise self._fault(status, said) from None

    def _fault(self, status: int, said: str) -> LlmError:
        if status in (401, 403) or (status == 400 and re.search(r"api.?key", said)):
            cause = "The LLM server refused the key" if self._key else "The LLM server wants a key and none is set"
            return LlmError(cause, "Check OPENAI_API_KEY.")
        if status == 404 or (status == 400 and "model" in said):
            remedy = "Check COMPANION_LLM_MODEL, and that OPENAI_BASE_URL ends in /v1."
            return LlmError(f"The LLM server will not serve a model called {self._model}", remedy)
        if status == 429:
            return LlmError("The LLM server is busy or the account is out of credit (429)")
        return LlmError(f"The LLM server had a fault ({status})")
