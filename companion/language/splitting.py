"""Finds the full stop that was not written: between two commands, before talk, and before a call that ends a myth."""

from typing import NamedTuple

from companion.english.tokens import Token, first_sentence, tokenize, words_of
from companion.language.cast import Cast
from companion.language.grammar import grammar
from companion.language.mood import Mood
from companion.language.orders.filled import Problem
from companion.language.readings import Manner, Reading, read
from companion.language.wake import waking

_REACH = 60  # words in which a second command is looked for
_OWNERS = frozenset({"the", "a", "an", "of", "my", "his", "her", "their", "our", "its", "your", "called", "named"})
_TALK = frozenset({"you", "your", "anyone", "anybody", "somebody", "someone", "we", "me", "guys"})
_CLOSING = ("done", "listen", "forget")


class Cut(NamedTuple):
    at: int
    chained: bool = False  # a command follows that has no wake word of its own


def split(text: str, cast: Cast, mood: Mood) -> Cut | None:
    """Where the first sentence should end, if it holds more than one thing."""
    sentence = first_sentence(text)
    woken = waking(sentence, cast.state.setup.wake_word)
    if woken and woken.how == "named":
        cut = _in_a_command(woken.command, cast)
        return cut and cut._replace(at=cut.at + len(sentence) - len(woken.command))
    if mood.dictating:
        return _before_done(sentence, cast)
    if mood.held or mood.typed:
        return _in_a_command(sentence, cast)
    return _after_a_reply(sentence, cast, mood.manner._replace(commands=False)) if mood.awaited else None


def _calls(tokens: list[Token], wake_word: str) -> list[tuple[int, int]]:
    """Where the wake word stands as a name, past the first word: "the scribe" is just a scribe."""
    wake, words = list(words_of(wake_word)), [token.word for token in tokens]
    return [
        (at, at + len(wake))
        for at in range(1, len(words) - len(wake))
        if words[at : at + len(wake)] == wake and words[at - 1] not in _OWNERS
    ]


def _first_calls(text: str, wake_word: str) -> tuple[list[Token], list[tuple[int, int]]]:
    """Reads only as far as the next few, as a line of hundreds is split again at each."""
    reach = 10 * _REACH
    while True:
        calls = _calls(tokens := tokenize(text[:reach]), wake_word)
        if reach >= len(text) or (len(calls) > 3 and len(tokens) > _REACH):
            return tokens, calls
        reach *= 4


def _plainly(text: str, cast: Cast) -> Reading | None:
    return next(iter(read(text, cast, Manner(), by_sound=False)), None)


def _before_done(sentence: str, cast: Cast) -> Cut | None:
    tokens = tokenize(sentence)
    for at, after in _calls(tokens, cast.state.setup.wake_word)[-1:]:
        reading = _plainly(sentence[tokens[after].start :], cast)
        if reading and reading.phrase.does in _CLOSING:
            return Cut(tokens[at].start)
    return None


def _after_a_reply(sentence: str, cast: Cast, awaited: Manner) -> Cut | None:
    tokens = tokenize(sentence)
    for at, after in _calls(tokens, cast.state.setup.wake_word)[:1]:
        first, second = sentence[: tokens[at].start], sentence[tokens[after].start :]
        clause = next((sentence[: token.end] for token in tokens[:at] if token.ends_clause), first)  # "Five, oh no,"
        if _plainly(second, cast) and any(read(reply, cast, awaited, by_sound=False) for reply in (first, clause)):
            return Cut(tokens[at].start)
    return None


def _in_a_command(command: str, cast: Cast) -> Cut | None:
    tokens, calls = _first_calls(command, cast.state.setup.wake_word)
    for (at, after), (following, _) in zip(calls[:3], [*calls[1:], (0, 0)], strict=False):
        second = command[tokens[after].start : tokens[following].start if following else None]
        if tokens[at - 1].ends_clause or _plainly(second, cast):
            return _in_a_command(command[: tokens[at].start], cast) or Cut(tokens[at].start)
    joints = [at for at in range(2, len(tokens) - 1) if _is_joint(tokens, at)] if len(tokens) <= _REACH else []
    whole = _plainly(command, cast) if joints else None
    for at in joints:
        start = tokens[at].start
        if whole and not any(a < start < b for a, b in whole.free_spans(("name", "proper"))):
            continue
        first = _plainly(command[:start], cast)
        if not first or first.free_spans(("text", "rest")) or isinstance(first.meaning, Problem):
            continue
        ends = [tokens[later].start for later in joints if later > at + 1]
        if any(_stands_alone(_plainly(command[start:end], cast)) for end in (None, *ends[:3])):
            return Cut(start, chained=True)
        talk = any(token.word in _TALK and command[token.start].islower() for token in tokens[at:])
        if whole and talk and not first.letters and tokens[at - 1].ends_clause:
            return Cut(start)
    return None


def _is_joint(tokens: list[Token], at: int) -> bool:
    marks = {marker.split()[-1] for marker in grammar().corrections} | {"and"}
    if tokens[at - 1].word in marks or tokens[at].word in marks - {"and"}:
        return False
    return tokens[at].word in ("and", "then") or tokens[at - 1].ends_clause


def _stands_alone(reading: Reading | None) -> bool:
    """Few commands may end a name, or Rock and Roll would throw the dice."""
    if not reading or reading.lacks_kind or reading.phrase.does in ("take_go", "ask"):
        return False
    return reading.phrase.does in ("end_turn", "end_era") or any(taken.slot == "god" for taken in reading.taken)
