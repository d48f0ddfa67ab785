"""The one place that calls a model. Whatever goes wrong comes out as an ``LlmError`` in our own words."""

import json
import math
import os
import re
import ssl
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple

from companion.advisor.llm.dialect import Dialect, Wish
from companion.advisor.llm.faults import CHECK_ADDRESS, CutOffError, HangError, LlmError, RejectedError, server_fault
from companion.advisor.llm.server import is_exposed, is_openai, is_this_computer, key_for, server_name, server_url
from companion.config.settings import Settings
from companion.files import printable

CHARACTERS_A_TOKEN = 3  # a cautious guess, as no server tells us its tokenizer
_TIMEOUT = 20.0  # seconds for suggestions
_LOADING = 300.0  # seconds that a model may take to load. Ollama gives a loading up if its caller hangs up.
_CONTEXT = 4096  # tokens: Ollama's usual window, past which it cuts a prompt without a word
_SMALLEST_CONTEXT = 1024
_SECRET_LENGTH = 8  # a shorter key is a stand-in such as "ollama", and may be an ordinary word
_THOUGHTS = re.compile(
    r"^.*</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*$", re.DOTALL | re.IGNORECASE
)
_FENCED = re.compile(r"```[\w-]*[ \t]*\n?(.*?)(?:```|$)", re.DOTALL)
_GREETING = [{"role": "user", "content": "Reply with the word: ready"}]


