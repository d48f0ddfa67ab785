"""The commands that ask a world and play it by post."""

from pathlib import Path
from typing import Annotated

import typer

GameFolder = Annotated[Path, typer.Argument(metavar="GAME", help="The game's folder.", show_default=False)]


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
    from companion.store.game import read_game
    from companion.store.lore import read_lore

    typer.echo(look_up(Codex(read_lore(game, gm=True)), read_game(game), " ".join(query or ())))


def post(
    game: GameFolder,
    file: Annotated[
        Path, typer.Argument(help="A text file of posts, each headed by who wrote it.", show_default=False)
    ],
    apply: Annotated[bool, typer.Option("--apply", help="Play the posts. Without it, nothing changes.")] = False,
) -> None:
    """Preview a file of posts, or play them with --apply."""
    from companion.cli.asking import tell
    from companion.nlu import fetch_reader
    from companion.post.account import play_file

    if lack := fetch_reader(tell):
        tell(lack)
    typer.echo(play_file(game, file, apply=apply))
