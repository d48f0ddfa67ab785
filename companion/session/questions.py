"""A question that the companion has asked, and what its answer turns into."""

from typing import NamedTuple

from msgspec.structs import replace

from companion.language.card import nearest_phrase
from companion.language.cast import Cast
from companion.language.free import parse
from companion.language.orders import completed
from companion.language.orders.filled import Answer, Chosen, Lacking, Meaning, Problem, Several
from companion.language.readings import Manner, Reading
from companion.replies.proposals import proposal
from companion.requests import Order
from companion.rules import commands as c
from companion.rules.decide import Question
from companion.rules.wording import capital, listed
from companion.store.snapshot import Snapshot

DROPPED = Problem("Dropped: nothing has changed.")
_LIKELY = 0.7  # as a negative log probability
_NO_ORDERS = {
    "question": "That sounded like a question that I cannot answer",
    "supposing": "That sounded like thinking aloud",
    "negation": "That was a thing not to do",
    "withdrawn": "That was taken back",
}


class Asked(NamedTuple):
    """The engine's question about ``commands``, one between ``readings``, or one that asks to ``confirm``."""

    text: str
    at: float
    question: Question | None = None
    commands: tuple[c.Command, ...] = ()
    readings: tuple[Reading, ...] = ()
    about: "Asked | None" = None  # the question whose answer was unclear
    confirm: Order | None = None  # what a plain "yes" carries out
    lacking: Lacking | None = None  # a move that the answer completes

    @property
    def awaited(self) -> frozenset[str]:
        """An answer that was unclear can be given again."""
        if self.lacking:
            return frozenset({self.lacking.wants, "choice"})
        if self.question:
            return frozenset({self.question.wants, *(["choice"] if self.question.wants == "name" else [])})
        numbered = len(self.readings) > 1 and not _are_brief(self.readings)
        own = frozenset({"choice", "option"} if numbered else {"choice"})
        return own | self.about.awaited if self.about else own

    def reading_chosen(self, choice: Chosen) -> Reading | None:
        option = 1 if choice.option < 0 and len(self.readings) == 1 else choice.option
        return self.readings[option - 1] if 1 <= option <= len(self.readings) else None

    def answered(self, answer: Answer | Chosen, snapshot: Snapshot) -> Meaning:
        if self.lacking:
            return _completed(self.lacking, answer, snapshot)
        if self.confirm:
            return self.confirm if answer == Chosen(-1) else DROPPED
        if not self.question:
            reading = self.reading_chosen(answer) if isinstance(answer, Chosen) else None
            meant = answer if isinstance(answer, Answer) else reading.meaning if reading else DROPPED
            return self.about.answered(meant, snapshot) if self.about and isinstance(meant, Answer | Chosen) else meant
        command, wants = self.commands[0], self.question.wants
        if isinstance(answer, Chosen):
            agreed = answer.option < 0 and wants == "name"
            return Several((replace(command, same_name=True), *self.commands[1:])) if agreed else DROPPED
        if wants == "name" and isinstance(command, c.Create):
            names = tuple(str(answer.value) if name.lower() in self.text.lower() else name for name in command.names)
            return Several((replace(command, names=names), *self.commands[1:]))
        return Several((replace(command, **{str(wants): answer.value}), *self.commands[1:]))


def _completed(lacking: Lacking, answer: Answer | Chosen, snapshot: Snapshot) -> Meaning:
    if isinstance(answer, Answer):
        return completed(lacking, answer.value, snapshot) or DROPPED
    if answer.option >= 0:
        return DROPPED
    return lacking if lacking.offer is None else completed(lacking, lacking.offer, snapshot) or DROPPED


def _are_brief(readings: tuple[Reading, ...]) -> bool:
    """Such a reply is quicker said again than picked by its number, which could be taken for it."""
    return all(isinstance(reading.meaning, Answer | Chosen | c.Throw) and reading.phrase.reply for reading in readings)


def begun(words: str, cast: Cast, manner: Manner) -> tuple[Reading, ...]:
    """The move that a line which was not understood most likely began. To ask for the rest of it costs nothing."""
    best = parse(words, cast, manner).readings[:1]
    return tuple(reading for reading in best if isinstance(reading.meaning, Lacking) and reading.cost < _LIKELY)


def not_understood(words: str, cast: Cast) -> str:
    """The reply to a line that was for the companion, and is no move."""
    if why := _NO_ORDERS.get(parse(words, cast, Manner()).why):
        return f"{why}, so nothing has changed."
    near = nearest_phrase(words, cast.state)
    return f'Not understood: "{words.rstrip(".")}".' + (f' The nearest phrase is "{near}".' if near else "")


def between_readings(readings: tuple[Reading, ...], at: float, about: Asked | None, snapshot: Snapshot) -> Asked | None:
    """``about`` is the question that is open, which stays so if these may be answers to it.

    Only what can be put in plain words is offered, which may be nothing.
    """
    if readings and isinstance(lacking := readings[0].meaning, Lacking):
        return Asked(lacking.text, at, lacking=lacking)
    worded = {proposal(snapshot, reading): reading for reading in reversed(readings)}
    said = [words for reading in readings for words, its in worded.items() if words and its is reading]
    if not said:
        return None
    readings = tuple(worded[words] for words in said)
    if _are_brief(readings):
        text = f"{capital(listed(said, 'or'))}?"
    elif len(readings) == 1:
        text = f'Did you mean "{said[0]}"?'
    else:
        options = (f'{nth}, "{words}"' for nth, words in zip(("first", "second", "third"), said, strict=False))
        text = f"Which did you mean: {listed(options, 'or')}?"
    answering = any(isinstance(reading.meaning, Answer | Chosen) for reading in readings)
    return Asked(text, at, readings=readings, about=(about.about or about) if about and answering else None)
