"""What a speech model is primed with: the names that matter now, and phrases like those that may come next."""

from collections.abc import Iterator
from itertools import islice

from companion.english.numbers import in_words
from companion.english.spelling import CUE, RADIO
from companion.nlu.context import Context
from companion.rules.pieces import SIDES
from companion.rules.state import State

_NAME_LETTERS = 220  # with the phrases, this stays inside the prompt's limit
_LOOKED_AT = 400  # things
_USUAL_MAKERS, _MOST_MAKERS = 4, 10
_FACES_SHOWN = 10
_CREATION_TERMS = (
    "land", "plant", "plane", "animal", "artefact", "heavenly body", "civilization", "race", "hero", "concept",
    "rests", "challenges", "sacrifice", "slaying", "flawed creation", "god story", "new deity", "waive that",
)  # fmt: skip
_SHADOWS_TERMS = ("decrees", "prophet", "averted")
_COMMON_TERMS = ("the GM", "redo", "end the game")


def prompt_for(context: Context, draft: str = "") -> str:
    """Returns the prompt for speech that the model wrote as ``draft`` without one.

    A model copies its prompt when unsure. So no god or number has a phrase to itself, and slots hold what makes no
    command if copied.
    """
    state, wake_word = context.state, context.wake_word
    if CUE.match(draft) and not state.open_passage:
        return f"{', '.join(names_for(state, False))}. {wake_word}, spell it {', '.join(RADIO)}."
    if not context.listening:
        phrases = ["{} start listening"]
    elif state.open_passage:
        phrases = ["{} done"] if context.dictating else ["{} done", "{} go on"]
    elif "price" in context.awaited:
        phrases = ["{} undo", f"How many points? {', '.join(map(in_words, range(1, 16)))}"]
    else:
        phrases = _phrases(state)
    sayings = " ".join(phrase.replace("{}", f"{wake_word},", 1) + "." for phrase in phrases)
    return f"{', '.join((*_terms(state), *names_for(state, context.dictating)))}. {sayings}"


def names_for(state: State, dictating: bool) -> list[str]:
    """Returns as many names as fit a prompt. The most wanted come last, as a model heeds a prompt's end most."""
    chosen: list[str] = []
    room = _NAME_LETTERS - (0 if dictating else sum(map(len, _calls(_makers(state))[_USUAL_MAKERS:])))
    for name in _names(state, dictating):
        if name and name not in chosen and (size := len(name.encode()) + 2) <= room:
            chosen.append(name)
            room -= size
    return chosen[::-1]


def _makers(state: State) -> list[str]:
    deities = (deity for deity in state.deities if deity.turn == state.turn and not deity.withdrawn)
    return [*(god.name for god in state.present), *(deity.name for deity in deities)]


def _calls(names: list[str]) -> list[str]:
    """A model takes a name that it has not seen called for one that it has. So all are shown, or none."""
    return [f"{{}} {name}" for name in names] if len(names) <= _MOST_MAKERS else []


def _names(state: State, dictating: bool) -> Iterator[str]:
    """The most wanted first."""
    roll, passage = state.open_roll, state.open_passage
    yield from _makers(state)
    meddlers = [state.meddlers[id].name for god in state.gods for id in god.meddlers if state.setup.has_shadows]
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


def _phrases(state: State) -> list[str]:
    """In these, "{}" is the wake word."""
    roll = state.open_roll
    if state.open_fight:
        return ["{} roll", "Dice something and something", "{} undo"]
    faces = [in_words(face) for face in range(1, min(state.setup.die, _FACES_SHOWN) + 1)]
    sides = roll.dice_awaited if roll and roll.god_goal and roll.shadow_goal else ()
    throws = [", ".join(f"{side.title()} {face}" for face in faces) for side in sides]
    if roll and not roll.fallen:
        goals = [f"{state.gods[roll.god].name} wants to", "My god wants it", "My shadow wants more"]
        return [*goals, "{} it helps the god", "{} they help the shadow", "{} cancel the roll", "{} roll", *throws]
    if roll and not roll.winner:
        return ["{} undo", "{} cancel the roll", "{} roll", *throws]
    if roll:
        meddling = [f"{{}} somebody meddles with someone, reroll the {side} die" for side in SIDES]
        others = _calls([god.name for god in state.present if god.id != roll.god])
        return [*meddling, *others, "{} undo", "{} end the turn", "{} cancel the roll", "{} settle the roll"]
    made = "a thing called the Something" if state.setup.has_points else "the Something"
    phrases = [f"{{}} somebody creates {made}", *_calls(_makers(state))]
    if state.setup.has_points:
        phrases += ["{} award somebody some points for creation myth"]
        phrases += ["{} give somebody some for the myth and some for god story", "{} next turn", "{} end the turn"]
    if state.setup.has_shadows:
        phrases += ["{} shadow roll for somebody"]
    phrases += ["{} end the era"] if state.phase == "play" else ["{} the GM tells the era", "{} begin the next era"]
    return [*phrases, "{} undo", *(["{} everyone votes yes"] if state.vote else [])]


def _terms(state: State) -> tuple[str, ...]:
    """The games' words that are rare in other talk."""
    roll, setup = state.open_roll, state.setup
    if state.open_passage or state.open_fight or (roll and not roll.winner):
        return ()
    creation, shadows = _CREATION_TERMS if setup.has_points else (), _SHADOWS_TERMS if setup.has_shadows else ()
    return (*creation, *shadows, *_COMMON_TERMS)
