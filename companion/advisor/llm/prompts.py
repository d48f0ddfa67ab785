"""The LLM's prompts, as files that a game or a user can override."""

import re
from pathlib import Path

from companion.advisor.llm.faults import LlmError
from companion.config.settings import config_folder
from companion.errors import CompanionError
from companion.files import read_text
from companion.shipped import shipped

NAMES = ("suggestions", "chronicle", "correction")


def prompt(name: str, game: Path | None, **slots: str) -> str:
    """Fills ``$slot`` in one pass, so that players' words are never read as slots. Any other ``$`` stays."""
    folders = [folder / "prompts" for folder in (game, config_folder()) if folder] + [shipped("prompts")]
    path = next((file for folder in folders if (file := folder / f"{name}.md").exists()), folders[-1] / f"{name}.md")
    try:
        text = read_text(path, "prompt").strip()
    except CompanionError as error:
        cause, _, remedy = str(error).rpartition(". ")
        raise LlmError(cause, remedy) from None
    if not text:
        raise LlmError(f"The prompt {path} is empty", "Fill it in or delete it.")
    return re.sub(r"\$(\w+)", lambda slot: slots.get(slot[1], slot[0]), text)


def check_prompts(game: Path | None) -> None:
    for name in NAMES:
        prompt(name, game)
