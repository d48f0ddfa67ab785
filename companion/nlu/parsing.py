"""From an utterance to its moves. The grammar takes what is exactly plain forms, and the tagger takes the rest."""

import re
from typing import TYPE_CHECKING

from companion.english.tokens import sentences, tokenize, words_of
from companion.nlu.context import Context, Earlier
from companion.nlu.frames import Frame, Parse, Slot
from companion.nlu.grammar.notation import grammar, is_filler
from companion.nlu.grammar.parser import Exact, read_exactly
from companion.nlu.resolve.gods import with_its_antecedent
from companion.nlu.tagger import tagger
from companion.nlu.uncalled import can_be_thrown, doubted, is_awaited
from companion.nlu.wake import calls_by_name, clause_starts, wake_words_in
from companion.policy import policy

if TYPE_CHECKING:
    from companion.nlu.tagger.model import Tagger

_LONGEST_REPLY = 4_000  # characters of an utterance in which a reply is looked for
_LONGEST_PRIVATE = 60  # characters
_LONGEST_FURTHER_MOVE = 30  # words; more with no call is a story, or talk
_JOINING = frozenset({"and", "also", "then", "plus"})  # how one who is not known by voice is heard to go on
_NAMING = re.compile(r"[^.!?]{0,200}\b(called|named)\b")
_MID_SENTENCE = frozenset({"to", "called", "named", "which", "whose"})
_SHARED = {"award": "who", "give": "receiver", "history": "subject"}  # said once, these serve several moves in a breath


def read_moves(utterance: str, context: Context) -> Parse:
    """Returns the moves in an utterance, which may go on with the speaker turn in ``context.earlier``."""
    cut, private = _asks_for_privacy(utterance, context)
    if cut:
        before = read_moves(utterance[:cut].rstrip(" ,"), context)
        later = (frame.shifted(len(before.text) + 1) for frame in private)
        frames = (*map(_settled, before.frames), *later)
        return before._replace(text=f"{before.text} {utterance[cut:]}", frames=frames, called=True)
    exact = read_exactly(utterance, context)
    dice = [frame for frame in exact.frames if frame.intent == "dice"]
    if not (exact.called or context.at_once or all(can_be_thrown(frame, context) for frame in dice)):
        return Parse(utterance)
    if exact.is_plain and (exact.frames or exact.called):
        return Parse(exact.text, exact.frames, exact.called, unfinished=not exact.frames, is_plain=True)
    has_wake_word = bool(wake_words_in(tokenize(utterance), context.wake_word))
    earlier = _joined(context, has_wake_word=has_wake_word)
    may_be_a_reply = context.awaited and len(utterance) <= _LONGEST_REPLY
    if not (exact.called or has_wake_word or may_be_a_reply or (earlier and (earlier.called or earlier.last))):
        return Parse(utterance)
    model = tagger()
    if not model or any(frame.intent not in model.labels.intents or frame.has("letters") for frame in exact.frames):
        return Parse(exact.text, exact.frames, exact.called, is_plain=True)
    parse = _with_exact_openings(_tagged(model, utterance, context, earlier), exact)
    if parse.called and parse.probability < policy().ask and exact.is_whole and exact.frames:
        guess = tuple(frame._replace(probability=policy().ask) for frame in exact.frames)
        return Parse(exact.text, guess, called=True)
    return parse


def begins_in_mid_sentence(utterance: str) -> bool:
    """Whether an utterance's first word is one that goes on with a sentence, and begins none: "called Greenland"."""
    return not _MID_SENTENCE.isdisjoint(words_of(utterance)[:1])


def _with_exact_openings(parse: Parse, exact: Exact) -> Parse:
    """After "my god wants" the grammar knows where a goal begins, so that no first "only" is lost."""
    starts = {slot.label: slot.start for frame in exact.frames if frame.intent == "goals" for slot in frame.slots}

    def opened(slot: Slot) -> Slot:
        start = starts.get(slot.label, slot.start) if parse.text == exact.text else slot.start
        is_lost = 0 <= start < slot.start and parse.text[start : slot.start].strip().isalpha()
        return slot._replace(words=parse.text[start : slot.end], start=start) if is_lost else slot

    return parse._replace(frames=tuple(frame._replace(slots=tuple(map(opened, frame.slots))) for frame in parse.frames))


