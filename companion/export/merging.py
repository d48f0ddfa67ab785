"""Bringing one note up to date around whatever people have written in it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from companion.export.notes import RELATION_PROPERTIES, Fields, Note
from companion.export.single import checksum

END = "<!-- companion: end. Exporting again updates the part above. Write anywhere: your words are kept. -->"
_BEGIN = re.compile(r"<!-- companion: begin (\w+) (\w+)/(\w+) (\w+) -->")
_END = re.compile(r"<!-- companion: end\b[^>\n]*-->")
_FRONT = re.compile(r"---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"""["']?([\w-]+)["']?\s*:""")
_LISTS = ("aliases", "tags", *RELATION_PROPERTIES)
_OURS = ("name", "type", "kind", "maker", "era", "year", "cost", "standing", "twisted", *_LISTS)


class Found(NamedTuple):
    """An exported note as it is now. ``subject`` is what it is about and a hash of that name."""

    game: str
    subject: str
    front: str
    before: str
    block: str
    after: str
    untouched: bool  # the block is just as it was written


def mark(text: str) -> str:
    """Notes are remembered by hashes, so that words erased from the game are not kept."""
    return checksum(text.strip().encode(errors="replace"))[:10]


def parse(text: str) -> Found | None:
    if not (begin := _BEGIN.search(text)):
        return None
    front, end = _FRONT.match(text, 0, begin.start()), _END.search(text, begin.end())
    block = text[begin.end() : end.start() if end else None]
    before, after = text[front.end() if front else 0 : begin.start()], text[end.end() :] if end else "\n"
    fields = (front[1] or "") if front else ""
    return Found(begin[1], f"{begin[2]}/{begin[3]}", fields, before, block, after, mark(block) == begin[4])


def _dumped(key: str, value: object) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return str(yaml.dump({key: value}, Dumper=dumper, allow_unicode=True, width=10_000))


def _loaded(field: str) -> object:
    """A field's value, or None if it is no YAML."""
    try:
        return next(iter(yaml.load(field, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)).values()))
    except (yaml.YAMLError, AttributeError, ValueError, RecursionError):
        return None


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _value_marks(key: str, value: object) -> Iterator[str]:
    return (mark(f"{key}: {item}") for item in _items(value))


def marks_of(note: Note) -> set[str]:
    """One for each line and each front matter value that the export writes."""
    values = {x for key, value in note.fields.items() for x in _value_marks(key, value)}
    return values | {mark(line) for line in note.body.split("\n") if line}


def _front(fields: Fields, old: str, ours: set[str] | None) -> str:
    """People's own fields and comments stay as typed, their aliases and tags join ours, and their values win."""
    chunks = {key: _dumped(key, value) for key, value in fields.items()}
    if old == "".join(chunks.values()):
        return old
    theirs = []
    for chunk in re.findall(r"[^\n]*\n(?:[ \t-][^\n]*\n|\n)*", old):
        key = found[1] if (found := _FIELD.match(chunk)) else ""
        value = _loaded(chunk) if key in _OURS else None
        if key not in _OURS or (value is None and chunk.strip() != f"{key}:") or (ours is None and key not in fields):
            chunks.pop(key, None)
            theirs.append(chunk)
            continue
        own = _items(fields.get(key))
        marked = zip(_items(value), _value_marks(key, value), strict=True)
        added = [item for item, x in marked if item not in own and x not in (ours or ())]
        if added and key in _LISTS:
            chunks[key] = _dumped(key, own + added)
        elif added and ours is not None:
            chunks[key] = chunk
    return "".join([*chunks.values(), *theirs])


def _written_inside(old: Found, ours: set[str]) -> str:
    if old.untouched:
        return ""
    kept = "\n".join("" if mark(line) in ours else line for line in old.block.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", kept).strip("\n") if kept.strip() else ""


def merged(game: str, subject: str, note: Note, old: Found | None, ours: set[str] | None) -> str:
    """The file's text, or "" if nothing is left of it. ``ours`` marks what the last export wrote, if that is known."""
    old = old or Found(game, subject, "", "", "", "\n", untouched=True)
    front, after = _front(note.fields, old.front, ours), old.after
    if inside := _written_inside(old, ours or marks_of(note)):
        after = f"\n\n{inside}\n{after}"
    if not (note.body or front.strip() or old.before.strip() or after.strip()):
        return ""
    begin = f"<!-- companion: begin {game} {subject} {mark(note.body)} -->"
    return (f"---\n{front}---\n" if front else "") + f"{old.before}{begin}\n\n{note.body}\n\n{END}{after}"
