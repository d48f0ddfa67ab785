"""``companion lore``: the same questions as at the table, answered in full."""

import re
import textwrap
from typing import Any

from companion.files import printable
from companion.lore import answers
from companion.lore.browse import LONGEST_QUERY, card, era_cards, search, things_of_kind
from companion.lore.codex import Codex
from companion.rules.wording import listed, name_key

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: n for words in (_ORDINALS, _CARDINALS) for n, word in enumerate(words.split(), start=1)}

_ABOUT = re.compile(
    r"(?:what do (?:we|you|i) know (?:about|of)|tell (?:me|us) (?:about|of)"
    r"|(?:who|what|where) (?:is|are|was|were)|who (?:made|created)|about) (.+)"
)
_MADE = re.compile(
    r"(?:what (?:did|has) )(.+) (?:make|made|created?|buil[dt]|buy|bought)|(?:things )?made by (.+)|what (.+) made"
)
_ERA = re.compile(
    r"(?:what happened (?:in|during) |(?:read )?(?:the )?chronicle (?:of|for) )?"
    r"(?:the )?(?:era (\w+)|(\w+) era|(past))"
)
_PROPHECIES = re.compile(r"(?:(?:which|what)(?: are the)? )?(?:open )?prophecies(?: are (?:still )?open)?")
_TIMELINE = ("eras", "timeline", "chronicle", "chronicles", "what happened")


def look_up(codex: Codex, query: str) -> str:
    query = " ".join(printable(query)[:LONGEST_QUERY].split())
    is_name = any(name_key(link.name) == name_key(query) for link in codex.names.find(query))
    return printable((not is_name and _question(codex, query.lower().rstrip("?.! "))) or _subject(codex, query))


def _question(codex: Codex, asked: str) -> str | None:
    if asked in ("", "recap"):
        return _overview(codex)
    if _PROPHECIES.fullmatch(asked):
        return answers.prophecies(codex)
    if found := _MADE.fullmatch(asked):
        return answers.made(codex, found[1] or found[2] or found[3], most=len(codex.things))
    if asked in _TIMELINE:
        return "\n\n".join(map(_era, era_cards(codex)))
    if found := _ERA.fullmatch(asked):
        word, now = found[1] or found[2] or found[3], codex.world.era
        digits = re.fullmatch(r"([0-9]{1,9})(?:st|nd|rd|th)?", word)
        words = _NUMBERS | {"past": 0, "this": now, "current": now, "last": max(1, now - (not codex.world.over))}
        if (era := int(digits[1]) if digits else words.get(word)) is not None:
            return next((_era(x) for x in era_cards(codex) if x["era"] == era), None) or answers.era_told(codex, era)
    found = _ABOUT.fullmatch(asked)
    return found and _subject(codex, found[1])


def _subject(codex: Codex, name: str) -> str:
    links = codex.names.find(name)
    exact = bool(links) and name_key(links[0].name) == name_key(name)
    cards = [card(codex, link.key) for link in links] if exact else []
    if not exact and not codex.old_maker(name):
        near = [] if things_of_kind(codex, name) else [card(codex, link.key) for link in links[:10]]
        cards = near or search(codex, name)
    return "\n\n".join(map(_card, cards)) or answers.about(codex, name)


def _overview(codex: Codex) -> str:
    lines = [answers.recap(codex), "", f"Gods: {listed((god.name for god in codex.gods.values()), most=100)}."]
    if codex.things:
        lines.append(f"Things: {listed((thing.name for thing in codex.tables.things), most=60)}.")
    return "\n".join([*lines, 'Ask for a name, some words, "era 1", "what did NAME make" or "prophecies".'])


def _card(found: dict[str, Any]) -> str:
    lines = [f"{found['name']} ({found['kind']})", *(f"  {fact}" for fact in found["facts"])]
    for passage in found["passages"]:
        lines += ["", f"  {passage['title']}"] if passage["title"] else []
        lines.append(textwrap.indent(passage["text"], "    "))
    return "\n".join(lines)


def _era(found: dict[str, Any]) -> str:
    name = f"Era {found['era']}" if found["era"] else found["title"]
    lines = [name if found["title"] == name else f"{name}: {found['title']}"]
    lines += [textwrap.indent(found["text"], "  "), ""] if found["text"] else []
    return "\n".join([*lines, *(f"  - {event}" for event in found["events"] or ["Nothing yet"])])
