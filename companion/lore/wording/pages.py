"""All that is known of one god, deity, Meddler or thing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.english.tokens import sentences
from companion.english.wording import a, capital, counted
from companion.lore.codex import Codex, Text, grouped
from companion.lore.wording.events import (
    a_sort,
    fight_line,
    kind_of,
    outcome,
    outcome_names,
    passage_title,
    winning_goal,
)
from companion.lore.wording.lines import Key, Line, Link, dated, era_link, joined, listing, quoted, shortened
from companion.lore.wording.relations import relation_facts
from companion.store import lore_records as r

_BEARS = {
    "curse": "Curses", "empowerment": "Gifts", "inspiration": "Inspirations", "protection": "Protections",
    "civilization": "Realms", "hero": "Heroes",
}  # fmt: skip
_WORKINGS = ("curse", "empowerment", "inspiration", "protection", "miracle", "prophecy")
_OWN_WORDS = {"prophecy": "Foretells", "decree": "Decree"}
_TELLING_SENTENCE = 40  # characters; a shorter one leans on the sentence before it
_TURNING = re.compile(r"(?i)\b(?:but|yet|alas|however|except|unfortunately|forgot|flaw\w*|mistake)\b")
_TELLER = re.compile(r"(?:\w+,? )?I\b(?! forgot)")  # a sentence about the god, and not about its work
_TARGET = {"civilization": "People", "hero": "People", "protection": "Protects"}


class Fact(NamedTuple):
    label: str
    line: Line


class Telling(NamedTuple):
    title: Line
    text: str


class Page(NamedTuple):
    link: Link
    kind: str
    aliases: tuple[str, ...]
    headline: Line  # what follows the name: "a land made by Okami in Era 1"
    facts: list[Fact]
    tellings: list[Telling]
    rolls: list[r.Roll]
    mentions: list[Text]  # other than the tellings and rolls above


def when(codex: Codex, era: int, turn: int) -> Line:
    return [era_link(era), f", turn {turn}" if codex.has_points and era else ""]


def own_words(codex: Codex, thing: r.Thing) -> str:
    """A decree's words, an old thing's lore, or what a Prophecy foretells."""
    roll = None if thing.foretold_by is None else codex.rolls.get(thing.foretold_by)
    return thing.text or (roll and winning_goal(roll)) or ""


def twist(codex: Codex, thing: r.Thing) -> Line:
    if not (roll := None if thing.twisted_by is None else codex.rolls.get(thing.twisted_by)):
        return ["long ago"]
    shadow = Link("god", roll.god_id, codex.shadow(roll.god_id))
    return [shadow, " had its way", f": {quoted(roll.shadow_goal)}" if roll.shadow_goal else ""]


def outcomes(codex: Codex, thing: r.Thing, *, foretold: bool = False) -> list[r.Roll]:
    """The settled rolls that were over a thing, or whose winning goal names it, except the one that twisted it."""
    key: Key = ("thing", thing.id)
    rolls = {text.id: text for text in codex.mentions.get(key, ()) if isinstance(text, r.Roll)}
    rolls |= {roll.id: roll for roll in codex.rolled.get(key, ()) if roll.thing_id == thing.id}
    return [
        roll
        for _, roll in sorted(rolls.items())
        if roll.settled and bool(roll.prophecy) == foretold and roll.id not in (thing.twisted_by, thing.foretold_by)
        if winning_goal(roll) and (roll.thing_id == thing.id or key in outcome_names(codex, roll))
    ]


def myth_of(codex: Codex, thing: r.Thing) -> list[str]:
    myths = [x for x in codex.told.get(("thing", thing.id), ()) if x.kind in ("myth", "note")]
    return [sentence.strip() for sentence in sentences(myths[0].text)] if myths else []


def effect(codex: Codex, thing: r.Thing) -> str:
    """What a thing is or does. If nothing was said, the end of its myth serves for a curse, gift or wonder."""
    if said := thing.description or (thing.era and own_words(codex, thing)):
        return said
    told = myth_of(codex, thing) if thing.kind in _WORKINGS else []
    return quoted(" ".join(told[-1:] if len("".join(told[-1:])) >= _TELLING_SENTENCE else told[-2:])) if told else ""


def _sentences_naming(codex: Codex) -> dict[Key, list[str]]:
    told = (
        x for passage in codex.passages if passage.kind not in ("bounds", "disputes") for x in sentences(passage.text)
    )
    return grouped(map(str.strip, told), lambda said: [link.key for link in codex.names.named_in(said)])


def spoken_of(codex: Codex, thing: r.Thing) -> list[str]:
    """Returns the first and last sentences that name a thing, if it has no myth or note of its own."""
    said = [] if myth_of(codex, thing) else codex.once(_sentences_naming).get(("thing", thing.id), [])
    return [quoted(shortened(sentence, 300)) for sentence in dict.fromkeys(said[:1] + said[-1:])]


def flaw(codex: Codex, thing: r.Thing) -> str:
    """Returns a thing's flaw: as it was said, as a suggestion quoted it, or from where its myth turns."""
    awards = codex.flaws.get(thing.id, ())
    if thing.flaw or not awards:
        return thing.flaw
    told = myth_of(codex, thing)
    turns = (x for x in reversed(told) if _TURNING.search(x) and not _TELLER.match(x))
    turning = next(turns, told[0] if len(told) == 1 else "")
    quote = awards[-1].quote
    picked = next((x for x in told if quote in x), quote) if quote else turning
    return quoted(picked) if picked else "it has one, which was never told"


