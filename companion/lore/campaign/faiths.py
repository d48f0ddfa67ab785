"""Each god as a faith that a character could hold."""

import re

from companion.lore.campaign.quotes import Quote, all_quotes, in_quotes, linked
from companion.lore.campaign.sections import Entry, Rows, Section, facts_of, full_sentence
from companion.lore.codex import Codex, keys
from companion.lore.peoples import ties_of
from companion.lore.wording.lines import Key, Line, Link, joined, plain, shortened
from companion.lore.wording.pages import headline
from companion.rules.pieces import PEOPLES
from companion.store import lore_records as r

_TEACHING = re.compile(r"(?i)\b(?:that['’]s|that is|this is|which is) why\b|\bto this day\b")
_MOST = 6  # in a row of names


def _scripture(codex: Codex, god: r.God) -> list[Line]:
    """Where its myths explain the world, or else how its first begins."""
    own: list[Quote] = [x for x in codex.once(all_quotes) if (x.passage.kind, x.passage.god_id) == ("myth", god.id)]
    teachings = [quote for quote in own if _TEACHING.search(quote.text)]
    return [in_quotes(codex, quote.text) for quote in teachings[:2] or own[:1]]


def _worshippers(codex: Codex, *gods: Key) -> list[Link]:
    return [codex.link(*tie.subject.key) for tie in ties_of(codex, list(gods), "worships", side=1)][:_MOST]


def _saints(codex: Codex, god: r.God) -> list[Line]:
    """The Meddlers that it holds, where a story was told of them, and the deities that it brought forth."""
    held = (codex.link("meddler", x.id) for x in codex.tables.meddlers if x.holder_id == god.id)
    stories = ((link, codex.told.get(link.key)) for link in held)
    saints: list[Line] = [[link, f": {shortened(told[0].text, 160).rstrip('.')}"] for link, told in stories if told]
    born: list[Line] = [[codex.link("deity", x.id)] for x in codex.tables.deities if x.god_id == god.id]
    return saints[:3] + born[:_MOST]


def _adversary(codex: Codex, god: r.God, rolls: list[r.Roll]) -> list[Line]:
    if not (god.shadow or rolls):
        return []
    lost = sum(roll.winner == "shadow" for roll in rolls)
    cult = _worshippers(codex, *keys("thing", *(x.id for x in codex.things.values() if x.name == god.shadow)))
    won = "none" if not lost else "all" if lost == len(rolls) else str(lost)
    line: Line = [codex.shadow(god.id), f", which has won {won} of their struggles" if len(rolls) > 1 else ""]
    return [[*line, ", worshipped by ", *joined(cult)] if cult else line]


def _faith(codex: Codex, god: r.God) -> Entry:
    key: Key = ("god", god.id)
    works = [x for x in codex.works.get(key, ()) if x.standing and x.maker_role == "god"]
    rolls = [x for x in codex.rolled.get(key, ()) if x.settled]
    unmet = [x.god_goal for x in rolls if x.winner == "shadow" and x.god_goal]
    rows: Rows = {
        "Worshipped by": _worshippers(codex, key),
        "Its children": codex.links(x for x in works if x.kind in PEOPLES)[:_MOST],
        "Holy places": codex.links(x for x in works if x.kind in ("landmark", "plane", "underworld"))[:_MOST],
        "Relics": codex.links(x for x in works if x.kind == "artefact")[:_MOST],
        "Commands": [in_quotes(codex, x.text) for x in works if x.kind == "decree" and x.text][:3],
        "Teaches": _scripture(codex, god),
        "Prays for": [in_quotes(codex, goal) for goal in unmet[-2:]],
        "Saints": _saints(codex, god),
        "Adversary": _adversary(codex, god, rolls),
    }
    text = [full_sentence(linked(codex, trait)) for trait in (god.appearance, god.personality) if trait]
    return Entry([codex.link(*key)], plain(headline(codex, key)), text, facts_of(rows))


def faiths(codex: Codex) -> Section:
    """A god of which nothing is known but its name has no faith yet."""
    entries = ((god, _faith(codex, god)) for god in codex.tables.gods)
    return Section("faiths", "Faiths", entries=[x for god, x in entries if x.text or x.facts or god.portfolio])
