"""The advisor's work on one myth or era: a plain result first, and then, if a model is named, the model's."""

import threading
from abc import ABC, abstractmethod
from pathlib import Path

from msgspec.structs import replace

from companion.advisor.chronicle.deeds import Prose
from companion.advisor.chronicle.llm import llm_chronicle
from companion.advisor.chronicle.plain import plain_chronicle
from companion.advisor.chronicle.record import closing, era_record, untellable
from companion.advisor.chronicle.versions import versions_since_closing
from companion.advisor.llm.client import Llm
from companion.advisor.suggestions.case import case_for, eligible, is_answered
from companion.advisor.suggestions.llm import llm_suggestions
from companion.advisor.suggestions.offers import offer_line
from companion.advisor.suggestions.plain import plain_suggestions
from companion.english.wording import counted
from companion.errors import CompanionError
from companion.moment import Reply
from companion.rules.pieces import Passage
from companion.store.advice import (
    chronicle_versions,
    era_basis,
    myth_basis,
    standing_chronicles,
    waiting_suggestions,
)
from companion.store.entries import Chronicle, Suggested, Suggestion
from companion.store.snapshot import Snapshot


class Errand(ABC):
    """One result in the making. ``run`` is for any thread, and uses only what was copied at the start."""

    instead = ""  # how the line about a fault ends

    def __init__(self) -> None:
        self.dropped = threading.Event()  # once set, the work should stop

    @abstractmethod
    def run(self) -> None: ...

    @abstractmethod
    def stands(self, snapshot: Snapshot, *, surely: bool) -> bool:
        """Whether its result is still wanted. Only ``surely`` may take time."""

    @abstractmethod
    def result(self, snapshot: Snapshot, tokens: int) -> Suggested | Chronicle | None:
        """Returns what to write in the journal, even if ``run`` has failed."""

    @abstractmethod
    def news(self, snapshot: Snapshot) -> list[Reply]:
        """Returns what the table is told, once the result is written."""


class _MythErrand(Errand):
    def __init__(self, snapshot: Snapshot, myth: Passage) -> None:
        super().__init__()
        self.myth, self.basis, self.case = myth, myth_basis(myth), case_for(snapshot, myth)
        self.suggestions: tuple[Suggestion, ...] = ()
        self._note = ""

    def stands(self, snapshot: Snapshot, *, surely: bool) -> bool:
        passages = snapshot.state.passages
        now = passages[self.myth.id] if self.myth.id < len(passages) else None
        return now is not None and now.kind == "myth" and not now.open and myth_basis(now) == self.basis

    def news(self, snapshot: Snapshot) -> list[Reply]:
        waiting = [w for w in waiting_suggestions(snapshot) if w.passage == self.myth.id]
        return [Reply(offer_line(snapshot.state, waiting) + self._note, "notice", gm_only=True)] if waiting else []


class PlainSuggestions(_MythErrand):
    instead = "nothing is suggested"

    def __init__(self, snapshot: Snapshot, myth: Passage, encoder: Path | None) -> None:
        super().__init__(snapshot, myth)
        self.encoder = encoder

    def run(self) -> None:
        try:
            self.suggestions = plain_suggestions(self.case, self.encoder, self.dropped.is_set)
        except CompanionError as error:
            self.suggestions, self._note = plain_suggestions(self.case), f" {error}"

    def result(self, snapshot: Snapshot, tokens: int) -> Suggested:
        return Suggested(self.myth.id, self.basis, eligible(snapshot.state, self.myth, self.suggestions), tokens)


class LlmSuggestions(_MythErrand):
    """They take the place of the plain ones, unless the GM has answered any of those."""

    instead = "the suggestions stay plain"

    def __init__(self, snapshot: Snapshot, myth: Passage, llm: Llm, folder: Path | None) -> None:
        super().__init__(snapshot, myth)
        self.llm, self.dropped, self._folder = llm, llm.dropped, folder

    def run(self) -> None:
        self.suggestions = llm_suggestions(self.llm, self.case, self._folder)

    def stands(self, snapshot: Snapshot, *, surely: bool) -> bool:
        is_same = super().stands(snapshot, surely=surely) and self.basis in snapshot.margins.suggested
        return is_same and not is_answered(snapshot.state, snapshot.state.passages[self.myth.id])

    def result(self, snapshot: Snapshot, tokens: int) -> Suggested | None:
        kept = eligible(snapshot.state, self.myth, self.suggestions)
        tokens += snapshot.margins.suggested[self.basis].tokens  # only a myth's last entry is counted
        return Suggested(self.myth.id, self.basis, kept, tokens) if kept else None