def with_effect(codex: Codex, thing: r.Thing) -> Line:
    does = effect(codex, thing)
    return [*with_state(thing), f": {does.rstrip('.')}" if does else ""]


def laid_on(codex: Codex, id: int, *kinds: str) -> list[r.Thing]:
    return [thing for thing in codex.bearing_on.get(id, ()) if thing.kind in kinds]


def _thing_facts(codex: Codex, thing: r.Thing) -> Iterator[Fact]:
    if thing.text and not thing.era:
        yield Fact("Of old", [thing.text])
    if does := effect(codex, thing):
        yield Fact(_OWN_WORDS.get(thing.kind or "", "Effect" if thing.kind in _WORKINGS else "Described"), [does])
    if thing.description and thing.era and (words := own_words(codex, thing)):
        yield Fact("In its own words", [words])
    if flawed := flaw(codex, thing):
        yield Fact("Flaw", [flawed])
    if thing.fate and thing.fate_era:
        yield Fact("Fate", [f"{thing.fate} (", *dated(thing.fate_era, codex.year_at(thing.fate_order or 0)), ")"])
    elif not thing.standing or thing.defeated:
        yield Fact("Fate", ["beaten, and its fate is not yet said" if thing.defeated else "fallen"])
    if thing.twisted:
        yield Fact("Twisted", twist(codex, thing))
    if thing.target_id not in (None, thing.place_id) and thing.kind not in ("landmark", "ecosystem"):
        yield Fact(_TARGET.get(thing.kind or "", "Laid on"), [codex.link("thing", thing.target_id or 0)])
    if thing.foretold_by in codex.rolls and (prophet := codex.rolls[thing.foretold_by or 0].prophet_id) is not None:
        yield Fact("Prophet", [codex.link("meddler", prophet)])
    yield from (Fact(*labelled) for labelled in relation_facts(codex, ("thing", thing.id)))
    by_label = grouped(codex.bearing_on.get(thing.id, ()), lambda x: [_BEARS.get(x.kind or "", "Touched by")])
    for label, others in by_label.items():
        yield Fact(label, listing(with_effect(codex, x) if x.kind in _WORKINGS else with_state(x) for x in others))
    for label, foretold in (("Came to pass", False), ("Foretold of it", True)):
        if rolls := outcomes(codex, thing, foretold=foretold):
            yield Fact(label, ["; ".join(outcome(roll) for roll in rolls)])
    if thing.kind is None and (said := spoken_of(codex, thing)):
        yield Fact("It is told", ["; ".join(said)])


def with_state(thing: r.Thing) -> Line:
    fate = f"fated {thing.fate}" if thing.fate.startswith("to ") else thing.fate or "fallen"
    gone = "" if (thing.standing and not thing.fate) or thing.kind == "miracle" else f" ({fate})"
    return [Link("thing", thing.id, thing.name), gone]


