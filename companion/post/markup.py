"""Markdown, BBCode and chat markup: what it sets aside, and the words that are left."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt

_ASIDE = "quote|code|s|strike|del|blockquote|pre|img|attach|attachment|media|youtube|video|ooc"
_TAG = re.compile(rf"\[(/?)({_ASIDE})(?:[= :][^\]\n]{{0,300}})?\]|<(/?)(s|strike|del|blockquote|pre|code)>", re.I)
_BACKTICKS = re.compile(r"`{3,}")
_TILDES = re.compile(r"^[ \t]*~{3,4}\w*[ \t]*$", re.M)
_STRUCK = re.compile(
    r"(?<![\w~])(?:~~(?![~\s])(?:[^~\n]|\n(?!\s*\n))++~~|~(?![~\s\d])[^~\n]++(?<=\S)~(?!\w))|(?:[^\n\u0336]\u0336)++"
)
# Words in backticks are an example, unless they are a name.
_CODE = re.compile(r"(?<!called )(?<!named )(?<![`\w])(``?)[^`\s]++ [^`\n]++\1(?!`)")
# In brackets, or else to the end of its line and of any that a mail program wrapped from it.
_OUT_OF_CHARACTER = re.compile(
    r"\(\((?:[^\n]|\n(?![ \t]*\n)){0,2000}?\)\)+|\(\(.*"
    r"|\((?i:ooc)\b[^()\n]*\w[^()\n]*\)|\[(?i:ooc)\b[^\]\n]*\w[^\]\n]*\]"
    r"|(?:(?<!\w)[*_]{0,3}(?i:ooc|out of character)[*_]{0,3} ?[:–—-]|[(\[](?i:ooc)[)\]]|^OOC\b|^//(?= ))"
    r"(?:[*_ ]*(?:\n.+)+|.*(?:(?<=.{60})\n[a-z].{10,})*)",
    re.M,
)
# What is left of a block that nothing closes: it runs to the end of its post.
UNCLOSED = re.compile(r"```|\[(?:quote|code)(?:[= :][^\]]{0,300})?\]|^>>> ", re.I)

_STYLE = "b|i|u|url|email|colou?r|size|font|center|centre|left|right|indent|i?spoiler|list|hr|sub|sup|user|mention|h\\d"
_DROPPED = re.compile(
    rf"\[/?(?:{_STYLE}|\*)(?:[=:][^\]]{{0,300}})?\]|\[/(?:{_ASIDE})\]|\|\|"
    r"|<t:\d+(?::\w)?>|<(?:@[!&]?|#|a?:\w+:)\d+>|(?<!\S):[a-z][\w+-]{1,40}:(?!\S)|(?<!\S)#[^\W\d]\w+|@(?:everyone|here)\b"
    r"|\[(?:image|cid):[^\]]{0,300}\]|<(?:attached:[^>]{0,300}|this message was edited)>|\((?:edited|pinned)\)\s*$",
    re.I,
)
_ADDRESS = re.compile(r"<(?:https?://|mailto:)[^\s<>]++>|\bhttps?://\S++")
_MENTION = r"@\w[\w.]*+(?:#\d{4})?"
# Those that only call for attention. In "I challenge @Ben" the name is part of the sentence.
_CALLS = re.compile(
    rf"^(?:{_MENTION}[,: ]*+)++(?=I\b|$)|(?<=[.!?,])(?: {_MENTION}(?: [A-Z]\w++){{0,2}})++$|(?<=\w) @[GD]M$"
    r"|\b((?:called|named) [^@]{1,200}) @.*"
)


def without_asides(text: str, is_heading: Callable[[str], bool]) -> str:
    """The text without what is quoted in tags, fenced, struck out or out of character. Every line keeps its number."""
    for find in (lambda x: _fences(x, is_heading), _tagged, _inline):
        kept, at = [], 0
        for start, end in sorted(find(text)):
            if end > at:
                kept += [text[at:start], "\n" * text.count("\n", max(at, start), end)]
                at = end
        text = "".join([*kept, text[at:]])
    return text


def _fences(text: str, is_heading: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    for fence in (_BACKTICKS, _TILDES):
        marks, at = list(fence.finditer(text)), 0
        while at + 1 < len(marks):
            inside = text[marks[at].end() : marks[at + 1].start()].strip().split("\n")
            unclosed = (len(marks) - at) % 2 and any(map(is_heading, inside))
            if unclosed or (fence is _TILDES and is_heading(inside[0])):  # tildes also rule off posts
                at += 1
            else:
                yield marks[at].start(), marks[at + 1].end()
                at += 2


def _tagged(text: str) -> Iterator[tuple[int, int]]:
    opened: dict[str, list[int]] = {}
    for tag in _TAG.finditer(text):
        starts = opened.setdefault((tag[2] or tag[4]).lower(), [])
        if not (tag[1] or tag[3]):
            starts.append(tag.start())
        elif starts:
            yield starts.pop(), tag.end()


def _inline(text: str) -> Iterator[tuple[int, int]]:
    return (found.span() for pattern in (_STRUCK, _CODE, _OUT_OF_CHARACTER) for found in pattern.finditer(text))


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("zero").enable(["emphasis", "backticks", "escape", "link", "image"])


def without_style(line: str) -> str:
    return _DROPPED.sub("", line).strip()


def plain_text(line: str) -> str:
    """A line without its emphasis, links, tags and mentions."""
    tokens = _markdown().parseInline(without_style(line))[0].children or ()
    text = "".join(token.content for token in tokens if token.type in ("text", "code_inline"))
    text = _CALLS.sub(lambda call: call[1] or "", " ".join(_ADDRESS.sub("", text).split()))
    return re.sub(r"(?<!\w)@(\w+)(?:#\d{4})?", r"\1", text).strip()


def without_emoji(command: str) -> str:
    """They may stand in a myth, but in no name."""
    pictures = ("So", "Sk", "Me")
    kept = "".join(c for c in command if c < "\u2190" or (unicodedata.category(c) not in pictures and c != "\ufe0f"))
    return " ".join(re.sub(r"(?<!\w)\u200d|(?<!\S)[:;]-?[()DP](?!\S)", "", kept).split())
