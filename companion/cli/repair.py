"""``companion repair``."""

from pathlib import Path
from typing import Annotated

import typer


def repair(game: Annotated[Path, typer.Argument(help="The game's folder.")]) -> None:
    """Save what can be saved of a damaged game, and keep the original."""
    from companion.store.repair import repair_game

    for line in repair_game(game):
        typer.echo(line)
