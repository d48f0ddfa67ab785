"""Checks a model's draft sentence by sentence: what is surely wrong is mended or cut, and the doubtful is marked."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from companion.advisor.chronicle.deeds import Coming, Deed, Making, Prose, Record, Struggle
from companion.advisor.chronicle.facts import facts_of, names_in, shown, statement
from companion.advisor.chronicle.strange_names import Names
from companion.advisor.chronicle.support import Support
from companion.advisor.sentences import sentences
from companion.english.wording import listed

_MAJOR = 12  # purchases, and outcomes: of an era with more, a chronicle may pass over the cheapest and the earliest


class Verdict(NamedTuple):
    prose: Prose  # what is left of the draft, with its doubts. The title is empty if it could not stay.
    cuts: tuple[str, ...]  # why each sentence went, as the model is told it
    left_out: tuple[Deed, ...]  # major deeds that what is left does not tell
    complaints: tuple[str, ...]  # everything, as the model is told it
    is_of_the_era: bool  # whether the draft, before any cut, told a fair part of the major deeds

    @property
    def faults(self) -> int:
        return len(self.cuts) + len(self.left_out)


class Checker:
    """``untellable`` holds lost goals and secrets. ``earlier`` is the text of earlier chronicles, for their names."""

    def __init__(self, record: Record, untellable: Sequence[str] = (), earlier: str = "") -> None:
        self._record, self._untellable, self._facts = record, untellable, facts_of(record)
        self._names = Names(names_in(record), " ".join([*self._facts, earlier]))
        self._support = Support(names_in(record), self._facts)

    def check(self, draft: Prose) -> Verdict:
        paragraphs, behind, cuts, doubts = [], [], [], list[str]()
        for paragraph in draft.text.split("\n\n"):
            kept = []
            for sentence in map(self._names.mended, _whole_sentences(paragraph)):
                if cause := self._cause_to_cut(sentence):
                    cuts.append(cause)
                else:
                    kept.append(sentence)
            if kept:
                paragraphs.append(" ".join(kept))
                doubts += filter(self._support.doubts, kept)
                places = sorted({at for sentence in kept for at in self._support.behind(sentence)}) or [0]
                behind.append(shown([self._facts[at] for at in places]))
        title = self._names.mended(draft.title, is_title=True)
        title = "" if self._cause_to_cut(title, is_title=True) else title
        prose = Prose(title, "\n\n".join(paragraphs), tuple(behind), tuple(dict.fromkeys(doubts)))
        majors = major_deeds(self._record)
        left_out = self._left_out(majors, prose.text)
        complaints = [*cuts, *(f"It leaves out this: {statement(self._record, deed)}" for deed in left_out)]
        complaints += [f"The facts may not say this: {_quoted(sentence)}" for sentence in prose.doubts]
        is_of_the_era = len(majors) < 3 or 3 * len(self._left_out(majors, draft.text)) <= 2 * len(majors)
        return Verdict(prose, tuple(cuts), left_out, tuple(complaints), is_of_the_era)

    def _cause_to_cut(self, sentence: str, *, is_title: bool = False) -> str:
        """Quotes only the model's own words, so that no secret reaches it."""
        if strange := self._names.strange(sentence, is_title=is_title):
            return f"The facts have no {listed(strange, 'or')}: {_quoted(sentence)}"
        if any(self._support.tells(sentence, words) for words in self._untellable):
            return f"The facts do not say this: {_quoted(sentence)}"
        return ""

    def _left_out(self, majors: list[Deed], text: str) -> tuple[Deed, ...]:
        """A thing must be named. An outcome may be put in other words, so one of its own is enough."""
        told = set(self._support.terms(text))

        def is_told(deed: Deed) -> bool:
            if isinstance(deed, Struggle):
                terms = self._support.terms(deed.goal)
                words = [term for term in terms if isinstance(term, str)] or terms
                return not words or not told.isdisjoint(words)
            names = deed.names if isinstance(deed, Making) else (deed.name,) if isinstance(deed, Coming) else ()
            return all(told.issuperset(self._support.terms(name)) for name in names)

        return tuple(deed for deed in majors if not is_told(deed))


def major_deeds(record: Record) -> list[Deed]:
    """Returns, in order, the deeds that any chronicle of the era must tell."""
    makings = (d for d in record.deeds if isinstance(d, Making) and d.names and d.kind not in ("entry", "decree"))
    dearest = sorted(makings, key=lambda making: -making.cost / len(making.things))[:_MAJOR]
    rolls = [deed for deed in record.deeds if isinstance(deed, Struggle)][-_MAJOR:]
    return [deed for deed in record.deeds if deed in dearest or deed in rolls or isinstance(deed, Coming)]


def _whole_sentences(paragraph: str) -> Iterator[str]:
    """A quotation of several sentences stays in one piece, so that no cut leaves half of it."""
    piece = ""
    for sentence in sentences(paragraph):
        piece = f"{piece} {sentence}".strip()
        if not len(re.findall('["“”]', piece)) % 2:
            yield piece
            piece = ""
    yield from sentences(piece)


def _quoted(sentence: str) -> str:
    return json.dumps(sentence, ensure_ascii=False)
