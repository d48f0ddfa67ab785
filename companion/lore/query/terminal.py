"""``companion lore``: the lore browser's cards as text."""

import textwrap

from companion.english.wording import listed
from companion.files import printable
from companion.lore.codex import Codex
from companion.lore.query.answers import recap
from companion.lore.query.browse import Card, answer_cards, asked
from companion.lore.query.cards import LONGEST_QUERY
from companion.requests import Ask
from companion.store.snapshot import Snapshot


def look_up(codex: Codex, snapshot: Snapshot, query: str) -> str:
    """Returns the answer to a query as text. With no query it gives a recap, and says what can be asked."""
    query = " ".join(printable(query)[:LONGEST_QUERY].split())
    ask = asked(codex, snapshot, query) or Ask("about", text=query)
    if not query or ask.topic == "recap":
        return printable(_overview(codex))
    return printable("\n\n".join(map(_text, answer_cards(codex, ask, query))))


def _overview(codex: Codex) -> str:
    lines = [recap(codex), "", f"Gods: {listed((god.name for god in codex.gods.values()), most=100)}."]
    for label, things in (("Things", codex.tables.things), ("In its history", codex.tables.entries)):
        lines += [f"{label}: {listed((thing.name for thing in things), most=60)}."] if things else []
    return "\n".join(
        [*lines, 'Ask for a name, some words, "era 1", "who rules NAME", "who is at war" or "prophecies".']
    )


def _text(card: Card) -> str:
    if card["kind"] == "answer":
        return str(card["passages"][0]["text"])
    is_era = card["kind"] == "era"
    lines = [card["name"] if is_era else f"{card['name']} ({card['kind']})"]
    lines += [f"  - {fact}" if is_era else f"  {fact}" for fact in card["facts"]]
    for passage in card["passages"]:
        lines += ["", f"  {passage['title']}"] if passage["title"] else [""] if is_era else []
        lines.append(textwrap.indent(passage["text"], "    "))
    return "\n".join(lines)
