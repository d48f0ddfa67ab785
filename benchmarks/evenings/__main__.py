"""Plays whole evenings of conversation, as text or aloud, and counts the steps that do what their plain forms do.

    python -m benchmarks.evenings benchmarks/evenings/scored --named

Each step is tried on the game that the plain forms have left, so one miss does not spoil the rest.
scored/ is only ever scored. Misses are studied, and mended, on mending/.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.outcomes import OUTCOMES, outcome
from companion.config.table_file import setup_from
from companion.models.encoder import fetch_base
from companion.moment import Reply
from companion.session.table import Table
from companion.store.game import Game, SavedGame, create_game
from companion.store.snapshot import Snapshot
from companion.understand.decisions import Input

_WORDS_A_SECOND, _GAP = 3, 1.0  # the second is in seconds


def as_captions(game: Game, lines: Sequence[str], actor: str) -> list[Reply]:
    """Plays one person's lines at a freshly opened table."""
    table, replies, now = Table(game, clock=lambda: 0.0), [], 0.0
    for line in lines:
        span = now + _GAP, (now := now + _GAP + 1 + len(line.split()) / _WORDS_A_SECOND)
        replies += table.take(Input(line, actor=actor, span=span))
    return replies


def aloud(game: SavedGame, lines: Sequence[str], person: int, material: Path) -> tuple[Snapshot, list[Reply]]:
    """Says one person's lines to a copy of the game, in a measured room, and returns that copy and its replies."""
    from benchmarks.hearing.accuracy import voice_of  # only now, as text needs no speech model
    from benchmarks.hearing.seating import seated_at
    from benchmarks.hearing.voices import Material

    voices = Material(material)
    with (
        tempfile.TemporaryDirectory() as name,
        seated_at(shutil.copytree(game.folder, Path(name) / "copy"), improving=True) as table,
    ):
        for line in lines:
            table.play(voices.in_a_room(voices.say(line, voice_of(person)), person))
        return table.snapshot, [reply for reply in table.replies if reply.tone != "notice"]


def steps(path: Path, options: argparse.Namespace) -> Iterator[tuple[dict[str, Any], str, list[Reply]]]:
    """Yields each step of an evening that is tried, with its outcome and its replies. Spoken names may be misspelt."""
    evening = json.loads(path.read_text("utf-8"))
    people = sorted({step["who"] for step in evening["steps"]})
    with tempfile.TemporaryDirectory() as name:
        create_game(Path(name), setup_from({"world": evening["world"], "gods": evening["gods"]}))
        with SavedGame(Path(name)) as game:
            for at, step in enumerate(evening["steps"]):
                actor, stages, is_tried = (
                    step["who"] if options.named else "",
                    [game.snapshot.state],
                    not at % options.every,
                )
                if is_tried and options.aloud:
                    got, replies = aloud(game, step["say"], people.index(step["who"]), options.aloud)
                elif is_tried:
                    replies = as_captions(copy := Game(game.snapshot), step["say"], actor)
                    got = copy.snapshot
                for lines in [step["means"]] if step["tag"] == "myth" else [[line] for line in step["means"]]:
                    as_captions(game, lines, actor)
                    stages.append(game.snapshot.state)
                if is_tried:
                    yield step, outcome(got.state, stages, replies, spelling=not options.aloud), replies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("evenings", nargs="+", type=Path, help="evenings, or folders of them")
    parser.add_argument("--named", action="store_true", help="give each line its speaker's name")
    parser.add_argument("--aloud", type=Path, metavar="MATERIAL", help="speak them, a synthetic voice to each person")
    parser.add_argument("--every", type=int, default=1, help="try only every Nth step")
    parser.add_argument("--misses", action="store_true", help="print each step that does not come out right")
    parser.add_argument("--right", type=float, default=0, help="fail unless this share is right")
    parser.add_argument(
        "--wrong", type=float, default=1, help="fail if more than this share is wrong, or gets no reply"
    )
    options = parser.parse_args()
    fetch_base(print)
    counts = Counter[str]()
    for path in (path for each in options.evenings for path in sorted(each.glob("*.json")) or [each]):
        for step, result, replies in steps(path, options):
            counts[result] += 1
            if options.misses and result not in ("right", "left alone"):
                print(f"{result}: {step['who']}: {' | '.join(step['say'])}\n    meant: {' | '.join(step['means'])}")
                print(f"    {' | '.join(f'{reply.heard} -> {reply.text}' for reply in replies)}", flush=True)
    moves = sum(counts[each] for each in OUTCOMES)
    shares = ", ".join(f"{counts[each]} {each} ({counts[each] / moves:.1%})" for each in OUTCOMES)
    print(f"Of {moves}: {shares}. {counts['left alone']} rightly left alone.")
    sys.exit(counts["right"] < options.right * moves or max(counts["wrong"], counts["silent"]) > options.wrong * moves)


if __name__ == "__main__":
    main()
