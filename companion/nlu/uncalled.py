"""Judges the tagger's moves where nobody called the companion: only an awaited reply counts, and talk is none."""

from collections.abc import Sequence

from companion.english.numbers import amount_in
from companion.english.tokens import words_of
from companion.nlu.context import ANSWERS, Context
from companion.nlu.frames import Frame
from companion.nlu.grammar.notation import grammar
from companion.nlu.resolve.rolls import faces_apart, highest_face
from companion.policy import policy
from companion.rules.pieces import SIDES

_REPLIES = {"goals": {"goal"}, "dice": {"dice"}, "price": {"price"}, "answer": ANSWERS - {"choice"}}
_REPLIES |= {"yes": {"choice"}, "no": {"choice"}, "never_mind": ANSWERS}
_WITHOUT_SLOTS = ("yes", "no", "never_mind")
_FACES = ("die", "god_die", "shadow_die", "both", "both")


def is_awaited(frame: Frame, others: Sequence[Frame], text: str, context: Context) -> bool:
    """Whether a move of this text is a reply that needs no call. After other talk, it must say what it is."""
    after_goals = any(other.intent == "goals" and other.end <= frame.start for other in others)
    awaited = context.awaited | ({"dice"} if after_goals and "goal" in context.awaited else set())
    if awaited.isdisjoint(_REPLIES.get(frame.intent, ())) or not (frame.slots or frame.intent in _WITHOUT_SLOTS):
        return False
    if frame.intent == "dice" and not can_be_thrown(frame, context):
        return False
    return context.at_once or (_says_what_it_is(frame, context) and not text[frame.end :].startswith("?"))


def doubted(frame: Frame, context: Context) -> Frame:
    """Returns the move with a lower probability, but for the roller's own goal. Another's is at most asked about."""
    power = policy().uncalled_power if context.at_once else policy().after_talk_power
    roll = context.state.open_roll
    by_the_roller = frame.intent == "goals" and roll is not None and context.speaker == roll.god
    probability = frame.probability ** (1 if by_the_roller else power)
    by_another = frame.intent == "goals" and context.not_the_roller
    return frame._replace(probability=min(probability, policy().ask) if by_another else probability)


def _faces(frame: Frame) -> list[str]:
    return [words for label in _FACES for words in frame.all(label)]


def can_be_thrown(frame: Frame, context: Context) -> bool:
    """Whether every face that a frame gives is on the dice in play."""
    amounts = [amount_in(words) or 0 for words in _faces(frame)]
    is_run_together = len(amounts) == 1 and context.medium == "speech" and amounts[0] == int(amounts[0])
    faces = faces_apart(int(amounts[0]), context) if is_run_together else amounts
    return all(face in range(1, highest_face(context) + 1) for face in faces)


def _says_what_it_is(frame: Frame, context: Context) -> bool:
    """It has one of its cue words, or is two dice, or is a goal from the roller. A goal is not stated afresh so."""
    roll, cues = context.state.open_roll, grammar().cues.get(frame.intent, ())
    if frame.intent != "goals" or not roll:
        return frame.says(*cues) or len(_faces(frame)) > 1
    god = context.state.gods[roll.god]
    names = (word for name in (god.name, god.shadow or "") for word in words_of(name)[-1:])
    is_new = any(frame.has(f"{side}_goal") and not roll.goal(side) for side in SIDES)
    return is_new and (context.speaker == roll.god or frame.says(*cues, *names))
