"""Carries out "forget that": rewrites a journal's entries without the last words, or anything that quotes them.

Only words go. Names, relations, points and years stay as they were.
"""

from collections.abc import Hashable, Iterator
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.years import years_in
from companion.store import entries as j
from companion.store.snapshot import Snapshot
from companion.store.words import Worded, edited, last_sentence_cut, without_quotes, without_wordings, words_in

# "that" is the open passage's last utterance, or else the last words whole. The next two are parts of a passage.
Scope = Literal["that", "utterance", "sentence", "whole"]


class Erasure(NamedTuple):
    sort: str  # "myth", "goal", "decree"
    first: int  # the entry that holds the first of the words
    last: int
    since: str  # the time of the first, or of the opening of their passage
    until: str  # the time at which their step ended
    latest: bool  # no step that stands has followed them
    words: list[str]  # in every wording
    entries: list[j.Entry]  # the journal without them
    partial: bool = False  # they are only the end of their passage
    length: int = 0  # in words
    utterances: int = 1
    only_a_noun: bool = False  # such as "city", which is as much a fact as a wording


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
    copied: bool = False  # a take-back or correction wrote earlier words again

    @property
    def sort(self) -> str:
        return self.subject.sort or self.worded.sort


def _parts(body: j.Body) -> tuple[j.Body, ...]:
    return body.bodies if isinstance(body, j.PostApplied) else (body,)


def _played(body: j.Body) -> Iterator[e.Event]:
    return (event for part in _parts(body) if isinstance(part, j.Played) for event in part.events)


class _Subjects:
    """Follows a journal, to tell which words continue, reword or copy earlier ones."""

    def __init__(self) -> None:
        self._passages: dict[int, _Subject] = {}
        self.sorts: dict[_Subject, str] = {}  # of passages whose kind has been corrected
        self._reasons: set[str] = set()
        self._rolls: dict[int, int] = {}
        self._edits: set[tuple[int, str, str]] = set()
        self._command = self._motion = _Subject(None, 0)

    def sayings(self, n: int, index: int, body: j.Body) -> Iterator[_Saying]:
        own = _Subject((n, index), n)
        if isinstance(body, j.Played):
            self._command = self._command if body.amends else own
            yield from self._in_events(n, body)
        elif isinstance(body, j.Chronicle):
            # An edit that is restored, or kept over an undo, is written again without being said again.
            if body.edited and (edit := (body.era, body.title, body.text)) not in self._edits:
                self._edits.add(edit)
                yield _Saying(n, own, own, Worded(body, "text", "chronicle's edit", body.text, None))
        else:
            yield from (_Saying(n, own, own, worded) for worded in words_in(body))

    def _in_events(self, n: int, body: j.Played) -> Iterator[_Saying]:
        source, taking_back = self._command, False
        for event in body.events:
            subject = source
            match event:
                case e.TakenBack():
                    taking_back = True
                case e.VoteOpened():
                    self._motion = source
                case e.VoteClosed():
                    source = self._motion  # what a vote carries is in the motion's words
                case e.PassageOpened(passage):
                    own = _Subject(passage.id, n, passage.kind, passage.id) if source is self._command else source
                    replaced = passage.id if body.amends and passage.replaces is None else passage.replaces
                    self._passages[passage.id] = own if replaced is None else self._passages.get(replaced, own)
                case e.PassageCorrected(id, kind) if id in self._passages:
                    self.sorts[self._passages[id]] = kind
                case e.RollCalled(roll):
                    self._rolls[roll.id] = n
                case e.WordsAdded() | e.Reworded():
                    subject = self._passages.get(event.passage, source)
                case e.GoalStated():
                    subject = _Subject((event.roll, event.side), self._rolls[event.roll])
            copied = taking_back or isinstance(event, e.ThingRestored)
            if isinstance(event, e.Related):
                copied |= event.replaces is not None and event.why in self._reasons
                self._reasons.add(event.why)
            yield from (_Saying(n, self._command, subject, worded, copied) for worded in words_in(event))


