"""Rumour tables. A roll's losing goal is what some still believe, and its winning goal is the truth behind that."""

from collections.abc import Iterator

from companion.lore.campaign.quotes import goal_told
from companion.lore.campaign.sections import Rumour, Section, full_sentence
from companion.lore.campaign.start import nearness, starting_place
from companion.lore.codex import Codex, keys
from companion.lore.wording.lines import Line
from companion.rules.commands import Side
from companion.store import lore_records as r

_SIDES: tuple[Side, Side] = ("god", "shadow")
_DICE = (4, 6, 8, 10, 12, 20)
_IN_A_TABLE = 12
_MOST_TABLES = 5


def _told(codex: Codex, roll: r.Roll, side: Side) -> Line:
    line = goal_told(codex, roll, side, "future" if roll.prophecy else "past")
    lead = "it was foretold: " if line[0] == "“" else "it was foretold " if line[-1] == "”" else "it was foretold that "
    return full_sentence([lead, *line] if roll.prophecy else line)


def _faces(count: int, die: int) -> Iterator[str]:
    """Shares the die's faces among so many rows, with any that are over going to the first."""
    low = 1
    for row in range(count):
        high = low + die // count - (row >= die % count)
        yield str(low) if high == low else f"{low}–{high}"
        low = high + 1


def _table(codex: Codex, key: str, title: str, lead: str, rolls: list[r.Roll]) -> Section:
    die = next(die for die in _DICE if die >= len(rolls))
    rows = []
    for faces, roll in zip(_faces(len(rolls), die), rolls, strict=True):
        won, lost = _SIDES if roll.winner == "god" else _SIDES[::-1]
        names = {"god": roll.god, "shadow": codex.shadow(roll.god_id)}
        source = f"{names[won]} beat {names[lost]}, era {roll.era}"
        rows.append(Rumour(faces, _told(codex, roll, lost), _told(codex, roll, won), source))
    return Section(key, title, lead, rumours=rows, die=die)


def rumour_tables(codex: Codex) -> Iterator[Section]:
    """The first table has what bears most on the starting place and, among equals, the latest."""
    near, start = codex.once(nearness), starting_place(codex)

    def closeness(roll: r.Roll) -> tuple[int, int]:
        named = [x.key for x in codex.names.named_in(f"{roll.god_goal}\n{roll.shadow_goal}", any_case=True)]
        return max((near[key] for key in (*named, *keys("thing", roll.thing_id))), default=0), roll.id

    rolls = [x for x in codex.rolls.values() if x.settled and x.god_goal and x.shadow_goal]
    rolls = sorted(rolls, key=closeness, reverse=True)[: _IN_A_TABLE * _MOST_TABLES]
    tables = -(-len(rolls) // _IN_A_TABLE)
    lead = "Roll when the players ask about. Tell them what some believe, and let them find the truth."
    for n in range(tables):
        some = rolls[n * len(rolls) // tables : (n + 1) * len(rolls) // tables]
        first = f"Rumours in {start.name}" if start else "Rumours"
        title = "Rumours from further off" + (f" ({n})" if tables > 2 else "") if n else first
        yield _table(codex, f"rumours-{n + 1}", title, "" if n else lead, some)
