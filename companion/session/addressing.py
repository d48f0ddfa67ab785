"""Finds the command or awaited reply at the head of an utterance, and where it ends."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from companion.language.cast import Cast
from companion.language.letters import with_letters_joined
from companion.language.lines import NEGATIONS
from companion.language.readings import Manner, Reading, read
from companion.language.tokens import each_sentence, first_sentence, tokenize
from companion.language.verdict import Verdict, judge
from companion.language.wake import waking
from companion.rules import commands as c
from companion.rules.state import State
from companion.rules.wording import name_key

_MOST_SENTENCES = 3
_DOUBT_IN_A_MYTH = 0.15
_OATH = re.compile(
    r"(?i)\W*(\w+\W+){0,3}?"
    r"(oh,? my god[,.!?]|god[,.!?]+ (?!want|would|wish|desire|u[mh]\b|er\b)|god (i|we|you|s?he|they)\b)"
)


class Mood(NamedTuple):
    """What the companion is ready for, besides a command after the wake word."""

    manner: Manner
    held: bool = False  # by a lone wake word
    dictating: bool = False
    spoken: bool = False


class Found(NamedTuple):
    verdict: Verdict
    readings: list[Reading]
    heard: str
    rest: str  # of the utterance
    named: bool = False  # it followed the wake word
    amends: bool = False  # it takes the place of the last step
    transcript: str = ""  # it is found in this, and not in the first one


def awaited_replies(state: State) -> frozenset[str]:
    roll = state.open_roll
    dice = state.open_fight or (roll and roll.dice_awaited and roll.god_goal and roll.shadow_goal)
    return frozenset(["goal"] * bool(roll and not roll.fallen) + ["dice"] * bool(dice))


def address(text: str, cast: Cast, mood: Mood) -> Found | None:
    """None for what cannot be meant for the companion. Otherwise, it may still have no reading."""
    sentence, wake_word = first_sentence(text) or text, cast.state.setup.wake_word
    woken, following = waking(sentence, wake_word), text[len(sentence) :]
    if woken:
        near = woken.how == "near"
        found = find((woken.command + following).lstrip(), cast, mood.manner, strict=near, spoken=mood.spoken)
        if near and not found.verdict.sure:  # the wake word may have run into the command: "scribed on"
            joined = find(woken.line + following, cast, mood.manner._replace(wake=wake_word), strict=True)
            found = joined if joined.verdict.sure or not found.readings else found
        best = found.verdict.options[0] if found.verdict.options else None
        if mood.dictating and best and best.doubt > _DOUBT_IN_A_MYTH and "," not in sentence:
            found = found._replace(verdict=Verdict())
        return found._replace(named=not near)
    if mood.held:
        return find(text, cast, mood.manner, strict=mood.dictating, spoken=mood.spoken)._replace(named=True)
    if mood.manner.awaited and not mood.dictating:
        return find(text, cast, mood.manner._replace(commands=False), strict=True, spoken=mood.spoken)
    return None


def _stretches(text: str, wake_word: str, spoken: bool, runs_on: Callable[[], bool]) -> Iterator[str]:
    """The places where a command may end: a sentence's end or, as Whisper is unsure of those, a spoken comma."""
    others = each_sentence(text)
    first = next(others, text)
    if spoken:
        tokens = tokenize(first)
        # One word before a comma is too little: "Roll, and tell me what you get" is talk.
        for index, token in enumerate(tokens[1 : max(0, min(30, len(tokens) - 3))], start=1):
            if token.ends_clause and not NEGATIONS & {t.word for t in tokens[index + 1 : index + 3]}:
                yield first[: tokens[index + 1].start]
    yield first
    count = 1
    for count, sentence in enumerate(others, start=2):
        if (woken := waking(sentence, wake_word)) and woken.how == "named":
            return
        first += sentence
        if count <= _MOST_SENTENCES:
            yield first
        elif not runs_on():
            return
    if count > _MOST_SENTENCES:
        yield first


