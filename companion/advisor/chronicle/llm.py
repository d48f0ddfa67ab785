"""A chronicle from an LLM: drafted from numbered facts, checked against them, and drafted once more if it fails."""

import json
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from companion.advisor.chronicle import drafts
from companion.advisor.chronicle.deeds import Prose, Record
from companion.advisor.chronicle.facts import facts_of, names_in, shown
from companion.advisor.chronicle.plain import Chronicler
from companion.advisor.chronicle.support import Checker
from companion.advisor.llm.client import Llm
from companion.advisor.llm.dialect import Wish
from companion.advisor.llm.faults import LlmError, TooLongError
from companion.advisor.llm.prompts import prompt
from companion.advisor.sentences import opening_words, sentences
from companion.rules.wording import listed
from companion.store.entries import Chronicle

UNSUPPORTED = "told of things that did not happen"
_DRAFT = Wish(temperature=0.5, patience=3)
_PART = Wish(temperature=0, patience=3)
_CORRECTION = 900  # characters kept free for saying what a draft got wrong
_LEAST_ROOM = 500
_MOST_PARTS = 60
_ERAS_RECALLED = 6
_NUMBERING = 7  # characters for a line's number


class Numbered(NamedTuple):
    """A line that the model may cite: one fact, or a summary of several."""

    text: str
    facts: tuple[int, ...]


def llm_chronicle(llm: Llm, record: Record, thread: Sequence[Chronicle], tone: str, folder: Path | None) -> Prose:
    instructions = prompt("chronicle", folder, tone=json.dumps(tone or "mythic", ensure_ascii=False))
    room, facts = llm.room(instructions, _DRAFT) - _CORRECTION, facts_of(record)
    while True:
        try:
            return _write(llm, record, facts, thread, instructions, room, folder)
        except TooLongError:  # the server's window is smaller than we were told
            room = min(room, sum(map(len, facts)) + 2 * _LEAST_ROOM) // 2
            if room < _LEAST_ROOM:
                raise


def _write(
    llm: Llm, record: Record, facts: list[str], thread: Sequence[Chronicle], instructions: str, room: int,
    folder: Path | None,
) -> Prose:  # fmt: skip
    heading = _earlier_eras(thread, room // 5)
    whole = [Numbered(fact, (at,)) for at, fact in enumerate(facts)]
    lines = [whole[0], *_fitted(llm, whole[1:], room - len("\n".join([*heading, facts[0]])), folder)]
    if lines != whole and (names := [major.name for major in drafts.major_events(record) if major.name]):
        heading.append(f"Be sure to name: {listed(names, most=len(names))}.")
    message = "\n".join([*heading, "The facts, in order:", *(f"[{n}] {line.text}" for n, line in enumerate(lines, 1))])
    correction = ""
    for _ in range(2):
        draft = drafts.read_draft(llm.ask(instructions, message + correction, _DRAFT))
        if drafts.is_refusal(draft):
            raise LlmError("The model declined to answer")
        if drafts.is_echo(draft, f"{instructions} {message}{correction}"):
            raise LlmError("The model only repeated what it was sent")
        prose, faults = judged(draft, record, facts, lines, " ".join(f"{c.title} {c.text}" for c in thread))
        if not faults:
            return prose._replace(title=draft.title or Chronicler(record).title())
        correction = "\n\n" + prompt("correction", folder, faults=" ".join(faults.values()))
    raise LlmError(f"The model's chronicle {next(iter(faults))}, even at a second try")


def judged(
    draft: Prose, record: Record, facts: list[str], lines: Sequence[Numbered], earlier: str = ""
) -> tuple[Prose, dict[str, str]]:
    """The draft without its citations, and its faults: each as the table is told it, and as the model is.

    Everything is checked against the facts themselves, so what a summary invents is caught too.
    """
    checker = Checker(names_in(record), facts, record.world)
    paragraphs, behind, unsupported, stray = [], [], [], []
    for text, numbers in drafts.cited_paragraphs(draft.text):
        stray += [number for number in numbers if not 1 <= number <= len(lines)]
        cited = {at for number in numbers if 1 <= number <= len(lines) for at in lines[number - 1].facts}
        support = sorted(cited | checker.restated(text)) or [0]
        unsupported += checker.unsupported(text, {0, *support})
        paragraphs.append(text)
        behind.append(shown([facts[at] for at in support]))
    prose = Prose(draft.title, "\n\n".join(paragraphs), tuple(behind))
    strange = drafts.strange_names(prose, " ".join([*facts, earlier]))
    missing = [opening_words(each, 12) for each in drafts.left_out(prose, drafts.major_events(record))[:12]]
    doubted = " ".join(json.dumps(opening_words(each, 25), ensure_ascii=False) for each in unsupported[:3])
    checks = (
        (strange, "used names that are not in the record", f"It used names that are not given: {listed(strange)}."),
        (unsupported, UNSUPPORTED, f"The facts cited do not say this: {doubted}"),
        (stray, "cited facts that do not exist", f"There is no fact {listed(map(str, stray), 'or')}."),
        (missing, "left too much out", f"It left out: {'; '.join(missing)}."),
        (drafts.is_too_short(prose), "was far too short", "It was far too short."),
    )
    return prose, {cause: correction for found, cause, correction in checks if found}


def _earlier_eras(thread: Sequence[Chronicle], room: int) -> list[str]:
    """The last few titles, and how the era before this one ended."""
    if not thread:
        return []
    titles = "; ".join(f"era {c.era}, {json.dumps(c.title, ensure_ascii=False)}" for c in thread[-_ERAS_RECALLED:])
    ending = ""
    for sentence in reversed(sentences(" ".join(thread[-1].text.split()))):
        if len(ending) + len(sentence) > min(room, 400):
            break
        ending = f"{sentence} {ending}".strip()
    closed = f"For its voice alone, the last one closed: {json.dumps(ending, ensure_ascii=False)}"
    return [f"Earlier chronicles: {titles}.", *([closed] if ending else [])]


def _size(lines: Sequence[Numbered]) -> int:
    return sum(len(line.text) + _NUMBERING for line in lines)


def _fitted(llm: Llm, lines: list[Numbered], room: int, folder: Path | None) -> list[Numbered]:
    """Summarises in parts, and the summaries again, until they fit. Every line is in some part."""
    while (length := _size(lines)) > room:
        parts = _parts(lines, room) if room >= _LEAST_ROOM // 2 else []
        if not 0 < len(parts) <= _MOST_PARTS:
            raise LlmError("The era is too long for the model", "COMPANION_LLM_CONTEXT says how much it can take.")
        instructions = prompt("part", folder, words=str(max(40, min(250, room // len(parts) // 8))))
        summaries = (drafts.read_draft(llm.ask(instructions, part.text, _PART)).text for part in parts)
        lines = [Numbered(" ".join(text.split()), part.facts) for text, part in zip(summaries, parts, strict=True)]
        if _size(lines) > max(room, length * 0.8):
            raise LlmError("The model could not shorten so long an era")
    return lines


def _parts(lines: list[Numbered], room: int) -> list[Numbered]:
    parts = [Numbered("", ())]
    for line in lines:
        for piece in textwrap.wrap(line.text, room - 3, subsequent_indent="(continued) ", break_on_hyphens=False):
            if len(parts[-1].text) + len(piece) + 3 > room:
                parts.append(Numbered("", ()))
            parts[-1] = Numbered(f"{parts[-1].text}- {piece}\n", (*parts[-1].facts, *line.facts))
    return parts
