"""Corrections of what just happened: "make it five", "no, that was Brigid", "other way round".

The last step is read back from the journal as the commands that made it, and is replaced by the changed ones.
"""

from msgspec.structs import replace

from companion.language.orders.context import last_thing
from companion.language.orders.filled import Filled, Instead, Meaning, Several, meaning, unmeant
from companion.language.orders.records import reason_in
from companion.language.orders.shadows import side_of
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.history import BEARINGS, Direction
from companion.rules.pieces import SIDES

_UNCLEAR = 'I cannot tell what that changes. Say "undo", and then the move as it should be.'


@meaning
def amend(f: Filled) -> Meaning:
    steps = f.snapshot.steps
    events = steps[-1].events if steps else unmeant("Nothing has happened yet, so there is nothing to correct.")
    if f.has("god_die") or f.has("shadow_die") or any(isinstance(event, e.DieFell) for event in events):
        return _dice(f, events)
    for redone in (_purchase, _awards, _move):
        if commands := redone(f, events):
            return Instead(commands)
    return _earlier(f)


def _dice(f: Filled, events: tuple[e.Event, ...]) -> Meaning:
    roll = f.state.rolls[-1] if f.state.rolls else unmeant("No dice have been thrown.")
    fell = {event.side: event.face for event in events if isinstance(event, e.DieFell)}
    faces: dict[c.Side, int | None] = {side: f.maybe(f"{side}_die") for side in SIDES if f.has(f"{side}_die")}
    if not faces and f.has("swap"):
        faces = {"god": roll.shadow_die, "shadow": roll.god_die}
    elif not faces and f.has("number"):
        meant = [side for side, face in fell.items() if len(fell) == 1 or face in f.ints("passed over")]
        faces = {meant[0]: f.one("number")} if len(meant) == 1 else {}
    if not faces:
        unmeant('Which die? Say "the god die was a six", or both dice again.')
    if fell and set(faces) <= set(fell) and all(isinstance(event, e.DieFell) for event in events):
        return Instead((c.Throw(faces.get("god", fell.get("god")), faces.get("shadow", fell.get("shadow"))),))
    if set(faces) <= set(roll.dice_awaited):
        return c.Throw(faces.get("god"), faces.get("shadow"))
    changed = [c.CorrectDie(roll.id, side, face) for side, face in faces.items() if face and face != roll.die(side)]
    return Several(tuple(changed)) if changed else unmeant("The dice show that already.")


def _purchase(f: Filled, events: tuple[e.Event, ...]) -> tuple[c.Command, ...]:
    things = [event.thing for event in events if isinstance(event, e.ThingMade) and event.thing.foretold_by is None]
    if not things or f.has("award") or f.maybe("thing") not in (None, *(thing.id for thing in things)):
        return ()
    first = things[0]
    maker = c.Maker("god", f.one("god")) if f.has("god") else first.maker
    if first.kind == "decree":
        return (c.Decree(maker.id, first.text),) if f.has("god") else ()
    if not any(map(f.has, ("god", "kind", "number", "target", "place"))):
        return ()
    same_kind = f.text("kind") in ("", first.kind)
    told = [event.text for event in events if isinstance(event, e.ThingDescribed)]
    ways = [x for x in events if isinstance(x, e.Related) and x.kind in BEARINGS and x.subject.id == first.id]
    target = first.target if same_kind and not (f.has("place") and first.target == first.place) else None
    command = c.Create(
        maker,
        f.text("kind") or first.kind,
        tuple(thing.name for thing in things if thing.named and not thing.age),
        len(things),
        f.one("number") if f.has("number") else first.cost if same_kind and first.cost else None,
        f.one("target") if f.has("target") else target,
        f.one("place") if f.has("place") else first.place,
        next_age=bool(first.age) and same_kind,
        with_myth=any(isinstance(event, e.PassageOpened) for event in events),
        same_name=True,
        description=told[0] if told else first.description,
        noun=first.noun if same_kind else "",
        directions=tuple(Direction(way.kind, (way.object.id,)) for way in ways),  # type: ignore[arg-type]
    )
    return (command,)


def _awards(f: Filled, events: tuple[e.Event, ...]) -> tuple[c.Command, ...]:
    awards = [x.award for x in events if isinstance(x, e.Awarded) and x.award.source == "gm"]
    if not awards or not any(map(f.has, ("god", "number", "award"))):
        return ()
    meant = awards
    if f.has("number") and f.has("award"):
        meant = [award for award in awards if award.kind == f.text("award")]
    elif f.has("number") or f.has("award"):
        meant = [award for award in awards if len(awards) == 1 or award.points in f.ints("passed over")]
        if len(meant) != 1:
            unmeant(f'Which award? Say "make the {awards[-1].kind} {f.maybe("number") or awards[-1].points}".')
    deity = next((event.deity.name for event in events if isinstance(event, e.DeityBorn)), "")
    grants = []
    for award in awards:
        late = award.turn if award.turn < f.state.turn else None
        grant = c.Grant(award.god, award.kind, award.points, "", late, award.suggested)
        if award in meant:
            changes = {"god": f.maybe("god"), "points": f.maybe("number"), "award": f.text("award") or None}
            grant = replace(grant, **{field: value for field, value in changes.items() if value is not None})
        grants.append(replace(grant, deity=deity if grant.award == "new deity" else ""))
    return (c.GiveAwards(tuple(grants)),) if meant else ()


def _move(f: Filled, events: tuple[e.Event, ...]) -> tuple[c.Command, ...]:
    god = f.maybe("god")
    for event in events:
        match event:
            case e.RestDeclared() if god is not None:
                return (c.Rest(god, event.resting),)
            case e.Rewarded() if god is not None or f.has("number"):
                return (c.Reward(event.god if god is None else god, f.maybe("number") or event.points),)
            case e.RollCalled(roll) if god is not None and roll.prophet is None and not roll.ends_era:
                return (c.CallRoll(god, roll.thing, roll.destroy),)
            case e.Meddled() if f.has("meddler") or f.has("side"):
                meddler = f.one("meddler") if f.has("meddler") else event.meddler
                holder = f.snapshot.steps[-1].before.holder(meddler)
                return (c.Meddle(holder.id if holder else event.god, meddler, side_of(f) or event.side),)
            case e.PassageOpened(passage) if god is not None and passage.kind == "myth":
                return (c.Tell("myth", god, text=f.state.passages[passage.id].text),)
    return ()


def _earlier(f: Filled) -> Meaning:
    """What can be corrected though it is not the last step."""
    roll = f.state.open_roll
    if f.has("swap") and roll and roll.god_goal and roll.shadow_goal and not roll.fallen:
        return c.StateGoals(roll.shadow_goal, roll.god_goal)
    if f.has("number") and f.has("award"):
        given = (x for x in f.state.awards if x.kind == f.text("award") and x.turn == f.state.turn and not x.withdrawn)
        if award := max(given, key=lambda award: award.id, default=None):
            return c.GiveAwards((c.Grant(award.god, award.kind, f.one("number")),))
    thing = last_thing(f.snapshot)
    if f.has("number") and not f.has("award") and thing and thing.turn == f.state.turn and thing.cost:
        return c.CorrectPrice(thing.id, f.one("number"), reason_in(f))
    return unmeant(_UNCLEAR)
