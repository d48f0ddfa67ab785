"""The ``companion`` command. Thin, and light to import: each command loads what it needs when it runs."""

import io
import os
import sys

import typer

from companion.cli import games, lore, machine, play, publishing, repair, voices
from companion.errors import CompanionError, library_fault
from companion.speech.memory import keep_the_heap_small

app = typer.Typer(
    help="A listening scribe for the world-building games Creation and Shadows.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in (
    play.play, games.new, games.status, games.log, games.phrases, play.demo, lore.lore, publishing.export, lore.post,
    publishing.report, repair.repair, machine.doctor, machine.microphones, machine.settings, voices.voice,
):  # fmt: skip
    app.command()(_command)


def spare_the_machine() -> None:
    """Sets up the numerical libraries, before they are imported, to leave cores and memory to the speech models."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS and OpenMP threads spin
    os.environ.setdefault("GOMP_SPINCOUNT", "20000")
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")  # Linux would fill freed memory in again, to make huge pages
    keep_the_heap_small()


def main() -> None:
    spare_the_machine()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        status = app(standalone_mode=False)
    except CompanionError as error:
        _fail(str(error), 1)
    except ImportError as error:
        _fail(str(library_fault(error)), 1)
    except (typer.Abort, KeyboardInterrupt):
        _fail("Stopped.", 130)
    except BrokenPipeError:
        os._exit(0)  # nobody is reading, so there is nobody to tell
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer does not export the class of its usage errors
            raise
        message = error.format_message()
        if "\n" in message:  # the help that stands in for a missing command
            typer.echo(message)
            sys.exit(0)
        _fail(f"{message} See `companion --help`.", 2)
    sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str, status: int) -> None:
    from companion.files import printable

    typer.echo(" ".join(line.strip() for line in printable(message).splitlines()), err=True)
    sys.exit(status)
