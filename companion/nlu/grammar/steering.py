"""Tells the speech model what to listen for: where the plain forms begin, and the rivals of a slot."""

from collections.abc import Iterator
from functools import lru_cache

from companion.nlu.context import Context
from companion.nlu.frames import Parse
from companion.nlu.grammar.alternatives import alternatives
from companion.nlu.grammar.lattice import Lattice, Place
from companion.nlu.grammar.notation import grammar
from companion.nlu.grammar.parser import phrases_for
from companion.nlu.lexicon.names import Lexicon

_HOLDS = ("number", "kind", "award", "god", "meddler", "thing")
_FREE_LABELS = ("name", "about", "text", "noun", "god_goal", "shadow_goal", "opening", "letters", "why", "old")
_lattice = lru_cache(maxsize=1)(Lattice)


def starts(context: Context, *, called: bool) -> list[Place]:
    """Returns the start of the awaited replies and, if the wake word may have been said, of the commands."""

    def start(*, commands: bool, wake_word: str = "") -> Place:
        patterns = tuple(pattern for phrase in phrases_for(context, called=commands) for pattern in phrase.say)
        return _lattice(context.lexicon).start(patterns, grammar().before if commands else "", wake_word)

    places = [start(commands=True, wake_word=context.wake_word)] if called else []
    if context.needs_no_call:
        places.append(start(commands=True))
    elif context.awaited and not context.dictating:
        places.append(start(commands=False))
    return places


def rivals_of(parse: Parse, utterance: str, lexicon: Lexicon) -> Iterator[str]:
    """Yields the utterance with one known name or number at a time changed for one that sounds like it."""
    before = len(parse.text) - len(utterance)
    frames = parse.frames if parse.text.endswith(utterance) else ()
    slots = (slot for frame in frames for slot in frame.shifted(-before).slots if slot.start >= 0)
    named = []
    for slot in (slot for slot in slots if slot.label not in _FREE_LABELS):
        is_digits = slot.words.isdecimal()
        holds = "number" if is_digits else next((each for each in _HOLDS if lexicon.exactly(each, slot.words)), "")
        holds = holds or {"who": "god", "meddler": "meddler"}.get(slot.label, "")
        named += [(slot, lexicon.names(holds))] if holds else []
    return alternatives(utterance, named)
