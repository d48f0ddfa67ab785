"""The N-best list: the texts that a sound may have been, each scored with the prompt and without.

A prompt lets a model spell the table's names, and also makes it write what nobody said. So every text is scored
both ways, and the scorer learns how far to trust each.
"""

from msgspec import Struct
from msgspec.structs import replace

from companion.english.tokens import first_sentence, sentences, tokenize
from companion.nlu import clause_starts, unlikeness, wake_words_in, waking
from companion.speech.recognizer import Recognition
from companion.understand.candidates import Grammar

_SPOTTED = -13.0  # the log probability of the wake word, or
_SOUNDS_LIKE = 0.3  # the share of its sound by which a clause's opening differs, for which a call is sought
_LONGEST_COMMAND, _LONGEST_REPLY = 24, 12  # words in a sentence; nothing longer is searched for
_LETTERS_A_SECOND = 10, 15  # the least and most that a whole text is expected to have


class Hypothesis(Struct, frozen=True):
    """Scores are log probabilities. Those of the call are for its wake word, after the words that lead up to that."""

    text: str
    prompted: float = 0.0
    unprompted: float = 0.0
    call_prompted: float = 0.0
    call_unprompted: float = 0.0


class NBest(Struct, frozen=True):
    """With no hypotheses, the speech is plainly talk. All texts are what follows ``said``."""

    said: str  # the sentences before the one that may hold a call, which are taken as they were transcribed
    seconds: float  # of all the speech
    silence: float  # the probability that nobody spoke
    unprompted: str  # the transcripts
    prompted: str = ""
    hypotheses: tuple[Hypothesis, ...] = ()
    sureness: float = 0.0  # in dictation, the unprompted transcript's log probability a word

    def whole(self, text: str) -> str:
        return f"{self.said} {text}".strip()


def n_best(plain: Recognition, primed: Recognition, grammar: Grammar, seconds: float) -> NBest:
    """Returns the texts worth weighing. ``primed`` is ``plain`` under the prompt, and is left alone for mere talk."""
    wake_word, transcript = grammar.wake_word, plain.transcribe()
    spotted = _spotted(plain, transcript, wake_word)
    starts = grammar.starts(called=spotted is not None)
    if not (starts or grammar.dictating or grammar.goes_on):
        return NBest("", seconds, plain.silence, transcript)
    said = _before_the_call(primed.transcribe(), transcript, spotted, wake_word)
    found = NBest(said, seconds, plain.silence, plain.transcribe(said), primed.transcribe(said))
    if grammar.dictating:
        found = replace(found, sureness=plain.score([transcript])[0] / (1 + len(transcript.split())))
    texts = [text for text in (found.prompted, found.unprompted) if text]
    if not texts or (grammar.dictating and not starts):
        return found
    if spotted is not None and not any(wake_words_in(tokenize(text), wake_word) for text in texts):
        texts += _with_the_wake_word(texts[0], wake_word)
    longest = _LONGEST_COMMAND if spotted is not None or not wake_word else _LONGEST_REPLY
    if starts and len(first_sentence(texts[0]).split()) <= longest:
        least, most = (pace * seconds - len(said) for pace in _LETTERS_A_SECOND)
        texts += primed.search(starts, said, min(most, max(least, 0.85 * len(texts[0]))))
    moves = (each for text in texts for each in grammar.candidates(found.whole(text)) if each.meaning is not None)
    others = grammar.alternatives(best) if (best := next(moves, None)) else ()
    texts = list(dict.fromkeys([*texts, *(text[len(said) :].strip() for text in others if text.startswith(said))]))
    scores = [each.score(texts, said) for each in (primed, plain)]
    scores += [_call_scores(each, texts, said, wake_word) for each in (primed, plain)]
    return replace(found, hypotheses=tuple(map(Hypothesis, texts, *scores)))


def _spotted(plain: Recognition, transcript: str, wake_word: str) -> int | None:
    """Keyword spotting: the first place in a transcript where the wake word may be. It errs towards yes."""
    if not wake_word:
        return None
    tokens = tokenize(transcript)
    places = sorted({*clause_starts(tokens), *(tokens[at].start for at in wake_words_in(tokens, wake_word))})
    if alike := [at for at in places if unlikeness(transcript[at:], wake_word) <= _SOUNDS_LIKE]:
        return alike[0]
    heads = [transcript[:at].strip() for at in places]
    before = plain.score(heads, whole=False)
    after = plain.score([f"{head} {wake_word}" for head in heads], whole=False)
    return next((at for at, base, odds in zip(places, before, after, strict=True) if odds - base > _SPOTTED), None)


def _before_the_call(prompted: str, unprompted: str, spotted: int | None, wake_word: str) -> str:
    """The whole sentences before the call: from the transcript that knows the names, if that has the call too."""
    if not spotted:
        return ""
    tokens = tokenize(prompted)
    written = [tokens[at].start for at in wake_words_in(tokens, wake_word)]
    text, at = (prompted, written[0]) if written else (unprompted, spotted)
    return "".join(sentences(f"{text[:at]}{wake_word}")[:-1]).strip()


def _with_the_wake_word(text: str, wake_word: str) -> list[str]:
    """The text with the wake word for the word most like it, if any is: a call need not lead to a plain form."""
    tokens = tokenize(text)
    starts = [token for token in tokens if token.start in clause_starts(tokens)]
    nearest = min(starts, key=lambda token: unlikeness(token.word, wake_word), default=None)
    if not nearest or unlikeness(nearest.word, wake_word) > 2 * _SOUNDS_LIKE:
        return []
    return [f"{text[: nearest.start]}{wake_word}{'' if nearest.ends_clause else ','}{text[nearest.end :]}"]


def _call_scores(heard: Recognition, texts: list[str], said: str, wake_word: str) -> list[float]:
    leads = [_lead(text, wake_word) for text in texts]
    calls = [lead for lead in leads if lead is not None]
    before = heard.score([lead.strip() for lead in calls], said, whole=False)
    after = heard.score([f"{lead}{wake_word}" for lead in calls], said, whole=False)
    gains = {lead: min(-1e-6, odds - base) for lead, base, odds in zip(calls, before, after, strict=True)}
    return [0.0 if lead is None else gains[lead] for lead in leads]


def _lead(text: str, wake_word: str) -> str | None:
    """The words before a text's wake word, or before something like it that opens the text."""
    tokens, sentence = tokenize(text), first_sentence(text)
    if woken := waking(sentence, wake_word):
        return sentence.removesuffix(woken.line)
    return next((text[: tokens[at].start] for at in wake_words_in(tokens, wake_word)), None)
