"""Forgetting words, names and voices: when it asks first, and what it says. No reply quotes what is erased."""

from itertools import count
from pathlib import Path
from typing import Literal, get_args

from companion import requests as r
from companion.english.wording import counted, name_key
from companion.moment import Reply
from companion.rules import events as e
from companion.rules.commands import Named
from companion.rules.state import State
from companion.session.speakers import name_of, seats_of
from companion.store.erasing import Erasure
from companion.store.scrubbing import LOST
from companion.store.snapshot import Snapshot
from companion.store.voices import VOICES, read_voices, write_voices

_SORTS = {
    "origin": "Meddler's story",
    "deed": "Meddler's story",
    "bounds": "social contract",
    "disputes": "rule for disputes",
}
_SHORT = 40  # words: a finished passage of one such utterance goes unasked
_OTHER_WAYS = '"Undo" takes back a move, and "forget that name" erases a name.'
_STAND_IN = "Nameless"


def _what(erasure: Erasure) -> str:
    sort = _SORTS.get(erasure.sort, erasure.sort)
    return f"the last {counted(erasure.length, 'word')} of the {sort}" if erasure.partial else f"the last {sort}"


def must_ask(request: r.Forget, erasure: Erasure, *, telling: bool, missed: bool) -> bool:
    """Whether the table might not mean all of these words. ``missed``: a line that was not taken has come since."""
    if request.confirmed == erasure.last:
        return False
    whole = request.scope == "that" and not (erasure.partial or telling)
    long = erasure.utterances > 1 or (whole and erasure.length > _SHORT)
    return request.guess or request.scope == "whole" or long or erasure.only_a_noun or missed or not erasure.latest


def nothing_to_forget(request: r.Forget, entry: int) -> Reply:
    held = request.sort or "words of the table's own"
    return Reply(f"There is nothing to forget: the game holds no {held}. {_OTHER_WAYS}", "refused", forgets=entry + 1)


def asking_first(erasure: Erasure, entry: int) -> Reply:
    length = "" if erasure.partial or not erasure.length else f", of {counted(erasure.length, 'word')}"
    lead = "That is" if erasure.latest else "That would go back to"
    others = f" {_OTHER_WAYS}" if erasure.only_a_noun or not erasure.latest else ""
    text = f'{lead} {_what(erasure)}{length}. Erase it for good? Say "yes" or "no".{others}'
    return Reply(text, "question", forgets=entry + 1)


def forgotten(erasure: Erasure, *, telling: bool) -> Reply:
    if erasure.sort == LOST:
        return Reply("Forgotten: the last words, which the repair left out, are erased.", forgets=erasure.first)
    verb = "are" if erasure.partial and erasure.length > 1 else "is"
    still = ' Still writing, until "done".' * telling
    return Reply(f"Forgotten: {_what(erasure)} {verb} erased.{still}", forgets=erasure.first)


def _names(snapshot: Snapshot) -> list[str]:
    """Every name that the game holds, those given in play last, undone ones included."""
    state = snapshot.state
    names = [name for god in state.gods for name in (god.player, god.shadow)]
    for piece in (piece for what in get_args(Named) for piece in state.pieces(what)):
        names += [*piece.former_names, piece.name] if getattr(piece, "named", True) else []
    played = (*(step.numbered for step in snapshot.steps), *snapshot.undone)
    for _, event in sorted((pair for numbered in played for pair in numbered), key=lambda pair: pair[0]):
        match event:
            case e.ThingMade(thing) | e.EntryMade(thing) if thing.named and not thing.age:
                names.append(thing.name)
            case e.Renamed(name=name) | e.Described(trait="shadow" | "player", text=name):
                names.append(name)
            case e.DeityBorn(named) | e.GodJoined(named):
                names.append(named.name)
    return [name for name in names if name]


def name_meant(snapshot: Snapshot, request: r.ForgetName) -> str | None:
    """The name as the game spells it. One word of a name, such as a surname, counts too."""
    names = [name for name in _names(snapshot) if _STAND_IN not in name]
    if not request.name:
        return names[-1] if names else None
    parts = (*names, *(word for name in names for word in name.split() if word[0].isupper() and word != "The"))
    return next((name for name in parts if name_key(name) == name_key(request.name)), None)


def stand_in(snapshot: Snapshot) -> str:
    taken = "\n".join(_names(snapshot)).casefold()
    return next(name for n in count(1) if (name := f"{_STAND_IN} {n}").casefold() not in taken)


def forget_voices(folder: Path | None, state: State, whose: int | Literal["gm", "mine", "all"]) -> Reply:
    """Erases one learnt voice, or all, and returns the reply. "mine" comes from a speaker who is not known."""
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
