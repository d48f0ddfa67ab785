"""What Whisper is primed with: the names that matter now, and phrases like those that may come next."""

from collections.abc import Iterator
from itertools import islice

from companion.hearing.speech import Vocabulary
from companion.rules.state import State

_NAME_LETTERS = 260  # with the phrases, this stays inside the prompt's limit
_LOOKED_AT = 400


def _names(state: State, dictating: bool) -> Iterator[str]:
    """The most wanted first."""
    roll, passage = state.open_roll, state.open_passage
    yield from (god.name for god in state.present)
    yield from (deity.name for deity in state.deities if deity.turn == state.turn and not deity.withdrawn)
    meddlers = [state.meddlers[id].name for god in state.gods for id in god.meddlers] * state.setup.has_shadows
    if roll:
        yield from meddlers if roll.winner else [state.gods[roll.god].shadow]
    in_play = [*(passage.things if passage else ()), *([roll.thing] if roll and roll.thing is not None else ())]
    latest = range(len(state.things) - 1, max(-1, len(state.things) - _LOOKED_AT), -1)
    things = [thing for id in (*in_play, *latest) if (thing := state.things[id]).named and thing.standing]
    yield from (thing.name for thing in things[:8])
    yield from (god.player for god in state.present if not dictating)
    yield from (thing.name for thing in islice((t for t in things if t.kind in ("land", "race", "prophecy")), 6))
    yield from meddlers if not dictating else [god.shadow for god in state.present]
    yield from (thing.name for thing in things)


def names_for(state: State, dictating: bool) -> str:
    chosen: list[str] = []
    room = _NAME_LETTERS
    for name in _names(state, dictating):
        if name and name not in chosen and (size := len(name.encode()) + 2) <= room:
            chosen.append(name)
            room -= size
    return ", ".join(reversed(chosen)) + "."  # Whisper heeds the end of a prompt most, and it is the start that is cut


def _phrases(state: State) -> list[str]:
    """ "{}" stands for the wake word."""
    first, second, third = ([god.name for god in state.present] * 3)[:3]
    roll = state.open_roll
    if state.open_fight:
        return ["{} roll", "Dice two, one", "{} undo"]
    if roll and not roll.fallen:
        goals = ["My god wants it", "My shadow wants more"]
        return [f"{{}} shadow roll for {first}", *goals, "{} it helps the god", "God one, shadow two", "{} roll"]
    if roll:
        meddling = f"{{}} {second} meddles with it, reroll the shadow die"
        return ["God one, shadow two", meddling, "Shadow one", "{} roll", "{} settle the roll", "{} end the era"]
    phrases = [f"{{}} {first} creates a land called Home", "{} undo"]
    if state.setup.has_points:
        phrases += [f"{{}} award {second} two points for creation myth", f"{{}} {third} rests", "{} end the turn"]
    if state.setup.has_shadows:
        phrases += [
            f"{{}} shadow roll for {third}",
            "{} begin the next era" if state.phase != "play" else "{} end the era",
        ]
    return phrases + [f"{{}} {second} votes yes"] * bool(state.vote)


def vocabulary(state: State, *, dictating: bool, listening: bool) -> Vocabulary:
    if not listening:
        phrases = ["{} start listening"]
    elif state.open_passage:
        phrases = ["{} done"] + ["{} go on"] * (not dictating)
    else:
        phrases = _phrases(state)
    woken = (phrase.replace("{}", f"{state.setup.wake_word},", 1) + "." for phrase in phrases)
    return Vocabulary(names_for(state, dictating), " ".join(woken), dictating)
