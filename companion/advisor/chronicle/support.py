"""Whether a model's paragraph says only what its facts say.

A clause is judged by who is in it, what kind of event it tells, who does that to whom, and whether it is denied.
Colour that names nobody and tells of no such event passes. The kinds of event are in data/chronicle_words.toml.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from companion.advisor.chronicle.facts import EARLIER, FORETOLD
from companion.advisor.chronicle.mentions import Mentions
from companion.advisor.sentences import sentences
from companion.english.inflection import among, event_kinds, implied_kinds, is_small, lemmas, past_of, stems, words_of

_CLAUSE_END = re.compile(r"[,;:—–“”\"()]|\b(?:but|while|until|yet|when|before|after|because|though|who|which|where)\b")
_DENIALS = frozenset({"not", "never", "t", "neither", "nor", "failed", "refused", "ceased"})
_LOOKS_BACK = re.compile(r"\b(?:had|still|once|old|ago|before|since|earlier)\b", re.IGNORECASE)
_FORETELLS = re.compile(r"\b(?:would|will|shall|foret[eo]l|prophe|promis|one day|to come)", re.IGNORECASE)


class Event(NamedTuple):
    kind: str
    agent: int | None
    patient: int | None


class Clause(NamedTuple):
    subject: int | None
    actors: frozenset[int]  # the names in it, less those that only say where
    names: frozenset[int]
    events: frozenset[Event]
    words: frozenset[str]  # the stems of its other telling words
    verbs: frozenset[str]  # those of them that are verbs in the past tense
    denied: bool
    passive: bool


class Source(NamedTuple):
    """One sentence of a fact, with the names that its pronouns may stand for: in a tale the opening's, else all."""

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
        self._recalled = {at for at, fact in enumerate(facts) if fact.startswith(EARLIER)}
        self._sources = [list(self._read(fact)) for fact in facts]

    def _read(self, fact: str) -> Iterator[Source]:
        lead, _, quoted = fact.partition("“")
        opening = frozenset(self._mentions.of(lead if sentences(quoted)[1:] else fact))
        for sentence in sentences(fact):
            clauses = tuple(self._clauses(sentence))
            words = frozenset().union(*(clause.words for clause in clauses))
            kinds = {event.kind for clause in clauses for event in clause.events}
            kinds |= {event_kinds()[word] for word in words if word in event_kinds() and word != "end"}
            yield Source(
                opening.union(*(clause.names for clause in clauses)),
                frozenset(kinds.union(*(implied_kinds().get(kind, ()) for kind in kinds))),
                words,
                clauses,
                sentence.startswith(FORETOLD),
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
            scores = [_likeness(clause, fact) for fact in self._sources]
            if not _LOOKS_BACK.search(paragraph):
                scores = [0 if at in self._recalled else score for at, score in enumerate(scores)]
            if (best := max(scores, default=0)) >= 2:
                found |= {at for at, score in enumerate(scores) if score == best}
        return found

    def unsupported(self, paragraph: str, facts: Iterable[int]) -> list[str]:
        """The paragraph's sentences that these facts do not bear out."""
        sources = [source for at in facts for source in self._sources[at]]

        def is_supported(sentence: str) -> bool:
            # What is only foretold bears nothing out, and may not be told as done.
            usable = [source for source in sources if not source.foretold or _FORETELLS.search(sentence)]
            clauses = list(self._clauses(sentence))
            if any(c.verbs and _likeness(c, sources) > max(1, _likeness(c, usable)) for c in clauses):
                return False
            return all(_bears_out(usable, clause) for clause in clauses)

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
            if words[at - 1 : at] in (["that"], ["this"]):  # "into that quarrel" only looks back
                continue
            if "VERB" in lemmas(words[at]) and words[at - 1 : at] != ["to"] and words[at + 1 : at + 2] != ["of"]:
                kinds &= among("grave")  # "let fall", "in the end"
        if words[at + 1 : at + 2] and words[at + 1] in among("idioms"):
            kinds.discard("ruin")
        events |= {Event(kind, before, after) for kind in kinds}
    return Clause(
        parties[0][2] if parties else None,
        frozenset(id for *_, id in parties),
        frozenset(id for *_, id in spans),
        frozenset(events),
        frozenset(_lemma(words[at]) for at in telling),
        frozenset(_lemma(words[at]) for at in verbs),
        not _DENIALS.isdisjoint(words),
        any(words[at - 1 : at] in (["was"], ["were"]) for at in verbs),
    )


def _shared(clause: Clause, source: Source) -> int:
    return len(clause.names & source.names) + len(clause.words & source.words) if clause.actors <= source.names else 0


def _likeness(clause: Clause, sources: list[Source]) -> int:
    return max((_shared(clause, source) for source in sources), default=0)


def _about(sources: list[Source], clause: Clause) -> list[Source]:
    """Those that have all its actors, or else join its subject to each of the others: "Ama made A, B and C"."""
    if about := [source for source in sources if clause.actors <= source.names]:
        return about
    joining = [s for s in sources if clause.subject in s.names and len(clause.actors & s.names) > 1]
    return joining if clause.actors <= frozenset().union(*(source.names for source in joining)) else []


def _bears_out(sources: list[Source], clause: Clause) -> bool:
    about = _about(sources, clause)
    for event in clause.events:
        if clause.denied or not (clause.actors or event.kind in among("grave")):
            continue
        if not any(event.kind in source.kinds for source in about) or _is_reversed(event, sources):
            return False
    if _is_contradicted(clause, about):
        return False
    if len(clause.actors) > 1 and not about and clause.verbs - among("states", "staying"):
        return False
    if not (deeds := clause.verbs - among("states", "staying", "idle")) or not clause.actors:
        return True
    # A deed of no known kind must be mostly in the words of the facts about whoever does it.
    is_bare = len(clause.actors) == 1 and clause.words == deeds and not clause.passive
    known = frozenset().union(*(source.words for source in about))
    return bool(clause.events) or is_bare or len(clause.words & known) >= len(clause.words - known)


def _is_contradicted(clause: Clause, sources: list[Source]) -> bool:
    """Whether the facts tell the same deed, and deny it where this does not, or the other way about."""
    alike = [
        told
        for source in sources
        for told in source.clauses
        if told.verbs & clause.verbs and len(told.words & clause.words) + len(clause.actors) > 1 + bool(clause.actors)
    ]
    return bool(alike) and all(told.denied != clause.denied for told in alike)


def _is_reversed(event: Event, sources: list[Source]) -> bool:
    """Whether the facts have it done to the one who is said to do it, or the other way about."""
    is_harm = event.kind in among("harm") or (event.kind == "ruin" and None not in event)
    if not is_harm and event.kind not in among("one_way"):
        return False
    alike = among("harm") if is_harm else {event.kind}
    told = [e for source in sources for clause in source.clauses for e in clause.events if e.kind in alike]
    agents, patients = {e.agent for e in told}, {e.patient for e in told}
    return event.agent in patients - agents - {None} or event.patient in agents - patients - {None}
