"""Playing one post on a copy of the game in memory, to learn what it would write and what comes of each line."""

import re
from functools import partial
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from companion.moment import Reply
from companion.nlu import waking
from companion.post.continuing import DONE, moves_in, opens_a_passage
from companion.post.limits import PlayersClerk
from companion.post.markup import without_emoji
from companion.post.thread import PostLine
from companion.post.weeks import Receipt, Week, line_mark, receipts_of
from companion.requests import TakeGo
from companion.rules import events as e
from companion.rules.commands import Done
from companion.session.authors import Author
from companion.session.questions import ANSWERING
from companion.session.speakers import name_of, seats_of
from companion.session.table import Table
from companion.store import entries as j
from companion.store.game import Game
from companion.store.snapshot import Snapshot
from companion.understand.decisions import Input

_BULLET = re.compile(r"^(?:[-*+•]|\d{1,2}[.)])\s+")
_IN_QUOTES = re.compile(r"""["“„«][^"“”„«»]+["“”»][.,]?""")
_LONGEST_ANSWER = 6  # words


class Result(NamedTuple):
    number: int
    outcome: Literal["played", "words", "failed", "quoted", "before"]
    text: str = ""


class _Copy(Game):
    def __init__(self, snapshot: Snapshot) -> None:
        """Whose go it is, and whether the microphone listens, belong to the table and not to a post."""
        super().__init__(replace(snapshot, margins=replace(snapshot.margins, listening=True, speaker=None)))
        self.bodies: list[j.Body] = []

    def _save(self, n: int, body: j.Body) -> None:
        self.bodies.append(body)


def _is_from(before: Snapshot, gods: set[int], entry: int) -> bool:
    """Whether a journal entry is from the post that follows ``before``, or from an earlier one by these gods."""
    return entry > before.entry or any(each.entry == entry and each.god in gods for each in receipts_of(before))


def _gives_a_name(event: e.Event) -> bool:
    if isinstance(event, e.ThingMade):
        return event.thing.named and not event.thing.age
    return isinstance(event, e.DeityBorn | e.GodJoined | e.Renamed)


