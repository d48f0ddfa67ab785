"""HTTP to an LLM's server, by way of the ``openai`` client, which is slow to import."""

import json
import ssl
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from companion.advisor.llm.faults import CHECK_ADDRESS, HangError, LlmError, server_fault
from companion.advisor.llm.server import Key, is_this_computer, server_name

if TYPE_CHECKING:
    import openai


def _client(url: str, key: str, seconds: float) -> "openai.OpenAI":
    """Follows no redirect, and uses no proxy to reach this computer: either could take the text elsewhere."""
    import openai

    try:
        if is_this_computer(url):
            trusted = ssl.create_default_context()
            http = openai.DefaultHttpxClient(trust_env=False, follow_redirects=False, verify=trusted)
        else:
            http = openai.DefaultHttpxClient(follow_redirects=False)
    except (ImportError, ValueError):
        remedy = "For SOCKS, pip install socksio. Or check ALL_PROXY, HTTPS_PROXY and HTTP_PROXY."
        raise LlmError("This computer's proxy cannot be used", remedy) from None
    # Local servers want no key, but the client will not go without one.
    return openai.OpenAI(api_key=key or "none", base_url=url, timeout=seconds, max_retries=0, http_client=http)


def chat_lines(url: str, key: Key, request: dict[str, Any], seconds: float) -> Iterator[str]:
    """Posts a chat request, and yields the reply's lines as they come. Closing the iterator hangs up."""
    import openai

    try:
        with _client(url, key.secret, seconds) as client:
            create: Any = client.chat.completions.with_streaming_response.create
            with create(**request) as response:
                try:
                    yield from response.iter_lines()
                except Exception:  # the client does not wrap what its transport raises in mid-reply
                    raise LlmError("The LLM server broke off its answer") from None
    except openai.APIStatusError as error:
        raise server_fault(error.status_code, error.body, request["model"], key) from None
    except openai.APITimeoutError:
        raise HangError from None
    except openai.APIConnectionError:
        cause = f"The LLM server at {server_name(url)} cannot be reached"
        raise LlmError(cause, f"Start it. {CHECK_ADDRESS}") from None


def get_json(url: str, path: str, key: str, seconds: float) -> dict[str, Any]:
    """Returns the JSON object at a path under the address. Empty if there is none, or no server."""
    import openai

    try:
        with _client(url, key, seconds) as client:
            found = json.loads(client.get(path, cast_to=bytes))
    except (openai.OpenAIError, LlmError, ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}
