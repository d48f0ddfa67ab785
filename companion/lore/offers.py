"""The facts that recent stories tell and the lore lacks. They are offered, and never added unasked.

A story is a myth, a note, a Meddler's story, an era's telling, or the winning goal of a settled roll.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from companion.english.inflection import is_small, stems
from companion.english.wording import a, capital, counted, is_plural, listed, name_key
from companion.nlu import facts_of
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.decide.draft import Draft, Halt, rule_on
from companion.rules.history import Mention, NewEntry, Party, relation_words
from companion.rules.secrets import is_hidden
from companion.rules.state import State
from companion.store.secrets import without_secrets
from companion.store.snapshot import Snapshot

Source = tuple[Literal["passage", "roll"], int]

_RECENT_STEPS = 60  # older offers lapse
_MOST_FACTS = 30  # from one story
# Words by which the table may pick a sort of fact, beside those in its text.
_TOPICS = {
    "at war with": "war fight feud conflict", "allied with": "alliance treaty friendship", "founded": "founding",
    "rules": "rule ruler reign king queen throne crowning", "lives in": "move home migration settling",
    "worships": "worship religion faith", "split from": "split schism", "hates": "hatred grudge",
    c.Fall: "death die kill killing murder fall destruction fate", c.DecideFate: "death kill fall fate",
    c.Rise: "return rise resurrection", c.Enter: "name", c.PassYears: "year time", c.Unrelate: "end peace",
}  # fmt: skip


class Offered(NamedTuple):
    fact: c.Fact | c.Record
    text: str  # "Brakka rules Grudgehold"


class Offer(NamedTuple):
    what: Literal["passage", "roll"]
    id: int
    title: str  # "Okami's myth"
    facts: tuple[Offered, ...]

    @property
    def closing(self) -> c.DismissNames:
        """The command that ends it."""
        return c.DismissNames(passages=(self.id,)) if self.what == "passage" else c.DismissNames(rolls=(self.id,))


def stories_ended(before: State, events: Sequence[e.Event]) -> list[Source]:
    """Returns the passages that these events close and the rolls that they settle."""
    found: list[Source] = []
    passage = before.open_passage
    for event in events:
        if isinstance(event, e.PassageOpened):
            passage = event.passage
        elif isinstance(event, e.PassageClosed) and passage:
            found.append(("passage", passage.id if passage.replaces is None else passage.replaces))
        elif isinstance(event, e.RollSettled) and before.rolls:
            found.append(("roll", len(before.rolls) - 1))
    return found


def _story(state: State, source: Source) -> tuple[str, str] | None:
    """Its title and words, if it is still open to an offer."""
    what, id = source
    if what == "roll":
        roll = state.rolls[id] if id < len(state.rolls) else None
        happened = roll and roll.settled and roll.offers_facts and not roll.prophecy and roll.winning_goal
        return (f"{state.gods[roll.god].name}'s roll", happened) if roll and happened else None
    passage = state.passages[id]
    if passage.open or not passage.offers_names or passage.kind in c.CONTRACT or is_hidden(state, passage):
        return None
    teller = "" if passage.god is None or passage.kind != "myth" else f"{state.gods[passage.god].name}'s "
    return f"{teller or 'the '}{passage.kind}", passage.text


def offer_from(snapshot: Snapshot, source: Source) -> Offer | None:
    """What one story adds to the game as it stands: only facts that the rules allow and that are not known yet."""
    if not (story := _story(snapshot.state, source)) or not story[1]:
        return None
    state, facts = snapshot.state, []
    for fact in facts_of(story[1], without_secrets(snapshot)):
        # A telling's years are counted already, and a myth's are no part of the calendar.
        if isinstance(fact, c.PassYears) and source[0] == "passage" and state.passages[source[1]].kind != "note":
            continue
        if after := _after(state, fact):
            facts.append(Offered(fact, _worded(snapshot.state, fact)))
            state = after
    return Offer(*source, story[0], tuple(facts[:_MOST_FACTS])) if facts else None


def _recent(snapshot: Snapshot) -> list[Source]:
    sources = [source for step in snapshot.steps[-_RECENT_STEPS:] for source in stories_ended(step.before, step.events)]
    return list(dict.fromkeys(reversed(sources)))


def offers(snapshot: Snapshot) -> Iterator[Offer]:
    """Yields the offers that wait for an answer, the latest first."""
    return filter(None, (offer_from(snapshot, source) for source in _recent(snapshot)))


def latest_offer(snapshot: Snapshot) -> Offer | None:
    """The one that a plain "yes" answers. One from before the last that was answered is for the GM's page alone."""
    state = snapshot.state
    for what, id in _recent(snapshot):
        if not (
            state.passages[id].offers_names
            if what == "passage"
            else all(x.offers_facts for x in state.rolls[id : id + 1])
        ):
            return None
        if offer := offer_from(snapshot, (what, id)):
            return offer
    return None


