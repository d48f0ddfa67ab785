"""Setting a game up by questions."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

from companion.cli.asking import agrees, ask
from companion.cli.choosing_llm import offer_local_llm
from companion.cli.introducing import introductions
from companion.config.settings import load_settings
from companion.config.table_file import setup_from
from companion.english.phonetics import sound_key
from companion.english.wording import counted, listed
from companion.errors import CompanionError
from companion.rules.book import Spans
from companion.rules.setup import Setup
from companion.store.game import create_game, header_for, is_game
from companion.store.voices import write_voices


def ask_for_setup() -> Setup:
    answers: dict[str, Any] = {}

    def settle(key: str, question: str, default: str = "", read: Callable[[str], object] = str) -> Setup:
        while True:
            answer = ask(question, default)
            try:
                setup = setup_from(answers | ({} if answer == "none" else {key: read(answer)}))
                header_for(setup)
            except CompanionError as error:
                typer.echo(str(error), err=True)
            else:
                answers.update({} if answer == "none" else {key: read(answer)})
                return setup

    typer.echo("A new game. Press Enter to take the answer in brackets.", err=True)
    setup = settle("gods", "The gods, with any players in brackets, as in: Okami, Vael (Ana)\nGods")
    if len({sound_key(seat.name) for seat in setup.gods}) < len(setup.gods):
        typer.echo('Careful: two of those sound alike. I will ask which is meant, until you "rename" one.', err=True)
    settle("world", "The world's name", "none")
    if settle("rules", "Rules: combined, creation or shadows", "combined").has_points:
        settle("points", "Points each: 50 quick, 200 standard, 500 epic", "200")
    setup = settle("gm", "Is there a GM? With none, the players vote", "yes", lambda a: not a.lower().startswith("n"))
    offer_local_llm()
    return setup


def names_read(setup: Setup) -> Iterator[str]:
    """So that a name which an encoding or a slip has changed is seen before play."""

    def quoted(names: Iterable[str], most: int) -> str:
        return listed([f'"{name}"' for name in names], most=most)

    def spans(rules: Spans) -> list[str]:
        return [f"{name} {low}" if low == high else f"{name} {low} to {high}" for name, (low, high) in rules.items()]

    if setup.world:
        yield f'The world: "{setup.world}".'
    gods = [f'"{seat.name}" ({seat.player})' if seat.player else f'"{seat.name}"' for seat in setup.gods]
    yield f"{counted(len(gods), 'god')}: {listed(gods, most=len(gods))}."
    if meddlers := [name for seat in setup.gods for name in seat.meddlers]:
        yield f"{counted(len(meddlers), 'Meddler')}: {quoted(meddlers, 24)}."
    if setup.things:
        yield f"{counted(len(setup.things), 'thing')}: {quoted((thing.name for thing in setup.things), 12)}."
    if house_rules := spans(setup.prices) + spans(setup.awards):
        yield f"House rules: {', '.join(house_rules)}."


def choose_game(named: Path | None, *, aloud: bool) -> Path:
    """The game to play: the one named, else the last one, else a new one."""
    if named and is_game(named):
        return named
    last = load_settings().last_game
    if not named and last and is_game(Path(last)) and agrees(f"Carry on with {last}?", "yes"):
        return Path(last)
    setup, voices = introductions(ask_for_setup(), aloud=aloud, try_sound=False)
    stem = re.sub(r"\W+", "-", setup.world.lower()).strip("-")[:40] or "game"
    free = (Path(f"{stem}-{n}" if n > 1 else stem) for n in range(1, 10_000))
    folder = named or next(path for path in free if not path.exists())
    create_game(folder, setup)
    write_voices(folder, voices)
    typer.echo(f"The game is kept in {folder.resolve()}.", err=True)
    return folder
