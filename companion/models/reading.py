"""Finds the reading model, a sentence encoder, on this computer, or fetches it once."""

import shutil
from collections.abc import Callable
from pathlib import Path

from companion.config.settings import Settings, models_folder
from companion.models.cache import downloaded, make_once

NAME = Settings().reading_model
REPOSITORY, FILES = f"google/{NAME}", ("model.safetensors", "spiece.model")


def is_wanted(settings: Settings) -> bool:
    return settings.reading_model.strip().lower() not in ("none", "")


def find_encoder(settings: Settings) -> Path | None:
    """Never uses the network."""
    return models_folder() / NAME if is_wanted(settings) and _is_here() else None


def _is_here() -> bool:
    return (models_folder() / NAME / "spiece.model").is_file()


def fetch_encoder(tell: Callable[[str], None]) -> Path:
    """Uses the network only if it is not here yet. Raises ``CompanionError`` with the cause and the remedy."""
    import numpy as np
    from safetensors import safe_open

    def fill(draft: Path) -> None:
        tell(f"Fetching {NAME} (310 MB), which reads myths for suggestions. This happens once.")
        with downloaded(REPOSITORY, FILES) as source:
            shutil.copyfile(source / "spiece.model", draft / "spiece.model")
            with safe_open(source / "model.safetensors", "np") as weights:
                names = [name for name in weights.keys() if name.startswith(("encoder.", "shared."))]  # noqa: SIM118
            for name in names:
                with safe_open(source / "model.safetensors", "np") as weights:  # anew, so that few pages stay mapped
                    np.save(draft / f"{name}.npy", weights.get_tensor(name))

    return make_once(NAME, fill, ["spiece.model"])