class _Answer(NamedTuple):
    text: str = ""
    cut_off: bool = False
    thought: bool = False  # whether thoughts came with it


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
    """For one errand. Once ``dropped`` is set, nothing more is sent."""

    def __init__(
        self, settings: Settings, dropped: threading.Event | None = None, dialect: Dialect | None = None
    ) -> None:
        self.tokens = 0
        self._model, self._url = settings.llm_model.strip(), server_url(settings)
        self._dropped, self._dialect = dropped or threading.Event(), dialect or Dialect()
        self._key = key_for(settings)

    @property
    def context(self) -> int:
        return int(_number("COMPANION_LLM_CONTEXT", _CONTEXT, _SMALLEST_CONTEXT))

    @property
    def _timeout(self) -> float:
        return _number("COMPANION_LLM_TIMEOUT", _TIMEOUT, 0.1)

    def _check_settings(self) -> None:
        if not self._key.secret and is_openai(self._url):
            raise LlmError("OpenAI needs a key and there is none to send", self._key.remedy)
        if not re.fullmatch(r"[!-~]*", self._key.secret):
            raise LlmError("The key holds a character that no key has", "Check OPENAI_API_KEY.")
        if not re.match(r"https?://[^\s/]", self._url, re.IGNORECASE):
            raise LlmError("The LLM's address does not begin with http:// or https://", CHECK_ADDRESS)
        if is_exposed(self._url) and re.match(r"\w+://[^/]*@", self._url):
            raise LlmError("The LLM's address holds a password, so it is not used", self._key.remedy)

    def _answer_tokens(self, wish: Wish) -> int:
        return min(wish.tokens, self.context // 3)

    def room(self, instructions: str, wish: Wish) -> int:
        """The characters of facts that fit beside the instructions and the answer."""
        return (self.context - self._answer_tokens(wish)) * CHARACTERS_A_TOKEN - len(instructions)

    def warm(self) -> None:
        """Returns when the server has loaded the model, which may take minutes. Sends nothing of any game."""
        self._complete(_GREETING, Wish(temperature=0, tokens=16), max(_LOADING, self._timeout))

    def ask(self, instructions: str, facts: str, wish: Wish) -> str:
        """The model's whole answer, without its thoughts or a code fence."""
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": facts}]
        while True:
            answer, sent = self._complete(messages, wish, self._timeout * wish.patience)
            if answer.cut_off:
                if not ((answer.thought or not answer.text) and self._dialect.lift_limit(sent)):
                    raise CutOffError
            elif not answer.text:
                if not (answer.thought and self._dialect.drop_schema(sent)):
                    raise LlmError("The model's answer was empty")
            elif len(self._key.secret) >= _SECRET_LENGTH and self._key.secret in answer.text:
                raise LlmError("The server's answer repeated the key")
            else:
                return answer.text

    def _complete(self, messages: list[dict[str, str]], wish: Wish, seconds: float) -> tuple[_Answer, dict[str, Any]]:
        """An answer, and the parameters that the server took."""
        self._check_settings()
        while not self._dropped.is_set():
            options = self._dialect.options(wish, self._answer_tokens(wish))
            required = {"store": False} if is_openai(self._url) else {}  # whatever the dialect has dropped
            try:
                return self._read(self._within(seconds, {"messages": messages, **options, **required})), options
            except CutOffError:
                return _Answer(cut_off=True), options
            except RejectedError as refusal:
                if not self._dialect.learn(refusal, options):
                    raise
        raise LlmError("The answer is no longer wanted")

    def _within(self, seconds: float, request: dict[str, Any]) -> str:
        """Stops waiting after ``seconds`` but leaves the call open, so that a loading goes on."""
        import openai  # noqa: F401 - slow, and no part of the model's time

        reply: Future[str] = Future()

        def call() -> None:
            try:
                reply.set_result(self._post(request, seconds + _LOADING))
            except BaseException as error:
                reply.set_exception(error)

        threading.Thread(target=call, name="llm call", daemon=True).start()
        try:
            return reply.result(seconds)
        except TimeoutError:
            raise HangError from None

    def _post(self, request: dict[str, Any], seconds: float) -> str:
        import openai

        try:
            if is_this_computer(self._url):  # neither a proxy nor a redirect may take the text elsewhere
                trusted = ssl.create_default_context()
                http = openai.DefaultHttpxClient(trust_env=False, follow_redirects=False, verify=trusted)
            else:
                http = openai.DefaultHttpxClient(follow_redirects=False)
        except (ImportError, ValueError):
            remedy = "For SOCKS, pip install socksio. Or check ALL_PROXY, HTTPS_PROXY and HTTP_PROXY."
            raise LlmError("This computer's proxy cannot be used", remedy) from None
        try:
            # Local servers want no key, but the client will not go without one.
            with openai.OpenAI(
                api_key=self._key.secret or "none", base_url=self._url, timeout=seconds, max_retries=0, http_client=http
            ) as client:
                create: Any = client.chat.completions.with_raw_response.create
                return str(create(model=self._model, **request).text)
        except openai.APIStatusError as error:
            raise server_fault(error.status_code, error.body, self._model, self._key) from None
        except openai.APITimeoutError:
            raise HangError from None
        except openai.APIConnectionError:
            cause = f"The LLM server at {server_name(self._url)} cannot be reached"
            raise LlmError(cause, f"Start it. {CHECK_ADDRESS}") from None

    def _read(self, body: str) -> _Answer:
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            completion = json.loads(body)
            self._count(completion.get("usage"))
            choice = (completion.get("choices") or [{}])[0]
            if (error := completion.get("error") or choice.get("error")) or choice.get("finish_reason") == "error":
                code = str(error.get("code")) if isinstance(error, dict) else ""  # OpenRouter's come inside a 200
                raise server_fault(int(code) if code.isdecimal() else 500, error, self._model, self._key)
            return _answer(choice["message"], choice.get("finish_reason"))
        raise LlmError("The server's answer was not a chat reply", f"{CHECK_ADDRESS} It usually ends in /v1.")

    def _count(self, usage: object) -> None:
        if isinstance(usage, dict):
            parts = [n for key in ("prompt_tokens", "completion_tokens") if isinstance(n := usage.get(key), int)]
            total = usage.get("total_tokens")
            self.tokens += max(0, min(10**9, total if isinstance(total, int) else sum(parts)))


def _answer(message: dict[str, Any], finish: object) -> _Answer:
    if message.get("refusal") or finish == "content_filter":
        raise LlmError("The model declined to answer")
    content = message.get("content")
    if isinstance(content, list):  # some servers send the text in parts
        content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    content = printable(content) if isinstance(content, str) else ""
    thought = message.get("reasoning_content") or message.get("reasoning") or _THOUGHTS.search(content)
    return _Answer(unwrapped(content), finish == "length", bool(thought))
