"""A myth that is told over several messages of a chat is put together as one post."""

import re
from collections.abc import Iterator
from itertools import pairwise

from companion.english.tokens import first_sentence
from companion.language.cast import Cast
from companion.language.mood import Mood
from companion.language.moves import Moves
from companion.language.orders.filled import Meaning, Several
from companion.post.markup import without_emoji
from companion.post.thread import Post
from companion.rules.commands import Command, Tell
from companion.session.authors import owner_of
from companion.store.snapshot import Snapshot
from companion.understand.decisions import Act
from companion.understand.utterance import Written, understand

# For a line that is not understood, and yet heads a myth.
OPENS_A_PASSAGE = re.compile(
    r"\b(?:here is|here['’]s|this is|tells?) (?:how|the myth|the story)\W*$"
    r"|(?:\b(?:tells?|begins?|starts?|has|have)(?: \w+){0,3}|\w['’]s|^my) (?:myth|story|tale|legend|origin|deed|era)"
    r"(?: (?:about|of|for) [^:.]*)?\W*$"
    r"|^(?:\w+\W+){0,3}note (?:on|about|for) [^:]*\W*$",
    re.I,
)
DONE = re.compile(r"\W*(?:(?:all |i['’]m )?(?:done|finished)|(?:the )?end)\W*", re.I)
_LONGEST_COMMAND = 400
_LONGEST_BREAK = 15 * 60  # seconds
_SHORTEST_SENTENCE = 4  # words; fewer are a reply to whoever broke in


def meaning_of(text: str, cast: Cast, mood: Mood) -> Meaning | None:
    """What the table would do about the head of this line."""
    decision = understand(Written(text), Moves(cast, mood)).decision if first_sentence(text) else None
    return decision.candidate.meaning.reading.meaning if isinstance(decision, Act) else None


def opens_a_passage(line: str, cast: Cast) -> bool:
    command = without_emoji(line[:_LONGEST_COMMAND])
    if OPENS_A_PASSAGE.search(command):
        return True
    meaning = meaning_of(command, cast, Mood(typed=True, speaker=0))
    orders = meaning.orders if isinstance(meaning, Several) else (meaning,)
    return any(isinstance(order, Tell) or getattr(order, "with_myth", False) for order in orders)


def continued(posts: list[Post], snapshot: Snapshot) -> Iterator[Post]:
    """Yields the posts, each joined to those that go on with its myth. What others said between them follows it."""
    chat = _Chat(posts, snapshot)
    joined: set[int] = set()
    for at, post in enumerate(posts):
        if at not in joined:
            joined.update(more := chat.rest_of_the_myth(at))
            yield post._replace(lines=[line for each in (at, *more) for line in posts[each].lines])


class _Chat:
    def __init__(self, posts: list[Post], snapshot: Snapshot) -> None:
        self._posts, self._state, self._cast = posts, snapshot.state, Cast(snapshot)
        self._last_by = {post.author: at for at, post in enumerate(posts)}

    def rest_of_the_myth(self, at: int) -> list[int]:
        """The later posts that go on with a myth which this one leaves open.

        They do if "done" is still to come, if the myth has no words yet, or if another's remark cut it in two.
        """
        post = self._posts[at]
        if self._last_by[post.author] == at or self._closes(at):
            return []
        opens = [opens_a_passage(line.text, self._cast) for line in post.lines if not line.quoted]
        if not any(opens):
            return []
        later = list(self._run(at))
        if (done := next((n for n, each in enumerate(later) if self._closes(each)), None)) is not None:
            return later[: done + 1]
        rest: list[int] = []
        for last, each in pairwise([at, *later]):
            if not (opens[-1] if each == last + 1 else self._resumes(last, each)):
                break
            rest.append(each)
        return rest

    def _run(self, at: int) -> Iterator[int]:
        """The teller's next posts, up to another myth or, once another player has moved, a move of the teller's."""
        author, moved_on = self._posts[at].author, False
        for each in range(at + 1, self._last_by[author] + 1):
            post = self._posts[each]
            if post.author != author:
                moves = owner_of(self._state, post.author) is not None and self._moves(each)
                if moves and owner_of(self._state, post.author) == "gm":
                    return
                moved_on |= moves
            elif any(opens_a_passage(line.text, self._cast) for line in post.lines[:1]) or (
                moved_on and self._moves(each)
            ):
                return
            else:
                yield each

    def _closes(self, at: int) -> bool:
        return any(DONE.fullmatch(line.text) for line in self._posts[at].lines)

    def _moves(self, at: int) -> bool:
        lines = (line.text[:_LONGEST_COMMAND] for line in self._posts[at].lines[:3] if not DONE.fullmatch(line.text))
        return any(
            isinstance(meaning_of(line, self._cast, Mood(typed=True, speaker=0)), Command | Several) for line in lines
        )

    def _resumes(self, last: int, at: int) -> bool:
        """Whether a chat's message is more of the story, soon after ``last`` and with only remarks between."""
        before, post = self._posts[last], self._posts[at]
        if before.time is None or post.time is None or not 0 <= post.time - before.time <= _LONGEST_BREAK:
            return False
        players = (
            each for each in range(last + 1, at + 1) if owner_of(self._state, self._posts[each].author) is not None
        )
        return sum(len(line.text.split()) for line in post.lines) >= _SHORTEST_SENTENCE and not any(
            map(self._moves, players)
        )
