"""How often suggestions name the right awards, with fair amounts, on the model-labelled myths in myths/held_out.toml.

    python -m benchmarks.suggestions [--model NAME] [--limit N] [--read FILE]

It fetches the reading model, and takes the cue words of release 1.0 from git's history.
It exits non-zero under the targets.
"""

import argparse
import io
import re
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import psutil

from companion.advisor.llm.faults import LlmError
from companion.advisor.llm.server import disclosure
from companion.advisor.plain_suggestions import plain_suggestions
from companion.advisor.suggestions.case import Case, Told
from companion.config.book import load_book
from companion.config.settings import Settings, load_settings
from companion.errors import CompanionError
from companion.files import read_text
from companion.models.reading import fetch_encoder
from companion.store.entries import Suggestion

FOUND, FAIR = 0.8, 0.55
RELEASE = "b6154b8"
_AS_RELEASED = """
import sys, msgspec
from companion.advisor.suggestions.case import Case
from companion.advisor.plain_suggestions import plain_suggestions
cases = msgspec.json.decode(sys.stdin.buffer.read(), type=list[Case])
sys.stdout.buffer.write(msgspec.json.encode([plain_suggestions(case) for case in cases]))
"""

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


def load_myths() -> list[Myth]:
    raw = tomllib.loads((Path(__file__).parent / "myths" / "held_out.toml").read_text("utf-8"))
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


def as_released(cases: Sequence[Case]) -> list[list[Suggestion]] | None:
    """``None`` in a copy that has no history."""
    command = ["git", "archive", "--format=zip", RELEASE, "companion", "data"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True)
    if archive.returncode:
        return None
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
        command = [sys.executable, "-c", _AS_RELEASED]
        answers = subprocess.check_output(command, cwd=folder, input=msgspec.json.encode(cases))
    return msgspec.json.decode(answers, type=list[list[Suggestion]])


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


def report(advisers: dict[str, Adviser], myths: Sequence[Myth]) -> dict[str, Score]:
    def row(name: str, suggested: Sequence[Sequence[Suggestion]], slowest: str = "") -> Score:
        got = score(myths, suggested)
        cells = "".join(f"{f'{part}/{whole} {part / max(1, whole):.0%}':>14}" for part, whole in got)
        print(f"{name:<20}{cells}{slowest:>10}", flush=True)
        return got

    print(" " * 20 + "".join(f"{field.replace('_', ' '):>14}" for field in Score._fields) + f"{'slowest':>10}")
    if released := as_released([myth.case for myth in myths]):
        row("cues of 1.0", released)
    else:
        print(f"The cues of 1.0 are left out: git has no commit {RELEASE} here.")
    scores = {}
    for name, adviser in advisers.items():
        suggested, times = [], []
        for myth in myths:
            start = time.perf_counter()
            suggested.append(adviser(myth.case))
            times.append(time.perf_counter() - start)
        scores[name] = row(name, suggested, f"{max(times):.2f} s")
    return scores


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
    parser.add_argument("--limit", type=int, help="only the first N myths")
    parser.add_argument("--read", type=Path, help='show the suggestions for your myths, each under a "# Title" line')
    options = parser.parse_args(arguments)
    model, myths = None, load_myths()[: options.limit]
    try:
        settings = load_settings()
        meaning = partial(plain_suggestions, encoder=fetch_encoder(print))
        advisers: dict[str, Adviser] = {"words": plain_suggestions, "words and meaning": meaning}
        if name := options.model or settings.llm_model:
            print(disclosure(settings))
            advisers[name] = model = Model(msgspec.structs.replace(settings, llm_model=name))
        if options.read:
            read_out(options.read, advisers)
            return 0
        print(memory_to_read(meaning, max(myths, key=lambda myth: len(myth.text)).case))
        got = report(advisers, myths)["words and meaning"]
    except (CompanionError, LlmError) as error:
        print(error, getattr(error, "remedy", ""), file=sys.stderr)
        return 2
    if model:
        print(f"{model.llm.tokens} tokens. Myths with no usable answer, which count as wrong: {len(model.faults)}.")
        for cause in dict.fromkeys(model.faults):
            print(f"  {model.faults.count(cause)}: {cause}")
    return int(got.found[0] < FOUND * got.found[1] or got.wholly_fair[0] < FAIR * len(myths))


if __name__ == "__main__":
    sys.exit(main())
