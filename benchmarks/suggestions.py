"""How often suggestions name the right awards, with fair amounts, on the model-labelled myths in myths/.

    python -m benchmarks.suggestions [--model NAME] [--set held-out|tuning] [--limit N] [--misses] [--read FILE]

Exits non-zero if ``plain`` gets under 70% of the held-out myths right.
"""

import argparse
import re
import sys
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from companion.advisor.case import Case, Told
from companion.advisor.faults import LlmError
from companion.advisor.plain_suggestions import plain_suggestions
from companion.advisor.server import disclosure
from companion.config.settings import Settings, load_settings
from companion.errors import CompanionError
from companion.files import read_text
from companion.shipped import load_book
from companion.store.entries import Suggestion

TARGET = 0.7
SETS = {"held-out": "held_out.toml", "tuning": "tuning.toml"}

Adviser = Callable[[Case], Sequence[Suggestion]]


class Myth(msgspec.Struct):
    god: str
    text: str
    fair: dict[str, tuple[int, int]] = {}
    kind: str = ""
    name: str = ""

    @property
    def case(self) -> Case:
        closed = ("rest",) if self.kind else ("rest", "creation myth")
        told = Told(self.text, self.god, kind=self.kind, made=(self.name,) * bool(self.name))
        return Case(told, tuple(award for award in load_book().awards if award not in closed))


class Score(msgspec.Struct):
    myths: int = 0
    kinds: int = 0  # myths with exactly the right awards
    both: int = 0  # and with every amount in its band
    amounts: int = 0
    fair_amounts: int = 0
    misses: list[str] = []


def load_myths(name: str) -> list[Myth]:
    raw = tomllib.loads((Path(__file__).parent / "myths" / SETS[name]).read_text("utf-8"))
    return msgspec.convert(raw["myths"], list[Myth])


def score(adviser: Adviser, myths: Sequence[Myth]) -> Score:
    total = Score(len(myths))
    for myth in myths:
        given = {suggestion.award: suggestion.points for suggestion in adviser(myth.case)}
        fair = [least <= given[award] <= most for award, (least, most) in myth.fair.items() if award in given]
        right = given.keys() == myth.fair.keys()
        total.kinds += right
        total.both += right and all(fair)
        total.amounts += len(fair)
        total.fair_amounts += sum(fair)
        if not (right and all(fair)):
            total.misses.append(f"{myth.text}\n    fair {myth.fair}, suggested {given}")
    return total


def middle_award(case: Case) -> list[Suggestion]:
    """The baseline: always the middle of the creation myth's range, rounded down, and nothing else."""
    award = load_book().awards["creation myth"]
    return [Suggestion("creation myth", (award.least + award.most) // 2, case.myth.text, "plain")]


class Model:
    """A model behind the game's own checks, but with no plain result to fall back on."""

    def __init__(self, settings: Settings) -> None:
        from companion.advisor.client import Llm

        self.llm = Llm(settings)
        self.faults: list[str] = []

    def __call__(self, case: Case) -> Sequence[Suggestion]:
        from companion.advisor.llm_suggestions import llm_suggestions

        try:
            return llm_suggestions(self.llm, case, None)
        except LlmError as error:
            self.faults.append(error.cause)
            return ()


def read_out(path: Path, advisers: dict[str, Adviser]) -> None:
    """Unlabelled myths, each under a "# Title" line, as if its teller had just bought a land."""
    for block in re.split(r"^# ", read_text(path, "myth file"), flags=re.MULTILINE):
        title, _, text = block.partition("\n")
        if text.strip():
            print(title)
            for name, adviser in advisers.items():
                for s in adviser(Myth("", " ".join(text.split()), kind="land").case):
                    print(f"  {name}: {s.award} {s.points} for “{s.quote}”")


def report(advisers: dict[str, Adviser], sets: Sequence[str], limit: int | None, misses: bool) -> None:
    print(f"{'myths':<14}{'adviser':<24}{'right kinds':>14}{'fair amounts':>14}{'both':>14}")
    for name in sets:
        myths = load_myths(name)[:limit]
        for label, adviser in {"middle award": middle_award, **advisers}.items():
            got = score(adviser, myths)
            shares = ((got.kinds, got.myths), (got.fair_amounts, got.amounts), (got.both, got.myths))
            cells = "".join(f"{f'{part}/{whole} {part / max(1, whole):.0%}':>14}" for part, whole in shares)
            print(f"{name:<14}{label:<24}{cells}", flush=True)
            if misses and label in advisers:
                print(*(f"  {miss}" for miss in got.misses), sep="\n")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", help="also judge this model (default: the one named in the settings, if any)")
    parser.add_argument("--set", choices=SETS, help="one set of myths only")
    parser.add_argument("--limit", type=int, help="only the first N myths of each set")
    parser.add_argument("--misses", action="store_true", help="list the myths that were misjudged")
    parser.add_argument(
        "--read", type=Path, help='show the suggestions for your own myths, each under a "# Title" line'
    )
    options = parser.parse_args(arguments)
    advisers: dict[str, Adviser] = {"plain": plain_suggestions}
    model = None
    try:
        settings = load_settings()
        if name := options.model or settings.llm_model:
            print(disclosure(settings))
            advisers[name] = model = Model(msgspec.structs.replace(settings, llm_model=name))
        if options.read:
            read_out(options.read, advisers)
        else:
            report(advisers, [options.set] if options.set else list(SETS), options.limit, options.misses)
    except (CompanionError, LlmError) as error:
        print(error, getattr(error, "remedy", ""), file=sys.stderr)
        return 2
    if model:
        print(f"{model.llm.tokens} tokens. Myths with no usable answer, which count as wrong: {len(model.faults)}.")
        for cause in dict.fromkeys(model.faults):
            print(f"  {model.faults.count(cause)}: {cause}")
    held_out = score(plain_suggestions, load_myths("held-out"))
    return int(held_out.both < TARGET * held_out.myths)


if __name__ == "__main__":
    sys.exit(main())
