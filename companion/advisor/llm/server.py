"""Which server the LLM is on, and what is sent there."""

import ipaddress
import os
import re
import socket
from typing import NamedTuple
from urllib.parse import urlsplit

from companion.config.settings import Settings

OPENAI = "https://api.openai.com/v1"


def server_url(settings: Settings) -> str:
    """Returns the server that the user chose for the companion, else that of ``OPENAI_BASE_URL``, else OpenAI's.

    The setting comes first, as the variable may have been set for some other program.
    """
    return settings.llm_url.strip() or _general_url() or OPENAI


def _general_url() -> str:
    return os.environ.get("OPENAI_BASE_URL", "").strip()


def _passed_over(settings: Settings) -> bool:
    """Whether ``OPENAI_BASE_URL`` names another server than the saved one, which is used instead."""
    general = _general_url()
    differs = bool(general) and server_name(general).casefold() != server_name(server_url(settings)).casefold()
    return differs and not os.environ.get("COMPANION_LLM_URL")


def is_openai(url: str) -> bool:
    return server_name(url).casefold().removesuffix(":443").endswith(server_name(OPENAI))


def is_exposed(url: str) -> bool:
    """Whether a request would cross a network unencrypted."""
    return not url.casefold().startswith("https://") and not is_this_computer(url)


class Key(NamedTuple):
    """The key that a server is sent, which may be empty, and how to mend it if the server turns it down."""

    secret: str
    remedy: str


def key_for(settings: Settings) -> Key:
    """Returns ``OPENAI_API_KEY``, unless others could read it on the way or it is meant for another server."""
    if is_exposed(server_url(settings)):
        return Key("", "No key is sent over plain HTTP to another computer. Give an https:// address.")
    if _passed_over(settings):
        return Key("", "OPENAI_API_KEY is kept for the server in OPENAI_BASE_URL. Unset that to use the key here.")
    return Key(os.environ.get("OPENAI_API_KEY", "").strip(), "Check OPENAI_API_KEY.")


def override_note(settings: Settings) -> str:
    """Returns a sentence, with a space before it, if ``OPENAI_BASE_URL`` is set and not followed."""
    return " OPENAI_BASE_URL is not used, as a server is saved in the settings." if _passed_over(settings) else ""


def server_name(url: str) -> str:
    """Host and port alone: the rest of an address may hold a secret."""
    try:
        return urlsplit(url if "//" in url else f"//{url}").netloc.rpartition("@")[2] or "the address given"
    except ValueError:
        return "the address given"


def is_this_computer(url: str) -> bool:
    """Judged from the address as written. No name is looked up."""
    try:
        host = (urlsplit(url if "//" in url else f"//{url}").hostname or "").removesuffix(".")
        if host in ("localhost", socket.gethostname().casefold()) or host.endswith(".localhost"):
            return True
        address = ipaddress.ip_address(host.removeprefix("::ffff:"))
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified


def is_relayed(model: str) -> bool:
    """Ollama passes the text for a "-cloud" or ":cloud" model on to its own service."""
    return bool(re.search(r"[-:]cloud(?::latest)?$", model.strip(), re.IGNORECASE))


def loads_on_demand(settings: Settings) -> bool:
    """Whether the model may be unloaded. A hosted one, which is always behind HTTPS, is not, and a call costs money."""
    url = server_url(settings)
    return not is_relayed(settings.llm_model) and (is_this_computer(url) or url.casefold().startswith("http://"))


def whereabouts(settings: Settings) -> str:
    url = server_url(settings)
    if is_openai(url):
        return f"OpenAI ({server_name(url)})"
    if is_relayed(settings.llm_model):
        return f"the server at {server_name(url)}, which passes it on to Ollama's cloud"
    return f"the server at {server_name(url)}{', on this computer' if is_this_computer(url) else ''}"


def disclosure(settings: Settings) -> str:
    """What would be sent where, for set-up to say before a model is named."""
    return (
        f"With a model named, text is sent to {whereabouts(settings)}: each myth with the table's earlier awards and, "
        "when an era ends, its myths, tellings, winning goals, names and deeds. Table talk, sound and players' names "
        f"are never sent. With no model named, nothing is sent anywhere.{override_note(settings)}"
    )
