"""What the advisor owes the game. Asked after every command, it reads nothing while nothing has changed."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.advisor.chronicle.deeds import Record
from companion.advisor.chronicle.record import closing, era_record
from companion.advisor.chronicle.versions import is_owed
from companion.rules import events as e
from companion.rules.pieces import Passage
from companion.rules.state import State
from companion.store.advice import era_bases, myths_owed_suggestions, standing_chronicles
from companion.store.entries import Chronicle
from companion.store.snapshot import Snapshot

# The everyday events, which cannot change an era that has ended. Any other is taken for a possible correction.
_EVERYDAY = (
    e.ThingMade, e.EntryMade, e.RestDeclared, e.Awarded, e.TollSet, e.Judged, e.DeityBorn, e.Rewarded, e.TurnEnded,
    e.PhaseBegan, e.FightBegan, e.FightThrown, e.FightDecided, e.FateMet, e.Twisted, e.Handed, e.RollCalled,
    e.RollAimed, e.ProphetNamed, e.GoalStated, e.HelpersSet, e.DieFell, e.Meddled, e.RollSettled, e.PassageOpened,
    e.WordsAdded, e.PassageClosed, e.SuggestionDismissed, e.VoteOpened, e.VoteCast, e.VoteClosed, e.Related,
    e.YearsPassed, e.EraBegan,
)  # fmt: skip
# These can change a chronicle without changing the basis of its era: an old land is named in later ones.
_FAR_REACHING = (e.Renamed, e.ThingCorrected, e.PassageCorrected, e.NounCorrected, e.Concealed, e.ThingWithdrawn)


class Backlog:
    def __init__(self) -> None:
        self._settled_passages: object = None
        self._settled_era: tuple[int, object] = (0, None)  # the last one, and its closing step
        self._compared: Snapshot | None = None  # as the game stood when corrections were last looked for
        self._written_in: dict[int, tuple[Chronicle, Snapshot]] = {}  # by era

    def next_myth(self, snapshot: Snapshot) -> Passage | None:
        """Returns the first recent myth that has no suggestions."""
        if snapshot.state.passages is not self._settled_passages:
            if owed := myths_owed_suggestions(snapshot):
                return owed[0]
            self._settled_passages = snapshot.state.passages
        return None

    def next_era(self, snapshot: Snapshot) -> int | None:
        """Returns the first era that has ended without a chronicle."""
        # While an era's closing step is the same object, nothing up to it has been undone or forgotten.
        settled, step = self._settled_era
        if not (ended := closing(snapshot, settled)) or ended[1] is not step:
            settled = 0
        for era in snapshot.state.closed_eras[settled:]:
            if is_owed(snapshot, era):
                return era
            if ended := closing(snapshot, era):
                self._settled_era = (era, ended[1])
        return None

    def corrections(self, snapshot: Snapshot) -> Iterator[int | Chronicle]:
        """Yields each era whose chronicle must be written again, and each chronicle that only needs its new basis.

        One that the GM has edited is the table's own, and is left alone.
        """
        ours = [chronicle for chronicle in standing_chronicles(snapshot) if not chronicle.edited]
        events = _events_between(self._compared, snapshot) if self._compared else []
        if not self._compared or not all(_is_everyday(snapshot.state, event) for event in events):
            bases = era_bases(snapshot.state, (chronicle.era for chronicle in ours)) if ours else {}
            reaches_far = any(isinstance(event, _FAR_REACHING) for event in events)
            for chronicle in ours:
                era, is_stale = chronicle.era, chronicle.basis != bases[chronicle.era]
                known, then = self._written_in.get(era, (None, snapshot))
                if known is not chronicle:
                    yield from [era] * is_stale
                elif (is_stale or reaches_far) and _story(then, era) != _story(snapshot, era):
                    yield era
                elif is_stale:
                    yield replace(chronicle, basis=bases[era], tokens=0)
        self._compared = snapshot

    def note_chronicles(self, snapshot: Snapshot) -> None:
        """Remembers the game behind each new chronicle. To be called once none is out of date."""
        for chronicle in standing_chronicles(snapshot):
            if self._written_in.get(chronicle.era, (None,))[0] is not chronicle:
                self._written_in[chronicle.era] = chronicle, snapshot

    def next_era_for_llm(self, snapshot: Snapshot) -> int | None:
        """Returns the first era whose plain chronicle only stands in for the model's, even from an earlier sitting."""
        awaiting = (chronicle.era for chronicle in standing_chronicles(snapshot) if chronicle.awaits_llm)
        return next((era for era in awaiting if not is_owed(snapshot, era)), None)


def _is_everyday(state: State, event: e.Event) -> bool:
    """Even an everyday event corrects an era that has ended if it says something of that era anew."""
    match event:
        case e.PassageClosed() if state.passages and state.passages[-1].replaces is not None:
            return False
        case e.ThingMade(thing) if thing.was_entry is not None:
            return False
        case e.Related():
            ids = (id for party in (event.subject, event.object) for id in state.relation_ids.get(party, ()))
            return not any(state.relations[id].since.era in state.closed_eras for id in ids)
    for field, pieces in (("roll", state.rolls), ("passage", state.passages)):
        id = getattr(event, field, None)
        if isinstance(id, int) and id < len(pieces) and pieces[id].era in state.closed_eras:
            return False
    return isinstance(event, _EVERYDAY)


def _story(snapshot: Snapshot, era: int) -> Record:
    return replace(era_record(snapshot, era), entries=())


def _events_between(before: Snapshot, now: Snapshot) -> list[e.Event]:
    """Those of every step that has been played or undone between the two."""
    shared = min(len(before.steps), len(now.steps))
    while shared and before.steps[shared - 1] is not now.steps[shared - 1]:
        shared -= 1
    changed = (steps[at] for steps in (before.steps, now.steps) for at in range(shared, len(steps)))
    return [event for step in changed for event in step.events]
