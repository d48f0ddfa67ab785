"""All that is known of one god, deity, Meddler or thing."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.lore.codex import Codex, Text, grouped
from companion.lore.events import fight_line, kind_of, passage_title, winning_goal
from companion.lore.lines import Key, Line, Link, era_link, joined, quoted
from companion.rules.wording import a, capital, counted
from companion.store import lore_records as r

_LAID_ON = {"curse": "Curses", "empowerment": "Gifts", "inspiration": "Inspirations", "protection": "Protections"}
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


def came_to_pass(codex: Codex, thing: r.Thing) -> list[str]:
    """The winning goals that name a thing, or were rolled over it, other than the one that twisted it."""
    key: Key = ("thing", thing.id)
    rolls = {text.id: text for text in codex.mentions.get(key, ()) if isinstance(text, r.Roll)}
    rolls |= {roll.id: roll for roll in codex.rolled.get(key, ()) if roll.thing_id == thing.id}
    return [
        quoted(goal)
        for _, roll in sorted(rolls.items())
        if roll.settled and not roll.prophecy and roll.id != thing.twisted_by and (goal := winning_goal(roll))
        if roll.thing_id == thing.id or any(link.key == key for link in codex.names.named_in(goal))
    ]


def _thing_facts(codex: Codex, thing: r.Thing) -> Iterator[Fact]:
    if words := own_words(codex, thing):
        label = "Foretells" if thing.foretold_by is not None else "Of old" if thing.era == 0 else "Decree"
        yield Fact(label, [words])
    if thing.fate and thing.fate_era:
        yield Fact("Fate", [f"{thing.fate} (", *when(codex, thing.fate_era, thing.fate_turn or 0), ")"])
    elif not thing.standing or thing.defeated:
        yield Fact("Fate", ["beaten, and its fate is not yet said" if thing.defeated else "fallen"])
    if thing.twisted:
        yield Fact("Twisted", twist(codex, thing))
    if goals := came_to_pass(codex, thing):
        yield Fact("Came to pass", ["; ".join(goals)])
    for award in codex.flaws.get(thing.id, ()):
        maker = codex.link("god", award.god_id)
        yield Fact("Flawed", [maker, f" earned {counted(award.points, 'point')} for a flaw in turn {award.turn}"])
    if thing.target_id not in (None, thing.place_id):
        yield Fact(_TARGET.get(thing.kind or "", "Laid on"), [codex.link("thing", thing.target_id or 0)])
    if thing.bearer_id is not None:
        yield Fact("Carried by", [codex.link("thing", thing.bearer_id)])
    if thing.foretold_by in codex.rolls and (prophet := codex.rolls[thing.foretold_by or 0].prophet_id) is not None:
        yield Fact("Prophet", [codex.link("meddler", prophet)])

    def relation(other: r.Thing) -> list[str]:
        if other.bearer_id == thing.id:
            return ["Carries"]
        if other.target_id == thing.id and other.kind in _LAID_ON:
            return [_LAID_ON[other.kind]]
        return ["Holds" if other.place_id == thing.id else "Gave rise to" if other.kind in _TARGET else "Touched by"]

    for label, others in grouped(codex.bearing_on.get(thing.id, ()), relation).items():
        yield Fact(label, joined(_with_state(other) for other in others))


def _with_state(thing: r.Thing) -> Line:
    gone = "" if thing.standing or thing.kind == "miracle" else f" ({thing.fate or 'fallen'})"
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
        if made := [_with_state(thing) for thing in works if thing.maker_role == role]:
            yield Fact(label, joined(made))
    if born := [codex.link("deity", x.id) for x in codex.tables.deities if x.god_id == god.id]:
        yield Fact("Brought forth", joined(born))
    if held := [codex.link("meddler", x.id) for x in codex.tables.meddlers if x.holder_id == god.id]:
        yield Fact("Meddlers", joined(held))


def headline(codex: Codex, key: Key) -> Line:
    match subject := codex.subjects[key]:
        case r.God():
            return [f"god of {subject.portfolio}" if subject.portfolio else "a god"]
        case r.Deity():
            god = codex.link("god", subject.god_id)
            return ["a deity brought forth by ", god, " in ", *when(codex, subject.era, subject.turn)]
        case r.Meddler() if subject.prophet_of is not None:
            return ["a Meddler, the Prophet of ", codex.link("thing", subject.prophet_of)]
        case r.Meddler():
            holder = subject.holder_id
            return ["a Meddler"] if holder is None else ["a Meddler held by ", codex.link("god", holder)]
    assert isinstance(subject, r.Thing)
    line: Line = [a(kind_of(subject))]
    if subject.place_id is not None:
        line += [" in ", codex.link("thing", subject.place_id), ","]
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
        facts = [Fact("Made", joined(map(_with_state, works)))]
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


class Threads(NamedTuple):
    """What the game leaves open."""

    prophecies: list[r.Thing]
    monsters: list[r.Thing]
    twisted: list[r.Thing]
    curses: list[r.Thing]


def threads(codex: Codex) -> Threads:
    standing = [thing for thing in codex.tables.things if thing.standing]
    by_kind = grouped(standing, lambda thing: [thing.kind])
    twisted = [thing for thing in standing if thing.twisted]
    return Threads(by_kind.get("prophecy", []), by_kind.get("monster", []), twisted, by_kind.get("curse", []))
