"""How well goals are retold, and how well a model's draft is checked: ``python -m benchmarks.chronicles``."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.chronicles.eras import GAMES
from companion.advisor.chronicle.checking import Checker, Verdict
from companion.advisor.chronicle.drafts import read_draft
from companion.advisor.chronicle.plain import plain_chronicle
from companion.advisor.chronicle.record import era_record, untellable
from companion.advisor.sentences import sentences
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
    """How each true sentence fared ("kept", "doubted" or "cut"), and each planted event ("caught" or "missed")."""
    for line in _lines(f"drafts-{part}"):
        if line.startswith("= "):
            checker = _checker(*line.split()[1:])
        elif line.startswith("+ "):
            verdict = checker.check(read_draft(line[2:]))
            yield "caught" if verdict.cuts or verdict.prose.doubts else "missed", line[2:]
        else:
            yield from _fates(checker.check(read_draft(line)))


def whole_drafts() -> Iterator[Verdict]:
    """The verdict on each true chronicle in true-drafts.txt."""
    for entry in (Path(__file__).parent / "true-drafts.txt").read_text("utf-8").split("\n= ")[1:]:
        era, _, draft = entry.partition("\n")
        yield _checker(*era.split()).check(read_draft(draft))


def _checker(game: str, era: str) -> Checker:
    snapshot = GAMES[game]()
    return Checker(era_record(snapshot, int(era)), untellable(snapshot, int(era)))


def _fates(verdict: Verdict) -> Iterator[tuple[str, str]]:
    yield from (("cut", cause) for cause in verdict.cuts)
    for sentence in sentences(verdict.prose.text):
        yield "doubted" if any(sentence in doubt for doubt in verdict.prose.doubts) else "kept", sentence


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
        if result in ("wrong", "missed", "doubted", "cut"):
            print(f"{result}: {words}")
    n = Counter(result for result, _ in results)
    count = n["past"] + n["quoted"] + n["wrong"]
    print(f"Goals: of {count}, {n['past']} in the right past tense, {n['quoted']} quoted, {n['wrong']} wrong")
    print(f"Planted false events caught: {n['caught']} of {n['caught'] + n['missed']}")
    print(f"True sentences: {n['kept']} kept, {n['doubted']} marked, {n['cut']} cut")
    verdicts = list(whole_drafts())
    marks = Counter(fate for verdict in verdicts for fate, _ in _fates(verdict))
    whole = sum(not verdict.faults for verdict in verdicts)
    print(f"True chronicles whole at the first try: {whole} of {len(verdicts)}", end="")
    print(f", with {marks['doubted']} of {marks.total()} sentences marked")
    sys.exit(n["wrong"] > count * 0.05)


if __name__ == "__main__":
    main()
