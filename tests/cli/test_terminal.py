"""The full-screen terminal, on a pipe, with the table running in another thread."""

import threading

from prompt_toolkit.application import create_app_session, get_app
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from companion.cli import terminal
from companion.cli.desk import TableDesk
from companion.moment import Reply

LINES = 5


def type_lines(evening, output):
    """Types each line once the last was answered. Gives the things made, and the table's replies."""
    answered = threading.Semaphore(0)
    desk = TableDesk(evening)
    take = desk.key_in
    desk.key_in = lambda *line: take(*line).add_done_callback(lambda _: answered.release())
    with create_pipe_input() as keys, create_app_session(keys, output):
        shown = terminal.Terminal(desk, "")

        def typist():
            for _ in range(LINES):
                keys.send_text("Okami creates a plant\r")
                answered.acquire(timeout=10)
            shown.close()

        threading.Thread(target=typist, daemon=True).start()
        shown.run()
    moment = evening.submit(evening.table.moment).result()
    return len(moment.snapshot.state.things), [reply.text for reply in moment.replies]


def test_replies_that_arrive_while_a_frame_is_drawn_cost_no_line(evening):
    class Interrupted(DummyOutput):
        def get_size(self):  # asked for in the middle of drawing
            evening.submit(lambda: evening.table.tell(Reply("Meanwhile.", "notice"))).result()
            return super().get_size()

    things, replies = type_lines(evening, Interrupted())
    assert things == LINES
    assert not [reply for reply in replies if "IndexError" in reply]


def test_a_frame_that_cannot_be_drawn_is_told_once_and_costs_no_line(evening, monkeypatch):
    monkeypatch.setattr(terminal, "heading", lambda state: 1 / 0 if state.things and not get_app().is_done else "")
    things, replies = type_lines(evening, DummyOutput())
    assert things == LINES
    assert len([reply for reply in replies if "ZeroDivisionError" in reply]) == 1
