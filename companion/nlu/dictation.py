"""Parts the words of a passage from the moves that open it and close it."""

import re

from companion.english.tokens import Token, sentences, tokenize, words_of
from companion.nlu.context import Context
from companion.nlu.frames import DICTATE, Frame, Parse, Slot
from companion.nlu.grammar.notation import grammar
from companion.nlu.grammar.parser import read_exactly
from companion.nlu.lexicon.lookup import DETERMINERS
from companion.nlu.parsing import read_moves
from companion.nlu.tagger import tagger
from companion.nlu.wake import wake_words_in
from companion.policy import policy

_TYPED_IN_A_PASSAGE = ("done", "undo", "forget", "listen", "go_on")  # all else that is typed there is its words
_LONGEST_ALONE = 60  # characters of what may end a passage without the wake word
_MOST_CALLS = 8  # that are tried in one utterance
_THE_END = re.compile(r"(?i)(?<=[.!?…\"”])\s+(the end)\W*$")


def read_outside_a_passage(utterance: str, context: Context) -> Parse:
    """Returns an utterance's moves. What follows one that opens a passage is that passage's first words."""
    parse = read_moves(utterance, context)
    frames = [_with_its_opening(frame) for frame in parse.frames]
    at = next((at for at, frame in enumerate(frames) if frame.opens_a_passage), None)
    if at is None:
        return parse
    opener = frames[at]
    begins = next((slot.start for slot in opener.slots if slot.label == "opening"), None)
    if begins is None:  # a move in the same sentence, as in "I'll tell how I make Mire", comes before the passage
        begins = (
            opener.start + len(sentences(parse.text[opener.start :])[0]) if parse.is_plain else _after(opener, parse)
        )
    beside = [frame for frame in frames[at + 1 :] if frame.start < begins and not frame.opens_a_passage]
    told = read_in_a_passage(parse.text[begins:], context._replace(earlier=None, awaited=frozenset()), alone=False)
    later = (frame.shifted(begins) for frame in told.frames or _dictated(parse.text[begins:]))
    return parse._replace(frames=(*frames[:at], *beside, opener, *later))


def read_in_a_passage(utterance: str, context: Context, *, alone: bool = True) -> Parse:
    """Returns the moves in an utterance during a passage, after a frame for any words before them.

    With no move it has no frames, and is all for the passage. One that is ``alone`` can be "done" with no call.
    """
    if context.earlier and context.earlier.held:
        parse = read_outside_a_passage(utterance, context)
        if parse.unfinished or parse.probability >= policy().in_a_passage:
            return parse
    context = context._replace(earlier=None)
    if alone and (parse := _without_a_call(utterance, context)).frames:
        return parse
    tokens = tokenize(utterance)
    for at in wake_words_in(tokens, context.wake_word)[:_MOST_CALLS]:
        if found := _from_a_call(utterance, tokens, at, context):
            cut, parse = found
            words = _dictated(_without_an_ending(utterance[:cut], context))
            frames = (*words, *(frame.shifted(cut) for frame in parse.frames))
            return parse._replace(text=utterance[:cut] + parse.text, frames=frames)
    *told, last = sentences(utterance) or [""]
    typed = _without_a_call(last, context).frames if told and context.medium == "typed" else ()
    if typed and all(frame.asks_for_privacy for frame in typed):
        cut = len(utterance) - len(last)
        return Parse(utterance, (*_dictated(utterance[:cut]), *(frame.shifted(cut) for frame in typed)), called=True)
    if end := _THE_END.search(utterance):
        return Parse(utterance, (*_dictated(utterance[: end.start()]), Frame("done", "", (), end[1], end.start(1))))
    return Parse(utterance)


def _with_its_opening(frame: Frame) -> Frame:
    """The text of a myth or a telling is only its beginning, unlike that of a note."""
    if frame.intent != "myth" and frame.variant != "telling":
        return frame
    return frame._replace(slots=tuple(s._replace(label="opening") if s.label == "text" else s for s in frame.slots))


def _after(frame: Frame, parse: Parse) -> int:
    """Where the sentence ends in which a move ends, or the next one if that is only the call."""
    end = 0
    for sentence in sentences(parse.text):
        if end >= frame.end and len(words_of(sentence)) > 1:
            break
        end += len(sentence)
    return end


def _dictated(words: str) -> tuple[Frame, ...]:
    words = re.sub(r"[,;:—–-]$", ".", words.strip())
    return (Frame(DICTATE, "", (Slot("text", words, 0),), words),) if words_of(words) else ()


def _without_a_call(utterance: str, context: Context) -> Parse:
    """A lone "done" or the like, an awaited yes or no, or one of the few commands that are typed in a passage."""
    if len(utterance) > _LONGEST_ALONE or wake_words_in(tokenize(utterance), context.wake_word):
        return Parse(utterance)
    exact = read_exactly(utterance, context._replace(awaited=context.awaited & {"choice"} | {"end"}))
    fits = exact.is_plain and all(frame.intent in (*_TYPED_IN_A_PASSAGE, "yes", "no") for frame in exact.frames)
    return Parse(exact.text, exact.frames if fits else (), exact.called, is_plain=True)


def _without_an_ending(words: str, context: Context) -> str:
    """Leaves out a last sentence such as "That's all." that only leads up to the call."""
    *told, last = sentences(words) or [""]
    is_an_ending = _without_a_call(last, context._replace(medium="transcript")).frames
    return "".join(told) if is_an_ending else words


def _from_a_call(text: str, tokens: list[Token], at: int, context: Context) -> tuple[int, Parse] | None:
    """Where the passage's words end, and the moves from there on, if the wake word at this token surely calls."""
    first = next((each for each in range(at, 0, -1) if tokens[each - 1].ends_sentence), 0)
    opens = all(token.word in grammar().openers or f"{token.word}," in grammar().openers for token in tokens[first:at])
    quoted = text[: tokens[at].start].count('"') % 2 or text[: tokens[at].start].rpartition("”")[2].count("“")
    if quoted or (at > first and tokens[at - 1].word in DETERMINERS and not tokens[at - 1].ends_clause):
        return None
    context = context._replace(medium="transcript" if context.medium == "typed" else context.medium)
    cut = tokens[first if opens else at].start
    parse = read_outside_a_passage(text[cut:], context)
    if parse.unfinished and not opens and tagger():  # the call comes last: "That's my myth, Scribe."
        cut = tokens[first].start
        parse = read_outside_a_passage(text[cut:], context)
        if any(frame.intent in ("history", "describe", "years") for frame in parse.frames):
            return None
    is_sure = parse.called and parse.probability >= policy().in_a_passage
    return (cut, parse) if is_sure or (parse.unfinished and not first and opens) else None
