"""What the advisor owes the game. Asked after every command, it reads nothing while nothing has changed."""

from companion.advisor.chronicle.record import closing
from companion.advisor.chronicle.versions import is_owed
from companion.rules.pieces import Passage
from companion.store.advice import myths_owed_suggestions
from companion.store.snapshot import Snapshot


class Backlog:
    def __init__(self) -> None:
        self.rewrites: set[int] = set()  # eras whose chronicle the GM wants written again
        self._settled_passages: object = None
        self._settled_era: tuple[int, object] = (0, None)  # the last one, and its closing step

    def next_myth(self, snapshot: Snapshot) -> Passage | None:
        if snapshot.state.passages is not self._settled_passages:
            if owed := myths_owed_suggestions(snapshot):
                return owed[0]
            self._settled_passages = snapshot.state.passages
        return None

    def next_era(self, snapshot: Snapshot) -> int | None:
        # While an era's closing step is the same object, nothing up to it has been undone or forgotten.
        settled, step = self._settled_era
        if not (ended := closing(snapshot, settled)) or ended[1] is not step:
            settled = 0
        for era in snapshot.state.closed_eras[settled:]:
            if is_owed(snapshot, era):
                return era
            if ended := closing(snapshot, era):
                self._settled_era = (era, ended[1])
        self.rewrites = {era for era in self.rewrites if era in snapshot.state.closed_eras}
        return min(self.rewrites, default=None)
