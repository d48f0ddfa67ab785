"""Every way to read one line as one phrase, best first."""

import re
from collections.abc import Collection, Iterable, Iterator
from types import MappingProxyType
from typing import NamedTuple

from companion.english.numbers import is_number
from companion.english.phonetics import code
from companion.english.tokens import tokenize, words_of
from companion.language.candidates import Features
from companion.language.cast import Cast, fixed_names
from companion.language.grammar import Phrase, grammar, keywords, tree
from companion.language.lines import NEGATIONS, Line, Sounded, Spelt
from companion.language.matching import Path, Taken, finish, walk
from companion.language.orders import mean
from companion.language.orders.filled import Filled, Lacking, Meaning
from companion.rules.commands import Create
from companion.rules.state import State

LONGEST_BY_SOUND = 60  # words
_TAKEN_BACK_WORDS = 9
_APOLOGIES = frozenset({"oops", "whoops", "sorry", "wait", "no", "yes", "yeah"})
_OUT_OF_PLACE = 1.0
_KINDLESS = 2.0  # where things cost points, a creation with no kind is most likely one whose kind was misheard
_CATCH_ALLS = ("create_freely", "record")  # any other reading of the same words goes first
_JOINTS = frozenset({"in", "on", "at", "for", "four", "from", "among", "points", "point", "called", "here", "shadow"})

_BEFORE_A_NAME = re.compile(r"(?i)\ban? (\w+) (?:called|named)\b")
_TAKEN_BACK = re.compile(
    r"(?i)(,|\bno|\bwait|\bactually) (never ?mind|don['’]t|(cancel|scratch) that|actually,? no)\W*$"
)
_FORBIDDING = re.compile(r"(?i)\b(\w+n['’]t|dont|(do|does|will|should|must|is|are) not|never)(?= \w)")


class Reading(NamedTuple):
    meaning: Meaning
    phrase: Phrase
    cost: float
    error: float  # how much had to be misheard
    size: int  # how much sound the grammar and known names account for
    taken: tuple[Taken, ...]
    lacks_kind: bool = False
    values: tuple[tuple[str, int | str], ...] = ()  # of its slots and tags
    signs: Features = MappingProxyType({})  # the doubts of whatever read it

    @property
    def said(self) -> str:
        """The line as it would be written had it been heard right."""
        text = " ".join(taken.fill.said + ("," if taken.fill.comma else "") for taken in self.taken).rstrip(",")
        for clitic in ("s", "d", "ll", "m", "t", "ve"):
            text = f"{text} ".replace(f" {clitic} ", f"'{clitic} ").strip()
        return text

    @property
    def letters(self) -> str:
        """Of a name that is spelt, as they were said."""
        return next((taken.fill.said for taken in self.taken if taken.label == "letters"), "")

    def free_spans(self, slots: Collection[str]) -> list[tuple[int, int]]:
        return [taken.fill.free for taken in self.taken if taken.fill.free and taken.slot in slots]


class Manner(NamedTuple):
    """How a line is to be read."""

    commands: bool = True  # false: only the awaited replies
    awaited: frozenset[str] = frozenset()
    at_once: bool = True
    wake: str = ""  # a wake word that is still at the head of the line
    typed: bool = False
    looseness: float = 0.4
    speaker: int | None = None  # the god that "I" means, whoever's go it is


def belongs(phrase: Phrase, state: State) -> bool:
    roll = state.open_roll
    return bool(
        {
            "": True,
            "passage": state.open_passage,
            "roll": roll,
            "dice": state.open_fight or (roll and roll.dice_awaited and roll.god_goal and roll.shadow_goal),
            "vote": state.vote,
        }[phrase.when]
    )


def phrases_for(manner: Manner) -> Iterator[Phrase]:
    for phrase in grammar().phrases:
        awaited = phrase.reply in manner.awaited and (manner.at_once or manner.commands or not phrase.at_once)
        if awaited or (manner.commands and phrase.to and not phrase.at_once):
            yield phrase


def _patterns(phrase: Phrase, line: Line) -> Iterable[str]:
    """Most cannot match a line as it is spelt, and need not be walked."""
    if not isinstance(line, Spelt):
        return phrase.say
    written = frozenset(line.words)
    return (each for each in phrase.say + phrase.spelt if not any(map(written.isdisjoint, keywords(each))))


