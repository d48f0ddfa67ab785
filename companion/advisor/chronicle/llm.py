"""A chronicle from an LLM: drafted from the facts, checked, and drafted once more if a part is cut or missing."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from companion.advisor.chronicle import drafts
from companion.advisor.chronicle.briefing import briefing
from companion.advisor.chronicle.checking import Checker, Verdict
from companion.advisor.chronicle.deeds import Prose, Record
from companion.advisor.chronicle.facts import shown, statement
from companion.advisor.chronicle.plain import Chronicler
from companion.advisor.chronicle.tones import Voice
from companion.advisor.chronicle.wording import Wording
from companion.advisor.llm.client import Llm
from companion.advisor.llm.dialect import Wish
from companion.advisor.llm.faults import LlmError, TooLongError
from companion.advisor.llm.prompts import prompt
from companion.advisor.sentences import opening_words
from companion.store.entries import Chronicle

_DRAFT = Wish(temperature=0.5)
_LONGEST_COMPLAINT = 60  # words


def llm_chronicle(
    llm: Llm, record: Record, untellable: Sequence[str], thread: Sequence[Chronicle], tone: str, folder: Path | None
) -> Prose:
    """Returns the better of at most two drafts, checked. Raises ``LlmError`` if neither tells of this era."""
    instructions = prompt("chronicle", folder, tone=json.dumps(tone or "mythic", ensure_ascii=False))
    checker = Checker(record, untellable, " ".join(f"{earlier.title} {earlier.text}" for earlier in thread))
    first = _draft(llm, instructions, record, thread)
    verdicts = [checker.check(first)]
    if verdicts[0].faults or not _is_usable(verdicts[0]):
        faults = [f"- {opening_words(complaint, _LONGEST_COMPLAINT)}" for complaint in verdicts[0].complaints]
        correction = prompt("correction", folder, faults="\n".join(faults) or "- It is far too short.")
        with suppress(LlmError):  # the first draft may still do
            second = _draft(llm, instructions, record, thread, f"{first.title}\n\n{first.text}".strip(), correction)
            verdicts.insert(0, checker.check(second))
    if not (usable := [verdict for verdict in verdicts if _is_usable(verdict)]):
        raise LlmError("The model's chronicle told too little of the era", "A larger model does better.")
    return _completed(min(usable, key=lambda verdict: verdict.faults), record, tone)


def _is_usable(verdict: Verdict) -> bool:
    return verdict.is_of_the_era and not drafts.is_too_short(verdict.prose)


def _draft(llm: Llm, instructions: str, record: Record, thread: Sequence[Chronicle], *later: str) -> Prose:
    """``later`` is an earlier draft and what was wrong with it."""
    room = llm.room("".join((instructions, *later)), _DRAFT)
    while True:
        facts = briefing(record, thread, room)
        try:
            draft = drafts.read_draft(llm.ask(instructions, [facts, *later], _DRAFT))
            break
        except TooLongError:  # the server's context is smaller than it seemed
            room = len(facts) * 2 // 3
    if drafts.is_refusal(draft):
        raise LlmError("The model declined to answer")
    if drafts.is_echo(draft, f"{instructions} {facts}"):
        raise LlmError("The model only repeated what it was sent")
    return draft


def _completed(verdict: Verdict, record: Record, tone: str) -> Prose:
    """Has the plain chronicler supply a missing title, and a last paragraph for the deeds that were left out."""
    prose = verdict.prose._replace(title=verdict.prose.title or Chronicler(record, tone).title())
    if not verdict.left_out:
        return prose
    wording, voice = Wording(record), Voice(tone, record.world, 0, record.era)
    rest = " ".join(wording.sentence(deed, voice) for deed in verdict.left_out)
    facts = shown([statement(record, deed) for deed in verdict.left_out])
    return prose._replace(text=f"{prose.text}\n\nThis too is told of that era. {rest}", facts=(*prose.facts, facts))
