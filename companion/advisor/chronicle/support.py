"""Whether a model's paragraph says only what its facts say.

A clause is judged by who is in it, what kind of event it tells, who does that to whom, and whether it is denied.
Colour that names nobody and tells of no such event passes. The kinds of event are in data/chronicle_words.toml.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from companion.advisor.chronicle.mentions import Mentions
from companion.advisor.sentences import sentences
from companion.language.english import among, event_kinds, implied_kinds, is_small, past_of, stems, words_of

_CLAUSE_END = re.compile(r"[,;:—–“”\"()]|\b(?:but|while|until|yet|when|before|after|because|though|who|which|where)\b")
_DENIALS = frozenset({"not", "never", "t", "neither", "nor", "failed", "refused", "ceased"})
_FORETELLS = re.compile(r"\b(?:would|will|shall|foret[eo]l|prophe|promis|one day|to come)", re.IGNORECASE)


class Event(NamedTuple):
    kind: str
    agent: int | None
    patient: int | None


class Clause(NamedTuple):
    actors: frozenset[int]  # the names in it, less those that only say where
    names: frozenset[int]
    events: frozenset[Event]
    words: frozenset[str]  # the stems of its other telling words
    deeds: frozenset[str]  # those of them that are verbs in the past tense
    denied: bool


class Source(NamedTuple):
    """One sentence of a fact. It has the names of the fact's opening too, for which its pronouns may stand."""

    names: frozenset[int]
    kinds: frozenset[str]
    words: frozenset[str]
    clauses: tuple[Clause, ...]
    foretold: bool


class Checker:
    def __init__(self, names: Iterable[str], facts: Sequence[str], world: str = "") -> None:
        known = dict.fromkeys(names)
        given = set(words_of(" ".join([*known, world])))
        for fact in facts:  # the players' tales have names of their own
            runs = re.findall(r"(?<=[a-z,] )[A-Z]\w+(?: [A-Z]\w+)*", fact)
            known |= dict.fromkeys(run for run in runs if given.isdisjoint(words_of(run)) and run != "Shadow")
        self._mentions = Mentions(enumerate(known))
        self._sources = [list(self._read(fact)) for fact in facts]

    def _read(self, fact: str) -> Iterator[Source]:
        opening = frozenset(self._mentions.of(re.split(r"[:.] ", fact)[0]))
        for sentence in sentences(fact):
            clauses = tuple(self._clauses(sentence))
            kinds = {event.kind for clause in clauses for event in clause.events}
            yield Source(
                opening.union(*(clause.names for clause in clauses)),
                frozenset(kinds.union(*(implied_kinds().get(kind, ()) for kind in kinds))),
                frozenset().union(*(clause.words for clause in clauses)),
                clauses,
                sentence.startswith("It was foretold"),
            )

    def _clauses(self, sentence: str) -> Iterator[Clause]:
        subject: int | None = None
        for part in _CLAUSE_END.split(sentence):
            for text in _split_at_and(part):
                words, spans = words_of(text), list(self._mentions.spans(text))
                runs_on = bool(words) and bool(past_of(words[0]))
                carried = [(-1, 0, subject)] if runs_on and subject is not None else []
                yield _clause(words, [*carried, *spans])
                if words and not runs_on:
                    subject = next((id for start, _, id in spans if not _says_where(words, start)), None)

    def restated(self, paragraph: str) -> set[int]:
        """The facts that a paragraph plainly retells, whether it cites them or not."""
        found = set()
        for clause in (clause for sentence in sentences(paragraph) for clause in self._clauses(sentence)):
            scores = [max((_shared(clause, source) for source in fact), default=0) for fact in self._sources]
            if (best := max(scores, default=0)) >= 2:
                found |= {at for at, score in enumerate(scores) if score == best}
        return found

    def unsupported(self, paragraph: str, facts: Iterable[int]) -> list[str]:
        """The paragraph's sentences that these facts do not bear out."""
        sources = [source for at in facts for source in self._sources[at]]

        def is_supported(sentence: str) -> bool:
            usable = [source for source in sources if not source.foretold or _FORETELLS.search(sentence)]
            return all(_bears_out(usable, clause) for clause in self._clauses(sentence))

        return [sentence for sentence in sentences(paragraph) if not is_supported(sentence)]


