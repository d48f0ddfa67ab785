"""A myth that is told over several messages of a chat is put together as one post."""

import re
from collections.abc import Iterator
from itertools import pairwise

from companion import nlu
from companion.post.markup import without_emoji
from companion.post.thread import Post
from companion.session.authors import owner_of
from companion.session.moves import Moves
from companion.store.snapshot import Snapshot
from companion.understand.decisions import Act
from companion.understand.utterance import understand_text

DONE = re.compile(r"\W*(?:(?:all |i['’]m )?(?:done|finished)|(?:the )?end)\W*", re.I)
_NO_MOVES = ("ask", "describe", "history", "accept", "dismiss", "never_mind")  # a story or a remark may pass for these
_LONGEST_COMMAND = 400
_LONGEST_BREAK = 15 * 60  # seconds
_SHORTEST_SENTENCE = 4  # words; fewer are a reply to whoever broke in


def moves_in(line: str, context: nlu.Context) -> list[nlu.Frame]:
    """Returns the moves that the table would make of a line, without asking."""
    decision = understand_text(line, Moves(context))
    return list(decision.candidate.meaning.moves) if isinstance(decision, Act) else []


def opens_a_passage(line: str, lexicon: nlu.Lexicon, *, plainly: bool = False) -> bool:
    """Whether a line opens a passage. A myth's first sentence may read so too, but never ``plainly``."""
    parse = nlu.parse(without_emoji(line[:_LONGEST_COMMAND]), nlu.Context(lexicon, "typed"))
    return any(frame.opens_a_passage for frame in parse.frames) and (parse.is_plain or not plainly)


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
        self._posts, self._state, self._lexicon = posts, snapshot.state, nlu.Lexicon(snapshot)
        self._last_by = {post.author: at for at, post in enumerate(posts)}

    def rest_of_the_myth(self, at: int) -> list[int]:
        """The later posts that go on with a myth which this one leaves open.

        They do if "done" is still to come, if the myth has no words yet, or if another's remark cut it in two.
        """
        post = self._posts[at]
        if self._last_by[post.author] == at or self._closes(at):
            return []
        opens = [opens_a_passage(line.text, self._lexicon) for line in post.lines if not line.quoted]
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
            elif any(opens_a_passage(line.text, self._lexicon, plainly=each == at + 1) for line in post.lines[:1]) or (
                moved_on and self._moves(each)
            ):
                return
            else:
                yield each

    def _closes(self, at: int) -> bool:
        return any(DONE.fullmatch(line.text) for line in self._posts[at].lines)

    def _moves(self, at: int) -> bool:
        lines = (line.text[:_LONGEST_COMMAND] for line in self._posts[at].lines[:3] if not DONE.fullmatch(line.text))
        context = nlu.Context(self._lexicon, "typed")
        return any(frame.intent not in _NO_MOVES for line in lines for frame in moves_in(line, context))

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
