"""A game with its advisor, a stand-in for the table's loop, and a chat server on loopback."""

import json
import queue
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from companion.advisor.scheduler import Advice
from companion.config.settings import Settings
from companion.rules import commands as c
from companion.store.advice import standing_chronicles, waiting_suggestions
from tests.games import OKAMI, XOCHI, new_game, play

MYTH = "The sea was empty. I cut off my left hand and dropped it in, and it became Verdant Reach."


class Sitting:
    def __init__(self, game=None, model="", **table):
        self.game, self.told, self.inbox = game or new_game(**table), [], queue.Queue()
        self.advice = Advice(self.game, Settings(llm_model=model), self.inbox.put, self.told.append)
        self._catch_up()

    def _catch_up(self):
        """Waits for plain results, but not for a model's."""
        self.advice.catch_up()
        if self.advice.llm.state == "off":
            self.finish()

    def play(self, *commands):
        for command in commands:
            play(self.game, command)
            self._catch_up()
        return self

    def write(self, *bodies):
        for body in bodies:
            self.game.write(body)
            self._catch_up()
        return self

    def land(self):
        """Takes in the next errand's result, and any warming that ends before it."""
        while True:
            warming = self.advice._warming
            self.inbox.get(timeout=300)()
            if not warming or self.advice._warming:
                return

    def warmed(self):
        while self.advice.llm.state == "loading":
            self.inbox.get(timeout=60)()
        return self

    def finish(self):
        while self.advice.busy:
            self.inbox.get(timeout=300)()
        return self

    @property
    def offers(self):
        found = (waiting.suggestion for waiting in waiting_suggestions(self.game.snapshot))
        return [(offer.award, offer.points, offer.source) for offer in found]

    @property
    def chronicle(self):
        return standing_chronicles(self.game.snapshot)[-1]


def buy(god, kind, *names, **details):
    return c.Create(c.Maker("god", god), kind, names, **details)


def myth(text=MYTH, god=OKAMI):
    return c.Tell("myth", god, text=text)


def roll(god_goal, shadow_goal, god_wins):
    return c.StateGoals(god_goal, shadow_goal), c.Throw(*((6, 1) if god_wins else (1, 6))), c.SettleRoll()


LAND = buy(OKAMI, "land", "Verdant Reach")
ERA_ROLLS = (
    *roll("forests to cover the hills", "the roots to split the land in two", True),
    *roll("the glass to cool into a bright sea", "the burning to spread north", False),
    *roll("the first rain to fall", "it never to stop", True),
)
AN_ERA = (LAND, buy(XOCHI, "heavenly body", "the Ember"), c.EndEra(), *ERA_ROLLS, c.BeginEra())
HAPPENED = ("forests covered the hills", "the burning spread north", "the first rain fell")
LOST = ("roots to split", "bright sea", "never to stop")
GOOD_DRAFT = (
    "The Kindling of the Ember\n\nOut of the silence Okami raised Verdant Reach, and Xochi hung the Ember over it.\n\n"
    "Forests climbed the hills. Yet the burning crept north, until Vael called down the first rain."
)


def says(content, finish="stop", **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100}}


def fails(status, message="no", **error):
    return status, {"error": {"message": message, **error}}


def suggests(*offers):
    keys = ("award", "points", "quote", "deity")
    return json.dumps({"suggestions": [dict(zip(keys, offer, strict=False)) for offer in offers]})


HANG, DRIP = "hang", "drip"


class ChatServer(ThreadingHTTPServer):
    """Gives its ``replies`` in order and the last one for ever. A reply may be a function of the request.

    A greeting, which warms the model, gets ``greeting`` and is counted apart. A good reply is streamed a word at a
    time if the request asks, with ``pause`` called before each. ``pages`` holds what it answers to a GET, by path.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Chat)
        self.replies, self.requests, self.keys, self.callers = [], [], [], []
        self.greeting, self.greetings = (200, {"choices": [{"message": {"content": "ready"}}]}), []
        self.asked, self.released, self.over = threading.Event(), threading.Event(), threading.Event()
        self.released.set()
        self.streams, self.pause, self.pages, self.got = True, lambda: None, {}, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    @property
    def sent(self):
        return [" ".join(message["content"] for message in request["messages"]) for request in self.requests]


def _events(body):
    """A whole reply as a stream's chunks, as OpenAI sends them."""
    (choice,) = body["choices"]
    message = dict(choice["message"])
    content = message.pop("content")
    words = re.findall(r"\s*\S+\s*", content) if isinstance(content, str) else [content]
    for delta in (message, *({"content": word} for word in words)):
        yield {"choices": [{"delta": delta, "finish_reason": None}]}
    yield {"choices": [{"delta": {}, "finish_reason": choice["finish_reason"]}]}
    yield {"choices": [], "usage": body["usage"]}


class _Chat(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.got.append((self.path, self.headers["Authorization"]))
        self.send_response(200 if self.path in self.server.pages else 404)
        self.end_headers()
        page = self.server.pages.get(self.path, {})
        self.wfile.write((page if isinstance(page, str) else json.dumps(page)).encode())

    def stream(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in _events(body):
            self.server.pause()
            self.wfile.write(f": alive\n\ndata: {json.dumps(event)}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if len(request["messages"]) == 1:
            server.greetings.append(request)
            reply = server.greeting
        else:
            server.requests.append(request)
            server.keys.append(self.headers["Authorization"])
            reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
            server.asked.set()
            server.released.wait()
        server.callers.append(self.connection)
        if reply == HANG:
            server.over.wait()
            return
        status, body = (200, " " * 10_000) if reply == DRIP else reply(request) if callable(reply) else reply
        raw = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(OSError):
            if server.streams and request.get("stream") and isinstance(body, dict) and "usage" in body:
                self.stream(body)
                return
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(raw)))
            self.end_headers()
            while reply == DRIP and not server.over.wait(0.05):
                self.wfile.write(b" ")
            self.wfile.write(raw)

    def log_message(self, *_):
        pass


@contextmanager
def chat_server(monkeypatch):
    server = ChatServer()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.over.set()
        server.released.set()
        server.shutdown()
        server.server_close()
