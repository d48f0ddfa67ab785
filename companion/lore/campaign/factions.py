"""The factions and the people to meet: what each wants, and whom it hates."""

import re
from collections.abc import Iterator

from companion.english.tokens import sentences
from companion.lore.campaign.quotes import Quoter, in_quotes, leading, linked, naming
from companion.lore.campaign.sections import Entry, Rows, Section, facts_of, full_sentence
from companion.lore.campaign.start import nearness
from companion.lore.codex import Codex, grouped
from companion.lore.peoples import ENMITY, homes, household, is_place, ties_of
from companion.lore.wording.events import a_sort, came_to_pass, goal_doer
from companion.lore.wording.lines import Key, Line, Link, plain
from companion.lore.wording.pages import with_state
from companion.rules.commands import Side
from companion.store import lore_records as r

_WANTING = re.compile(
    r"(?i)\b(?:wants?|wish(?:es)? to|seeks?|hopes?|longs? (?:to|for)|craves?|covets?|plots?|plans? to|means? to"
    r"|aims? to|dreams? of|sworn to|swore to|swears? to|vow(?:s|ed)?|trying to|tries to|needs?|hunts?|searche?s? for)\b"
)
_OF_THE_GOD = re.compile(r"(?i)\b(?:I|me|my)\b")
_SIDES: tuple[Side, Side] = ("god", "shadow")
_MOST = 16  # of each section; the nearest to the start are kept


def _goals(codex: Codex) -> dict[Key, list[tuple[r.Roll, Side]]]:
    """The goals of settled rolls, by whose deed each was to be."""
    goals = ((roll, side) for roll in codex.rolls.values() if roll.settled and not roll.prophecy for side in _SIDES)
    return grouped(goals, lambda x: [link.key for link in codex.names.named_in(goal_doer(codex, *x), any_case=True)])


def _wants(codex: Codex, thing: r.Thing) -> Iterator[Line]:
    """What its wars are over, what its god wished it to do, and each sentence that tells of a wish of its own."""
    key: Key = ("thing", thing.id)
    for war in ties_of(codex, household(codex, key), "at war with"):
        if war.why.startswith(("over ", "for ")):
            yield linked(codex, war.why.partition(" ")[2])
    for roll, side in codex.once(_goals).get(key, ()):
        deed = (roll.god_goal or "").removeprefix(goal_doer(codex, roll, side)).strip(" .")
        if side == "god" != roll.winner and deed.startswith("to ") and not _OF_THE_GOD.search(deed):
            yield [*linked(codex, deed), f" ({roll.god}'s wish, so far in vain)"]
    yield from (linked(codex, x.strip().rstrip(".")) for x in sentences(thing.description) if _WANTING.search(x))
    for said in (x.strip() for quote in naming(codex, key) for x in sentences(quote.text)):
        if wish := _WANTING.search(said):
            before = [link.key for link in codex.names.named_in(said[: wish.start()], any_case=True)]
            if before[:1] == [key]:
                yield in_quotes(codex, said)


def _live_wants(codex: Codex, thing: r.Thing) -> list[Line]:
    """The latest few, without those that concern what has since fallen."""

    def has_fallen(part: str | Link) -> bool:
        return isinstance(part, Link) and part.what == "thing" and not codex.things[part.id].standing

    return [line for line in _wants(codex, thing) if not any(map(has_fallen, line))][-3:]


def _others(codex: Codex, ties: list[r.Relation], own: list[Key]) -> list[Line]:
    """The far side of each relation, with its reason."""
    far = ((tie, tie.object if tie.subject.key in own else tie.subject) for tie in ties)
    return [[codex.link(*party.key), f", {tie.why}" if tie.why else ""] for tie, party in far]


