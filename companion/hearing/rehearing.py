"""The careful model's version of words that will be kept: a passage, a goal or a new name."""

from companion.english.tokens import words_of
from companion.hearing.known_names import with_known_names
from companion.language.candidates import TALK, Candidate
from companion.language.moves import Moves
from companion.language.orders.naming import tidy
from companion.language.prompts import names_for
from companion.language.readings import Reading
from companion.language.respelling import names_like, respell
from companion.language.wake import waking
from companion.speech.recognizer import Recognition

_EARLIER_WORDS = 40  # of the passage, which prime the model
_LEAST_KEPT = 0.7  # the share of its length that a better text has, or it has dropped something


def free_words(reading: Reading) -> list[str]:
    """Its new names and goals, as they were heard."""
    kept = (taken for taken in reading.taken if taken.slot in ("name", "proper") or taken.label.endswith("_goal"))
    return [taken.fill.said for taken in kept] if reading.phrase.does in ("create", "create_freely", "goals") else []


def reheard_command(heard: Recognition, grammar: Moves, said: str, command: Candidate) -> dict[str, str]:
    """For each of its free words, the new version. Nothing, unless the line still does the same."""
    old = free_words(command.meaning.reading)
    opening = command.head.partition(f" {old[0]}")[0]
    rest = heard.prompted(", ".join(names_for(grammar.state, dictating=False)) + ".").transcribe(
        f"{said} {opening}".strip()
    )
    for again in grammar.parse(f"{opening} {rest}", by_sound=False):
        new = free_words(again.meaning.reading) if again.meaning else []
        if again.sense == command.sense and len(new) == len(old):
            if again.intent == "goals":
                return {a: respell(b, grammar.cast) for a, b in zip(old, new, strict=True) if _is_full(a, b)}
            return dict(zip(map(tidy, old), map(tidy, new), strict=True))
    return {}


def reheard_passage(heard: Recognition, grammar: Moves, draft: str) -> str:
    """The words at the head of the sound, up to any call. Empty if they are no match for the draft."""
    passage = grammar.state.open_passage
    earlier = " ".join(passage.text.split()[-_EARLIER_WORDS:]) if passage else ""
    names = list(dict.fromkeys([*names_like(draft, grammar.state), *reversed(names_for(grammar.state, True))]))[::-1]
    primed = heard.prompted(f"{', '.join(names)}. {earlier}".strip())
    rest, told = with_known_names(primed, primed.dictate(), names, draft, earlier), list[str]()
    while rest and (head := grammar.parse(rest, by_sound=False)[0]).intent == TALK and head.head:
        if waking(head.text, grammar.wake_word) and not waking(draft[len(" ".join(told)) :], grammar.wake_word):
            break
        told.append(head.text.strip())
        rest = head.rest
    better = " ".join(told)
    is_recited = " ".join(words_of(better)) in " ".join(words_of(earlier))  # from the prompt, where it heard little
    return better if _is_full(draft, better) and not is_recited else ""


def _is_full(old: str, new: str) -> bool:
    return len(new) + 8 > _LEAST_KEPT * len(old)