def _asks_for_privacy(utterance: str, context: Context) -> tuple[int, tuple[Frame, ...]]:
    """Where a last, plain "forget that" or "stop listening" begins, and its frames. That never hangs on the tagger."""
    tokens = tokenize(utterance)
    calls = [tokens[at].start for at in wake_words_in(tokens, context.wake_word)]
    last_sentence = len(utterance) - len("".join(sentences(utterance)[-1:]))
    for cut in (*calls[-1:], *[last_sentence] * bool(calls or context.needs_no_call)):
        if cut and len(utterance) - cut <= _LONGEST_PRIVATE and not is_filler(utterance[:cut]):
            exact = read_exactly(utterance[cut:], context._replace(medium="typed"))
            if exact.is_plain and exact.frames and all(frame.asks_for_privacy for frame in exact.frames):
                return cut, exact.frames
    return 0, ()


def _settled(frame: Frame) -> Frame:
    """A move that would be made by itself casts no doubt on a request for privacy that follows it."""
    return frame._replace(probability=1) if frame.probability >= policy().to_act(frame.intent) else frame


def _joined(context: Context, *, has_wake_word: bool) -> Earlier | None:
    """The earlier words that the utterance is to be read with. A new call after a move begins afresh."""
    earlier = context.earlier
    if earlier and has_wake_word and (earlier.last or not (earlier.same_voice or earlier.soon)):
        return None
    return earlier


def _tagged(model: "Tagger", utterance: str, context: Context, earlier: Earlier | None) -> Parse:
    """Reads an utterance with the earlier words of its turn, or alone where it is a reply that those led to."""
    if not earlier:
        return _with_earlier_words(model, utterance, context, None)
    if earlier.last and begins_in_mid_sentence(utterance):
        # A speech model ends a sentence at any pause. The length is kept, and with it the slots' places.
        earlier = earlier._replace(text=re.sub(r"[.,]$", " ", earlier.text))
        utterance = utterance[0].lower() + utterance[1:]
    elif earlier.last and earlier.last.intent == "goals":
        alone = _with_earlier_words(model, utterance, context, None)
        labels = {slot.label for frame in alone.frames for slot in frame.slots}
        if labels and not earlier.last.has(*labels):  # the other side's goal, or the dice
            return alone
    joined = _with_earlier_words(model, utterance, context, earlier)
    boundary = len(joined.text) - len(utterance)
    if _makes_a_goal_of_talk(joined, earlier):
        return _with_earlier_words(model, utterance, context, None)
    goes_on = any(frame.start < boundary < frame.end for frame in joined.frames)
    if goes_on or not (context.awaited and (earlier.last or earlier.awaiting != context.awaiting)):
        return joined
    alone = _with_earlier_words(model, utterance, context, None)
    return alone if alone.frames else joined


def _makes_a_goal_of_talk(joined: Parse, earlier: Earlier) -> bool:
    """Whether a whole slot was found in earlier words that were taken for talk, and that have no cue of a goal."""
    if earlier.called or earlier.last or joined.called or set(words_of(earlier.text)) & set(grammar().cues["goals"]):
        return False
    return any(0 <= slot.start < slot.end <= len(earlier.text) for frame in joined.frames for slot in frame.slots)


def _with_earlier_words(model: "Tagger", utterance: str, context: Context, earlier: Earlier | None) -> Parse:
    """The moves that the utterance makes or adds to, of those that the tagger finds in the whole turn."""
    text = f"{earlier.text} {utterance}" if earlier else utterance
    boundary, before = len(text) - len(utterance), earlier or context
    assumed = context.needs_no_call or bool(earlier and earlier.called)
    found = model.tag(text, before.awaiting, before.lexicon, called=assumed)
    called = context.needs_no_call or any(at >= boundary for at in found.calls)
    fuller = [frame for frame in found.frames if earlier and _goes_on(frame, earlier, boundary, called=called)]
    if earlier and not (called or earlier.called or earlier.last):  # what it goes on from was taken for talk
        fuller = [frame for frame in fuller if is_awaited(frame, found.frames, text, context)]
    follows = earlier is not None and _is_the_same_turn(utterance, earlier)
    frames = fuller + [
        frame
        for frame in found.frames
        if frame.start >= boundary
        and (called or is_awaited(frame, found.frames, text, context) or (follows and _is_sure(frame)))
    ]
    if earlier and called and not earlier.last and (earlier.same_voice or not frames):  # "... Got that, Scribe?"
        frames = [frame for frame in found.frames if frame.end < boundary] + frames
    if any(frame.start > call for frame in frames for call in found.calls[:1]):  # "Mould. Scribe, settle it."
        frames = [each for each in frames if each in fuller or each.end > found.calls[0] or _is_sure(each)]
    if called and not frames:
        called = context.needs_no_call or _is_set_off(found.calls, text, context)
        frames = [frame for frame in found.guesses if called and frame.end > boundary]
    frames = [_wondered(frame, text) if called else doubted(frame, context) for frame in with_shared_slots(frames)]
    if context.medium == "speech" and not context.dictating:
        talk_ends = boundary if earlier and not earlier.called else 0
        frames = _if_it_may_be_talk(frames, utterance, talk_ends, context.wake_word)
    frames = [with_its_antecedent(frame, text, context) for frame in frames]
    addressed = called or bool(frames and earlier and earlier.called)
    return Parse(text, tuple(frames), addressed, replaces=bool(fuller and earlier and earlier.last))


