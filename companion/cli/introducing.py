"""The end of the set-up: each player introduces their god, aloud or typed, and may have their voice learnt."""

import sys
from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion.cli.asking import agrees, ask, tell
from companion.config.table_file import setup_from
from companion.errors import CompanionError
from companion.rules.setup import Seat, Setup
from companion.store.game import header_for
from companion.store.voices import Voice

if TYPE_CHECKING:
    from companion.cli.aloud import Aloud

_INSTEAD = "Type the rest. `companion voice` learns voices later."


def introductions(setup: Setup, *, aloud: bool = True, try_sound: bool = True) -> tuple[Setup, dict[str, Voice]]:
    """The fuller set-up, and any voices by seat. It needs people at the keyboard."""
    about = "portfolio, Shadow and Meddlers" if setup.has_shadows else "portfolio"
    ways = "aloud, typed or no" if aloud else "yes or no"
    answer = ask(f"Introduce each god, with its {about}? ({ways})", "no").lower() if sys.stdin.isatty() else "no"
    if try_sound and sys.stdin.isatty():
        _try_the_loudspeaker()
    if answer.startswith("n"):
        return setup, {}
    ear = _ear() if aloud and not answer.startswith("t") else None
    voices = ear.voices if ear else {}
    for number, seat in enumerate(setup.gods):
        try:
            heard = ear.introduce(number, setup) if ear else seat
        except CompanionError as error:
            tell(f"{error} {_INSTEAD}")
            ear, heard = None, seat
        setup = _typed(setup, number, heard)
    if ear and setup.gm and ear.learn_the_gm():
        setup = replace(setup, gm_voice=agrees("Should only the GM's voice give awards and end turns?", "no"))
    return setup, voices


def _try_the_loudspeaker() -> None:
    from companion.config.settings import load_settings
    from companion.speaking.checkup import check_loudspeaker

    tell(f"The loudspeaker: {check_loudspeaker(load_settings(), tell)[1]}")


def _ear() -> "Aloud | None":
    from companion.models.whisper import load_libraries

    try:
        load_libraries()
        from companion.cli.aloud import Aloud

        return Aloud()
    except CompanionError as error:
        tell(f"{error} {_INSTEAD}")
        return None


def _typed(setup: Setup, number: int, heard: Seat) -> Setup:
    """What was heard is offered, to be taken or corrected."""
    parts = {"portfolio": ("portfolio", heard.portfolio)}
    if setup.has_shadows:
        parts |= {"shadow": ("Shadow", heard.shadow), "meddlers": ("three Meddlers", ", ".join(heard.meddlers))}
    seat = replace(setup.gods[number], sounds_like=heard.sounds_like)
    for key, (title, offered) in parts.items():
        while (answer := ask(f"{seat.name}'s {title}", offered or "none")) != "none":
            try:
                value = getattr(setup_from({"gods": [{"name": seat.name, key: answer}]}).gods[0], key)
                header_for(_seated(setup, number, replace(seat, **{key: value})))
            except CompanionError as error:
                tell(str(error))
                offered = ""
            else:
                seat = replace(seat, **{key: value})
                break
    return _seated(setup, number, seat)


def _seated(setup: Setup, number: int, seat: Seat) -> Setup:
    return replace(setup, gods=(*setup.gods[:number], seat, *setup.gods[number + 1 :]))
