"""The exports of Discord (by DiscordChatExporter) and WhatsApp: their stamps, and the lines that nobody wrote."""

import csv
import io
import re
from collections.abc import Iterable

import msgspec

from companion.errors import CompanionError

_TIME = r"\d{1,2}[:.]\d\d"
MESSAGE = re.compile(
    rf"(?:\[(?P<bracketed>(?=[^\]]{{0,40}}?{_TIME})\d[^\]]{{0,50}})\]"
    rf"|(?P<dashed>\d{{1,4}}[/.-] ?\d\d?[/.-] ?\d{{1,4}}\b[^:]{{1,12}}?{_TIME}[^-–]{{0,12}}) [-–] )\s*(?P<rest>.*)"
)
# A chat's own notice tells what somebody did, where a message has only the name.
ACTED = re.compile(r"\S (?:changed|created|added|removed|pinned|deleted|joined|left|started|turned|updated|set)\b")
# Everything from here to the next message.
TRAILER = re.compile(
    r"\{(?:Attachments|Reactions|Embed|Stickers|Forwarded Message)\}|Exported [\d,. ]+ message\(s\)|POLL:"
)
NOTICE = re.compile(
    r"<[\w ]{1,30} (?:omitted|ausgeschlossen|omis|omitido)>|(?:image|video|audio|sticker|GIF|document) omitted"
    r"|.{1,200} \(file attached\)|(?:This message was deleted|You deleted this message)\.?|null"
    r"|(?:Pinned a message|Joined the server|Started a thread|Missed (?:voice|video) call)\.?"
    r"|(?:Changed the channel (?:name|icon)|Started a call that lasted|Left the group)\b.*"
    r"|(?:Added|Removed) .{1,80} (?:to|from) the group\."
    r"|Last edited (?:by |: ?).{1,120}|Click to expand\.*"
    r"|(?:[Ll]ive )?[Ll]ocation(?:: https?://\S+| shared)|Waiting for this message.*|-# .*"
    rf"|OP|Image|\[{_TIME}(?: ?[AP]M)?\]|(?:— )?(?:(?:Today|Yesterday) at|[\d/.]{{6,10}},?) {_TIME}(?: ?[AP]M)?"
)
# WhatsApp on an iPhone puts a direction mark before what it wrote itself. A document's name comes before that.
_FROM_THE_IPHONE = re.compile(
    "^(\u200e?\\[[^\\]\n]{1,50}\\] [^:\n]{1,200}:) (?:\u200e.*|.{1,300}\u200edocument omitted)"
    "|\u200e[\\w ]{1,20} omitted$",
    re.M,
)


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


def _as_text(messages: Iterable[tuple[str, str, str]]) -> str:
    return "".join(f"[{stamp[:19]}] {author}\n{content}\n\n" for stamp, author, content in messages)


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