class _EraErrand(Errand):
    def __init__(self, snapshot: Snapshot, era: int) -> None:
        super().__init__()
        self.era, self.record, self.closing = era, era_record(snapshot, era), closing(snapshot, era)
        self.tone, self.thread = snapshot.margins.tone, self._thread(snapshot)
        self.versions = chronicle_versions(snapshot, era)
        self.prose: Prose | None = None

    def _thread(self, snapshot: Snapshot) -> list[Chronicle]:
        return [chronicle for chronicle in standing_chronicles(snapshot) if chronicle.era < self.era]

    def stands(self, snapshot: Snapshot, *, surely: bool) -> bool:
        ended = closing(snapshot, self.era)
        if not ended or not self.closing or chronicle_versions(snapshot, self.era) != self.versions:
            return False
        if not surely and ended[1] is self.closing[1]:  # undoing the end, or forgetting, makes another step
            return True
        return (era_record(snapshot, self.era), self._thread(snapshot)) == (self.record, self.thread)

    def _chronicle(self, snapshot: Snapshot, prose: Prose, tokens: int) -> Chronicle:
        basis, entries = era_basis(snapshot.state, self.era), self.record.entries
        title, text, facts, doubts = prose
        return Chronicle(self.era, title, text, "plain", basis, entries, tokens=tokens, facts=facts, doubts=doubts)

    def news(self, snapshot: Snapshot) -> list[Reply]:
        if not self.prose:
            return []
        written = snapshot.margins.chronicles[-1]
        line = f"The chronicle of era {self.era} is written ({written.source}): “{written.title}”."
        doubted = f"Check {counted(len(written.doubts), 'sentence')} of it, marked on the GM's page."
        news = [Reply(line + " The LLM's will follow." * written.awaits_llm, "notice")]
        return news + [Reply(doubted, "notice", gm_only=True)] * bool(written.doubts)


class PlainChronicle(_EraErrand):
    def __init__(self, snapshot: Snapshot, era: int, *, awaits_llm: bool = False, corrects: bool = False) -> None:
        super().__init__(snapshot, era)
        written = sum(not version.awaits_llm for version in versions_since_closing(snapshot, era))
        self._version = 0 if corrects else written  # a correction changes no more than it must
        self._awaits_llm, self._corrects = awaits_llm, corrects

    def run(self) -> None:
        self.prose = plain_chronicle(self.record, self.tone, self._version)

    def result(self, snapshot: Snapshot, tokens: int) -> Chronicle:
        assert self.prose
        return replace(self._chronicle(snapshot, self.prose, tokens), awaits_llm=self._awaits_llm)

    def news(self, snapshot: Snapshot) -> list[Reply]:
        """Nothing after a correction, which has had its own reply."""
        return [] if self._corrects else super().news(snapshot)


class LlmChronicle(_EraErrand):
    """It takes the place of the plain one, unless the GM has edited that or gone back to another."""

    instead = "the chronicle stays plain"

    def __init__(self, snapshot: Snapshot, era: int, llm: Llm, folder: Path | None) -> None:
        super().__init__(snapshot, era)
        self.llm, self.dropped, self._folder = llm, llm.dropped, folder
        self._untellable = untellable(snapshot, era)

    def run(self) -> None:
        self.prose = llm_chronicle(self.llm, self.record, self._untellable, self.thread, self.tone, self._folder)

    def result(self, snapshot: Snapshot, tokens: int) -> Chronicle:
        if self.prose:
            return replace(self._chronicle(snapshot, self.prose, tokens), source="llm")
        return replace(self.versions[-1], awaits_llm=False, tokens=tokens)  # so that the model is not asked for ever
