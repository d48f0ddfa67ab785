"""``companion voice``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.lore import GameFolder
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.rules.state import State


def voice(
    game: GameFolder,
    who: Annotated[str | None, typer.Argument(help="A god, its player, or GM. Left out, all are listed.")] = None,
    audio: Annotated[Path | None, typer.Option(help="A recording of about ten seconds of them alone.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Erase that voice or, with no WHO, every voice.")] = False,
    microphone: Annotated[str | None, typer.Option(help="A number or name from `companion microphones`.")] = None,
) -> None:
    """Learn the voice of a god's player or of the GM, or forget it."""
    from companion.english.wording import listed
    from companion.session.authors import author_of
    from companion.session.forgetting import forget_voices
    from companion.session.speakers import seat_names
    from companion.store.game import read_game
    from companion.store.voices import read_voices

    if audio and (forget or not who):
        raise CompanionError("--audio goes with the name of a god, its player or GM, and without --forget.")
    state = read_game(game).state
    names, seat = seat_names(state), author_of(state, who) if who else None
    if who is not None and str(seat) not in names:
        raise CompanionError(f"Nobody at this table is called {who}. Name {listed(names.values(), 'or')}.")
    if forget:
        typer.echo(forget_voices(game, state, "all" if seat is None else seat).text)
    elif seat is None:
        learnt = read_voices(game)
        typer.echo("\n".join(f"{name}: {'learnt' if key in learnt else 'not learnt'}" for key, name in names.items()))
    else:
        typer.echo(_learn(game, str(seat), state, audio, microphone))


def _learn(game: Path, seat: str, state: "State", audio: Path | None, microphone: str | None) -> str:
    from companion.models.whisper import load_libraries

    load_libraries()
    from companion.audio.recordings import open_recording
    from companion.cli.asking import tell
    from companion.config.settings import load_settings
    from companion.hearing.enrolment import ENOUGH, listen, speech_in, voice_of, warning
    from companion.session.speakers import seat_names, seats_of
    from companion.speech.voiceprints import voiceprinter
    from companion.store.voices import VOICES, read_voices, write_voices

    names = seat_names(state)
    if audio:
        speech = speech_in(open_recording(audio))
    else:
        tell("Talk for about ten seconds now, from your seat and in your usual voice. Any words will do.")
        speech = listen(microphone or load_settings().microphone, ENOUGH)
    measure, theirs = voiceprinter(tell), {seat, *map(str, seats_of(state, names[seat]))}
    learnt = voice_of(speech, measure)
    others = {key: voice for key, voice in read_voices(game).items() if key not in theirs}
    write_voices(game, others | {seat: learnt})
    caution = warning(speech, measure, {names[key]: voice for key, voice in others.items() if key in names})
    kept = f"from {learnt.seconds:.0f} s of speech. It is kept as numbers in {game / VOICES}."
    return f"Learnt the voice for {names[seat]}, {kept} {caution}".strip()
