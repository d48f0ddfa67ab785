"""Prints hearing's table of figures beside their targets, and exits non-zero if one is missed."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

Row = tuple[str, str, str, bool]  # measure, figure, target, whether it is met


def _commands(options: argparse.Namespace) -> Iterator[Row]:
    from benchmarks.hearing_accuracy import commands
    from benchmarks.room import HELD_OUT_VOICES

    for noise, least in ((20, 0.97), (10, 0.9)):
        tallies = {voice: commands(voice, noise) for voice in HELD_OUT_VOICES}
        for voice, tally in tallies.items():
            right, total = tally["right"], tally.total()
            met = right >= least * total
            yield f"right, {voice}, noise {noise} dB down", f"{right} of {total}", f"{least:.0%}", met
        wrong, total = sum(each["wrong"] for each in tallies.values()), sum(each.total() for each in tallies.values())
        yield f"wrong, noise {noise} dB down", f"{wrong} of {total}", "0.5%", wrong <= 0.005 * total


def _chatter(options: argparse.Namespace) -> Iterator[Row]:
    from benchmarks.hearing_accuracy import chatter

    changes = chatter(options.material)
    yield "changes from chatter", str(changes), "none", not changes


def _wait(options: argparse.Namespace) -> Iterator[Row]:
    from benchmarks.hearing_speed import waits

    ours, defaults, peer = waits(options.peer)
    ratios = [wait / default for wait, default in zip(ours, defaults, strict=True)]
    middle, high = median(ratios), quantiles(ratios, n=20, method="inclusive")[-1]
    figure = f"{middle:.2f} ({median(ours):.2f} s against {median(defaults):.2f} s, {len(ours)} commands)"
    yield "wait over the defaults' time, median", figure, "0.6, or 0.7 s", middle <= 0.6 or median(ours) <= 0.7
    yield "the same, 95th percentile", f"{high:.2f}", "1.0", high <= 1
    if peer:
        share = median(ours) / median(peer)
        yield "wait over RealtimeSTT's", f"{share:.2f} (its median is {median(peer):.2f} s)", "0.5", share <= 0.5
    else:
        print("  RealtimeSTT was not measured: name its Python with --peer.")


def _myths(options: argparse.Namespace) -> Iterator[Row]:
    from benchmarks.hearing_myths import myths

    for title, ours, small, said, right, unsaid in myths(options.material):
        yield f"word errors, {title}", f"{ours:.1%}", f"small's {small:.1%}", ours <= small
        if said:
            figure = f"{right} of {said}, and {unsaid} written unsaid"
            yield f"known names spelt right, {title}", figure, "95%", right >= 0.95 * said


def _long(options: argparse.Namespace) -> Iterator[Row]:
    from benchmarks.hearing_accuracy import spoken_talk
    from benchmarks.hearing_speed import long_evening

    share, (early, late), entries = long_evening(spoken_talk(options.material), options.hours)
    yield f"{options.hours:g} h of talk, share of real time", f"{share:.2f}", "0.25", share < 0.25
    flat = late < 1.1 * early and max(early, late) < 1000
    yield "its memory, by halves", f"{early:.0f} MB, {late:.0f} MB", "flat, under 1 GB", flat
    yield "its changes to the game", str(entries), "none", not entries


PARTS = {"commands": _commands, "chatter": _chatter, "wait": _wait, "myths": _myths, "long": _long}


def main() -> None:
    from companion.cli import spare_the_cores

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path, help="the folder of recordings and texts: see docs/benchmarks.md")
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--peer", help="a Python that has RealtimeSTT")
    parser.add_argument("--hours", type=float, default=4)
    options = parser.parse_args()
    spare_the_cores()  # before numpy is imported, as the command does
    rows = [row for part in options.only or PARTS for row in PARTS[part](options)]
    print("\n| measure | figure | target | |\n|---|---|---|---|")
    for measure, figure, target, met in rows:
        print(f"| {measure} | {figure} | {target} | {'met' if met else 'MISSED'} |")
    sys.exit(not all(met for *_, met in rows))


if __name__ == "__main__":
    main()
