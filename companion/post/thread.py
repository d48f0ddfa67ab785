"""Reading a file of posts: who wrote which lines, and which of those are the author's own words."""

import re
from itertools import takewhile
from typing import Literal, NamedTuple

from companion.files import LINE_END, printable
from companion.post import chats, mail, mailboxes
from companion.post.headings import Heading, heading_of, is_known, looks_like_a_name
from companion.post.markup import UNCLOSED, plain_text, without_asides, without_style
from companion.rules.state import State
from companion.session.authors import owner_of
from companion.transcripts.messages import head_at

_RULE = re.compile(r"[-=*_~#—\s]*")
_OUTLOOKS_RULE = re.compile(r"_{20,}")
_CITES = re.compile(r"(?P<name>.*) (?:wrote|said)(?::|: ?↑.{1,40}| on .{0,30}\d.{0,30}:)")
_QUOTED_LINES = 500


class PostLine(NamedTuple):
    number: int
    text: str
    quoted: bool = False  # or fenced or struck out; a line that begins with ">" may yet be a myth's


class Post(NamedTuple):
    number: int  # of its heading
    author: str
    stamp: str  # the date and subject, where it has them
    lines: list[PostLine]
    time: float | None = None  # in seconds of its day, for a chat's message


class Thread(NamedTuple):
    title: list[PostLine]  # what comes before the first post
    posts: list[Post]
    faults: list[str]  # a line for each mail that could not be read


def read_thread(text: str, state: State) -> Thread:
    """A stranger's post is kept apart, so that its lines are never played as the previous author's."""
    text, faults = mailboxes.unpacked(chats.unpacked(text))
    text = printable(LINE_END.sub("\n", text))
    text = re.sub(r"[^\S\n\t]", " ", re.sub("[\u200e\u200f]", "", text))
    return _Reader(text, state).read()._replace(faults=faults)


def _key(line: str) -> str:
    return "".join(re.findall(r"\w+", line.casefold()))


