"""What the notes say: one for each god, deity, Meddler, thing and era, and an index."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from companion.export.markdown import Linker, inline, prose, roll_lines, written
from companion.lore.codex import Codex, grouped
from companion.lore.events import Happening, kind_of, passage_title, roll_title, source
from companion.lore.lines import Key, Line, Link, era_link, joined
from companion.lore.pages import headline, page, sentence, threads
from companion.rules.wording import capital, plural
from companion.store import lore_records as r

Fields = dict[str, str | int | bool | list[str]]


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
            fields |= {"kind": kind_of(subject).lower(), "maker": subject.maker, "era": subject.era}
            fields |= {"cost": subject.cost} if codex.has_points else {}
            fields |= {"standing": subject.standing, "twisted": subject.twisted}
        fields["tags"] = [found.kind.lower().replace(" ", "-")]
        blocks = [f"# {inline(capital(name))}", f"{self._line(found.headline)}."]
        blocks.append("\n".join(f"- **{fact.label}:** {written(fact.line, self._linker)}" for fact in found.facts))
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
        blocks += _section("What happened", [self._list(happening.line for happening in happenings)])
        blocks += _section("Shadow Rolls", self._rolls(codex.rolled.get(("era", era), ())))
        return Note(fields | {"tags": ["era"]}, "\n\n".join(filter(None, blocks)))

    def index(self) -> Note:
        codex = self._codex

        def described(*kinds: str) -> list[str]:
            keys = (key for key in codex.subjects if key[0] in kinds)
            return [self._list([codex.link(*key), ": ", *headline(codex, key)] for key in keys)]

        def groups(things: Iterable[tuple[str, list[r.Thing]]]) -> list[str]:
            lines = ((label, written(joined(codex.links(x), ", "), self._linker)) for label, x in things if x)
            return ["\n".join(f"- **{label}:** {line}" for label, line in lines)]

        def era_line(era: int) -> Line:
            link: Link = era_link(era)
            return [link, f": {codex.era_title(era)}" if era in codex.chronicles else ""]

        kinds = grouped(codex.tables.things, lambda thing: [capital(plural(thing.kind or "other creation"))])
        labels = ("Prophecies", "Living monsters", "Twisted things", "Curses")
        agreed = (passage for passage in codex.passages if passage.kind in ("bounds", "disputes"))
        blocks = [f"# {inline(codex.title)}"]
        blocks += _section("Eras", [self._list(map(era_line, codex.eras))])
        blocks += _section("Gods", described("god", "deity"))
        blocks += _section("The Created", groups(sorted(kinds.items(), key=lambda item: item[0])))
        blocks += _section("Meddlers", described("meddler"))
        blocks += _section("Threads left open", groups(zip(labels, threads(codex), strict=True)))
        blocks += _section("The table's agreements", self._told((passage_title(codex, x), x.text) for x in agreed))
        fields: Fields = {"name": codex.title, "type": "index", "aliases": [codex.title], "tags": ["index"]}
        return Note(fields, "\n\n".join(blocks))
