"""What a model is told of an era: every fact if they fit its context, and else the best of them, word for word."""

import json
from collections.abc import Iterator, Sequence

from companion.advisor.chronicle.checking import major_deeds
from companion.advisor.chronicle.deeds import Deed, Making, Record, Struggle, Tale
from companion.advisor.chronicle.excerpts import best_passage, passages
from companion.advisor.chronicle.facts import setting, statement
from companion.advisor.llm.faults import LARGER_CONTEXT, TooLongError
from companion.advisor.sentences import sentences, word_count
from companion.store.entries import Chronicle

_ERAS_RECALLED = 6
_ENDING = 400  # characters of the last chronicle
_SHRINKING = 0.85
_LONGEST_TELLING = 300  # words, once the myths are gone


def briefing(record: Record, thread: Sequence[Chronicle], room: int) -> str:
    """Returns the fullest message of at most ``room`` characters. Raises ``TooLongError`` if none is so short."""
    heading = [*_earlier_eras(thread), "The facts, in the order in which they happened:"]
    for facts in _ever_shorter(record):
        numbered = (f"[{n}] {fact}" for n, fact in enumerate([setting(record), *facts], start=1))
        if len(message := "\n".join([*heading, *numbered])) <= room:
            return message
    raise TooLongError("The era is too long for the model", LARGER_CONTEXT)


def _ever_shorter(record: Record) -> Iterator[list[str]]:
    """Gives up bare names and old outcomes first, then the myths' lesser sentences, then the lesser deeds."""
    facts = {deed: statement(record, deed) for deed in (*record.past, *record.deeds)}
    yield list(facts.values()) or ["Nothing was made, and nothing was fought over."]
    facts = {deed: fact for deed, fact in facts.items() if not _is_slight(record, deed)}
    yield list(facts.values())
    tales = [deed for deed in facts if isinstance(deed, Tale) and deed.kind != "telling"]
    tales.sort(
        key=lambda tale: (tale.kind != "myth", -max((record.subjects[id].cost for id in tale.things), default=0))
    )
    words = sum(word_count(tale.text) for tale in tales)
    while words := int(words * _SHRINKING):
        chosen = passages(tales, words)
        shortened: dict[Deed, str] = {t: statement(record, t, chosen[t]) if t in chosen else "" for t in tales}
        yield [fact for fact in (facts | shortened).values() if fact]
    facts = {deed: fact for deed, fact in facts.items() if deed not in tales}
    for telling in [deed for deed in facts if isinstance(deed, Tale)]:
        facts[telling] = statement(record, telling, best_passage(telling, _LONGEST_TELLING))
    majors = major_deeds(record)
    lesser = [deed for deed in facts if deed not in majors and not isinstance(deed, Tale)]
    while True:
        yield list(facts.values())
        if not lesser:
            return
        for deed in lesser[::4]:
            del facts[deed]
        del lesser[::4]


def _is_slight(record: Record, deed: Deed) -> bool:
    if isinstance(deed, Struggle):
        return not deed.prophecy and deed in record.past
    return isinstance(deed, Making) and deed.kind == "entry" and not deed.words


def _earlier_eras(thread: Sequence[Chronicle]) -> list[str]:
    """The last few titles, and how the era before this one ended."""
    if not thread:
        return []
    titles = "; ".join(f"era {c.era}, {json.dumps(c.title, ensure_ascii=False)}" for c in thread[-_ERAS_RECALLED:])
    ending = ""
    for sentence in reversed(sentences(" ".join(thread[-1].text.split()))):
        if len(ending) + len(sentence) > _ENDING:
            break
        ending = f"{sentence} {ending}".strip()
    closed = f"For its voice alone, the last one closed: {json.dumps(ending, ensure_ascii=False)}"
    return [f"Earlier chronicles: {titles}.", *([closed] if ending else [])]
