"""A chronicle from an LLM: drafted from the record, checked, and drafted once more if it fails."""

import json
import textwrap
from collections.abc import Sequence
from pathlib import Path

from companion.advisor import drafts
from companion.advisor.client import Llm
from companion.advisor.dialect import Wish
from companion.advisor.facts import major_events, setting, statement
from companion.advisor.faults import LlmError, TooLongError
from companion.advisor.plain_chronicle import Prose, plain_chronicle
from companion.advisor.prompts import prompt
from companion.advisor.record import Record
from companion.advisor.sentences import opening_words, sentences
from companion.rules.wording import listed
from companion.store.entries import Chronicle

_DRAFT = Wish(temperature=0.7, patience=3)
_PART = Wish(temperature=0, patience=3)
_CORRECTION = 700  # characters kept free for saying what a draft got wrong
_LEAST_ROOM = 500
_MOST_PARTS = 60
_ERAS_RECALLED = 6


def llm_chronicle(llm: Llm, record: Record, thread: Sequence[Chronicle], tone: str, folder: Path | None) -> Prose:
    instructions = prompt("chronicle", folder, tone=json.dumps(tone or "mythic", ensure_ascii=False))
    room = llm.room(instructions, _DRAFT) - _CORRECTION
    while True:
        try:
            return _write(llm, record, thread, instructions, room, folder)
        except TooLongError:  # the server's window is smaller than we were told
            room = min(room, sum(len(statement(deed)) for deed in record.deeds) + 2 * _LEAST_ROOM) // 2
            if room < _LEAST_ROOM:
                raise


def _write(
    llm: Llm, record: Record, thread: Sequence[Chronicle], instructions: str, room: int, folder: Path | None
) -> Prose:
    majors = major_events(record)
    heading = [*setting(record), *_earlier_eras(thread, room // 5)]
    events = [statement(deed) for deed in record.deeds] or ["Nothing was made, and nothing was fought over."]
    # Names are checked against the record itself, so one that a summary invents is caught too.
    known = " ".join([*heading, *events, *(f"{c.title} {c.text}" for c in thread)])
    told = _fitted(llm, events, room - len("\n".join(heading)), folder)
    if told is not events and (names := [major.name for major in majors if major.name]):
        heading.append(f"Be sure to name: {listed(names, most=len(names))}.")
    facts = "\n".join([*heading, "", "What happened, in order:", *(f"- {line}" for line in told)])
    correction = ""
    for _ in range(2):
        draft = drafts.read_draft(llm.ask(instructions, facts + correction, _DRAFT))
        if drafts.is_refusal(draft):
            raise LlmError("The model declined to answer")
        if drafts.is_echo(draft, f"{instructions} {facts}{correction}"):
            raise LlmError("The model only repeated what it was sent")
        strange, missing = drafts.strange_names(draft, known), drafts.left_out(draft, majors)
        if not (strange or missing or drafts.is_too_short(draft)):
            return draft._replace(title=draft.title or plain_chronicle(record).title)
        faults = [f"It used names that are not in the record: {listed(strange)}."] * bool(strange)
        faults += [f"It left out: {'; '.join(opening_words(m, 12) for m in missing[:12])}."] * bool(missing)
        correction = "\n\n" + prompt("correction", folder, faults=" ".join(faults) or "It was far too short.")
    fault = "used names that are not in the record" if strange else "left too much out"
    raise LlmError(f"The model's chronicle {fault}, even at a second try")


def _earlier_eras(thread: Sequence[Chronicle], room: int) -> list[str]:
    """The last few titles, and how the era before this one ended."""
    if not thread:
        return []
    titles = "; ".join(f"era {c.era}, {json.dumps(c.title, ensure_ascii=False)}" for c in thread[-_ERAS_RECALLED:])
    ending = ""
    for sentence in reversed(sentences(" ".join(thread[-1].text.split()))):
        if len(ending) + len(sentence) > room:
            break
        ending = f"{sentence} {ending}".strip()
    closed = [f"The chronicle before this one closed: {json.dumps(ending, ensure_ascii=False)}"] * bool(ending)
    return [f"Earlier chronicles: {titles}.", *closed]


def _fitted(llm: Llm, lines: list[str], room: int, folder: Path | None) -> list[str]:
    """Summarises in parts, and the summaries again, until they fit. Every line is in some part."""
    while (length := sum(len(line) + 3 for line in lines)) > room:
        parts = _parts(lines, room) if room >= _LEAST_ROOM // 2 else []
        if not 0 < len(parts) <= _MOST_PARTS:
            raise LlmError("The era is too long for the model", "COMPANION_LLM_CONTEXT says how much it can take.")
        instructions = prompt("part", folder, words=str(max(40, min(250, room // len(parts) // 8))))
        lines = [" ".join(drafts.read_draft(llm.ask(instructions, part, _PART)).text.split()) for part in parts]
        if sum(len(line) + 3 for line in lines) > max(room, length * 0.8):
            raise LlmError("The model could not shorten so long an era")
    return lines


def _parts(lines: list[str], room: int) -> list[str]:
    parts = [""]
    for line in lines:
        for piece in textwrap.wrap(line, room - 3, subsequent_indent="(continued) ", break_on_hyphens=False):
            if len(parts[-1]) + len(piece) + 3 > room:
                parts.append("")
            parts[-1] += f"- {piece}\n"
    return parts
