"""Reading a file of posts: who wrote which lines, as a forum, a chat or a mail program heads them."""

import re
from typing import Literal, NamedTuple

from rapidfuzz import fuzz, process

from companion.rules.state import State
from companion.rules.wording import name_key

Author = int | Literal["gm"]
_GM = ("GM", "DM", "game master", "dungeon master", "narrator", "referee", "table")
_NEAR = 80  # of 100
_LONGEST_HEADING = 200

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b"
_DAY = r"(?:today|yesterday|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)(?= at \d|,? \d|\W*$)"
_TIME = rf"(?:\d+[-/.:]\d|\d+(?:st|nd|rd|th)? {_MONTH}|{_MONTH}\.? \d|{_DAY}|(?:week|turn) \d+\W*$)"
_STAMPED = re.compile(rf"(?P<name>.+?)(?:\s*[,(\[]\s*|\s+[-–—·|@]\s*|\s+(?:on|at)\s+|\t)(?P<stamp>{_TIME}.*)", re.I)
_STAMP_FIRST = re.compile(r"\[(?P<stamp>\d[^\]]*)\]\s*(?P<rest>.+)")
_FRAMED = re.compile(r"(?P<frame>[-=*_#~\[<@–—]+)[-=*_#~\s]*(?P<name>.*?[^-=*_#~\]>–—\s])[-=*_#~\]>–—\s]*")
_SIGNED = re.compile(
    r"(?:from|author|post(?:ed)? by)\s*:\s*(.+)|(?:on .*(?:,|\d|[ap]m) )?(.+?) (?:wrote|posted)\s*:", re.I
)
_RUN_IN = re.compile(r"[*_\[<]{0,4}(?P<name>[^:*\]>]{1,120}?)[*_]{0,3}[:\]>][*_:]{0,4}\s+(?P<rest>.+)")
_TWO_NAMES = re.compile(r"([^(<]+?)\s*(?:[(<]|\s/\s|\bas\s)(?:as\s)?\s*([^()<>]+[)>]|\S+)")
_MAIL_FIELD = re.compile(r"(date|sent|subject|to|cc|reply-to):", re.I)
_RULE = re.compile(r"[-=*_~#—\s]*")
_NO_NAME = re.compile(r"\b(?:myths?|story|notes?|commands?|goals?|ooc|ps|week|turn|era|posts?)\b|[.!?]$", re.I)


class PostLine(NamedTuple):
    number: int
    text: str


class Post(NamedTuple):
    number: int  # of its heading
    author: str
    stamp: str  # the date and subject, where it has them
    lines: list[PostLine]


class Thread(NamedTuple):
    title: list[PostLine]  # what comes before the first post
    posts: list[Post]


class _Heading(NamedTuple):
    style: str
    name: str
    stamp: str = ""
    rest: str = ""


def author_of(state: State, name: str, *, near: bool = True) -> Author | None:
    """A god, a player or the GM. "Ana (Vael)" and "Ana <ana@example.org>" are known by either part."""
    known: dict[str, Author] = {name_key(title): "gm" for title in _GM}
    known |= {name_key(alias): god.id for god in state.gods for alias in (*god.former_names, god.player) if alias}
    known |= {name_key(god.name): god.id for god in state.gods}
    both = _TWO_NAMES.fullmatch(name)
    parts = [name_key(part.strip(")> ")) for part in (name, *(both.groups() if both else ()))]
    gods = {name_key(god.name) for god in state.gods}
    if exact := sorted((part for part in parts if part in known), key=lambda part: part not in gods):
        return known[exact[0]]
    alike = [key for key in known if near and abs(len(key) - len(parts[0])) <= 1]
    found = process.extract(parts[0], alike, scorer=fuzz.ratio, score_cutoff=_NEAR)
    return known[found[0][0]] if len({known[key] for key, _, _ in found}) == 1 else None


def _heading(text: str) -> _Heading:
    """How this line would read if it were a heading."""
    style, stamp = "bare", ""
    if found := _STAMP_FIRST.fullmatch(text):
        style, stamp, text = "stamped", found["stamp"], found["rest"]
    if len(text) <= _LONGEST_HEADING:
        framed = _FRAMED.fullmatch(text)
        if framed and not re.search(r"(?:\*\*:?|[\]>]|:)\s+\w", framed["name"].partition(",")[0]):
            style, text = framed["frame"][0], framed["name"]
        if signed := _SIGNED.fullmatch(framed["name"] if framed else text):
            return _Heading("signed", (signed[1] or signed[2]).strip('" '), stamp)
        if (found := _STAMPED.fullmatch(text)) and ":" not in found["name"]:
            return _Heading("stamped" if style == "bare" else style, found["name"].strip("*_ "), found["stamp"])
        if text.endswith(":") and ":" not in text[:-1]:
            return _Heading(":" if style == "bare" else style, text.strip(":*_ "), stamp)
    if found := _RUN_IN.fullmatch(text):
        return _Heading("run-in", found["name"], stamp, found["rest"])
    return _Heading(style, text, stamp)


def _is_known(state: State, heading: _Heading) -> bool:
    """A name with nothing to mark it as a heading must be spelt exactly, and be no cry of "Xochi!"."""
    name = heading.name
    if len(name) > _LONGEST_HEADING or (heading.style == "bare" and name.endswith((".", "!", "?", ","))):
        return False
    return author_of(state, name, near=heading.style != "bare") is not None


def _looks_like_a_name(name: str) -> bool:
    words = name.split()
    return 0 < len(words) <= 3 and not _NO_NAME.search(name) and not any(word[0].islower() for word in words[1:])


def read_thread(text: str, state: State) -> Thread:
    """A stranger's post is kept apart, so that its lines are never played as the previous author's."""
    lines = [line.strip() for line in text.split("\n")]
    headings = [_heading(line) for line in lines]
    known = [_is_known(state, heading) for heading in headings]
    first = next((heading.style for heading, is_known in zip(headings, known, strict=True) if is_known), "")
    thread, signed_off = Thread([], []), False
    for index, (line, heading) in enumerate(zip(lines, headings, strict=True)):
        apart = index == 0 or bool(_RULE.fullmatch(lines[index - 1]))
        if known[index]:
            begins = heading.style not in ("bare", "run-in", "-") or heading.style == first or not thread.posts
            # A name alone at the foot of a post is a signature, and so makes a post with no lines.
            begins = begins or apart
        else:
            alike = heading.style == first != "bare" and (apart or first == "run-in") and bool(thread.posts)
            begins = heading.style == "signed" or (alike and _looks_like_a_name(heading.name))
        post = thread.posts[-1] if thread.posts else None
        if post and line.endswith("wrote:") and "".join(lines[index + 1 : index + 3]).startswith(">"):
            continue  # it heads a quotation within this post
        if post and not post.lines and _MAIL_FIELD.match(line):
            thread.posts[-1] = post._replace(stamp=f"{post.stamp} {line}")
        elif begins:
            rest = [PostLine(index + 1, heading.rest)] if heading.rest else []
            thread.posts.append(Post(index + 1, heading.name, heading.stamp, rest))
            signed_off = False
        elif line == "--" and first == "signed":  # a mail signature follows
            signed_off = True
        elif not (signed_off or _RULE.fullmatch(line)):
            (post.lines if post else thread.title).append(PostLine(index + 1, line))
    return thread