def _entry(codex: Codex, thing: r.Thing, quoter: Quoter) -> Entry:
    key: Key = ("thing", thing.id)
    own = [x for x in household(codex, key) if x == key or is_place(codex.things[x[1]])]
    leaders = ties_of(codex, [key], "rules", side=1)
    mortals = [codex.things[tie.subject.id] for tie in leaders if tie.subject.what == "thing"]
    side = [*own, *(tie.subject.key for tie in leaders)]
    goals = codex.once(_goals).get(key, [])[-4:]
    past = [x for x in codex.related.get(key, ()) if x.kind in ENMITY and x.until_order is not None]
    wants = _live_wants(codex, thing)
    description = quoter.described(thing)
    wished = " ".join(map(plain, wants))
    rows: Rows = {
        "Wants": wants,
        "Its leader wants": [want for leader in mortals for want in _live_wants(codex, leader)],
        "At war with": _others(codex, ties_of(codex, side, "at war with"), side),
        "Hates": _others(codex, ties_of(codex, side, "hates", side=0), side),
        "Hated by": _others(codex, ties_of(codex, side, "hates", side=1), side),
        "Old enemies": _others(codex, past[-3:], [key]),
        "Friends": _others(codex, ties_of(codex, side, "allied with"), side),
        "Led by": [codex.link(*tie.subject.key) for tie in leaders],
        "Rules": [codex.link(*x) for x in codex.objects(key, "rules")],
        "Of": [codex.link("thing", thing.target_id)] if thing.target_id not in (None, thing.place_id) else [],
        "Found in": [codex.link(*x) for x in (*(tie.object.key for tie in homes(codex, key)), *own[1:5])],
        "Worships": [codex.link(*x) for x in codex.objects(key, "worships")],
        "Carries": [codex.link(*x) for x in codex.objects(key, "carries")],
        "Deeds": [
            [*linked(codex, plain(came_to_pass(codex, roll))), f" (era {roll.era})"]
            for roll, whose in goals
            if whose == roll.winner
        ],
        "Last told": quoter.latest((x for x in leading(codex, key) if x.text.rstrip(".") not in wished), 1),
    }
    text = [full_sentence(description)] if description and plain(description).rstrip(".") not in wished else []
    label = a_sort(thing) + plain(with_state(thing)[1:])
    return Entry([codex.link(*key)], label, text, facts_of(rows))


def _is_active(codex: Codex, thing: r.Thing) -> bool:
    """Whether it takes a side, rules or is named in a goal, which is what makes a name a character."""
    key: Key = ("thing", thing.id)
    return bool(codex.ties(key, *ENMITY, "allied with", "rules") or key in codex.once(_goals))


def _is_faction(codex: Codex, thing: r.Thing) -> bool:
    if thing.kind in ("civilization", "organisation") or thing.entry == "group":
        return True
    if is_place(thing):
        return bool(codex.ties(("thing", thing.id), *ENMITY))
    is_a_people = thing.kind in ("race", None) and not thing.entry
    return is_a_people and bool(codex.ties(("thing", thing.id), *ENMITY, "allied with") or _live_wants(codex, thing))


def _is_to_meet(codex: Codex, thing: r.Thing) -> bool:
    """A hero, or a person who is still in the story: most who were only named in an old myth are long dead."""
    if thing.entry != "person":
        return thing.kind == "hero"
    recent = (codex.year_at(x.passage.order) for x in naming(codex, ("thing", thing.id)))
    return _is_active(codex, thing) or max(recent, default=thing.year) == codex.world.year


def faction_sections(codex: Codex) -> Iterator[Section]:
    near = codex.once(nearness)
    standing = sorted((x for x in codex.things.values() if x.standing), key=lambda x: (-near["thing", x.id], -x.id))
    for key, title, fits in (("factions", "Factions", _is_faction), ("people", "People to meet", _is_to_meet)):
        quoter = Quoter(codex)
        entries = [_entry(codex, thing, quoter) for thing in [x for x in standing if fits(codex, x)][:_MOST]]
        yield Section(key, title, entries=[entry for entry in entries if entry.text or entry.facts])
