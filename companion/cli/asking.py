"""Questions at the keyboard. They go to standard error, as standard output is kept for replies."""

import typer

from companion.errors import CompanionError
from companion.files import printable
from companion.transcripts.standard_input import read_line


def tell(line: str) -> None:
    typer.echo(line, err=True)


def ask(question: str, default: str = "") -> str:
    typer.echo(f"{question}{f' [{default}]' if default else ''}: ", nl=False, err=True)
    line = read_line()
    if line is None and not default:
        raise CompanionError("The set-up got no answer. Run it in a terminal, or use `companion new GAME --from FILE`.")
    return printable(line or "").strip() or default


def agrees(question: str, default: str) -> bool:
    return ask(f"{question} (yes or no)", default).lower().startswith("y")
