"""A line is words with links among them, so that one wording serves speech, the screen, the notes and the book."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

What = Literal["god", "deity", "meddler", "thing", "era"]
Key: TypeAlias = tuple[What, int]


class Link(NamedTuple):
    what: What
    id: int
    name: str

    @property
    def key(self) -> Key:
        return self.what, self.id


Line: TypeAlias = list[str | Link]


def era_link(era: int, name: str = "") -> Link:
    """Returns a link to an era. Era 0 is the past of a game that began in an old world."""
    return Link("era", era, name or (f"Era {era}" if era else "the Past"))


def plain(line: Iterable[str | Link]) -> str:
    return "".join(part if isinstance(part, str) else part.name for part in line)


def joined(items: Iterable[Line | Link], last: str = " and ") -> Line:
    lines = [[item] if isinstance(item, Link) else item for item in items]
    line: Line = []
    for index, item in enumerate(lines):
        if index:
            line.append(last if index == len(lines) - 1 else ", ")
        line += item
    return line


def stopped(text: str) -> str:
    return text if text.rstrip("\"”')").endswith((".", "!", "?", "…", "。")) else f"{text}."


def quoted(text: str) -> str:
    return f"“{text.removesuffix('.')}”"


def shortened(text: str, most: int) -> str:
    """Returns text as one line of about ``most`` characters or fewer, cut at a sentence's end if one is near."""
    text = " ".join(text[: most * 2].split())
    if len(text) <= most:
        return text
    sentence = max(text.rfind(f"{stop} ", 0, most) for stop in ".!?")
    return text[: sentence + 1] if sentence > most // 2 else text[:most].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def dated(era: int, year: int) -> Line:
    return [era_link(era), f", year {year:,}" if year else ""]


def listing(items: Iterable[Line], *, apart: bool = False) -> Line:
    """Joins items as a list, with semicolons if ``apart`` is set or any item has punctuation of its own."""
    lines = list(items)
    if apart or any(mark in plain(line) for line in lines for mark in ",:"):
        return [part for line in lines for part in ("; ", *line)][1:]
    return joined(lines)