def _read(line: Line, cast: Cast, manner: Manner) -> list[Reading]:
    start, state = [Path()], cast.state
    for word in words_of(manner.wake):
        start = walk(word, line, start)
    start = [path._replace(taken=()) for path in start]
    if manner.commands:
        start = walk(tree(grammar().before), line, start)
    found = []
    for phrase in phrases_for(manner):
        for pattern in _patterns(phrase, line):
            paths = walk(tree(pattern), line, start)
            closed = [path for path in paths if path.taken and path.taken[-1].slot != "text"]
            for path in finish(line, paths + (closed and walk(tree(grammar().after), line, closed))):
                if meaning := mean(phrase.does, Filled(path.values, cast.snapshot, manner.speaker)):
                    cost = path.cost + _OUT_OF_PLACE * (path.error > 0 and not belongs(phrase, state))
                    kindless = _lacks_kind(meaning, state)
                    cost += _KINDLESS * (kindless or 0.1 * (phrase.does in _CATCH_ALLS))
                    size = sum(len(code(taken.fill.said)) for taken in path.taken if not taken.fill.free)
                    found.append(Reading(meaning, phrase, cost, path.error, size, path.taken, kindless, path.values))
    return found


def _lacks_kind(meaning: Meaning, state: State) -> bool:
    if isinstance(meaning, Lacking):
        return meaning.does == "create_freely" and state.setup.has_points
    paid = isinstance(meaning, Create) and state.setup.has_points and meaning.maker.role in ("god", "deity")
    return paid and isinstance(meaning, Create) and meaning.kind is None


def _ranked(readings: list[Reading]) -> list[Reading]:
    distinct: dict[Meaning, Reading] = {}
    for reading in sorted(readings, key=lambda reading: reading.cost):
        distinct.setdefault(reading.meaning, reading)
    return list(distinct.values())


def _may_hide_grammar(reading: Reading) -> bool:
    """Free text takes anything, so a misheard price, place or second goal can hide in it."""
    for taken in reading.taken:
        words = words_of(taken.fill.said) if taken.fill.free else ()
        if taken.slot in ("name", "proper") and len(words) > 1 and any(w in _JOINTS or is_number(w) for w in words):
            return True
        if taken.label in ("god_goal", "shadow_goal") and {"shadow", "shadows", "god", "gods"} & set(words):
            return True
    return reading.lacks_kind


def _is_bent(reading: Reading, text: str) -> bool:
    """Sound excuses a mishearing. It may not lose a "don't", change a clear kind, or make any verb "creates"."""
    words = [taken.fill for taken in reading.taken if not taken.slot]
    if reading.phrase.does == "create_freely" and any(w.error >= 2 and not w.said.startswith("creat") for w in words):
        return True
    if any(taken.label == "about" for taken in reading.taken) and words[-1].said == "that" and words[-1].error >= 1:
        return True
    written = _BEFORE_A_NAME.search(text)
    kinds = {name.value for name in fixed_names("kind").spelt(written[1].lower())} if written else set()
    if kinds and any(taken.slot == "kind" and taken.fill.value not in kinds for taken in reading.taken):
        return True
    free = reading.free_spans(("name", "proper", "text", "rest"))
    lost = any(not any(a <= found.start() < b for a, b in free) for found in _FORBIDDING.finditer(text))
    return lost and not any(word.said in NEGATIONS or word.said == "hasn" for word in words)


