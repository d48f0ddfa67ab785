"""Decides what one utterance is, from its text or from its sound."""

from collections.abc import Callable
from typing import NamedTuple

from companion.audio.segment import Segment
from companion.english.tokens import words_of
from companion.policy import policy
from companion.speech.recognizer import Recognition, Recognizer
from companion.understand.candidates import Grammar
from companion.understand.choosing import choose, is_in_doubt
from companion.understand.decisions import Decision, Ranked
from companion.understand.features import candidates
from companion.understand.hypotheses import NBest, n_best
from companion.understand.scorer import blend, rank, weights_for


def understand_text(text: str, grammar: Grammar) -> Decision:
    """Text needs no scorer: the parser's own probabilities decide."""
    found = (Ranked(candidate.probability, candidate) for candidate in grammar.candidates(text))
    return choose(sorted(found, key=lambda each: -each.probability), dictating=grammar.dictating)


class Drafts(NamedTuple):
    """What a sound may well begin with, without the prompt and with it. They change only the time taken."""

    plain: str = ""
    prompted: str = ""


class Sound:
    """A segment before one model. What has been worked out is kept, so deciding again costs little."""

    def __init__(self, recognizer: Recognizer, segment: Segment, drafts: Drafts | None = None) -> None:
        self.segment, self.drafts, self._weights = segment, drafts or Drafts(), weights_for(recognizer.name)
        self._recognizer = recognizer
        self._plain: Recognition | None = None
        self._primed: dict[str, Recognition] = {}
        self._rankings: dict[Grammar, list[Ranked]] = {}
        self.before_the_call = ""  # the sentences of talk, as of the last N-best list

    def n_best(self, grammar: Grammar) -> NBest:
        self._plain = self._plain or self._recognizer.hear(self.segment.samples, self.drafts.plain)
        prompt = grammar.prompt(plain := self._plain.transcribe())
        if prompt not in self._primed:
            self._primed[prompt] = self._plain.prompted(prompt, self.drafts.prompted or plain)
        heard = n_best(self._plain, self._primed[prompt], grammar, self.segment.seconds)
        self.drafts = Drafts(plain, heard.whole(heard.prompted) if heard.prompted else "")
        self.before_the_call = heard.said
        return heard

    def ranking(self, grammar: Grammar) -> list[Ranked]:
        if grammar not in self._rankings:
            self._rankings[grammar] = rank(candidates(self.n_best(grammar), grammar), self._weights)
        return self._rankings[grammar]

    def let_go(self) -> None:
        """Frees the model's work, which is large. The rankings stay."""
        self._plain, self._primed = None, {}


def understand_speech(sound: Sound, grammar: Grammar, second_pass: Callable[[], Sound] | None = None) -> Decision:
    """``second_pass`` gives the same segment before a slower model, which hears what is in doubt."""
    ranking = sound.ranking(grammar)
    if second_pass and is_in_doubt(ranking):
        sound.let_go()
        careful = second_pass()
        second = careful.ranking(grammar)
        if not _stops_before_the_call(careful, sound):
            ranking = blend(ranking, second, policy().second_pass_share)
    return choose(ranking, dictating=grammar.dictating)


def _stops_before_the_call(careful: Sound, quick: Sound) -> bool:
    """A speech model often stops where the speaker changes, and has then not heard the words in doubt at all."""
    return 0 < len(words_of(careful.drafts.plain)) <= len(words_of(quick.before_the_call))
