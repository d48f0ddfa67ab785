"""Foundry's documents, in the form of its version 12, from which later versions migrate."""

import hashlib
from collections.abc import Iterable
from typing import Any

from companion.lore.wording.lines import Key

Document = dict[str, Any]
_HIDDEN, _READABLE, _AS_ITS_ENTRY = 0, 2, -1
_STEP = 1000  # between the sort numbers of neighbours
_HTML = 1


class Documents:
    """Makes the documents of one game. Ids come from the game's own, so a second import updates the first."""

    def __init__(self, game: str) -> None:
        self._game = game

    def id(self, *parts: object) -> str:
        return hashlib.sha256(repr((self._game, *parts)).encode()).hexdigest()[:16]

    def document(self, id: str, **fields: Any) -> Document:
        return {"_id": id, **fields, "flags": {}, "_stats": {"coreVersion": "12.331"}}

    def folder(self, key: str, name: str, parent: str | None) -> Document:
        folder = None if parent is None else self.id("folder", parent)
        return self.document(self.id("folder", key), name=name, type="JournalEntry", folder=folder, sorting="a")

    def entry(
        self, key: Key | str, name: str, folder: str, pages: Iterable[tuple[str, str, str]], *, hidden: bool
    ) -> Document:
        """A journal entry. Each page is a key, a name and its HTML."""
        made = [
            self.document(
                self.id("page", key, page),
                name=title,
                type="text",
                title={"show": True, "level": 1},
                text={"format": _HTML, "content": content},
                sort=at * _STEP,
                ownership={"default": _AS_ITS_ENTRY},
            )
            for at, (page, title, content) in enumerate(pages, start=1)
        ]
        ownership = {"default": _HIDDEN if hidden else _READABLE}
        return self.document(
            self.id("entry", key), name=name, folder=self.id("folder", folder), pages=made, ownership=ownership
        )

    def pin(self, key: Key, name: str, at: complex, size: int) -> Document:
        return self.document(
            self.id("pin", key),
            entryId=self.id("entry", key),
            pageId=self.id("page", key, ""),
            text=name,
            x=round(at.real),
            y=round(at.imag),
            iconSize=size,
            fontSize=size * 3 // 4,
        )

    def scene(self, name: str, image: str, size: tuple[int, int], pins: list[Document]) -> Document:
        """With no padding, which would shift the pins, and no grid or fog."""
        return self.document(
            self.id("scene"),
            name=name,
            width=size[0],
            height=size[1],
            padding=0,
            background={"src": image},
            grid={"type": 0, "size": 100},
            tokenVision=False,
            fog={"exploration": False},
            navigation=True,
            journal=self.id("entry", "primer"),
            ownership={"default": _READABLE},
            notes=pins,
        )
