"""Who and what "she", "it" and "them" are, by the journal's last steps."""

from collections.abc import Iterator

from companion.rules import events as e
from companion.rules.pieces import Thing
from companion.store.snapshot import Snapshot

_REMEMBERED = 12  # steps


def lately(snapshot: Snapshot) -> Iterator[e.Event]:
    """The latest first."""
    steps = snapshot.steps
    for at in range(len(steps) - 1, max(len(steps) - _REMEMBERED, 0) - 1, -1):
        yield from reversed(steps[at].events)


def last_god(snapshot: Snapshot) -> int | None:
    """The god that this turn's last move was by or for."""
    for event in lately(snapshot):
        match event:
            case e.TurnEnded():
                break
            case e.ThingMade(thing) if thing.maker.role == "god":
                return thing.maker.id
            case e.PassageOpened(passage) if passage.god is not None:
                return passage.god
            case e.Awarded(award) if award.source == "gm":
                return award.god
            case e.RollCalled(roll):
                return roll.god
            case e.RestDeclared(god) | e.Rewarded(god):
                return god
    return None


def last_thing(snapshot: Snapshot, kinds: tuple[str, ...] = ()) -> Thing | None:
    """The last that was made, beaten or told of. With ``kinds``, the last of those, however long ago."""
    things = snapshot.state.things
    for event in lately(snapshot):
        ids: tuple[int, ...] = ()
        match event:
            case e.ThingMade(thing):
                ids = (thing.id,) if thing.target is None else (thing.id, thing.target)
            case e.PassageOpened(passage):
                ids = passage.things
            case e.FightBegan(fight):
                fighters = (each.id for each in fight.defenders + fight.attackers if each.what == "thing")
                ids = tuple(id for id in fighters if things[id].defeated)
        for thing in (things[id] for id in ids):
            if not thing.withdrawn and (not kinds or thing.kind in kinds):
                return thing
    return max((thing for kind in kinds for thing in snapshot.state.standing(kind)), key=lambda x: x.id, default=None)
