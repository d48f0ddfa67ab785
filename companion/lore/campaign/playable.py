"""Each people as one that a player's character could come from."""

from companion.lore.campaign.quotes import Quoter, leading, linked, myth_opening, own_myth, told_flaw
from companion.lore.campaign.sections import Entry, Rows, Section, facts_of, full_sentence
from companion.lore.codex import Codex
from companion.lore.peoples import ENMITY, GIFTS, homes, household, peoples, ties_of
from companion.lore.wording.events import a_sort
from companion.lore.wording.lines import Key, Line, Link
from companion.lore.wording.pages import effect, laid_on
from companion.store import lore_records as r

_MOST = 16


def playable_peoples(codex: Codex) -> list[r.Thing]:
    """The races or, in a world with none, whatever peoples there are."""
    found = peoples(codex)
    return [x for x in found if x.kind == "race" or not (x.kind or x.entry)] or found


def laid_on_people(codex: Codex, people: r.Thing, *kinds: str) -> list[Line]:
    """Gifts or curses by what they do, as most have no name."""
    laid = (x for _, id in household(codex, ("thing", people.id)) for x in laid_on(codex, id, *kinds) if x.standing)
    lines: list[Line] = []
    for thing in laid:
        link, does = codex.link("thing", thing.id), effect(codex, thing).rstrip(".")
        lines.append([link] if not does else [link, f": {does}"] if thing.named else [does])
    return lines


def _people(codex: Codex, people: r.Thing, quoter: Quoter) -> Entry:
    key: Key = ("thing", people.id)
    own = household(codex, key)
    description, flawed = linked(codex, people.description), told_flaw(codex, people)
    myth = own_myth(codex, people)
    origins = [x for x in myth if key in x.names] or ([] if myth else leading(codex, key))
    realms = [x for x in own[1:] if codex.things[x[1]].standing]

    def others(*kinds: str) -> list[Link]:
        sides = (party.key for tie in ties_of(codex, own, *kinds) for party in (tie.subject, tie.object))
        return [codex.link(*side) for side in sides if side not in own]

    kin = [tie.subject.key for tie in ties_of(codex, own, "rules", "part of", side=1) if tie.subject.what == "thing"]
    known = [*(codex.things[id] for _, id in kin), *laid_on(codex, people.id, "hero")]
    burdens = laid_on_people(codex, people, "curse")
    burdens.append([flawed])
    rows: Rows = {
        "Your home": [codex.link(*x) for x in (*(tie.object.key for tie in homes(codex, key)), *realms[:5])],
        "Your gifts": laid_on_people(codex, people, *GIFTS, "technology"),
        "Your burdens": burdens,
        "Your maker": [codex.maker(people)] if people.maker_id is not None else [],
        "Your gods": others("worships"),
        "Your friends": others("allied with"),
        "Your enemies": others(*ENMITY),
        "Names you know": codex.links(x for x in known if x.kind == "hero" or x.entry == "person")[:6],
        "Your story": quoter.latest(origins[:1], 1) or [myth_opening(codex, people)],
    }
    return Entry(
        [codex.link(*key)], a_sort(people), [full_sentence(description)] if description else [], facts_of(rows)
    )


def peoples_to_play(codex: Codex) -> Section:
    quoter = Quoter(codex)
    return Section(
        "peoples", "Peoples to play", entries=[_people(codex, x, quoter) for x in playable_peoples(codex)[:_MOST]]
    )