def _god_facts(codex: Codex, god: r.God) -> Iterator[Fact]:
    traits = {"Player": god.player, "Appearance": god.appearance, "Personality": god.personality, "Shadow": god.shadow}
    yield from (Fact(label, [text]) for label, text in traits.items() if text)
    if god.presence == "left":
        yield Fact("Presence", ["has left the table"])
    if codex.has_points:
        extras = [(god.reward, "reward points"), (god.penalty, "penalty")]
        more = "".join(f", {name} {number}" for number, name in extras if number)
        yield Fact("Points", [f"{god.points} left, {god.spent} spent{more}"])
    works = codex.works.get(("god", god.id), [])
    for label, role in (("Made", "god"), ("The Shadow made", "shadow")):
        if made := [with_state(thing) for thing in works if thing.maker_role == role]:
            yield Fact(label, joined(made))
    if born := [codex.link("deity", x.id) for x in codex.tables.deities if x.god_id == god.id]:
        yield Fact("Brought forth", joined(born))
    held = (codex.link("meddler", x.id) for x in codex.tables.meddlers if x.holder_id == god.id)
    if used := [link for link in held if link.key in codex.published]:
        yield Fact("Meddlers", joined(used))


def what_it_is(thing: r.Thing) -> str:
    """Returns what a thing is, adding its kind if the table's word is another: "a sun (heavenly body)"."""
    sort = a_sort(thing)
    return f"{sort} ({thing.kind})" if thing.kind and not sort.lower().endswith(thing.kind) else sort


def headline(codex: Codex, key: Key) -> Line:
    match subject := codex.subjects[key]:
        case r.God():
            return [f"{subject.title} of {subject.portfolio}" if subject.portfolio else a(subject.title)]
        case r.Deity():
            god = codex.link("god", subject.god_id)
            return ["a deity brought forth by ", god, " in ", *when(codex, subject.era, subject.turn)]
        case r.Meddler() if subject.prophet_of is not None:
            return ["a Meddler, the Prophet of ", codex.link("thing", subject.prophet_of)]
        case r.Meddler():
            holder = subject.holder_id
            return ["a Meddler"] if holder is None else ["a Meddler held by ", codex.link("god", holder)]
    assert isinstance(subject, r.Thing)
    line: Line = [what_it_is(subject)]
    if subject.maker_role == "history":
        return [*line, ", first heard of in ", *dated(subject.era, subject.year)]
    price = f", for {counted(subject.cost, 'point')}" if subject.cost and subject.era else ""
    return [*line, " made by ", *codex.maker(subject), " in ", *when(codex, subject.era, subject.turn), price]


def page(codex: Codex, key: Key) -> Page:
    subject, kind = codex.subjects[key], "Meddler" if key[0] == "meddler" else str(key[0])
    facts: list[Fact] = []
    if isinstance(subject, r.Thing):
        kind, facts = kind_of(subject), list(_thing_facts(codex, subject))
    elif isinstance(subject, r.God):
        facts = list(_god_facts(codex, subject))
    elif works := codex.works.get(key):
        facts = [Fact("Made", joined(map(with_state, works)))]
    if not isinstance(subject, r.Thing):
        facts += (Fact(*labelled) for labelled in relation_facts(codex, key))
    if fights := codex.fought.get(key):
        told = [part for fight in fights for part in ("; ", *fight_line(codex, fight))]
        facts.append(Fact("Fights", told[1:]))
    if subject.aliases:
        facts.append(Fact("Once called", [", ".join(subject.aliases)]))
    legends, passages, rolls = codex.legends.get(key, []), codex.told.get(key, []), codex.rolled.get(key, [])
    tellings = [Telling([era_link(0, legend.title)], legend.text) for legend in legends]
    tellings += [Telling(passage_title(codex, passage), passage.text) for passage in passages]
    shown = {id(text) for text in (subject, *legends, *passages, *rolls)}
    mentions = [text for text in codex.mentions.get(key, ()) if id(text) not in shown]
    return Page(codex.link(*key), kind, subject.aliases, headline(codex, key), facts, tellings, rolls, mentions)


def sentence(line: Line) -> Line:
    """The line with a capital at its start."""
    first = line[0]
    return [capital(first) if isinstance(first, str) else first._replace(name=capital(first.name)), *line[1:]]
