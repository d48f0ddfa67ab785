"""Telling a file that has been applied before from a later week with the same words. docs/lore.md has the rules."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal

import msgspec

from companion.post.thread import Thread
from companion.session.authors import Author
from companion.store.advice import fingerprint
from companion.store.snapshot import Snapshot


class Origin(msgspec.Struct, frozen=True):
    """Hashes of a file's name, of that name without its numbers, of its title and first date, and of its posts."""

    name: str
    series: str
    title: str
    content: str


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    """A post's fingerprint in the journal, and so a stored format. It holds hashes of lines, never their words."""

    week: int
    origin: Origin
    clock: tuple[int, int]  # the era and turn after the post
    seen: tuple[str, ...] = ()  # lines read for the first time, whatever came of them
    commands: tuple[str, ...] = ()  # lines that changed the game
    words: tuple[str, ...] = ()  # lines of a myth or other passage
    namings: tuple[str, ...] = ()  # commands that gave a new name, which no later week repeats
    entry: int = 0  # the post's own, so that no two receipts are equal
    god: int | None = None  # the author, if a player


def receipts_of(snapshot: Snapshot) -> Iterator[Receipt]:
    for text in snapshot.margins.posts:
        with suppress(msgspec.DecodeError):
            yield msgspec.json.decode(text, type=Receipt)


def line_mark(author: Author, text: str) -> str:
    return fingerprint(author, "".join(re.findall(r"\w+", text.casefold())) or text)[:12]


def origin_of(name: str, thread: Thread, marks: list[str]) -> Origin:
    name = name.casefold()
    title = [re.findall(r"\w+", line.text.casefold()) for line in thread.title]
    dated = re.findall(r"\d+", thread.posts[0].stamp)
    series = fingerprint(re.sub(r"\d+", "0", name))
    return Origin(fingerprint(name), series, fingerprint(title, dated), fingerprint(marks))


def _all(lists: Iterable[tuple[str, ...]]) -> Counter[str]:
    return Counter(mark for marks in lists for mark in marks)


def _continues(week: list[Receipt], origin: Origin, lines: Counter[str], clock: tuple[int, int]) -> bool:
    if any(mark in lines for receipt in week for mark in receipt.namings):
        return True
    seen = _all(receipt.seen for receipt in week)
    shared, origins = seen & lines, {receipt.origin for receipt in week}
    if not shared or all(old.title != origin.title for old in origins):
        return False
    same_name = any(old.name == origin.name for old in origins)
    if not same_name and any(old.series == origin.series for old in origins):
        return False
    if shared.total() * 2 > seen.total() and any(mark in lines for receipt in week for mark in receipt.words):
        return True
    whole = _all(receipt.commands for receipt in week) <= lines or any(x.content == origin.content for x in origins)
    return whole and (same_name or max(week, key=lambda receipt: receipt.entry).clock == clock)


class Week:
    """What the game has already had of one file."""

    def __init__(self, snapshot: Snapshot, origin: Origin, marks: list[str]) -> None:
        weeks: defaultdict[int, list[Receipt]] = defaultdict(list)
        for receipt in receipts_of(snapshot):
            weeks[receipt.week].append(receipt)
        lines, clock = Counter(marks), (snapshot.state.era, snapshot.state.turn)
        continued = [number for number, week in weeks.items() if _continues(week, origin, lines, clock)]
        receipts = [receipt for number in continued for receipt in weeks[number]]
        self.origin, self.number = origin, max(continued, default=max(weeks, default=0) + 1)
        self._seen = _all(receipt.seen for receipt in receipts)
        self._played = _all(receipt.commands + receipt.words for receipt in receipts)

    def take(self, mark: str) -> Literal["new", "tried", "played"]:
        """Call once for each line of the file, in order: the same words a second time are a second line."""
        self._seen[mark] -= 1
        self._played[mark] -= 1
        return "new" if self._seen[mark] < 0 else "tried" if self._played[mark] < 0 else "played"
