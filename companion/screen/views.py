"""The latest moment, and each view of it, worked out only when a page asks and then only once."""

from typing import NamedTuple

import msgspec

from companion.moment import Moment
from companion.picture import Drawn, draw_world
from companion.rules.state import State
from companion.screen.desk import Desk
from companion.screen.gm_view import History, gm_view
from companion.screen.stage import View
from companion.screen.table_view import table_view
from companion.store.entries import Chronicle

Parts = dict[str, bytes]

_PICTURES_KEPT = 8  # one for each size of page


class _Shown(NamedTuple):
    moment: Moment
    new_chronicle: Chronicle | None  # written since the last move
    world: int  # counts the changes to the picture


def _makers(state: State) -> tuple[object, ...]:
    return [(god.name, god.shadow) for god in state.gods], [deity.name for deity in state.deities]


class Views:
    """``follow`` runs on the game's thread, ``picture`` on the screen's worker, and ``parts`` on its loop."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._history = History(desk)
        self._shown: _Shown | None = None
        self._parts: dict[bool, tuple[_Shown, Parts]] = {}
        self._pictures: dict[tuple[int, int, int], str] = {}

    @property
    def moment(self) -> Moment | None:
        return self._shown.moment if self._shown else None

    def follow(self, moment: Moment) -> None:
        if not self._shown:
            self._shown = _Shown(moment, None, 0)
            return
        before, now = self._shown.moment.snapshot, moment.snapshot
        chronicle = self._shown.new_chronicle if now.state is before.state else None
        if len(now.margins.chronicles) > len(before.margins.chronicles):
            chronicle = now.margins.chronicles[-1]
        redrawn = now.state.things is not before.state.things or _makers(now.state) != _makers(before.state)
        self._shown = _Shown(moment, chronicle, self._shown.world + redrawn)

    def parts(self, gm: bool) -> Parts:
        """The view as JSON, part by part."""
        if not (shown := self._shown):
            return {}
        if gm not in self._parts or self._parts[gm][0] is not shown:
            view: View = table_view(shown.moment, self._desk, shown.new_chronicle)
            view["world"] = {"version": shown.world, "things": len(shown.moment.snapshot.state.things)}
            if gm:
                view |= gm_view(shown.moment, self._history)
            self._parts[gm] = shown, {name: msgspec.json.encode(part) for name, part in view.items()}
        return self._parts[gm][1]

    def picture(self, width: int, height: int) -> str:
        shown = self._shown
        assert shown
        key = shown.world, width, height
        if key not in self._pictures:
            state = shown.moment.snapshot.state
            things = [
                Drawn(t.id, t.name, t.kind, state.maker_name(t.maker), t.place, t.target, t.standing, t.twisted)
                for t in state.world()
            ]
            current = [(kept, svg) for kept, svg in self._pictures.items() if kept[0] == shown.world]
            self._pictures = dict(current[1 - _PICTURES_KEPT :])
            self._pictures[key] = draw_world(things, [god.name for god in state.gods], width, height)
        return self._pictures[key]
