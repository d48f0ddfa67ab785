"""For "forget that": a journal's entries without the last dictated words, nor anything that quotes them."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.commands import Propose
from companion.store import entries as j

FORGOTTEN = "(forgotten)"
_QUOTING = 4  # words in a row
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*|[.!?\n]")

Worded = e.WordsAdded | e.Reworded | e.GoalStated
W = TypeVar("W", bound=e.Event)


class Subject(NamedTuple):
    """Undo frees ids for reuse, so a passage or goal is known by the entry that began it too."""

    kind: str
    id: int
    began: int
    side: str = ""


class Erasure(NamedTuple):
    kind: str
    entries: list[j.Entry]
    words: list[str]


def _played(body: j.Body) -> Iterator[e.Event]:
    for part in body.bodies if isinstance(body, j.PostApplied) else (body,):
        if isinstance(part, j.Played):
            yield from part.events


def _dictations(entries: list[j.Entry]) -> Iterator[tuple[int, Worded, Subject]]:
    passages: dict[int, Subject] = {}
    rolls: dict[int, int] = {}
    for entry in entries:
        for event in _played(entry.body):
            match event:
                case e.PassageOpened(passage):
                    own = Subject(passage.kind, passage.id, entry.n)
                    passages[passage.id] = own if passage.replaces is None else passages.get(passage.replaces, own)
                case e.RollCalled(roll):
                    rolls[roll.id] = entry.n
                case e.WordsAdded() | e.Reworded():
                    yield entry.n, event, passages.get(event.passage, Subject("note", event.passage, 0))
                case e.GoalStated() if event.text:
                    yield entry.n, event, Subject("goal", event.roll, rolls[event.roll], event.side)


def erase_last_passage(entries: list[j.Entry]) -> Erasure | None:
    dictations = list(_dictations(entries))
    if not dictations or dictations[-1][1].text in ("", FORGOTTEN):
        return None
    last_entry, _, last = dictations[-1]
    subjects = {last} | {s for n, _, s in dictations if n == last_entry and s.kind == last.kind == "goal"}
    doomed = {id(event): (n, event) for n, event, subject in dictations if subject in subjects}
    words = [event.text for _, event in doomed.values() if event.text not in ("", FORGOTTEN)]
    improvable = {n: improvable_in(entries[n - 1].body) for n, _ in doomed.values()}

    def erased_event(event: e.Event) -> e.Event:
        if isinstance(event, e.VoteOpened) and isinstance(event.motion, Propose):
            return e.VoteOpened(Propose(FORGOTTEN)) if words[-1].endswith(f": {event.motion.text}") else event
        return blanked(event) if id(event) in doomed else event

    def erased(n: int, body: j.Body) -> j.Body:
        match body:
            case j.Played():
                return replace(body, events=tuple(map(erased_event, body.events)))
            case j.PostApplied():
                return replace(body, bodies=tuple(erased(n, part) for part in body.bodies))
            case j.Improved() if body.entry in improvable:
                pairs = list(zip(improvable[body.entry], body.texts, strict=False))
                return replace(body, texts=tuple(blanked(ev).text if id(ev) in doomed else text for ev, text in pairs))
            case j.Suggested() if n > first and last.kind == "myth" and body.passage == last.id:
                return j.Erased()
            case j.Chronicle() if n > first:
                return erased_chronicle(body, words + better)
        return body

    better = [
        text
        for entry in entries
        if isinstance(entry.body, j.Improved) and entry.body.entry in improvable
        for event, text in zip(improvable[entry.body.entry], entry.body.texts, strict=False)
        if id(event) in doomed
    ]
    first = min(improvable)
    return Erasure(last.kind, [replace(x, body=erased(x.n, x.body)) for x in entries], words + better)


def improvable_in(body: j.Body) -> list[e.WordsAdded | e.GoalStated]:
    """The events that the texts of an ``Improved`` entry stand for, in order."""
    return [event for event in _played(body) if isinstance(event, e.WordsAdded | e.GoalStated)]


def blanked(event: W) -> W:
    """A goal keeps a mark, since a roll with no goal would be waiting for one."""
    return replace(event, text=FORGOTTEN if isinstance(event, e.GoalStated) and not event.added else "")


def erased_chronicle(chronicle: j.Chronicle, words: list[str]) -> j.Body:
    """The advisor's may paraphrase the words, and is written again. The table's own loses what quotes them."""
    if not chronicle.edited:
        return j.Erased()
    title, text = (_without_quotes(part, words) for part in (chronicle.title, chronicle.text))
    return replace(chronicle, title=title, text=text)


def _runs(text: str, length: int) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return {tuple(words[i : i + length]) for i in range(len(words) - length + 1)}


def quotes(text: str, words: list[str], run: int = _QUOTING) -> bool:
    """Whether a text shares a run of words with any of these, or holds one of their sentences whole."""
    shorter = [part for said in words for part in _SENTENCE.findall(said) if 1 < len(part.split()) < run]
    lengths = [(said, min(run, len(re.findall(r"\w+", said)))) for said in (*words, *shorter)]
    ours = {length: _runs(text, length) for length in range(1, run + 1)}
    return any(length and ours[length] & _runs(said, length) for said, length in lengths)


def _without_quotes(text: str, words: list[str]) -> str:
    return "".join(sentence for sentence in _SENTENCE.findall(text) if not quotes(sentence, words)).strip()
