"""Does a line, put as people put it, do what its plain form does? As text, in one process.

    python -m benchmarks.natural benchmarks/natural_lines/held-out [--topics] [--misses]

The folder holds table.toml and lines.jsonl. A row has `before` (lines that set the scene), `said`, and `means` (the
plain form, or nothing where the game must not change). A set whose misses have been read is no test set any more.
"""

import argparse
import json
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from statistics import median
from typing import Any, NamedTuple

from companion.advisor.scheduler import Advice
from companion.config.settings import Settings
from companion.config.table_file import setup_from
from companion.english.tokens import words_of
from companion.session.table import Table
from companion.store.game import Game, header_for
from companion.store.snapshot import Snapshot, opening
from companion.store.status import status_of

OUTCOMES = ("right", "asked", "missed", "wrong")
_PROBE = "A heron stood in the ford."  # it lands in a myth if one is open
_FIELDS = {
    "gods": ("points", "spent", "awarded", "reward", "penalty", "rests_owed", "meddlers"),
    "things": ("kind", "maker", "cost", "standing", "twisted"),
    "rolls": ("god", "god_die", "shadow_die", "modifier", "winner", "settled"),
    "myths": ("god",),
}


class Row(NamedTuple):
    topic: str
    before: Snapshot
    said: str
    means: list[str]


class Result(NamedTuple):
    """What some lines did. Names and goals are sets of their words' beginnings."""

    facts: list[Any]
    words: list[set[str]]
    reply: str

    def is_like(self, other: "Result") -> bool:
        """Names and goals must share half their words."""
        pairs = zip(self.words, other.words, strict=False)
        alike = (bool(a) == bool(b) and 2 * len(a & b) >= max(len(a), len(b)) for a, b in pairs)
        return self.facts == other.facts and all(alike)


def seated(snapshot: Snapshot) -> Table:
    return Table(Game(snapshot), clock=lambda: 0.0)


def result_of(table: Table, *lines: str) -> Result:
    for line in lines:
        table.hear(line)
    reply = " ".join(reply.text for reply in table.moment().replies)
    after = seated(table.game.snapshot)
    after.hear(_PROBE)
    status = status_of(after.game.snapshot)
    return Result(_facts(status), _words(status), reply)


@cache
def scene(table: str, lines: tuple[str, ...]) -> Snapshot:
    """The game after these lines, with the suggestions that they earn."""
    start = max((at for at, line in enumerate(lines) if line.startswith("Scribe")), default=0)
    playing = seated(scene(table, lines[:start]) if lines else opening(header_for(setup_from(tomllib.loads(table)))))
    for line in lines[start:]:
        playing.hear(line)
    jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
    advice = Advice(playing.game, Settings(), jobs.put, lambda _: None)
    advice.catch_up()
    while advice.busy:
        jobs.get()()
    return playing.game.snapshot


def _facts(status: dict[str, Any]) -> list[Any]:
    rows = [[[item[field] for field in fields] for item in status[key]] for key, fields in _FIELDS.items()]
    told = ["heron" in myth["text"] for myth in status["myths"]]
    return [status["era"], status["turn"], status["age"], status["over"], rows, told]


def _words(status: dict[str, Any]) -> list[set[str]]:
    texts = [thing["name"] for thing in status["things"]]
    texts += [roll[goal] or "" for roll in status["rolls"] for goal in ("god_goal", "shadow_goal")]
    return [{word[:4].rstrip("s") for word in words_of(text) if word not in ("to", "the", "be")} for text in texts]


def rows_of(folder: Path) -> Iterator[Row]:
    table = (folder / "table.toml").read_text("utf-8")
    for row in map(json.loads, (folder / "lines.jsonl").read_text("utf-8").splitlines()):
        yield Row(row["topic"], scene(table, tuple(row["before"])), row["said"], row["means"])


def outcome(row: Row, got: Result) -> str:
    """Questions, statements and moves that leave no trace in the status are judged by their replies alone."""
    wanted, unchanged = result_of(seated(row.before), *row.means), result_of(seated(row.before))
    untouched = got[:2] == unchanged[:2]
    if not row.means:
        return "left alone" if untouched else "wrong"
    if row.topic in ("ask", "lore") or wanted[:2] == unchanged[:2]:
        return "same reply" if got.reply == wanted.reply else "other reply"
    if untouched:
        return "asked" if "?" in got.reply else "missed"
    return "right" if got.is_like(wanted) else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--topics", action="store_true", help="give the counts by topic too")
    parser.add_argument("--misses", action="store_true", help="print the lines that were not right")
    options = parser.parse_args()
    topics: dict[str, Counter[str]] = defaultdict(Counter)
    times = []
    for row in rows_of(options.folder):
        table, start = seated(row.before), time.process_time()
        table.hear(row.said)
        times.append(1000 * (time.process_time() - start))
        result = outcome(row, got := result_of(table))
        topics[row.topic][result] += 1
        if options.misses and result not in ("right", "left alone", "same reply"):
            print(f"{result}: {row.said}\n    {got.reply[:200]}")
    for topic, counts in topics.items() if options.topics else ():
        print(f"{topic}: {', '.join(f'{count} {result}' for result, count in counts.most_common())}")
    total = sum(topics.values(), Counter[str]())
    moves = sum(total[result] for result in OUTCOMES)
    times.sort()
    print(f"A line takes {median(times):.0f} ms, and {times[len(times) * 95 // 100]:.0f} ms at the 95th centile.")
    counts_said = ", ".join(f"{total[result]} {result} ({total[result] / moves:.1%})" for result in OUTCOMES)
    print(f"{counts_said} of {moves}; {total['left alone']} rightly left alone")


if __name__ == "__main__":
    main()
