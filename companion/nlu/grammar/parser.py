"""The exact parser: it reads an utterance whose sentences are plain forms."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.english.spelling import with_letters_joined
from companion.english.tokens import each_sentence, words_of
from companion.nlu.context import Context
from companion.nlu.frames import Frame, Slot
from companion.nlu.grammar.matching import Path, Sentence, finish, walk
from companion.nlu.grammar.notation import Phrase, grammar, is_filler, keywords, tree
from companion.nlu.wake import calls_by_name, waking

_LONGEST = 400  # words in a sentence
_NEARLY_CALLED = 0.8  # the probability of a plain form after something like the wake word
_POLITE = ("can", "could", "would", "will")  # with these, a command may end in a question mark


class Exact(NamedTuple):
    text: str  # the utterance, with the letters of any spelling joined
    frames: tuple[Frame, ...]  # of the sentences that are phrases
    called: bool
    is_whole: bool  # no sentence is left over
    is_plain: bool  # and no free words may hide anything


def phrases_for(context: Context, *, called: bool) -> Iterator[Phrase]:
    """Yields the phrases that count just now: the awaited replies first, and then, after a call, the commands."""
    for phrase in grammar().phrases:
        if phrase.reply in context.awaited and (context.at_once or called or not phrase.at_once):
            yield phrase
    if called:
        yield from (
            each for each in grammar().phrases if each.to and not each.at_once and each.reply not in context.awaited
        )


def read_exactly(utterance: str, context: Context) -> Exact:
    """Reads each sentence in turn, as far as one that opens a passage or takes all the rest."""
    text, called, start = with_letters_joined(utterance), context.needs_no_call, 0
    frames, is_whole, is_plain = list[Frame](), True, True
    for sentence in _commands_in(text, context.wake_word):
        offset, command, how = _command_in(sentence, context)
        offset, start, called = start + offset, start + len(sentence), called or how == "named"
        if not (found := _best(command, context, called=called or how == "near")):
            is_whole &= is_filler(command)
            continue
        frame, plain = found[0].shifted(offset), found[1]
        frames.append(frame._replace(probability=1 if called or not how else _NEARLY_CALLED))
        is_plain &= plain
        if frame.has("rest"):
            frames[-1] = _to_the_end(frames[-1], text)
        if frame.opens_a_passage or frame.has("rest"):
            break
    return Exact(text, tuple(frames), called, is_whole, is_whole and is_plain)


def _commands_in(text: str, wake_word: str) -> Iterator[str]:
    """Each sentence, cut again where the wake word stands between commas after an earlier call."""
    for sentence in each_sentence(text):
        is_called = calls_by_name(sentence, wake_word)
        yield from re.split(rf"(?i)(?<=\w\w, )(?={re.escape(wake_word)}, \w)", sentence) if is_called else [sentence]


def _to_the_end(frame: Frame, text: str) -> Frame:
    """Makes the frame's last slot, "rest", its text, with the sentences that follow."""
    last = frame.slots[-1]
    slots = (*frame.slots[:-1], Slot("text", text[last.start :].strip(), last.start))
    return frame._replace(slots=slots, words=text[frame.start :].strip())


def _command_in(sentence: str, context: Context) -> tuple[int, str, str]:
    """The sentence without a call at its start or end: where that begins, its words, and how the call was made."""
    woken = waking(sentence, context.wake_word)
    if woken and (woken.how == "named" or context.medium != "typed"):
        return len(sentence) - len(woken.command), woken.command, woken.how
    ending = re.search(rf"(?i), {re.escape(context.wake_word)}([.!?\s]*)$", sentence)
    return (0, sentence[: ending.start()] + ending[1], "named") if ending else (0, sentence, "")


def _best(command: str, context: Context, *, called: bool) -> tuple[Frame, bool] | None:
    """The cheapest reading of one sentence, and whether it is plain."""
    if not (phrases := list(phrases_for(context, called=called))) or not 0 < len(words_of(command)) <= _LONGEST:
        return None
    shadows = (word for name in context.lexicon.names("own_shadow").all for word in words_of(name.form)[-1:])
    sentence = Sentence(command, context.lexicon, context.wake_word, ("shadow", *shadows))
    starts = walk(tree(grammar().before), sentence, [Path()]) if called else [Path()]
    written, found = frozenset(sentence.words), list[tuple[Path, Phrase]]()
    for phrase in phrases:
        for pattern in (each for each in phrase.say if not any(map(written.isdisjoint, keywords(each)))):
            paths = walk(tree(pattern), sentence, starts)
            closed = [path for path in paths if not (path.slots and path.slots[-1].label.endswith(("text", "goal")))]
            paths += walk(tree(grammar().after), sentence, closed)
            found += ((path, phrase) for path in finish(sentence, paths))
    if not found:
        return None
    path, phrase = min(found, key=lambda each: each[0].cost)
    intent, _, variant = phrase.intent.partition(":")
    variant = next((slot.words for slot in reversed(path.slots) if slot.label == "variant"), variant)
    frame = Frame(intent, variant, tuple(slot for slot in path.slots if slot.label != "variant"), command.strip())
    asks = "?" in sentence.tokens[-1].gap and intent != "ask" and sentence.words[0] not in _POLITE
    twice = intent == "buy" and any(len(frame.all(label)) > 1 for label in ("price", "name"))
    return frame, path.is_plain and not (asks or twice)
