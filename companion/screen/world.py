"""The map on the screen: when it has changed, and its addresses."""

import asyncio
from concurrent.futures import Executor
from typing import NamedTuple

from aiohttp import web

from companion.lore.codex import codex_of
from companion.lore.map import describe
from companion.moment import Moment
from companion.picture.lettering import FONTS
from companion.picture.sheet import draw_poster, draw_world
from companion.rules.state import State
from companion.store.snapshot import Snapshot

_MAPS_KEPT = 8  # one for each size of page
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; frame-ancestors 'none'"


class _Asked(NamedTuple):
    width: int
    height: int
    era: int
    zoom: int
    fonts: int
    poster: int

    def drawn(self, snapshot: Snapshot) -> str:
        world = describe(codex_of(snapshot), self.era)
        if self.poster:
            return draw_poster(world)
        newest = max(world.things, default=None)
        return draw_world(world, self.width, self.height, zoom=self.zoom, favoured=newest, fonts=self.fonts > 0)


def _differs(before: State, now: State) -> bool:
    """Whether the map may have changed. A myth counts once it is closed, since it can tell what grows on a land."""
    if now.things is not before.things or now.relations is not before.relations:
        return True
    retold = now.passages is not before.passages and not now.open_passage
    return retold or _lettering(now) != _lettering(before)


def _lettering(state: State) -> tuple[object, ...]:
    return state.era, state.spans, [(god.name, god.shadow) for god in state.gods], [x.name for x in state.deities]


class World:
    """``follow`` runs on the game's thread, the drawing on ``worker``, and the rest on the screen's loop."""

    def __init__(self, worker: Executor) -> None:
        self._worker = worker
        self._shown: tuple[int, Snapshot] | None = None  # with a count of the changes to the map
        self._maps: dict[tuple[int, _Asked], str] = {}

    def follow(self, moment: Moment) -> None:
        version, before = self._shown or (0, moment.snapshot)
        self._shown = version + _differs(before.state, moment.snapshot.state), moment.snapshot

    def part(self) -> object:
        """What pages are sent as "world"."""
        assert self._shown
        version, state = self._shown[0], self._shown[1].state
        return {
            "version": version,
            "moves": len(self._shown[1].steps),
            "things": len(state.things),
            "name": state.setup.world,
            "first_era": 0 if state.setup.things else 1,
            "era": state.era,
        }

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/world.svg", self._svg), web.get("/world/{face:roman|italic}.woff", self._font)]

    async def _font(self, request: web.Request) -> web.Response:
        return web.Response(body=FONTS[request.match_info["face"]].read_bytes(), content_type="font/woff")

    async def _svg(self, request: web.Request) -> web.Response:
        if not self._shown:
            raise web.HTTPServiceUnavailable(text="The game is still opening. Try again.")

        def number(name: str, least: int, usual: int, most: int) -> int:
            try:
                return max(least, min(most, int(request.query.get(name, usual))))
            except ValueError:
                raise web.HTTPBadRequest(text=f"Give the {name} as a whole number.") from None

        era = self._shown[1].state.era
        size = number("width", 200, 1600, 4000), number("height", 200, 1000, 4000)
        switches = number("fonts", 0, 1, 1), number("poster", 0, 0, 1)
        asked = _Asked(*size, number("era", 0, era, era), number("zoom", 1, 1, 12), *switches)
        svg = await asyncio.wrap_future(self._worker.submit(self._map, *self._shown, asked))
        return web.Response(text=svg, content_type="image/svg+xml", headers={"Content-Security-Policy": _POLICY})

    def _map(self, version: int, snapshot: Snapshot, asked: _Asked) -> str:
        if (version, asked) not in self._maps:
            current = [(key, kept) for key, kept in self._maps.items() if key[0] == version]
            self._maps = dict(current[1 - _MAPS_KEPT :]) | {(version, asked): asked.drawn(snapshot)}
        return self._maps[version, asked]
