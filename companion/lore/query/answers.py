"""One-line answers to the table's questions about its world."""

from tinydb import where

from companion.english.wording import capital, counted, listed, name_key, plural
from companion.lore.codex import Codex, codex_of
from companion.lore.peoples import ENMITY, homes, peoples
from companion.lore.query.cards import texts_with, things_of_kind
from companion.lore.query.history import history_lines
from companion.lore.wording.events import Happening, kind_of, outcome, roll_line, source, timeline
from companion.lore.wording.lines import Line, Link, listing, plain, quoted, shortened, stopped
from companion.lore.wording.pages import effect, own_words, page
from companion.lore.wording.relations import statements
from companion.requests import Ask, Aspect
from companion.store import lore_records as r
from companion.store.snapshot import Snapshot

_EVENTS_TOLD = 8
_EVENTS_RECAPPED = 2
_STORIES = ("roll", "telling")


def answer(snapshot: Snapshot, ask: Ask) -> str:
    """Answers a question on the topic recap, about, made, era, prophecies or chronicle."""
    return answered(codex_of(snapshot), ask)


def answered(codex: Codex, ask: Ask, most: int = 12) -> str:
    """Answers a question from a codex, in one line that names at most ``most`` of a god's works."""
    name = codex.gods[ask.god].name if ask.god in codex.gods and ask.god is not None else ask.text
    match ask.topic:
        case "about" if ask.aspect == "offers":
            said = "Facts are offered at the table, and on the GM's page."
        case "about" if ask.aspect:
            said = history(codex, ask.aspect, name, past=ask.past)
        case "about":
            said = about(codex, ask.text or name)
        case "made":
            said = made(codex, name, most)
        case "era":
            said = era_told(codex, ask.era)
        case "chronicle":
            said = chronicle(codex, ask.era)
        case "prophecies":
            said = prophecies(codex)
        case _:
            said = recap(codex)
    return " ".join(said.split())


def _said(line: Line, most: int = 240) -> str:
    return stopped(capital(shortened(plain(line), most)))


def _which(links: list[Link]) -> str:
    return f"That could be {listed((link.name for link in links), 'or', 5)}. Ask again with the whole name."


def _meant(codex: Codex, name: str) -> Link | str:
    """What a name means, or else the reply that says why it means nothing."""
    links = codex.names.find(name)
    exact = bool(links) and name_key(links[0].name) == name_key(name)
    links = links if exact else codex.names.named_in(name, any_case=True)[:1] or links
    if len(links) > 1 and not exact:
        return _which(links)
    return links[0] if links else _unknown(codex, name)


def history(codex: Codex, aspect: Aspect, name: str, *, past: bool = False) -> str:
    """Answers one question of history about a name or, with none, about the whole world."""
    if isinstance(link := _meant(codex, name) if name else None, str):
        return link
    return " ".join(_said(line, 600) for line in history_lines(codex, aspect, link.key if link else None, past=past))


def about(codex: Codex, name: str) -> str:
    if not name.strip() or name_key(name) in ("world", name_key(codex.title)):
        return recap(codex)
    links = codex.names.find(name)
    exact = bool(links) and name_key(links[0].name) == name_key(name)
    if not exact and (things := things_of_kind(codex, name)):
        kinds = {kind_of(thing).lower() for thing in things}
        kind = kinds.pop() if len(kinds) == 1 else "thing"
        return f"{counted(len(things), kind)}: {listed(thing.name for thing in things)}."
    if not exact and codex.old_maker(name):
        return made(codex, name)
    if len(links) > 1 and not exact:
        return _which(links)
    if links:
        return " ".join(_page_told(codex, link) for link in links)
    return _unknown(codex, name)


def _unknown(codex: Codex, name: str) -> str:
    if texts := texts_with(codex, name):
        where_told = listed((plain(source(codex, text)) for text in texts), most=4)
        return f"Nothing is called {shortened(name, 60)}, but it is spoken of in: {where_told}."
    return f'The lore has nothing on {shortened(name, 60)}. Try another name, or ask for a "recap".'


def _page_told(codex: Codex, link: Link) -> str:
    found = page(codex, link.key)
    parts = [_said([link, ": ", *found.headline])]
    parts += [_said([f"{fact.label}: ", *fact.line], 400) for fact in found.facts]
    parts += [f"{capital(plain(x.title))}: {quoted(shortened(x.text, 220))}." for x in found.tellings[-2:]]
    told = " ".join(parts)
    untold = [roll for roll in found.rolls[-2:] if not (roll.settled and outcome(roll) in told)]
    parts += [_said(roll_line(codex, roll)) for roll in untold]
    if found.mentions:
        parts.append(f"Mentioned in: {listed((plain(source(codex, x)) for x in found.mentions), most=3)}.")
    return " ".join(parts)


def _named(thing: r.Thing) -> str:
    state = "twisted" if thing.twisted and thing.standing else "" if thing.standing else thing.fate or "fallen"
    notes = [note for note in (kind_of(thing) if thing.named and thing.kind else "", state) if note]
    return f"{thing.name} ({', '.join(notes)})" if notes else thing.name


def made(codex: Codex, name: str, most: int = 12) -> str:
    links = [link for link in codex.names.find(name) if link.what in ("god", "deity")]
    old = codex.old_maker(name)
    if len(links) > 1:
        return _which(links)
    if not (links or old):
        return (
            f"There is no god called {shortened(name, 60)}. Name {listed((x.name for x in codex.gods.values()), 'or')}."
        )
    makers = [old] if old else []
    if links and (not old or name_key(links[0].name) == name_key(old)):
        makers = [links[0].name, *([codex.shadow(links[0].id)] if links[0].what == "god" else [])]
    parts = []
    for maker in makers:
        if things := codex.lore.search("things", r.Thing, where("maker") == maker):
            parts.append(f"{capital(maker)} made {listed(map(_named, things), most=most)}.")
        elif not parts:
            parts.append(f"{capital(maker)} has made nothing yet.")
    return " ".join(parts)


