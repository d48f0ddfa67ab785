"""Tells each story as a myth, and compares the facts that are offered with those that it was labelled with.

    python -m benchmarks.stories benchmarks/stories/scored.json

scored.json is only ever scored. Misses are studied, and mended, on mending.json.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast, get_args

from companion.english.phonetics import bare
from companion.lore.offers import latest_offer
from companion.models.encoder import fetch_base
from companion.rules import commands as c
from companion.rules.history import EntryKind, Mention, NewEntry
from companion.rules.setup import Seat, Setup
from companion.rules.state import State
from companion.session.table import Table
from companion.store.game import Game, header_for
from companion.store.snapshot import opening

Triple = tuple[str, str, str]
_GODS = (Seat("Okami"), Seat("Xochi"), Seat("Vael"))
_MUTUAL = ("at war with", "allied with", "peace with")


def world(known: Sequence[tuple[str, str]]) -> Table:
    """Returns a table whose game has these things and entries, and one race that any hero can be of."""
    table = Table(Game(opening(header_for(Setup(gods=_GODS, points=5000)))))
    for name, sort in [("the Quexal", "race"), *known]:
        if sort in get_args(EntryKind):
            table.order(c.Enter((NewEntry(name, cast(EntryKind, sort)),)))
            continue
        rule = table.game.snapshot.state.book.kinds[sort]
        table.order(c.Create(c.Maker("god", 0), sort, (name,), 1, rule.least, 0 if rule.needs == "race" else None))
        if table.game.snapshot.state.vote:
            table.type("all in favour")
        table.order(c.EndTurn())
    missing = [name for name, _ in known if not table.game.snapshot.state.thing_named(name)]
    assert not missing, missing
    return table


def triples(state: State, fact: c.Fact | c.Record) -> Iterator[Triple]:
    """Yields a fact in the labels' terms. A new name alone is none."""

    def names(mentions: Sequence[Mention]) -> list[str]:
        return [each.name if isinstance(each, NewEntry) else state.name_of(each) for each in mentions]

    match fact:
        case c.Record():
            yield from (triple for each in fact.facts for triple in triples(state, each))
        case c.Relate():
            kind: str = "in" if fact.kind.startswith("in the") else fact.kind
            yield from ((one, kind, other) for one in names(fact.subjects) for other in names(fact.objects))
        case c.Unrelate():
            kind = "peace with" if "at war with" in fact.kinds else f"no longer {fact.kinds[0]}"
            yield from ((state.name_of(fact.subject), kind, other) for other in names(fact.objects) or [""])
        case c.Fall() if fact.by:
            yield from ((names([fact.by])[0], "killed", fallen) for fallen in names(fact.things))
        case c.Fall() | c.Rise():
            yield from ((each, "died" if isinstance(fact, c.Fall) else "returned", "") for each in names(fact.things))


def is_same(ours: Triple, theirs: Triple) -> bool:
    """A name may come with or without its title."""

    def alike(one: str, other: str) -> bool:
        first, second = (set(bare(name or "").lower().split()) for name in (one, other))
        return first == second or bool(first and second and (first <= second or second <= first))

    ways = [theirs, theirs[::-1]] if theirs[1] in _MUTUAL else [theirs]
    return any(ours[1] == way[1] and alike(ours[0], way[0]) and alike(ours[2], way[2]) for way in ways)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stories", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each fact that is missed, and each false offer")
    options = parser.parse_args()
    fetch_base(print)
    counts = Counter[str]()
    for story in json.loads(options.stories.read_text("utf-8")):
        table = world(story["known"])
        table.order(c.Tell("myth", 1, text=story["text"]))
        state, offer = table.game.snapshot.state, latest_offer(table.game.snapshot)
        offered = {triple for each in (offer.facts if offer else ()) for triple in triples(state, each.fact)}
        labelled = [(subject, kind, other) for subject, kind, other in story["facts"]]
        missed = [fact for fact in labelled if not any(is_same(each, fact) for each in offered)]
        false = [each for each in offered if not any(is_same(each, fact) for fact in labelled)]
        counts.update(facts=len(labelled), found=len(labelled) - len(missed))
        counts.update(offers=len(offered), true=len(offered) - len(false))
        if options.misses and (missed or false):
            print(f"{story['text']}\n    missed: {missed}\n    false: {false}")
    print(f"{counts['found']} of {counts['facts']} facts are offered ({counts['found'] / counts['facts']:.0%}).")
    print(f"{counts['true']} of {counts['offers']} offers are true ({counts['true'] / counts['offers']:.0%}).")


if __name__ == "__main__":
    main()
