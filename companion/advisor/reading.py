"""What a myth plainly says."""

from typing import NamedTuple


class Find(NamedTuple):
    award: str
    points: int
    quote: str
    deity: str = ""


def read_myth(text: str, teller: str, others: tuple[str, ...] = (), kind: str = "") -> tuple[Find, ...]:
    return ()
