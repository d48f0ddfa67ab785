"""A question that the companion has asked, and what its answer turns into."""

from typing import NamedTuple

from msgspec.structs import replace

from companion.language.orders.filled import Answer, Chosen, Meaning, Problem, Several
from companion.language.readings import Reading
from companion.language.requests import Order
from companion.language.verdict import Verdict
from companion.rules import commands as c
from companion.rules.decide import Question
from companion.rules.wording import listed

PATIENCE = 15.0  # seconds
_READ_WITHIN = 1.0
DROPPED = Problem("Dropped: nothing has changed.")


class Asked(NamedTuple):
    """Either the engine's question about ``commands``, or one between ``readings``."""

    text: str
    at: float
    question: Question | None = None
    commands: tuple[c.Command, ...] = ()
    readings: tuple[Reading, ...] = ()
    about: "Asked | None" = None  # the question whose answer was unclear
    confirm: Order | None = None  # what a plain "yes" carries out

    @property
    def awaited(self) -> frozenset[str]:
        if not self.question:
            return frozenset({"choice"})
        return frozenset({self.question.wants, *["choice"] * (self.question.wants == "name")})

    def is_overtaken(self, verdict: Verdict, spoken_at: float) -> bool:
        """By another move, spoken before the question could be read. It might end the turn that the first is for."""
        if not (self.readings and verdict.options) or spoken_at > self.at + _READ_WITHIN:
            return False
        later = verdict.options[0]
        return isinstance(later.meaning, c.Command) and later.phrase.does != self.readings[0].phrase.does

    def reading_chosen(self, choice: Chosen) -> Reading | None:
        option = 1 if choice.option < 0 and len(self.readings) == 1 else choice.option
        return self.readings[option - 1] if 1 <= option <= len(self.readings) else None

    def answered(self, answer: Answer | Chosen) -> Meaning:
        if self.confirm:
            return self.confirm if answer == Chosen(-1) else DROPPED
        if not self.question:
            reading = self.reading_chosen(answer) if isinstance(answer, Chosen) else None
            return reading.meaning if reading else DROPPED
        command, wants = self.commands[0], self.question.wants
        if isinstance(answer, Chosen):
            return Several((replace(command, same_name=True), *self.commands[1:])) if answer.option < 0 else DROPPED
        if wants == "name" and isinstance(command, c.Create):
            names = tuple(str(answer.value) if name.lower() in self.text.lower() else name for name in command.names)
            return Several((replace(command, names=names), *self.commands[1:]))
        return Several((replace(command, **{str(wants): answer.value}), *self.commands[1:]))


def between_readings(readings: tuple[Reading, ...], at: float, about: Asked | None) -> Asked:
    if len(readings) == 1:
        return Asked(f'Did you mean "{readings[0].said}"? Say "yes" or "no".', at, readings=readings, about=about)
    options = (f'{ordinal}, "{r.said}"' for ordinal, r in zip(("first", "second", "third"), readings, strict=False))
    return Asked(f"Which did you mean: {listed(options, 'or')}?", at, readings=readings, about=about)
