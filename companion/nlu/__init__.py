"""Natural-language understanding: from what a person says to the orders that it means.

``parse`` finds an utterance's moves, as frames of words. ``resolve`` turns one frame into orders, and is called just
before that move is made, so that a later move in the same breath can speak of what an earlier one made.
"""

from companion.nlu.context import ANSWERS, Context, Earlier, awaited_replies
from companion.nlu.dictation import read_in_a_passage, read_outside_a_passage
from companion.nlu.frames import DICTATE, Frame, Parse
from companion.nlu.grammar.card import nearest_phrase, phrase_card
from companion.nlu.grammar.notation import is_filler
from companion.nlu.grammar.prompts import names_for, prompt_for
from companion.nlu.grammar.steering import rivals_of, starts
from companion.nlu.lexicon.names import Lexicon
from companion.nlu.lexicon.obscenities import is_obscene
from companion.nlu.lexicon.respelling import names_like, respell
from companion.nlu.parsing import begins_in_mid_sentence
from companion.nlu.resolve import resolve, resolve_answer
from companion.nlu.resolve.meanings import Lacking, Problem
from companion.nlu.resolve.passages import guesses_its_teller, retold
from companion.nlu.stories import facts_of
from companion.nlu.tagger import fetch_reader
from companion.nlu.wake import calls_by_name, clause_starts, unlikeness, wake_words_in, waking
from companion.policy import policy
from companion.requests import LORE_TOPICS, Ask
from companion.store.snapshot import Snapshot

__all__ = [
    "ANSWERS",
    "DICTATE",
    "Context",
    "Earlier",
    "Frame",
    "Lacking",
    "Lexicon",
    "Parse",
    "Problem",
    "awaited_replies",
    "begins_in_mid_sentence",
    "calls_by_name",
    "clause_starts",
    "facts_of",
    "fetch_reader",
    "guesses_its_teller",
    "is_filler",
    "is_obscene",
    "names_for",
    "names_like",
    "nearest_phrase",
    "parse",
    "phrase_card",
    "prompt_for",
    "question_in",
    "resolve",
    "resolve_answer",
    "respell",
    "retold",
    "rivals_of",
    "starts",
    "unlikeness",
    "wake_words_in",
    "waking",
]  # fmt: skip


def parse(utterance: str, context: Context) -> Parse:
    """Returns the moves in an utterance, and any words for the open passage. Talk gives no frames.

    It changes nothing, and is safe on any thread. While the companion is told not to listen, only a call to listen
    again or to forget, and the answer to a question about that, are heeded.
    """
    found = (read_in_a_passage if context.dictating else read_outside_a_passage)(utterance, context)
    if context.listening or context.medium == "typed":
        return found
    heeded = tuple(frame for frame in found.frames if frame.is_heeded_when_not_listening)
    return found._replace(frames=heeded, called=found.called and bool(heeded), unfinished=False, replaces=False)


def question_in(query: str, snapshot: Snapshot) -> Ask | None:
    """Returns the question to the lore that a typed query is, if it is one."""
    context = Context(Lexicon(snapshot), "typed")
    frames = [frame for frame in parse(query, context).frames if frame.intent == "ask"]
    meant = resolve(frames[0], context) if frames and frames[0].probability >= policy().act["ask"] else None
    return (
        meant[0] if isinstance(meant, tuple) and isinstance(meant[0], Ask) and meant[0].topic in LORE_TOPICS else None
    )
