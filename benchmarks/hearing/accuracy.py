"""How often a spoken line does what its text does. The game, speakers and voices are those never fitted on."""

import json
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from typing import Any, NamedTuple

from benchmarks.hearing.scenes import played
from benchmarks.hearing.scripts import GAMES, read_script
from benchmarks.hearing.seating import Seated, seated
from benchmarks.hearing.voices import Material, digit_pairs, joined, read
from benchmarks.orders import is_held_out
from companion.audio.sound import Samples
from companion.english.numbers import UNITS
from companion.store.snapshot import Snapshot
from companion.store.status import status_of

GAME = read_script("held-out")
ROLL = "Scribe, shadow roll for Ondrava."
GOALS = "My god wants the rain to fall, and my shadow wants it to flood."
ASKS_A_PRICE = "Scribe, Ondrava creates an artefact called the Night Bell."
_FIRST_VOICE, _VOICES = 900, 24  # of the crowd
_FACES = 10
_ROOM_SEED = 10**6  # above those of the corpus


class Trial(NamedTuple):
    table: dict[str, Any]
    before: list[str]
    line: str
    sound: Samples
    asking: tuple[str, ...] = ()  # said just before it, so that a question is open
    means: list[str] | None = None  # its plain form, if it is not plain


def voice_of(index: int) -> int:
    return _FIRST_VOICE + index % _VOICES


def _effect(snapshot: Snapshot) -> list[Any]:
    """All but free text and the spelling of new names."""
    status = status_of(snapshot)
    for god in status["gods"]:
        god["meddlers"] = [name if name in str(GAME.table) else "new" for name in god["meddlers"]]
    spelt = ("name", "god_goal", "shadow_goal", "text", "maker")
    rows = [
        [{key: bool(value) if key in spelt else value for key, value in row.items()} for row in status[part]]
        for part in ("gods", "things", "rolls", "myths")
    ]
    return [[status[key] for key in ("era", "turn", "age", "over")], [t.maker for t in snapshot.state.world()], rows]


def tally(
    trials: Iterable[Trial], *, misses: bool, play: Callable[[Seated, Samples], object] = Seated.play
) -> Counter[str]:
    """Each is right, asked (about), missed or wrong. A line with no effect earns no credit."""
    counts = Counter[str]()
    for trial in trials:
        wanted = _effect(
            played(trial.table, *trial.before, *trial.asking, *([trial.line] if trial.means is None else trial.means))
        )
        with seated(trial.table, trial.before) as table:
            table.hear(trial.asking)
            before, replies = _effect(table.snapshot), len(table.replies)
            play(table, trial.sound)
            heard, said = _effect(table.snapshot), table.replies[replies:]
        if heard != wanted:
            asked = any(reply.tone == "question" for reply in said)
            counts[outcome := "wrong" if heard != before else "asked" if asked else "missed"] += 1
            if misses:
                print(f"  {outcome}: {trial.line} -> {[reply.text for reply in said]}")
        elif wanted != before:
            counts["right"] += 1
    return counts


def commands(material: Material, noise_db: float, every: int = 1) -> Iterator[Trial]:
    for at, line in list(enumerate(GAME.lines))[::every]:
        sound = material.in_a_room(material.say(line, voice_of(at)), _ROOM_SEED + at, noise_db)
        yield Trial(GAME.table, GAME.lines[:at], line, sound)


def free_speech(material: Material, every: int) -> Iterator[Trial]:
    """The held-out lines in people's own words, but for those whose plain form leaves no mark."""
    folder = GAMES.parent / "natural_lines" / "held-out"
    table = tomllib.loads((folder / "table.toml").read_text("utf-8"))
    rows = map(json.loads, (folder / "lines.jsonl").read_text("utf-8").splitlines()[::every])
    for at, row in enumerate(rows):
        before, after = (_effect(played(table, *row["before"], *more)) for more in ((), row["means"]))
        if before != after or not row["means"]:
            sound = material.in_a_room(material.say(row["said"], voice_of(at)), _ROOM_SEED + at)
            yield Trial(table, row["before"], row["said"], sound, means=row["means"])


def real_replies(material: Material) -> Iterator[Trial]:
    """Two dice in one speaker's voice, and prices of one word."""
    words = [(path, row) for path, row in material.people("words") if is_held_out(row["speaker"])]
    table = GAME.table | {"die": _FACES}
    for at, (first, second, line) in enumerate(digit_pairs(words, _FACES)):
        both = joined(material.trimmed(read(first)), 0.15, material.trimmed(read(second)))
        yield Trial(table, [ROLL, GOALS], line, material.in_a_room(both, _ROOM_SEED + at))
    for at, (path, row) in enumerate(words):
        if row["text"] in UNITS[1:]:
            sound = material.in_a_room(material.trimmed(read(path)), _ROOM_SEED + at)
            yield Trial(table, [], f"{row['text'].title()}.", sound, (ASKS_A_PRICE,))


def real_wake_words(material: Material) -> Iterator[Trial]:
    """Each is the table's wake word, and a synthetic command follows it."""
    calls = [(path, row) for path, row in material.people("wake-words") if is_held_out(path.name)]
    places = [at for at, line in enumerate(GAME.lines) if line.startswith("Scribe, ")][::2]
    for seed, ((path, row), at) in enumerate(zip(calls, cycle(places)), _ROOM_SEED):
        wake_word = row["text"].title()
        *before, line = (each.replace("Scribe", wake_word) for each in GAME.lines[: at + 1])
        command = material.say(line.removeprefix(f"{wake_word}, "), voice_of(at))
        sound = material.in_a_room(joined(material.trimmed(read(path)), 0.15, command), seed)
        yield Trial(GAME.table | {"wake_word": wake_word}, before, line, sound)
