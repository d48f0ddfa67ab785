"""The careful model's version of words that will be kept: a passage, a goal or a new name."""

from companion import nlu
from companion.english.tokens import tokenize, words_of
from companion.hearing.known_names import with_known_names
from companion.rules import commands as c
from companion.session.moves import Moves
from companion.speech.recognizer import Recognition
from companion.understand.candidates import Candidate

_EARLIER_WORDS = 40  # of the passage, which prime the model
_LEAST_KEPT = 0.7  # the share of its length that a better text has, or it has dropped something
_IMPROVED = ("name", "god_goal", "shadow_goal")


def kept_words(parse: nlu.Parse, context: nlu.Context) -> list[str]:
    """Returns the new things' names and the goals that some moves give, as the game will write them."""
    meant = (
        nlu.resolve(frame, context) for frame in parse.frames if frame.has(*_IMPROVED) and not frame.has("letters")
    )
    found: list[str] = []
    for order in (order for orders in meant if isinstance(orders, tuple) for order in orders):
        if isinstance(order, c.Create):
            found += order.names
        elif isinstance(order, c.StateGoals):
            found += filter(None, (order.god_goal, order.shadow_goal))
    return found


def dictated_words(candidate: Candidate) -> list[str]:
    """Returns the words of an utterance that go into a passage."""
    frames = candidate.meaning.frames if candidate.meaning else None
    return [candidate.text] if frames is None else [each.get("text") for each in frames if each.intent == nlu.DICTATE]


def reheard_command(heard: Recognition, grammar: Moves, command: Candidate) -> dict[str, str]:
    """Returns a new version of each of a command's kept words. There are none unless the line still does the same."""
    parse, context = command.meaning, grammar.context
    first = min(slot.start for frame in parse.frames for slot in frame.slots if slot.label in _IMPROVED)
    opening = command.text[: max(0, first - len(parse.text) + len(command.text))].strip().removesuffix(" the")
    rest = heard.prompted(", ".join(nlu.names_for(grammar.state, dictating=False)) + ".").transcribe(opening)
    old = kept_words(parse, context)
    for again in grammar.candidates(f"{opening} {rest}".strip()):
        new = kept_words(again.meaning, context) if again.meaning else []
        if again.sense == command.sense and len(new) == len(old):
            if "goals" in again.intents:
                return {a: nlu.respell(b, context.lexicon) for a, b in zip(old, new, strict=True) if _is_full(a, b)}
            return dict(zip(old, new, strict=True))
    return {}


def reheard_passage(heard: Recognition, grammar: Moves, draft: Candidate) -> dict[str, str]:
    """Returns a new version of an utterance's dictated words, unless it is no match for the draft."""
    passage, lexicon = grammar.state.open_passage, grammar.context.lexicon
    earlier = " ".join(passage.text.split()[-_EARLIER_WORDS:]) if passage else ""
    wanted = [*nlu.names_like(draft.text, grammar.state), *reversed(nlu.names_for(grammar.state, True))]
    names = list(dict.fromkeys(wanted))[::-1]
    primed = heard.prompted(f"{', '.join(names)}. {earlier}".strip())
    text = with_known_names(primed, primed.dictate(), names, draft.text, earlier)
    again = max(grammar.candidates(text), key=lambda each: (each.meaning is not None, each.probability))
    calls = [len(nlu.wake_words_in(tokenize(each.text), grammar.wake_word)) for each in (draft, again)]
    old, new = dictated_words(draft), dictated_words(again) if grammar.dictating or again.meaning else []
    if len(old) != len(new) or (calls[0] != calls[1] and not again.meaning):
        return {}
    pairs = ((a, b) for a, b in zip(old, new, strict=True) if _is_full(a, b) and not _is_recited(b, earlier))
    return {nlu.respell(a, lexicon): nlu.respell(b, lexicon) for a, b in pairs}


def _is_full(old: str, new: str) -> bool:
    return len(new) + 8 > _LEAST_KEPT * len(old)


def _is_recited(text: str, prompt: str) -> bool:
    """Where a model hears little, it writes out its prompt."""
    return " ".join(words_of(text)) in " ".join(words_of(prompt))
