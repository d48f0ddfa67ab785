"""Reads a model's answer as a chronicle, whatever its shape, and knows an answer that is none."""

import json
import re

from companion.advisor.chronicle.deeds import Prose
from companion.advisor.sentences import word_count
from companion.english.wording import unaccented
from companion.files import printable

_LONGEST_TITLE = 14  # words
_CITATION = re.compile(
    r"\s*(?:[\[(]\s*(?:(?:facts?|sources?):? *)?\^?#?(\d[\d\s,;#–-]*(?:and \d+)?)[\])]|\bfacts?: *(\d[\d ,–-]*)\.?$)",
    re.IGNORECASE,
)
_FEWEST_WORDS = 12
_RUN, _ECHO = 4, 0.85
_WORD = re.compile(r"[^\W\d_]+")
_REFUSAL = re.compile(
    r"\W*(?:i(?:['’]m| am) (?:sorry|unable|not able)|sorry\b|i (?:can['’]t|cannot|won['’]t) |as an ai)", re.I
)
_PREAMBLE = re.compile(r"(?:sure|certainly|of course|okay|here is|here['’]s)\b.{0,120}[:!]", re.IGNORECASE)


def read_draft(answer: str) -> Prose:
    """Reads a title line and paragraphs, or the same as JSON. The title is empty if there is none."""
    try:
        found = json.loads(answer, strict=False)
    except (ValueError, RecursionError):
        found = None
    if isinstance(found, dict):
        body = next((found[key] for key in ("text", "chronicle", "paragraphs", "body") if key in found), "")
        text = "\n\n".join(map(_paragraph, body)) if isinstance(body, list) else str(body or "")
        return Prose(" ".join(printable(str(found.get("title") or "")).split()), _uncited(printable(text)))
    lines = [line for raw in answer.splitlines() if (line := re.sub(r"^#+\s*|\*+|^[-=_]{3,}$", "", raw.strip()))]
    if len(lines) > 1 and _PREAMBLE.fullmatch(lines[0]):
        del lines[0]
    title = ""
    if len(lines) > 1 and word_count(lines[0]) <= _LONGEST_TITLE and not lines[0].endswith((".", ",")):
        title = re.sub(r"(?i)^title:\s*", "", lines.pop(0)).strip('"“”_ ')
    text = lines[0] if lines else ""
    for line in lines[1:]:  # a line that ends in mid-sentence was only wrapped
        ended = re.search(r"(?:[.!?…:][\"”’']?|\d[\])])$", text) and _CITATION.sub("", line).strip(" .,")
        text += ("\n\n" if ended else " ") + line
    return Prose(_CITATION.sub("", title), _uncited(text))


def _paragraph(found: object) -> str:
    return str(found.get("text", "") if isinstance(found, dict) else found)


def _uncited(text: str) -> str:
    """Models often cite the numbered facts, which nobody wants read aloud."""
    paragraphs = (_CITATION.sub("", paragraph) for paragraph in re.split(r"\n\s*\n", text))
    return "\n\n".join(
        filter(None, (re.sub(r"(?<=[.!?”]),+(?=\s*$)|(?<=[.!?”])\.$", "", p).strip() for p in paragraphs))
    )


def is_refusal(draft: Prose) -> bool:
    return bool(_REFUSAL.match(draft.title or draft.text))


def is_echo(draft: Prose, sent: str) -> bool:
    """Whether nearly all its runs of words are in what the model was sent."""

    def runs(text: str) -> set[tuple[str, ...]]:
        words = _WORD.findall(unaccented(text))
        return set(zip(*(words[start:] for start in range(_RUN)), strict=False))

    own = runs(draft.text)
    return len(own & runs(sent)) > _ECHO * len(own)


def is_too_short(draft: Prose) -> bool:
    return word_count(draft.text) < _FEWEST_WORDS
