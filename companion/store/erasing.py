"""For "forget that": a journal's entries without the last dictated words, nor anything that quotes them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from companion.files import write_atomically
from companion.rules import events as e
from companion.store import entries as j
from companion.store.journal import SaveError

FORGOTTEN = "(forgotten)"
COPIES = "journal.damaged*"
_QUOTING = 4  # words in a row

Worded = e.WordsAdded | e.Reworded | e.GoalStated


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
    doomed = {id(event): n for n, event, subject in dictations if subject in subjects}
    words = [event.text for _, event, _ in dictations if id(event) in doomed]
    words += [
        t for x in entries if isinstance(x.body, j.Improved) and x.body.entry in doomed.values() for t in x.body.texts
    ]

    def erased_event(event: e.Event) -> e.Event:
        if id(event) not in doomed:
            return event
        return replace(event, text=FORGOTTEN if isinstance(event, e.GoalStated) and not event.added else "")

    def erased(body: j.Body) -> j.Body:
        match body:
            case j.Played():
                return replace(body, events=tuple(map(erased_event, body.events)))
            case j.PostApplied():
                return replace(body, bodies=tuple(map(erased, body.bodies)))
            case j.Improved() if body.entry in doomed.values():
                return j.Erased()
            case j.Suggested() if last.kind == "myth" and body.passage == last.id:
                return j.Erased()
            case j.Chronicle() if body.edited:
                title, text = (_without_quotes(part, words) for part in (body.title, body.text))
                return replace(body, title=title, text=text)
            case j.Chronicle():
                return j.Erased()  # it may paraphrase them, and is written again
        return body

    first = min(doomed.values())
    return Erasure(last.kind, [replace(x, body=erased(x.body)) if x.n >= first else x for x in entries], words)


def _runs(text: str, length: int) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return {tuple(words[i : i + length]) for i in range(len(words) - length + 1)}


def _quotes(text: str, words: list[str]) -> bool:
    lengths = [min(_QUOTING, len(re.findall(r"\w+", said))) for said in words]
    return any(n and _runs(text, n) & _runs(said, n) for n, said in zip(lengths, words, strict=True))


def _without_quotes(text: str, words: list[str]) -> str:
    return "".join(s for s in re.findall(r"[^.!?\n]+[.!?]*|[.!?\n]", text) if not _quotes(s, words)).strip()


def scrub_copies(folder: Path, words: list[str]) -> None:
    """A repair keeps the damaged journal, and the words must leave that too."""

    def scrubbed(string: re.Match[bytes]) -> bytes:
        return (
            string[1] + b'""' if _quotes(string[2].decode(errors="replace").replace("\\n", " "), words) else string[0]
        )

    try:
        for copy in folder.glob(COPIES):
            raw = re.sub(
                rb'("(?:text|quote|title)":|"texts":\[|,)("(?:[^"\\\n]|\\.)*"?)(?!:)', scrubbed, copy.read_bytes()
            )
            write_atomically(copy, raw)
    except OSError as error:
        raise SaveError(f"Not forgotten: {error.strerror} in {folder}. Allow writing, then say it again.") from None