class _Reader:
    def __init__(self, text: str, state: State) -> None:
        self._state, self._thread = state, Thread([], [], [])
        self._written = [line.strip() for line in text.split("\n")]
        self._indented = without_asides(text, self._is_heading).split("\n")
        self._lines = [line.strip() for line in self._indented]
        self._style = ""  # of the first heading
        self._first_mail: mail.Header | None = None
        self._mail: mail.Header | None = None
        self._openings: set[tuple[str, str]] = set()  # each mail's sender and first words
        self._said: set[str] = set()
        self._rest: Literal["words", "quoted", "footer"] = "words"  # what the remainder of this post is
        self._attributed = False  # so every ">" that follows is a quotation

    def read(self) -> Thread:
        at = 0
        while at < len(self._lines):
            at = self._after_header(at) or self._after_chat(at) or self._after_attribution(at) or self._after_line(at)
        return self._thread

    def _is_heading(self, line: str) -> bool:
        head = head_at([line], 0)
        return bool(head and chats.is_chat(head, self._is_known)) or is_known(self._state, heading_of(line.strip()))

    def _is_known(self, name: str) -> bool:
        return owner_of(self._state, name) is not None

    def _following(self, at: int) -> str:
        return next(filter(None, self._lines[at : at + 4]), "")

    def _begin(self, at: int, heading: Heading, time: float | None = None) -> None:
        self._thread.posts.append(Post(at + 1, heading.name, heading.stamp, [], time))
        self._style = self._style or heading.style
        self._rest, self._attributed = "words", False

    def _quote(self, start: int, end: int) -> int:
        if self._thread.posts:
            self._thread.posts[-1].lines.extend(PostLine(at + 1, "", True) for at in range(start, end))
        return end

    def _after_header(self, at: int) -> int | None:
        if not (header := mail.header_at(self._lines, at)):
            return None
        earlier = range(max(0, at - 3), at)
        above = next((index for index in reversed(earlier) if self._lines[index]), at)
        opening = (_key(header.sender.partition("<")[0]), _key(self._following(header.end)))
        quoted = above < at and self._lines[above][0] in "-B" and bool(mail.attribution_at(self._lines[above:at], 0))
        if self._mail and self._first_mail and not quoted:
            ruled_off = bool(_OUTLOOKS_RULE.fullmatch(self._lines[above]))
            quoted = mail.is_quoted(header, self._mail, self._first_mail, ruled_off=ruled_off)
            quoted |= self._mail.is_reply and not header.time and "to" in header.fields and opening in self._openings
        elif self._thread.posts and "sent" in header.fields:
            quoted = True
        if quoted and self._thread.posts:
            self._rest = "quoted"
            return self._quote(at, header.end)
        self._begin(at, Heading("mail", header.sender, header.stamp))
        self._mail, self._first_mail = header, self._first_mail or header
        self._openings.add(opening)
        return header.end

    def _after_chat(self, at: int) -> int | None:
        """Reads the rest of the file as a chat, if it is one. Below other posts, only an export's stamp shows that."""
        head = head_at(self._indented, at)
        if not head or not chats.is_chat(head, self._is_known) or self._mail:
            return None
        if self._thread.posts and not (head.layout == "time first" and head.is_dated and self._rest == "words"):
            return None
        for message in chats.chat_messages(self._indented, at, head):
            time = next(iter(message.head.seconds(of_the_day=True)), None)
            self._begin(message.start, Heading("chat", message.author, message.head.stamp), time)
            for index, line in message.lines:
                self._take(index, line, is_footer=bool(chats.TRAILER.fullmatch(line)))
        return len(self._lines)

    def _after_attribution(self, at: int) -> int | None:
        if not self._thread.posts:
            return None
        count, line = mail.attribution_at(self._lines, at), self._lines[at]
        run_in = mail.ATTRIBUTION.search(line)
        if run_in and run_in[0] != line.strip("- ") and not line.startswith(">") and self._style != "signed":
            if self._rest == "words" and not mail.FOOTER.fullmatch(own := line[: run_in.start()].strip()):
                self._add(at, own)
            self._rest = "quoted"
            return self._quote(at, at + 1)
        bare = None if count else _CITES.fullmatch(line)
        if (count or bare) and self._following(at + max(count, 1)).startswith(">"):
            self._attributed = True  # the author may answer between the quoted lines
        elif count and (self._style != "signed" or line.startswith("-")):
            self._rest = "quoted"
        elif bare and self._style != "signed" and self._opens_a_forum_quote(at, bare["name"]):
            return self._quote(at, self._end_of_a_forum_quote(at))
        else:
            return None
        return self._quote(at, at + max(count, 1))

    def _opens_a_forum_quote(self, at: int, name: str) -> bool:
        """Copied from a forum's page, a quotation is "Ana wrote:" and a paragraph, at the top of a post or again."""
        named = self._is_known(name)
        opens = not self._thread.posts[-1].lines or "↑" in self._lines[at]
        return named and (opens or _key(self._following(at + 1)) in self._said)

    def _end_of_a_forum_quote(self, at: int) -> int:
        """XenForo marks it. Otherwise it is the paragraph's end."""
        below = list(takewhile(lambda line: not self._is_heading(line), self._lines[at + 1 : at + _QUOTED_LINES]))
        marked = (i + 1 for i, line in enumerate(below) if line.startswith("Click to expand"))
        return at + 1 + next(marked, [*below, ""].index(""))

    def _begins_a_post(self, at: int, heading: Heading) -> bool:
        alike, posts = heading.style == self._style, self._thread.posts
        apart = at == 0 or bool(_RULE.fullmatch(self._lines[at - 1]))
        if self._rest == "quoted" and self._style and not alike:
            return False
        if heading.style == "phpBB":
            return alike or not posts or is_known(self._state, heading)
        if is_known(self._state, heading):
            # A name alone at the foot of a post is a signature, and so makes a post with no lines.
            marked = heading.style not in ("bare", "run-in", "-", "@")
            return marked or alike or not posts or (apart and self._rest == "words" and heading.style != "@")
        if heading.style == "signed":
            return alike or looks_like_a_name(heading.name.partition("<")[0].title())
        return (
            alike
            and heading.style != "bare"
            and (apart or heading.style == "run-in")
            and looks_like_a_name(heading.name)
        )

    def _after_line(self, at: int) -> int:
        line = self._lines[at]
        heading = heading_of(without_style(line) or line)
        if line and not line.startswith(">") and self._begins_a_post(at, heading):
            self._begin(at, heading)
            if heading.rest:
                self._take(at, heading.rest, is_footer=False)
        else:
            self._take(at, line, is_footer=bool(line) and self._is_footer(at))
        return at + 1

    def _take(self, at: int, line: str, *, is_footer: bool) -> None:
        """Adds a line to the open post: as words, as a quotation, or not at all."""
        if is_footer and self._rest == "words":
            self._rest = "footer"
        if self._rest == "footer":
            return
        if self._rest == "quoted" or not line:
            self._quote(at, at + bool(self._written[at]))
        elif not (chats.NOTICE.fullmatch(line) or mail.NOTICE.fullmatch(line)):
            self._add(at, line)

    def _is_footer(self, at: int) -> bool:
        line, posts = self._lines[at], self._thread.posts
        if chats.TRAILER.fullmatch(line) or (self._style == "phpBB" and re.fullmatch("Top|Re: .*", line)):
            return True
        if mail.FOOTER.fullmatch(line):
            return line != "--" or self._style in ("mail", "signed")
        if not (posts and self._mail):
            return False
        name = (self._following(at + 1) if mail.SIGN_OFF.fullmatch(line) else line).lstrip("-–—~ ")
        author = owner_of(self._state, posts[-1].author)
        if name != line.lstrip("-–—~ ") and looks_like_a_name(name) and name[0].isupper():
            return True
        return name.isalpha() and author is not None and owner_of(self._state, name) == author

    def _add(self, at: int, line: str) -> None:
        lines = self._thread.posts[-1].lines if self._thread.posts else self._thread.title
        if unclosed := UNCLOSED.search(line):
            line, self._rest = line[: unclosed.start()], "quoted"
        words = plain_text(line)
        if words.startswith(">") and (self._attributed or _key(words) in self._said):
            self._quote(at, at + 1)
        elif _RULE.fullmatch(words):
            self._quote(at, at + bool(unclosed))
        elif self._mail and lines and self._goes_on(lines[-1], at):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {words}")
        else:
            lines.append(PostLine(at + 1, words))
            self._said.add(_key(words))

    def _goes_on(self, last: PostLine, at: int) -> bool:
        above = self._lines[at - 1]
        own = not last.quoted and not above.startswith(">") and len(last.text) < 10_000
        return own and bool(above) and mail.is_wrapped(above, self._lines[at])
