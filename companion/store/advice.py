"""Works out which stored suggestions and chronicles still belong to the game as it stands."""

import hashlib
from collections.abc import Iterable, Iterator

import msgspec

from companion.rules.commands import Grant
from companion.rules.pieces import Passage
from companion.rules.secrets import as_players_know_it
from companion.rules.state import State
from companion.store.entries import Chronicle, Suggestion
from companion.store.snapshot import Snapshot

RECENT_PASSAGES = 40  # suggestions for older myths lapse


class Waiting(msgspec.Struct, frozen=True):
    """A suggestion that the GM has neither taken up nor dismissed."""

    passage: int
    god: int
    turn: int
    suggestion: Suggestion

    def grant(self, points: int | None = None) -> Grant:
        offer = self.suggestion
        amount = offer.points if points is None else points
        return Grant(self.god, offer.award, amount, offer.deity, self.turn, suggested=offer.points)


def fingerprint(*facts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:16]


def myth_basis(myth: Passage) -> str:
    return fingerprint(myth.id, myth.god, myth.turn, myth.text)


def _recent_myths(state: State) -> Iterator[Passage]:
    if state.setup.has_points:
        for id in range(max(0, len(state.passages) - RECENT_PASSAGES), len(state.passages)):
            if (passage := state.passages[id]).kind == "myth" and not passage.open and any(passage.parts):
                yield passage


def myths_owed_suggestions(snapshot: Snapshot) -> list[Passage]:
    return [myth for myth in _recent_myths(snapshot.state) if myth_basis(myth) not in snapshot.margins.suggested]


def waiting_suggestions(snapshot: Snapshot) -> list[Waiting]:
    """Returns those not yet taken up or dismissed. An award by hand answers all of its myth's."""
    state, waiting = snapshot.state, []
    myths = list(_recent_myths(state))
    for myth in myths:
        assert myth.god is not None
        if suggested := snapshot.margins.suggested.get(myth_basis(myth)):
            awards = state.awards_of(state.gods[myth.god], myth.turn)
            retold = (m.awards_before for m in myths if m.id > myth.id and (m.god, m.turn) == (myth.god, myth.turn))
            own = range(myth.awards_before, next(retold, len(state.awards)))
            if any(a.source == "gm" and a.suggested is None and a.id in own for a in awards):
                continue
            answered = {a.kind for a in awards if a.source == "gm" and a.id >= myth.awards_before} | {*myth.dismissed}
            waiting += [
                Waiting(myth.id, myth.god, myth.turn, s) for s in suggested.suggestions if s.award not in answered
            ]
    return waiting


def era_bases(state: State, eras: Iterable[int]) -> dict[int, str]:
    """Returns a fingerprint for each era. It changes when the era is corrected, but not for a secret or later play."""
    state = as_players_know_it(state)
    facts: dict[int, list[list[object]]] = {era: [[], [], [], [], []] for era in eras}
    for t in state.world():
        for era in {t.era, t.fate_era or t.era}:
            if era in facts:
                fate = t.fate if t.fate_era == era else ""
                facts[era][0].append((t.name, t.kind, state.maker_name(t.maker), t.text, fate))
    others: tuple[list[tuple[int, object]], ...] = (
        [(r.era, (state.gods[r.god].name, r.winning_goal)) for r in state.rolls if r.era in facts and r.settled],
        [(p.era, (p.kind, p.god, p.text)) for p in state.passages if p.era in facts and p.text],
        [(f.era, (f.id, f.outcome)) for f in state.fights if f.era in facts],
        [(d.era, d.name) for d in state.deities if d.era in facts and not d.withdrawn],
    )
    for place, dated in enumerate(others, start=1):
        for era, fact in dated:
            facts[era][place].append(fact)
    for era, happened in _history(state):
        if era in facts:
            facts[era].append(happened)  # an era with no history keeps the basis that it had in earlier releases
    return {era: fingerprint(*lists) for era, lists in facts.items()}


def _history(state: State) -> Iterator[tuple[int, list[object]]]:
    for t in state.things:
        if not t.withdrawn and (t.is_entry or t.description or t.flaw):
            yield t.era, [t.name, t.noun, t.description, t.flaw]
        if t.is_entry and t.fate_era and not t.withdrawn:
            yield t.fate_era, [t.name, t.fate]
    for r in state.relations:
        if not (r.withdrawn or r.implied):
            parties = [state.name_of(r.subject), r.kind, state.name_of(r.object)]
            yield r.since.era, [*parties, r.why]
            if r.until:
                yield r.until.era, [*parties]
    for span in state.spans:
        if span.passage is None:
            yield span.date.era, [span.years]


def era_basis(state: State, era: int) -> str:
    return era_bases(state, (era,))[era]


def chronicle_versions(snapshot: Snapshot, era: int) -> list[Chronicle]:
    return [chronicle for chronicle in snapshot.margins.chronicles if chronicle.era == era]


def standing_chronicles(snapshot: Snapshot) -> list[Chronicle]:
    """The latest version for each era that has ended."""
    latest = {chronicle.era: chronicle for chronicle in snapshot.margins.chronicles}
    return [latest[era] for era in snapshot.state.closed_eras if era in latest]


def is_stale(state: State, chronicle: Chronicle) -> bool:
    return chronicle.basis != era_basis(state, chronicle.era)
