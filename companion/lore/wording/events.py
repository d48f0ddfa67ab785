"""What happened, in words: passages' titles, rolls, fights, and the timeline of each era."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec.structs import replace

from companion.english.tense import Context, Tense, retold
from companion.english.wording import a, is_plural, plural
from companion.lore.codex import Codex, Text, grouped
from companion.lore.wording.lines import Key, Line, Link, era_link, joined, quoted
from companion.lore.wording.relations import changes
from companion.rules.commands import Side
from companion.rules.history import HOMES
from companion.rules.pieces import PEOPLES
from companion.store import lore_records as r

_PRONOUN = re.compile(r"(?i)(?:its?|them|they|their|him|his|her|she|he)\b")


class Happening(NamedTuple):
    order: int
    era: int
    turn: int
    kind: Literal["made", "told", "roll", "fight", "fate", "history", "telling"]
    line: Line
    old_year: int = 0  # for era 0, which has no order: see ``year_of``
    about: tuple[Key, ...] = ()
    roll: r.Roll | None = None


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
    return ["a note on ", *subject] if (subject := things or meddler or god) else ["a note of ", era_link(passage.era)]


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


def outcome(roll: r.Roll) -> str:
    goal = winning_goal(roll)
    return quoted(goal) if goal else ""


def _doer(codex: Codex, goal: str) -> str:
    """The words that open a goal and say whose deed it is: "the Sull", "wizards". Empty for a pronoun, or in doubt."""
    if _PRONOUN.match(goal):
        return ""
    start, end, _ = next(codex.names.spans(goal, any_case=True), (0, 0, None))
    if end and goal[:start].lower() in ("", "the ") and not goal[end:].startswith(("'", "’")):
        return goal[:end]
    return found[1] if (found := re.match(r"(?i)(?!to |an? )((?:\w+ )?\w+) to ", goal)) else ""


def goal_doer(codex: Codex, roll: r.Roll, side: Side) -> str:
    """Returns the name of whoever acts in one side's goal.

    An opening "them" is the other goal's doer, and "it" is first taken for the thing that the roll is over.
    """
    goal, other = (roll.god_goal or "", roll.shadow_goal or "")[:: 1 if side == "god" else -1]
    if not (pronoun := _PRONOUN.match(goal)):
        return _doer(codex, goal)
    thing = "" if roll.thing_id is None else codex.things[roll.thing_id].name
    doer = _doer(codex, other)
    return (thing or doer) if pronoun[0].lower() in ("it", "its") else (doer or thing)


def retell(codex: Codex, roll: r.Roll, side: Side, tense: Tense = "past") -> str | None:
    """Rewords one side's goal as a thing that happened, or would. Returns ``None`` if its grammar is in doubt."""
    goal, wisher = (roll.god_goal, roll.god) if side == "god" else (roll.shadow_goal, codex.shadow(roll.god_id))
    links = codex.names.named_in(goal or "", any_case=True)
    named = (codex.things[link.id] for link in links if link.what == "thing")
    plurals = {x.name.split()[-1].lower(): is_plural(x.name, x.kind) for x in named}
    return retold(goal or "", tense, Context(wisher, roll.god, goal_doer(codex, roll, side), plurals))


def came_to_pass(codex: Codex, roll: r.Roll) -> Line:
    """A settled roll's winning goal as a thing that happened, or quoted if its grammar is in doubt."""
    goal, winner = winning_goal(roll) or "", roll_winner(codex, roll)
    if not (told := retell(codex, roll, roll.winner or "god")):
        return [f"{winner} had its way" if roll.winner == "shadow" else f"{winner} prevailed", f": {quoted(goal)}"]
    return [told, "" if winner in told else f", as {winner} willed"]


def as_history(codex: Codex, happening: Happening) -> Line:
    """Words a happening as history, with no word of dice. It is slower than ``line``, as it needs a dictionary."""
    roll = happening.roll
    return (
        came_to_pass(codex, roll) if roll and roll.settled and outcome(roll) and not roll.prophecy else happening.line
    )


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
    return "Prophecy" if thing.foretold_by is not None else thing.kind or thing.noun or thing.entry or "creation"


def a_sort(thing: r.Thing) -> str:
    """What a thing is, in the table's word where that fits: "a sun", "halflings", but never "a moons"."""
    noun = thing.noun or kind_of(thing)
    if noun == "people" or not is_plural(f"the {noun}"):
        return a(noun)
    many = thing.kind in (*PEOPLES, "animal", "plant") or (is_plural(thing.name) and thing.kind != "plane")
    return noun if many else a(thing.kind or thing.entry or "creation")


