"""The map as a PNG, drawn by resvg with no browser."""

import re
import struct
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import resvg_py
from fontTools.ttLib import TTFont

from companion.export.single import checksum, write_single
from companion.lore.codex import Codex
from companion.lore.map import describe
from companion.picture.lettering import FONTS
from companion.picture.sheet import draw_poster

ZOOM = 2  # pixels to a unit of the drawing: some 4,800 by 3,000, which fills A3 at 300 dots an inch
_DOTS_A_METRE = round(300 / 0.0254)
_HEADER = 33  # bytes: the signature and the IHDR chunk, which must come first
_SEAL = re.compile(rb"tEXtComment\0Table Companion map (\w+) (\w+)")


def rendered(svg: str) -> bytes:
    """Letters that the map's own type lacks come from the system's fonts."""
    with TemporaryDirectory() as folder:
        for face, file in FONTS.items():
            with TTFont(file) as font:
                font.flavor = None  # resvg cannot read WOFF
                font.save(Path(folder, f"{face}.ttf"))
        return resvg_py.svg_to_bytes(svg_string=svg, zoom=ZOOM, font_dirs=[folder])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _game_of(content: bytes) -> str | None:
    seal = _SEAL.match(content, _HEADER + 4, _HEADER + 8 + int.from_bytes(content[_HEADER : _HEADER + 4]))
    return seal[1].decode() if seal and seal[2].decode() == checksum(content[seal.end() + 4 :]) else None


def write_png(codex: Codex, out: Path) -> str:
    """A comment in the file lets the next export know it for its own."""
    png = rendered(draw_poster(describe(codex)))
    body = _chunk(b"pHYs", struct.pack(">IIB", _DOTS_A_METRE, _DOTS_A_METRE, 1)) + png[_HEADER:]
    seal = _chunk(b"tEXt", f"Comment\0Table Companion map {codex.world.id} {checksum(body)}".encode())
    write_single(out, png[:_HEADER] + seal + body, codex.world.id, _game_of)
    width, height = struct.unpack(">II", png[16:24])
    return f"Wrote the map to {out}: {width:,} by {height:,} pixels, for A3 paper."
