"""What the scorer is fitted on: real people, many synthetic voices, table talk and noise.

Nothing here is of a held-out speaker, recording, voice or game. Sound is made only when it is asked for.
"""

import json
import random
import re
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice, pairwise, product
from pathlib import Path
from typing import NamedTuple

from benchmarks.hearing.scenes import Scene, scene
from benchmarks.hearing.scripts import GAMES, Script, fitting_scripts, lines_of
from benchmarks.hearing.voices import PIPER, TEST_TALK, Material, digit_pairs, joined, read
from benchmarks.orders import Orders, is_held_out, mixed
from companion.audio.sound import RATE, Samples
from companion.english.numbers import UNITS
from companion.english.tokens import sentences
from companion.nlu.wake import unlikeness

_FIRST_VOICE, _TALK_VOICE = 100, 700  # of the crowd
_LONGEST_TALK = 25  # words
_HUBBUBS = 150
_RETOLD = ("Describe how ", "The scribe says ", "", "Describe how ", "Right, ", "The scribe of ", "I described how ")
_SHORT_COMMANDS = (
    *(("nothing", words) for words in ("undo", "undo that", "end the turn", "next turn", "go back", "end the era")),
    ("dice", "undo"), ("dice", "roll"), ("myth", "done"), ("myth", "the end"), ("goal", "undo"),
)  # fmt: skip
_JOINT = re.compile(
    r",? (?=called |for \w+ points|over the |and here is|reroll |to [a-z]+ )|(?<=wants) |(?<=creates a) "
)


class Sample(NamedTuple):
    group: str
    name: str
    scene: Scene | None  # None for a coffee order
    line: str  # what is said to the companion, or an order's slots; empty for talk
    sound: Callable[[], Samples]


def waiting(script: Script) -> dict[str, Scene]:
    """The script's table, in each of the states in which a line is heard differently."""
    table, wake = script.table, script.table.get("wake_word", "Scribe")
    god = table["gods"][0]["name"]
    land, roll = f"{wake}, {god} creates a land called Farrow.", f"{wake}, shadow roll for {god}."
    goals = "My god wants the rain to fall, and my shadow wants it to flood."
    return {
        "nothing": scene(table, land, soon=False),
        "goal": scene(table, land, roll),
        "dice": scene(table | {"die": 8}, land, roll, goals),
        "price": scene(table, land, f"{wake}, end the turn.", f"{wake}, {god} creates a miracle."),
        "details": scene(table, land),
        "die": scene(table | {"die": 10}, roll, goals, "God two."),
        "myth": scene(table, land, f"{wake}, {god} tells a myth."),
        "yes": scene(table, land, land),
        "rest": scene(table, f"{wake}, hmm, banana."),
        "more": scene(table, roll, "My god wants the sun to shine."),
    }


