"""Reads the facts out of a story: a myth, a note, a telling or a roll's winning goal."""

from collections.abc import Iterator

from companion.english.tokens import sentences, words_of
from companion.nlu.context import Context
from companion.nlu.frames import Frame, Slot
from companion.nlu.lexicon.names import Lexicon
from companion.nlu.parsing import with_shared_slots
from companion.nlu.resolve.history import facts_in
from companion.nlu.resolve.meanings import Unresolved
from companion.nlu.resolve.parties import PRONOUNS
from companion.nlu.tagger import tagger
from companion.policy import policy
from companion.rules import commands as c
from companion.rules.wording import is_plural
from companion.store.snapshot import Snapshot

_LONGEST = 6_000  # characters that are read, so that a very long passage does not hold up play
_AT_ONCE = 50  # words; about the length of the passages that the tagger was fitted on
_PARTS = ("subject", "object", "place")


def facts_of(text: str, snapshot: Snapshot) -> list[c.Fact | c.Record]:
    """Returns the facts that a story surely states, in order. Each stands alone, and may be known or illegal."""
    context, named, facts = Context(Lexicon(snapshot), "typed"), list[Slot](), list[c.Fact | c.Record]()
    for frame in with_shared_slots(list(_frames(text[:_LONGEST], context))):
        slots = [_antecedent(slot, named) for slot in frame.slots]
        named += (slot for slot in reversed(slots) if slot.label in _PARTS and _is_a_name(slot.words, context))
        kept = [slot for slot in slots if slot.label not in _PARTS or _is_a_name(slot.words, context)]
        lost = {slot.label for slot in slots} - {slot.label for slot in kept} - {"place"}
        if frame.probability >= policy().story and lost <= (
            {"subject"} if frame.variant in ("founds", "destroys") else set()
        ):
            facts += _facts(frame._replace(slots=tuple(kept)), context)
    return list(dict.fromkeys(facts))


def _frames(text: str, context: Context) -> Iterator[Frame]:
    model, passages = tagger(), [""]
    for sentence in sentences(text):
        if len(f"{passages[-1]}{sentence}".split()) > _AT_ONCE:
            passages.append("")
        passages[-1] += sentence
    for passage in passages if model else ():
        assert model
        yield from (frame for frame in model.tag(passage, "story", context.lexicon).frames if frame.intent == "history")


def _facts(frame: Frame, context: Context) -> list[c.Fact | c.Record]:
    if frame.variant in ("rules", "capital") and not frame.has("object", "place", "ended"):
        return []  # at the table the place last spoken of is meant, which a story gives no reason to think
    try:
        facts = [fact for fact in facts_in(frame, context) if not isinstance(fact, c.Tell)]
    except Unresolved:
        return []
    return list(facts)


def _is_a_name(words: str, context: Context) -> bool:
    """A story's "the old king" or "the villagers" makes no entry."""
    is_known = any(not name.is_alias for name in context.lexicon.exactly("thing", words))
    has_a_capital = any(word[0].isupper() for word in words.removeprefix("The ").split())
    return is_known or (has_a_capital and words_of(words)[0] not in (*PRONOUNS, "i", "my", "a", "some"))


def _antecedent(slot: Slot, named: list[Slot]) -> Slot:
    """A pronoun stands for the last name that fits it, and a short name for the whole one that came before."""
    said = words_of(slot.words)
    if slot.label not in _PARTS or not said:
        return slot
    for earlier in reversed(named):
        many = is_plural(earlier.words)
        fits = {
            **dict.fromkeys(("he", "she", "him", "her"), earlier.label != "place" and not many),
            **dict.fromkeys(("they", "them"), many),
            **dict.fromkeys(("it", "there"), earlier.label != "subject" and not many),
        }
        if fits.get(said[0], set(said) < set(words_of(earlier.words)) and not slot.words.islower()) and len(said) == 1:
            return Slot(slot.label, earlier.words)
    return slot
