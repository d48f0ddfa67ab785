"""The full-screen terminal: the board above, the replies, what can be said, and a line to type in."""

import asyncio
import textwrap
import threading
from contextlib import suppress
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.data_structures import Point
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import AnyContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import TextArea

from companion.cli.desk import TableDesk
from companion.files import printable
from companion.moment import Moment
from companion.replies.answers import where_things_stand
from companion.replies.board import god_line, heading

_STYLE = Style.from_dict(
    {
        "bar": "reverse",
        "next": "bold",
        "heard": "ansibrightblack",
        "done": "ansigreen",
        "refused": "ansired",
        "question": "ansiyellow bold",
        "notice": "ansicyan",
        "myth": "italic",
    }
)
_MARKS = {"done": "+", "refused": "x", "question": "?", "answer": "=", "notice": "*"}
_EARS = {"open": "listening", "stopped": "not listening", "closed": "microphone closed", "none": "keyboard only"}
_METER = 10
_SHOWN = 30  # replies


class Terminal:
    def __init__(self, desk: TableDesk, invitation: str) -> None:
        self._desk, self._invitation = desk, invitation
        self._moment = self._latest = desk.evening.table.moment()  # the one being drawn, and the table's newest
        self._width = 0
        self._told_of_fault = False
        self._left = threading.Event()
        self._left.set()
        self._inviting = invitation.count("\n") > 4  # QR codes need the whole window
        self._line = TextArea(prompt="> ", multiline=False, accept_handler=self._typed, history=InMemoryHistory())
        replies = FormattedTextControl(self._replies, get_cursor_position=self._last_reply, show_cursor=False)
        rows: list[AnyContainer] = [
            Window(FormattedTextControl(self._bar), height=1, style="class:bar"),
            Window(FormattedTextControl(self._board), wrap_lines=True, dont_extend_height=True),
            Window(height=1, char="-", style="class:heard"),
            Window(replies, wrap_lines=True),
            Window(height=1, char="-", style="class:heard"),
            Window(FormattedTextControl(self._hints), wrap_lines=True, dont_extend_height=True),
            self._line,
        ]
        self._app: Application[None] = Application(
            Layout(HSplit(rows), self._line), _STYLE, key_bindings=self._keys(), full_screen=True, refresh_interval=0.2
        )
        self._app.before_render += self._begin_frame
        desk.evening.watchers.append(self._show)

    def run(self) -> None:
        if self._inviting:
            input(f"{self._invitation}\n\nPress Enter to play.")
        self._left.clear()
        try:
            self._app.run(lambda: asyncio.get_running_loop().set_exception_handler(self._failed), handle_sigint=False)
        finally:
            self._left.set()

    def close(self) -> None:
        """Gives the terminal back as it was found, if play ends by a signal."""
        for _ in range(20):  # it may be just starting
            if self._app.loop:
                with suppress(RuntimeError):
                    self._app.loop.call_soon_threadsafe(self._leave)
            if self._left.wait(0.1):
                return

    def _leave(self) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit()

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("c-c")
        @keys.add("c-d")
        def _quit(_: KeyPressEvent) -> None:
            self._leave()

        @keys.add("f2")
        @keys.add("c-o")
        def _microphone(_: KeyPressEvent) -> None:
            self._desk.toggle_microphone()

        return keys

    def _typed(self, buffer: Buffer) -> bool:
        if buffer.text.strip().lower() in ("quit", "exit"):
            self._app.exit()
        else:
            self._desk.key_in(buffer.text)
        return False

    def _failed(self, _: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """In place of prompt_toolkit's handler, which waits for Enter and so swallows a typed line."""
        if not self._told_of_fault:
            self._told_of_fault = True
            self._desk.notify(f"The terminal's display failed ({context.get('exception')!r}). Typing still works.")

    def _show(self, moment: Moment) -> None:
        self._latest = moment
        self._app.invalidate()

    def _begin_frame(self, _: Application[None]) -> None:
        """A frame is drawn from one moment at one width, or the cursor could lie beyond the lines."""
        shown, self._moment = self._moment, self._latest
        self._width = max(20, self._app.output.get_size().columns - 1)
        if any(reply.forgets is not None for reply in self._moment.replies_since(shown.reply_count)):
            self._line.buffer.history = InMemoryHistory()  # the up arrow must not bring the words back
            self._line.buffer.reset(self._line.buffer.document)

    def _bar(self) -> str:
        moment, loud = self._moment, round(self._desk.level() * _METER)
        meter = f" [{'#' * loud:<{_METER}}]" if moment.ear == "open" else ""
        tokens = f" | {moment.tokens:,} tokens" if moment.tokens else ""
        return printable(
            f" {_EARS[moment.ear]}{meter} | F2 microphone, Ctrl-C quit | {heading(moment.snapshot.state)}{tokens}"
        )

    def _board(self) -> StyleAndTextTuples:
        state, speaker = self._moment.snapshot.state, self._moment.snapshot.margins.speaker
        waiting = {god.id for god in state.yet_to_act()}
        go = f" {state.gods[speaker].name}'s go." if speaker is not None and speaker < len(state.gods) else ""
        lines = [("class:next", where_things_stand(state) + go)]
        lines += [("", f" {'>' if god.id in waiting else ' '} {god_line(state, god)}") for god in state.gods]
        if roll := state.open_roll:
            lines.append(("class:question", f"The god wants {roll.god_goal or '...'}"))
            lines.append(("class:question", f"The Shadow wants {roll.shadow_goal or '...'}"))
        return _joined(self._wrapped(lines))

    def _reply_lines(self) -> list[tuple[str, str]]:
        lines = [("class:heard", line) for line in self._invitation.splitlines() if "http" in line]
        for reply in self._moment.replies[-_SHOWN:]:
            lines += [("class:heard", f'  "{" ".join(reply.heard.split())}"')] if reply.heard else []
            lines.append((f"class:{reply.tone}", f"{_MARKS[reply.tone]} {reply.text}"))
        if passage := self._moment.snapshot.state.open_passage:
            lines += [("class:myth", f"  {part}") for part in passage.parts[-6:]]
        return self._wrapped(lines)

    def _wrapped(self, lines: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Between words, which the window would not do. An address stays whole, so that it can be clicked."""
        return [
            (style, row)
            for style, text in lines
            for row in textwrap.wrap(
                text, self._width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
            )
        ]

    def _replies(self) -> StyleAndTextTuples:
        return _joined(self._reply_lines())

    def _last_reply(self) -> Point:
        return Point(0, max(0, len(self._reply_lines()) - 1))

    def _hints(self) -> StyleAndTextTuples:
        moment = self._moment
        if moment.question:
            return _joined(self._wrapped([("class:question", moment.question)]))
        typing = moment.ear in ("none", "closed") and not moment.snapshot.state.open_passage
        call = f"{moment.snapshot.state.setup.wake_word}, " if typing else ""
        hints = "  |  ".join(hint.removeprefix(call) for hint in moment.hints)
        return _joined(self._wrapped([("", f"{'Type' if typing else 'Say'}: {hints}")]))


def _joined(lines: list[tuple[str, str]]) -> StyleAndTextTuples:
    return [(style, ("\n" if index else "") + printable(text)) for index, (style, text) in enumerate(lines)]