class Corpus:
    def __init__(self, material: Material) -> None:
        self._material, self._scripts = material, fitting_scripts()
        self._scenes = [waiting(script) for script in self._scripts]
        self.orders = Orders(material.data / "people" / "orders" / "grammar.yaml")

    def __iter__(self) -> Iterator[Sample]:
        calls = (self._wake_words, self._commands, self._pieces, self._scraps)
        for part in (self._words, *calls, self._talk, self._hubbub, self._orders, self._free, self._conversation):
            yield from part()

    def _room(self, name: str, dry: Callable[[], Samples], noise_db: float) -> Callable[[], Samples]:
        return lambda: self._material.in_a_room(dry(), random.Random(name).randrange(10**6), noise_db)

    def _sample(
        self, group: str, name: str, at: Scene, line: str, dry: Callable[[], Samples], noise_db: float = 0
    ) -> Sample:
        name = f"{group} {name} {noise_db}"
        return Sample(group, name, at, line, self._room(name, dry, noise_db or random.Random(name).uniform(7, 22)))

    def _real(self, path: Path) -> Callable[[], Samples]:
        return lambda: self._material.trimmed(read(path))

    def _saying(self, line: str, voice: int | str) -> Callable[[], Samples]:
        return partial(self._material.say, line, voice)

    def _joined(self, first: Callable[[], Samples], second: Callable[[], Samples], name: str) -> Callable[[], Samples]:
        return lambda: joined(first(), random.Random(name).uniform(0.02, 0.35), second())

    def _words(self) -> Iterator[Sample]:
        words = [(path, row) for path, row in self._material.people("words") if not is_held_out(row["speaker"])]
        for (path, row), scenes in zip(words, cycle(self._scenes)):
            word = row["text"]
            for state in ("price", "yes" if word in ("yes", "no", "go", "wow") else "die"):
                meant = word in (("yes", "no", "go") if state == "yes" else UNITS)
                line, group = (f"{word.title()}.", "real words") if meant else ("", "real other words")
                yield self._sample(group, f"{path.stem} {state}", scenes[state], line, self._real(path))
        for (first, second, line), scenes in zip(digit_pairs(words, 8), cycle(self._scenes)):
            both = self._joined(self._real(first), self._real(second), first.stem)
            yield self._sample("real dice", first.stem, scenes["dice"], line, both)

    def _spoken_lines(self) -> Iterator[tuple[Script, int, int]]:
        for number, script in enumerate(self._scripts):
            yield from ((script, at, _FIRST_VOICE + 110 * number + at) for at in range(len(script.lines)))

    def _wake_words(self) -> Iterator[Sample]:
        calls = [(path, row) for path, row in self._material.people("wake-words") if not is_held_out(path.name)]
        lines = [each for each in self._spoken_lines() if each[0].recorded and ", " in each[0].lines[each[1]][:10]]
        lines = [each for each in lines if each[0].lines[each[1]].startswith(each[0].table["wake_word"])]
        for (path, row), (script, at, voice) in zip(calls, cycle(lines)):
            old, new = script.table["wake_word"], row["text"].title()
            *before, line = (each.replace(old, new) for each in script.lines[: at + 1])
            both = self._joined(self._real(path), self._saying(line.removeprefix(f"{new}, "), voice), path.stem)
            yield self._sample(
                "real wake words", path.stem, scene(script.table | {"wake_word": new}, *before), line, both
            )

    def _commands(self) -> Iterator[Sample]:
        for script, at, voice in self._spoken_lines():
            line, before = script.lines[at], scene(script.table, *script.lines[:at], soon=at % 3 > 0)
            before = before if line.startswith(script.table["wake_word"]) else before._replace(soon=True)
            for noise_db in () if script.recorded else (16, 6):
                yield self._sample(
                    f"crowd, {noise_db} dB", str(voice), before, line, self._saying(line, voice), noise_db
                )
        for number, (script, piper) in enumerate(zip(fitting_scripts(seed=1), cycle(PIPER))):
            for at, line in list(enumerate(script.lines))[number % 2 :: 2]:
                before = scene(script.table, *script.lines[:at])
                yield self._sample("piper", f"{number} {at}", before, line, self._saying(line, piper))

    def _pieces(self) -> Iterator[Sample]:
        """Commands that a pause cuts in two, and commands with talk before or after them."""
        talk = cycle([line for line in self.table_talk() if 3 < len(line.split()) < 10 and "." not in line[:-1]])
        for (script, at, voice), piper in zip(self._spoken_lines(), cycle(PIPER)):
            line, before = script.lines[at], script.lines[:at]
            if joints := list(_JOINT.finditer(line)):
                joint = joints[voice % len(joints)]
                head, tail = f"{line[: joint.start()]}.", line[joint.end() :]
                yield self._sample("heads", str(voice), scene(script.table, *before), head, self._saying(head, piper))
                yield self._sample(
                    "tails", str(voice), scene(script.table, *before, head), tail, self._saying(tail, piper)
                )
            if not script.recorded and line.startswith(script.table["wake_word"]) and voice % 5 < 2:
                parts = self._saying(next(talk), piper), self._saying(line, voice)
                both = self._joined(*(parts if voice % 5 else parts[::-1]), line)
                yield self._sample("with talk", str(voice), scene(script.table, *before, soon=False), line, both)

    def _scraps(self) -> Iterator[Sample]:
        """The few words of a decoy that a pause or a cut may leave, and the short commands that they sound like."""
        nothing = cycle(scenes["nothing"]._replace(soon=True) for scenes in self._scenes[:3])
        for at, scrap in enumerate(dict.fromkeys(scrap for line in lines_of("decoys") for scrap in _scraps_of(line))):
            voices: list[int | str] = [*PIPER, _TALK_VOICE + at] if at % 2 else [*PIPER]
            for voice in voices:
                yield self._sample("scraps", f"{scrap} {voice}", next(nothing), "", self._saying(scrap, voice))
        for at, (state, words) in enumerate(islice(cycle(_SHORT_COMMANDS), 17 * len(_SHORT_COMMANDS))):
            line, voice = f"Scribe, {words}.", list(PIPER)[at // 3 % 2] if at % 3 == 0 else _TALK_VOICE + at
            here = self._scenes[at % 3][state]
            yield self._sample("short commands", str(at), here, line, self._saying(line, voice))

    def table_talk(self) -> list[str]:
        lines = (self._material.data / "table-talk.txt").read_text("utf-8").splitlines()[TEST_TALK[0] : -TEST_TALK[1]]
        return [line for line in lines if len(line.split()) <= _LONGEST_TALK]

    def _talk(self) -> Iterator[Sample]:
        scenes = cycle([each for scenes in self._scenes[:3] for each in scenes.values()][:-1])
        for at, (line, voice) in enumerate(zip(self.table_talk(), cycle(PIPER))):
            yield self._sample("table talk", str(at), next(scenes), "", self._saying(line, voice))
        for at, line in enumerate(lines_of("talk")):
            voices: list[int | str] = [_TALK_VOICE + at, *PIPER]
            for turn, (state, other) in enumerate(zip(_ALIKE, cycle(voices))):
                scenes_here = self._scenes[(at + turn) % 4]
                yield self._sample("near misses", f"{at} {state}", scenes_here[state], "", self._saying(line, other))
        for at, (line, voice) in enumerate(product(lines_of("decoys"), PIPER)):
            yield self._sample("decoys", str(at), self._scenes[at // 2 % 3]["nothing"], "", self._saying(line, voice))
        called = (each for each in self._spoken_lines() if each[0].lines[each[1]].startswith("Scribe, "))
        for (script, at, seed), opening, piper in zip(islice(called, 0, None, 2), cycle(_RETOLD), cycle(PIPER)):
            line, before = opening + script.lines[at].removeprefix("Scribe, "), scene(script.table, *script.lines[:at])
            noise_db = random.Random(seed).uniform(12, 40)
            yield self._sample("retold commands", str(seed), before, "", self._saying(line, piper), noise_db)
        for path, row in self._material.people("speakers")[::2]:
            if not is_held_out(row["speaker"]):
                yield self._sample("real talk", path.stem, next(scenes), "", partial(_opening, path))

    def _hubbub(self) -> Iterator[Sample]:
        """Two people at once, caught in mid-word, while a number is awaited. A speech model makes little of it."""

        def both(first: str, second: str) -> Samples:
            voices = [self._material.say(line, voice) for line, voice in zip((first, second), PIPER, strict=True)]
            size, late = min(map(len, voices)), random.Random(first).randrange(RATE // 2)
            return (voices[0][:size] + random.Random(second).uniform(0, 1) * voices[1][:size])[late : 5 * RATE]

        lines = [line for line in self.table_talk() if len(line.split()) > 7]
        states = cycle(product(self._scenes[:3], ("price", "die", "price", "dice")))
        for at, (pair, (scenes, state)) in enumerate(zip(islice(pairwise(lines), _HUBBUBS), states, strict=False)):
            yield self._sample("hubbub", str(at), scenes[state], "", partial(both, *pair), 1 + at % 15)

    def _orders(self) -> Iterator[Sample]:
        noises = cycle(self._material.data / "noise" / f"{name}.flac" for name in ("kitchen", "cafe"))
        for (path, row), noise in zip(self._material.people("orders"), noises, strict=False):
            if not is_held_out(path.name):
                sound = partial(lambda path, noise: mixed(path, read(noise), 9), path, noise)
                yield Sample("real orders", f"orders {path.stem}", None, row["slots"], sound)

    def _free(self) -> Iterator[Sample]:
        """Lines in people's own words."""
        folder = self._material.folder / "natural"
        table = tomllib.loads((folder / "table.toml").read_text("utf-8"))
        rows = map(json.loads, (folder / "lines.jsonl").read_text("utf-8").splitlines())
        for at, (row, voice) in enumerate(zip(rows, cycle(PIPER))):
            at_the_table = scene(table, *row["before"])
            yield self._sample("free", str(at), at_the_table, row["said"], self._saying(row["said"], voice))

    def _conversation(self) -> Iterator[Sample]:
        """The steps of the evenings that may be mended on. Every third is cut at its sentences, as by pauses."""
        for path in sorted((GAMES.parent / "evenings" / "mending").glob("*.json")):
            evening, played = json.loads(path.read_text("utf-8")), list[str]()
            table = {"world": evening["world"], "gods": evening["gods"]}
            for at, (step, voice) in enumerate(zip(evening["steps"], cycle(PIPER))):
                lines = step["say"] if at % 3 else [part.strip() for line in step["say"] for part in sentences(line)]
                for number, line in enumerate(lines[: 1 if step["tag"] == "myth" else None]):
                    here, name = scene(table, *played, *lines[:number]), f"{path.stem} {at} {number}"
                    yield self._sample("conversation", name, here, line, self._saying(line, voice))
                played += step["means"]


_ALIKE = ("nothing", "goal", "dice", "price", "details")  # the states in which near misses are heard


def _scraps_of(decoy: str) -> list[str]:
    """From its word that is most like the wake word. None begins with the wake word itself, which would be a call."""
    words = decoy.split()
    unlike, first = min((unlikeness(word, "Scribe"), at) for at, word in enumerate(words))
    return [" ".join(words[first : first + size]).capitalize() for size in (2, 3)] if unlike else []


def _opening(path: Path) -> Samples:
    return read(path)[: 4 * RATE]
