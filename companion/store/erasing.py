"""For "forget that": a journal's entries without the table's last words, nor anything that quotes them."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from companion.rules import events as e
from companion.store import entries as j
from companion.store.snapshot import Snapshot
from companion.store.words import Worded, blanked, without_quotes, words_in


class Erasure(NamedTuple):
    sort: str  # "myth", "goal", "decree"
    first: int  # the entry that holds the first of the words
    last: int
    since: str  # the time of the first, or of the opening of their passage
    until: str  # the time at which their step ended
    latest: bool  # no step that stands has followed them
    words: list[str]  # in every wording
    entries: list[j.Entry]  # the journal without them


class _Subject(NamedTuple):
    """What is erased as one. Undo frees ids for reuse, so a passage or goal is known by the entry that began it too."""

    key: Hashable
    began: int
    sort: str = ""  # where it is not what the field declares
    passage: int | None = None


class _Saying(NamedTuple):
    entry: int
    command: _Subject  # with any that it amends
    subject: _Subject
    worded: Worded


def _parts(body: j.Body) -> tuple[j.Body, ...]:
    return body.bodies if isinstance(body, j.PostApplied) else (body,)


def _played(body: j.Body) -> Iterator[e.Event]:
    return (event for part in _parts(body) if isinstance(part, j.Played) for event in part.events)


class _Subjects:
    """Follows a journal, to tell which words continue, reword or copy earlier ones."""

    def __init__(self) -> None:
        self._passages: dict[int, _Subject] = {}
        self._rolls: dict[int, int] = {}
        self._edits: set[tuple[int, str, str]] = set()
        self._command = self._motion = _Subject(None, 0)

    def sayings(self, n: int, index: int, body: j.Body) -> Iterator[_Saying]:
        own = _Subject((n, index), n)
        if isinstance(body, j.Played):
            self._command = self._command if body.amends else own
            yield from self._in_events(n, body.events)
        elif isinstance(body, j.Chronicle):
            # An edit that is restored, or kept over an undo, is written again without being said again.
            if body.edited and (edit := (body.era, body.title, body.text)) not in self._edits:
                self._edits.add(edit)
                yield _Saying(n, own, own, Worded(body, "text", "chronicle's edit", body.text, None))
        else:
            yield from (_Saying(n, own, own, worded) for worded in words_in(body))

    def _in_events(self, n: int, events: tuple[e.Event, ...]) -> Iterator[_Saying]:
        source = self._command
        for event in events:
            subject = source
            match event:
                case e.VoteOpened():
                    self._motion = source
                case e.VoteClosed():
                    source = self._motion  # what a vote carries is in the motion's words
                case e.PassageOpened(passage):
                    own = _Subject(passage.id, n, passage.kind, passage.id) if source is self._command else source
                    replaced = passage.replaces
                    self._passages[passage.id] = own if replaced is None else self._passages.get(replaced, own)
                case e.RollCalled(roll):
                    self._rolls[roll.id] = n
                case e.WordsAdded() | e.Reworded():
                    subject = self._passages.get(event.passage, source)
                case e.GoalStated():
                    subject = _Subject((event.roll, event.side), self._rolls[event.roll])
            yield from (_Saying(n, self._command, subject, worded) for worded in words_in(event))


def _last_sayings(entries: list[j.Entry]) -> list[_Saying]:
    """The words of the last command that has any, with all else of the same passage, goal or motion."""
    following = _Subjects()
    parts = ((entry.n, index, part) for entry in entries for index, part in enumerate(_parts(entry.body)))
    sayings = [saying for part in parts for saying in following.sayings(*part)]
    subjects = {saying.subject for saying in sayings if saying.command == sayings[-1].command}
    subjects |= {saying.command for saying in sayings if saying.subject in subjects}
    return [saying for saying in sayings if saying.subject in subjects]


def _is_latest(last: _Saying, body: j.Body, snapshot: Snapshot) -> bool:
    """A post is one entry, but each of its commands is a step."""
    parts = _parts(body)
    place = max((i for i, part in enumerate(parts) if last.worded in words_in(part)), default=0)
    if any(event != e.PassageClosed() for part in parts[place + 1 :] for event in _played(part)):
        return False
    return not snapshot.steps or snapshot.steps[-1].entries[0] <= last.entry


def erase_last_words(entries: list[j.Entry], snapshot: Snapshot) -> Erasure | None:
    """``snapshot`` is the game that the entries make. Nothing is written."""
    if not (sayings := _last_sayings(entries)):
        return None
    doomed = {id(saying.worded.owner) for saying in sayings}
    spoken_in = {saying.entry for saying in sayings}
    myths = {saying.subject.passage for saying in sayings}
    first, last = sayings[0], sayings[-1]
    words = [saying.worded.text for saying in sayings if saying.worded.quotable]

    def is_doomed(worded: Worded) -> bool:
        return id(worded.owner) in doomed

    def erased(body: j.Body) -> j.Body:
        match body:
            case j.Improved() if body.entry in spoken_in:
                pairs = list(zip(improvable_in(entries[body.entry - 1].body), body.texts, strict=False))
                words.extend(text for event, text in pairs if id(event) in doomed)
                texts = (blanked(event, is_doomed).text if id(event) in doomed else text for event, text in pairs)
                return replace(body, texts=tuple(texts))
            case j.Suggested() if body.passage in myths:
                return j.Erased()
            case j.Chronicle() if isinstance(last.worded.owner, j.Chronicle):
                return j.Erased() if body.edited and body.text == last.worded.text else body
        return blanked(body, is_doomed)

    later = [replace(entry, body=erased(entry.body)) for entry in entries[first.entry - 1 :]]
    if not isinstance(last.worded.owner, j.Chronicle):
        later = [replace(x, body=erased_chronicle(x.body, words)) if type(x.body) is j.Chronicle else x for x in later]
    ended = next((step.entries[-1] for step in snapshot.steps if last.entry in step.entries), last.entry)
    return Erasure(
        first.subject.sort or first.worded.sort,
        first.entry,
        last.entry,
        entries[(first.entry if first.subject.passage is None else first.subject.began) - 1].at,
        entries[ended - 1].at,
        _is_latest(last, entries[last.entry - 1].body, snapshot),
        words,
        entries[: first.entry - 1] + later,
    )


def improvable_in(body: j.Body) -> list[e.WordsAdded | e.GoalStated]:
    """The events that the texts of an ``Improved`` entry stand for, in order."""
    return [event for event in _played(body) if isinstance(event, e.WordsAdded | e.GoalStated)]


def erased_chronicle(chronicle: j.Chronicle, words: list[str]) -> j.Body:
    """The advisor's may paraphrase the words, and is written again. The table's own loses what quotes them."""
    if not chronicle.edited:
        return j.Erased()
    title, text = (without_quotes(part, words) for part in (chronicle.title, chronicle.text))
    return replace(chronicle, title=title, text=text)
