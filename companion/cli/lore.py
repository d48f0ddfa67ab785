"""The commands that ask a world, publish it and play it by post."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

GameFolder = Annotated[Path, typer.Argument(metavar="GAME", help="The game's folder.", show_default=False)]


class Format(StrEnum):
    markdown = "markdown"
    html = "html"
    json = "json"
    svg = "svg"


def lore(
    game: GameFolder,
    query: Annotated[
        list[str] | None,
        typer.Argument(help='A name, some words, "era 2", "what did Okami make" or "prophecies".', show_default=False),
    ] = None,
) -> None:
    """Look something up in a game's lore. With no query, a recap."""
    from companion.lore.codex import Codex
    from companion.lore.query.terminal import look_up
    from companion.store.lore import read_lore

    typer.echo(look_up(Codex(read_lore(game, gm=True)), " ".join(query or ())))


def export(
    game: GameFolder,
    out: Annotated[Path, typer.Option(help="The folder of notes, or the file, to write.", show_default=False)],
    format: Annotated[
        Format | None, typer.Option(help="Left out, it goes by the ending of --out.", case_sensitive=False)
    ] = None,
) -> None:
    """Publish a game as a folder of linked notes, a one-file book, data, or the map."""
    from companion.export import publish

    typer.echo(publish(game, out, format))


def post(
    game: GameFolder,
    file: Annotated[
        Path, typer.Argument(help="A text file of posts, each headed by who wrote it.", show_default=False)
    ],
    apply: Annotated[bool, typer.Option("--apply", help="Play the posts. Without it, nothing changes.")] = False,
) -> None:
    """Preview a file of posts, or play them with --apply."""
    from companion.post.account import play_file

    typer.echo(play_file(game, file, apply=apply))


def report(
    game: GameFolder,
    turn: Annotated[int | None, typer.Option(help="Left out, the latest turn in which anything happened.")] = None,
) -> None:
    """Print a turn's report as Markdown, ready to paste."""
    from companion.export.report import turn_report
    from companion.lore.codex import Codex
    from companion.store.lore import read_lore

    typer.echo(turn_report(Codex(read_lore(game)), turn), nl=False)
