"""Reads an era's record from the game."""

from bisect import bisect_left

from companion.advisor.chronicle.deeds import Deed, Record, Struggle, Subject, Tie
from companion.advisor.chronicle.reader import Reader, number_of
from companion.advisor.sentences import sentences
from companion.rules import events as e
from companion.rules.commands import Conceal
from companion.rules.decide.retracting import own_events
from companion.rules.secrets import secrets_of
from companion.rules.state import State
from companion.store.secrets import without_secrets
from companion.store.snapshot import Snapshot, Step, taken_back

_ROLLS_RECALLED = 12


def _closing_step(snapshot: Snapshot, era: int) -> int:
    return bisect_left(snapshot.steps, era + 1, key=lambda step: step.before.era + step.before.over) - 1


def closing(snapshot: Snapshot, era: int) -> tuple[int, Step] | None:
    """The entry that ended an era, and its step. Ending the era again after an undo makes another entry."""
    if era not in snapshot.state.closed_eras:
        return None
    step = snapshot.steps[_closing_step(snapshot, era)]
    return max(n for n, event in step.numbered if isinstance(event, e.EraBegan | e.GameEnded)), step


def era_record(snapshot: Snapshot, era: int) -> Record:
    """Returns what happened in an era that has ended, with today's names and corrections, and without secrets."""
    ended, snapshot = closing(snapshot, era), without_secrets(snapshot)
    state, steps = snapshot.state, snapshot.steps
    assert ended
    last = state.over and era == state.era
    first = max(0, _closing_step(snapshot, era - 1))
    end = len(steps) if last else _closing_step(snapshot, era) + 1
    dawn, dusk = steps[first].before, steps[end].before if end < len(steps) else state
    reader = Reader(state, dusk, era, dawn.era)
    gone = taken_back(snapshot)
    for index in range(first, end):
        step = steps[index]
        for n, event in step.numbered[: own_events(step.events).start if index in gone else None]:
            reader.read(n, event)
    for index in range(end, len(steps)):
        for event in steps[index].events if index not in gone else ():
            then = steps[index].before.things
            if isinstance(event, e.Risen) and event.mistaken and then[event.thing].fate_era == era:
                reader.strike_fate(event.thing)
    deeds, past = reader.deeds(), _past(reader, dawn)
    old = [state.things[t.id] for t in dawn.world() if t.standing and t.named and not state.things[t.id].withdrawn]
    old = [t for t in old if t.era < era and not t.age and t.kind not in ("miracle", "prophecy", "decree")]
    calendar, gods = state.calendar(), [g for g in dusk.gods[: len(dawn.gods)] if dawn.gods[g.id].presence != "left"]
    return Record(
        era=era,
        world=state.setup.world,
        gods=tuple((state.gods[g.id].name, f"{g.title} of {g.portfolio}" if g.portfolio else "") for g in gods),
        deeds=deeds,
        subjects=_subjects(state, (*deeds, *past)),
        entries=tuple(sorted(reader.entries | {ended[0]})),
        inherited=tuple(t.name for t in sorted(old, key=lambda t: (-t.cost, -t.id))[:12]),
        past=past,
        years=(
            calendar[sum(span.date.era < era for span in state.spans)],
            calendar[sum(span.date.era <= era for span in state.spans)],
        ),
        last=last,
        winners=tuple(god.name for god in state.winners()) if last else (),
    )


def _past(reader: Reader, dawn: State) -> tuple[Struggle | Tie, ...]:
    state, era = reader.state, reader.era
    recent = (state.rolls[id] for id in range(max(0, len(dawn.rolls) - _ROLLS_RECALLED), len(dawn.rolls)))
    rolls = [roll for roll in recent if roll.settled and roll.era == era - 1 and roll.prophet is None]
    rolls += [state.rolls[t.foretold_by] for t in dawn.open_prophecies()[-3:] if t.foretold_by is not None]
    wars = [
        state.relations[r.id]
        for r in dawn.relations
        if r.kind == "at war with" and not r.until and r.since.era < era and not state.relations[r.id].withdrawn
    ]
    struggles = [struggle for roll in rolls if roll.era < era and (struggle := reader.struggle(roll)).goal]
    return (*map(reader.tie, wars[-3:]), *struggles)


def _subjects(state: State, deeds: tuple[Deed, ...]) -> dict[int, Subject]:
    things = (state.things[id] for deed in deeds for id in (*deed.things, *deed.named))
    return {t.id: Subject(t.name, t.kind or t.entry or "", t.cost, number_of(t)) for t in things}


def untellable(snapshot: Snapshot, era: int) -> tuple[str, ...]:
    """Returns what no chronicle of the era may say: lost goals and secrets. They are for checking, and in no prompt."""
    state = snapshot.state
    rolls = (roll for roll in state.rolls if roll.era == era and roll.settled)
    lost = [roll.goal("shadow" if roll.winner == "god" else "god") for roll in rolls]
    secrets = [sentence for part in secrets_of(state) for sentence in sentences(_secret_words(state, part))]
    return tuple(filter(None, (*lost, *secrets)))


def _secret_words(state: State, part: Conceal) -> str:
    if part.what == "passage":
        return state.passages[part.id].text
    if part.what == "relation":
        relation = state.relations[part.id]
        return f"{state.name_of(relation.subject)} {relation.kind} {state.name_of(relation.object)}"
    thing = state.things[part.id]
    return f"{thing.name} {thing.fate}" if part.what == "fate" else thing.description
