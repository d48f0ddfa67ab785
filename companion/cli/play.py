"""The commands that play."""

from pathlib import Path
from typing import Annotated

import typer

from companion.errors import CompanionError


def play(
    game: Annotated[Path | None, typer.Argument(help="The game's folder. Left out, the last game is offered.")] = None,
    audio: Annotated[Path | None, typer.Option(help="Play a recording in place of the microphone.")] = None,
    transcript: Annotated[
        Path | None, typer.Option(help="Play text, one utterance a line; - is standard input.")
    ] = None,
    typed: Annotated[bool, typer.Option("--typed", help="Keyboard only.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Make no sound.")] = False,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Serve the table's screen on this port.")] = None,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones on this network see the screen.")] = False,
    browser: Annotated[bool, typer.Option(help="Open the table's screen in a browser.")] = True,
    model: Annotated[str | None, typer.Option(help="The speech model: a size, such as small, or a folder.")] = None,
    microphone: Annotated[str | None, typer.Option(help="A number or name from `companion microphones`.")] = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Show why each line was taken as it was. This shows table talk too.")
    ] = False,
) -> None:
    """Play: listen, and take typed lines too."""
    if sum(map(bool, (audio, transcript, typed))) > 1:
        raise CompanionError("--audio, --transcript and --typed do not go together. Give one of them.")
    from msgspec.structs import replace

    from companion.cli.setting_up import choose_game
    from companion.cli.sitting import Plan, sit
    from companion.config.settings import load_settings

    settings = load_settings()
    settings = replace(
        settings,
        speech_model=model or settings.speech_model,
        microphone=microphone or settings.microphone,
        sound="none" if quiet else settings.sound,
    )
    if (audio or transcript) and not game:
        flag = "--audio" if audio else "--transcript"
        raise CompanionError(f"Name the game to play it into: `companion play GAME {flag} FILE`.")
    folder = game if game and (audio or transcript) else choose_game(game, aloud=not typed)
    sit(folder, settings, Plan(audio, transcript, typed, port, lan, browser, trace))


def demo(
    keep: Annotated[Path | None, typer.Option(help="Keep the demo's game in this folder.")] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Do not pause between lines.")] = False,
) -> None:
    """Watch a short game play itself. It needs no microphone."""
    from companion.cli.demonstration import demonstrate

    demonstrate(keep, fast)
