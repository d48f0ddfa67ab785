"""The N-best list: the texts that a sound may have been, each scored with the prompt and without.

A prompt lets a model spell the table's names, and also makes it write what nobody said. So every text is scored
both ways, and the scorer learns how far to trust each.
"""

from msgspec import Struct
from msgspec.structs import replace

from companion.english.tokens import first_sentence, tokenize
from companion.language.wake import unlikeness, waking
from companion.speech.recognizer import Recognition
from companion.understand.grammar import Grammar

_SPOTTED = -13.0  # the log probability of the wake word, or
_SOUNDS_LIKE = 0.3  # the share of its sound by which a transcript's opening differs, for which a call is sought
_LONGEST_COMMAND, _LONGEST_REPLY = 24, 12  # words in a sentence; nothing longer is searched for
_LETTERS_A_SECOND = 10, 15  # the least and most that a whole text is expected to have


class Hypothesis(Struct, frozen=True):
    """Scores are log probabilities. Those of the call are for its opening, as far as the wake word."""

    text: str
    prompted: float = 0.0
    unprompted: float = 0.0
    call_prompted: float = 0.0
    call_unprompted: float = 0.0


class NBest(Struct, frozen=True):
    """With no hypotheses, the next sentence is plainly talk."""

    said: str  # the utterance so far
    seconds: float  # of all the speech
    silence: float  # the probability that nobody spoke
    unprompted: str  # the transcripts
    prompted: str = ""
    hypotheses: tuple[Hypothesis, ...] = ()
    sureness: float = 0.0  # in dictation, the unprompted transcript's log probability a word


def n_best(plain: Recognition, primed: Recognition, grammar: Grammar, said: str, seconds: float) -> NBest:
    """``primed`` is ``plain`` under the grammar's prompt. It is left alone where nothing can matter."""
    own = plain.transcribe(said)
    called = _may_be_called(plain, own, said, grammar.wake_word)
    starts = grammar.starts(called=called)
    found = NBest(said, seconds, plain.silence, own, primed.transcribe(said) if starts or grammar.dictating else "")
    if grammar.dictating:
        found = replace(found, sureness=plain.score([own], said)[0] / (1 + len(own.split())))
    texts = [text for text in (found.prompted, own) if text]
    if not starts or not texts:
        return found
    longest = _LONGEST_COMMAND if called or not grammar.wake_word else 0 if said else _LONGEST_REPLY
    if len(first_sentence(texts[0]).split()) <= longest:
        least, most = (pace * seconds - len(said) for pace in _LETTERS_A_SECOND)
        texts += primed.search(starts, said, min(most, max(least, 0.85 * len(texts[0]))))
    moves = (each for text in texts for each in grammar.parse(text, by_sound=False) if each.meaning is not None)
    best = next(moves, None)
    texts = list(dict.fromkeys([*texts, *(grammar.alternatives(best) if best else ())]))
    calls = [_call(text, grammar.wake_word) for text in texts]
    scores = [each.score(texts, said) for each in (primed, plain)]
    scores += [each.score(calls, said, whole=False) for each in (primed, plain)]
    return replace(found, hypotheses=tuple(map(Hypothesis, texts, *scores)))


def _call(text: str, wake_word: str) -> str:
    woken = waking(sentence := first_sentence(text), wake_word)
    return sentence.removesuffix(woken.line) + wake_word if woken else ""


def _may_be_called(plain: Recognition, transcript: str, said: str, wake_word: str) -> bool:
    """Keyword spotting, wherever a clause of the next sentence may start. It errs towards yes."""
    if not wake_word:
        return False
    sentence = first_sentence(transcript)
    tokens = tokenize(sentence)
    places = [0, *(after.start for at, after in enumerate(tokens[1:]) if not at or tokens[at].ends_clause)]
    if any(unlikeness(sentence[at:], wake_word) <= _SOUNDS_LIKE for at in places):
        return True
    heads = [sentence[:at].strip() for at in places]
    before = plain.score(heads, said, whole=False)
    after = plain.score([f"{head} {wake_word}" for head in heads], said, whole=False)
    return any(odds - base > _SPOTTED for base, odds in zip(before, after, strict=True))
