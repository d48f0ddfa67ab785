"""One input, understood from its head on. It may hold talk, several commands and words to be written down."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from companion.audio.segment import Segment
from companion.english.tokens import first_sentence, words_of
from companion.language.candidates import Candidate
from companion.speech.recognizer import Recognition, Recognizer
from companion.understand.decisions import Decision, Dictate, Ignore
from companion.understand.features import candidates
from companion.understand.grammar import Grammar
from companion.understand.hypotheses import NBest, n_best
from companion.understand.policy import choose, is_in_doubt, policy
from companion.understand.scorer import TEXT, Ranked, blend, rank, weights_for


class Utterance(Protocol):
    """What is left of an input."""

    def ranking(self, grammar: Grammar) -> list[Ranked]: ...

    def after(self, candidate: Candidate) -> "Utterance": ...


class Written(NamedTuple):
    text: str

    def ranking(self, grammar: Grammar) -> list[Ranked]:
        return rank(grammar.parse(self.text), weights_for(TEXT))

    def after(self, candidate: Candidate) -> "Written":
        return Written(candidate.rest.lstrip())


class Drafts(NamedTuple):
    """What a sound may well begin with, without the prompt and with it. They change only the time taken."""

    plain: str = ""
    prompted: str = ""


class Sound:
    """A segment before one model. What has been worked out is kept, so deciding again costs little."""

    def __init__(self, recognizer: Recognizer, segment: Segment, drafts: Drafts | None = None) -> None:
        self.segment, self.drafts, self._weights = segment, drafts or Drafts(), weights_for(recognizer.name)
        self._plain = recognizer.hear(segment.samples, self.drafts.plain)
        self._primed: dict[str, Recognition] = {}
        self._rankings: dict[tuple[Grammar, str], list[Ranked]] = {}

    def n_best(self, grammar: Grammar, said: str) -> NBest:
        prompt = grammar.prompt(plain := self._plain.transcribe())
        if prompt not in self._primed:
            self._primed[prompt] = self._plain.prompted(prompt, self.drafts.prompted or plain)
        heard = n_best(self._plain, self._primed[prompt], grammar, said, self.segment.seconds)
        self.drafts = self.drafts if said else Drafts(plain, heard.prompted)
        return heard

    def ranking(self, grammar: Grammar, said: str) -> list[Ranked]:
        if (grammar, said) not in self._rankings:
            self._rankings[grammar, said] = rank(candidates(self.n_best(grammar, said), grammar), self._weights)
        return self._rankings[grammar, said]


class Spoken(NamedTuple):
    sound: Sound
    said: str = ""
    second_pass: Callable[[], Sound] | None = None  # the same segment before a slower model, for what is in doubt

    def ranking(self, grammar: Grammar) -> list[Ranked]:
        first = self.sound.ranking(grammar, self.said)
        if not (self.second_pass and is_in_doubt(first)):
            return first
        second = [_with_rest(each, first) for each in self.second_pass().ranking(grammar, self.said)]
        return blend(first, second, policy().second_pass_share)

    def after(self, candidate: Candidate) -> "Spoken":
        return self._replace(said=f"{self.said} {candidate.head}".strip())


def _with_rest(ranked: Ranked, others: list[Ranked]) -> Ranked:
    """A speech model often stops where the speaker changes, so what another heard after the same words is kept."""
    own = ranked.candidate
    rests = [each.rest for _, each in others if words_of(each.head) == words_of(own.head)]
    return ranked if own.rest.strip() or not rests else ranked._replace(candidate=own._replace(rest=rests[0]))


class Understood(NamedTuple):
    decision: Decision
    rest: Utterance | None
    rankings: list[list[Ranked]]  # of each sentence that it covers


def understand(utterance: Utterance, grammar: Grammar, entry: int = 0) -> Understood:
    """The decision on its head. A run of talk is one decision, so that dictated words are saved together."""
    found = _head(utterance, grammar, entry)
    told = [found.decision.candidate.text]
    while isinstance(found.decision, Dictate | Ignore) and found.rest:
        more = _head(found.rest, grammar, entry)
        if not isinstance(more.decision, Dictate | Ignore):
            break
        told.append(more.decision.candidate.text)
        found.rankings.extend(more.rankings)
        found = found._replace(rest=more.rest)
    candidate = found.decision.candidate._replace(text="".join(told).strip())
    return found._replace(decision=replace(found.decision, candidate=candidate))


def _head(utterance: Utterance, grammar: Grammar, entry: int) -> Understood:
    ranking = utterance.ranking(grammar)
    decision = choose(ranking, dictating=grammar.dictating, entry=entry)
    goes_on = decision.candidate.head and first_sentence(decision.candidate.rest)
    return Understood(decision, utterance.after(decision.candidate) if goes_on else None, [ranking])
