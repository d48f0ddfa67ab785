"""A turn's report in Markdown, for a game by post (C36)."""

import re
from collections.abc import Iterator

from tinydb import where

from companion.english.wording import listed
from companion.errors import CompanionError
from companion.export.markdown import inline, prose, roll_lines, unlinked, written
from companion.lore.codex import Codex, codex_of
from companion.lore.wording.events import Happening, passage_title, roll_title
from companion.lore.wording.events import happenings as all_happenings
from companion.lore.wording.lines import Line
from companion.lore.wording.pages import sentence
from companion.replies.narration import without_balances
from companion.rules import events as e
from companion.rules.state import State
from companion.store import lore_records as r
from companion.store.secrets import without_secrets
from companion.store.snapshot import Snapshot, applied

# A chat notifies people for @everyone, @here, @name and <@id>. A zero-width space after the sign stops all of them.
_MENTION = re.compile(r"@(?=\S)")


def _line(line: Line) -> str:
    return written(sentence(line), unlinked)


def _is_correction(codex: Codex, now: State, event: e.Event) -> bool:
    """Whether the event changes what an earlier report said, or moves points outside the rules."""
    match event:
        case e.BalanceCorrected() | e.PriceCorrected() | e.AwardWithdrawn() | e.DieCorrected() | e.Rewarded():
            return True
        case e.AwardCorrected():
            return True
        case e.ThingWithdrawn() | e.ThingCorrected():
            return not now.things[event.thing].is_entry
        case e.PassageWithdrawn() | e.PassageCorrected():
            return now.passages[event.passage].kind == "myth"
        case e.Renamed():
            return not event.misheard and (event.what, event.id) in codex.subjects
    return False


def _corrections(codex: Codex, snapshot: Snapshot) -> Iterator[tuple[int, str]]:
    """Each correction or reward in words, with the turn in which it was made, or the era where there are no turns."""
    for step in snapshot.steps:
        for at, event in enumerate(step.events):
            if _is_correction(codex, snapshot.state, event):
                before = applied(step.before, step.events[:at])
                if words := without_balances(before, [event]):
                    yield before.turn if codex.has_points else before.era, words


def _latest_turn(codex: Codex, happenings: list[Happening], corrected: set[int]) -> int:
    turn = codex.world.turn
    begun = turn in {*corrected, *(x.turn for x in happenings), *(x.turn for x in codex.tables.awards)}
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


def turn_report(snapshot: Snapshot, turn: int | None = None, *, gm: bool = False) -> str:
    """Reports a turn, by default the latest in which anything happened. In Shadows alone the number is an era's."""
    codex = codex_of(snapshot, gm=gm)
    corrections = list(_corrections(codex, snapshot if gm else without_secrets(snapshot)))
    world, unit = codex.world, "turn" if codex.has_points else "era"
    now = world.turn if codex.has_points else world.era
    happenings = [x for x in codex.once(all_happenings) if x.era]
    if turn is None:
        corrected = {when for when, _ in corrections}
        eras = corrected | {x.era for x in happenings}
        turn = _latest_turn(codex, happenings, corrected) if codex.has_points else max(eras, default=now)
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
    if made := [f"- {inline(words)}" for when, words in corrections if when == turn]:
        blocks += ["## Corrections and rewards", "\n".join(made)]
    if codex.has_points:
        blocks += ["## Points", "\n".join(_accounts(codex, turn, ended))]
    if world.over and turn == now:
        blocks.append("The game is over." + (f" {inline(listed(world.winners))} won." if world.winners else ""))
    return _MENTION.sub("@\u200b", "\n\n".join(blocks)) + "\n"
