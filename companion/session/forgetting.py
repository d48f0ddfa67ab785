"""What "forget that" says, and when it asks first, and the erasing of voices. No reply quotes the words."""

from pathlib import Path
from typing import Literal

from companion.moment import Reply
from companion.rules.state import State
from companion.session.speakers import name_of, seats_of
from companion.store.erasing import Erasure
from companion.store.scrubbing import LOST
from companion.store.voices import VOICES, read_voices, write_voices

_SORTS = {
    "origin": "Meddler's story",
    "deed": "Meddler's story",
    "bounds": "social contract",
    "disputes": "rule for disputes",
}


def _sort(erasure: Erasure) -> str:
    return _SORTS.get(erasure.sort, erasure.sort)


def nothing_to_forget(entry: int) -> Reply:
    text = 'There is nothing to forget: the game holds no words of the table\'s own. "Undo" takes back a move.'
    return Reply(text, "refused", forgets=entry + 1)


def asking_first(erasure: Erasure, entry: int) -> Reply:
    text = f'That would go back to the last {_sort(erasure)}. Erase its words for good? Say "yes" or "no".'
    return Reply(text, "question", forgets=entry + 1)


def forgotten(erasure: Erasure) -> Reply:
    if erasure.sort == LOST:
        return Reply("Forgotten: the last words, which the repair left out, are erased.", forgets=erasure.first)
    return Reply(f"Forgotten: the last {_sort(erasure)} is erased.", forgets=erasure.first)


def forget_voices(folder: Path | None, state: State, whose: int | Literal["gm", "mine", "all"]) -> Reply:
    """``mine`` is that of a speaker who is not known."""
    if not folder or not (folder / VOICES).exists():
        return Reply("No voice has been learnt, so there is none to forget.", "answer")
    if whose == "all":
        write_voices(folder, {})
        return Reply("Forgotten: every voice is erased.")
    if whose == "mine":
        return Reply(f'Whose? Say "forget {state.gods[0].name}\'s voice", or "forget our voices".', "refused")
    name, voices = name_of(state, whose), read_voices(folder)
    theirs = {str(seat) for seat in (whose, *seats_of(state, name))}
    name = "the GM" if whose == "gm" else name
    if theirs.isdisjoint(voices):
        return Reply(f"No voice has been learnt for {name}.", "answer")
    write_voices(folder, {seat: voice for seat, voice in voices.items() if seat not in theirs})
    return Reply(f"Forgotten: the voice of {name} is erased.")
