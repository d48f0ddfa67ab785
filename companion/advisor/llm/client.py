"""The one place that calls a model. Whatever goes wrong comes out as an ``LlmError`` in our own words."""

import math
import os
import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from functools import cached_property
from typing import Any

from companion.advisor.llm.answers import Answer, payloads
from companion.advisor.llm.dialect import Dialect, Wish
from companion.advisor.llm.discovery import context_of
from companion.advisor.llm.faults import CHECK_ADDRESS, CutOffError, HangError, LlmError, RejectedError
from companion.advisor.llm.server import is_exposed, is_openai, key_for, server_url
from companion.advisor.llm.wire import chat_lines
from companion.config.settings import Settings

_CHARACTERS_A_TOKEN = 3.3  # a cautious guess, as no server tells us its tokenizer
_TIMEOUT = 180.0  # seconds without a word. A laptop may take two minutes just to read a long era.
_LOADING = 300.0  # seconds that a model may take to load. Ollama gives a loading up if its caller hangs up.
_SMALLEST_CONTEXT = 1024
_SECRET_LENGTH = 8  # a shorter key is a stand-in such as "ollama", and may be an ordinary word
_GREETING = [{"role": "user", "content": "Reply with the word: ready"}]


def _number(variable: str, least: float) -> float:
    """Zero if the variable is not set."""
    if not (given := os.environ.get(variable)):
        return 0
    try:
        number = float(given)
    except ValueError:
        number = math.nan
    if not least <= number <= 10**7:
        raise LlmError(f"{variable} is not a number of at least {least:g}", "Mend or unset it.")
    return number


class Link:
    """What the calls of one sitting know of their server."""

    def __init__(self) -> None:
        self.dialect = Dialect()
        self.last_word = -math.inf  # when any call last got one: a server may write one answer at a time


class Llm:
    """The model, for one errand. Once ``dropped`` is set, nothing more is sent or read."""

    def __init__(self, settings: Settings, link: Link | None = None) -> None:
        self.tokens = 0
        self._model, self._url, self._key = settings.llm_model.strip(), server_url(settings), key_for(settings)
        self.dropped, self._link = threading.Event(), link or Link()

    @cached_property
    def context(self) -> int:
        """The model's context in tokens: as the user has said, or else as the server says."""
        self._check_settings()
        said = int(_number("COMPANION_LLM_CONTEXT", _SMALLEST_CONTEXT))
        return said or context_of(self._url, self._key.secret, self._model)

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
        return min(wish.tokens, self.context // 4)

    def room(self, instructions: str, wish: Wish) -> int:
        """Returns how many characters of facts fit beside the instructions and the answer."""
        return int((self.context - self._answer_tokens(wish)) * _CHARACTERS_A_TOKEN) - len(instructions)

    def warm(self) -> None:
        """Returns when the server has loaded the model, which may take minutes. Sends nothing of any game."""
        self._complete(_GREETING, Wish(temperature=0, tokens=16), 16, _LOADING)

    def ask(self, instructions: str, turns: Sequence[str], wish: Wish) -> str:
        """Returns the model's whole answer. ``turns`` are ours and the model's by turns, ours first and last."""
        messages = [{"role": "system", "content": instructions}]
        messages += [{"role": "assistant" if at % 2 else "user", "content": turn} for at, turn in enumerate(turns)]
        dialect, secret = self._link.dialect, self._key.secret
        while True:
            answer, sent = self._complete(messages, wish, self._answer_tokens(wish))
            if answer.cut_off:
                if not ((answer.thought or not answer.text) and dialect.lift_limit(sent)):
                    raise CutOffError
            elif not answer.text:
                if not (answer.thought and dialect.drop_schema(sent)):
                    raise LlmError("The model's answer was empty")
            elif len(secret) >= _SECRET_LENGTH and secret in answer.text:
                raise LlmError("The server's answer repeated the key")
            else:
                return answer.text

    def _complete(
        self, messages: list[dict[str, str]], wish: Wish, limit: int, least_wait: float = 0
    ) -> tuple[Answer, dict[str, Any]]:
        """Returns an answer, and the parameters that the server took."""
        self._check_settings()
        seconds = max(least_wait, _number("COMPANION_LLM_TIMEOUT", 0.1) or _TIMEOUT)
        required = {"store": False} if is_openai(self._url) else {}  # whatever the dialect has dropped
        while not self.dropped.is_set():
            options, answer = self._link.dialect.options(wish, limit), Answer(self._model, self._key)
            try:
                self._follow({"model": self._model, "messages": messages, **options, **required}, answer, seconds)
            except CutOffError:
                answer.cut_off = True
            except RejectedError as refusal:
                if self._link.dialect.learn(refusal, options):
                    continue
                raise
            finally:
                self.tokens += answer.tokens
            return answer, options
        raise LlmError("The answer is no longer wanted")

    def _follow(self, request: dict[str, Any], answer: Answer, seconds: float) -> None:
        """Fills the answer for as long as words keep coming, and raises ``HangError`` after so many seconds without.

        A call that is given up stays open until its next word, so that a loading goes on.
        """
        import openai  # noqa: F401 - slow, and no part of the model's time

        done: Future[None] = Future()
        given_up, start = threading.Event(), time.monotonic()

        def read() -> None:
            try:
                self._read(request, answer, seconds + _LOADING, given_up)
                done.set_result(None)
            except BaseException as error:
                done.set_exception(error)

        threading.Thread(target=read, name="llm call", daemon=True).start()
        while (left := max(start, self._link.last_word) + seconds - time.monotonic()) > 0:
            if wait([done], min(left, 0.25)).done:  # waking lets Windows deliver Ctrl-C
                return done.result()
        given_up.set()
        raise HangError

    def _read(self, request: dict[str, Any], answer: Answer, seconds: float, given_up: threading.Event) -> None:
        for payload in payloads(chat_lines(self._url, self._key, request, seconds)):
            length = answer.length
            answer.add(payload)
            if given_up.is_set() or (self.dropped.is_set() and not answer.finished):
                raise LlmError("The answer is no longer wanted")
            if answer.length > length:
                self._link.last_word = time.monotonic()
        if not answer.finished:
            cause = (
                "The LLM server broke off its answer" if answer.length else "The server's answer was not a chat reply"
            )
            raise LlmError(cause, "" if answer.length else CHECK_ADDRESS)
