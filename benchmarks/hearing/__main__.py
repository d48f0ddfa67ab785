"""Prints hearing's table of figures beside their targets, and exits non-zero if one is missed.

It uses the speech models of the settings, so COMPANION_SPEECH_MODEL picks another.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from companion.cli import spare_the_machine

spare_the_machine()  # before numpy is imported, as the command does

from benchmarks import orders  # noqa: E402
from benchmarks.hearing import accuracy, chatter, myths, own_voice, speed  # noqa: E402
from benchmarks.hearing.voices import Material  # noqa: E402

Row = tuple[str, str, str, bool]  # measure, figure, target, whether it is met


def _shares(measure: str, counts: Counter[str], right: float, wrong: float = 1) -> Row:
    figure = f"{counts['right']} of {counts.total()} right, {counts['asked']} asked, {counts['wrong']} wrong"
    target = f"{right:.0%}" + (f", {wrong:.1%} wrong at most" if wrong < 1 else "")
    return (
        measure,
        figure,
        target,
        counts["right"] >= right * counts.total() and counts["wrong"] <= wrong * counts.total(),
    )


def _replies(material: Material, options: argparse.Namespace) -> Iterator[Row]:
    counts = accuracy.tally(accuracy.real_replies(material), misses=options.misses)
    yield _shares("Real people's dice and one-word prices", counts, 0.92, 0.02)


def _wake_words(material: Material, options: argparse.Namespace) -> Iterator[Row]:
    counts = accuracy.tally(accuracy.real_wake_words(material), misses=options.misses)
    yield _shares("Real people's wake words before a command", counts, 0.97)


def _orders(material: Material, options: argparse.Namespace) -> Iterator[Row]:
    folder, noise = material.data / "people" / "orders", material.data / "noise" / "kitchen.flac"
    counts = orders.tally(folder, noise, 12, held_out=True, misses=options.misses)
    yield _shares("Real coffee orders, kitchen noise at 12 dB", counts, 0.95, 0.02)


def _commands(material: Material, options: argparse.Namespace) -> Iterator[Row]:
    for noise_db, least in ((15, 0.97), (6, 0.9)):
        counts = accuracy.tally(accuracy.commands(material, noise_db), misses=options.misses)
        yield _shares(f"Synthetic commands, noise {noise_db} dB down", counts, least, 0.015)


def _free(material: Material, options: argparse.Namespace) -> Iterator[Row]:
    counts = accuracy.tally(accuracy.free_speech(material, options.every), misses=options.misses)
    yield _shares("Synthetic voices in free words", counts, 0.7, 0.04)


def _chatter(material: Material, _: argparse.Namespace) -> Iterator[Row]:
    changes, replies = chatter.chatter(material)
    yield "Changes from chatter", f"{changes}, and {replies} replies", "none", not changes


def _own_voice(material: Material, options: argparse.Namespace) -> Iterator[Row]:
    changed, answered = map(sum, zip(*own_voice.changes(material, options.replies), strict=True))
    figure = f"{changed} in {options.replies} replies, and {answered} answered"
    yield "Changes from its own voice", figure, "none", not changed
    rooms = dict(own_voice.commands_over_it(material, 1, misses=options.misses))
    yield from (_shares(f"Commands while it speaks: {room}", counts, 0) for room, counts in rooms.items())
    yield _shares("Commands while it speaks", sum(rooms.values(), Counter[str]()), 0.85)


def _wait(material: Material, _: argparse.Namespace) -> Iterator[Row]:
    waits = list(speed.waits(material))
    for title, has_new_name, most in (("with a new name", True, 0.4), ("without", False, 0.45)):
        chosen = [wait for wait in waits if wait.has_new_name == has_new_name]
        ratio = median(wait.ours / wait.defaults for wait in chosen)
        ours, defaults = median(wait.ours for wait in chosen), median(wait.defaults for wait in chosen)
        figure = f"{ratio:.2f} ({ours:.2f} s against {defaults:.2f} s, {len(chosen)} commands)"
        yield f"Wait over faster-whisper's defaults, median, {title}", figure, str(most), ratio <= most
    first = median(wait.first_sound for wait in waits)
    yield "From the journal to the first sound, median", f"{first:.3f} s", "0.2 s", first <= 0.2


def _myths(material: Material, _: argparse.Namespace) -> Iterator[Row]:
    for title, ours, small, said, right, unsaid in myths.myths(material):
        yield f"Word errors, {title}", f"{ours:.1%}", f"small's {small:.1%}", ours <= small
        if said:
            figure = f"{right} of {said}, and {unsaid} written unsaid"
            yield f"Known names spelt right, {title}", figure, "95%", right >= 0.95 * said


def _long(material: Material, options: argparse.Namespace) -> Iterator[Row]:
    share, (early, late), entries = chatter.long_evening(material, options.hours)
    yield f"{options.hours:g} h of talk, share of real time", f"{share:.2f}", "0.25", share < 0.25
    flat = late < 1.1 * early and max(early, late) < 1000
    yield "Its peak memory, by halves", f"{early:.0f} MB, {late:.0f} MB", "flat, under 1 GB", flat
    yield "Its changes to the game", str(entries), "none", not entries


PARTS = {
    part.__name__[1:].replace("_", "-"): part
    for part in (_replies, _wake_words, _orders, _commands, _free, _chatter, _own_voice, _wait, _myths, _long)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path, help="the folder of recordings and tools: see docs/benchmarks.md")
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--every", type=int, default=3, help="of the lines in free words, only every Nth")
    parser.add_argument("--replies", type=int, default=500, help="of its own, that come back through the room")
    parser.add_argument("--hours", type=float, default=4)
    parser.add_argument("--misses", action="store_true", help="print them; mend nothing from these, which are the test")
    options = parser.parse_args()
    material, all_met = Material(options.material), True
    print("| measure | figure | target | |\n|---|---|---|---|")
    for part in options.only or PARTS:
        for measure, figure, target, met in PARTS[part](material, options):
            print(f"| {measure} | {figure} | {target} | {'met' if met else 'MISSED'} |", flush=True)
            all_met &= met
    sys.exit(not all_met)


if __name__ == "__main__":
    main()
