"""Where a command at the head of a line may end, with the readings of each such stretch."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.english.spelling import with_letters_joined
from companion.english.tokens import each_sentence, first_sentence, tokenize
from companion.language.cast import Cast
from companion.language.readings import Manner, Reading, read
from companion.language.wake import calls_by_name, waking
from companion.requests import Forget, ForgetName

_MOST_SENTENCES = 3  # unless free text runs on
_MOST_CLAUSES = 30  # words, within which a comma may end a command
_SHORT = 30  # letters
_LEAST_TALK = 3  # words after such a comma


class Stretch(NamedTuple):
    text: str
    rest: str
    readings: list[Reading]
    holds: bool = False  # the rest is a command too

    @property
    def merit(self) -> float:
        """The most explained with the least misheard. Free text runs on past a stop; a name does not."""
        best = self.readings[0]
        spans = best.free_spans(("text", "rest"))
        return best.size - 3 * best.error + (0.001 * sum(b - a for a, b in spans) if spans else -0.5 * best.cost)


def by_sentences(text: str, cast: Cast, manner: Manner, *, by_sound: bool) -> Stretch:
    """The best run of whole sentences, up to the next call. With no reading at all, the first sentence."""
    text = with_letters_joined(text) if manner.commands else text
    first, found = len((first_sentence(text) or text).strip()), list[Stretch]()
    for count, head in enumerate(runs(text, cast), start=1):
        last = found[-1].readings[:1] if found else []
        if count > _MOST_SENTENCES:
            if not any(reading.free_spans(("text", "rest")) for reading in last):
                break
            head = max(runs(text, cast), key=len)
        readings = [each for each in read(head, cast, manner, by_sound=by_sound) if _may_run_over(each, first)]
        found.append(Stretch(head.strip(), text[len(head) :], readings))
        if count > _MOST_SENTENCES:
            break
        # Written stops are seldom wrong, so there is no guessing beyond a sentence that is plain either way.
        opening = found[0].readings[:1]
        by_sound &= any(each.error or each.lacks_kind for each in opening) if opening else manner.commands
    return max((each for each in found if each.readings), key=lambda each: each.merit, default=found[0])


def by_clauses(text: str, cast: Cast, manner: Manner) -> Iterator[Stretch]:
    """Exact readings that end at a comma, which a speech model may write where one speaker gave way to another."""
    tokens = tokenize(first_sentence(text := with_letters_joined(text)))
    for index in range(1, min(_MOST_CLAUSES, len(tokens) - _LEAST_TALK)):
        head = text[: tokens[index + 1].start]
        if tokens[index].ends_clause and (readings := read(head, cast, manner, by_sound=False)):
            yield Stretch(head.strip(), text[len(head) :], readings[:1])


def runs(text: str, cast: Cast) -> Iterator[str]:
    """The first sentence, the first two, and so on."""
    sentences = each_sentence(text)
    yield (head := next(sentences, text))
    for sentence in sentences:
        if calls_by_name(sentence, cast.state.setup.wake_word) or _is_forget(sentence, cast):
            return
        yield (head := head + sentence)


def forget_in(text: str, cast: Cast) -> str:
    """The first sentence that says "forget that", with or without the wake word. Empty if there is none."""
    for sentence in each_sentence(text):
        woken = waking(sentence, cast.state.setup.wake_word)
        if _is_forget(woken.command if woken else sentence, cast):
            return sentence
    return ""


def _is_forget(sentence: str, cast: Cast) -> bool:
    """It must never become part of the words that it is meant to erase."""
    exact = read(sentence, cast, Manner(), by_sound=False) if len(sentence) <= _SHORT else []
    return any(isinstance(reading.meaning, Forget | ForgetName) for reading in exact)


def _may_run_over(reading: Reading, sentence: int) -> bool:
    """A command may take in the next sentence, but "Who wants tea?" is no remark about what was just bought."""
    return not any(t.label == "about" and t.fill.free and t.fill.free[0] >= sentence for t in reading.taken)
