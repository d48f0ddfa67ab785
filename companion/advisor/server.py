"""Which server the LLM is on, what is sent there, and whether it answers."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from companion.config.settings import Settings

OPENAI = "https://api.openai.com/v1"
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


class LlmError(Exception):
    """The model gave nothing usable. The message is ours, never the server's, which may repeat the key."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause)
        self.cause, self.remedy = cause, remedy


class HangError(LlmError):
    """No answer in time."""


class TooLongError(LlmError):
    """The prompt does not fit the model's context."""


def server_url(settings: Settings) -> str:
    """A variable beats a saved setting, as for every other setting."""
    named = os.environ.get("COMPANION_LLM_URL") or os.environ.get("OPENAI_BASE_URL") or settings.llm_url
    return named.strip() or OPENAI


def server_name(url: str) -> str:
    """Host and port alone: the rest of an address may hold a secret."""
    try:
        return urlsplit(url if "//" in url else f"//{url}").netloc.rpartition("@")[2] or "the address given"
    except ValueError:
        return "the address given"


def disclosure(settings: Settings) -> str:
    """What would be sent where, for set-up to say before a model is named."""
    url = server_url(settings)
    name = server_name(url)
    local = name.strip("[]") in _THIS_COMPUTER or name.rpartition(":")[0].strip("[]") in _THIS_COMPUTER
    where = f"OpenAI ({name})" if url == OPENAI else f"the server at {name}" + ", on this computer" * local
    return (
        f"With a model named, text is sent to {where}: each myth with the table's earlier awards and, when an era "
        "ends, its myths, tellings, winning goals, names and deeds. Table talk, sound and players' names are never "
        "sent. With no model named, nothing is sent anywhere."
    )


def check_llm(settings: Settings, folder: Path | None = None) -> tuple[bool, str]:
    """For ``companion doctor``: asks the model for one word, and sends nothing of any game."""
    if not settings.llm_model.strip():
        return True, "No LLM is named, so suggestions and chronicles are plain. To use one, set COMPANION_LLM_MODEL."
    from companion.advisor.client import Llm
    from companion.advisor.prompts import check_prompts

    try:
        check_prompts(folder)
        Llm(settings).greet()
    except LlmError as error:
        return False, f"{error.cause}. {error.remedy}".strip()
    return True, f"{settings.llm_model} answers at {server_name(server_url(settings))}."
