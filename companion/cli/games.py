"""Commands that make a game or read one."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.lore import GameFolder
from companion.errors import CompanionError, command_line


class Start(StrEnum):
    interloper = "interloper"
    sage = "sage"


def new(
    game: GameFolder,
    table: Annotated[Path | None, typer.Option("--from", help="A table file, in place of the questions.")] = None,
    world: Annotated[Path | None, typer.Option(help="Start in this earlier game's world: its folder or JSON.")] = None,
    start: Annotated[Start | None, typer.Option(help="How to start in that world. [default: interloper]")] = None,
) -> None:
    """Set a game up, by questions or from a table file. Never overwrites one."""
    from msgspec.structs import replace

    from companion.cli.introducing import introductions
    from companion.cli.setting_up import ask_for_setup, names_read
    from companion.config.table_file import read_table_file
    from companion.store.game import check_vacant, create_game, read_game
    from companion.store.lore import LoreKeeper
    from companion.store.voices import write_voices

    check_vacant(game)
    if start and not world:
        raise CompanionError("--start goes with --world. Name the earlier game, or set `start` in the table file.")
    setup = read_table_file(table) if table else ask_for_setup()
    if world:
        from companion.lore.sequel.inheriting import inherit

        setup = inherit(replace(setup, start=start.value) if start else setup, world)
    setup, voices = (setup, {}) if table else introductions(setup)
    create_game(game, setup)
    write_voices(game, voices)
    keeper = LoreKeeper(game, lambda text: typer.echo(text, err=True))
    keeper.flush(read_game(game))
    keeper.close()
    typer.echo("\n".join(names_read(setup)))
    typer.echo(f"The game is ready. Play it with: {command_line('play', game)}")


def status(
    game: GameFolder, as_json: Annotated[bool, typer.Option("--json", help="Print it as data.")] = False
) -> None:
    """Show where a game stands. Safe while it is being played."""
    from companion.store.game import read_game
    from companion.store.status import status_of

    snapshot = read_game(game)
    if as_json:
        typer.echo(json.dumps(status_of(snapshot), indent=2))
        return
    from companion.replies.board import board

    typer.echo("\n".join(board(snapshot.state)))


def log(game: GameFolder, god: Annotated[str | None, typer.Argument(help="Only this god's ledger.")] = None) -> None:
    """Print all that stands in a game, step by step, and each god's ledger."""
    from companion.english.wording import listed, name_key
    from companion.replies.board import history, ledger
    from companion.store.game import read_game

    snapshot = read_game(game)
    state = snapshot.state
    gods = [each for each in state.gods if god is None or name_key(god) in (name_key(each.name), name_key(each.player))]
    if not gods:
        raise CompanionError(f"There is no god called {god}. The gods are {listed(each.name for each in state.gods)}.")
    lines = [] if god else history(snapshot)
    for each in gods if state.setup.has_points else ():
        lines += ["", *ledger(state, each)]
    typer.echo("\n".join(lines).strip("\n"))


def phrases() -> None:
    """Print the phrase card, as Markdown."""
    from companion.nlu import phrase_card

    typer.echo(phrase_card(), nl=False)
