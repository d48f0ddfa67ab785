"""The games that benchmarks play: a table, and the lines said at it."""

import random
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from companion.english.numbers import in_words

GAMES = Path(__file__).parent.parent / "games"


class Script(NamedTuple):
    table: dict[str, Any]  # as a table file holds it
    lines: list[str]
    recorded: bool = False  # real people say its wake word


def lines_of(name: str) -> list[str]:
    return [line for line in (GAMES / f"{name}.txt").read_text("utf-8").splitlines() if not line.startswith("#")]


def read_script(name: str) -> Script:
    table, lines = "\n".join(lines_of(name)).split("\n---\n")
    return Script({"seed": 3} | tomllib.loads(table), lines.splitlines())


def _worded(line: str, names: dict[str, str], chance: random.Random) -> str:
    line = re.sub(r"\((.*?)\)", lambda either: chance.choice(either[1].split("|")), line)
    line = re.sub(r"(\d+)\.\.(\d+)", lambda span: in_words(chance.randint(int(span[1]), int(span[2]))), line)
    line = re.sub(r"\bW\b", "{W}", line).format(**names)
    return line[0].upper() + line[1:]


def fitting_scripts(seed: int = 0) -> list[Script]:
    """The fitting game as each cast plays it. Another seed gives other wordings and numbers."""
    casts, scripts = tomllib.loads((GAMES / "fitting.toml").read_text("utf-8")), []
    for number, cast in enumerate(casts["casts"]):
        gods, meddlers, chance = cast["gods"].split(), cast["meddlers"].split(), random.Random(f"{seed} {number}")
        names = dict(
            zip(
                [*"ABCDabcdW", *casts["slots"]],
                [*gods, *meddlers, cast["wake_word"], *cast["things"].split(", ")],
                strict=True,
            )
        )
        seats = [{"name": god, "meddlers": [meddler]} for god, meddler in zip(gods, meddlers, strict=True)]
        table = {"points": 500, "seed": 3, "wake_word": cast["wake_word"], "gods": seats}
        lines = [_worded(line, names, chance) for line in lines_of("fitting")]
        scripts.append(Script(table, lines, cast.get("recorded", False)))
    return scripts
