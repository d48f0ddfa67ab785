"""One piece of the advisor's work: begun on the table's thread, perhaps done on another, and landed on the first."""

import threading
from abc import ABC, abstractmethod
from pathlib import Path

from companion.advisor.chronicle.deeds import Prose
from companion.advisor.chronicle.llm import llm_chronicle
from companion.advisor.chronicle.plain import plain_chronicle
from companion.advisor.chronicle.record import closing, era_record
from companion.advisor.chronicle.versions import versions_since_closing
from companion.advisor.llm.client import Llm
from companion.advisor.plain_suggestions import plain_suggestions
from companion.advisor.suggestions.case import case_for, eligible
from companion.advisor.suggestions.llm import llm_suggestions
from companion.advisor.suggestions.offers import offer_line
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
    """``run`` is for any thread, and uses only what was copied at the start.

    Unless ``consult`` has succeeded, the result is the plain one.
    """

    instead: str  # how a fault's line ends

    def __init__(self) -> None:
        self.dropped = threading.Event()  # once set, nothing more is sent

    @property
    def slow(self) -> bool:
        """Whether ``prepare`` must be kept off the table's thread."""
        return False

    def run(self, llm: Llm | None, folder: Path | None) -> None:
        try:
            if llm:
                self.consult(llm, folder)
        finally:
            self.prepare()

    @abstractmethod
    def prepare(self) -> None:
        """Makes the plain result."""

    @abstractmethod
    def consult(self, llm: Llm, folder: Path | None) -> None:
        """Asks for the model's result."""

    @abstractmethod
    def stands(self, snapshot: Snapshot, *, surely: bool) -> bool:
        """Whether its subject is as it was. Only ``surely`` may take time."""

    @abstractmethod
    def result(self, snapshot: Snapshot, tokens: int) -> Suggested | Chronicle: ...

    @abstractmethod
    def news(self, snapshot: Snapshot) -> Reply | None:
        """What the table is told, once the result is written."""


class MythErrand(Errand):
    instead = "the suggestions are plain"

    def __init__(self, snapshot: Snapshot, myth: Passage, encoder: Path | None) -> None:
        super().__init__()
        self.encoder, self._damage = encoder, ""
        self.myth, self.basis, self.case = myth, myth_basis(myth), case_for(snapshot, myth)
        self.plain: tuple[Suggestion, ...] = ()
        self.suggestions: tuple[Suggestion, ...] = ()

    @property
    def slow(self) -> bool:
        return self.encoder is not None

    def prepare(self) -> None:
        try:
            self.plain = plain_suggestions(self.case, self.encoder)
        except CompanionError as error:
            self.plain, self._damage = plain_suggestions(self.case), f" {error}"

    def consult(self, llm: Llm, folder: Path | None) -> None:
        self.suggestions = llm_suggestions(llm, self.case, folder)

    def stands(self, snapshot: Snapshot, *, surely: bool) -> bool:
        passages = snapshot.state.passages
        now = passages[self.myth.id] if self.myth.id < len(passages) else None
        return now is not None and now.kind == "myth" and not now.open and myth_basis(now) == self.basis

    def result(self, snapshot: Snapshot, tokens: int) -> Suggested:
        state, myth = snapshot.state, self.myth
        kept = eligible(state, myth, self.suggestions) or eligible(state, myth, self.plain)
        return Suggested(myth.id, self.basis, kept, tokens)

    def news(self, snapshot: Snapshot) -> Reply | None:
        waiting = [w for w in waiting_suggestions(snapshot) if w.passage == self.myth.id]
        return Reply(offer_line(snapshot.state, waiting) + self._damage, "notice", gm_only=True) if waiting else None


class EraErrand(Errand):
    instead = "the chronicle is plain"

    def __init__(self, snapshot: Snapshot, era: int) -> None:
        super().__init__()
        self.era, self.record, self.closing = era, era_record(snapshot, era), closing(snapshot, era)
        self.tone, self.thread = snapshot.margins.tone, self._thread(snapshot)
        self.versions = chronicle_versions(snapshot, era)
        self.version = len(versions_since_closing(snapshot, era))
        self.plain = Prose(f"Era {era}", "Its chronicle could not be written.")
        self.prose: Prose | None = None

    def prepare(self) -> None:
        self.plain = plain_chronicle(self.record, self.tone, self.version)

    def _thread(self, snapshot: Snapshot) -> list[Chronicle]:
        return [chronicle for chronicle in standing_chronicles(snapshot) if chronicle.era < self.era]

    def consult(self, llm: Llm, folder: Path | None) -> None:
        self.prose = llm_chronicle(llm, self.record, self.thread, self.tone, folder)

    def stands(self, snapshot: Snapshot, *, surely: bool) -> bool:
        ended = closing(snapshot, self.era)
        if not ended or not self.closing:
            return False
        if not surely and ended[1] is self.closing[1]:  # undoing the end, or forgetting, makes another step
            return True
        now = (era_record(snapshot, self.era), self._thread(snapshot), chronicle_versions(snapshot, self.era))
        return now == (self.record, self.thread, self.versions)

    def result(self, snapshot: Snapshot, tokens: int) -> Chronicle:
        title, text, facts = self.prose or self.plain
        basis, entries = era_basis(snapshot.state, self.era), self.record.entries
        return Chronicle(self.era, title, text, "llm" if self.prose else "plain", basis, entries, False, tokens, facts)

    def news(self, snapshot: Snapshot) -> Reply:
        written = snapshot.margins.chronicles[-1]
        return Reply(f"The chronicle of era {self.era} is written ({written.source}): “{written.title}”.", "notice")
