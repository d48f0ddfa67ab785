"""Builds a new journal from the entries that were found, keeping undo in step across the gaps."""

import re
from copy import copy
from typing import Literal, get_args

from msgspec.structs import asdict, replace
from pyrsistent import pmap, pvector
from pyrsistent.typing import PMap, PVector

from companion.english.wording import a
from companion.rules.events import Event
from companion.rules.pieces import Award, Passage, ShadowRoll, Thing
from companion.rules.resuming import LostError, Resumption
from companion.store import entries as j
from companion.store.game import UNFOLLOWABLE
from companion.store.salvage.following import Following
from companion.store.salvage.ids import Ids, newcomer
from companion.store.salvage.lines import Found
from companion.store.snapshot import opening
from companion.store.words import words_in

Guess = Literal["step", "aside", "undo", "redo"]

_LOOK_AHEAD = 20
_TYPES: dict[Guess, tuple[type, ...]] = {
    "step": (j.Played, *get_args(Event)),
    "undo": (j.Undone,),
    "redo": (j.Redone,),
    "aside": (j.Improved, *get_args(j.Aside)),
}
_FIELDS_OF_OTHERS = {
    field
    for shape in (*_TYPES["step"], *_TYPES["aside"], Thing, Award, Passage, ShadowRoll)
    for field in shape.__struct_fields__  # type: ignore[attr-defined]
} - {*j.Undone.__struct_fields__}


def _possible(remains: bytes) -> list[Guess]:
    """What a lost entry may have been. A legible type settles it, and any field rules out an undo or redo."""
    text = remains.decode(errors="replace")
    words, keys = set(re.findall(r"\w+", text)), set(re.findall(r'(\w+)":', text))
    named = [guess for guess, shapes in _TYPES.items() if any(shape.__name__ in words for shape in shapes)]
    return named or (["step", "aside"] if keys & _FIELDS_OF_OTHERS else ["step", "aside", "undo", "redo"])


