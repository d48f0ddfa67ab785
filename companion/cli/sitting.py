"""``companion play``: wires a game to its sources of words and its displays, and runs until they end."""

import signal
import sys
import threading
import webbrowser
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from companion.cli.asking import tell
from companion.cli.desk import TableDesk
from companion.config.settings import Settings, save_settings
from companion.errors import CompanionError
from companion.lore.query.answers import answer
from companion.moment import Moment, Reply
from companion.nlu import fetch_reader
from companion.requests import Ask
from companion.session.evening import Evening
from companion.session.transcripts import open_transcript
from companion.store.game import SavedGame
from companion.transcripts.standard_input import batches

_SHORT_PIPE = 0.5  # seconds; a pipe that has ended by then needs no screen
_TRACING = "The trace shows all that is said, table talk too. It goes to standard error, and to no file."


class Plan(NamedTuple):
    audio: Path | None
    transcript: Path | None
    typed: bool
    port: int | None
    lan: bool
    browser: bool
    trace: bool = False

    @property
    def live(self) -> bool:
        return not (self.audio or self.transcript)


class Printer:
    """Replies go to standard output, and everything else to standard error."""

    def __init__(self) -> None:
        self._shown = 0

    def __call__(self, moment: Moment) -> None:
        for reply in moment.replies_since(self._shown):
            print(reply.text, file=sys.stderr if reply.tone == "notice" else sys.stdout, flush=True)
        self._shown = moment.reply_count


def sit(folder: Path, settings: Settings, plan: Plan) -> None:
    with ExitStack() as stack:
        game = stack.enter_context(SavedGame(folder))
        evening = Evening(game, settings)
        stack.callback(evening.close)
        desk = TableDesk(evening)
        if plan.trace:
            evening.table.tracer = partial(print, file=sys.stderr, flush=True)
            evening.table.tracer(_TRACING)
        at_terminal = plan.live and not plan.trace and sys.stdin.isatty() and sys.stdout.isatty()
        feed = _prepare(desk, plan)
        if lack := fetch_reader(tell, load=at_terminal or not (plan.typed or plan.transcript)):
            evening.notify(lack)
        invitation = _serve(stack, desk, plan, at_terminal)
        if plan.live:
            _welcome(evening)
        if at_terminal:
            from companion.cli.terminal import Terminal

            terminal = Terminal(desk, invitation)
            stack.callback(terminal.close)
            feed = terminal.run
        else:
            evening.watchers.append(Printer())
            print(invitation, end="\n" if invitation else "", file=sys.stderr, flush=True)
        _run(desk, feed)


def _prepare(desk: TableDesk, plan: Plan) -> Callable[[], None]:
    """Opens what can fail, so that it fails before play, and returns what feeds the table until it ends."""
    evening = desk.evening
    if plan.audio:
        return desk.ear().play_recording(plan.audio)
    if plan.transcript:
        return open_transcript(evening, plan.transcript)
    hearing = not plan.typed and desk.ear().open_microphone()

    def from_a_pipe() -> None:
        for line in chain.from_iterable(batches()):
            desk.key_in(line).exception()
        evening.wait_for_advice()
        if hearing:  # the keyboard has ended, and the microphone has not
            threading.Event().wait()

    return from_a_pipe


def _serve(stack: ExitStack, desk: TableDesk, plan: Plan, at_terminal: bool) -> str:
    """Gives the screen's addresses. One that nobody asked for may neither stop play nor hold up a pipe."""
    if plan.port is not None or plan.lan:
        return _start_screen(stack, desk, plan, at_terminal)

    def if_possible(stack: ExitStack) -> str:
        try:
            return _start_screen(stack, desk, plan, at_terminal)
        except (CompanionError, OSError) as error:
            desk.notify(f"Playing without the table's screen. {error}")
            return ""

    if at_terminal:
        return if_possible(stack)
    if plan.live:
        later = stack.enter_context(ExitStack())
        timer = threading.Timer(_SHORT_PIPE, lambda: print(if_possible(later), file=sys.stderr, flush=True))
        timer.start()
        stack.callback(timer.join)
        stack.callback(timer.cancel)
    return ""


def _start_screen(stack: ExitStack, desk: TableDesk, plan: Plan, at_terminal: bool) -> str:
    from companion.screen import Screen

    screen = Screen(desk, port=plan.port, lan=plan.lan, folder=desk.evening.game.folder)
    screen.start()
    stack.callback(screen.stop)
    desk.evening.watch(screen.show)
    if at_terminal and plan.browser:
        threading.Thread(target=_open_browser, args=(screen.host_url,), daemon=True).start()
    return screen.invitation()


def _open_browser(url: str) -> None:
    with suppress(webbrowser.Error):
        browser = webbrowser.get()
        if type(browser) is not webbrowser.GenericBrowser:  # those, such as lynx, would take the terminal over
            browser.open(url)


def _welcome(evening: Evening) -> None:
    with suppress(CompanionError):
        save_settings(last_game=str(evening.game.folder.resolve()))
    if evening.game.snapshot.steps:
        # As a job, so that a recap that fails is reported and play goes on.
        evening.submit(lambda: evening.table.tell(Reply(answer(evening.game.snapshot, Ask("recap")), "notice")))


def _run(desk: TableDesk, feed: Callable[[], None]) -> None:
    outcome: Future[None] = Future()

    def finish() -> None:
        desk.finish()
        desk.evening.end()

    def feeding() -> None:
        try:
            feed()
            outcome.set_result(None)
        except BaseException as error:
            outcome.set_exception(error)
        finish()

    def interrupted(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second Ctrl-C does not wait
        threading.Thread(target=finish, daemon=True).start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupted)
    threading.Thread(target=feeding, name="feed", daemon=True).start()
    desk.evening.run()
    if outcome.done():
        outcome.result()
