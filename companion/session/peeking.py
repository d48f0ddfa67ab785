"""Whether the words so far make a whole command, so that hearing knows how long a pause to wait for."""

from companion.language.numbers import is_number
from companion.language.orders.filled import Several
from companion.language.readings import Manner, belongs
from companion.language.tokens import sentences, words_of
from companion.language.wake import waking
from companion.rules import commands as c
from companion.rules.decide import Question, decide
from companion.session.addressing import find
from companion.session.table import Table
from companion.session.trailing import TALK, stops_at_wants
from companion.speech.utterances import Progress

_TALK_WORDS, _RUN_ON_WORDS = 3, 6  # after a command, before it is taken to be over
_JOINTS = frozenset({"and", "for", "in", "on", "at", "to", "with", "over", "called", "reroll", "shadow", "no"})


def _may_go_on(rest: str) -> bool:
    """What looks like other talk may be the start of a price, a place or a second die."""
    words = words_of(rest)
    joined = words[0] in _JOINTS or any(map(is_number, words[:2]))
    return joined and len(words) < _RUN_ON_WORDS and not TALK & set(words[:3])


def _is_left_behind(line: str) -> bool:
    """Whether a new sentence is well under way after one that is long enough for a command, however it was heard."""
    command, *later = sentences(line) or [""]
    rest = "".join(later)
    enough = len(words_of(command)) >= _TALK_WORDS and len(words_of(rest)) > _TALK_WORDS
    return enough and not _may_go_on(rest) and " wants" not in rest


def _may_be_the_first_die(table: Table, text: str) -> bool:
    """Two words alone are easily misheard, or written twice, and then the second die is taken without the first."""
    roll, words = table.game.snapshot.state.open_roll, words_of(text)
    few = (0 < len(words) <= 3 and sum(map(is_number, words)) < 2) or (len(words) == 4 and words[:2] == words[2:])
    return bool(few and "dice" in table.awaited() and roll and len(roll.dice_awaited) == 2)


def peek(table: Table, text: str) -> Progress:
    """Changes nothing."""
    state, parts = table.game.snapshot.state, sentences(text)
    manner = Manner(awaited=table.awaited(), at_once=False)
    wakings = [waking(part, state.setup.wake_word) for part in parts]
    woken = [(index, found) for index, found in enumerate(wakings) if found]
    if woken:
        index, last = woken[-1]
        line = last.command + "".join(parts[index + 1 :])
    elif _may_be_the_first_die(table, text):
        return "unfinished"
    elif parts and manner.awaited and not table.dictating:
        line, manner = text, manner._replace(commands=False)
    else:
        return "talk"
    found = find(line.lstrip(), table.clerk.cast, manner, spoken=True) if line.strip() else None
    if woken and not (found and found.verdict.sure) and _is_left_behind(line):
        return "overrun"
    if not found or not found.verdict.options:
        thinking = stops_at_wants(text)
        return "unfinished" if thinking or (woken and len(words_of(line)) < 20 and len(sentences(line)) < 3) else "talk"
    if found.verdict.options[0].letters and len(words_of(found.rest)) < _RUN_ON_WORDS:
        return "spelling"
    meaning = found.verdict.options[0].meaning
    first = meaning.orders[0] if isinstance(meaning, Several) else meaning
    lacking = isinstance(first, c.Create | c.Meddle) and isinstance(decide(state, first), Question)
    # The misheard end of a long command looks like talk too, but seldom starts a new sentence.
    ended = len(sentences(found.heard + " " + found.rest)) > len(sentences(found.rest)) and not lacking
    if (
        len(words_of(found.rest)) >= (_TALK_WORDS if ended else _RUN_ON_WORDS)
        and found.verdict.sure
        and not _may_go_on(found.rest)
    ):
        # What follows may be wanted too: a myth, or a goal.
        wanted = isinstance(first, c.Tell) or getattr(first, "with_myth", False) or " wants" in found.rest
        return "unfinished" if wanted else "overrun"
    if found.rest.strip() or not found.verdict.sure or found.verdict.options[0].free_spans(("text", "rest")):
        return "unfinished"
    if not belongs(found.verdict.options[0].phrase, state):
        return "unfinished"  # "Scribe, end" is written for the wake word and a pause
    if isinstance(first, c.Throw) and state.open_roll and (first.god_die is None) != (first.shadow_die is None):
        return "whole" if len(state.open_roll.dice_awaited) == 1 else "unfinished"
    return "unfinished" if lacking or text.rstrip().endswith((",", "...")) else "whole"