def _after(state: State, fact: c.Fact | c.Record) -> State | None:
    """The game with this fact in it, unless it is refused or changes nothing."""
    draft = Draft(state)
    try:
        rule_on(fact, draft)
    except Halt:
        return None
    if any(isinstance(event, e.RollSettled) for event in draft.events):
        return None
    new = draft.state

    def fates(of: State) -> list[object]:
        return [of.things[event.thing].fate for event in draft.events if isinstance(event, e.FateMet)]

    said_again = all(isinstance(event, e.Related | e.FateMet | e.Handed) for event in draft.events)
    return None if said_again and new.relations == state.relations and fates(new) == fates(state) else new


def allowed(state: State, chosen: Sequence[Offered]) -> list[c.Fact]:
    """The chosen facts, but for any that needed one which was not chosen."""
    facts: list[c.Fact] = []
    for each in chosen:
        if after := _after(state, each.fact):
            state = after
            facts += each.fact.facts if isinstance(each.fact, c.Record) else (each.fact,)
    return facts


def _stems(text: str) -> set[str]:
    words = (word for word in re.findall(r"\w+", text.casefold()) if not is_small(word))
    return {stem for word in words for stem in (name_key(word), *stems(word))}


def picked(offer: Offer, words: str) -> list[Offered]:
    """The facts that some words of the table's mean: "the war", "Butterwick", "Hask's death". The best fits win."""

    def topics(fact: c.Fact | c.Record) -> str:
        if isinstance(fact, c.Record):
            return " ".join(map(topics, fact.facts))
        kinds = fact.kinds if isinstance(fact, c.Unrelate) else (fact.kind,) if isinstance(fact, c.Relate) else ()
        return " ".join(_TOPICS.get(key, "") for key in (type(fact), *kinds))

    said = [forms for word in words.split() if (forms := _stems(word))]
    held = [_stems(f"{each.text} {topics(each.fact)}") for each in offer.facts]
    scores = [sum(bool(forms & known) for forms in said) for known in held]
    return [each for each, score in zip(offer.facts, scores, strict=True) if score == max(scores) > 0]


def _worded(state: State, fact: c.Fact | c.Record) -> str:
    def names(mentions: Sequence[Mention]) -> str:
        return listed(x.name if isinstance(x, NewEntry) else _name(state, x) for x in mentions)

    def are_many(mentions: Sequence[Mention]) -> bool:
        known = [state.things[x.id].kind for x in mentions if isinstance(x, Party) and x.what == "thing"]
        return len(mentions) > 1 or is_plural(names(mentions), known[0] if known else None)

    match fact:
        case c.Record():
            return listed(_worded(state, each) for each in fact.facts)
        case c.Enter():
            return "; ".join(f"{entry.name} ({a(entry.noun or entry.entry)})" for entry in fact.entries)
        case c.Relate():
            verb = relation_words(fact.kind, plural=are_many(fact.subjects))
            return f"{names(fact.subjects)} {verb} {names(fact.objects)}"
        case c.Unrelate():
            verb = relation_words(fact.kinds[0], plural=are_many([fact.subject]))
            be, _, rest = verb.partition(" ")
            verb = f"{be} no longer {rest}" if be in ("is", "are") else f"no longer {verb}"
            return f"{names([fact.subject])} {verb} {names(fact.objects) or 'anyone'}"
        case c.Fall() | c.DecideFate():
            fallen = fact.things if isinstance(fact, c.Fall) else [Party("thing", id) for id in fact.things]
            by = f" by {names([fact.by])}" if isinstance(fact, c.Fall) and fact.by else ""
            fate = "slain" if by and fact.fate == "died" else fact.fate
            be = (
                ""
                if fate.split()[0] in ("died", "fled", "fell", "collapsed", "sank")
                else "were "
                if are_many(fallen)
                else "was "
            )
            return f"{names(fallen)} {be}{fate}{by}"
        case c.Rise():
            return f"{names(fact.things)} {'are' if are_many(fact.things) else 'is'} back"
        case c.PassYears():
            return f"{counted(fact.years, 'year')} passed"
        case c.ClassEntry():
            return f"{names([Party('thing', fact.thing)])} is {a(fact.noun or fact.entry)}"
    return f"a note: {fact.text}" if isinstance(fact, c.Tell) else f"{names([Party('thing', fact.thing)])}: {fact.text}"


def _name(state: State, party: Party) -> str:
    return state.name_of(party) if party.id < len(state.pieces(party.what)) else "it"


def offer_line(offer: Offer, wake_word: str, most: int = 6) -> str:
    """Words an offer as a reply. A new name is listed only if no other fact tells of it."""
    deeds = [each.text for each in offer.facts if not isinstance(each.fact, c.Enter)]
    names = [
        x.text for x in offer.facts if isinstance(x.fact, c.Enter) and x.fact.entries[0].name not in " ".join(deeds)
    ]
    parts = [capital("; ".join(deeds[:most]))] if deeds else []
    parts += [f"And {len(deeds) - most} more"] if len(deeds) > most else []
    parts += [f"New: {listed(names, most=most)}"] if names else []
    return f'From {offer.title}: {". ".join(parts)}. Shall I add that? Say "{wake_word}, yes".'
