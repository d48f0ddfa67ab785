"""Reading a model's draft of a chronicle, and checking it against the record."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from companion.advisor.chronicle.deeds import Battle, Coming, Fate, Making, Prose, Record, Struggle
from companion.advisor.sentences import word_count
from companion.english.inflection import stems
from companion.files import printable
from companion.rules.wording import unaccented
from companion.shipped import shipped

_LONGEST_TITLE = 14  # words
_MAJOR_THINGS = 12  # of an era with more, a chronicle may pass over the cheapest
_MAJOR_ROLLS = 12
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
_ENDINGS = ("ing", "ed", "es", "s", "ly", "er", "est", "ness", "less", "ful", "en", "th", "ward", "d", "r", "n")


class Major(NamedTuple):
    """An event that a chronicle must tell: it names the thing, or shares words with the goal."""

    name: str = ""
    goal: str = ""


def read_draft(answer: str) -> Prose:
    """A title line and paragraphs, or the same as JSON. The title is empty if there is none."""
    try:
        found = json.loads(answer, strict=False)
    except (ValueError, RecursionError):
        found = None
    if isinstance(found, dict):
        body = next((found[key] for key in ("text", "chronicle", "paragraphs", "body") if key in found), "")
        text = "\n\n".join(map(_paragraph, body)) if isinstance(body, list) else str(body or "")
        return Prose(" ".join(printable(str(found.get("title") or "")).split()), printable(text).strip())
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
    return Prose(_CITATION.sub("", title), text)


def _paragraph(found: object) -> str:
    if isinstance(found, dict):
        return f"{found.get('text', '')} {found.get('facts') or ''}".strip()
    return str(found)


def cited_paragraphs(text: str) -> Iterator[tuple[str, list[int]]]:
    """Each without its citations, and their numbers. "[2, 4-6]" cites four facts."""
    for paragraph in re.split(r"\n\s*\n", text):
        cited = " ".join(bracketed or bare for bracketed, bare in _CITATION.findall(paragraph))
        runs = re.findall(r"(\d{1,4})(?: ?[–-] ?(\d{1,4}))?", cited)
        numbers = [n for first, last in runs for n in range(int(first), int(last or first) + 1)]
        if prose := re.sub(r"(?<=[.!?”]),+|(?<=[.!?”])\.$", "", _CITATION.sub("", paragraph)).strip():
            yield prose, numbers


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


def _stems(word: str) -> Iterator[str]:
    yield word
    for ending in _ENDINGS:
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 2:
            yield from (stem, f"{stem}e", re.sub(r"i$", "y", stem), re.sub(r"(.)\1$", r"\1", stem))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(unaccented(text)))


@cache
def _everyday() -> tuple[set[str], set[str]]:
    """Words that any myth may write with a capital, and words that may open a sentence."""
    lines = [line for line in shipped("data", "everyday_words.txt").read_text("utf-8").splitlines() if line[:1] != "#"]
    titles, _, common = "\n".join(lines).partition("\n\n")
    return _words(titles), _words(common)


def strange_names(draft: Prose, record: str) -> list[str]:
    """Capitalised words that the record does not hold. A sentence's first word, or a title's, may be any common one."""
    titles, common = _everyday()
    known = titles | {stem for word in _words(record) for stem in _stems(word)}
    common = common | known | {word for word in _WORD.findall(draft.text) if word.islower()}
    strange = []
    for text in (draft.title, draft.text):
        for found in _WORD.finditer(text):
            if not found[0][0].isupper() or len(found[0]) < 2 or re.fullmatch("[IVXL]+", found[0]):
                continue
            before = text[max(0, found.start() - 6) : found.start()]
            opens = text is draft.title or bool(re.search(r"(?:^|[.!?…:;—\n\"“‘(])[\s\"”’')]*$|\s'$", before))
            word = unaccented(found[0])
            forms = {*_stems(word), *_stems(word.removeprefix("un"))}
            if not forms & (common if opens else known) and not (
                opens and _looks_common(word, text, found.end(), draft)
            ):
                strange.append(found[0])
    return list(dict.fromkeys(strange))


def _looks_common(word: str, text: str, end: int, draft: Prose) -> bool:
    """No list holds every word, so a capital that grammar explains is doubted only where a name would stand."""
    if re.search(r"(?:ing|ed|ly|ness|tion|sion|ment|less|ful|ous|ity|ies|ance|ence|ward|ever)$", word):
        return True
    if text is draft.title:
        return bool(re.match(r" (?:of|and|in|over|upon)\b", text[end:]))
    return word.endswith("s") and bool(re.match(r" (?:of|and|were|are|\w+ed|rose|fell|grew|ran)\b", text[end:]))


def major_events(record: Record) -> list[Major]:
    makings = (deed for deed in record.deeds if isinstance(deed, Making) and deed.kind != "entry")
    names = [name for m in sorted(makings, key=lambda m: -m.cost / len(m.things)) for name in m.names][:_MAJOR_THINGS]
    rolls = [deed for deed in record.deeds if isinstance(deed, Struggle)][-_MAJOR_ROLLS:]
    turns = [roll.prophecy or roll.over for roll in rolls if roll.prophecy or roll.twisted or roll.destroyed]
    for deed in record.deeds:
        if isinstance(deed, Coming) or (isinstance(deed, Fate) and deed.falls and deed.kind != "decree"):
            turns.append(deed.name)
        elif isinstance(deed, Battle) and deed.between_gods:
            turns += [*deed.attackers, *deed.defenders]
    named = [Major(name=name) for name in dict.fromkeys(names + turns[-_MAJOR_THINGS:])]
    return named + [Major(goal=roll.goal) for roll in rolls if roll.goal]


def left_out(draft: Prose, majors: Iterable[Major]) -> list[str]:
    """A name must appear whole. A goal may be put in other words, so one of its telling words is enough."""
    text = " ".join(re.findall(r"\w+", unaccented(f"{draft.title} {draft.text}")))
    told = {stem for word in _words(text) for stem in stems(word)}
    slight, missing = _everyday()[0], []
    for major in majors:
        if major.name:
            name = " ".join(re.findall(r"\w+", unaccented(major.name))).removeprefix("the ")
            if not re.search(rf"(?<![a-z]){re.escape(name)}(?:e?s)?(?![a-z])", text):
                missing.append(major.name)
        elif (telling := _words(major.goal) - slight) and not any(told & stems(word) for word in telling):
            missing.append(major.goal)
    return missing
