"""What a myth plainly says. One module for each award finds it and weighs it by the book's guide amounts."""

from functools import lru_cache

from companion.advisor.reading.deity import new_deity
from companion.advisor.reading.flaw import flaw
from companion.advisor.reading.god_story import god_story
from companion.advisor.reading.hits import Find
from companion.advisor.reading.lines import lines_of
from companion.advisor.reading.sacrifice import sacrifice
from companion.advisor.reading.slaying import slaying

__all__ = ["Find", "read_myth"]


@lru_cache(maxsize=256)
def read_myth(text: str, teller: str, others: tuple[str, ...] = (), kind: str = "") -> tuple[Find, ...]:
    """``kind`` is what the teller bought this turn."""
    lines = lines_of(text, teller, others)
    given, slain = sacrifice(lines), slaying(lines, kind)
    story = god_story(lines, maimed=bool(given or slain))
    finds = (flaw(lines, kind), story, given, new_deity(lines, teller, others, kind), slain)
    return tuple(find for find in finds if find)
