"""Times the drawing of the map, and counts the names that it finds room for.

python -m benchmarks.map [--things 200] [--runs 20] [--out FOLDER]
"""

import argparse
import sys
from pathlib import Path
from statistics import median
from time import perf_counter
from xml.etree import ElementTree

from benchmarks.atlases import WORLDS, Telling, contrary, crowded
from companion.lore.codex import codex_of
from companion.lore.map import describe
from companion.picture.furniture import foxing
from companion.picture.land import raise_land
from companion.picture.sheet import draw_poster, draw_world

LIMIT = 300  # milliseconds, at 200 things
TANGLED_LIMIT = 2000
SCREEN = 1076, 640  # the map's box on the table's screen, in its own units


def drawing_time(told: Telling, afresh: bool) -> float:
    """From a game's state to its SVG, just after a new thing was made. ``afresh`` remembers no coast."""
    told.make("plant", f"Fern {len(told.game.snapshot.state.things)}")
    if afresh:
        raise_land.cache_clear()
        foxing.cache_clear()
    start = perf_counter()
    draw_world(describe(codex_of(told.game.snapshot)), *SCREEN)
    return (perf_counter() - start) * 1000


def names_in(svg: str) -> int:
    groups = (x for x in ElementTree.fromstring(svg).iterfind(".//{*}g[@data-thing]") if x.find("{*}text") is not None)
    return len({group.get("data-thing") for group in groups})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--things", type=int, default=200)
    parser.add_argument("--runs", type=int, default=20, help="each on another world")
    parser.add_argument("--out", type=Path, help="a folder for the worlds' maps")
    asked = parser.parse_args()

    print("world          things  named on screen  named in the file")
    for name, tell in WORLDS.items():
        world = describe(codex_of(tell().game.snapshot))
        screen, file = draw_world(world, *SCREEN), draw_poster(world)
        print(f"{name:14} {sum(x.named for x in world.things.values()):6} {names_in(screen):16} {names_in(file):18}")
        if asked.out:
            asked.out.mkdir(parents=True, exist_ok=True)
            (asked.out / f"{name}.svg").write_text(file, "utf-8")

    worlds = (crowded(asked.things - 1, seed) for seed in range(asked.runs))
    first, later = zip(*((drawing_time(told, True), drawing_time(told, False)) for told in worlds), strict=True)
    for what, times in (("first drawing", first), ("after a new thing", later)):
        print(f"{asked.things} things, {what}: median {median(times):.0f} ms, worst {max(times):.0f} ms")
    tangled = median(drawing_time(contrary(), True) for _ in range(3))
    print(f"60 lands and 200 directions at random, first drawing: median {tangled:.0f} ms")
    return 1 if tangled > TANGLED_LIMIT or (asked.things <= 200 and median(first) > LIMIT) else 0


if __name__ == "__main__":
    sys.exit(main())
