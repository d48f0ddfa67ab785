"""Real people at tables of five: whose is a two-second line, and what is kept of a myth with interruptions?

All at a table are put in one measured room, with noise 15 dB down, and are learnt from ten seconds of other sentences.
None was fitted on. Exits non-zero if a target is missed.
"""

import argparse
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import median

from companion.cli import spare_the_machine

spare_the_machine()  # before numpy is imported, as the command does

import numpy as np  # noqa: E402

from benchmarks.hearing.voices import Material, silence  # noqa: E402
from benchmarks.people import ROOMS, Person, heard, people, tables  # noqa: E402
from companion.audio.segment import Segment  # noqa: E402
from companion.audio.segmenter import Segmenter  # noqa: E402
from companion.audio.sound import RATE, Samples  # noqa: E402
from companion.speech.identification import RULED_OUT, STRANGER, SURE, Company, likeliest  # noqa: E402
from companion.speech.teller import Teller  # noqa: E402
from companion.speech.voiceprints import Numbers, voiceprinter  # noqa: E402
from companion.understand.endpointing import SHORTEST, Endpointer  # noqa: E402

Row = tuple[str, str, str, bool]  # measure, figure, target, whether it is met
_TABLES, _LINES_EACH, _TOLD = 200, 12, 6


class Trial:
    def __init__(self, material: Material, *, held_out: bool) -> None:
        self.material, self.printer = material, voiceprinter(print)
        self.everyone = people(material, held_out=held_out)
        self._named = {one.name: one for one in self.everyone}
        self._prints: dict[int, Numbers] = {}  # of the lines, by their identity
        self.learnt, self.lines = cache(self._learnt), cache(self._lines)

    def _learnt(self, name: str, room: int) -> Numbers:
        return self.printer(heard(self.material, self._named[name].introduction, room, 1000))

    def _lines(self, name: str, room: int) -> list[Samples]:
        dry = self._named[name].lines(2)[:_LINES_EACH]
        wet = [heard(self.material, line, room, 1001 + take) for take, line in enumerate(dry)]
        self._prints |= {id(line): self.printer(line) for line in wet}
        return wet

    def company(self, table: list[Person], room: int) -> Company:
        voices = {one.name: self.learnt(one.name, room) for one in table}
        return Company(
            lambda sound: self._prints[id(sound)] if id(sound) in self._prints else self.printer(sound), voices
        )

    def whose(self, alike: str = "", *, moved: bool = False, stranger: bool = False) -> Counter[str]:
        """``moved`` has them learnt in the other room."""
        counts = Counter[str]()
        for number, table in enumerate(tables(self.everyone, _TABLES, 5 + stranger, alike)):
            room = number % len(ROOMS)
            company = self.company(table[:5], room ^ moved)
            for one in table[5:] or table:
                for odds in map(company.odds, self.lines(one.name, room)):
                    best, nearest = likeliest(odds), likeliest(odds | {STRANGER: 0})
                    named = best != STRANGER and odds[best] >= SURE
                    counts.update(lines=1, nearest=nearest == one.name, right=named and best == one.name)
                    counts.update(wrong=named and best != one.name)
        return counts

    def myths(self, count: int, *, learnt: bool) -> tuple[float, float]:
        """The shares of the teller's speech that is kept, and of others' that is let in. One in five is a guest's."""
        heard_for, kept_for, chance = Counter[bool](), Counter[bool](), random.Random(0)
        for number, table in enumerate(tables(self.everyone, count, 6)):
            room = number % len(ROOMS)
            sound, spans = _myth(table[0], table[1:], chance)
            wet = self.material.in_a_room(sound, room + len(ROOMS) * (2000 + number))
            kept = self._kept(wet, self.company(table[:5], room) if learnt else None, table[0].name)
            for is_told, start, end in spans:
                heard_for[is_told] += int(np.sum(kept[RATE // 3 :][start:end] >= 0))
                kept_for[is_told] += int(np.sum(kept[RATE // 3 :][start:end] == 1))
        return kept_for[True] / heard_for[True], kept_for[False] / heard_for[False]

    def _kept(self, sound: Samples, company: Company | None, name: str) -> Samples:
        """For each sample: 1 if it is kept, 0 if it is left out, and -1 in a pause."""
        kept, teller = np.full(len(sound), -1, np.float32), Teller(self.printer)
        for segment, ends in _dictated(sound):
            at = ends - len(segment.samples)
            for turn, odds in company.turns(segment, name) if company else [(segment, {name: 1.0})]:
                parts = [turn._replace(another=True)]
                if odds[name] >= RULED_OUT:
                    parts = teller.turns(turn, lambda samples: company.odds(samples)[name] if company else 0)
                for part in parts:
                    kept[max(0, at) : at + len(part.samples)] = not part.another
                    at += len(part.samples)
        return kept

    def cost(self) -> tuple[float, int, int]:
        """The median seconds for a command of up to four, how many such a myth would cut in two, and of how many."""
        times, cut = [], 0
        for number, table in enumerate(tables(self.everyone, 30, 5, "sex")):
            company = self.company(table, number % len(ROOMS))
            for one in table:
                dry = one.sentences[number % len(one.sentences)][: 4 * RATE]
                wet, began = heard(self.material, dry, number % len(ROOMS), number), time.perf_counter()
                for _ in ("when the speaker pauses", "when the segment closes"):
                    company.odds(wet)
                times.append(time.perf_counter() - began)
                cut += len(company.turns(Segment(wet, 0, len(dry) / RATE), one.name)) > 1
        return median(times), cut, len(times)


def _myth(teller: Person, others: list[Person], chance: random.Random) -> tuple[Samples, list[tuple[bool, int, int]]]:
    """Sentences of 2 to 6 s. After half of them another says 1.5 to 3 s, from 6 dB softer to 3 dB louder."""
    parts, spans = list[Samples](), []
    for sentence in chance.sample(teller.sentences, min(_TOLD, len(teller.sentences))):
        said = [(True, sentence[: int(chance.uniform(2, 6) * RATE)], 0.0)]
        if chance.random() < 0.5:
            remark = chance.choice(chance.choice(others).sentences)[: int(chance.uniform(1.5, 3) * RATE)]
            said.append((False, remark, chance.uniform(-6, 3)))
        for is_told, dry, decibels in said:
            at = sum(map(len, parts))
            spans.append((is_told, at + RATE // 8, at + len(dry)))
            parts += [dry / dry.std() * 10 ** (decibels / 20), silence(chance.uniform(0.15, 1))]
    return np.concatenate(parts), spans


def _dictated(sound: Samples) -> Iterator[tuple[Segment, int]]:
    """The segments into which a myth is cut, and where in the sound each ends."""
    segmenter, endpointer = Segmenter(), Endpointer()
    for _ in segmenter.feed(sound):
        if segmenter.is_open and (ending := endpointer.ending(segmenter.spoken, segmenter.pause, True)):
            segment = segmenter.cut() if ending == "cut" else segmenter.close()
            if segment.seconds >= SHORTEST:
                yield segment, round((segment.end + (0 if ending == "cut" else 0.16)) * RATE)


def rows(trial: Trial, myths: int) -> Iterator[Row]:
    groups = {"any five": "", "five of one sex": "sex", "five of one corpus": "corpus"}
    for title, alike in {**groups, "learnt in another room": ""}.items():
        counts = trial.whose(alike, moved=title not in groups)
        nearest, right, wrong = (counts[key] / counts["lines"] for key in ("nearest", "right", "wrong"))
        figure = f"nearest {nearest:.1%}; named {right:.1%} rightly, {wrong:.1%} wrongly"
        target = "95%, under 2% wrongly" if title == "any five" else ""
        yield f"Two-second lines, {title}", figure, target, right >= 0.95 and wrong < 0.02
    counts = trial.whose(stranger=True)
    taken = counts["wrong"] / counts["lines"]
    yield "A guest's two-second lines", f"{taken:.1%} taken for a player's", "10%", taken <= 0.1
    for title, learnt, most in (("unlearnt", False, 0.35), ("learnt", True, 0.15)):
        kept, let_in = trial.myths(myths, learnt=learnt)
        figure = f"{kept:.1%} of the teller's speech kept, {let_in:.1%} of others' let in"
        yield f"Myths, voices {title}", figure, f"95%, {most:.0%}", kept >= 0.95 and let_in <= most
    seconds, cut, commands = trial.cost()
    yield "One person's sentences cut in two, in a myth", f"{cut} of {commands}", "", True
    yield "Added to a command, median", f"{1000 * seconds:.0f} ms", "under 30 ms", seconds < 0.03


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path, help="the folder of recordings and tools: see docs/benchmarks.md")
    parser.add_argument("--myths", type=int, default=80)
    parser.add_argument("--fitted", action="store_true", help="use the people that were fitted on, as when mending")
    options, all_met = parser.parse_args(), True
    trial = Trial(Material(options.material), held_out=not options.fitted)
    lines = sum(min(_LINES_EACH, len(one.lines(2))) for one in trial.everyone)
    print(f"{len(trial.everyone)} people, and {lines} lines in each of {len(ROOMS)} rooms, at {_TABLES} tables.\n")
    print("| measure | figure | target | |\n|---|---|---|---|")
    for measure, figure, target, met in rows(trial, options.myths):
        print(f"| {measure} | {figure} | {target} | {('met' if met else 'MISSED') if target else ''} |", flush=True)
        all_met &= met or not target
    sys.exit(not all_met)


if __name__ == "__main__":
    main()
