"""Replays one command's events in a game that has lost some of what came before them."""

from companion.rules.events import Event
from companion.rules.resuming import LostError, Resumption, fits, is_incidental
from companion.store.salvage.ids import Ids, counts, newcomer


class Following:
    """Keeps the ids in step. What may happen next, and what must have been lost, is for the rules to say."""

    def __init__(self, draft: Resumption, ids: Ids) -> None:
        self.draft, self.ids = draft, ids
        self.doubts = 0

    def follow(self, events: tuple[Event, ...]) -> None:
        """Raises ``LostError`` if they cannot be followed soundly."""
        for event in events:
            try:
                self._lead_up_to(event)
                self._follow(event)
            except LostError:
                self.doubts += 1
                if lacking := self.draft.stand_in_for(event):
                    kind, old = lacking
                    self.ids = self.ids.paired(kind, old, counts(self.draft.state)[kind] - 1)
                    self._follow(event)
                elif not is_incidental(event):
                    raise
        self.draft.balance()

    def _lead_up_to(self, event: Event) -> None:
        before = counts(self.draft.state)
        self.draft.lead_up_to(event)
        for kind, count in counts(self.draft.state).items():
            for added in range(before[kind], count):
                self.ids = self.ids.paired(kind, -1, added)  # nothing old can mean these

    def _follow(self, event: Event) -> None:
        state, ids, entering = self.draft.state, self.ids, newcomer(event)
        if entering:
            self.doubts += ids.surprise(state, *entering)
            ids = ids.entering(state, *entering)
        event = ids.renumbered(state, event, entering[0] if entering else None)
        if not fits(event, state):
            raise LostError(type(event).__name__)
        self.ids = ids
        self.draft.add(event)