def _corrected(text: str, cast: Cast, manner: Manner, whole: list[Reading]) -> list[Reading]:
    """Drops what the speaker took back: "three, no, four points"."""
    tokens = tokenize(text)
    words = [token.word for token in tokens]
    dictated = whole and whole[0].free_spans(("text", "rest"))
    if (
        manner.commands
        and not dictated
        and (back := _TAKEN_BACK.search(text))
        and _is_a_command(text[: back.start()], cast)
    ):
        return _as_spelt("never mind", cast, manner)
    if manner.commands and not whole and len(tokens) > 1 and words[0] in _APOLOGIES and tokens[0].ends_clause:
        return read(text[tokens[1].start :], cast, manner, by_sound=False) or whole
    for size in range(2, min(6, len(words) // 2)):  # a false start, said again
        again = words[:size] == words[size : 2 * size] and not any(map(is_number, words[:size]))
        if again and (readings := _as_spelt(text[tokens[size].start :], cast, manner)):
            return readings
    markers = [marker.split() for marker in grammar().corrections]
    for at in range(1, len(tokens)):
        after = next((at + len(m) for m in markers if words[at : at + len(m)] == m), len(tokens))
        if after >= len(tokens):
            continue
        set_off = after - at > 1 or (tokens[at - 1].ends_clause and tokens[after - 1].ends_clause)
        if whole and (
            any(a <= tokens[at].start < b for a, b in whole[0].free_spans(("text", "rest")))
            or not (set_off or (is_number(words[at - 1]) and is_number(words[after])))
        ):
            continue
        tail = text[tokens[after].start :]
        afresh = at <= _TAKEN_BACK_WORDS or _is_a_command(text[: tokens[at].start], cast)
        anew = _as_spelt(tail, cast, manner) if afresh else []
        if anew and any(taken.slot == "god" for taken in anew[0].taken) and not anew[0].lacks_kind:
            return anew
        for keep in (*range(at - 1, max(at - _TAKEN_BACK_WORDS, 0), -1), *[0] * afresh):
            head = text[: tokens[keep].start]
            readings = _as_spelt(head + tail, cast, manner)
            spans = readings[0].free_spans(("name", "proper", "text")) if readings else []
            if readings and not any(
                a < len(head) < b or (a == len(head) and is_number(words[after])) for a, b in spans
            ):
                return readings
        # The new word may replace one from further back: "three for the myth, no, four".
        for old in reversed(range(at)):
            if is_number(words[old]) == is_number(words[after]) and len(tokens) - after <= 2:
                mended = text[: tokens[old].start] + text[tokens[after].start : tokens[after].end]
                if readings := _as_spelt(mended + text[tokens[old].end : tokens[at - 1].end], cast, manner):
                    return readings
        break
    return whole


def _is_a_command(text: str, cast: Cast) -> bool:
    return bool(_as_spelt(re.sub(r"(?i)(\W+(no|wait|sorry))+\W*$", "", text), cast, Manner()))


def _without_slip(text: str) -> str:
    """A number taken back at once goes first, so that the rest can still be matched by sound: "three, no, four"."""
    tokens = tokenize(text) if len(text) <= 10 * LONGEST_BY_SOUND else []
    words = [token.word for token in tokens]
    for at in range(len(words) - 2):
        alone = is_number(words[at]) and not (at and is_number(words[at - 1]))
        if alone and words[at + 1] in grammar().corrections and is_number(words[at + 2]):
            return text[: tokens[at].start] + text[tokens[at + 2].start :]
    return text


def _as_spelt(text: str, cast: Cast, manner: Manner) -> list[Reading]:
    def work() -> list[Reading]:
        return _ranked(_read(Spelt(text, cast, typed=manner.typed), cast, manner))

    return cast.remembered((text, manner), work)


def read(text: str, cast: Cast, manner: Manner, *, by_sound: bool = True) -> list[Reading]:
    manner = manner._replace(at_once=manner.at_once or manner.commands)  # it makes no difference to commands
    return list(cast.remembered((text, manner, by_sound), lambda: _read_anew(text, cast, manner, by_sound)))


def _read_anew(text: str, cast: Cast, manner: Manner, by_sound: bool) -> list[Reading]:
    if (mended := _without_slip(text)) != text:
        readings = read(mended, cast, manner, by_sound=by_sound)
        if readings and not readings[0].free_spans(("text", "rest")):
            return readings
    whole = _as_spelt(text, cast, manner)
    short = len(text.split()) <= LONGEST_BY_SOUND and len(text) <= 10 * LONGEST_BY_SOUND
    readings = _corrected(text, cast, manner, whole) if short else whole
    if readings is not whole:
        return [reading._replace(signs={"repaired": 1}) for reading in readings]
    if not by_sound or not short:
        return readings
    if readings and not _may_hide_grammar(readings[0]):
        return readings
    heard = _read(Sounded(text, cast, manner.looseness, typed=manner.typed), cast, manner)
    return _ranked(readings + [reading for reading in heard if not _is_bent(reading, text)])
