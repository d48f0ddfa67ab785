"""The commands that publish a world: ``export`` and ``report``."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.lore import GameFolder

ForGM = Annotated[bool, typer.Option("--gm", help="Add what players must not see: secrets, hooks, the table's bounds.")]


class Format(StrEnum):
    markdown = "markdown"
    html = "html"
    json = "json"
    svg = "svg"
    png = "png"
    foundry = "foundry"


def export(
    game: GameFolder,
    out: Annotated[Path, typer.Option(help="The folder or file to write.", show_default=False)],
    format: Annotated[
        Format | None, typer.Option(help="Left out, it goes by the ending of --out.", case_sensitive=False)
    ] = None,
    gm: ForGM = False,
) -> None:
    """Publish a game as a folder of linked notes, a one-file book, data, the map, or a module for Foundry VTT."""
    from companion.export import publish

    typer.echo(publish(game, out, format, gm=gm))


def report(
    game: GameFolder,
    turn: Annotated[int | None, typer.Option(help="Left out, the latest turn in which anything happened.")] = None,
    gm: ForGM = False,
) -> None:
    """Print a turn's report as Markdown, ready to paste."""
    from companion.export.report import turn_report
    from companion.store.game import read_game

    typer.echo(turn_report(read_game(game), turn, gm=gm), nl=False)
