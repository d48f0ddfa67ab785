"""The module's journal: the same text as the notes, as HTML with Foundry's links."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from companion.english.wording import capital
from companion.export.folders import folder_of
from companion.export.foundry.documents import Document, Documents
from companion.export.markdown import inline
from companion.export.notes import Note, Writer
from companion.lore.campaign import primer
from companion.lore.campaign.chapter import campaign
from companion.lore.codex import Codex
from companion.lore.wording.events import timeline
from companion.lore.wording.lines import Key, Link

_MARKDOWN = MarkdownIt().enable("table")
_LINK = re.compile(r'<entry id="(\w+)">(.*?)</entry>')  # no user's "<" reaches the Markdown unescaped
_WORD_JOINER = "\u2060"
_GM = "For the GM"


def _html(markdown: str) -> str:
    """Foundry finds links and dice in the text itself, where entities hide nothing, so users' marks are defused."""
    html = _MARKDOWN.render(markdown).replace("[", f"{_WORD_JOINER}[").replace("@", f"@{_WORD_JOINER}")
    return _LINK.sub(lambda x: f"@UUID[JournalEntry.{x[1]}]{{{x[2].replace('{', '(').replace('}', ')')}}}", html)


def _untitled(note: Note) -> str:
    """A page shows its own name."""
    return _html(note.body.partition("\n")[2])


def _subjects(codex: Codex, writer: Writer) -> dict[Key, str]:
    eras: dict[Key, str] = {("era", era): _untitled(writer.era(era, x)) for era, x in timeline(codex).items()}
    return eras | {key: _untitled(writer.subject(key)) for key in codex.published}


def _name(codex: Codex, key: Key) -> str:
    return capital(codex.link(*key).name)


class Journal:
    """What players may read is made from the players' lore alone. All else is in entries of its own, hidden."""

    def __init__(self, players: Codex, gm: Codex | None, documents: Documents) -> None:
        self._documents, self._folders = documents, {"": players.title}
        writer = Writer(players, self._link)
        public = _subjects(players, writer)
        introduction = writer.chapter("Primer", primer.opening(players), primer.primer(players))
        today = writer.today(diagram=False)
        pages = [("", "Primer", _untitled(introduction)), ("today", "The world today", _untitled(today))]
        self.entries = [self._entry("primer", f"Start here: {players.title}", "", pages, hidden=False)]
        self.entries += (self._subject(players, key, html, hidden=False) for key, html in public.items())
        self.entries += self._hidden(gm, public) if gm else ()

    def folders(self) -> list[Document]:
        return [self._documents.folder(key, name, "" if key else None) for key, name in self._folders.items()]

    def _link(self, link: Link) -> str:
        return f'<entry id="{self._documents.id("entry", link.key)}">{inline(link.name)}</entry>'

    def _entry(
        self, key: Key | str, name: str, folder: str, pages: list[tuple[str, str, str]], *, hidden: bool
    ) -> Document:
        self._folders.setdefault(folder, folder)
        return self._documents.entry(key, name, folder, pages, hidden=hidden)

    def _subject(self, codex: Codex, key: Key, html: str, *, hidden: bool) -> Document:
        name = _name(codex, key)
        return self._entry(key, name, _GM if hidden else folder_of(codex, key), [("", name, html)], hidden=hidden)

    def _hidden(self, gm: Codex, public: dict[Key, str]) -> Iterator[Document]:
        """The campaign, the secret subjects, and the whole truth of those that have a secret."""
        writer = Writer(gm, self._link)
        if pages := [(x.key, x.title, _html(writer.section(x))) for x in campaign(gm)]:
            yield self._entry("campaign", "The campaign", _GM, pages, hidden=True)
        whole = _subjects(gm, writer)
        yield from (self._subject(gm, key, html, hidden=True) for key, html in whole.items() if key not in public)
        if pages := [(str(key), _name(gm, key), html) for key, html in whole.items() if public.get(key, html) != html]:
            yield self._entry("secrets", "With their secrets", _GM, pages, hidden=True)
