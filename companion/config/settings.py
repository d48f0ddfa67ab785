"""What belongs to this computer and not to a game: the models, the microphone, the last game played."""

import json
import os
from pathlib import Path

import msgspec
import platformdirs

from companion.errors import CompanionError
from companion.files import read_text, write_atomically

SOUNDS = ("voice", "chimes", "none")


class Settings(msgspec.Struct, frozen=True, omit_defaults=True):
    llm_model: str = ""
    llm_url: str = ""
    speech_model: str = "base"
    careful_model: str = "small"  # for doubtful lines and kept words; "none" turns it off
    microphone: str = ""
    sound: str = "voice"  # one of SOUNDS
    last_game: str = ""


def config_folder() -> Path:
    return Path(os.environ.get("COMPANION_HOME") or platformdirs.user_config_dir("table-companion", appauthor=False))


def models_folder() -> Path:
    named = os.environ.get("COMPANION_MODELS")
    return Path(named or platformdirs.user_cache_dir("table-companion", appauthor=False))


def _saved() -> Settings:
    path = config_folder() / "settings.json"
    if not path.is_file():
        return Settings()
    try:
        return msgspec.convert(json.loads(read_text(path, "settings file")), Settings)
    except (json.JSONDecodeError, msgspec.ValidationError) as error:
        raise CompanionError(f"The settings in {path} cannot be read ({error}). Mend or delete that file.") from None


def load_settings() -> Settings:
    """The saved settings, each overridden by its variable: ``llm_model`` by ``COMPANION_LLM_MODEL``."""
    named = {key: os.environ.get(f"COMPANION_{key.upper()}") for key in Settings.__struct_fields__}
    return _changed({key: value for key, value in named.items() if value is not None})


def _changed(changes: dict[str, str]) -> Settings:
    settings = msgspec.structs.replace(_saved(), **changes)
    if settings.sound not in SOUNDS:
        raise CompanionError(f"The setting sound cannot be {settings.sound}. Make it one of {', '.join(SOUNDS)}.")
    return settings


def save_settings(**changes: str) -> None:
    # Not msgspec's encoder, which refuses the name of a folder that is not UTF-8.
    content = json.dumps(msgspec.to_builtins(_changed(changes)), indent=2).encode()
    try:
        config_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(config_folder() / "settings.json", content, private=True)
    except OSError as error:
        raise CompanionError(f"Cannot save settings in {config_folder()}: {error.strerror}.") from None
