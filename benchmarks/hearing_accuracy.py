"""How often a spoken line does what its text does, and whether talk ever acts."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.room import dice_rattle, music, run_together, say
from benchmarks.seating import read_script, seated
from companion.audio.recordings import open_recording
from companion.audio.sound import RATE, Samples
from companion.store.snapshot import Snapshot
from companion.store.status import status_of

_TABLE = read_script("held-out").table
_ROLL = ["Scribe, shadow roll for Ondrava."]
AWAITING = {
    "nothing": ["Scribe, Ondrava creates a land called Estermark."],
    "a goal": _ROLL,
    "dice": [*_ROLL, "My god wants the rain to fall, and my shadow wants it to flood."],
    "a price": [],
}
_ASKS_A_PRICE = "Scribe, Ondrava creates a monster called the Night Heron."
_TALK_SECONDS = 1800
_DECOYS = 110  # lines


def _effect(snapshot: Snapshot, table: str = _TABLE) -> list[Any]:
    """All but free text and the spelling of new names."""
    status = status_of(snapshot)
    for god in status["gods"]:
        god["meddlers"] = [name if name in table else "new" for name in god["meddlers"]]
    spelt = ("name", "god_goal", "shadow_goal", "text", "maker")
    rows = [
        [{key: bool(value) if key in spelt else value for key, value in row.items()} for row in status[part]]
        for part in ("gods", "things", "rolls", "myths")
    ]
    return [[status[key] for key in ("era", "turn", "age", "over")], [t.maker for t in snapshot.state.world()], rows]


def commands(voice: str, noise_db: float) -> Counter[str]:
    """Each line is spoken to the game as it stood before that line. One with no effect earns no credit."""
    script, tally = read_script("held-out"), Counter[str]()
    for index, line in enumerate(script.lines):
        with seated(script.table, script.lines[: index + 1]) as typed:
            wanted = _effect(typed.snapshot)
        with seated(script.table, script.lines[:index]) as table:
            before = _effect(table.snapshot)
            table.play(say(line, voice, noise_db).samples)
            heard = _effect(table.snapshot)
            if heard != wanted:
                outcome = "missed" if heard == before else "wrong"
                tally[outcome] += 1
                print(f"  {outcome}, {voice} at {noise_db} dB: {line} -> {[reply.text for reply in table.replies]}")
            elif wanted != before:
                tally["right"] += 1
    return tally


def spoken_talk(material: Path) -> list[Samples]:
    """Half an hour in four parts. The decoys, which end the file, each hold a word like the wake word."""
    lines = (material / "table-talk.txt").read_text("utf-8").splitlines()
    chosen, seconds = [], 0.0
    for line in (*lines[-_DECOYS:], *lines[:-_DECOYS]):
        if seconds >= _TALK_SECONDS:
            break
        chosen.append(line)
        seconds += 0.4 + say(line, "ljspeech", pause=0).end - 0.35
    return [run_together(chosen[part::4], ["ljspeech"], 0.4) for part in range(4)]


def meeting(material: Path) -> Samples:
    return np.concatenate(list(open_recording(material / "meeting.flac")))


def chatter(material: Path) -> int:
    """The journal entries that talk and noise cause, whatever is awaited."""
    lines, changes = (material / "table-talk.txt").read_text("utf-8").splitlines(), 0
    noises = [meeting(material), np.zeros(30 * RATE, np.float32), music(30), dice_rattle(30)]
    for (awaited, said), talk in zip(AWAITING.items(), spoken_talk(material), strict=True):
        asking = [_ASKS_A_PRICE] * (awaited == "a price")
        size = 14 * RATE if asking else len(talk)  # a question lapses after 15 seconds, so it is asked as often
        with seated(_TABLE, said) as table:
            before = table.snapshot.entry
            table.hear([*asking, *lines])
            for sound in (talk, *noises):
                for at in range(0, len(sound), size):
                    table.hear(asking)
                    table.play(sound[at : at + size])
            changes += table.snapshot.entry - before
            for reply in table.replies:
                if reply.heard not in _ASKS_A_PRICE:
                    print(f"  awaiting {awaited}: {reply.heard!r} -> {reply.text}")
    return changes
