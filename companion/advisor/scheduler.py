"""Joins the advisor to the table: starts what is owed, and writes each result on the loop's thread."""

import threading
from collections.abc import Callable
from functools import partial

from companion.advisor import versions
from companion.advisor.errands import EraErrand, Errand, MythErrand
from companion.advisor.offers import reminder, resolve, suggestions_line
from companion.advisor.record import closing
from companion.advisor.server import HangError, LlmError
from companion.config.settings import Settings
from companion.errors import CompanionError
from companion.language.requests import EditChronicle, RewriteChronicle
from companion.moment import Reply
from companion.store.advice import myths_owed_suggestions
from companion.store.entries import Chronicle
from companion.store.game import Game
from companion.store.journal import SaveError

__all__ = ["Advice", "reminder", "resolve", "suggestions_line"]


class Advice:
    """Every method is for the loop's thread. At most one myth and one era are with the LLM at a time."""

    def __init__(
        self,
        game: Game,
        settings: Settings,
        submit: Callable[[Callable[[], object]], object],
        notify: Callable[[Reply], None],
    ) -> None:
        self._game, self._settings, self._submit, self._notify = game, settings, submit, notify
        margins = game.snapshot.margins
        self._tokens = sum(s.tokens for s in margins.suggested.values()) + sum(c.tokens for c in margins.chronicles)
        self._unwritten_tokens = 0  # spent on results that were thrown away; the next entry takes them
        self._away: dict[type[Errand], Errand] = {}
        self._unsaved: list[Errand] = []
        self._holds = 0
        self._rewrites: set[int] = set()
        self._unneeded: set[str] = set()  # parameters that the server has rejected
        self._myths_seen: object = None
        self._eras_seen: tuple[int, object] = (0, None)
        self._save_failed = self._catching_up = self._closed = False

    @property
    def busy(self) -> bool:
        return bool(self._away)

    @property
    def tokens(self) -> int:
        return self._tokens

    def close(self) -> None:
        """Waits for nothing. What is still owed is written at the next start."""
        self._closed = True
        for errand in self._away.values():
            errand.dropped.set()
        self._away.clear()

    def hold(self) -> None:
        """Until ``release``, nothing is started: the words that it would be made from are still being improved."""
        self._holds += 1

    def release(self) -> None:
        self._holds -= 1
        self.catch_up()

    def catch_up(self) -> None:
        self._catch_up(plain=not self._settings.llm_model.strip())

    def _catch_up(self, *, plain: bool) -> None:
        if self._closed or self._holds or self._catching_up:  # telling the table may call this again
            return
        self._catching_up = True
        try:
            for lane, errand in list(self._away.items()):
                if not errand.stands(self._game.snapshot, surely=False):
                    self._away.pop(lane).dropped.set()
            while self._unsaved:
                if self._unsaved[0].stands(self._game.snapshot, surely=True):
                    self._write(self._unsaved[0])
                self._unsaved.pop(0)
            self._start_myths(plain)
            self._start_eras(plain)
        except SaveError as error:
            if not self._save_failed:
                cause = str(error).partition(". ")[0]
                self._notify(Reply(f"{cause}. The suggestions or chronicle will be saved later.", "notice"))
            self._save_failed = True
        finally:
            self._catching_up = False

    def _start_myths(self, plain: bool) -> None:
        passages = self._game.snapshot.state.passages
        if passages is self._myths_seen or MythErrand in self._away:
            return
        for myth in myths_owed_suggestions(self._game.snapshot):
            if not self._start(MythErrand(self._game.snapshot, myth), plain):
                return
        self._myths_seen = passages

    def _start_eras(self, plain: bool) -> None:
        if EraErrand in self._away:
            return
        # While an era's closing step is the same object, nothing up to it has been undone or forgotten.
        done, step = self._eras_seen
        if not (ended := closing(self._game.snapshot, done)) or ended[1] is not step:
            done = 0
        for era in self._game.snapshot.state.closed_eras[done:]:
            snapshot = self._game.snapshot
            if versions.is_owed(snapshot, era):
                if kept := versions.kept_edit(snapshot, era):
                    self._game.write(kept)
                elif not self._start(EraErrand(snapshot, era), plain):
                    return
            if ended := closing(snapshot, era):
                self._eras_seen = (era, ended[1])
        self._rewrites &= {*self._game.snapshot.state.closed_eras} if self._rewrites else set()
        for era in sorted(self._rewrites):
            if not self._start(EraErrand(self._game.snapshot, era), plain):
                return

    def _start(self, errand: Errand, plain: bool) -> bool:
        """Whether it is done already."""
        if not plain:
            try:
                # A daemon, so that a hanging server never holds up the exit.
                threading.Thread(target=self._consult, args=(errand,), name="advisor", daemon=True).start()
            except RuntimeError:
                self._notify(Reply(f"The advisor could not start, so {errand.instead}.", "notice"))
            else:
                self._away[type(errand)] = errand
                return False
        self._write(errand)
        return True

    def _consult(self, errand: Errand) -> None:
        """The worker's thread: it touches nothing but its errand."""
        llm, fault = None, None
        try:
            from companion.advisor.client import Llm

            llm = Llm(self._settings, errand.dropped, self._unneeded)
            errand.consult(llm, self._game.folder)
        except LlmError as error:
            fault = error
        except BaseException as error:  # only its kind is told: its text could hold the key
            fault = LlmError(f"The advisor failed ({type(error).__name__})")
        if not self._closed:
            self._submit(partial(self._land, errand, fault, llm.tokens if llm else 0))

    def _land(self, errand: Errand, fault: LlmError | None, tokens: int) -> None:
        self._tokens += tokens
        self._unwritten_tokens += tokens
        if self._away.get(type(errand)) is not errand:
            return
        del self._away[type(errand)]
        self._unsaved.append(errand)
        if fault and errand.stands(self._game.snapshot, surely=True):
            self._catching_up = True
            try:
                self._notify(Reply(f"{fault.cause}, so {errand.instead}. {fault.remedy}".strip(), "notice"))
            finally:
                self._catching_up = False
        # What queued up behind a hang does not wait out a time-out of its own.
        self._catch_up(plain=isinstance(fault, HangError))

    def _write(self, errand: Errand, *, tell: bool = True) -> None:
        self._game.write(errand.result(self._game.snapshot, self._unwritten_tokens))
        self._unwritten_tokens, self._save_failed = 0, False
        if isinstance(errand, EraErrand):
            self._rewrites.discard(errand.era)
        if tell and (news := errand.news(self._game.snapshot)):
            self._notify(news)

    def mend(self, request: RewriteChronicle | EditChronicle) -> Reply:
        try:
            snapshot = self._game.snapshot
            era = versions.ended_era(snapshot, request.era)
            if isinstance(request, EditChronicle):
                self._replace(versions.edited(snapshot, era, request))
                return Reply(f"The chronicle of era {era} is edited. The earlier version is kept.")
            if self._settings.llm_model.strip():
                self._rewrites.add(era)
                self.catch_up()
                return Reply(f"The chronicle of era {era} is being written again. The earlier version is kept.")
            self._write(EraErrand(snapshot, era), tell=False)
        except CompanionError as error:
            return Reply(str(error), "refused")
        title = self._game.snapshot.margins.chronicles[-1].title
        return Reply(f"The chronicle of era {era} is written again (plain): “{title}”. The earlier version is kept.")

    def restore(self, era: int | None = None) -> Reply:
        """Brings back a chronicle's previous version."""
        try:
            era = versions.ended_era(self._game.snapshot, era)
            self._replace(earlier := versions.earlier(self._game.snapshot, era))
        except CompanionError as error:
            return Reply(str(error), "refused")
        return Reply(f"The chronicle of era {era} is back to its earlier version, “{earlier.title}”.")

    def _replace(self, chronicle: Chronicle) -> None:
        """The GM's own choice of text beats a rewriting that is still to come."""
        self._game.write(chronicle)
        self._rewrites.discard(chronicle.era)
        if isinstance(errand := self._away.get(EraErrand), EraErrand) and errand.era == chronicle.era:
            self._away.pop(EraErrand).dropped.set()
