"""A turn's report in Markdown, for a game by post (C36)."""

from collections.abc import Iterator

from tinydb import where

from companion.errors import CompanionError
from companion.export.markdown import inline, prose, roll_lines, unlinked, written
from companion.lore.codex import Codex
from companion.lore.events import Happening, passage_title, roll_title
from companion.lore.events import happenings as all_happenings
from companion.lore.lines import Line
from companion.lore.pages import sentence
from companion.rules.wording import listed
from companion.store import lore_records as r


def _line(line: Line) -> str:
    return written(sentence(line), unlinked)


def _latest_turn(codex: Codex, happenings: list[Happening]) -> int:
    turn = codex.world.turn
    begun = any(x.turn == turn for x in happenings) or any(x.turn == turn for x in codex.tables.awards)
    return turn if begun or any(turn in god.rests for god in codex.gods.values()) else max(1, turn - 1)


def _accounts(codex: Codex, turn: int, ended: bool) -> Iterator[str]:
    things = codex.lore.search("things", r.Thing, (where("turn") == turn) & (where("maker_role") == "god"))
    awards = codex.lore.search("awards", r.Award, where("turn") == turn)
    for balance in codex.lore.search("balances", r.Balance, where("turn") == turn):
        god = codex.gods[balance.god_id]
        spent = sum(thing.cost for thing in things if thing.maker_id == god.id)
        earned = [f"{award.points} for {award.award}" for award in awards if award.god_id == god.id]
        parts = [f"Spent {spent}."] if spent else []
        parts += [f"{'Earned' if ended else 'Will earn'} {listed(earned)}."] if earned else []
        parts += ["Rests."] if not ended and turn in god.rests else []
        if rests := [str(x) for x in god.forced_rests if turn + ended <= x <= turn + 2]:
            parts.append(f"Must rest in turn {listed(rests)}.")
        if god.presence != "left" or parts:
            yield " ".join([f"- **{inline(god.name)}: {balance.points} points.**", *parts])


def turn_report(codex: Codex, turn: int | None = None) -> str:
    """Shadows has no turns, so there the number is an era's."""
    world, unit = codex.world, "turn" if codex.has_points else "era"
    now = world.turn if codex.has_points else world.era
    happenings = [x for x in codex.once(all_happenings) if x.era]
    if turn is None:
        turn = _latest_turn(codex, happenings) if codex.has_points else happenings[-1].era if happenings else now
    if not 1 <= turn <= now:
        raise CompanionError(f"There has been no {unit} {turn}: the game is in {unit} {now}. Give one of 1 to {now}.")
    ended, during = world.over or turn < now, where(unit) == turn
    happenings = [x for x in happenings if getattr(x, unit) == turn]
    blocks = [f"# {inline(codex.title)}: {unit} {turn}{'' if ended else ', so far'}"]
    deeds = [f"- {_line(x.line)}" for x in happenings if x.kind not in ("told", "telling", "roll")]
    blocks += ["## What happened", "\n".join(deeds)] if deeds else [] if happenings else ["Nothing was made."]
    passages = [x for table in ("myths", "notes") for x in codex.lore.search(table, r.Passage, during)]
    for passage in sorted(passages, key=lambda passage: passage.id):
        quote = "\n".join(f"> {line}".rstrip() for line in prose(passage.text).split("\n"))
        blocks += [f"## {_line(passage_title(codex, passage))}", quote]
    for roll in codex.lore.search("rolls", r.Roll, during):
        blocks += [f"## {_line(roll_title(codex, roll))}", "\n".join(roll_lines(codex, roll, unlinked))]
    last_turns = {x.era: x.turn for x in codex.once(all_happenings)}
    for era, chronicle in codex.chronicles.items():
        if turn == (last_turns.get(era) if codex.has_points else era):
            blocks += [f"## The chronicle of era {era}: {inline(codex.era_title(era))}", prose(chronicle.text)]
    if codex.has_points:
        blocks += ["## Points", "\n".join(_accounts(codex, turn, ended))]
    if world.over and turn == now:
        blocks.append("The game is over." + (f" {inline(listed(world.winners))} won." if world.winners else ""))
    return "\n\n".join(blocks) + "\n"
