"""A myth as it is put to the advisor: its words, the facts around it, and how this table has judged others."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.commands import GiveAwards, Grant
from companion.rules.decide import decide
from companion.rules.pieces import Passage
from companion.rules.state import State
from companion.store.advice import myth_basis
from companion.store.entries import Suggestion
from companion.store.snapshot import Snapshot

_PASSAGES_RECALLED = 120
_PRECEDENTS_A_KIND = 4


class Told(Struct, frozen=True):
    text: str
    teller: str
    others: tuple[str, ...] = ()  # the other gods
    kind: str = ""  # of this turn's purchase
    made: tuple[str, ...] = ()


class Precedent(Struct, frozen=True):
    myth: Told
    award: str
    given: int | None  # None: dismissed
    offer: Suggestion | None

    @property
    def overruled(self) -> bool:
        return self.offer is not None and self.offer.points != self.given


class Case(Struct, frozen=True):
    myth: Told
    open_awards: tuple[str, ...]
    portfolio: str = ""
    beaten: tuple[tuple[str, int], ...] = ()  # creatures that the god beat this turn, with their strength
    paid_for_slaying: bool = False  # C28 has paid for beating a god
    precedents: tuple[Precedent, ...] = ()  # the latest first
    house_ranges: dict[str, tuple[int, int]] = {}


def objection(state: State, grant: Grant) -> str:
    """Why the engine would refuse this award, or nothing."""
    answer = decide(replace(state, vote=None), GiveAwards((grant,)))
    return "" if isinstance(answer, tuple) else answer.text


def eligible(state: State, myth: Passage, suggestions: Iterable[Suggestion]) -> tuple[Suggestion, ...]:
    """Those that the engine would grant, moved into any house range. A deity whose name is taken goes without it."""
    assert myth.god is not None
    kept = []
    for suggestion in suggestions:
        if suggestion.award in state.setup.awards:
            suggestion = replace(suggestion, points=state.book.awards[suggestion.award].nearest(suggestion.points))
        for s in dict.fromkeys((suggestion, replace(suggestion, deity=""))):
            if not objection(state, Grant(myth.god, s.award, s.points, s.deity, myth.turn, s.points)):
                kept.append(s)
                break
    return tuple(kept)


def is_answered(state: State, myth: Passage) -> bool:
    """Whether the GM has given or dismissed any award for this myth."""
    assert myth.god is not None
    awards = state.awards_of(state.gods[myth.god], myth.turn)
    return bool(myth.dismissed) or any(award.source == "gm" and award.id >= myth.awards_before for award in awards)


def case_for(snapshot: Snapshot, myth: Passage) -> Case:
    state = snapshot.state
    assert myth.god is not None
    god = state.gods[myth.god]
    trials = (Suggestion(name, award.least, "", "plain") for name, award in state.book.awards.items())
    won = [fight for id in god.go(myth.turn).fights if (fight := state.fights[id]).outcome == "won"]
    return Case(
        myth=_told(state, myth),
        open_awards=tuple(trial.award for trial in eligible(state, myth, trials)),
        portfolio=god.portfolio,
        beaten=tuple(
            (state.things[foe.id].name, foe.strength) for fight in won for foe in fight.defenders if foe.what == "thing"
        ),
        paid_for_slaying=any(fight.between_gods for fight in won),
        precedents=tuple(_precedents(snapshot, myth)),
        house_ranges=dict(state.setup.awards),
    )


def _told(state: State, myth: Passage) -> Told:
    assert myth.god is not None
    bought = [state.things[id] for id in state.gods[myth.god].go(myth.turn).things[:12]]
    others = tuple(god.name for god in state.gods if god.id != myth.god)
    kind = (bought[0].kind or "") if bought else ""
    return Told(myth.text, state.gods[myth.god].name, others, kind, tuple(t.name for t in bought if t.named))


def _precedents(snapshot: Snapshot, newest: Passage) -> Iterator[Precedent]:
    state, counts, seen = snapshot.state, Counter[str](), set()
    for id in range(len(state.passages) - 1, max(-1, len(state.passages) - _PASSAGES_RECALLED), -1):
        myth = state.passages[id]
        if myth.kind != "myth" or myth.god is None or id == newest.id or not any(myth.parts):
            continue
        awards = state.awards_of(state.gods[myth.god], myth.turn)
        given = {a.kind: a for a in awards if a.source == "gm" and a.id >= myth.awards_before and a.id not in seen}
        seen |= {award.id for award in given.values()}
        if kinds := [k for k in dict.fromkeys((*given, *myth.dismissed)) if counts[k] < _PRECEDENTS_A_KIND]:
            suggested = snapshot.margins.suggested.get(myth_basis(myth))
            offers = {s.award: s for s in suggested.suggestions} if suggested else {}
            for kind in kinds:
                counts[kind] += 1
                points = given[kind].points if kind in given else None
                yield Precedent(_told(state, myth), kind, points, offers.get(kind))
