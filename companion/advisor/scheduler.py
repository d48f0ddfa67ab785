"""Joins the advisor to the table: starts what is owed, and writes each result on the loop's thread."""

import threading
from collections.abc import Callable
from functools import partial

from companion.advisor.backlog import Backlog
from companion.advisor.chronicle import versions
from companion.advisor.errands import Errand, LlmChronicle, LlmSuggestions, PlainChronicle, PlainSuggestions
from companion.advisor.llm.client import Link, Llm
from companion.advisor.llm.faults import HangError, LlmError
from companion.advisor.llm.server import loads_on_demand
from companion.advisor.suggestions.offers import reminder, resolve, suggestions_line
from companion.config.settings import Settings
from companion.errors import CompanionError
from companion.models.encoder import find_base
from companion.moment import LlmStatus, Reply
from companion.requests import EditChronicle, RewriteChronicle
from companion.store.entries import Chronicle
from companion.store.game import Game
from companion.store.journal import SaveError

__all__ = ["Advice", "reminder", "resolve", "suggestions_line"]

_LONGEST_READING = 20  # seconds


class Advice:
    """Writes each plain result at once, and the model's when it comes. Every method is for the loop's thread.

    At most one errand of each kind is away at a time.
    """

    def __init__(
        self,
        game: Game,
        settings: Settings,
        submit: Callable[[Callable[[], object]], object],
        notify: Callable[[Reply], None],
    ) -> None:
        self._game, self._settings, self._submit, self._notify = game, settings, submit, notify
        self._model, self._link, self._backlog = settings.llm_model.strip(), Link(), Backlog()
        margins = game.snapshot.margins
        self.tokens = sum(s.tokens for s in margins.suggested.values()) + sum(c.tokens for c in margins.chronicles)
        self._saved_tokens = self.tokens  # the next entry takes the rest, even those of results thrown away
        self._queued: list[LlmSuggestions] = []
        self._away: dict[type[Errand], Errand] = {}
        self._back: list[tuple[Errand, LlmError | None]] = []  # done, and not yet saved
        self._reading = threading.Event()  # set when the plain suggestions that are away are done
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
        is_asked = bool(self._away.keys() - {PlainSuggestions})
        if is_asked or self._warming:
            return LlmStatus("working" if is_asked else "loading", self._model, self._fault)
        return LlmStatus("failed" if self._fault else "ready", self._model, self._fault)

    def close(self) -> None:
        """Stops all work and waits for nothing. What is still owed is written at the next start."""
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
        while (errand := self._away.get(PlainSuggestions)) and self._reading.wait(_LONGEST_READING):
            self._land(errand, None)

    def _drop_stale(self) -> None:
        for kind, errand in list(self._away.items()):
            if not errand.stands(self._game.snapshot, surely=False):
                self._away.pop(kind).dropped.set()

    def _save(self) -> None:
        while self._back:
            errand, fault = self._back[0]
            if errand.stands(self._game.snapshot, surely=True):
                written = self._write(errand)
                if fault:
                    self._notify(Reply(f"{fault.cause}, so {errand.instead}. {fault.remedy}".strip(), "notice"))
                for news in errand.news(self._game.snapshot) if written else ():
                    self._notify(news)
                if self._model and isinstance(errand, PlainSuggestions):
                    self._queued.append(
                        LlmSuggestions(self._game.snapshot, errand.myth, self._llm(), self._game.folder)
                    )
            self._back.pop(0)

    def _write(self, errand: Errand) -> bool:
        if result := errand.result(self._game.snapshot, self.tokens - self._saved_tokens):
            self._game.write(result)
            self._saved_tokens, self._save_failed = self.tokens, False
        return bool(result)

    def _llm(self) -> Llm:
        return Llm(self._settings, self._link)

    def _start_owed(self) -> None:
        game, backlog = self._game, self._backlog
        while PlainSuggestions not in self._away and (myth := backlog.next_myth(game.snapshot)):
            reading = PlainSuggestions(game.snapshot, myth, find_base())
            if reading.encoder:
                self._reading = self._send(reading)
            else:
                self._do_here(reading)
        while era := backlog.next_era(game.snapshot):
            if kept := versions.kept_edit(game.snapshot, era):
                game.write(kept)
            else:
                self._do_here(PlainChronicle(game.snapshot, era, awaits_llm=bool(self._model)))
        for outdated in backlog.corrections(game.snapshot):
            if isinstance(outdated, Chronicle):
                game.write(outdated)
            else:
                self._do_here(PlainChronicle(game.snapshot, outdated, awaits_llm=bool(self._model), corrects=True))
        backlog.note_chronicles(game.snapshot)
        self._drop_stale()
        while LlmSuggestions not in self._away and self._queued:
            if (asking := self._queued.pop(0)).stands(game.snapshot, surely=True):
                self._send(asking, asking.llm)
        if self._model and LlmChronicle not in self._away and (era := backlog.next_era_for_llm(game.snapshot)):
            writing = LlmChronicle(game.snapshot, era, self._llm(), game.folder)
            self._send(writing, writing.llm)

    def _do_here(self, errand: Errand) -> None:
        errand.run()
        self._back.append((errand, None))
        self._save()

    def _send(self, errand: Errand, llm: Llm | None = None) -> threading.Event:
        self._away[type(errand)] = errand
        return self._apart(errand.run, llm, partial(self._land, errand))

    def _land(self, errand: Errand, fault: LlmError | None) -> None:
        if self._away.get(type(errand)) is not errand:
            return
        del self._away[type(errand)]
        self._back.append((errand, fault))
        if not isinstance(errand, PlainSuggestions):  # whatever became of a greeting, the loading is over
            self._warming, self._fault = False, fault.advice if fault else ""
        if isinstance(fault, HangError):  # the myths behind it do not each wait as long
            self._queued.clear()
        self.catch_up()

    def _warm(self) -> None:
        """Has the model loaded as play starts, and again as a myth or an era's end draws near: servers unload it."""
        state = self._game.snapshot.state
        passage, roll = state.open_passage, state.open_roll
        near = ("passage", passage.id) if passage else ("roll", roll.id) if roll and roll.ends_era else ()
        due, self._warmed_for = self._warmed_for is None or near not in ((), self._warmed_for), near
        if due and self.llm.state in ("ready", "failed") and loads_on_demand(self._settings):
            self._warming, llm = True, self._llm()
            self._apart(llm.warm, llm, self._warmed)

    def _warmed(self, fault: LlmError | None) -> None:
        """The table is not told of a fault until it costs a result."""
        if self._warming:
            self._warming, self._fault = False, fault.advice if fault else ""

    def _apart(
        self, work: Callable[[], None], llm: Llm | None, land: Callable[[LlmError | None], None]
    ) -> threading.Event:
        """Does the work on a thread of its own, then sets the event, and lands it on the loop's thread.

        The exit waits for plain work, as ending a thread inside native code aborts the process. It waits for no model.
        """
        done = threading.Event()

        def back(fault: LlmError | None) -> None:
            self.tokens += llm.tokens if llm else 0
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
            threading.Thread(target=away, name="advisor", daemon=bool(llm)).start()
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
            errand = PlainChronicle(snapshot, era, awaits_llm=bool(self._model))
            errand.run()
            self._write(errand)
            self.catch_up()
        except CompanionError as error:
            return Reply(str(error), "refused")
        title = self._game.snapshot.margins.chronicles[-1].title
        rest = "The LLM's will follow. " * bool(self._model) + "The earlier version is kept."
        return Reply(f"The chronicle of era {era} is written again (plain): “{title}”. {rest}")

    def restore(self, era: int | None = None, version: int | None = None) -> Reply:
        """Brings back one of a chronicle's versions, by default the previous."""
        try:
            era = versions.ended_era(self._game.snapshot, era)
            self._replace(earlier := versions.earlier(self._game.snapshot, era, version))
        except CompanionError as error:
            return Reply(str(error), "refused")
        return Reply(f"The chronicle of era {era} is back to its earlier version, “{earlier.title}”.")

    def _replace(self, chronicle: Chronicle) -> None:
        """The GM's own choice of text beats the model's that is still to come."""
        self._game.write(chronicle)
        self._drop_stale()
