"""What the advisor owes the game. Asked after every command, it reads nothing while nothing has changed."""

from companion.advisor.chronicle.record import closing
from companion.advisor.chronicle.versions import is_owed
from companion.rules import events as e
from companion.rules.pieces import Passage
from companion.store.advice import era_bases, myths_owed_suggestions, standing_chronicles
from companion.store.snapshot import Snapshot, Step

# The everyday events, which cannot change an era that has ended. Any other is taken for a possible correction.
_EVERYDAY = (
    e.ThingMade, e.EntryMade, e.RestDeclared, e.Awarded, e.TollSet, e.Judged, e.DeityBorn, e.Rewarded, e.TurnEnded,
    e.PhaseBegan, e.FightBegan, e.FightThrown, e.FightDecided, e.FateMet, e.Twisted, e.Handed, e.RollCalled,
    e.RollAimed, e.ProphetNamed, e.GoalStated, e.HelpersSet, e.DieFell, e.Meddled, e.RollSettled, e.PassageOpened,
    e.WordsAdded, e.PassageClosed, e.SuggestionDismissed, e.VoteOpened, e.VoteCast, e.VoteClosed, e.Related,
    e.YearsPassed, e.EraBegan,
)  # fmt: skip


class Backlog:
    def __init__(self) -> None:
        self._settled_passages: object = None
        self._settled_era: tuple[int, object] = (0, None)  # the last one, and its closing step
        self._compared: Snapshot | None = None  # the last in which every chronicle matched its era

    def next_myth(self, snapshot: Snapshot) -> Passage | None:
        """Returns the first recent myth that has no suggestions."""
        if snapshot.state.passages is not self._settled_passages:
            if owed := myths_owed_suggestions(snapshot):
                return owed[0]
            self._settled_passages = snapshot.state.passages
        return None

    def next_era(self, snapshot: Snapshot) -> int | None:
        """Returns the first era that has ended without a chronicle, or has been corrected since its chronicle."""
        # While an era's closing step is the same object, nothing up to it has been undone or forgotten.
        settled, step = self._settled_era
        if not (ended := closing(snapshot, settled)) or ended[1] is not step:
            settled = 0
        for era in snapshot.state.closed_eras[settled:]:
            if is_owed(snapshot, era):
                return era
            if ended := closing(snapshot, era):
                self._settled_era = (era, ended[1])
        return self._next_stale(snapshot)

    def _next_stale(self, snapshot: Snapshot) -> int | None:
        """A chronicle that the GM has edited is the table's own, and is left alone."""
        if not self._compared or _may_be_corrected(self._compared, snapshot):
            ours = [chronicle for chronicle in standing_chronicles(snapshot) if not chronicle.edited]
            bases = era_bases(snapshot.state, (chronicle.era for chronicle in ours)) if ours else {}
            if stale := [chronicle.era for chronicle in ours if chronicle.basis != bases[chronicle.era]]:
                return stale[0]
        self._compared = snapshot
        return None

    def next_era_for_llm(self, snapshot: Snapshot) -> int | None:
        """Returns the first era whose plain chronicle only stands in for the model's, even from an earlier sitting."""
        awaiting = (chronicle.era for chronicle in standing_chronicles(snapshot) if chronicle.awaits_llm)
        return next((era for era in awaiting if not is_owed(snapshot, era)), None)


def _may_be_corrected(before: Snapshot, now: Snapshot) -> bool:
    """Whether any step played or undone between the two is more than everyday play."""
    shared = min(len(before.steps), len(now.steps))
    while shared and before.steps[shared - 1] is not now.steps[shared - 1]:
        shared -= 1
    changed: list[Step] = [steps[at] for steps in (before.steps, now.steps) for at in range(shared, len(steps))]
    return not all(isinstance(event, _EVERYDAY) for step in changed for event in step.events)