def _made(codex: Codex, things: list[r.Thing]) -> Line:
    first, maker, links = things[0], codex.maker(things[0]), joined(codex.links(things))
    if first.kind == "decree":
        return [*maker, " ", Link("thing", first.id, "decreed"), f": {quoted(first.text)}" if first.text else ""]
    if first.foretold_by is not None:
        return [*maker, " foretold ", *links]
    if first.kind == "curse" and not first.named and first.target_id is not None and len(things) == 1:
        return [*maker, " ", Link("thing", first.id, "cursed"), " ", codex.link("thing", first.target_id)]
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


# Fates that follow their subject as they stand, unlike "slain".
_DEEDS = (
    "came true", "died", "perished", "collapsed", "crumbled", "disbanded", "dissolved", "burned", "sank", "fell apart",
    "broke up", "broke apart",
)  # fmt: skip


def fate_words(thing: r.Thing) -> str:
    """Fates are recorded as "destroyed by Aru", "came true", or in the table's own words."""
    if thing.fate.startswith(_DEEDS):
        return f" {thing.fate}"
    if thing.fate.startswith("to "):
        return f" was fated {thing.fate}"
    participle = (
        thing.fate.split(" ")[0].lower().endswith(("ed", "slain", "broken", "bound", "eaten", "sunk", "taken", "burnt"))
    )
    return f" was {thing.fate}" if participle and thing.fate != "passed" else f": {thing.fate}"


def _entered(codex: Codex, entry: r.Thing) -> Line:
    link = codex.link("thing", entry.id)
    if entry.entry == "event":
        return [link, f": {entry.description}" if entry.description else " came to pass"]
    return [link, f", {a_sort(entry)}, was first heard of"]


def outcome_names(codex: Codex, roll: r.Roll) -> tuple[Key, ...]:
    """What a settled roll's outcome belongs to: all that its winning goal names, whatever the letter case."""
    goal = winning_goal(roll) if roll.settled else None
    return tuple(link.key for link in codex.names.named_in(goal or "", any_case=True))


def _happenings(codex: Codex) -> Iterator[Happening]:
    tables = codex.tables
    line: Line

    def purchase(thing: r.Thing) -> object:
        alone = thing.id if thing.kind in ("decree", "prophecy") else None
        return (
            alone,
            thing.order - thing.id if thing.era else thing.year,
            thing.maker,
            thing.kind,
            thing.place_id,
            thing.named,
        )

    for _, group in groupby(tables.things, purchase):
        things = list(group)
        yield Happening(things[0].order, things[0].era, things[0].turn, "made", _made(codex, things), things[0].year)
    for order, era, turn, year, line in changes(codex):
        yield Happening(order, era, turn, "history", line, year)
    for entry in tables.entries:
        first = next(iter(codex.related.get(("thing", entry.id), ())), None)
        if entry.entry == "event" or not first or (first.kind in HOMES and first.subject.key == ("thing", entry.id)):
            yield Happening(entry.order, entry.era, entry.turn, "history", _entered(codex, entry), entry.year)
    for thing in codex.things.values():
        if thing.fate and thing.fate != "passed" and thing.fate_era:
            line = [codex.link("thing", thing.id), fate_words(thing)]
            yield Happening(thing.fate_order or 0, thing.fate_era, thing.fate_turn or 0, "fate", line)
        for back in thing.returns:
            link = codex.link("thing", thing.id)
            line = [link, fate_words(replace(thing, fate=back.fate))]
            yield Happening(back.fate_order, back.fate_era, back.fate_turn, "fate", line)
            again = " got free" if not back.fell else " came back" if thing.entry == "person" else " rose again"
            yield Happening(back.order, back.era, back.turn, "fate", [link, again])
    for deity in tables.deities:
        line = [codex.link("god", deity.god_id), " brought forth ", codex.link("deity", deity.id), ", a new deity"]
        yield Happening(deity.order, deity.era, deity.turn, "made", line)
    for passage in codex.passages:
        if passage.kind not in ("bounds", "disputes"):
            telling = passage.kind == "telling"
            line = [passage.text] if telling else passage_title(codex, passage)
            yield Happening(passage.order, passage.era, passage.turn, "telling" if telling else "told", line)
    for roll in codex.rolls.values():
        yield Happening(roll.order, roll.era, roll.turn, "roll", roll_line(codex, roll), roll=roll)
    for fight in tables.fights:
        if fight.outcome:
            yield Happening(fight.order, fight.era, fight.turn, "fight", fight_line(codex, fight))


def happenings(codex: Codex) -> list[Happening]:
    return sorted(_happenings(codex), key=lambda x: (x.order, 0 if x.order else x.old_year))


def year_of(codex: Codex, what: Happening | r.Passage) -> int:
    return what.old_year if isinstance(what, Happening) and not what.order else codex.year_at(what.order)


def timeline(codex: Codex) -> dict[int, list[Happening]]:
    """Returns each era's happenings in order, leaving out the telling of myths and notes."""
    by_era = grouped((x for x in codex.once(happenings) if x.kind != "told"), lambda x: [x.era])
    return {era: by_era.get(era, []) for era in codex.eras}