def _all_sayings(entries: list[j.Entry]) -> list[_Saying]:
    following = _Subjects()
    parts = ((entry.n, index, part) for entry in entries for index, part in enumerate(_parts(entry.body)))
    sayings = [saying for part in parts for saying in following.sayings(*part)]
    return [
        x._replace(subject=x.subject._replace(sort=following.sorts.get(x.subject, x.subject.sort))) for x in sayings
    ]


def _with_its_fellows(last: _Saying, sayings: list[_Saying], standing: set[int]) -> list[_Saying]:
    """All the words of its command, passage, goal or motion, and the copies that a take-back or an undo has left."""
    of_command = last.subject.passage is None
    subjects = {saying.subject for saying in sayings if of_command and saying.command == last.command} | {last.subject}
    if of_command:
        subjects |= {saying.command for saying in sayings if saying.subject in subjects and not saying.copied}
    texts = {saying.worded.text for saying in sayings if saying.subject in subjects and saying.worded.quotable}
    return [
        saying
        for saying in sayings
        if saying.subject in subjects
        or (saying.worded.text in texts and (saying.copied or saying.entry not in standing))
        or (saying.copied and saying.worded.text == last.worded.text)
    ]


def _is_latest(last: _Saying, body: j.Body, snapshot: Snapshot) -> bool:
    """A post is one entry, but each of its commands is a step."""
    parts = _parts(body)
    place = max((i for i, part in enumerate(parts) if last.worded in words_in(part)), default=0)
    if any(event != e.PassageClosed() for part in parts[place + 1 :] for event in _played(part)):
        return False
    return not snapshot.steps or snapshot.steps[-1].entries[0] <= last.entry


def erase_last_words(
    entries: list[j.Entry], snapshot: Snapshot, scope: Scope = "that", sort: str = ""
) -> Erasure | None:
    """What forgetting would leave of the entries that make ``snapshot``. ``sort`` narrows it to "myth" or the like."""
    sayings, heard = _all_sayings(entries), _as_last_heard(entries)
    own = [saying for saying in sayings if not saying.copied and sort in ("", saying.sort)]
    if not own:
        return None
    standing = {n for step in snapshot.steps for n, _ in step.numbered}
    fellows = _with_its_fellows(own[-1], sayings, standing)
    kept = [x for x in fellows if x.entry in standing and x.subject == own[-1].subject]
    id_ = own[-1].subject.passage
    parts = snapshot.state.passages[id_].parts if kept and id_ is not None else ()
    still_open = bool(kept and snapshot.state.open_passage and id_ == snapshot.state.open_passage.id)
    still_open |= bool(kept and snapshot.state.open_passage and id_ == snapshot.state.open_passage.replaces)
    if still_open and snapshot.state.open_passage:
        parts = snapshot.state.open_passage.parts
    told = [x for x in kept if heard.get(id(x.worded.owner), x.worded.text) in parts]
    in_part = scope in ("utterance", "sentence") or (scope == "that" and still_open)
    # A rewording is one part, though it was several utterances.
    if in_part and told and (scope == "sentence" or isinstance(told[-1].worded.owner, e.WordsAdded)):
        last, text = told[-1], heard.get(id(told[-1].worded.owner), told[-1].worded.text)
        left, gone = last_sentence_cut(text) if scope == "sentence" else ("", text)
        earlier = (x for x in fellows if not any(x is other for other in told))
        rests = [(x, without_wordings(x.worded.text, gone)) for x in earlier]
        changes = [*((x, rest) for x, rest in rests if rest != x.worded.text), (last, left)]
        erasure = _erasure(entries, snapshot, sorted(changes, key=lambda change: change[0].entry), last)
        return erasure._replace(words=[gone], partial=bool(left or told[1:]), length=len(gone.split()))
    erasure = _erasure(entries, snapshot, [(saying, "") for saying in fellows], own[-1])
    said = [part for part in parts if part] or [x.worded.text for x in fellows if x.command == own[-1].command]
    return erasure._replace(
        length=len(" ".join(said).split()),
        utterances=len(fellows) if parts else 1,
        only_a_noun=not erasure.words,
    )


