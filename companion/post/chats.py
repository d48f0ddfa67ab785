"""Chats, exported or copied: whose message each is, and the lines that nobody wrote."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from companion.errors import CompanionError
from companion.transcripts.messages import Head, head_at, is_a_date, messages

# A chat's own notice tells what somebody did, where a message has only the name.
_ACTED = re.compile(r"\S (?:changed|created|added|removed|pinned|deleted|joined|left|started|turned|updated|set)\b")
_SAID = re.compile(r"\**(?:<(?P<nick>[^>]{1,200})>|(?P<name>[^:]{1,200}?)\**(?::\**|$))\s*(?P<words>.*)")
# Everything from here to the next message.
TRAILER = re.compile(
    r"\{(?:Attachments|Reactions|Embed|Stickers|Forwarded Message)\}|Exported [\d,. ]+ message\(s\)|POLL:"
    r"|\[Forwarded from .*\]|Forwarded"
)
NOTICE = re.compile(
    r"<[\w ]{1,30} (?:omitted|ausgeschlossen|omis|omitido)>|(?:image|video|audio|sticker|GIF|document) omitted"
    r"|.{1,200} \(file attached\)|(?:This message was deleted|You deleted this message)\.?|null"
    r"|(?:Pinned a message|Joined the server|Started a thread|Missed (?:voice|video) call)\.?"
    r"|(?:Changed the channel (?:name|icon)|Started a call that lasted|Left the group)\b.*"
    r"|(?:Added|Removed) .{1,80} (?:to|from) the group\."
    r"|Last edited (?:by |: ?).{1,120}|Click to expand\.*"
    r"|(?:[Ll]ive )?[Ll]ocation(?:: https?://\S+| shared)|Waiting for this message.*|-# .*"
)
# What a chat's window shows beside the words, and so comes along when they are copied.
_FURNITURE = re.compile(
    r"\[ ?(?:\S{1,4} )?(?:Photo|Video|GIF|Sticker|File|Album|Audio|Voice message|Poll|Location|In reply to)\b"
    r"[^\]]{0,200}\]"
    r"|Image|Photo|Video|GIF|Sticker|NEW|New(?: messages?)?|More|Reply|Edit|Forward|Add Reaction|Click to react"
    r"|\d+ (?:repl(?:y|ies)|files)\b.{0,60}|Last reply .{1,60}|View thread|replied to a thread:.*"
    r"|Also sent to the channel"
    r"|(?:joined|left|was added to) #\S+.{0,80}|(?:set the channel|renamed the channel) .*|Attachment file type: .*"
    r"|.{1,80} (?:pinned a message to this channel|started a thread:|just joined the server).*|[\d.]+ [KM]B"
    r"|(?:Screen ?[Ss]hot .{1,60}|\S{1,120})\.(?i:png|jpe?g|gif|webp|heic|pdf|mp[34]|mov|txt|docx?)"
)
_REACTIONS = re.compile(r"(?:(?::[\w+-]+:|[^\w\s.,!?'\"]{1,8})+ ?\d{0,3} ?)++")
# WhatsApp on an iPhone puts a direction mark before what it wrote itself. A document's name comes before that.
_FROM_THE_IPHONE = re.compile(
    "^(\u200e?\\[[^\\]\n]{1,50}\\] [^:\n]{1,200}:) (?:\u200e.*|.{1,300}\u200edocument omitted)"
    "|\u200e[\\w ]{1,20} omitted$",
    re.M,
)


class ChatMessage(NamedTuple):
    start: int  # the index of its first line
    author: str  # empty for the chat's own notice
    head: Head
    lines: list[tuple[int, str]]  # each with its index


def is_chat(head: Head, is_known: Callable[[str], bool]) -> bool:
    """Whether a file whose first message has this head is a chat."""
    return head.layout in ("time first", "name first") and (head.sure or is_known(_said(head)[0]))


def chat_messages(lines: Sequence[str], start: int, first: Head) -> Iterator[ChatMessage]:
    """Yields the messages from ``start`` on. Only a head of the form of the ``first`` begins one."""
    for head, at, body in messages(lines, lambda head: head.form == first.form, start):
        if head:
            author, words = _said(head)
            written = [(at, words)] * bool(words) + [(index, lines[index].strip()) for index in body]
            yield ChatMessage(at, author, head, list(_own(written)) if author else [])


def _said(head: Head) -> tuple[str, str]:
    """The author, and any words on the head's line."""
    if head.name:
        return head.name, head.words
    found = _SAID.fullmatch(head.words)
    if not found or _ACTED.search(name := found["nick"] or found["name"]):
        return "", ""
    return name.strip(), found["words"]


def _own(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The lines without times, dates, reactions and the like."""
    reacted = False
    for at, line in lines:
        count = reacted and line.isdecimal()
        reacted = bool(_REACTIONS.fullmatch(line))
        time = (head := head_at([line], 0)) and head.layout == "time"
        if not (count or reacted or time or is_a_date(line) or _FURNITURE.fullmatch(line)):
            yield at, line


class _Author(msgspec.Struct):
    name: str
    nickname: str | None = None


class _Message(msgspec.Struct):
    timestamp: str
    author: _Author
    content: str = ""
    type: str = "Default"


class _Export(msgspec.Struct):
    messages: list[_Message]


def _as_text(exported: Iterable[tuple[str, str, str]]) -> str:
    """A bracket that begins a line is escaped, so that no message can hold another's stamp."""
    escaped = ((stamp, author, re.sub(r"(?m)^\s*\[(?=\d)", r"\\[", content)) for stamp, author, content in exported)
    return "".join(f"[{stamp[:19]}] {author.replace(':', ' ')}\n{content}\n\n" for stamp, author, content in escaped)


def unpacked(text: str) -> str:
    """Discord's JSON or CSV as its plain text, and any other text without the iPhone's notices."""
    head = text[:200].lstrip()
    if re.match(r"(?i)<!doctype html|<html|\{\\rtf", head):
        raise CompanionError("it is a web page or rich text. Export or save the posts as plain text.")
    try:
        if re.match(r'\{\s*"', head):
            written = [m for m in msgspec.json.decode(text, type=_Export).messages if m.type in ("Default", "Reply")]
            return _as_text((m.timestamp, m.author.nickname or m.author.name, m.content) for m in written)
        if re.match(r'"?AuthorID"?,', head):
            rows = csv.DictReader(io.StringIO(text.lstrip()), restval="")
            return _as_text((row["Date"], row["Author"], row["Content"]) for row in rows)
    except (msgspec.DecodeError, RecursionError, csv.Error, KeyError) as error:
        raise CompanionError(f"it is not a whole export of a Discord channel ({error}). Export it again.") from None
    return _FROM_THE_IPHONE.sub(r"\1", text)
