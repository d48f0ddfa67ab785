"""What the phrases of Shadows mean: rolls, Meddlers, Prophecies and eras."""

from companion.language.orders.filled import Filled, Meaning, Several, meaning, missing, unmeant
from companion.language.orders.naming import new_name
from companion.rules import commands as c
from companion.rules.pieces import SIDES


def side_of(f: Filled, label: str = "side") -> c.Side | None:
    return "god" if f.text(label) == "god" else "shadow" if f.has(label) else None


def _needed_side(f: Filled, label: str = "side") -> c.Side:
    return side_of(f, label) or missing("side")


@meaning
def decree(f: Filled) -> Meaning:
    return c.Decree(f.god, f.text("text") or unmeant())


def _latest_decree(f: Filled) -> int:
    decrees = [thing.id for thing in f.state.standing("decree")]
    return decrees[-1] if decrees else unmeant("No god has decreed anything yet.")


@meaning
def break_decree(f: Filled) -> Meaning:
    return c.BreakDecree(f.one("thing") if f.has("thing") else _latest_decree(f))


@meaning
def end_era(f: Filled) -> Meaning:
    return c.EndEra()


@meaning
def begin_era(f: Filled) -> Meaning:
    return c.BeginEra()


@meaning
def call_roll(f: Filled) -> Meaning:
    roll = f.state.open_roll
    if f.has("me") and not f.has("thing") and (f.state.open_fight or (roll and roll.dice_awaited)):
        return c.Throw()  # "roll for me"
    return c.CallRoll(f.god, f.one("thing") if f.has("destroy") else f.maybe("thing"), f.has("destroy"))


@meaning
def aim_roll(f: Filled) -> Meaning:
    return c.AimRoll(f.one("thing"), f.has("destroy"))


@meaning
def goals(f: Filled) -> Meaning:
    if not (f.has("god_goal") or f.has("shadow_goal")):
        unmeant()
    return c.StateGoals(f.text("god_goal") or None, f.text("shadow_goal") or None)


@meaning
def add_to_goal(f: Filled) -> Meaning:
    return c.AddToGoal(f.text("text"), side_of(f))


@meaning
def restate(f: Filled) -> Meaning:
    roll = f.state.open_roll
    side = roll.last_stated if roll and f.has("last") else side_of(f)
    return c.RestateGoal((side,)) if side else c.RestateGoal()


@meaning
def help_(f: Filled) -> Meaning:
    side = None if f.has("not") else "god" if f.has("against") and not f.has("side") else _needed_side(f)
    if f.has("against"):
        side = "shadow" if side == "god" else "god"
    first = c.Help((_latest_decree(f),) if f.has("decree") else f.some("thing"), side)
    other = side_of(f, "foe_side") or ("shadow" if side == "god" else "god")
    return Several((first, c.Help(f.ints("foe"), other))) if f.has("foe") else first


@meaning
def throw(f: Filled) -> Meaning:
    dice, state = f.ints("number") * (1 + f.has("double")), f.state
    if len(f.ints("god_die")) > 1 or len(f.ints("shadow_die")) > 1:
        unmeant()
    if f.has("winner"):  # "the shadow wins, six to one"
        low, high = sorted(dice) if len(dice) == 2 else unmeant()
        return c.Throw(high, low) if f.text("winner") == "god" else c.Throw(low, high)
    # Whisper writes "five, three" as 53. With no die that large, it can only be two dice.
    awaited = len(state.open_fight.dice_needed) if state.open_fight else 2 * (state.setup.die < 10)
    if len(dice) == 1 and dice[0] > 12 and len(str(dice[0])) == awaited:
        dice = tuple(map(int, str(dice[0])))
    return c.Throw(f.maybe("god_die"), f.maybe("shadow_die"), dice)


@meaning
def faces(f: Filled) -> Meaning:
    """Dice that were read out. With no face caught, the companion must not throw its own."""
    named = [label for label in ("god_die", "shadow_die") if f.has(label)]
    roll, has_a_side = f.state.open_roll, not set(SIDES).isdisjoint(f.texts("word"))
    if len(named) == 1 and not (f.has("number") or has_a_side) and roll and len(roll.dice_awaited) == 1:
        return c.Throw(dice=f.ints(named[0]))  # "the reroll is a six" is whichever die is awaited
    if len(named) == 1 == len(f.ints("number")) and not f.has("double"):  # "six for me, and a two"
        return throw(f.but("number", **{"shadow_die" if f.has("god_die") else "god_die": f.one("number")}))
    return throw(f) if bool(named) != f.has("number") else unmeant()


def _holder(f: Filled) -> int:
    if f.any_god is not None or not f.has("meddler"):
        return f.god
    holder = f.state.holder(f.one("meddler"))
    return holder.id if holder else unmeant(f"{f.state.meddlers[f.one('meddler')].name} is a Prophet, and out of play.")


@meaning
def meddle(f: Filled) -> Meaning:
    roll, side = f.state.open_roll, side_of(f)
    if roll and not side:  # "reroll the five"
        showing = [each for each in SIDES if f.has("face") and roll.die(each) == f.one("face")]
        side = showing[0] if len(showing) == 1 else None
    return c.Meddle(_holder(f), f.maybe("meddler"), side)


@meaning
def settle(f: Filled) -> Meaning:
    return c.SettleRoll()


@meaning
def cancel_roll(f: Filled) -> Meaning:
    return c.CancelRoll()


@meaning
def prophesy(f: Filled) -> Meaning:
    return c.Prophesy(
        _holder(f), f.one("meddler"), new_name(f) or f"{f.state.meddlers[f.one('meddler')].name}'s Prophecy"
    )


@meaning
def change_prophet(f: Filled) -> Meaning:
    return c.ChangeProphet(f.one("meddler"))


@meaning
def close_prophecy(f: Filled) -> Meaning:
    prophecies = f.ints("thing") or [thing.id for thing in f.state.open_prophecies()]
    if len(prophecies) != 1:
        unmeant('Name the Prophecy. Ask "which prophecies are open".')
    return c.CloseProphecy(prophecies[0], f.has("true"), f.maybe("god"))


@meaning
def name_meddler(f: Filled) -> Meaning:
    state = f.state
    if f.text("name").lower().startswith(("to ", "for ")):
        unmeant('Say "undo", and then name the god with the Prophecy: "... comes true by Okami".')
    held = state.gods[f.god].meddlers if f.has("god") else range(len(state.meddlers))
    if not held or (max(held) < 3 * len(state.gods) and state.meddlers[max(held)].named):
        unmeant('No new Meddler has joined. To change a name, say "rename".')
    return c.Rename("meddler", max(held), new_name(f))
