"""Writes lines/whisper.txt: what Whisper makes of a sample of the lines, said by synthetic voices in measured rooms.

    python -m training.reader.spoken MATERIAL

Each word that Whisper writes takes the labels of the word that was said in its place.
"""

import argparse
import random
from difflib import SequenceMatcher
from itertools import cycle, groupby
from pathlib import Path

from benchmarks.hearing.seating import recognizer
from benchmarks.hearing.voices import PIPER, Material
from companion.config.settings import Settings
from companion.english.numbers import amount_in
from companion.english.tokens import tokenize
from training.reader.marked import LINES, Line, Span, read_lines
from training.reader.variation import GOD_SLOTS, THING_SLOTS

_OUT = LINES / "whisper.txt"
_LONGEST = 28  # words
_LEAST_ALIKE = 0.6  # the share of a line's words that must come through


def as_heard(line: Line, transcript: str) -> Line | None:
    """Returns the transcript with the line's marks, or ``None`` if a slot, a number or the call is lost."""
    said, heard = tokenize(line.text), tokenize(transcript)
    owners = [at for at, span in enumerate(line.spans) for _ in span.text]
    matcher = SequenceMatcher(None, [each.word for each in said], [each.word for each in heard], autojunk=False)
    places: list[int] = []
    for _, first, last, start, end in matcher.get_opcodes():
        own = [owners[token.start] for token in said[first:last]]
        if len(own) != end - start and end > start and len(set(own)) != 1:
            return None
        places += own if len(own) == end - start else own[:1] * (end - start)
    if matcher.ratio() < _LEAST_ALIKE or any(span.slot and at not in places for at, span in enumerate(line.spans)):
        return None
    spans: list[Span] = []
    end = 0
    for place, run in groupby(zip(places, heard, strict=True), key=lambda pair: pair[0]):
        tokens, span = [token for _, token in run], line.spans[place]
        gap = transcript[end : tokens[0].start]
        spans.append(span._replace(text=gap, slot="") if spans and spans[-1].move == span.move else Span(gap))
        spans.append(span._replace(text=transcript[tokens[0].start : (end := tokens[-1].end)]))
    found = Line(line.awaiting, tuple(span for span in (*spans, Span(transcript[end:])) if span.text))
    return found if found.has_a_call == line.has_a_call and _numbers(found) == _numbers(line) else None


def _numbers(line: Line) -> int:
    return sum(bool(span.slot) and amount_in(span.text) is not None for span in line.spans)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("material", type=Path, help="the folder of recordings and tools: see docs/benchmarks.md")
    parser.add_argument("--lines", type=int, default=500, help="how many are spoken; some are then dropped")
    options = parser.parse_args()
    _OUT.write_text("", "utf-8")
    material, hearer, chance = Material(options.material), recognizer(Settings().speech_model), random.Random(0)
    lines = [line for line in read_lines() if line.awaiting != "story" and not line.is_kept_out]
    lines = [line for line in lines if "~" not in line.text and len(line.text.split()) <= _LONGEST]
    with _OUT.open("a", encoding="utf-8") as out:
        for at, (line, piper) in enumerate(zip(chance.sample(lines, options.lines), cycle(PIPER))):
            sound = material.in_a_room(material.say(line.text, piper if at % 5 else at % 800), at, pause=0.3)
            known = [span.text for span in line.spans if span.slot in (*GOD_SLOTS, *THING_SLOTS)]
            prompt = f"{', '.join(name for name in known if not name.islower())}. Scribe, end the turn. Scribe, undo."
            found = as_heard(line, hearer.hear(sound).prompted(prompt).transcribe())
            if found and found.text != line.text and not set(found.text) & set("[]{}"):
                print(found, file=out, flush=True)


if __name__ == "__main__":
    main()
