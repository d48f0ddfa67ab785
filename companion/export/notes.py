"""What the notes say: one for each subject and era, the primer, the campaign, and an index."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from companion.english.wording import capital, plural
from companion.export.markdown import Linker, as_paragraph, inline, prose, roll_lines, unlinked, written
from companion.export.standings import Standings
from companion.lore.campaign.handout import Portrait, today
from companion.lore.campaign.sections import Entry, Section
from companion.lore.codex import Codex, grouped
from companion.lore.wording.events import Happening, as_history, kind_of, passage_title, roll_title, source, year_of
from companion.lore.wording.lines import Key, Line, Link, dated, era_link, joined
from companion.lore.wording.pages import Fact, headline, page, sentence
from companion.lore.wording.relations import LABELS
from companion.rules.history import WITHIN, RelationKind
from companion.store import lore_records as r

Fields = dict[str, str | int | bool | list[str]]
_MOST_TODAY = 200  # peoples, lands or powers


def _property(kind: RelationKind, side: int) -> str:
    """Such as "ruled-by" or "south-of"."""
    label = LABELS[kind][side]
    return (label.lower() if label != "Lies" else "lies in" if kind in WITHIN else kind).replace(" ", "-")


RELATION_PROPERTIES = tuple(dict.fromkeys(_property(kind, side) for kind in LABELS for side in (0, 1)))


class Note(NamedTuple):
    fields: Fields
    body: str


def _section(title: str, blocks: Iterable[str]) -> list[str]:
    kept = [block for block in blocks if block]
    return [f"## {title}", *kept] if kept else []


class Writer:
    def __init__(self, codex: Codex, linker: Linker) -> None:
        self._codex, self._linker = codex, linker

    def _line(self, line: Line) -> str:
        return written(sentence(line), self._linker)

    def _list(self, lines: Iterable[Line]) -> str:
        return "\n".join(f"- {self._line(line)}" for line in lines)

    def _facts(self, facts: Iterable[Fact]) -> str:
        return "\n".join(f"- **{fact.label}:** {written(fact.line, self._linker)}" for fact in facts)

    def _dated(self, happenings: Iterable[Happening]) -> Iterator[str]:
        for year, group in groupby(happenings, lambda happening: year_of(self._codex, happening)):
            yield f"**Year {year:,}**" if self._codex.world.year else ""
            yield self._list(as_history(self._codex, happening) for happening in group)

    def _portraits(self, portraits: Iterable[Portrait]) -> Iterator[str]:
        for thing, gist, facts, lately in portraits:
            yield f"### {self._line([self._codex.link('thing', thing.id)])}"
            yield prose(gist)
            told: Iterator[Line] = (
                [*sentence(x.line), " (", *dated(x.era, year_of(self._codex, x)), ")"] for x in lately
            )
            yield self._facts([*facts, *(Fact("Lately", line) for line in told)])

    def _words(self, text: str) -> Iterator[str]:
        """Links come after the words, which stay exactly as they were told."""
        yield prose(text)
        if named := self._codex.names.named_in(text):
            yield f"*Named here:* {written(joined(named), self._linker)}"

    def _told(self, tellings: Iterable[tuple[Line, str]]) -> Iterator[str]:
        for title, text in tellings:
            yield f"### {self._line(title)}"
            yield from self._words(text)

    def _rolls(self, rolls: Iterable[r.Roll]) -> Iterator[str]:
        for roll in rolls:
            yield f"### {self._line(roll_title(self._codex, roll))}"
            yield "\n".join(roll_lines(self._codex, roll, self._linker))

    def subject(self, key: Key) -> Note:
        codex = self._codex
        found, subject = page(codex, key), codex.subjects[key]
        name = found.link.name
        bare = [name[4:]] if name.lower().startswith("the ") else []
        fields: Fields = {"name": name, "type": key[0], "aliases": list(dict.fromkeys([name, *bare, *found.aliases]))}
        if isinstance(subject, r.Thing):
            fields |= {"kind": kind_of(subject).lower(), "era": subject.era}
            fields |= {"year": subject.year} if subject.year else {}
            if subject.maker_role == "history":
                fields |= {"type": "entry", "kind": str(subject.entry)}
            else:
                fields |= {"maker": subject.maker} | ({"cost": subject.cost} if codex.has_points else {})
            fields |= {"standing": subject.standing, "twisted": subject.twisted}
        for relation, ties in grouped(
            codex.ties(key, *LABELS), lambda x: [_property(x.kind, x.subject.key != key)]
        ).items():
            others = dict.fromkeys((tie.object if tie.subject.key == key else tie.subject).key for tie in ties)
            fields[relation] = [self._linker(codex.link(*other)) for other in others]
        fields["tags"] = [re.sub(r"\W+", "-", found.kind.lower())]
        blocks = [f"# {inline(capital(name))}", f"{self._line(found.headline)}."]
        blocks.append(self._facts(found.facts))
        blocks += _section("As it is told", self._told(found.tellings))
        blocks += _section("Shadow Rolls", self._rolls(found.rolls))
        blocks += _section("Mentioned in", [self._list(source(codex, text) for text in found.mentions)])
        return Note(fields, "\n\n".join(filter(None, blocks)))

    def era(self, era: int, happenings: list[Happening]) -> Note:
        codex, name = self._codex, capital(era_link(era).name)
        title = codex.era_title(era)
        fields: Fields = {"name": name, "type": "era", "aliases": list(dict.fromkeys([name, title])), "era": era}
        blocks = [f"# {name}" if title == name else f"# {name}: {inline(title)}"]
        around = [("Earlier:", era - 1), ("Later:", era + 1)]
        blocks.append(" · ".join(f"{word} {self._linker(era_link(x))}" for word, x in around if x in codex.eras))
        if era in codex.chronicles:
            blocks += _section("Chronicle", self._words(codex.chronicles[era].text))
        told: list[tuple[Line, str]] = [([x.title], x.text) for x in codex.tables.legends] if era == 0 else []
        told += [(passage_title(codex, passage), passage.text) for passage in codex.told.get(("era", era), ())]
        blocks += _section("As it is told", self._told(told))
        blocks += _section("What happened", self._dated(x for x in happenings if x.kind != "telling"))
        blocks += _section("Shadow Rolls", self._rolls(codex.rolled.get(("era", era), ())))
        return Note(fields | {"tags": ["era"]}, "\n\n".join(filter(None, blocks)))

    def today(self, *, diagram: bool = True) -> Note:
        """The ``diagram`` is in Mermaid, which Obsidian draws."""
        codex, title = self._codex, "The world today"
        now, standings = today(codex, _MOST_TODAY), Standings(codex)
        blocks = [f"# {title}", f"Era {codex.world.era}{f', year {codex.world.year:,}' if codex.world.year else ''}."]
        blocks += _section("The lands", self._portraits(now.lands))
        blocks += _section("The peoples", self._portraits(now.peoples))
        blocks += _section("Who stands how with whom", [standings.mermaid() if diagram and standings else ""])
        blocks += _section("Also at large", [self._list(now.powers)])
        return Note({"name": title, "type": "index", "aliases": [title], "tags": ["index"]}, "\n\n".join(blocks))

    def _entries(self, entries: Iterable[Entry]) -> Iterator[str]:
        for entry in entries:
            yield f"### {self._line(entry.title)}"
            yield f"*{inline(capital(entry.label))}*" if entry.label else ""
            yield from map(self._paragraph, entry.text)
            yield self._facts(entry.facts)
            yield f"*{inline(entry.question)}*" if entry.question else ""

    def _paragraph(self, line: Line) -> str:
        return as_paragraph(written(line, self._linker))

    def _rumours(self, section: Section) -> str:
        def link_in_a_cell(link: Link) -> str:
            """A wikilink with a bar in it would end the cell."""
            return unlinked(link) if "|" in (text := self._linker(link)) else text

        rows = [f"| d{section.die} | Some believe | The truth |", "|---|---|---|"]
        for rumour in section.rumours:
            belief, truth = written(rumour.belief, link_in_a_cell), written(rumour.truth, link_in_a_cell)
            rows.append(f"| {rumour.faces} | {belief} | {truth} *{inline(capital(rumour.source))}.* |")
        return "\n".join(rows)

    def section(self, section: Section) -> str:
        """A section of the primer or the campaign, without its title."""
        blocks = [f"*{inline(section.lead)}*" if section.lead else "", *map(self._paragraph, section.text)]
        blocks += [self._rumours(section) if section.rumours else "", *self._entries(section.entries)]
        return "\n\n".join(filter(None, blocks))

    def chapter(self, title: str, opening: str, sections: Iterable[Section]) -> Note:
        blocks = [f"# {title}", inline(opening)]
        blocks += (block for section in sections for block in _section(inline(section.title), [self.section(section)]))
        return Note({"name": title, "type": "index", "aliases": [title], "tags": ["index"]}, "\n\n".join(blocks))

    def index(self, opening: str) -> Note:
        codex = self._codex

        def described(*kinds: str) -> list[str]:
            keys = (key for key in codex.published if key[0] in kinds)
            return [self._list([codex.link(*key), ": ", *headline(codex, key)] for key in keys)]

        def groups(things: Iterable[tuple[str, list[r.Thing]]]) -> list[str]:
            lines = ((label, written(joined(codex.links(x), ", "), self._linker)) for label, x in things if x)
            return ["\n".join(f"- **{label}:** {line}" for label, line in lines)]

        def era_line(era: int) -> Line:
            link: Link = era_link(era)
            return [link, f": {codex.era_title(era)}" if era in codex.chronicles else ""]

        kinds = grouped(codex.tables.things, lambda thing: [capital(plural(thing.kind or "other creation"))])
        entries = grouped(codex.tables.entries, lambda x: ["People" if x.entry == "person" else f"{x.entry}s".title()])
        blocks = [f"# {inline(codex.title)}", opening]
        blocks += _section("Eras", [self._list(map(era_line, codex.eras))])
        blocks += _section("Gods", described("god", "deity"))
        blocks += _section("The Created", groups(sorted(kinds.items(), key=lambda item: item[0])))
        blocks += _section("In its history", groups(sorted(entries.items(), key=lambda item: item[0])))
        blocks += _section("Meddlers", described("meddler"))
        fields: Fields = {"name": codex.title, "type": "index", "aliases": [codex.title], "tags": ["index"]}
        return Note(fields, "\n\n".join(blocks))
