"""Joins the advisor to the table: starts what is owed, and writes each result on the loop's thread."""

import threading
from collections.abc import Callable
from functools import partial

from companion.advisor.backlog import Backlog
from companion.advisor.chronicle import versions
from companion.advisor.errands import EraErrand, Errand, MythErrand
from companion.advisor.llm.client import Llm
from companion.advisor.llm.dialect import Dialect
from companion.advisor.llm.faults import HangError, LlmError
from companion.advisor.llm.server import loads_on_demand
from companion.advisor.suggestions.offers import reminder, resolve, suggestions_line
from companion.config.settings import Settings
from companion.errors import CompanionError
from companion.models.reading import find_encoder
from companion.moment import LlmStatus, Reply
from companion.requests import EditChronicle, RewriteChronicle
from companion.store.entries import Chronicle
from companion.store.game import Game
from companion.store.journal import SaveError

__all__ = ["Advice", "reminder", "resolve", "suggestions_line"]

Lane = type[Errand]
_LONGEST_READING = 20  # seconds


class Advice:
    """Every method is for the loop's thread. At most one myth and one era are away at a time."""

    def __init__(
        self,
        game: Game,
        settings: Settings,
        submit: Callable[[Callable[[], object]], object],
        notify: Callable[[Reply], None],
    ) -> None:
        self._game, self._settings, self._submit, self._notify = game, settings, submit, notify
        self._model, self._dialect, self._backlog = settings.llm_model.strip(), Dialect(), Backlog()
        margins = game.snapshot.margins
        self.tokens = sum(s.tokens for s in margins.suggested.values()) + sum(c.tokens for c in margins.chronicles)
        self._saved_tokens = self.tokens  # the next entry takes the rest, even those of results thrown away
        self._away: dict[Lane, Errand] = {}
        self._back: list[Errand] = []  # done, and not yet saved
        self._hung: set[Lane] = set()  # what is queued behind a hang does not wait out a time-out of its own
        self._reading: tuple[Errand, threading.Event] | None = None  # the last myth that no LLM was asked about
        self._fault = ""
        self._warmed_for: object = None
        self._holds = 0
        self._warming = self._save_failed = self._closed = False

    @property
    def busy(self) -> bool:
        return bool(self._away)

    @property
    def llm(self) -> LlmStatus:
        if not self._model:
            return LlmStatus()
        if self._away or self._warming:
            return LlmStatus("working" if self._away else "loading", self._model, self._fault)
        return LlmStatus("failed" if self._fault else "ready", self._model, self._fault)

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
        """To be called when play starts and after every change. It never waits for a model."""
        if self._closed or self._holds:
            return
        self._holds += 1  # telling the table may call this again
        try:
            self._drop_stale()
            self._save()
            self._start_owed()
        except SaveError as error:
            if not self._save_failed:
                cause = str(error).partition(". ")[0]
                self._notify(Reply(f"{cause}. The suggestions or chronicle will be saved later.", "notice"))
            self._save_failed = True
        finally:
            self._holds -= 1
        self._warm()

    def settle(self) -> None:
        """Waits for plain suggestions, which take a moment, so that they can be accepted straight after the myth."""
        while self._reading and self._away.get(MythErrand) is self._reading[0]:
            errand, done = self._reading
            if not done.wait(_LONGEST_READING):
                return
            self._land(errand, False, None)

    def _drop_stale(self) -> None:
        for lane, errand in list(self._away.items()):
            if not errand.stands(self._game.snapshot, surely=False):
                self._away.pop(lane).dropped.set()

    def _save(self) -> None:
        while self._back:
            if (errand := self._back[0]).stands(self._game.snapshot, surely=True):
                self._write(errand)
                if news := errand.news(self._game.snapshot):
                    self._notify(news)
            self._back.pop(0)

    def _write(self, errand: Errand) -> None:
        self._game.write(errand.result(self._game.snapshot, self.tokens - self._saved_tokens))
        self._saved_tokens, self._save_failed = self.tokens, False
        if isinstance(errand, EraErrand):
            self._backlog.rewrites.discard(errand.era)

    def _start_owed(self) -> None:
        game = self._game
        while MythErrand not in self._away and (myth := self._backlog.next_myth(game.snapshot)):
            self._start(MythErrand(game.snapshot, myth, find_encoder(self._settings)))
        while EraErrand not in self._away and (era := self._backlog.next_era(game.snapshot)):
            if kept := versions.kept_edit(game.snapshot, era):
                game.write(kept)
            else:
                self._start(EraErrand(game.snapshot, era))
        self._hung &= set(self._away)

    def _start(self, errand: Errand) -> None:
        consult = bool(self._model) and type(errand) not in self._hung
        if consult or errand.slow:
            self._away[type(errand)] = errand
            llm = Llm(self._settings, errand.dropped, self._dialect)
            work = partial(errand.run, llm if consult else None, self._game.folder)
            done = self._apart(work, llm, partial(self._land, errand, consult), brief=not consult)
            if isinstance(errand, MythErrand) and not consult:
                self._reading = (errand, done)
        else:
            errand.prepare()
            self._back.append(errand)
            self._save()

    def _land(self, errand: Errand, consulted: bool, fault: LlmError | None) -> None:
        if self._away.get(type(errand)) is not errand:
            return
        del self._away[type(errand)]
        self._back.append(errand)
        if consulted:
            self._fault = fault.advice if fault else ""
        if isinstance(fault, HangError):
            self._hung.add(type(errand))
        self.hold()
        try:
            if fault and errand.stands(self._game.snapshot, surely=True):
                self._notify(Reply(f"{fault.cause}, so {errand.instead}. {fault.remedy}".strip(), "notice"))
        finally:
            self.release()

    def _warm(self) -> None:
        """Has the model loaded as play starts, and again as a myth or an era's end draws near: servers unload it."""
        state = self._game.snapshot.state
        passage, roll = state.open_passage, state.open_roll
        near = ("passage", passage.id) if passage else ("roll", roll.id) if roll and roll.ends_era else ()
        due, self._warmed_for = self._warmed_for is None or near not in ((), self._warmed_for), near
        if due and self._model and not (self._warming or self._away) and loads_on_demand(self._settings):
            self._warming, llm = True, Llm(self._settings, dialect=self._dialect)
            self._apart(llm.warm, llm, self._warmed)

    def _warmed(self, fault: LlmError | None) -> None:
        """The table is not told of a fault until it costs a result."""
        self._warming, self._fault = False, fault.advice if fault else ""

    def _apart(
        self, work: Callable[[], None], llm: Llm, land: Callable[[LlmError | None], None], *, brief: bool = False
    ) -> threading.Event:
        """Does the work on a thread of its own, then sets the event, and lands it on the loop's thread.

        The process outlasts ``brief`` work, as a thread that is ended inside native code aborts it.
        """
        done = threading.Event()

        def back(fault: LlmError | None) -> None:
            self.tokens += llm.tokens
            land(fault)

        def away() -> None:
            fault = None
            try:
                work()
            except LlmError as error:
                fault = error
            except BaseException as error:  # only its kind is told: its text could hold the key
                fault = LlmError(f"The advisor failed ({type(error).__name__})")
            done.set()
            if not self._closed:
                self._submit(partial(back, fault))

        try:
            threading.Thread(target=away, name="advisor", daemon=not brief).start()  # a hang must not hold up the exit
        except RuntimeError:
            self._submit(partial(back, LlmError("The advisor could not start")))
        return done

    def mend(self, request: RewriteChronicle | EditChronicle) -> Reply:
        try:
            snapshot = self._game.snapshot
            era = versions.ended_era(snapshot, request.era)
            if isinstance(request, EditChronicle):
                self._replace(versions.edited(snapshot, era, request))
                return Reply(f"The chronicle of era {era} is edited. The earlier version is kept.")
            if self._model:
                self._backlog.rewrites.add(era)
                self.catch_up()
                return Reply(f"The chronicle of era {era} is being written again. The earlier version is kept.")
            errand = EraErrand(snapshot, era)
            errand.prepare()
            self._write(errand)
        except CompanionError as error:
            return Reply(str(error), "refused")
        title = self._game.snapshot.margins.chronicles[-1].title
        return Reply(f"The chronicle of era {era} is written again (plain): “{title}”. The earlier version is kept.")

    def restore(self, era: int | None = None, version: int | None = None) -> Reply:
        """Brings back one of a chronicle's versions, by default the previous."""
        try:
            era = versions.ended_era(self._game.snapshot, era)
            self._replace(earlier := versions.earlier(self._game.snapshot, era, version))
        except CompanionError as error:
            return Reply(str(error), "refused")
        return Reply(f"The chronicle of era {era} is back to its earlier version, “{earlier.title}”.")

    def _replace(self, chronicle: Chronicle) -> None:
        """The GM's own choice of text beats a rewriting that is still to come."""
        self._game.write(chronicle)
        self._backlog.rewrites.discard(chronicle.era)
        if isinstance(errand := self._away.get(EraErrand), EraErrand) and errand.era == chronicle.era:
            self._away.pop(EraErrand).dropped.set()
