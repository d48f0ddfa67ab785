"""The HTML export: one book, with no script and nothing to fetch."""

from functools import partial
from html import escape
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from companion.export.atlas import frontispiece, plates
from companion.export.chart import points_chart
from companion.export.hooks import hooks
from companion.export.single import write_sealed
from companion.lore import events
from companion.lore.codex import Codex, grouped, maker_keys
from companion.lore.lines import Line, Link, era_link, plain
from companion.lore.pages import headline, page, sentence
from companion.picture import colour, initials
from companion.picture.lettering import font_faces
from companion.rules.wording import a, capital, counted
from companion.store import lore_records as r

_REALMS = ("land", "heavenly body", "plane", "underworld")
_EVERYWHERE = ("concept", "decree", "prophecy", "miracle", "technology", "weather")
_STRANGER = "#55524c"
_MOST_TABLED = 40  # turns


class Region(NamedTuple):
    """A part of the gazetteer: a realm and what is in it, or things that are in none."""

    title: str
    realm: r.Thing | None
    things: list[r.Thing]


def gazetteer(codex: Codex) -> list[Region]:
    homes = grouped(codex.things.values(), lambda thing: [codex.lands[thing.id]])
    realms = [thing for thing in codex.tables.things if codex.lands[thing.id] == thing.id]
    realms.sort(key=lambda realm: (*_REALMS, realm.kind).index(realm.kind))
    loose = grouped(homes.get(None, ()), lambda thing: [thing.kind in _EVERYWHERE])
    regions = [Region(realm.name, realm, [x for x in homes[realm.id] if x is not realm]) for realm in realms]
    others = (("Abroad in the world", False), ("Laws, signs and wonders", True))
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


def _provenance(codex: Codex, thing: r.Thing, region: Region) -> Line:
    """Without the turn and price, which are the game's and not the world's."""
    line: Line = [a(events.kind_of(thing))]
    if thing.place_id is not None and not (region.realm and region.realm.id == thing.place_id):
        line += [" in ", codex.link("thing", thing.place_id)]
    return [*line, ", made by ", *codex.maker(thing), " in ", era_link(thing.era)]


def _ink(codex: Codex, thing: r.Thing) -> str:
    gods = [id for what, id in maker_keys(thing) if what == "god"]
    return colour(gods[0], dark=False) if gods else _STRANGER


def _extent(codex: Codex) -> str:
    world, tables = codex.world, codex.tables
    parts = [counted(world.era, "era"), *([counted(world.turn, "turn")] if codex.has_points else [])]
    parts += [counted(len(tables.things), "creation"), counted(len(tables.myths), "myth")]
    return " · ".join([*parts, *([f"the {world.age.title()} age"] if world.age else [])])


def book(codex: Codex) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"line": _line, "prose": _prose, "text": _text, "sentence": sentence, "capital": capital}
    templates.filters |= {"numeral": _numeral, "plain": plain}
    tables, makers = codex.tables, [god.name for god in codex.tables.gods]
    turns = grouped(tables.balances, lambda balance: [balance.turn])
    return templates.get_template("book.html").render(
        codex=codex,
        world=codex.world,
        tables=tables,
        extent=_extent(codex),
        initials=initials(makers),
        map_fonts=Markup(font_faces()),
        frontispiece=frontispiece(codex),
        plates=plates(codex),
        chart=Markup(points_chart(codex)) if tables.balances else "",
        turns={turn: {x.god_id: x.points for x in turns[turn]} for turn in sorted(turns)[-_MOST_TABLED:]},
        regions=gazetteer(codex),
        timeline=events.timeline(codex),
        hooks=list(hooks(codex)),
        tellings=grouped(tables.notes, lambda note: [note.era] if note.kind == "telling" else []),
        tales=[note for note in tables.notes if note.kind in ("origin", "deed", "note")],
        agreed=[note for note in tables.notes if note.kind in ("bounds", "disputes")],
        page=lambda what, id: page(codex, (what, id)),
        colour=colour,
        epithet=partial(_epithet, codex),
        provenance=partial(_provenance, codex),
        ink=partial(_ink, codex),
        passage_title=partial(events.passage_title, codex),
        roll_title=partial(events.roll_title, codex),
        roll_outcome=partial(events.roll_outcome, codex),
    )


def write_book(codex: Codex, out: Path) -> str:
    write_sealed(out, book(codex), "book", codex.world.id)
    return f"Wrote the book to {out}. Open it in a browser to read or print it."
