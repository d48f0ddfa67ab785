"""Mail, saved or pasted one after another: its headers, its footers, and where it starts to quote an earlier one."""

import email.utils
import re
from typing import NamedTuple

_FIELDS = {
    "from": "from|von|de|van|da|från",
    "sent": "sent|gesendet|envoyé|enviado(?: el)?|verzonden|inviato|skickat",  # only Outlook and Yahoo write this
    "date": "date|datum|fecha|data",
    "subject": "subject|betreff|objet|asunto|assunto|onderwerp|oggetto|ämne",
    "to": "to|an|à|para|aan|a|till",
    "other": "cc|bcc|reply-to|importance|attachments|message-id|in-reply-to|references",
}
_FIELD = re.compile(rf"\**(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _FIELDS.items())}) ?:\**(?:\s|$)", re.I)
# Copied from Gmail's page or its print view, a header has no field names.
_GMAILS = re.compile(
    r"(?P<from>[^<>:\n]{1,80} <[^<>\s]+@[^<>\s]+>)\s+(?P<date>.{0,30}\d:\d\d.{0,30})\n(?P<to>[Tt]o\b.*)"
)
# Yahoo's plain text runs it together with the reply, the quotation, or both.
ATTRIBUTION = re.compile(r"\bOn (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*,? .{0,40}?\d:\d\d.{0,150}?\swrote:")
_WROTE = re.compile(
    r"(?:On|Le|Am|El|Op|Il|Em|No|Den|Dne|W dniu) .*\b"
    r"(?:wrote|a écrit|schrieb|escribió|schreef|ha scritto|escreveu|skrev|napsal|napisał|pisze)\b.*:"
    r"|.*<\S+@\S+>,? (?:wrote|написал|пишет)\S*:|.*\d{4}.*<\S+@\S+>:"
)
_RULED_OFF = re.compile(
    r"-{2,} ?(?:(?:Original|Forwarded) message|(?:Ursprüngliche|Weitergeleitete) Nachricht"
    r"|Message (?:d'origine|transféré)|Mensaje (?:original|reenviado)) ?-{2,}"
    r"|Begin forwarded message:|Anfang der weitergeleiteten Nachricht:",
    re.I,
)
_REPLY = re.compile(r"(?:\[[^\]]*\] *)?(?:re|fwd?|aw|wg|sv|tr|rv) ?:", re.I)
_LONGEST_LINE = 300
_WRAPPED_AT = range(72, 79)
_UNFINISHED = re.compile(r"\b(?:called|named|the|an?|of|in|to|for|and)$")
FOOTER = re.compile(
    r"--|Sent (?:from|with|via) (?:my \w|Yahoo|Outlook|Mail for|Gmail|AOL|Proton).{0,80}|Get Outlook for .{1,80}"
    r"|You received this message because .*|(?:CONFIDENTIALITY NOTICE|DISCLAIMER)\b.*"
    r"|This (?:e-?mail|message) (?:and any|is confidential|may contain|has been checked).*"
    r"|Yahoo Mail: Search, .{1,40}|.{1,90} reacted (?:via Gmail|to your message:)"
)
NOTICE = re.compile(
    r"\[Quoted text hidden\]|You don['’]t often get email from .*"
    r"|\W*(?i:caution|warning|external(?: email| sender)?)\W+This (?:e-?mail|message) .*"
)
SIGN_OFF = re.compile(r"(?:cheers|(?:many )?thanks|(?:(?:all the )?best|kind|warm)?(?: ?regards| wishes)?)[,.!]?", re.I)


class Header(NamedTuple):
    fields: dict[str, str]
    end: int  # the index of the line after it

    @property
    def sender(self) -> str:
        return re.sub(r"\[mailto:(.*)\]", r"<\1>", self.fields["from"]).strip()[:200]

    @property
    def stamp(self) -> str:
        return " ".join(value for key, value in self.fields.items() if key != "from")

    @property
    def is_reply(self) -> bool:
        return bool(_REPLY.match(self.fields.get("subject", "")))

    @property
    def time(self) -> tuple[int, ...] | None:
        written = re.sub(r"\bat\b", "", self.fields.get("date") or self.fields.get("sent", ""))
        if not (time := email.utils.parsedate(written) or email.utils.parsedate(f"{written} 00:00")):
            return None
        half = re.search(r"(?i)\b([ap])m\b", written)
        return (*time[:3], time[3] % 12 + 12 * (half[1] in "pP") if half else time[3], time[4])


def header_at(lines: list[str], at: int) -> Header | None:
    if copied := _GMAILS.match("\n".join(lines[at : at + 3])):
        return Header(copied.groupdict(), at + copied[0].count("\n") + 1)
    fields: dict[str, str] = {}
    end = at
    for index in range(at, min(at + 30, len(lines))):
        line = lines[index]
        if (field := _FIELD.match(line)) and (field.lastgroup not in fields or field.lastgroup == "other"):
            fields[str(field.lastgroup)], end = line[field.end() :].strip(), index + 1
        elif fields and index == end and re.search(r"@[\w.-]+>?[;,]?$", line) and not field:  # wrapped addresses
            end += 1
        elif line or "from" not in fields:
            break
    whole = fields.get("from") and (len(fields) > 1 or lines[at].lstrip("*").lower().startswith("from"))
    return Header(fields, end) if whole else None


def is_quoted(header: Header, within: Header, first: Header, *, ruled_off: bool) -> bool:
    """Whether a header heads a quotation in the mail ``within``, and not the next mail of the file."""
    if within.is_reply and header.time and within.time and header.time != within.time:
        return header.time < within.time
    return ("sent" in header.fields and "sent" not in first.fields) or (ruled_off and within.is_reply)


def attribution_at(lines: list[str], at: int) -> int:
    """How many lines from here say that a quotation follows, as "On Monday, Ana wrote:" and "Original Message" do."""
    for count in (1, 2, 3):
        window = lines[at : at + count]
        text = " ".join(window).strip("- ") if window[-1].endswith(": ----") else " ".join(window)
        if not all(window) or len(text) > _LONGEST_LINE or text.startswith((">", "_")):
            break
        if not text.endswith((":", "-")) or (count > 1 and not re.search(r"\d", window[0])):
            continue
        dated = re.search(r"[\d@]|day,", text)  # unlike "On the first night she wrote:"
        if _RULED_OFF.fullmatch(text) or (dated and _WROTE.fullmatch(text)):
            return count
    return 0


def is_wrapped(line: str, following: str) -> bool:
    """Whether the mail program, and not the writer, broke the line here."""
    full = len(line) <= _WRAPPED_AT[-1] and len(f"{line} {following.partition(' ')[0]}") >= _WRAPPED_AT[0]
    goes_on = (following[:1].islower() and following != "done") or _UNFINISHED.search(line)
    return bool(full and goes_on and line[-1] not in ".!?:")