class PostPlay:
    def __init__(self, snapshot: Snapshot, author: Author, week: Week) -> None:
        self.results: list[Result] = []
        self._game, self._author, self._week = _Copy(snapshot), author, week
        self._table = Table(self._game, clock=lambda: 0.0)  # no question lapses and no myth pauses
        self._given = Input("", "post", name_of(snapshot.state, author))
        if author != "gm":
            gods = {seat for seat in seats_of(snapshot.state, self._given.actor) if seat != "gm"}
            self._table.clerk = PlayersClerk(self._game, gods, partial(_is_from, snapshot, gods))
        self._marks: dict[str, list[str]] = {"seen": [], "commands": [], "words": [], "namings": []}
        self._changed = False  # a new line has come, so what failed after it deserves another try
        self._unopened: int | None = None  # the line that should have opened a passage
        self._set_off = False  # the last line was a myth's, behind ">"
        self._asking: tuple[int, str] | None = None  # the result and mark of a line that got a question

    def play(self, line: PostLine) -> None:
        passage = self._game.snapshot.state.open_passage if self._changed else None
        dictating, marked = bool(passage), line.text.startswith(">")
        # People set a myth off with ">" too, but then from its first line on.
        self._set_off = marked and bool(self._set_off or self._unopened or (passage and not passage.text))
        cited = not (dictating or self._unopened) and _IN_QUOTES.fullmatch(line.text)
        if line.quoted or cited or (marked and not self._set_off):
            self.results.append(Result(line.number, "quoted"))
            return
        text = line.text.lstrip("> ")
        command = without_emoji(_BULLET.sub("", text))
        if not (command or dictating):
            return
        status = self._week.take(mark := line_mark(self._author, line.text))
        if status == "new":
            self._begin()
            self._marks["seen"].append(mark)
        if status == "played" or not self._changed:
            self.results.append(Result(line.number, "before"))
        elif self._unopened and not self._is_called(command) and not self._answers(command):
            self._fail(line, f"It belongs to the passage of line {self._unopened}, which was not opened now.")
        else:
            self._unopened = None
            self._type(line, text if dictating and not DONE.fullmatch(command) else command, mark)
        woken = waking(command, self._game.snapshot.state.setup.wake_word)
        if self._game.snapshot.state.open_passage or DONE.fullmatch(command) or (woken and woken.how == "named"):
            self._unopened = None
        unplayed = self.results[-1].outcome in ("failed", "before")
        if unplayed and not (self._unopened or dictating) and opens_a_passage(command, self._table.clerk.lexicon):
            self._unopened = line.number  # a myth's sentences must never be taken for commands

    def _begin(self) -> None:
        if not self._changed:
            self._changed = True
            self._close_passage()
            if self._author != "gm":
                self._table.order(TakeGo(self._author))  # for a player who has several gods

    def _close_passage(self) -> None:
        if self._game.snapshot.state.open_passage:
            self._table.order(Done())

    def _is_called(self, text: str) -> bool:
        woken = waking(text, self._game.snapshot.state.setup.wake_word)
        return bool(woken and woken.how == "named" and not DONE.fullmatch(woken.command))

    def _answers(self, text: str) -> bool:
        if not self._asking:
            return False
        moves = moves_in(text, self._table.context(self._given))
        brief = not self._unopened or len(text.split()) <= _LONGEST_ANSWER
        return brief and any(frame.intent in ANSWERING for frame in moves)

    def _fail(self, line: PostLine, why: str) -> None:
        self.results.append(Result(line.number, "failed", why))

    def _type(self, line: PostLine, text: str, mark: str) -> None:
        answered, self._asking = self._asking if self._answers(text) else None, None
        written = len(self._game.bodies)
        replies: list[Reply] = self._table.take(self._given._replace(content=text))
        bodies = self._game.bodies[written:]
        events = [event for body in bodies if isinstance(body, j.Played) for event in body.events]
        tones = {reply.tone for reply in replies}
        done = " ".join(reply.text for reply in replies if reply.tone not in ("refused", "question"))
        undone = " ".join(reply.text for reply in replies if reply.tone in ("refused", "question"))
        if answered:
            index, asked_mark = answered
            self.results[index] = self.results[index]._replace(
                outcome="played", text=self.results[index].text.split("\n")[0]
            )
            self._marks["commands"].append(asked_mark)
        if any(not isinstance(body, j.Marked) for body in bodies):
            self._marks["commands" if replies else "words"].append(mark)
            self._marks["namings"] += [mark] if any(map(_gives_a_name, events)) and not answered else []
        if any(isinstance(body, j.Marked) and body.listening is not None for body in bodies):
            self._fail(line, "That works only at the table.")
            return
        if done or not undone:  # one sentence of a line may be played, and the next refused
            self.results.append(Result(line.number, "played" if replies else "words", done or text))
        if "question" in tones:
            self._asking = len(self.results), mark
            self._fail(line, f"{undone}\nIt went unanswered: say it in that line.")
        elif undone:
            self._fail(line, undone)

    def finish(self) -> list[j.Body]:
        """What to write: the post and its receipt as one entry, and then any sounds that it taught."""
        if not self._changed:
            return []
        self._close_passage()
        snapshot, bodies = self._game.snapshot, self._game.bodies
        moves: list[j.Played | j.Undone | j.Redone | j.Marked] = []
        for body in bodies:
            if isinstance(body, j.Played | j.Undone | j.Redone) or (
                isinstance(body, j.Marked) and body.tone is not None
            ):
                moves.append(body)
        seen, commands, words, namings = map(tuple, self._marks.values())
        clock, entry = (snapshot.state.era, snapshot.state.turn), snapshot.entry - len(bodies) + 1
        god = None if self._author == "gm" else self._author
        receipt = Receipt(self._week.number, self._week.origin, clock, seen, commands, words, namings, entry, god)
        sounds = [body for body in bodies if isinstance(body, j.SoundLearnt)]
        return [j.PostApplied(msgspec.json.encode(receipt).decode(), tuple(moves)), *sounds]
