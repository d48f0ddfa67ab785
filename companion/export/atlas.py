"""The map in the exports: a file of its own, a file in the vault, and the book's plates."""

from itertools import count
from pathlib import Path

from markupsafe import Markup

from companion.errors import CompanionError
from companion.export.single import write_sealed
from companion.lore.codex import Codex
from companion.lore.map import describe
from companion.picture.sheet import draw_poster, draw_world

_FRONTISPIECE = 1400, 1000
_MOST_PLATES = 12  # the latest; each is about half a megabyte, and takes up to a second to draw
_PLATE = 1700, 1130  # the shape of a page on its side


def write_map(codex: Codex, out: Path) -> str:
    write_sealed(out, draw_poster(describe(codex)), "map", codex.world.id)
    return f"Wrote the map to {out}. Open it in a browser to look at it or print it."


def map_in_vault(codex: Codex, folder: Path) -> str:
    """Writes it and gives its file's name. A map that someone has drawn on is left alone, and this goes beside it."""
    svg = draw_poster(describe(codex))
    for n in count(1):
        name = "Map.svg" if n == 1 else f"Map-{n}.svg"
        try:
            write_sealed(folder / name, svg, "map", codex.world.id)
        except CompanionError:
            continue
        break
    return name


def frontispiece(codex: Codex) -> Markup:
    return Markup(draw_world(describe(codex), *_FRONTISPIECE, key="cover", fonts=False))


def plates(codex: Codex) -> dict[int, Markup]:
    """The map at the end of each era. The page must hold ``font_faces``."""
    return {
        era: Markup(draw_world(describe(codex, era), *_PLATE, paper=True, key=f"plate{era}", fonts=False))
        for era in codex.eras[-_MOST_PLATES:]
    }
