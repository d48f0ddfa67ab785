"""Resolves the moves of Shadows: rolls, goals, dice, Meddlers, Prophecies and eras."""

from companion.english.numbers import in_words
from companion.english.tokens import words_of
from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.resolve import gods
from companion.nlu.resolve.meanings import Orders, always, ask, refuse, resolves
from companion.nlu.resolve.naming import as_prose, new_name
from companion.nlu.resolve.references import meddler_in
from companion.nlu.resolve.things import of_kind, thing_in, things_in, things_meant
from companion.nlu.resolve.values import number, whole_number
from companion.rules import commands as c
from companion.rules.pieces import SIDES

_HIGHEST_SUM = 12  # a number up to this may be a total that was read out, and is never taken for two faces

always("throw", c.Throw())
always("settle", c.SettleRoll())
always("cancel_roll", c.CancelRoll())
always("end_era", c.EndEra())


@resolves("begin_era")
def begin_era(frame: Frame, context: Context) -> Orders:
    """In free words, "time for a new era" is said to end one as well."""
    return c.EndEra() if frame.variants and context.state.phase == "play" else c.BeginEra()


def side_in(frame: Frame) -> c.Side | None:
    said = frame.get("side") or frame.variant
    return "god" if said == "god" else "shadow" if said == "shadow" else None


@resolves("call_roll")
def call_roll(frame: Frame, context: Context) -> Orders:
    """A roll is about whatever the GM likes, so only a thing that is surely meant becomes its subject."""
    state, roll, destroy = context.state, context.state.open_roll, frame.variant == "destroy"
    if frame.get("who") == "me" and not frame.has("target") and (state.open_fight or (roll and roll.dice_awaited)):
        return c.Throw()  # "roll for me"
    found = things_meant(frame.get("target"), context) if frame.has("target") else []
    found = [thing for thing in found if not thing.is_entry]
    thing = thing_in(frame, context, "target") if destroy or (frame.has("target") and not frame.variants) else None
    thing = thing or (found[0] if len(found) == 1 else None)

    def usual(context: Context) -> int | None:
        made_it = thing and not destroy and thing.maker.role == "god"
        return thing.maker.id if thing and made_it else gods.last_god(context)

    return c.CallRoll(gods.god_in(frame, context, gods.speaker_or(usual)), thing.id if thing else None, destroy)


@resolves("aim_roll")
def aim_roll(frame: Frame, context: Context) -> Orders:
    return c.AimRoll(thing_in(frame, context, "target").id, frame.variant == "destroy")


@resolves("goals")
def goals(frame: Frame, context: Context) -> Orders:
    god_goal, shadow_goal = (as_prose(frame.all(f"{side}_goal")) for side in SIDES)
    if not (god_goal or shadow_goal):
        roll = context.state.open_roll
        side = "shadow" if roll and roll.god_goal else "god"
        ask(f"What does the {side} want?", f"{side}_goal", "goal")
    return c.StateGoals(god_goal or None, shadow_goal or None)


@resolves("add_to_goal")
def add_to_goal(frame: Frame, context: Context) -> Orders:
    added = [c.AddToGoal(as_prose(frame.all(f"{side}_goal")), side) for side in SIDES if frame.has(f"{side}_goal")]
    text = as_prose(frame.all("text"))
    return tuple(added) or c.AddToGoal(text or ask("What is to be added?", "text", "reason"), side_in(frame))


@resolves("restate")
def restate(frame: Frame, context: Context) -> Orders:
    roll = context.state.open_roll
    said: list[c.Side] = [side for side in SIDES if frame.says(side)]
    side = roll.last_stated if roll and frame.has("last") else said[0] if len(said) == 1 else None
    return c.RestateGoal((side,)) if side else c.RestateGoal()


@resolves("helps")
def helps(frame: Frame, context: Context) -> Orders:
    sides: dict[str, c.Side | None] = {"for_god": "god", "for_shadow": "shadow", "out": None}
    named = {label: things_in(frame, context, label, lambda thing: not thing.is_entry) for label in sides}
    found = tuple(
        c.Help(tuple(thing.id for thing in things), sides[label]) for label, things in named.items() if things
    )
    return found or ask("Which thing helps the god?", "for_god", "target")


def highest_face(context: Context) -> int:
    fight = context.state.open_fight
    return max(fight.dice_needed, default=0) if fight else context.state.setup.die


def faces_apart(number: int, context: Context) -> list[int]:
    """Returns the faces that one number stands for. Whisper writes "five, three" as 53."""
    state = context.state
    awaited = (
        state.open_fight.dice_needed if state.open_fight else state.open_roll.dice_awaited if state.open_roll else ()
    )
    is_several = number > max(_HIGHEST_SUM, highest_face(context)) and len(str(number)) == len(awaited)
    return [int(digit) for digit in str(number)] if is_several else [number]


