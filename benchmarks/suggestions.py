"""How often suggestions name the right awards, with fair amounts, on the model-labelled myths in myths/.

    python -m benchmarks.suggestions [--model NAME] [--limit N] [--read FILE]

It fetches the base encoder, and exits non-zero if plain suggestions miss a target on either set.
"""

import argparse
import re
import sys
import time
import tomllib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import psutil

from companion.advisor.llm.faults import LlmError
from companion.advisor.llm.server import disclosure
from companion.advisor.suggestions.case import Case, Told
from companion.advisor.suggestions.plain import plain_suggestions
from companion.config.book import load_book
from companion.config.settings import Settings, load_settings
from companion.errors import CompanionError
from companion.files import read_text
from companion.models.encoder import fetch_base
from companion.store.entries import Suggestion

FOUND, UNEARNED, FAIR = 0.85, 0.1, 0.7
SETS = ("spoken", "held_out")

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


class Score(NamedTuple):
    """Each is a count and what it is out of. The first two leave out the creation myth, which a purchase decides."""

    found: tuple[int, int]
    unearned: tuple[int, int]  # of those suggested
    fair_amounts: tuple[int, int]
    wholly_fair: tuple[int, int]

    @property
    def meets_targets(self) -> bool:
        found, unearned, _, fair = (part / max(1, whole) for part, whole in self)
        return found >= FOUND and unearned <= UNEARNED and fair >= FAIR


def load_myths(name: str) -> list[Myth]:
    raw = tomllib.loads((Path(__file__).parent / "myths" / f"{name}.toml").read_text("utf-8"))
    return msgspec.convert(raw["myths"], list[Myth])


def score(myths: Sequence[Myth], suggested: Sequence[Sequence[Suggestion]]) -> Score:
    found, unearned, amounts, wholly = [], [], [], []
    for myth, suggestions in zip(myths, suggested, strict=True):
        given = {suggestion.award: suggestion.points for suggestion in suggestions}
        found += [award in given for award in myth.fair.keys() - {"creation myth"}]
        unearned += [award not in myth.fair for award in given.keys() - {"creation myth"}]
        fair = [least <= given[award] <= most for award, (least, most) in myth.fair.items() if award in given]
        amounts += fair
        wholly.append(given.keys() == myth.fair.keys() and all(fair))
    return Score(*((sum(each), len(each)) for each in (found, unearned, amounts, wholly)))


class Model:
    """A model behind the game's own checks, but with no plain result to fall back on."""

    def __init__(self, settings: Settings) -> None:
        from companion.advisor.llm.client import Llm

        self.llm = Llm(settings)
        self.faults: list[str] = []

    def __call__(self, case: Case) -> Sequence[Suggestion]:
        from companion.advisor.suggestions.llm import llm_suggestions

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


def report(name: str, adviser: Adviser, myths: Sequence[Myth]) -> Score:
    suggested, times = [], []
    for myth in myths:
        start = time.perf_counter()
        suggested.append(adviser(myth.case))
        times.append(time.perf_counter() - start)
    got = score(myths, suggested)
    cells = "".join(f"{f'{part}/{whole} {part / max(1, whole):.0%}':>14}" for part, whole in got)
    print(f"{name:<24}{cells}{max(times):>8.2f} s", flush=True)
    return got


def memory_to_read(adviser: Adviser, case: Case) -> str:
    """Beyond NumPy, which hearing has loaded already."""
    process = psutil.Process()
    before = peak = process.memory_info().rss
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(adviser, case)
        while not wait([reading], timeout=0.002).done:
            peak = max(peak, process.memory_info().rss)
    after = process.memory_info().rss
    return f"Reading the longest myth takes {(peak - before) / 1e6:.0f} MB, of which {(after - before) / 1e6:.0f} stay."


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", help="also judge this LLM (default: the one named in the settings, if any)")
    parser.add_argument("--limit", type=int, help="only the first N myths of each set")
    parser.add_argument("--read", type=Path, help='show the suggestions for your myths, each under a "# Title" line')
    options = parser.parse_args(arguments)
    model, sets = None, {name: load_myths(name)[: options.limit] for name in SETS}
    try:
        settings = load_settings()
        plain = partial(plain_suggestions, base=fetch_base(print))
        advisers: dict[str, Adviser] = {"plain": plain}
        if name := options.model or settings.llm_model:
            print(disclosure(settings))
            advisers[name] = model = Model(msgspec.structs.replace(settings, llm_model=name))
        if options.read:
            read_out(options.read, advisers)
            return 0
        longest = max((myth for myths in sets.values() for myth in myths), key=lambda myth: len(myth.text))
        print(memory_to_read(plain, longest.case))
        print(" " * 24 + "".join(f"{field.replace('_', ' '):>14}" for field in Score._fields) + f"{'slowest':>10}")
        scores = {(by, on): report(f"{by}, {on}", advisers[by], sets[on]) for by in advisers for on in sets}
    except (CompanionError, LlmError) as error:
        print(error, getattr(error, "remedy", ""), file=sys.stderr)
        return 2
    if model:
        print(f"{model.llm.tokens} tokens. Myths with no usable answer, which count as wrong: {len(model.faults)}.")
        for cause in dict.fromkeys(model.faults):
            print(f"  {model.faults.count(cause)}: {cause}")
    return int(not all(scores["plain", name].meets_targets for name in SETS))


if __name__ == "__main__":
    sys.exit(main())