def _goes_on(frame: Frame, earlier: Earlier, boundary: int, *, called: bool) -> bool:
    """Whether a move began in the earlier words, and the new ones surely add to it."""
    last = earlier.last
    if not frame.start < boundary < frame.end or not (last or earlier.called or called or frame.intent == "goals"):
        return False
    if not last:
        return called or earlier.same_voice or _is_sure(frame)
    needed = policy().goes_on if earlier.same_voice else policy().goes_on_unknown
    own = (slot for slot in frame.slots if slot.label != "who" or not last.has("who"))  # another mover is another move
    adds = any(slot.end > boundary and slot.probability >= needed for slot in own)
    other_kind = bool(last.variants) and frame.variant != last.variant and frame.variants[0][1] >= needed
    return frame.intent == last.intent and (adds or other_kind)


def _is_the_same_turn(utterance: str, earlier: Earlier) -> bool:
    """Whether an earlier call serves for new moves too: the voice is the same, or it goes straight on with "and"."""
    joins = earlier.soon and not _JOINING.isdisjoint(words_of(utterance)[:2])
    return earlier.called and (earlier.same_voice or joins) and len(words_of(utterance)) <= _LONGEST_FURTHER_MOVE


def _is_set_off(calls: list[int], text: str, context: Context) -> bool:
    """Whether a call opens a clause, as a name does. Whisper writes "we can scry there" with the wake word."""
    return calls_by_name(text, context.wake_word) or not set(calls).isdisjoint(clause_starts(tokenize(text)))


def _is_sure(frame: Frame) -> bool:
    return frame.probability >= policy().goes_on_unknown


def _wondered(frame: Frame, text: str) -> Frame:
    """Makes a move only an offer if it may be a question, is a bare noun, or seems to have lost any of its name."""
    is_doubtful = frame.intent in ("history", "describe", "withdraw") and text[frame.end :].startswith("?")
    if frame.intent == "buy":
        is_bare = {slot.label for slot in frame.slots} <= {"name", "about"} and is_filler(" ".join(frame.own_words))
        names = (slot for slot in frame.slots if slot.label == "name" and slot.probability < policy().ask)
        runs_on = any(slot.end == frame.end and text[slot.end :].startswith(" ") for slot in names)
        is_doubtful = is_bare or runs_on or bool(_NAMING.match(text, frame.start) and not frame.has("name", "about"))
    return _offered(frame) if is_doubtful else frame


def _if_it_may_be_talk(frames: list[Frame], utterance: str, talk_ends: int, wake_word: str) -> list[Frame]:
    """Makes spoken moves only offers if they may be talk in which a word such as "scry" was written as the wake word.

    They may if the wake word is also there as an ordinary word, if a myth or a "same again" lacks its cue, or if
    a move lies wholly before ``talk_ends``, in earlier words that were taken for talk.
    """
    tokens = tokenize(utterance)
    places = {tokens[at].start for at in wake_words_in(tokens, wake_word)}
    is_a_word_too = len(places) > 1 and not places <= set(clause_starts(tokens))

    def is_doubtful(frame: Frame) -> bool:
        cued = "same" if (frame.intent, frame.variant) == ("buy", "same") else frame.intent
        is_vague = cued in ("myth", "same") and not frame.says(*grammar().cues[cued])
        was_talk = frame.end < talk_ends
        return bool(places) and (is_vague or is_a_word_too or was_talk) and not frame.asks_for_privacy

    return [_offered(frame) if is_doubtful(frame) else frame for frame in frames]


def _offered(frame: Frame) -> Frame:
    """Returns the move with a probability at which it is asked about, and not made."""
    return frame._replace(probability=min(frame.probability, policy().ask))


def with_shared_slots(frames: list[Frame]) -> list[Frame]:
    """Gives each move the receiver or subject that was said once for several: "five and two for the flaw, to Nadia"."""
    for at, frame in enumerate(frames):
        label = _SHARED.get(frame.intent)
        if label and not frame.has(label):
            around = [*frames[max(0, at - 1) : at], *(frames[at + 1 :] if label == "who" else ())]
            said = next((other.all(label) for other in around if other.intent == frame.intent and other.has(label)), [])
            frames[at] = frame._replace(slots=(*(Slot(label, words) for words in said), *frame.slots))
    return frames
