"""What happened, in words: passages' titles, rolls, fights, and the timeline of each era."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from companion.lore.codex import Codex, Text, grouped
from companion.lore.lines import Line, Link, era_link, joined, quoted
from companion.rules.wording import a, plural
from companion.store import lore_records as r


class Happening(NamedTuple):
    order: int
    era: int
    turn: int
    kind: Literal["made", "told", "roll", "fight", "fate"]
    line: Line


def passage_title(codex: Codex, passage: r.Passage) -> Line:
    things = joined(codex.links(codex.things[id] for id in passage.thing_ids[:4]))
    if len(passage.thing_ids) > 4:
        things = [things[0], f" and {len(passage.thing_ids) - 1} more"]
    god: Line = [] if passage.god_id is None else [codex.link("god", passage.god_id)]
    meddler: Line = [] if passage.meddler_id is None else [codex.link("meddler", passage.meddler_id)]
    match passage.kind:
        case "myth":
            return [*god, "'s myth of ", *things] if things else ["a myth told by ", *god]
        case "origin":
            return ["the origin of ", *meddler]
        case "deed":
            return ["a deed of ", *meddler]
        case "telling":
            return ["the telling of ", era_link(passage.era)]
        case "bounds":
            return ["what is in bounds"]
        case "disputes":
            return ["how disputes are settled"]
    return ["a note on ", *subject] if (subject := things or meddler or god) else ["a note on the world"]


def roll_title(codex: Codex, roll: r.Roll) -> Line:
    line: Line = [codex.link("god", roll.god_id), "'s roll"]
    if roll.thing_id is not None:
        line += [" to destroy " if roll.destroy else " over ", codex.link("thing", roll.thing_id)]
    if roll.prophecy:
        line.append(f" to foretell {roll.prophecy}")
    return [*line, " at the end of ", era_link(roll.era)] if roll.ends_era else line


def roll_winner(codex: Codex, roll: r.Roll) -> str:
    return roll.god if roll.winner == "god" else codex.shadow(roll.god_id)


def winning_goal(roll: r.Roll) -> str | None:
    return {"god": roll.god_goal, "shadow": roll.shadow_goal, None: None}[roll.winner]


def roll_outcome(codex: Codex, roll: r.Roll) -> Line:
    """The dice, with who helped and who meddled."""
    if not roll.winner:
        return ["The dice have yet to fall."]
    modifier = f" {'+' if roll.modifier > 0 else '−'} {abs(roll.modifier)}" if roll.modifier else ""
    verdict = "won" if roll.settled else "leads, until the roll is settled"
    line: Line = [
        f"God {roll.god_die}{modifier} against Shadow {roll.shadow_die}: {roll_winner(codex, roll)} {verdict}."
    ]
    for side, name in (("god", "the god"), ("shadow", "the Shadow")):
        if helpers := [codex.link("thing", helper.thing_id) for helper in roll.helpers if helper.side == side]:
            line += [f" For {name}: ", *joined(helpers), "."]
    for meddling in roll.meddlings:
        god, meddler = codex.link("god", meddling.god_id), codex.link("meddler", meddling.meddler_id)
        line += [" ", god, " sent ", meddler, f" to meddle with the {meddling.side.title()} die, a {meddling.old_die}."]
    return line


def roll_line(codex: Codex, roll: r.Roll) -> Line:
    if not roll.settled:
        return [*roll_title(codex, roll), " is still open"]
    goal = winning_goal(roll)
    return [*roll_title(codex, roll), f" went to {roll_winner(codex, roll)}", f": {quoted(goal)}" if goal else ""]


def fight_line(codex: Codex, fight: r.Fight) -> Line:
    attackers, defenders = (
        joined(codex.link(fighter.what, fighter.id) for fighter in side) or ["a foe"]
        for side in (fight.attackers, fight.defenders)
    )
    if fight.outcome == "won":
        return [*attackers, " defeated ", *defenders]
    return [*attackers, " fought ", *defenders, " and lost" if fight.outcome == "lost" else " to a stalemate"]


def source(codex: Codex, text: Text) -> Line:
    """What a text is called. Its first link leads to where it stands in full."""
    match text:
        case r.Passage():
            return passage_title(codex, text)
        case r.Roll():
            return roll_title(codex, text)
        case r.Chronicle():
            return ["the chronicle of ", era_link(text.era)]
        case r.Legend():
            return [era_link(0, text.title)]
    return [codex.link("thing", text.id)]


def kind_of(thing: r.Thing) -> str:
    return "Prophecy" if thing.foretold_by is not None else thing.kind or "creation"


def _made(codex: Codex, things: list[r.Thing]) -> Line:
    first, maker, links = things[0], codex.maker(things[0]), joined(codex.links(things))
    if first.kind == "decree":
        return [*maker, " ", Link("thing", first.id, "decreed"), f": {quoted(first.text)}" if first.text else ""]
    if first.foretold_by is not None:
        return [*maker, " foretold ", *links]
    if first.age:
        return [*maker, " brought in ", *links]
    if not first.named and len(things) == 1 and first.target_id is None:
        line: Line = [*maker, " made ", Link("thing", first.id, a(first.kind or "creation"))]
    elif first.kind and first.named:
        line = [*maker, " made ", *links, f", {a(first.kind)}" if len(things) == 1 else f", {plural(first.kind)}"]
    else:
        line = [*maker, " made ", *links]
    if first.place_id is not None:
        line += [" in ", codex.link("thing", first.place_id)]
    return line


def fate_words(thing: r.Thing) -> str:
    """Fates are recorded as "destroyed by Aru", "came true", or in the table's own words."""
    participle = thing.fate.split(" ")[0].lower().endswith(("ed", "slain", "broken", "bound", "eaten", "sunk", "taken"))
    return f" was {thing.fate}" if participle and thing.fate != "passed" else f": {thing.fate}"


def _happenings(codex: Codex) -> Iterator[Happening]:
    tables = codex.tables

    def purchase(thing: r.Thing) -> object:
        alone = thing.id if thing.kind in ("decree", "prophecy") else None
        return alone, thing.order - thing.id if thing.era else 0, thing.maker, thing.kind, thing.place_id, thing.named

    for _, group in groupby(tables.things, purchase):
        things = list(group)
        yield Happening(things[0].order, things[0].era, things[0].turn, "made", _made(codex, things))
    for thing in tables.things:
        if thing.fate and thing.fate != "passed" and thing.fate_era:
            words = f" {thing.fate}" if thing.fate == "came true" else fate_words(thing)
            line: Line = [codex.link("thing", thing.id), words]
            yield Happening(thing.fate_order or 0, thing.fate_era, thing.fate_turn or 0, "fate", line)
    for deity in tables.deities:
        line = [codex.link("god", deity.god_id), " brought forth ", codex.link("deity", deity.id), ", a new deity"]
        yield Happening(deity.order, deity.era, deity.turn, "made", line)
    for passage in codex.passages:
        if passage.kind not in ("bounds", "disputes"):
            yield Happening(passage.order, passage.era, passage.turn, "told", passage_title(codex, passage))
    for roll in codex.rolls.values():
        yield Happening(roll.order, roll.era, roll.turn, "roll", roll_line(codex, roll))
    for fight in tables.fights:
        if fight.outcome:
            yield Happening(fight.order, fight.era, fight.turn, "fight", fight_line(codex, fight))


def timeline(codex: Codex) -> dict[int, list[Happening]]:
    """Each era's happenings, in order."""
    by_era = grouped(sorted(_happenings(codex), key=lambda happening: happening.order), lambda x: [x.era])
    return {era: by_era.get(era, []) for era in codex.eras}
