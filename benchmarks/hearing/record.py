"""Records what one speech model makes of the corpus, for ``fit``. What is already recorded is not heard again.

python -m benchmarks.hearing.record MATERIAL --model base
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import msgspec
from companion.understand.grammar import Grammar

from benchmarks.hearing.corpus import Corpus, Sample
from benchmarks.hearing.voices import CACHE, Material, segments
from benchmarks.orders import Orders
from companion.config.settings import Settings
from companion.english.tokens import first_sentence
from companion.models.whisper import fetch_model, find_model
from companion.speech.recognizer import Recognizer
from companion.speech.whisper.recognizer import WhisperRecognizer
from companion.understand.features import candidates
from companion.understand.hypotheses import NBest
from companion.understand.utterance import Sound


class Recorded(msgspec.Struct):
    name: str
    line: str
    talk: list[NBest]
    meant: NBest | None  # of the line itself


def recorded(model: str) -> dict[str, Recorded]:
    path = CACHE / f"{model}.jsonl"
    rows = msgspec.json.Decoder(Recorded).decode_lines(path.read_bytes()) if path.exists() else []
    return {row.name: row for row in rows}


def _sentences(sound: Sound, grammar: Grammar) -> Iterator[NBest]:
    """Each in turn, were they all talk."""
    said = ""
    while True:
        yield (heard := sound.n_best(grammar, said))
        talk = candidates(msgspec.structs.replace(heard, hypotheses=()), grammar)[0]
        if not (talk.head and first_sentence(talk.rest)):
            return
        said = f"{said} {talk.head}".strip()


def _record(sample: Sample, recognizer: Recognizer, grammar: Grammar) -> Recorded:
    found = list(segments(sample.sound(), talk=not sample.line))
    if not sample.line or not found:
        talk = [heard for segment in found for heard in _sentences(Sound(recognizer, segment), grammar)]
        return Recorded(sample.name, sample.line, [heard for heard in talk if heard.hypotheses], None)
    sound = Sound(recognizer, max(found, key=lambda segment: segment.seconds))
    *talk, meant = _sentences(sound, grammar) if sample.after_talk else [sound.n_best(grammar, "")]
    talk, first = talk[:1], first_sentence(meant.prompted)
    if first != meant.prompted and first_sentence(sample.line) == sample.line and not meant.said:
        talk.append(sound.n_best(grammar, first.strip()))  # other talk, or the line written twice
    return Recorded(sample.name, sample.line, talk, meant)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("material", type=Path, help="the folder of recordings and tools: see docs/benchmarks.md")
    parser.add_argument("--model", default=Settings().speech_model, help="a size, or a model's folder")
    parser.add_argument("--every", type=int, default=1, help="only every Nth sample, for a slow model")
    options = parser.parse_args()
    recognizer = WhisperRecognizer(find_model(options.model) or fetch_model(options.model, print))
    material, done = Material(options.material), recorded(recognizer.name)
    orders = Orders(material.data / "people" / "orders" / "grammar.yaml")
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{recognizer.name}.jsonl").open("ab", buffering=0) as file:
        for sample in list(Corpus(material))[:: options.every]:
            if sample.name not in done or done[sample.name].line != sample.line:
                grammar = sample.scene.grammar(spoken=True) if sample.scene else orders
                file.write(msgspec.json.encode(_record(sample, recognizer, grammar)) + b"\n")


if __name__ == "__main__":
    main()
