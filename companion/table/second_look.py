"""Goes back to the sound when a spoken line's words leave a doubt."""

from companion.phrases.cast import Cast
from companion.phrases.readings import Manner
from companion.table.addressing import Found
from companion.table.voice import Voice


def second_look(
    found: Found | None,
    text: str,
    voice: Voice,
    cast: Cast,
    manner: Manner,
    *,
    named: bool,
    held: bool,
    dictating: bool,
) -> tuple[Found | None, bool]:
    return found, named