def _split_at_and(text: str) -> list[str]:
    """Only where a verb stands on each side: "Orun and Kessa came" is one clause."""
    parts: list[str] = []
    for part in re.split(r"\band\b", text):
        if parts and not all(any(map(past_of, words_of(side))) for side in (parts[-1], part)):
            parts[-1] += f"and{part}"
        else:
            parts.append(part)
    return parts


def _lemma(word: str) -> str:
    return past_of(word) or min(stems(word), key=lambda stem: (len(stem), stem))


def _says_where(words: list[str], start: int) -> bool:
    before = [word for word in words[max(0, start - 2) : max(0, start)] if word != "the"]
    return bool(before) and before[-1] in among("locatives")


def _clause(words: list[str], spans: list[tuple[int, int, int]]) -> Clause:
    named = {at for start, end, _ in spans for at in range(start, end)}
    telling = [at for at, word in enumerate(words) if at not in named and not is_small(word) and len(word) > 1]
    parties = [span for span in spans if not _says_where(words, span[0])]
    verbs = [at for at in telling if past_of(words[at]) and among("determiners").isdisjoint(words[at - 1 : at])]
    events = set()
    for at in telling:
        forms = {_lemma(words[at])} if at in verbs else stems(words[at])
        kinds = {event_kinds()[form] for form in forms if form in event_kinds()}
        before = next((id for start, end, id in reversed(parties) if end <= at and words[end : end + 1] != ["s"]), None)
        after = next((id for start, _, id in parties if start > at and "for" not in words[at:start]), None)
        if not {"was", "were", "been", "be"}.isdisjoint(words[max(0, at - 2) : at]) or "by" in words[at + 1 : at + 2]:
            before, after = after, before
        elif at not in verbs:
            before = after = None
        if words[at + 1 : at + 2] and words[at + 1] in among("idioms"):
            kinds.discard("ruin")
        events |= {Event(kind, before, after) for kind in kinds}
    return Clause(
        frozenset(id for *_, id in parties),
        frozenset(id for *_, id in spans),
        frozenset(events),
        frozenset(_lemma(words[at]) for at in telling),
        frozenset(_lemma(words[at]) for at in verbs) - among("states", "idle"),
        not _DENIALS.isdisjoint(words),
    )


def _shared(clause: Clause, source: Source) -> int:
    return len(clause.names & source.names) + len(clause.words & source.words) if clause.actors <= source.names else 0


def _bears_out(sources: list[Source], clause: Clause) -> bool:
    about = [source for source in sources if clause.actors <= source.names]
    for event in clause.events:
        if clause.denied or not (clause.actors or event.kind in among("grave")):
            continue
        if not any(event.kind in source.kinds for source in about) or _is_reversed(event, about):
            return False
    if not clause.deeds:
        return True
    same = [told for source in about for told in source.clauses if told.deeds & clause.deeds]
    if same and all(
        told.denied != clause.denied and len(told.words & clause.words) + len(clause.actors) > 2 for told in same
    ):
        return False
    if len(clause.actors) > 1 and not about:
        return False
    known = frozenset().union(*(source.words for source in sources))
    is_new = clause.actors and not clause.events and len(clause.words) > 1 and known.isdisjoint(clause.words)
    return not is_new or len(clause.actors) > 1


def _is_reversed(event: Event, sources: list[Source]) -> bool:
    """Whether the facts have it done to the one who is said to do it, or the other way about."""
    if event.kind not in among("one_way"):
        return False
    told = [e for source in sources for clause in source.clauses for e in clause.events if e.kind == event.kind]
    agents, patients = {e.agent for e in told}, {e.patient for e in told}
    return event.agent in patients - agents - {None} or event.patient in agents - patients - {None}
