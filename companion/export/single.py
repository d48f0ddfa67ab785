"""Writing an export that is one file, over nothing but this game's own earlier export."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from companion.errors import CompanionError
from companion.files import write_atomically
from companion.lore.sequel.world_file import LARGEST_WORLD


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def write_single(out: Path, content: bytes, game: str, game_of: Callable[[bytes], str | None]) -> None:
    """``game_of`` gives the id of the game in a file that is just as an export left it."""
    if out.exists():
        if not out.is_file():
            raise CompanionError(f"{out} is not a file, and this format is one file. Name a file with --out.")
        if size := out.stat().st_size:
            writer = game_of(out.read_bytes()) if size <= LARGEST_WORLD else None
            if writer != game:
                why = "is another game's export" if writer else "was not written by an export, or was changed since"
                raise CompanionError(f"{out} {why}, so it is left alone. Move it, or choose another --out.")
        out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, content)


def write_sealed(out: Path, markup: str, what: str, game: str) -> None:
    """Writes HTML or SVG, ending in a comment by which the next export knows it for its own."""

    def game_of(content: bytes) -> str | None:
        content = content.replace(b"\r\n", b"\n")  # as git may check it out
        pattern = re.compile(rb"<!-- Table Companion %b (\w+) (\w+) -->\n\Z" % what.encode())
        seal = pattern.search(content, max(0, len(content) - 200))
        return seal[1].decode() if seal and seal[2].decode() == checksum(content[: seal.start()]) else None

    content = markup.replace("\r", "").encode() + b"\n"
    write_single(out, content + f"<!-- Table Companion {what} {game} {checksum(content)} -->\n".encode(), game, game_of)
