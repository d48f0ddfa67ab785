"""What ends a passage, or answers a question in one, without the wake word."""

import re

from companion.language.cast import Cast
from companion.language.orders.filled import Chosen, Meaning
from companion.language.readings import Manner, read
from companion.rules.commands import Done

_LONGEST = 40  # characters
_THE_END = re.compile(r"(?i)(?<=[.!?…\"”])\s+the end\W*$")


def closing(text: str, cast: Cast, *, answering: bool) -> tuple[str, Meaning | None]:
    """The words to write down, and what follows them: a lone "done" or the like, a last "The end.", or a yes or no."""
    if end := _THE_END.search(text):
        return text[: end.start()], Done()
    manner = Manner(awaited=frozenset({"choice"} if answering else ()))
    for reading in read(text, cast, manner, by_sound=False)[:1] if len(text) <= _LONGEST else ():
        names_nobody = not any(taken.slot == "god" for taken in reading.taken)  # "Okami is finished" is a story's
        if isinstance(reading.meaning, Done) and names_nobody and not text.endswith("?"):
            return "", reading.meaning
        if isinstance(reading.meaning, Chosen) and answering:
            return "", reading.meaning
    return text, None
