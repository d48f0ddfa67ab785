"""``companion demo``: data/demo.txt, played through the real table."""

import sys
import tempfile
import time
from pathlib import Path

import typer

from companion.config.settings import Settings
from companion.config.table_file import read_table_file
from companion.moment import Moment
from companion.replies.board import board
from companion.session.evening import Evening
from companion.shipped import shipped
from companion.store.advice import standing_chronicles
from companion.store.game import SavedGame, create_game

_SECONDS_A_LETTER = 0.02


def demonstrate(keep: Path | None, fast: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        create_game(folder, read_table_file(shipped("data", "demo.toml")))
        with SavedGame(folder) as game:
            _play(game, paced=sys.stdout.isatty() and not fast)
    typer.echo("\nNow play your own: companion play" + (f"\nThis one is kept in {keep}." if keep else ""))


def _play(game: SavedGame, paced: bool) -> None:
    evening, shown = Evening(game, Settings()), 0  # the demo uses no LLM, whatever is set

    def show(moment: Moment) -> None:
        nonlocal shown
        for reply in moment.replies_since(shown):
            typer.secho(f"    > {reply.text}", fg="yellow" if reply.tone in ("refused", "question") else "green")
        shown = moment.reply_count

    try:
        for line in shipped("data", "demo.txt").read_text("utf-8").splitlines():
            typer.echo(line)
            evening.table.hear(line)
            evening.advice.settle()
            show(evening.table.moment())
            time.sleep(paced * _SECONDS_A_LETTER * (len(line) + 20))
    finally:
        evening.close()
    for chronicle in standing_chronicles(game.snapshot):
        typer.secho(f"\n{chronicle.title}\n", bold=True)
        typer.echo(chronicle.text)
    typer.echo("\n" + "\n".join(board(game.snapshot.state)))
