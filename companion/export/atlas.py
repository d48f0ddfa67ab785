"""The map in the exports: a file of its own, a file in the vault, and the book's plates."""

from itertools import count
from pathlib import Path

from markupsafe import Markup
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.export.single import write_sealed
from companion.lore.codex import Codex
from companion.lore.map import describe
from companion.picture.sheet import draw_poster, draw_world
from companion.picture.world import Thing

_FRONTISPIECE = 1400, 1000
_FEWEST_PLATES, _MOST_PLATES = 2, 6
_THINGS_ON_PLATES = 600  # in all: a plate's size, and the time to draw it, grow with the world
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
    """The map for the cover and the primer. It gives nothing away: it names no prophecy, and nothing is twisted."""
    world, foretold = describe(codex), {thing.id for thing in codex.tables.things if thing.kind == "prophecy"}
    story = tuple(
        replace(x, twisted=False, named=x.named and x.id not in foretold) if isinstance(x, Thing) else x
        for x in world.story
    )
    svg = draw_world(replace(world, story=story), *_FRONTISPIECE, paper=True, key="cover", fonts=False)
    return Markup(svg.replace("<svg", '<svg id="frontispiece"', 1))


def plates(codex: Codex) -> dict[int, Markup]:
    """The map at the end of each era or, in a long game, of a few from first to last. It needs ``font_faces``."""
    eras = codex.eras
    most = min(len(eras), _MOST_PLATES, max(_FEWEST_PLATES, _THINGS_ON_PLATES // (len(codex.things) + 1)))
    return {
        era: Markup(draw_world(describe(codex, era), *_PLATE, paper=True, key=f"plate{era}", fonts=False))
        for era in (eras[round(n * (len(eras) - 1) / max(1, most - 1))] for n in range(most))
    }
