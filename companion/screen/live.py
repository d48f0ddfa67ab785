"""The open pages. Each has a task of its own that sends it what it lacks, so a slow one delays only itself."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from companion.screen.desk import Desk
from companion.screen.keys import Role
from companion.screen.views import Parts, Views

MOST_WATCHERS = 100  # pages with a key are let in beyond this

_TICK = 0.1  # seconds between readings of the level
_PULSE = 5.0  # a page that hears nothing for a few of these reconnects
_HEARTBEAT = 20.0
_ECHO = 0.8  # the ear stays shut this long after a page has spoken
_LONGEST_SPEECH = 60.0


@dataclass(eq=False)
class _Page:
    socket: web.WebSocketResponse
    role: Role
    behind: asyncio.Event = field(default_factory=asyncio.Event)
    speeches: int = 0
    speaks_until: float = 0


class Live:
    def __init__(self, desk: Desk, views: Views, failed: Callable[[Exception], None]) -> None:
        self._desk = desk
        self._views = views
        self._failed = failed
        self._pages: set[_Page] = set()
        self._signs: Parts = {}
        self._ticker: asyncio.Task[None] | None = None

    @property
    def watched(self) -> bool:
        return bool(self._pages)

    def stir(self) -> None:
        for page in self._pages:
            page.behind.set()

    async def serve(self, request: web.Request, role: Role) -> web.WebSocketResponse:
        if role == "watcher" and len(self._pages) >= MOST_WATCHERS:
            raise web.HTTPServiceUnavailable(text="Too many pages are open. Close one.")
        page = _Page(web.WebSocketResponse(heartbeat=_HEARTBEAT, max_msg_size=64, compress=False, timeout=0.5), role)
        await page.socket.prepare(request)
        self._pages.add(page)
        if not self._ticker or self._ticker.done():
            self._ticker = asyncio.create_task(self._tick())
        sending = asyncio.create_task(self._send(page))
        try:
            async for message in page.socket:
                if message.type is WSMsgType.TEXT and role != "watcher":
                    self._hear(page, message.data)
        finally:
            self._pages.discard(page)
            sending.cancel()
        return page.socket

    def _hear(self, page: _Page, word: str) -> None:
        """A page says "speaking", and speaks only when ``speeches`` tells it that the ear is shut."""
        page.speaks_until = time.monotonic() + _LONGEST_SPEECH if word == "speaking" else 0
        if page.speaks_until:
            self._desk.deafen(_ECHO + _TICK)
            page.speeches += 1
            page.behind.set()

    async def _send(self, page: _Page) -> None:
        sent: Parts = {}
        with suppress(ConnectionError):
            while True:
                page.behind.clear()
                try:
                    parts = self._views.parts(page.role == "gm") | self._signs | {"speeches": b"%d" % page.speeches}
                except Exception as error:
                    self._failed(error)
                    parts = {}
                if news := [b'"%s":%s' % (n.encode(), part) for n, part in parts.items() if sent.get(n) != part]:
                    sent |= parts
                    await page.socket.send_str("{" + b",".join(news).decode() + "}")
                await page.behind.wait()

    async def _tick(self) -> None:
        while self._pages:
            now = time.monotonic()
            if any(page.speaks_until > now for page in self._pages):
                self._desk.deafen(_ECHO + _TICK)
            level = round(max(0.0, min(1.0, self._desk.level())) * 20) * 5
            signs = {"level": b"%d" % level, "pulse": b"%d" % (now // _PULSE)}
            if signs != self._signs:
                self._signs = signs
                self.stir()
            await asyncio.sleep(_TICK)
