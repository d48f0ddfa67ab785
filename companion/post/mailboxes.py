"""A saved mail (.eml) or a mailbox, as the text that a person would paste."""

import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import contextmanager

from companion.errors import CompanionError

_SEPARATOR = re.compile(r"(?m)^From \S+ .*\d{4}.*\n")


def unpacked(text: str) -> tuple[str, list[str]]:
    """Gives the mails without attachments, and a line for each that cannot be read. Other text is given back."""
    head = text.lstrip().partition("\n\n")[0]
    if not (_SEPARATOR.match(head) or re.search(r"(?im)^(?:content-type|mime-version): ", head)):
        return text, []
    mails, faults = [], []
    for number, source in enumerate(filter(str.strip, _SEPARATOR.split(text.lstrip())), start=1):
        try:
            mails.append(_as_text(source))
        except CompanionError as error:
            faults.append(f"Mail {number} was left out: {error}. Copy its words into a text file, under a name.")
    return "\n".join(mails), faults


def _as_text(source: str) -> str:
    with _reading("its headers are malformed"):
        mail = email.message_from_string(source, policy=email.policy.default)
        subject = mail.get("Subject", "")
    with _reading("its sender is malformed"):
        sender = str(mail["From"] or "")
    if not re.search(r"\w", sender):
        raise CompanionError("it has no sender")
    with _reading("its date is malformed"):
        date = mail["Date"]
    if date is not None and date.datetime is None:
        raise CompanionError("its date is malformed")
    with _reading("its parts are malformed"):
        body = mail.get_body(("plain",))
    if body is None:
        raise CompanionError("it has no plain text")
    with _reading("its character set is unknown"):
        packed = str(body.get("Content-Transfer-Encoding", "")).strip().lower() in ("base64", "quoted-printable")
        words = body.get_content() if packed else body.get_payload()
    headers = {"From": sender, "Date": date, "Subject": subject}
    return "\n".join(
        [*(f"{key}: {' '.join(value.split())}" for key, value in headers.items() if value), "", f"{words}\n"]
    )


@contextmanager
def _reading(fault: str) -> Iterator[None]:
    """On a malformed header the standard library raises whatever comes: IndexError, OverflowError and more."""
    try:
        yield
    except Exception:
        raise CompanionError(fault) from None