def _merit(found: Found) -> tuple[bool, float]:
    """The reading that explains the most, with the least misheard. A goal runs on past a comma; a name does not."""
    best = found.verdict.options[0] if found.verdict.options else found.readings[0]
    spans = best.free_spans(("text", "rest"))
    worth = 0.001 * sum(b - a for a, b in spans) if spans else -0.5 * best.cost
    return bool(found.verdict.options), best.size - 3 * best.error + worth


def find(text: str, cast: Cast, manner: Manner, *, strict: bool = False, spoken: bool = False) -> Found:
    founds: list[Found] = []
    text = with_letters_joined(text) if manner.commands else text
    sentence = len((first_sentence(text) or text).strip())

    def runs_on() -> bool:
        return any(reading.free_spans(("text", "rest")) for reading in founds[-1].readings[:1])

    for stretch in _stretches(text, cast.state.setup.wake_word, spoken, runs_on):
        # Written stops are seldom wrong, so there is no guessing beyond a sentence that is plain either way.
        exact = founds and founds[0].verdict.sure and _is_exact(founds[0].readings[0])
        talk = founds and not (manner.commands or founds[0].readings)
        readings = read(stretch, cast, manner, by_sound=spoken or not (exact or talk))
        if len(stretch.strip()) > sentence:
            readings = [reading for reading in readings if _may_run_over(reading, sentence)]
        if not manner.commands:
            readings = [reading for reading in readings if _is_true_reply(reading, stretch, cast.state)]
        founds.append(Found(judge(readings, strict=strict), readings, stretch.strip(), text[len(stretch) :]))
    whole = next(found for found in founds if len(found.heard) >= sentence)
    # A clause is cut off as other people's talk only if what comes before it is clear, and the whole is no command.
    clauses_count = not (
        whole.readings and whole.readings[0].size > max(_size(f) for f in founds[: founds.index(whole)] or [whole]) + 6
    )
    fitting = [f for f in founds if f.readings and (len(f.heard) >= sentence or (f.verdict.sure and clauses_count))]
    return max(fitting, key=_merit) if fitting else whole


def keeps_names(earlier: Reading | None, amended: Found) -> bool:
    """A further line may add a price or a place, but is not run on to the end of a name."""

    def names(reading: Reading | None) -> set[str]:
        return {taken.fill.said for taken in reading.taken if taken.slot in ("name", "proper")} if reading else set()

    return names(earlier) <= names(amended.verdict.options[0])


def _is_exact(reading: Reading) -> bool:
    return not reading.error and not reading.lacks_kind


def _may_run_over(reading: Reading, sentence: int) -> bool:
    """A command may take in the next sentence, but "Who wants tea?" is no remark about what was just bought."""
    return not any(t.label == "about" and t.fill.free and t.fill.free[0] >= sentence for t in reading.taken)


def _size(found: Found) -> int:
    return found.readings[0].size if found.readings else 0


def _is_true_reply(reading: Reading, text: str, state: State) -> bool:
    """Without the wake word, what only looks like a reply is table talk, and gets no answer at all."""
    meaning, roll, asking = reading.meaning, state.open_roll, text.rstrip().endswith("?")
    if isinstance(meaning, c.StateGoals) and roll:
        if _OATH.match(text.partition(" wants ")[0] + " wants"):
            return False
        if asking and len((meaning.god_goal or meaning.shadow_goal or "").split()) < 3:
            return False
        # A player may want tea, so a player's name gives a first goal but does not replace one.
        by_player = name_key(text).startswith(name_key(state.gods[roll.god].player or "\0") + "want")
        return not (by_player and roll.god_goal)
    if isinstance(meaning, c.Throw) and not asking:
        if fight := state.open_fight:
            return len(meaning.dice) == len(fight.dice_needed) and all(1 <= face <= 12 for face in meaning.dice)
        counted = roll is not None and len(meaning.dice) in (0, 2, len(roll.dice_awaited))
        return counted and all(1 <= face <= state.setup.die for face in meaning.dice)
    return not asking
