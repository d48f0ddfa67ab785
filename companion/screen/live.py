"""The open pages. Each has a task of its own that sends it what it lacks, so a slow one delays only itself."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from companion.screen.desk import Desk
from companion.screen.keys import Role
from companion.screen.views import Parts, Views

MOST_WATCHERS = 100  # the GM's page and this computer's screen are let in beyond this

_TICK = 0.1  # seconds between readings of the level
_PULSE = 5.0  # a page that hears nothing for a few of these reconnects
_HEARTBEAT = 20.0


@dataclass(eq=False)
class _Page:
    socket: web.WebSocketResponse
    role: Role
    behind: asyncio.Event = field(default_factory=asyncio.Event)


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
            async for _ in page.socket:  # a page sends nothing, but its closing must be read
                pass
        finally:
            self._pages.discard(page)
            sending.cancel()
        return page.socket

    async def _send(self, page: _Page) -> None:
        sent: Parts = {}
        role = {"role": b'"%s"' % page.role.encode()}
        with suppress(ConnectionError):
            while True:
                page.behind.clear()
                try:
                    parts = self._views.parts(page.role == "gm") | self._signs | role
                except Exception as error:
                    self._failed(error)
                    parts = {}
                if news := [b'"%s":%s' % (n.encode(), part) for n, part in parts.items() if sent.get(n) != part]:
                    sent |= parts
                    await page.socket.send_str("{" + b",".join(news).decode() + "}")
                await page.behind.wait()

    async def _tick(self) -> None:
        while self._pages:
            level = round(max(0.0, min(1.0, self._desk.level())) * 20) * 5
            signs = {"level": b"%d" % level, "pulse": b"%d" % (time.monotonic() // _PULSE)}
            if signs != self._signs:
                self._signs = signs
                self.stir()
            await asyncio.sleep(_TICK)