def _as_last_heard(entries: list[j.Entry]) -> dict[int, str]:
    """The better transcriptions, by the identity of their events."""
    improved = (entry.body for entry in entries if isinstance(entry.body, j.Improved))
    return {
        id(event): text
        for better in improved
        for event, text in zip(improvable_in(entries[better.entry - 1].body), better.texts, strict=False)
    }


def _erasure(entries: list[j.Entry], snapshot: Snapshot, changes: list[tuple[_Saying, str]], last: _Saying) -> Erasure:
    """``changes`` are in order, each with what is left of its words."""
    sayings, heard = [saying for saying, _ in changes], _as_last_heard(entries)
    doomed = {(id(saying.worded.owner), saying.worded.name): (saying, left) for saying, left in changes}
    myths, first = {saying.subject.passage for saying in sayings}, sayings[0]
    words = [saying.worded.text for saying in sayings if saying.worded.quotable]
    words += [heard[id(saying.worded.owner)] for saying in sayings if id(saying.worded.owner) in heard]
    quoted = [without for text in words if (without := _less(text, [left for _, left in changes]))]

    def changed(worded: Worded) -> dict[str, Any]:
        if not (found := doomed.get((id(worded.owner), worded.name))):
            return {}
        saying, left = found
        fields: dict[str, Any] = {worded.name: left or worded.left}
        if saying.sort == "telling" and isinstance(event := worded.owner, e.WordsAdded | e.Reworded):
            fields["years"] = event.years + years_in(heard.get(id(event), event.text)) - years_in(left)
        return fields

    def erased(body: j.Body) -> j.Body:
        match body:
            case j.Improved():
                pairs = zip(improvable_in(entries[body.entry - 1].body), body.texts, strict=False)
                texts = (edited(event, changed).text if (id(event), "text") in doomed else x for event, x in pairs)
                return replace(body, texts=tuple(texts))
            case j.Suggested() if body.passage in myths:
                return j.Erased()
            case j.Chronicle() if isinstance(last.worded.owner, j.Chronicle):
                return j.Erased() if body.edited and body.text == last.worded.text else body
            case j.Chronicle():
                return erased_chronicle(body, quoted)
        return edited(body, changed)

    later = [replace(entry, body=erased(entry.body)) for entry in entries[first.entry - 1 :]]
    ended = next((step.entries[-1] for step in snapshot.steps if last.entry in step.entries), last.entry)
    return Erasure(
        last.sort,
        first.entry,
        last.entry,
        entries[(first.entry if first.subject.passage is None else first.subject.began) - 1].at,
        entries[ended - 1].at,
        _is_latest(last, entries[last.entry - 1].body, snapshot),
        words,
        entries[: first.entry - 1] + later,
    )


def _less(text: str, beginnings: list[str]) -> str:
    """The text without any beginning of it that is to stay."""
    return text.removeprefix(max((start for start in beginnings if text.startswith(start)), key=len, default=""))


def improvable_in(body: j.Body) -> list[e.WordsAdded | e.GoalStated]:
    """The events that the texts of an ``Improved`` entry stand for, in order."""
    return [event for event in _played(body) if isinstance(event, e.WordsAdded | e.GoalStated)]


def erased_chronicle(chronicle: j.Chronicle, words: list[str]) -> j.Body:
    """The advisor's may paraphrase the words, and is written again. The table's own loses what quotes them."""
    if not chronicle.edited:
        return j.Erased()
    title, text = (without_quotes(part, words) for part in (chronicle.title, chronicle.text))
    return replace(chronicle, title=title, text=text, doubts=())
