"""The HTML export: one book, with no script and nothing to fetch."""

from functools import partial
from html import escape
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from companion.english.wording import capital, counted
from companion.export.atlas import frontispiece, plates
from companion.export.chart import points_chart
from companion.export.single import write_sealed
from companion.export.standings import Standings
from companion.lore.campaign import handout, primer
from companion.lore.campaign.chapter import campaign
from companion.lore.codex import REALMS, Codex, grouped, maker_keys
from companion.lore.wording import events
from companion.lore.wording.lines import Line, Link, dated, joined, plain, stopped
from companion.lore.wording.pages import headline, page, sentence, what_it_is
from companion.picture import colour, initials
from companion.picture.lettering import font_faces
from companion.store import lore_records as r

_EVERYWHERE = ("concept", "decree", "prophecy", "miracle", "technology", "weather")
_STRANGER = "#55524c"
_MOST_TABLED = 40  # turns
_TURNS_ACROSS = 8
_MOST_IN_THE_HANDOUT = 40  # peoples, lands or powers; the gazetteer has them all


class Region(NamedTuple):
    """A part of the gazetteer: a realm and what is in it, or things that are in none."""

    title: str
    realm: r.Thing | None
    things: list[r.Thing]


def gazetteer(codex: Codex) -> list[Region]:
    homes = grouped(codex.things.values(), lambda thing: [codex.lands[thing.id]])
    realms = [thing for thing in codex.things.values() if codex.lands[thing.id] == thing.id]
    realms.sort(key=lambda realm: (*REALMS, realm.kind).index(realm.kind))
    loose = grouped(homes.get(None, ()), lambda thing: [thing.kind in _EVERYWHERE or thing.entry == "event"])
    regions = [Region(realm.name, realm, [x for x in homes[realm.id] if x is not realm]) for realm in realms]
    others = (("Abroad in the world", False), ("Laws, signs and events", True))
    return regions + [Region(title, None, loose[key]) for title, key in others if key in loose]


def _text(text: str) -> Markup:
    """For an element's content only: quotes stay as they were typed."""
    return Markup(escape(text, quote=False))


def _line(line: Line) -> Markup:
    parts = (
        f'<a href="#{part.what}-{part.id}">{_text(part.name)}</a>' if isinstance(part, Link) else str(_text(part))
        for part in line
    )
    return Markup("".join(parts))


def _prose(text: str) -> Markup:
    return Markup("\n".join(f"<p>{_text(part.strip())}</p>" for part in text.split("\n") if part.strip()))


def _numeral(chapter: int) -> str:
    return ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII")[chapter - 1]


def _epithet(codex: Codex, god: r.God) -> Line:
    """A god with no portfolio is known by its dearest work."""
    works = [thing for thing in codex.works.get(("god", god.id), ()) if thing.named and thing.maker_role == "god"]
    if god.portfolio or not works:
        return headline(codex, ("god", god.id))
    return ["maker of ", codex.link("thing", max(works, key=lambda thing: thing.cost).id)]


def _provenance(codex: Codex, thing: r.Thing) -> Line:
    """Without the turn and price, which are the game's and not the world's."""
    if thing.maker_role == "history":
        return headline(codex, ("thing", thing.id))
    return [what_it_is(thing), ", made by ", *codex.maker(thing), " in ", *dated(thing.era, thing.year)]


def _ink(codex: Codex, thing: r.Thing) -> str:
    gods = [id for what, id in maker_keys(thing) if what == "god"]
    return colour(gods[0], dark=False) if gods else _STRANGER


def _extent(codex: Codex) -> str:
    world, tables = codex.world, codex.tables
    parts = [counted(world.era, "era"), *([f"{world.year:,} years"] if world.year > 1 else [])]
    parts += [counted(len(tables.things), "creation"), counted(len(tables.myths), "myth")]
    return " · ".join([*parts, *([f"the {world.age.title()} age"] if world.age else [])])


def book(players: Codex, gm: Codex | None = None) -> str:
    """The players' edition or, given the GM's lore too, the GM's. The primer is the players' in both."""
    codex = gm or players
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"line": _line, "prose": _prose, "text": _text, "sentence": sentence, "capital": capital}
    templates.filters |= {"numeral": _numeral, "plain": plain, "joined": joined, "stopped": stopped}
    tables, makers = codex.tables, [god.name for god in codex.tables.gods]
    turns = sorted({balance.turn for balance in tables.balances})[-_MOST_TABLED:]
    return templates.get_template("book.html").render(
        codex=codex,
        world=codex.world,
        tables=tables,
        extent=_extent(codex),
        initials=initials(makers),
        map_fonts=Markup(font_faces()),
        frontispiece=frontispiece(players),
        plates=plates(codex),
        chart=Markup(points_chart(codex)) if tables.balances else "",
        turns=[turns[at : at + _TURNS_ACROSS] for at in range(0, len(turns), _TURNS_ACROSS)],
        balances={(balance.god_id, balance.turn): balance.points for balance in tables.balances},
        today=handout.today(codex, _MOST_IN_THE_HANDOUT),
        standings=Markup(standings.svg()) if (standings := Standings(codex)) else "",
        meddlers=[meddler for meddler in tables.meddlers if ("meddler", meddler.id) in codex.published],
        regions=gazetteer(codex),
        timeline=events.timeline(codex),
        primer=primer.primer(players),
        primer_opening=primer.opening(players),
        campaign=campaign(gm) if gm else [],
        for_gm=bool(gm),
        tellings=grouped(tables.notes, lambda note: [note.era] if note.kind == "telling" else []),
        tales=[note for note in tables.notes if note.kind in ("origin", "deed")],
        asides=[x for x in tables.notes if x.kind == "note" and not x.thing_ids],
        page=lambda what, id: page(codex, (what, id)),
        colour=colour,
        what_it_is=what_it_is,
        as_history=partial(events.as_history, codex),
        year_of=partial(events.year_of, codex),
        epithet=partial(_epithet, codex),
        provenance=partial(_provenance, codex),
        ink=partial(_ink, codex),
        passage_title=partial(events.passage_title, codex),
        roll_title=partial(events.roll_title, codex),
        roll_outcome=partial(events.roll_outcome, codex),
    )


def write_book(players: Codex, out: Path, gm: Codex | None = None) -> str:
    write_sealed(out, book(players, gm), "book", players.world.id)
    return f"Wrote the book to {out}. Open it in a browser to read or print it."