class Salvage:
    """A journal being rebuilt. Every field is immutable, so a shallow copy can try a guess out."""

    def __init__(self, header: j.Header, *, exact: bool) -> None:
        """``exact`` says that the header is as it was written."""
        self.snapshot = opening(header)
        self.entries: PVector[j.Entry] = pvector()
        self.notes: PVector[str] = pvector()
        self.left_out = self.doubts = 0
        self.lost_after: int | None = None if exact else 0  # until the first loss, entries are taken as they are
        self.ids = Ids()
        self.numbers: PMap[int, int] = pmap()
        # A step that is not kept still takes an "undo". These are the heights at which such steps lie in each stack.
        self.missing: tuple[int, ...] = ()
        self.missing_undone: tuple[int, ...] = ()

    def take_all(self, found: list[Found]) -> None:
        """Adds the entries that were found, in order, and guesses at what was lost wherever one has no entry."""
        for index, each in enumerate(found):
            if each.entry:
                self._take(each.line, each.entry)
            else:
                self._guess_at(each.raw, found[index + 1 : index + 1 + _LOOK_AHEAD])
        ending = Resumption(self.snapshot.state)
        ending.finish()
        if ending.events:
            self._write(self._last_time(), j.Played(tuple(ending.events)))

    def _last_time(self) -> str:
        return self.entries[-1].at if self.entries else ""

    def _guess_at(self, remains: bytes, ahead: list[Found]) -> None:
        """Takes the lost entry for whatever its remains allow that keeps most of the next ones."""
        self.lost_after = len(self.entries)

        def harm(guess: Guess) -> tuple[int, int]:
            trial = copy(self)
            trial._suppose(guess)
            for each in ahead:
                if each.entry:
                    trial._take(each.line, each.entry)
            return trial.left_out, trial.doubts

        guess = min(_possible(remains), key=harm)
        self._suppose(guess)
        if guess in ("undo", "redo"):
            self.notes = self.notes.append(f'A lost entry seems to have been "{guess}", and was taken for that.')

    def _suppose(self, guess: Guess) -> None:
        if guess == "step" and not self.snapshot.state.open_passage:
            self._miss_a_step()
        elif guess in ("undo", "redo"):
            self._take(0, j.Entry(0, self._last_time(), j.Undone() if guess == "undo" else j.Redone()))

    def _miss_a_step(self) -> None:
        self.missing = (*self.missing, len(self.snapshot.steps))

    def _take(self, line: int, entry: j.Entry) -> None:
        trial = copy(self)
        try:
            body = entry.body if self.lost_after is None else trial._carried(entry.body, line)
            trial.snapshot = self.snapshot
            if body:
                trial.numbers = trial.numbers.set(entry.n, len(self.entries) + 1)
                trial._write(entry.at, body)
        except UNFOLLOWABLE:
            self.left_out += 1
            self.lost_after = len(self.entries)
            if line:
                self.notes = self.notes.append(
                    f"Line {line} ({summary(entry.body)}) needs what is lost, and is left out."
                )
            if isinstance(entry.body, j.Played) and not entry.body.amends:
                self._miss_a_step()
        else:
            vars(self).update(vars(trial))

    def _write(self, at: str, body: j.Body) -> None:
        self.snapshot = self.snapshot.after(len(self.entries) + 1, body)
        self.entries = self.entries.append(j.Entry(self.snapshot.entry, at, body))

    def _top_is_missing(self) -> bool:
        return bool(self.missing) and self.missing[-1] >= len(self.snapshot.steps)

    def _carried(self, body: j.Body, line: int) -> j.Body | None:
        """The body as the new journal has it, or nothing if it only concerns what is not kept."""
        state = self.snapshot.state
        match body:
            case j.Played():
                return self._played(body, line)
            case j.Undone() if self._top_is_missing():
                self.missing, self.missing_undone = self.missing[:-1], (*self.missing_undone, len(self.snapshot.undone))
                return None
            case j.Redone() if self.missing_undone[-1:] == (len(self.snapshot.undone),):
                self.missing_undone = self.missing_undone[:-1]
                self._miss_a_step()
                return None
            case j.Improved(entry):
                return replace(body, entry=self.numbers[entry]) if entry in self.numbers else None
            case j.Chronicle():
                return replace(body, entries=tuple(self.numbers[n] for n in body.entries if n in self.numbers))
            case j.Suggested(passage):
                return body if self.ids.find(state, "passage", passage) == passage else None
            case j.PostApplied():
                parts = []
                for old in body.bodies:
                    if part := self._carried(old, line):
                        self.snapshot = self.snapshot.after(len(self.entries) + 1, part)
                        parts.append(part)
                return replace(body, bodies=tuple(parts))
        return self.ids.renumbered(state, body)

    def _played(self, body: j.Played, line: int) -> j.Played:
        amends = body.amends and not self._top_is_missing()
        if body.amends and not amends:
            self.missing = self.missing[:-1]
        steps = self.snapshot.steps
        cut_off = bool(steps) and steps[-1].entries[0] <= (self.lost_after or 0)
        draft = Resumption(steps[-1].before if amends else self.snapshot.state, cut_off=cut_off)
        following = Following(draft, self.ids)
        following.follow(body.events)
        if not draft.events:
            raise LostError("everything")
        self.ids, self.missing_undone = following.ids, ()
        self.doubts += following.doubts + len(draft.made_good)
        self.notes = self.notes.extend(f"To keep line {line}, {what}." for what in draft.made_good)
        return j.Played(tuple(draft.events), amends, body.by)


def summary(body: j.Body) -> str:
    """A few words by which the table can tell what to say again."""
    if worded := next(words_in(body), None):
        return f'"{worded.text[:200]}"'
    for event in body.events if isinstance(body, j.Played) else ():
        if entering := newcomer(event):
            names = [part.name for part in asdict(event).values() if hasattr(part, "name")]
            return f"the making of {names[0]}" if names else a(entering[0])
    return "a post" if isinstance(body, j.PostApplied) else "a command"
