"""Suggestions from an LLM. The model proposes; the range, the eligibility and the quotation are checked here."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from companion.advisor.llm.client import Llm
from companion.advisor.llm.dialect import Wish
from companion.advisor.llm.faults import LARGER_CONTEXT, LlmError, TooLongError
from companion.advisor.llm.prompts import prompt
from companion.advisor.sentences import opening_words, word_count
from companion.advisor.suggestions.case import Case, Precedent
from companion.config.book import load_book
from companion.rules.decide.awards import GOD_SLAYING
from companion.rules.limits import LONGEST_NAME
from companion.store.entries import Suggestion

_PRECEDENTS = 10
_LONGEST_QUOTE = 60  # words
_MOST_BRACKETS = 200  # places in a reply where JSON is looked for


def llm_suggestions(llm: Llm, case: Case, folder: Path | None) -> tuple[Suggestion, ...]:
    """Returns the model's suggestions that pass the checks. Raises ``LlmError`` if there is none."""
    if kept := checked(proposed(llm, case, folder), case):
        return kept
    raise LlmError("None of the model's suggestions passed the checks")


def proposed(llm: Llm, case: Case, folder: Path | None) -> list[Any]:
    """What the model suggests, unchecked."""
    instructions = prompt("suggestions", folder, awards=_awards(case))
    wish = Wish(temperature=0, schema=_schema(case))
    room = llm.room(instructions, wish)
    facts = next((text for count in (_PRECEDENTS, 3, 0) if len(text := _facts(case, count)) <= room), None)
    if facts is None:
        raise TooLongError("The myth is too long for the model", LARGER_CONTEXT)
    return proposals(llm.ask(instructions, [facts], wish))


def _most(award: str) -> int:
    return GOD_SLAYING - 1 if award == "slaying" else load_book().awards[award].most


def _awards(case: Case) -> str:
    awards = ((name, load_book().awards[name]) for name in case.open_awards)
    return "\n".join(
        f'- "{name}", {award.least} to {_most(name)} points. {award.limits} Guide amounts: '
        + "; ".join(f"{points} for {meaning}" for points, meaning in award.guides.items() if points <= _most(name))
        for name, award in awards
    )


def _schema(case: Case) -> dict[str, Any]:
    text = {"type": "string"}
    keys = {
        "award": {**text, "enum": list(case.open_awards)},
        "points": {"type": "integer"},
        "quote": text,
        "deity": text,
    }
    one = {
        "type": "object",
        "properties": keys,
        "required": ["award", "points", "quote"],
        "additionalProperties": False,
    }
    many = {"type": "array", "items": one, "maxItems": len(case.open_awards)}
    return {
        "type": "object",
        "properties": {"suggestions": many},
        "required": ["suggestions"],
        "additionalProperties": False,
    }


def _facts(case: Case, precedents: int) -> str:
    """As JSON, so that nothing in a myth can pass for an instruction or end its own quotation."""
    myth, chosen = case.myth, sorted(case.precedents, key=lambda p: not p.overruled)[:precedents]
    facts = {
        "earlier_awards": [_precedent(p) for p in chosen],
        "god": myth.teller,
        "portfolio": case.portfolio,
        "bought_this_turn": {"kind": myth.kind, "names": myth.made} if myth.kind else "nothing",
        "beat_this_turn": [name for name, _ in case.beaten],
        "already_paid_for_beating_a_god": case.paid_for_slaying,
        "words_in_myth": word_count(myth.text),
        "myth": myth.text,
    }
    return json.dumps({key: value for key, value in facts.items() if value}, ensure_ascii=False)


def _precedent(precedent: Precedent) -> dict[str, object]:
    told: dict[str, object] = {
        "award": precedent.award,
        "for": precedent.offer.quote if precedent.offer else opening_words(precedent.myth.text, 40),
        "words_in_myth": word_count(precedent.myth.text),
        "gm_gave": "nothing" if precedent.given is None else precedent.given,
    }
    return told | ({"instead_of_suggested": precedent.offer.points} if precedent.offer and precedent.overruled else {})


def proposals(answer: str) -> list[Any]:
    """The list in a reply, whatever chat is around it."""
    for bracket in list(re.finditer(r"[{\[]", answer))[:_MOST_BRACKETS]:
        try:
            found, _ = json.JSONDecoder(strict=False).raw_decode(answer, bracket.start())
        except (ValueError, RecursionError):
            continue
        if isinstance(found, dict):
            found = found.get("suggestions", [found] if "award" in found else None)
        if (
            isinstance(found, list)
            and all(isinstance(each, dict) for each in found[:1])
            and (found or bracket[0] == "{")
        ):
            return found
    raise LlmError("The model's answer held no suggestions", "A larger model keeps to the form better.")


def checked(offered: list[Any], case: Case) -> tuple[Suggestion, ...]:
    """One for each award: the first that passes."""
    kept: dict[str, Suggestion] = {}
    for suggestion in _sound(offered, case):
        kept.setdefault(suggestion.award, suggestion)
    return tuple(kept.values())


def _sound(offered: list[Any], case: Case) -> Iterator[Suggestion]:
    awards = load_book().awards
    names = {alias: name for name in case.open_awards for alias in (name, *awards[name].also)}
    for each in offered:
        if not isinstance(each, dict):
            continue
        award = names.get(" ".join(re.findall(r"[a-z]+", str(each.get("award")).casefold())))
        points = re.fullmatch(r"(\d{1,3})(?:\.0)?", str(each.get("points")).strip())
        quote = own_words(each.get("quote"), case.myth.text)
        if award and points and quote and awards[award].least <= int(points[1]) <= _most(award):
            deity = own_words(each.get("deity"), case.myth.text) if award == "new deity" else ""
            is_name = len(deity) <= LONGEST_NAME and word_count(deity) <= 4
            yield Suggestion(
                award, int(points[1]), opening_words(quote, _LONGEST_QUOTE), "llm", deity if is_name else ""
            )


def own_words(quote: object, myth: str) -> str:
    """The myth's own spelling of a quotation, which may differ in case and punctuation alone. Empty if not there."""
    words = re.findall(r"\w+", quote) if isinstance(quote, str) else []
    if not words or not isinstance(quote, str):
        return ""
    if quote.strip() in myth and (not quote.isascii() or re.search(rf"(?<!\w){re.escape(quote.strip())}(?!\w)", myth)):
        return quote.strip()
    found = re.search(r"(?<!\w)" + r"\W+".join(words) + r"(?!\w)", myth, re.IGNORECASE)
    return found[0] if found else ""
