"""A question that the companion has asked, and what its answer turns into."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from companion import nlu
from companion.english.numbers import ORDINALS
from companion.requests import Order
from companion.rules import commands as c
from companion.rules.decide import Question

DROPPED = nlu.Problem("Dropped: nothing has changed.")
ANSWERING = ("answer", "price", "yes", "no", "never_mind")  # the intents that mean nothing without a question


class Asked(NamedTuple):
    """One open question."""

    text: str
    at: float
    source: Literal["voice", "keyboard", "page", "post"] = "voice"
    frames: tuple[nlu.Frame, ...] = ()  # the move that it is about, if that was said, and those that wait behind it
    lacking: nlu.Lacking | None = None  # the resolver's question
    question: Question | None = None  # the engine's, about the first of ``commands``
    commands: tuple[c.Command, ...] = ()
    confirm: Order | None = None  # what a plain "yes" carries out
    about: "Asked | None" = None  # the question whose answer was unclear
    replaced: nlu.Lexicon | None = None  # the game before the last step, if the move is to take that step's place
    is_stale: bool = False  # too long has passed for speech to answer it
    passed_by: int = 0  # the moves that others have made since

    @property
    def is_a_guess(self) -> bool:
        """Whether it only asks if the frames were meant."""
        return not (self.lacking or self.question or self.confirm)

    @property
    def wants(self) -> str:
        return self.lacking.wants if self.lacking else self.question.wants if self.question else "choice"

    @property
    def awaited(self) -> frozenset[str]:
        """The replies that need no wake word while it is open. An answer that was unclear can be given again."""
        options = self.lacking.options if self.lacking else ()
        own = {self.wants, *["choice"] * bool(options or self.wants == "name"), *["option"] * (len(options) > 1)}
        return frozenset(own) | (self.about.awaited if self.about else frozenset())

    def is_answered_by(self, frame: nlu.Frame) -> bool:
        """Whether a frame answers this question. A single die answers "and the other die?"."""
        faces = len(frame.all("die", "god_die", "shadow_die"))
        return frame.intent in ANSWERING or (self.wants == "dice" and frame.intent == "dice" and faces == 1)


class Resumed(NamedTuple):
    """How play goes on after an answer: with these orders, if any, and then with these frames."""

    orders: tuple[Order, ...] = ()
    frames: tuple[nlu.Frame, ...] = ()
    asked: Asked | None = None  # the question that was answered in the end
    heard: tuple[str, str] | None = None  # a name that the answer confirmed, and the words that had been heard for it


def answered(asked: Asked, answer: nlu.Frame, context: nlu.Context) -> Resumed | nlu.Problem | None:
    """Returns what an answer leads to, or ``None`` if it gives nothing that was asked for."""
    if answer.intent in ("no", "never_mind"):
        return DROPPED
    if asked.lacking:
        return _completed(asked, asked.lacking, answer, context)
    if asked.question:
        return _decided(asked, asked.question, answer, context)
    if answer.intent != "yes":
        return answered(asked.about, answer, context) if asked.about else None
    if asked.confirm:
        return Resumed((asked.confirm,), asked.frames[1:], asked)
    if asked.about and asked.about.is_answered_by(asked.frames[0]):
        return answered(asked.about, asked.frames[0], context)
    return Resumed(frames=asked.frames, asked=asked)


def _value(answer: nlu.Frame) -> str:
    return answer.get("value") or answer.get("price")


def _completed(asked: Asked, lacking: nlu.Lacking, answer: nlu.Frame, context: nlu.Context) -> Resumed | None:
    move, options = asked.frames[0], dict(zip(ORDINALS, lacking.options, strict=False))
    if answer.intent == "dice":
        return Resumed(frames=(move._replace(slots=(*move.slots, *answer.slots)), *asked.frames[1:]), asked=asked)
    words = options.get("first" if answer.intent == "yes" else answer.get("option").lower(), _value(answer))
    if not words or nlu.resolve_answer(lacking.wants, words, context) is None:
        return None
    misheard = (
        (words, lacking.in_place_of) if answer.intent == "yes" and lacking.in_place_of and len(options) == 1 else None
    )
    move = move.answered(lacking.label, words, lacking.in_place_of)
    return Resumed(frames=(move, *asked.frames[1:]), asked=asked, heard=misheard)


def _decided(asked: Asked, question: Question, answer: nlu.Frame, context: nlu.Context) -> Resumed | None:
    command, wants = asked.commands[0], question.wants
    value = nlu.resolve_answer(wants, _value(answer), context) if _value(answer) else None
    if answer.intent == "yes" and wants == "name":
        command = replace(command, same_name=True)
    elif value is None:
        return None
    elif wants == "name" and isinstance(command, c.Create):
        command = replace(
            command, names=tuple(str(value) if n.lower() in asked.text.lower() else n for n in command.names)
        )
    else:
        command = replace(command, **{str(wants): value})
    return Resumed((command, *asked.commands[1:]), asked.frames[1:], asked)
