"""Which server the LLM is on, and what is sent there."""

import ipaddress
import os
import re
import socket
from urllib.parse import urlsplit

from companion.config.settings import Settings

OPENAI = "https://api.openai.com/v1"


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


def _is_relayed(settings: Settings) -> bool:
    """Ollama passes the text for a "-cloud" or ":cloud" model on to its own service."""
    return bool(re.search(r"[-:]cloud(?::latest)?$", settings.llm_model.strip(), re.IGNORECASE))


def loads_on_demand(settings: Settings) -> bool:
    """Whether the model may be unloaded. A hosted one, which is always behind HTTPS, is not, and a call costs money."""
    url = server_url(settings)
    return not _is_relayed(settings) and (is_this_computer(url) or url.casefold().startswith("http://"))


def whereabouts(settings: Settings) -> str:
    url = server_url(settings)
    if url.rstrip("/") == OPENAI:
        return f"OpenAI ({server_name(url)})"
    if _is_relayed(settings):
        return f"the server at {server_name(url)}, which passes it on to Ollama's cloud"
    return f"the server at {server_name(url)}{', on this computer' if is_this_computer(url) else ''}"


def disclosure(settings: Settings) -> str:
    """What would be sent where, for set-up to say before a model is named."""
    return (
        f"With a model named, text is sent to {whereabouts(settings)}: each myth with the table's earlier awards and, "
        "when an era ends, its myths, tellings, winning goals, names and deeds. Table talk, sound and players' names "
        "are never sent. With no model named, nothing is sent anywhere."
    )
