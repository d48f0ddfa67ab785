"""Setting a game up by questions."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import typer
from msgspec.structs import replace

from companion.config.settings import load_settings, save_settings
from companion.config.table_file import setup_from
from companion.errors import CompanionError
from companion.files import printable
from companion.language.sounds import sound_key
from companion.rules.book import Spans
from companion.rules.setup import Setup
from companion.rules.wording import counted, listed
from companion.session.standard_input import read_line
from companion.store.game import create_game, header_for, is_game


def ask(question: str, default: str = "") -> str:
    """Questions go to standard error, as standard output is kept for replies."""
    typer.echo(f"{question}{f' [{default}]' if default else ''}: ", nl=False, err=True)
    line = read_line()
    if line is None and not default:
        raise CompanionError("The set-up got no answer. Run it in a terminal, or use `companion new GAME --from FILE`.")
    return printable(line or "").strip() or default


def agrees(question: str, default: str) -> bool:
    return ask(f"{question} (yes or no)", default).lower().startswith("y")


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
    return settle("gm", "Is there a GM? With none, the players vote", "yes", lambda a: not a.lower().startswith("n"))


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


def offer_extras(setup: Setup, *, aloud: bool = True) -> Setup:
    """What needs a person at the keyboard: an LLM, and hearing the gods' names."""
    if not sys.stdin.isatty():
        return setup
    if not load_settings().llm_model:
        _offer_llm()
    if not (aloud and agrees("Say each god's name aloud now, so that I learn its sound?", "no")):
        return setup
    from companion.speech.whisper.models import load_libraries

    try:
        load_libraries()
        from companion.session.introductions import introduce

        return introduce(setup, load_settings(), lambda line: typer.echo(line, err=True))
    except CompanionError as error:
        typer.echo(f"{error} The game goes on without that.", err=True)
        return setup


def _offer_llm() -> None:
    from companion.advisor.server import disclosure

    typer.echo("Suggestions and chronicles are made on this computer, unless you name an LLM.", err=True)
    model = ask("An LLM's model name", "none")
    if model == "none":
        return
    url = ask("Its server's address, such as http://localhost:11434/v1", "default")
    chosen = replace(load_settings(), llm_model=model, llm_url="" if url == "default" else url)
    typer.echo(disclosure(chosen), err=True)
    if agrees("Use it?", "no"):
        save_settings(llm_model=chosen.llm_model, llm_url=chosen.llm_url)


def choose_game(named: Path | None, *, aloud: bool) -> Path:
    """The game to play: the one named, else the last one, else a new one."""
    if named and is_game(named):
        return named
    last = load_settings().last_game
    if not named and last and is_game(Path(last)) and agrees(f"Carry on with {last}?", "yes"):
        return Path(last)
    setup = offer_extras(ask_for_setup(), aloud=aloud)
    stem = re.sub(r"\W+", "-", setup.world.lower()).strip("-")[:40] or "game"
    free = (Path(f"{stem}-{n}" if n > 1 else stem) for n in range(1, 10_000))
    folder = named or next(path for path in free if not path.exists())
    create_game(folder, setup)
    typer.echo(f"The game is kept in {folder.resolve()}.", err=True)
    return folder
