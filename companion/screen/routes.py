"""The screen's addresses. docs/screen.md lists them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from companion.errors import CompanionError
from companion.files import printable
from companion.lore.query.browse import browse
from companion.requests import Order
from companion.rules.commands import Side
from companion.screen.desk import Desk
from companion.screen.door import add_headers, admit, door
from companion.screen.editing import find, item, offered
from companion.screen.history import History
from companion.screen.keys import Keys
from companion.screen.live import Live
from companion.screen.motions import as_motion
from companion.screen.sound import Microphone
from companion.screen.views import Views
from companion.screen.world import World
from companion.store.snapshot import Snapshot

T = TypeVar("T")

LARGEST_BODY = 1024 * 1024  # the longest passage, in any script

_STATIC = Path(__file__).parent / "static"
# Named here, because the types that a system has on record are sometimes wrong.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_LONGEST_QUERY = 200
_PATIENCE = 30.0


class _Line(msgspec.Struct):
    text: str


class _Numbered(msgspec.Struct):
    n: int


class _Tap(msgspec.Struct):
    against: str | None = None


class _Item(msgspec.Struct):
    what: str
    id: Annotated[int, msgspec.Meta(ge=0)]
    side: Side = "god"


class _Rows(msgspec.Struct):
    rows: Annotated[int, msgspec.Meta(ge=1)] = 40
    opened: int | None = None


class Routes:
    def __init__(self, desk: Desk, keys: Keys, lan: bool) -> None:
        self._desk = desk
        self._keys = keys
        self._lan = lan
        self._has_failed = False
        self._files = {path.name: path for path in _STATIC.iterdir() if path.suffix in _TYPES}
        self._microphone = Microphone(desk)
        # Pictures and searches grow with the world, so they hold up neither the news nor each other.
        self.painter = ThreadPoolExecutor(1, "screen-map")
        self.worker = ThreadPoolExecutor(1, "screen-worker")
        self._world = World(self.painter)
        self.views = Views(self._world)
        self._history = History()
        self.live = Live(desk, self.views, self.failed)

    def application(self) -> web.Application:
        app = web.Application(client_max_size=LARGEST_BODY, middlewares=[door(self._keys, self._lan), self._catch])
        app.on_response_prepare.append(add_headers)
        app.add_routes([
            web.get("/", self._table), web.get("/gm", self._gm), web.get("/static/{name}", self._static),
            web.get("/live", self._live), web.get("/sound", self._sound), *self._world.routes(),
            web.get("/lore", self._lore), web.get("/find", self._find),
            web.get("/item", self._item), web.get("/history", self._rows), web.get("/names", self._waiting),
            web.post("/type", self._type), web.post("/order", self._order), web.post("/dismiss", self._dismiss),
        ])  # fmt: skip
        return app

    def failed(self, error: Exception) -> None:
        """Says so once: the notice is itself shown, and might fail in the same way."""
        if not self._has_failed:
            self._has_failed = True
            self._desk.notify(f"The screen has failed ({type(error).__name__}). Play goes on in the terminal.")

    @web.middleware
    async def _catch(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except (web.HTTPException, ConnectionError):
            raise
        except CompanionError as error:
            raise web.HTTPConflict(text=str(error)) from None
        except Exception as error:
            self.failed(error)
            raise web.HTTPInternalServerError(text="The screen could not do that. Try it in the terminal.") from None

    def _file(self, name: str) -> web.Response:
        if not (path := self._files.get(name)):
            raise web.HTTPNotFound
        return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")

    async def _table(self, _: web.Request) -> web.Response:
        return self._file("table.html")

    async def _gm(self, request: web.Request) -> web.Response:
        admit(request, self._keys, "gm")
        return self._file("gm.html")

    async def _static(self, request: web.Request) -> web.Response:
        return self._file(request.match_info["name"])

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        return await self.live.serve(request, admit(request, self._keys, "watcher", "host", "gm"))

    async def _sound(self, request: web.Request) -> web.WebSocketResponse:
        admit(request, self._keys, "host")
        return await self._microphone.serve(request)

    def _snapshot(self) -> Snapshot:
        if not (moment := self.views.moment):
            raise web.HTTPServiceUnavailable(text="The game is still opening. Try again.")
        return moment.snapshot

    async def _search(self, request: web.Request, search: Callable[[Snapshot, str], object]) -> web.Response:
        query = printable(request.query.get("q", ""))[:_LONGEST_QUERY]
        return _json(await asyncio.wrap_future(self.worker.submit(search, self._snapshot(), query)))

    async def _lore(self, request: web.Request) -> web.Response:
        gm = admit(request, self._keys, "watcher", "host", "gm") == "gm"
        return await self._search(request, lambda snapshot, query: browse(snapshot, query, gm=gm))

    async def _find(self, request: web.Request) -> web.Response:
        admit(request, self._keys, "gm")
        return await self._search(request, find)

    async def _item(self, request: web.Request) -> web.Response:
        admit(request, self._keys, "gm")
        asked = _asked(request, _Item)
        return await self._search(request, lambda snapshot, _: item(snapshot, asked.what, asked.id, asked.side))

    async def _dismiss(self, request: web.Request) -> web.Response:
        admit(request, self._keys, "gm")
        self.views.unheard.dismiss((await _posted(request, _Numbered)).n)
        return _json({"replies": []})

    async def _waiting(self, request: web.Request) -> web.Response:
        admit(request, self._keys, "gm")
        unheard = self.views.unheard.waiting()
        return await self._search(request, lambda snapshot, _: {"offers": offered(snapshot), "unheard": unheard})

    async def _rows(self, request: web.Request) -> web.Response:
        admit(request, self._keys, "gm")
        asked = _asked(request, _Rows)
        return await self._search(request, lambda snapshot, _: self._history.rows(snapshot, asked.rows, asked.opened))

    async def _type(self, request: web.Request) -> web.Response:
        admit(request, self._keys, "gm")
        line: _Line = await _posted(request, _Line)
        return _json({"replies": await _outcome(self._desk.type(" ".join(line.text.split())))})

    async def _order(self, request: web.Request) -> web.Response:
        admit(request, self._keys, "gm")
        order, tap = await _posted(request, Order), await _posted(request, _Tap)
        if not (reply := await _outcome(self._desk.order(as_motion(self._snapshot(), order), tap.against))):
            raise web.HTTPConflict(text="The game had just moved on, so that tap did nothing. Look, then tap again.")
        return _json({"replies": [reply]})


def _json(content: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(content), content_type="application/json")


def _asked(request: web.Request, shape: type[T]) -> T:
    try:
        return msgspec.convert(dict(request.query), shape, strict=False)
    except msgspec.ValidationError as error:
        raise web.HTTPBadRequest(text=f"That query is wrong: {error}") from None


def _cleaned(value: object) -> object:
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return printable(value) if isinstance(value, str) else value


async def _posted(request: web.Request, shape: Any) -> Any:
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(text="Send JSON.")
    try:
        async with asyncio.timeout(_PATIENCE):
            body = await request.read()
        return msgspec.convert(_cleaned(msgspec.json.decode(body)), shape)
    except (msgspec.DecodeError, web.RequestPayloadError, UnicodeDecodeError, RecursionError, TimeoutError) as error:
        raise web.HTTPBadRequest(text=f"That is not a command: {str(error)[:200]}") from None


async def _outcome(future: Future[T]) -> T:
    """Shielded, so that a command once sent is played even if its page goes away."""
    try:
        return await asyncio.wait_for(asyncio.shield(asyncio.wrap_future(future)), _PATIENCE)
    except TimeoutError:
        raise web.HTTPGatewayTimeout(text="The game has not answered yet. See the history before you repeat.") from None
