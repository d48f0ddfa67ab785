"""The latest moment, and each view of it, worked out only when a page asks and then only once."""

from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from companion.moment import Moment
from companion.screen.gm_view import gm_view
from companion.screen.stage import View
from companion.screen.table_view import table_view
from companion.screen.unheard import Unheard
from companion.screen.world import World
from companion.store.entries import Chronicle
from companion.store.secrets import without_secrets

Parts = dict[str, bytes]


class _Shown(NamedTuple):
    moment: Moment
    new_chronicle: Chronicle | None  # written since the last move


class Views:
    """``follow`` runs on the game's thread, and ``parts`` on the screen's."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.unheard = Unheard()
        self._shown: _Shown | None = None
        self._parts: dict[bool, tuple[_Shown, Parts]] = {}

    @property
    def moment(self) -> Moment | None:
        return self._shown.moment if self._shown else None

    def follow(self, moment: Moment) -> None:
        self._world.follow(moment)
        self.unheard.follow(moment)
        if not self._shown:
            self._shown = _Shown(moment, None)
            return
        before, now = self._shown.moment.snapshot, moment.snapshot
        chronicle = self._shown.new_chronicle if now.state is before.state else None
        if len(now.margins.chronicles) > len(before.margins.chronicles):
            chronicle = now.margins.chronicles[-1]
        self._shown = _Shown(moment, chronicle)

    def parts(self, gm: bool) -> Parts:
        """The view as JSON, part by part."""
        if not (shown := self._shown):
            return {}
        if gm not in self._parts or self._parts[gm][0] is not shown:
            known = shown.moment if gm else replace(shown.moment, snapshot=without_secrets(shown.moment.snapshot))
            view: View = table_view(known, shown.new_chronicle)
            view["world"] = self._world.part()
            if gm:
                view |= gm_view(shown.moment)
            self._parts[gm] = shown, {name: msgspec.json.encode(part) for name, part in view.items()}
        return self._parts[gm][1]
