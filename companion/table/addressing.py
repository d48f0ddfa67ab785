"""Finds the command or awaited reply at the head of an utterance, and where it ends."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.phrases.cast import Cast
from companion.phrases.lines import NEGATIONS
from companion.phrases.readings import Manner, Reading, read
from companion.phrases.tokens import sentences, tokenize
from companion.phrases.verdict import Verdict, judge
from companion.phrases.wake import waking
from companion.rules import commands as c
from companion.rules.state import State
from companion.rules.wording import name_key

_MOST_SENTENCES = 3


class Found(NamedTuple):
    verdict: Verdict
    readings: list[Reading]
    heard: str
    rest: str  # of the utterance
    amends: bool = False  # it takes the place of the last step


def awaited_replies(state: State) -> frozenset[str]:
    roll = state.open_roll
    dice = state.open_fight or (roll and roll.dice_awaited and roll.god_goal and roll.shadow_goal)
    return frozenset(["goal"] * bool(roll and not roll.fallen) + ["dice"] * bool(dice))


def _stretches(text: str, wake_word: str, spoken: bool) -> Iterator[str]:
    """The places where a command may end: a sentence's end or, as Whisper is unsure of those, a spoken comma."""
    first, *others = sentences(text) or [text]
    if spoken:
        tokens = tokenize(first)
        for index, token in enumerate(tokens[1:-3], start=1):
            if token.ends_clause and not NEGATIONS & {t.word for t in tokens[index + 1 : index + 3]}:
                yield first[: tokens[index + 1].start]
    yield first
    for count, sentence in enumerate(others, start=2):
        if (woken := waking(sentence, wake_word)) and woken.how == "named":
            return
        first += sentence
        if count <= _MOST_SENTENCES or count == len(others) + 1:
            yield first


def _merit(found: Found) -> tuple[bool, float]:
    """The reading that explains the most, with the least misheard. Free text may not simply run on."""
    best = found.verdict.options[0] if found.verdict.options else None
    if not best:
        return False, 0
    spans = best.free_spans(("text", "rest"))
    return True, best.size - 3 * best.error + 0.001 * sum(b - a for a, b in spans) - 0.5 * best.cost * (not spans)


def find(text: str, cast: Cast, manner: Manner, *, strict: bool = False, spoken: bool = False) -> Found:
    founds = []
    for stretch in _stretches(text, cast.state.setup.wake_word, spoken):
        readings = read(stretch, cast, manner)
        if not manner.commands:
            readings = [reading for reading in readings if _is_true_reply(reading, stretch, cast.state)]
        founds.append(Found(judge(readings, strict=strict), readings, stretch.strip(), text[len(stretch) :]))
    understood = [found for found in founds if found.verdict.options]
    whole = next(found for found in founds if len(found.heard) >= len((sentences(text) or [text])[0].strip()))
    return max(understood, key=_merit) if understood else whole


def _is_true_reply(reading: Reading, text: str, state: State) -> bool:
    """Without the wake word, what only looks like a reply is table talk, and gets no answer at all."""
    meaning, roll = reading.meaning, state.open_roll
    if text.rstrip().endswith("?") and len(reading.free_spans(("text",))) == 0:
        return False
    if isinstance(meaning, c.Throw):
        faces = [face for face in (meaning.god_die, meaning.shadow_die, *meaning.dice) if face is not None]
        if fight := state.open_fight:
            return len(meaning.dice) == len(fight.dice_needed) and all(1 <= face <= 12 for face in faces)
        counted = not meaning.dice or (roll is not None and len(meaning.dice) in (2, len(roll.dice_awaited)))
        return counted and (not meaning.dice or all(1 <= face <= state.setup.die for face in faces))
    if isinstance(meaning, c.StateGoals) and roll:
        if len((meaning.god_goal or meaning.shadow_goal or "").split()) < 3 and text.rstrip().endswith("?"):
            return False
        # A player may want tea, so a player's name gives a first goal but does not replace one.
        by_player = name_key(text).startswith(name_key(state.gods[roll.god].player or "\0") + "want")
        return not (by_player and roll.god_goal)
    return True