def _no_such_era(codex: Codex, era: int) -> str:
    return f"There has been no era {era}. This is era {codex.world.era}."


def era_told(codex: Codex, era: int | None) -> str:
    """Tells what happened in an era: by default the present one, or the last if this has only just begun."""
    eras = timeline(codex)
    if era is None:
        era = codex.world.era - (not eras[codex.world.era] and codex.world.era > 1)
    if era not in eras:
        return _no_such_era(codex, era)
    name = f"Era {era}" if era else "The past"
    if not (happenings := eras[era]):
        return f"Nothing {'has happened yet' if era == codex.world.era else 'happened'} in {name.lower()}."
    title = f", {codex.chronicles[era].title}" if era in codex.chronicles and codex.chronicles[era].title else ""
    more = len(happenings) - _EVENTS_TOLD
    rest = f" And {more} more, which the lore browser lists." if more > 0 else ""
    return f"{name}{title}: {' '.join(_said(x.line) for x in happenings[:_EVENTS_TOLD])}{rest}"


def chronicle(codex: Codex, era: int | None) -> str:
    if era is None:
        if not codex.chronicles:
            return 'There is no chronicle yet. One is written when an era ends: say "end the era".'
        era = max(codex.chronicles)
    if found := codex.lore.search("chronicles", r.Chronicle, where("era") == era):
        return f"{stopped(codex.era_title(era))} {found[0].text}"
    if not 1 <= era <= codex.world.era:
        return _no_such_era(codex, era)
    if era == codex.world.era and not codex.world.over:
        return f"Era {era} has not ended, so it has no chronicle yet."
    return f"Era {era} has no chronicle yet. {era_told(codex, era)}"


def prophecies(codex: Codex) -> str:
    standing = codex.lore.search("things", r.Thing, (where("kind") == "prophecy") & where("standing").one_of([True]))
    rolled = [
        f"{thing.name} ({thing.maker})" + (f": {quoted(words)}" if (words := own_words(codex, thing)) else "")
        for thing in standing
        if thing.foretold_by is not None
    ]
    said = f"Open Prophecies: {'; '.join(rolled)}." if rolled else "No Prophecy is open."
    bought = ((thing.name, effect(codex, thing).strip("“”")) for thing in standing if thing.foretold_by is None)
    if others := [name + (f": {quoted(words)}" if words else "") for name, words in bought]:
        said += f" Foretold, but never to come true in play: {'; '.join(others)}."
    return said


def _the_world(codex: Codex, lately: list[Happening]) -> list[Line]:
    """Its lands, who lives where, who rules and who is at war, but for what a story told ``lately`` may outdate."""
    stories = [(x.order, codex.names.named_in(plain(x.line), any_case=True)) for x in lately if x.kind in _STORIES]

    def is_fresh(tie: r.Relation) -> bool:
        parties = (tie.subject.key, tie.object.key)
        return not any(order > tie.order and link.key in parties for order, named in stories for link in named)

    lands = [thing.name for thing in codex.tables.things if thing.kind == "land" and thing.standing]
    folk = [(people, homes(codex, ("thing", people.id))) for people in peoples(codex)]
    lines: list[Line] = (
        [[f"its {'lands are' if len(lands) > 1 else 'land is'} {listed(lands, most=4)}"]] if lands else []
    )
    living = statements(codex, (tie for _, ties in folk for tie in ties if is_fresh(tie)))[:3]
    homeless = [people.name for people, ties in folk if not ties]
    living += [[f"{'there are also' if living else 'its peoples are'} {listed(homeless, most=4)}"]] if homeless else []
    held = [x for x in codex.tables.relations if x.until_order is None and is_fresh(x)]
    power = [
        line for kinds in (("rules",), ENMITY) for line in statements(codex, (x for x in held if x.kind in kinds))[-2:]
    ]
    return lines + [listing(some, apart=True) for some in (living, power) if some]


def recap(codex: Codex) -> str:
    world = codex.world
    now = f"era {world.era}" + (f", turn {world.turn}" if codex.has_points else "")
    now += f", year {world.year:,}" if world.year else ""
    age = f" The age is {world.age.title()}." if world.age else ""
    parts = [f"{world.name or 'The world'}, {now}{': the game is over' if world.over else ''}.{age}"]
    if world.winners:
        parts.append(f"{listed(world.winners)} won.")
    lately = [x for era in timeline(codex).values() for x in era if x.era and x.kind != "history"][-_EVENTS_RECAPPED:]
    parts += [_said(line, 320) for line in _the_world(codex, lately)]
    if codex.chronicles and (last := codex.chronicles[max(codex.chronicles)]).title:
        parts.append(f"Era {last.era} was {quoted(last.title)}.")
    standing = [thing for thing in codex.tables.things if thing.standing]
    if lately:
        parts.append("Lately: " + " ".join(_said(x.line, 160) for x in lately))
    elif standing:
        parts.append(f"From of old there stand {listed((thing.name for thing in standing), most=5)}.")
    else:
        parts.append("No god has made anything yet." if codex.things else "Nothing has been made yet.")
    if foretold := [thing.name for thing in standing if thing.foretold_by is not None]:
        parts.append(f"Open {plural('Prophecy') if len(foretold) > 1 else 'Prophecy'}: {listed(foretold, most=3)}.")
    if codex.has_points:
        gods = (f"{god.name} {god.points}" for god in codex.gods.values() if god.presence != "left")
        parts.append(f"Points: {listed(gods)}.")
    return " ".join(parts)
