"""A query from the lore browser or ``companion lore``: read as it would be aloud, and answered with cards."""

from typing import Any

from companion.english.wording import name_key
from companion.lore.codex import Codex, codex_of
from companion.lore.query.answers import answered
from companion.lore.query.cards import LONGEST_QUERY, card, era_cards, search, things_of_kind
from companion.nlu import question_in
from companion.requests import Ask
from companion.store.secrets import without_secrets
from companion.store.snapshot import Snapshot

Card = dict[str, Any]


def _is_a_name(codex: Codex, text: str) -> bool:
    return any(name_key(link.name) == name_key(text) for link in codex.names.find(text))


def asked(codex: Codex, snapshot: Snapshot, query: str) -> Ask | None:
    """The question that a query is, unless something is called just that."""
    return None if _is_a_name(codex, query) else question_in(query, snapshot)


def _plain_card(name: str, kind: str, text: str, facts: list[str]) -> Card:
    return {"name": name, "kind": kind, "facts": facts, "passages": [{"title": "", "text": text}] if text else []}


def _era_card(found: Card) -> Card:
    name = f"Era {found['era']}" if found["era"] else found["title"]
    name = name if found["title"] == name else f"{name}: {found['title']}"
    return _plain_card(name, "era", found["text"], found["events"] or ["Nothing yet"])


def subject_cards(codex: Codex, name: str) -> list[Card]:
    """What has that name or nearly, or else whatever is of that kind or holds those words."""
    links, exact = codex.names.find(name), _is_a_name(codex, name)
    if not exact and codex.old_maker(name):
        return []
    near = [card(codex, link.key) for link in links[:10]] if exact or not things_of_kind(codex, name) else []
    return near or search(codex, name)


def answer_cards(codex: Codex, ask: Ask, query: str) -> list[Card]:
    """Answers a question with cards: whole pages if it asks for those, and otherwise the spoken answer."""
    cards: list[Card] = []
    if ask.topic == "era":
        cards = [_era_card(found) for found in era_cards(codex) if ask.era in (None, found["era"])]
    elif ask.topic == "about" and not ask.aspect:
        cards = subject_cards(codex, ask.text)
    return cards or [_plain_card(query, "answer", answered(codex, ask, most=len(codex.things)), [])]


def browse(snapshot: Snapshot, query: str, *, gm: bool = False) -> dict[str, Any]:
    """Results for the query, and the timeline of eras. Era 0, if there is one, is an old world's past."""
    codex, query = codex_of(snapshot, gm=gm), query[:LONGEST_QUERY]
    if not (ask := asked(codex, snapshot if gm else without_secrets(snapshot), query)):
        return {"results": search(codex, query), "eras": era_cards(codex)}
    pages = subject_cards(codex, ask.text) if ask.aspect and ask.text else []
    return {"results": answer_cards(codex, ask, query) + pages, "eras": era_cards(codex)}
