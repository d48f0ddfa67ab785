"""The learned parser: a small encoder that marks each word with its move and its slot. It writes no text.

Its libraries are imported only when it is first wanted, so that plain forms are read without waiting for them.
"""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from companion.errors import CompanionError
from companion.models.encoder import fetch_base, find_base

if TYPE_CHECKING:
    from companion.nlu.tagger.model import Tagger

_loaded: list["Tagger"] = []
_loading = threading.Lock()


def tagger() -> "Tagger | None":
    """Returns the tagger, or ``None`` until its base encoder has been fetched."""
    with _loading:
        if not _loaded and (base := find_base()):
            from companion.nlu.tagger.model import Tagger

            _loaded.append(Tagger(base))
    return _loaded[0] if _loaded else None


def fetch_reader(tell: Callable[[str], None], *, load: bool = False) -> str:
    """Fetches the base encoder if it is not here yet. Returns what the table should know if that fails, or nothing.

    With ``load``, the tagger starts loading in the background.
    """
    try:
        fetch_base(tell)
    except CompanionError as error:
        return f"{error} Until then, only the plain forms of `companion phrases` are understood."
    if load:
        threading.Thread(target=tagger, name="loading the reader").start()
    return ""
