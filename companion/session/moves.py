"""The games' moves at one moment, as the grammar that understanding works with."""

import math
from collections.abc import Hashable, Iterator
from typing import Any, Literal

import msgspec

from companion import nlu
from companion.english.phonetics import code
from companion.english.tokens import tokenize, words_of
from companion.rules import commands as c
from companion.rules.decide import Question, decide
from companion.session.questions import ANSWERING
from companion.speech.recognizer import Place
from companion.understand.candidates import TALK, UNFINISHED, UNKNOWN, Candidate

NEW_NAMES, KEPT_WORDS = ("name", "subject", "object"), ("text", "about", "noun", "god_goal", "shadow_goal", "opening")
# The fields of an order whose words are one of a few. All others are free words, which do not change its sense.
_CLOSED = (
    "type",
    "role",
    "kind",
    "award",
    "side",
    "what",
    "way",
    "topic",
    "aspect",
    "trait",
    "presence",
    "age",
    "mode",
)
_OF_A_ROLL = ("goals", "dice", "helps", "meddle", "settle", "cancel_roll", "add_to_goal", "restate", "throw")


class Moves:
    """Changes nothing, and keeps what it has read, so that deciding again on the same words costs little."""

    def __init__(self, context: nlu.Context) -> None:
        self.context, self.state = context, context.state
        self.wake_word, self.dictating = context.wake_word, context.dictating
        self.goes_on = bool(context.earlier and (context.earlier.called or context.earlier.last))
        self._found: dict[str, list[Candidate]] = {}

    def prompt(self, draft: str) -> str:
        return nlu.prompt_for(self.context, draft)

    def starts(self, *, called: bool) -> list[Place]:
        return list(nlu.starts(self.context, called=called))

    def alternatives(self, candidate: Candidate) -> Iterator[str]:
        return nlu.rivals_of(candidate.meaning, candidate.text, self.context.lexicon)

    def candidates(self, text: str) -> list[Candidate]:
        if text not in self._found:
            self._found[text] = self._candidates(text)
        return self._found[text]

    def _candidates(self, text: str) -> list[Candidate]:
        parse, is_speech = nlu.parse(text, self.context), self.context.medium == "speech"
        names = (words for frame in parse.frames for words in frame.all(*NEW_NAMES))
        if is_speech and any(map(nlu.is_obscene, names)):  # a speech model's guess at an invented name
            parse = parse._replace(frames=())
        sure, features = parse.probability, self._of_the_call(parse, text) if is_speech else {}
        found = [Candidate((TALK,), text, 0 if parse.called else 1 - sure)]
        if parse.frames:
            intents, rest = tuple(frame.intent for frame in parse.frames), parse.text[parse.frames[-1].end :]
            meant = [self._meaning(frame) for frame in parse.moves] if is_speech else []
            goes_on = bool(features.get("continues"))
            of_moves = {**features, **self._of_moves(parse, meant, goes_on=goes_on)} if is_speech else {}
            found.append(Candidate(intents, text, sure, _sense(meant), of_moves, parse, rest))
        if parse.called and sure < 1:
            intent = UNFINISHED if parse.unfinished else UNKNOWN
            found.append(Candidate((intent,), text, 1 - sure, features={**features, intent: 1}))
        return found

    def _meaning(self, frame: nlu.Frame) -> Any:
        """What a move would do now. An answer's is its value, as only the question knows what that completes."""
        if frame.intent not in ANSWERING:
            return nlu.resolve(frame, self.context)
        wanted = sorted(self.context.awaited & nlu.ANSWERS - {"choice", "option", "name", "reason"})
        words = frame.get("value") or frame.get("price")
        return (
            ("answer", *(nlu.resolve_answer(wants, words, self.context) for wants in wanted)) if words else frame.intent
        )

    def _of_the_call(self, parse: nlu.Parse, text: str) -> dict[str, float]:
        context, woken = self.context, nlu.waking(text, self.wake_word)
        named = bool(nlu.wake_words_in(tokenize(text), self.wake_word))
        nearly = not named and bool(woken and woken.how == "near")
        uncalled = not (named or nearly or context.needs_no_call)
        return {
            "called": named and parse.called,
            "called_later": named and parse.called and not woken,
            "nearly_called": nearly,
            "continues": uncalled and (parse.called or parse.replaces),
            "mid_sentence": uncalled and parse.replaces and nlu.begins_in_mid_sentence(text),
            "reply": not (parse.called or parse.replaces),
            "set_off": any(f"{self.wake_word}{mark}" in text for mark in ",.:!?"),
            "asking": text.rstrip().endswith("?"),
            "length": math.log1p(min(30, len(words_of(text)))),
            "held": context.needs_no_call,
            "dictating": context.dictating,
            "at_once": context.at_once and not (named or nearly),  # a call is as likely after talk as before it
        }

    def _of_moves(self, parse: nlu.Parse, meant: list[Any], *, goes_on: bool) -> dict[str, float]:
        """Whether a move is legal plays no part, or speech would be bent towards what the rules allow."""
        context, roll, moves = self.context, self.state.open_roll, parse.moves
        slots = [slot for frame in moves for slot in frame.slots if slot.start >= 0]
        names = [len(slot.words.split()) for slot in slots if slot.label == "name"]
        free = [slot.words for slot in slots if slot.label in ("name", *KEPT_WORDS)]
        known = sum(
            any(context.lexicon.exactly(what, slot.words) for what in ("god", "thing", "meddler")) for slot in slots
        )
        goals = [frame for frame in moves if frame.intent == "goals"]
        orders = [order for each in meant if isinstance(each, tuple) for order in each]
        is_sure = parse.is_plain or parse.replaces or goes_on  # with no call of their own, words pass a high bar first
        return {
            "plain": is_sure,
            "tagged": not is_sure,
            "tagged_reply": not (parse.called or is_sure),
            "moves": min(2, len(moves) - 1),
            "explained": math.log1p(
                max(0, sum(len(code(frame.words)) for frame in moves) - sum(map(len, map(code, free))))
            ),
            "known_names": min(3, known),
            "values": min(3, len(slots) - len(free) - known),
            "new_name": bool(names),
            "long_name": math.log1p(sum(max(0, words - 2) for words in names)),
            "free_words": math.log1p(min(12, sum(len(words.split()) for words in free))),
            "slot_doubt": 1 - min((slot.probability for slot in slots), default=1),
            "talk_after": bool(words_of(parse.text[parse.frames[-1].end :])),
            "lacking": any(isinstance(each, nlu.Lacking) or each == ("answer", None) for each in meant),
            "pointless": any(isinstance(each, nlu.Problem) for each in meant),
            "inquiry": any(frame.intent == "ask" for frame in moves),
            "history": any(frame.intent in ("history", "describe") for frame in moves),
            "out_of_place": not (roll or self.state.open_fight)
            and any(frame.intent in _OF_A_ROLL for frame in moves[:1]),
            "no_such_face": any(isinstance(order, c.Throw) and not self._has_its_faces(order) for order in orders),
            "restated": not parse.replaces
            and any(roll and roll.goal("god" if frame.has("god_goal") else "shadow") for frame in goals),
            "by_the_roller": bool(goals and roll and roll.god == context.speaker),
            "by_another": bool(goals) and context.not_the_roller,
        }

    def _has_its_faces(self, throw: c.Throw) -> bool:
        faces = [face for face in (throw.god_die, throw.shadow_die, *throw.dice) if face is not None]
        dice = self.state.open_fight.dice_needed if self.state.open_fight else (self.state.setup.die,) * 2
        return len(faces) <= len(dice) and all(1 <= face <= die for face, die in zip(faces, dice, strict=False))

    def progress(self, candidate: Candidate) -> Literal["whole", "unfinished", "spelling"]:
        """Says whether the speaker may well have more to say after these words."""
        parse: nlu.Parse = candidate.meaning
        frame, roll = parse.frames[-1], self.state.open_roll
        if frame.has("letters"):
            return "spelling"
        meant = self._meaning(frame)
        order = meant[0] if isinstance(meant, tuple) else meant
        if isinstance(order, c.Throw) and roll and (order.god_die is None) != (order.shadow_die is None):
            return "whole" if len(roll.dice_awaited) == 1 else "unfinished"
        asks = isinstance(order, c.Create | c.Meddle) and isinstance(decide(self.state, order), Question)
        is_open = frame.opens_a_passage or frame.has(*KEPT_WORDS) or (bool(frame.slots) and not parse.is_plain)
        dangling = candidate.text.rstrip().endswith((",", "..."))
        return "unfinished" if asks or is_open or dangling or isinstance(meant, nlu.Lacking) else "whole"


def _sense(meant: list[Any]) -> Hashable:
    """What some moves do, without their free words."""

    def closed(value: Any, field: str = "") -> Hashable:
        if isinstance(value, dict):
            return tuple(
                (key, closed(held, key)) for key, held in value.items() if key not in ("names", "description", "noun")
            )
        if isinstance(value, list | tuple):
            return tuple(map(closed, value))
        return "" if isinstance(value, str) and field not in _CLOSED else value

    def of(each: Any) -> Hashable:
        if isinstance(each, nlu.Lacking | nlu.Problem):
            return type(each).__name__, getattr(each, "label", "")
        return each if isinstance(each, str) or each[0] == "answer" else closed(msgspec.to_builtins(each))

    return tuple(map(of, meant))