@resolves("dice")
def dice(frame: Frame, context: Context) -> Orders:
    """Dice that were read out. If they have fallen already, the faces that differ are corrections."""
    state, roll = context.state, None if context.state.open_fight else context.state.open_roll
    faces = {side: face for side in SIDES if (face := number(frame, f"{side}_die")) is not None}
    twice = next((frame.all(f"{side}_die") for side in faces if len(faces) == 1), [])
    if len(twice) == 2 and roll and len(roll.dice_awaited) == 2:  # "god wins, four to three": the second is the other's
        said = [side for word in words_of(frame.words) for side in SIDES if side == word]
        order = dict.fromkeys([*said, *faces, *SIDES])
        faces = {side: whole_number(words, "die") for side, words in zip(order, twice, strict=True)}
    if frame.variant == "swapped":
        if not (roll and roll.god_die and roll.shadow_die):
            refuse("No dice have fallen that could be swapped.")
        faces = {"god": roll.shadow_die, "shadow": roll.god_die}
    loose = [whole_number(words, "die") for words in frame.all("die") + 2 * frame.all("both")[-1:]]
    awaited = len(state.open_fight.dice_needed) if state.open_fight else len(roll.dice_awaited) if roll else 0
    loose = faces_apart(loose[0], context) if len(loose) == 1 else loose
    loose = loose[: awaited or 2] if roll and len(set(loose)) == 1 else loose  # "six, six, both"
    if not (faces or loose):
        ask("What do the dice show?", "die", "dice")
    if not roll:
        return c.Throw(faces.get("god"), faces.get("shadow"), tuple(loose))
    open_sides = [side for side in roll.dice_awaited or SIDES if side not in faces]
    if 0 < len(loose) < len(open_sides):
        ask(f"{loose[0]}, and the other die?", "die", "dice")
    if len(loose) > len(open_sides) and not faces:
        return c.Throw(dice=tuple(loose))
    faces |= dict(zip(open_sides, loose, strict=False))
    due = {side: face for side, face in faces.items() if side in roll.dice_awaited}
    changed = [c.CorrectDie(roll.id, side, n) for side, n in faces.items() if side not in due and n != roll.die(side)]
    thrown = [c.Throw(due.get("god"), due.get("shadow"))] if due else []
    return (*changed, *thrown) or refuse("The dice show that already.")


def _holder(frame: Frame, context: Context, meddler: int | None) -> int:
    """The god that a Meddler is spent by: the one named, or else whoever holds it."""
    holder = None if meddler is None else context.state.holder(meddler)
    if meddler is not None and not holder:
        refuse(f"{context.state.meddlers[meddler].name} is a Prophet, and out of play.")
    roll = context.state.open_roll
    named = gods.god_named(frame.get("who"), context) if frame.variants and frame.has("who") else -1
    is_unnamed = named is None or (roll and named == roll.god)
    if holder and (not frame.has("who") or is_unnamed):
        return holder.id
    return gods.god_in(frame, context, gods.known_speaker)


@resolves("meddle")
def meddle(frame: Frame, context: Context) -> Orders:
    meddler = meddler_in(frame, context)
    about = as_prose(frame.all("origin", "about"))
    return c.Meddle(_holder(frame, context, meddler), meddler, _side_rerolled(frame, context), about=about)


def _side_rerolled(frame: Frame, context: Context) -> c.Side | None:
    """A die may be named by its face: "reroll that six"."""
    roll = context.state.open_roll
    shown = [side for side in SIDES if roll and (face := roll.die(side)) and frame.says(in_words(face), str(face))]
    is_by_face = len(shown) == 1 and not frame.says(*SIDES, "one")
    return shown[0] if is_by_face else side_in(frame)


@resolves("prophesy")
def prophesy(frame: Frame, context: Context) -> Orders:
    meddler = meddler_in(frame, context)
    if meddler is None:
        ask("Which Meddler is the prophet?", "meddler", "meddler")
    name = new_name(frame) or f"{context.state.meddlers[meddler].name}'s Prophecy"
    return c.Prophesy(_holder(frame, context, meddler), meddler, name)


@resolves("change_prophet")
def change_prophet(frame: Frame, context: Context) -> Orders:
    meddler = meddler_in(frame, context)
    return ask("Which Meddler?", "meddler", "meddler") if meddler is None else c.ChangeProphet(meddler)


@resolves("prophecy")
def close_prophecy(frame: Frame, context: Context) -> Orders:
    prophecies = context.state.open_prophecies()
    if frame.has("thing") and (len(prophecies) != 1 or context.lexicon.exactly("thing", frame.get("thing"))):
        prophecies = [thing_in(frame, context, "thing", of_kind("prophecy"))]
    if not prophecies:
        refuse("No Prophecy is open.")
    if len(prophecies) > 1:
        ask("Which Prophecy?", "thing", "target", tuple(thing.name for thing in prophecies))
    god = gods.god_named(frame.get("who"), context) if frame.has("who") else None
    return c.CloseProphecy(prophecies[0].id, frame.variant == "true", god)


@resolves("name_meddler")
def name_meddler(frame: Frame, context: Context) -> Orders:
    state, god = context.state, gods.optional_god(frame, context)
    held = range(len(state.meddlers)) if god is None else state.gods[god].meddlers
    if not held or (max(held) < 3 * len(state.gods) and state.meddlers[max(held)].named):
        refuse('No new Meddler has joined. To change a name, say "rename".')
    return c.Rename("meddler", max(held), new_name(frame) or ask("What is it called?", "name", "name"))
