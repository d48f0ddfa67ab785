"""The line that says who wrote a post, as a forum or a person heads it."""

import re
from typing import NamedTuple

from companion.rules.state import State
from companion.session.authors import author_of, owner_of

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
_PHPBB = re.compile(r"(?:(?:Unread )?[Pp]ost ?)?by (?P<name>.{1,60}?) » (?P<stamp>.{1,60})")
_RUN_IN = re.compile(r"[*_\[<]{0,4}(?P<name>[^:*\]>]{1,120}?)[*_]{0,3}[:\]>][*_:]{0,4}\s+(?P<rest>.+)")
_NO_NAME = re.compile(r"\b(?:myths?|story|notes?|commands?|goals?|ooc|ps|week|turn|era|posts?)\b|[.!?]$", re.I)


class Heading(NamedTuple):
    style: str
    name: str
    stamp: str = ""
    rest: str = ""


def heading_of(text: str) -> Heading:
    """How this line would read if it were a heading."""
    if found := _PHPBB.fullmatch(text):
        return Heading("phpBB", found["name"], found["stamp"])
    style, stamp = "bare", ""
    if found := _STAMP_FIRST.fullmatch(text):
        style, stamp, text = "stamped", found["stamp"], found["rest"]
    if len(text) <= _LONGEST_HEADING:
        framed = _FRAMED.fullmatch(text)
        if framed and not re.search(r"(?:\*\*:?|[\]>]|:)\s+\w", framed["name"].partition(",")[0]):
            style, text = framed["frame"][0], framed["name"]
        if signed := _SIGNED.fullmatch(framed["name"] if framed else text):
            return Heading("signed", (signed[1] or signed[2]).strip('" '), stamp)
        if (found := _STAMPED.fullmatch(text)) and ":" not in found["name"]:
            return Heading("stamped" if style == "bare" else style, found["name"].strip("*_ "), found["stamp"])
        if text.endswith(":") and ":" not in text[:-1]:
            return Heading(":" if style == "bare" else style, text.strip(":*_ "), stamp)
    if found := _RUN_IN.fullmatch(text):
        return Heading("run-in", found["name"], stamp, found["rest"])
    return Heading(style, text, stamp)


def is_known(state: State, heading: Heading) -> bool:
    """Whether it names someone at the table. A cry of "Xochi!" does not."""
    name = heading.name
    if len(name) > _LONGEST_HEADING or (heading.style == "bare" and name.endswith((".", "!", "?", ","))):
        return False
    if heading.style in ("signed", "phpBB") or (heading.style == "stamped" and looks_like_a_name(name)):
        return owner_of(state, name) is not None
    return author_of(state, name) is not None


def looks_like_a_name(name: str) -> bool:
    words = name.split()
    return 0 < len(words) <= 3 and not _NO_NAME.search(name) and not any(word[0].islower() for word in words[1:])
