"""Records what a speech model makes of the corpus, and fits that model's scorer in data/scorers/.

    python -m training.scorer MATERIAL --model base
    python -m training.scorer MATERIAL --most 1000 --only tagged lacking

Recording the whole corpus takes hours. It is kept between runs, and goes on where it stopped. The fit prints what the
policy does with each group of examples, each scored by weights that were not fitted on it.
"""

import argparse
from functools import partial
from pathlib import Path

import msgspec

from benchmarks.hearing.seating import recognizer
from benchmarks.hearing.voices import Material
from companion.config.settings import Settings
from companion.shipped import shipped
from companion.understand.scorer import Weights, weights_for
from training.scorer.examples import examples, with_speakers
from training.scorer.fit import Fit, adapted, fitted, report
from training.scorer.record import record


def save(weights: Weights, name: str) -> None:
    """Writes a line for each feature, so that a refit shows in a diff."""
    text = msgspec.json.encode(weights).decode().replace('],"', '],\n"')
    shipped("data", "scorers", f"{name}.json").write_text(text + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("material", type=Path, help="the folder of recordings and tools: see docs/benchmarks.md")
    parser.add_argument("--model", default=Settings().speech_model, help="a size, or a model's folder")
    parser.add_argument("--group", action="append", default=[], help="record only this group of the corpus")
    parser.add_argument("--most", type=int, help="record only so many more samples")
    parser.add_argument("--only", nargs="+", metavar="FEATURE", help="keep the weights of all other features")
    parser.add_argument("--folds", type=int, default=4, help="with 1, examples are scored by a fit on themselves")
    parser.add_argument("--misses", action="store_true", help="print each example that does not come out right")
    options = parser.parse_args()
    material, name = Material(options.material), recognizer(options.model).name
    record(material, options.model, options.group, options.most)
    if not (found := list(with_speakers(examples(material, name)))):
        raise SystemExit(f"Nothing is recorded for {name}. Run it without --most and --group.")
    fit: Fit = partial(adapted, weights_for(name), options.only) if options.only else fitted
    report(found, fit, folds=options.folds, misses=options.misses)
    save(fit(found), name)


if __name__ == "__main__":
    main()
