"""Cutting dictated words into sentences and excerpts, always word for word."""

import re

_BREAK = re.compile(r"(?:(?<=[.!?…])|(?<=[.!?…][\"”’']))\s+(?![a-z])|(?<=[.。！？])\s+|(?<=[。！？])")
_LEAD_IN = re.compile(
    r"(?:(?:um+|uh+|er+m?|okay|ok|right|well|so)\b[,.]\s+|(?:um+|uh+|okay)\s+(?:so\s+)?)+", re.IGNORECASE
)
_LONGEST_WORD = 12  # letters to a word, for scripts that have no spaces


def sentences(text: str) -> list[str]:
    return [sentence for part in _BREAK.split(text) if (sentence := part.strip())]


def word_count(text: str) -> int:
    return max(len(text.split()), len(text) // _LONGEST_WORD)


def opening_words(text: str, most: int) -> str:
    """The text's start, ending at a clause's end if one is near."""
    if word_count(text) <= most:
        return text
    kept = re.match(rf"\s*(?:\S+\s*){{1,{most}}}", text)
    start = (kept[0] if kept else text)[: most * _LONGEST_WORD].strip()
    clause = max(start.rfind(mark) for mark in ",;:")
    return start[:clause] if clause > len(start) // 2 else start


def without_lead_in(text: str) -> str:
    lead_in = _LEAD_IN.match(text)
    return text[lead_in.end() :] or text if lead_in else text
