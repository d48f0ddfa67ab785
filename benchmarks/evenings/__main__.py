"""Plays whole evenings of conversation as text, and counts the steps that do what their plain forms do.

    python -m benchmarks.evenings benchmarks/evenings/scored --named

Each step is tried, as captions, on the game that the plain forms have left, so one miss does not spoil the rest.
scored/ is only ever scored. Misses are studied, and mended, on mending/.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.outcomes import OUTCOMES, outcome
from companion.config.table_file import setup_from
from companion.models.encoder import fetch_base
from companion.moment import Reply
from companion.session.table import Table
from companion.store.game import Game, header_for
from companion.store.snapshot import Snapshot, opening
from companion.understand.decisions import Input

_WORDS_A_SECOND, _GAP = 3, 1.0  # the second is in seconds


def heard(before: Snapshot, lines: Sequence[str], actor: str) -> tuple[Snapshot, list[Reply]]:
    """Returns the game after one person's lines at a freshly opened table, and the replies to them."""
    table, replies, now = Table(Game(before), clock=lambda: 0.0), [], 0.0
    for line in lines:
        span = now + _GAP, (now := now + _GAP + 1 + len(line.split()) / _WORDS_A_SECOND)
        replies += table.take(Input(line, actor=actor, span=span))
    return table.game.snapshot, replies


def steps(path: Path, *, named: bool) -> Iterator[tuple[dict[str, Any], str, list[Reply]]]:
    """Yields each step of an evening, with its outcome and its replies."""
    evening = json.loads(path.read_text("utf-8"))
    game = opening(header_for(setup_from({"world": evening["world"], "gods": evening["gods"]})))
    for step in evening["steps"]:
        actor, stages = step["who"] if named else "", [game]
        for lines in [step["means"]] if step["tag"] == "myth" else [[line] for line in step["means"]]:
            stages.append(heard(stages[-1], lines, actor)[0])
        got, replies = heard(game, step["say"], actor)
        yield step, outcome(got.state, [stage.state for stage in stages], replies), replies
        game = stages[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("evenings", nargs="+", type=Path, help="evenings, or folders of them")
    parser.add_argument("--named", action="store_true", help="give each line its speaker's name")
    parser.add_argument("--misses", action="store_true", help="print each step that does not come out right")
    parser.add_argument("--right", type=float, default=0, help="fail unless this share is right")
    parser.add_argument(
        "--wrong", type=float, default=1, help="fail if more than this share is wrong, or gets no reply"
    )
    options = parser.parse_args()
    fetch_base(print)
    counts = Counter[str]()
    for path in (path for each in options.evenings for path in sorted(each.glob("*.json")) or [each]):
        for step, result, replies in steps(path, named=options.named):
            counts[result] += 1
            if options.misses and result not in ("right", "left alone"):
                print(f"{result}: {step['who']}: {' | '.join(step['say'])}\n    meant: {' | '.join(step['means'])}")
                print(f"    {' | '.join(reply.text for reply in replies)}")
    moves = sum(counts[each] for each in OUTCOMES)
    shares = ", ".join(f"{counts[each]} {each} ({counts[each] / moves:.1%})" for each in OUTCOMES)
    print(f"Of {moves}: {shares}. {counts['left alone']} rightly left alone.")
    sys.exit(counts["right"] < options.right * moves or max(counts["wrong"], counts["silent"]) > options.wrong * moves)


if __name__ == "__main__":
    main()
