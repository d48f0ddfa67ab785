"""The keys that let a page in: one for each role.

They are derived from one secret of this user's and the game's path. So they outlast a restart, differ from game to
game, and are never in the game's folder, which people share.
"""

import hmac
import os
import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from filelock import FileLock

from companion.config.settings import config_folder

Role = Literal["watcher", "host", "gm"]  # the host is the table's screen on this computer, which may send sound

_SECRET_BYTES = 32
_USUAL_PORTS = range(20_000, 30_000)  # below those that systems hand out


def _secret() -> bytes:
    path, fresh = config_folder() / "screen.key", secrets.token_bytes(_SECRET_BYTES)
    with suppress(OSError):  # with nowhere to keep it, the keys last for one sitting
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=2):
            if path.is_file() and len(kept := path.read_bytes()) == _SECRET_BYTES:
                path.chmod(0o600)
                return kept
            path.unlink(missing_ok=True)
            with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(fresh)
    return fresh


class Keys:
    def __init__(self, folder: Path) -> None:
        game = hmac.digest(_secret(), os.fsencode(folder.resolve()), "sha256")
        self.of: dict[Role, str] = {
            role: urlsafe_b64encode(hmac.digest(game, role.encode(), "sha256")[:18]).decode() for role in get_args(Role)
        }
        port = hmac.digest(game, b"port", "sha256")
        self.usual_port = _USUAL_PORTS[int.from_bytes(port) % len(_USUAL_PORTS)]

    def role(self, key: str) -> Role | None:
        """None for a key that does not fit."""
        given = key.encode(errors="replace")
        return next((role for role, own in self.of.items() if hmac.compare_digest(given, own.encode())), None)
