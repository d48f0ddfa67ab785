"""Commands about this computer: its microphone, its models and its settings."""

from collections.abc import Callable
from typing import Annotated

import typer

from companion.errors import CompanionError


def doctor(
    microphone: Annotated[str | None, typer.Option(help="A number or name from `companion microphones`.")] = None,
    score: Annotated[bool, typer.Option("--score", help="Only try the LLM on a few myths, against plain.")] = False,
) -> None:
    """Check the microphone, the loudspeaker, the models and the LLM, and say how to mend each."""
    from companion.advisor.checkup import check_llm, check_plain_suggestions, score_llm
    from companion.cli.asking import tell
    from companion.config.settings import load_settings
    from companion.speaking.checkup import check_loudspeaker
    from companion.speech.checkup import check_microphone, check_models

    chosen = load_settings()
    checks: tuple[tuple[str, Callable[[], tuple[bool, str]]], ...] = (
        ("Microphone", lambda: check_microphone(microphone or chosen.microphone)),
        ("Loudspeaker", lambda: check_loudspeaker(chosen, tell)),
        ("Speech", lambda: check_models(chosen)),
        ("Suggestions", check_plain_suggestions),
        ("LLM", lambda: check_llm(chosen)),
    )
    if score:
        checks = (("LLM", lambda: score_llm(chosen)),)
    else:
        typer.echo("Say something to the microphone now, for two seconds.", err=True)
    for name, check in checks:
        fine, finding = check()
        typer.echo(f"{'ok  ' if fine else 'MEND'} {name}: {finding}")


def microphones() -> None:
    """List the microphones."""
    from companion.audio.capture import list_microphones

    typer.echo("\n".join(list_microphones()))


def settings(
    name: Annotated[str | None, typer.Argument(help="Left out, all are shown. `llm` asks for an LLM.")] = None,
    value: Annotated[str | None, typer.Argument(help='The new value; "" is the default.')] = None,
) -> None:
    """Show or change this computer's settings."""
    from msgspec.structs import asdict

    from companion.config.settings import Settings, load_settings, save_settings

    key = (name or "").replace("-", "_")
    if key == "llm":
        from companion.cli.choosing_llm import ask_for_llm

        ask_for_llm(value)
        return
    if key and key not in Settings.__struct_fields__:
        raise CompanionError(f"There is no setting called {name}. They are {', '.join(Settings.__struct_fields__)}.")
    if value is not None:
        save_settings(**{key: value or getattr(Settings(), key)})
    now = load_settings()
    typer.echo("\n".join(f"{each} = {held}" for each, held in asdict(now).items() if key in ("", each)))
    if value and key.startswith("llm") and now.llm_model:
        from companion.advisor.llm.server import disclosure

        typer.echo(disclosure(now))
