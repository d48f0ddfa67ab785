"""A real game and a real screen in this process, with an ear that only keeps what it is given."""

import http.client
import json
import threading
import time
from functools import partial
from urllib.parse import urlsplit

from companion.cli.desk import TableDesk
from companion.config.settings import Settings
from companion.moment import Reply
from companion.screen import Screen
from companion.session.evening import Evening
from companion.store.game import SavedGame, create_game
from companion.store.status import status_of
from tests.games import setup

PHONE = (390, 844)
MYTH = "I cut off my own left hand and threw it into the dark, and from it the land was born."


def until(condition, seconds=20):
    """Waits for another thread or process. The limit is only there to end a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def press(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name, exact=True).click()


class Sitting(TableDesk):
    def __init__(self, folder, lan=False, settings=None, **changes):
        create_game(folder, setup(**{"world": "Verdance", **changes}))
        self.sounds, self.failures, self.loudness = [], [], 0.0
        super().__init__(Evening(SavedGame(folder), settings or Settings()))
        self.screen = Screen(self, port=0, lan=lan, folder=folder)
        self.screen.start()
        self.port = urlsplit(self.screen.table_url).port
        urls = self.screen.gm_url, self.screen.host_url, self.screen.table_url
        self.gm_key, self.host_key, self.key = (url.split("key=")[1] for url in urls)
        self.evening.watchers.append(self.screen.show)
        self._loop = threading.Thread(target=self.evening.run, daemon=True)
        self._loop.start()
        self.evening.wait_for_advice()

    def sound(self, samples, rate):
        self.sounds.append((samples, rate))

    def level(self):
        return self.loudness

    def notify(self, text):
        self.failures.append(text)

    def hear(self, *lines):
        for line in lines:
            self.evening.submit(partial(self.evening.table.hear, line)).result()
        self.evening.wait_for_advice()

    def miss(self, words, source="voice"):
        """As when a line is not understood, whatever the reader would make of these words."""
        reply = Reply(f'Not understood: "{words}".', "refused", words, source=source, understood=False)
        self.evening.submit(partial(self.evening.table.tell, reply)).result()

    def play(self, *orders):
        for order in orders:
            reply = self.order(order).result()
            assert reply.tone != "refused", reply.text
        self.evening.wait_for_advice()

    def status(self):
        return status_of(self.evening.game.snapshot)

    def ask(self, path, body=None, **headers):
        """The status, body and headers of a GET, or of a POST if there is a body."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)
        headers = {"Content-Type": "application/json"} | {k.replace("_", "-"): v for k, v in headers.items()}
        content = json.dumps(body) if isinstance(body, dict) else body
        try:
            connection.request("GET" if body is None else "POST", path, content, headers)
            response = connection.getresponse()
            return response.status, response.read().decode(errors="replace"), response.headers
        finally:
            connection.close()

    def close(self):
        self.screen.stop()
        self.evening.end()
        self._loop.join()
        self.evening.close()
        self.evening.game.close()
