"""The sums behind a roll, a fight and a balance."""

from companion.english.wording import counted, listed
from companion.rules.pieces import Fight, Fighter, God, LedgerLine, ShadowRoll, Toll
from companion.rules.state import State


def modifier_working(state: State, roll: ShadowRoll) -> str:
    parts = []
    for side, joint in (("god", "for"), ("shadow", "against")):
        if names := [state.things[helper.thing].name for helper in roll.helpers if helper.side == side]:
            parts.append(f"{listed(names)} {joint}")
    net = sum(helper.weight if helper.side == "god" else -helper.weight for helper in roll.helpers)
    return "; ".join(parts + ["capped"] * (net != roll.modifier))


def roll_working(state: State, roll: ShadowRoll) -> str:
    modifier = f" {'-' if roll.modifier < 0 else '+'} {abs(roll.modifier)} ({modifier_working(state, roll)})"
    tie = " the tie" if (roll.god_die or 0) + roll.modifier == roll.shadow_die else ""
    winner = "the god" if roll.winner == "god" else "the Shadow"
    return f"God {roll.god_die}{modifier if roll.helpers else ''} against Shadow {roll.shadow_die}: {winner} wins{tie}."


def side_names(state: State, side: tuple[Fighter, ...]) -> str:
    return listed(state.piece(fighter.what, fighter.id).name for fighter in side)


def fight_working(state: State, fight: Fight, dice: tuple[int, ...] = ()) -> str:
    split, sums = len(fight.dice_sides[0]), []
    for side, thrown, total in zip(
        (fight.attackers, fight.defenders), (dice[:split], dice[split:]), fight.totals(dice), strict=True
    ):
        terms = [*(str(fighter.strength) for fighter in side), *(f"die {face}" for face in thrown)]
        if side[0].what == "god" and fight.between_gods and (penalty := state.gods[side[0].id].penalty):
            terms[0] = f"{side[0].strength + penalty} - penalty {penalty}"
        working = f" ({' + '.join(terms)})" if terms != [str(total)] else ""
        sums.append(f"{side_names(state, side)} {total}{working}")
    return " against ".join(sums)


def toll_words(toll: Toll) -> str:
    rests = (
        f"a rest in turn {toll.rests[0]}" if len(toll.rests) == 1 else f"rests in turns {listed(map(str, toll.rests))}"
    )
    return listed([f"penalty {toll.penalty}"] * bool(toll.penalty) + [rests] * bool(toll.rests))


def ledger_cause(state: State, line: LedgerLine) -> str:
    match line.cause:
        case "purchase":
            return f"{state.things[line.id].name}, {state.things[line.id].kind}"
        case "refund":
            return f"{state.things[line.id].name} taken back"
        case "price":
            return f"price of {state.things[line.id].name} corrected, because {line.reason}"
        case "purchase corrected":
            return f"record of {state.things[line.id].name} corrected"
        case "correction":
            return f"correction, because {line.reason}"
        case "start":
            return "start"
    award = state.awards[line.id]
    note = {"share": ", the maker's share", "challenge": ", a challenge won"}.get(award.source, "")
    return award.kind + note + {"award withdrawn": " taken back", "award corrected": " corrected"}.get(line.cause, "")


def standing_words(state: State, god: God) -> str:
    notes = [f"{state.coming(god)} more at the turn's end"] * bool(state.coming(god))
    notes += [f"penalty {god.penalty}"] * bool(god.penalty)
    notes += [f"{counted(state.rests_owed(god), 'rest')} owed"] * bool(state.rests_owed(god))
    notes += [counted(god.reward, "reward point")] * bool(god.reward)
    return f"{god.name} has {counted(god.points, 'point')}" + (f" ({', '.join(notes)})" if notes else "")
