"""The picture of the world: when it has changed, and its address."""

import asyncio
from concurrent.futures import Executor

from aiohttp import web

from companion.moment import Moment
from companion.picture import Drawn, draw_world
from companion.rules.state import State

_PICTURES_KEPT = 8  # one for each size of page


def _makers(state: State) -> tuple[object, ...]:
    return [(god.name, god.shadow) for god in state.gods], [deity.name for deity in state.deities]


class World:
    """``follow`` runs on the game's thread, the drawing on ``worker``, and the rest on the screen's loop."""

    def __init__(self, worker: Executor) -> None:
        self._worker = worker
        self._shown: tuple[int, State] | None = None  # with a count of the changes to the picture
        self._pictures: dict[tuple[int, int, int], str] = {}

    def follow(self, moment: Moment) -> None:
        now = moment.snapshot.state
        version, before = self._shown or (0, now)
        self._shown = version + (now.things is not before.things or _makers(now) != _makers(before)), now

    def part(self) -> object:
        """What pages are sent as "world"."""
        assert self._shown
        return {"version": self._shown[0], "things": len(self._shown[1].things)}

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/world.svg", self._svg)]

    async def _svg(self, request: web.Request) -> web.Response:
        if not self._shown:
            raise web.HTTPServiceUnavailable(text="The game is still opening. Try again.")
        try:
            width, height = int(request.query.get("width", 1200)), int(request.query.get("height", 700))
        except ValueError:
            raise web.HTTPBadRequest(text="Give the width and height as whole numbers.") from None
        width, height = (max(200, min(4000, length)) for length in (width, height))
        svg = await asyncio.wrap_future(self._worker.submit(self._picture, *self._shown, width, height))
        return web.Response(text=svg, content_type="image/svg+xml")

    def _picture(self, version: int, state: State, width: int, height: int) -> str:
        key = version, width, height
        if key not in self._pictures:
            things = [
                Drawn(t.id, t.name, t.kind, state.maker_name(t.maker), t.place, t.target, t.standing, t.twisted)
                for t in state.world()
            ]
            current = [(kept, svg) for kept, svg in self._pictures.items() if kept[0] == version]
            self._pictures = dict(current[1 - _PICTURES_KEPT :])
            self._pictures[key] = draw_world(things, [god.name for god in state.gods], width, height)
        return self._pictures[key]
