"""The shape of data/book.toml: what can be bought and what can be earned."""

from collections.abc import Mapping
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

Spans = Mapping[str, tuple[int, int]]  # the least and the most, by kind or award


class Priced(Struct, frozen=True):
    least: int
    most: int
    limits: str
    also: tuple[str, ...] = ()
    guides: dict[int, str] = {}

    @property
    def fixed(self) -> bool:
        return self.least == self.most

    @property
    def span(self) -> str:
        return str(self.least) if self.fixed else f"{self.least} to {self.most}"

    @property
    def guidance(self) -> str:
        return "; ".join(f"{points}: {meaning}" for points, meaning in self.guides.items())

    def nearest(self, points: int) -> int:
        return min(max(points, self.least), self.most)

    def spanning(self, span: tuple[int, int] | None) -> Self:
        least, most = span or (self.least, self.most)
        guides = {points: meaning for points, meaning in self.guides.items() if least <= points <= most}
        return replace(self, least=least, most=most, guides=guides)

    def allows(self, points: int) -> bool:
        return self.least <= points <= self.most


class Kind(Priced, frozen=True):
    needs: str | None = None


class TollStep(Struct, frozen=True):
    at: int
    penalty: int = 0
    rest: bool = False
    or_rest: bool = False


class AwardKind(Priced, frozen=True):
    tolls: tuple[TollStep, ...] = ()

    def toll(self, points: int) -> TollStep:
        """Returns the price in myth of an award of this many points: that of the step at or below it (C20)."""
        return next((step for step in reversed(self.tolls) if step.at <= points), TollStep(0))


class Book(Struct, frozen=True):
    kinds: dict[str, Kind]
    awards: dict[str, AwardKind]
    ages: tuple[str, ...]
    budgets: tuple[int, ...]
    scales: dict[str, str]
    stand_ins: tuple[str, ...]

    def amended(self, prices: Spans, awards: Spans) -> Self:
        """The book under a table's house rules."""
        return replace(
            self,
            kinds={name: kind.spanning(prices.get(name)) for name, kind in self.kinds.items()},
            awards={name: award.spanning(awards.get(name)) for name, award in self.awards.items()},
        )
