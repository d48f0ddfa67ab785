"""The table's screen and the GM's page, served from a thread of their own so that no page can hold up play."""

import asyncio
import logging
import socket
import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from companion.moment import Moment
from companion.screen.address import LOOPBACK, lan_addresses, listen, qr_codes
from companion.screen.desk import Desk
from companion.screen.keys import Keys, Role
from companion.screen.routes import Routes

__all__ = ["Desk", "Screen"]

# A malformed request is answered with a 400; it must not also print a traceback on the table's terminal.
_QUIET = logging.getLogger(__name__)
_QUIET.addHandler(logging.NullHandler())


class Screen:
    """The addresses are known once ``start`` has returned."""

    def __init__(self, desk: Desk, *, port: int | None, lan: bool, folder: Path) -> None:
        self._port = port
        self._lan = lan
        self._keys = Keys(folder)
        self._routes = Routes(desk, self._keys, lan)
        self._thread: threading.Thread | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._stopping = asyncio.Event()

    @property
    def table_url(self) -> str:
        """The table's screen, for anyone who may watch."""
        return self._url("", "watcher")

    @property
    def host_url(self) -> str:
        """The table's screen, able to send sound. Its key works on this computer alone."""
        return self._url("", "host")

    @property
    def gm_url(self) -> str:
        return self._url("gm", "gm")

    def _url(self, page: str, role: Role) -> str:
        return f"http://{LOOPBACK}:{self._port}/{page}?key={self._keys.of[role]}"

    def invitation(self) -> str:
        lines = [f"The table's screen: {self.host_url}", f"The GM's page:      {self.gm_url}"]
        if not self._lan:
            return "\n".join(lines)
        if not (addresses := lan_addresses()):
            return "\n".join([*lines, "This computer is on no network, so phones cannot join. Connect it and restart."])
        table, gm = (url.replace(LOOPBACK, addresses[0]) for url in (self.table_url, self.gm_url))
        lines += ["", qr_codes({"For the table": table, "For the GM alone": gm}), ""]
        lines += [f"On this network, the table: {table}", f"On this network, the GM:    {gm}"]
        if addresses[1:]:
            lines.append(f"If those do not open, put {' or '.join(addresses[1:4])} in place of {addresses[0]}.")
        return "\n".join(lines)

    def start(self) -> None:
        listener = listen(self._port, self._keys.usual_port, self._lan)
        self._port = listener.getsockname()[1]
        ready: Future[asyncio.AbstractEventLoop] = Future()
        self._thread = threading.Thread(target=self._run, args=(listener, ready), name="screen", daemon=True)
        self._thread.start()
        self._loop = ready.result()

    def show(self, moment: Moment) -> None:
        self._routes.views.follow(moment)
        if self._loop and self._routes.live.watched:
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._routes.live.stir)

    def stop(self) -> None:
        if self._loop and self._thread:
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join(3)
            self._loop = None

    def _run(self, listener: socket.socket, ready: Future[asyncio.AbstractEventLoop]) -> None:
        try:
            with listener:
                asyncio.run(self._serve(listener, ready))
        except Exception as error:
            if ready.done():
                self._routes.failed(error)
            else:
                ready.set_exception(error)
        finally:
            for pool in (self._routes.worker, self._routes.painter):
                pool.shutdown(wait=False, cancel_futures=True)

    async def _serve(self, listener: socket.socket, ready: Future[asyncio.AbstractEventLoop]) -> None:
        runner = web.AppRunner(
            self._routes.application(), access_log=None, logger=_QUIET, shutdown_timeout=0.05, auto_decompress=False
        )
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            ready.set_result(asyncio.get_running_loop())
            await self._stopping.wait()
        finally:
            await runner.cleanup()
