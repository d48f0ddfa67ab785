"""Plays a whole evening aloud in a measured room, each person in a synthetic voice, and records it.

It prints each line, and then the answer as the careful model hears it in the recording, so that a reader can judge
whether a table could have followed with no screen. Where a move is not made, its plain form is said next.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.hearing.accuracy import voice_of
from benchmarks.hearing.own_voice import ROOMS, Room
from benchmarks.hearing.seating import Seated, careful_recognizer, seated
from benchmarks.hearing.voices import Material
from companion.audio.sound import RATE, Samples
from companion.config.settings import Settings
from companion.speaking.script import cues


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path, help="the folder of recordings and tools: see docs/benchmarks.md")
    parser.add_argument("evening", type=Path, help="one of its evenings/")
    parser.add_argument("out", type=Path, help="the recording to write")
    parser.add_argument("--steps", type=int, help="only the first so many")
    options = parser.parse_args()
    material, evening = Material(options.material), json.loads(options.evening.read_text("utf-8"))
    people = sorted({step["who"] for step in evening["steps"]})
    room, recording, counts = Room(material, *ROOMS[0]), list[Samples](), Counter[str]()
    listener = careful_recognizer(Settings().careful_model, Settings().speech_model)

    def say(table: Seated, who: str, lines: list[str]) -> bool:
        """Returns whether a move was made."""
        steps = len(table.snapshot.steps)
        for line in lines:
            print(f"{who}: {line}", flush=True)
            before = table.evening.submit(table.evening.table.moment).result()
            recording.append(room.speak(table, material.in_a_room(material.say(line, voice_of(people.index(who))), 0)))
            for cue in cues(before, table.evening.submit(table.evening.table.moment).result()):
                recording.append(room.play(table, cue))
                words = listener.hear(recording[-1]).transcribe() if cue.words else ""
                print(f"    ({cue.chime}) {words} {f'({cue.closing})' * bool(cue.closing)}".rstrip(), flush=True)
        return len(table.snapshot.steps) != steps

    with seated({"world": evening["world"], "gods": evening["gods"]}, [], improving=True) as table:
        for step in evening["steps"][: options.steps]:
            is_made = say(table, step["who"], step["say"])
            if step["means"]:
                counts["at once" if is_made else "again" if say(table, step["who"], step["means"]) else "never"] += 1
    print(f"A move was made: {', '.join(f'{how} {count}' for how, count in counts.items())}.")
    soundfile.write(options.out, np.concatenate(recording), RATE)


if __name__ == "__main__":
    main()
