"""How well goals are retold, and how well a model's draft is checked: ``python -m benchmarks.chronicles``."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.chronicles.eras import GAMES
from companion.advisor.chronicle.deeds import Prose, Record
from companion.advisor.chronicle.facts import facts_of
from companion.advisor.chronicle.llm import UNSUPPORTED, Numbered, judged
from companion.advisor.chronicle.plain import plain_chronicle
from companion.advisor.chronicle.record import era_record
from companion.english.tense import Context, retold

_MARK = re.compile(r"\[(.*?)\|(.*?)\]")


def _lines(name: str) -> list[str]:
    lines = (Path(__file__).parent / f"{name}.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def goals(part: str) -> Iterator[tuple[str, str]]:
    """How each goal fared ("past", "quoted" or "wrong"), and the words."""
    for line in _lines(f"goals-{part}"):
        goal, right = _MARK.sub(r"\1", line), _MARK.sub(r"\2", line)
        told = retold(goal, "past", Context("Brigid", "Brigid"))
        yield "quoted" if told is None else "past" if told == right != goal else "wrong", f"{goal} -> {told}"


def drafts(part: str) -> Iterator[tuple[str, str]]:
    """How each true paragraph fared ("kept" or "turned down"), and each planted event ("caught" or "missed")."""

    def is_doubted(record: Record, paragraph: str) -> bool:
        facts = facts_of(record)
        lines = [Numbered(fact, (at,)) for at, fact in enumerate(facts)]
        return UNSUPPORTED in judged(Prose("", paragraph), record, facts, lines)[1]

    for line in _lines(f"drafts-{part}"):
        if line.startswith("= "):
            _, game, era = line.split()
            record = era_record(GAMES[game](), int(era))
        elif not line.startswith("+ "):
            citation = line[line.rindex("[") :]
            yield "turned down" if is_doubted(record, line) else "kept", line
        else:  # alone, so that it is not caught for a fault of its paragraph
            yield "caught" if is_doubted(record, f"{line[2:]} {citation}") else "missed", line[2:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mending", action="store_true", help="use the cases that the code was mended on")
    parser.add_argument("--misses", action="store_true", help="list the errors")
    parser.add_argument("--read", metavar="TONE", help="print the plain chronicles of the sample games instead")
    asked = parser.parse_args()
    if asked.read:
        for snapshot in (game() for game in GAMES.values()):
            for era in snapshot.state.closed_eras:
                print("# {}\n\n{}\n".format(*plain_chronicle(era_record(snapshot, era), asked.read)))
        return
    part = "mending" if asked.mending else "held-out"
    results = [*goals(part), *drafts(part)]
    for result, words in results if asked.misses else ():
        if result in ("wrong", "missed", "turned down"):
            print(f"{result}: {words}")
    n = Counter(result for result, _ in results)
    count = n["past"] + n["quoted"] + n["wrong"]
    print(f"Goals: of {count}, {n['past']} in the right past tense, {n['quoted']} quoted, {n['wrong']} wrong")
    print(f"Planted false events caught: {n['caught']} of {n['caught'] + n['missed']}")
    print(f"True paragraphs turned down: {n['turned down']} of {n['turned down'] + n['kept']}")
    sys.exit(n["wrong"] > count * 0.05)


if __name__ == "__main__":
    main()
