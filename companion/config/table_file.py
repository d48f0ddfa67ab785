"""The table file, and the answers of the set-up, as a ``Setup``: see docs/table-file.md."""

import re
import secrets
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

from companion.config.book import load_book
from companion.config.house_rules import spans, spellings_of
from companion.config.loose_toml import line_of, read_toml
from companion.config.table_values import BadValue, Section, folded, nearest
from companion.english.wording import capital, name_key
from companion.errors import CompanionError
from companion.files import read_text
from companion.rules import limits
from companion.rules.book import Book
from companion.rules.setup import Legend, OldThing, Rules, Seat, Setup

LARGEST_TABLE_FILE = 5_000_000
_POINTS = {"quick": 50, "weak": 100, "standard": 200, "epic": 500, "universe": 1000}  # C2
_SEEDS = 2**63 - 1
_KEYS = tuple(key for key in Setup.__struct_fields__ if key != "history")


def read_table_file(path: Path) -> Setup:
    text = read_text(path, "table file", LARGEST_TABLE_FILE)
    try:
        if text.lstrip().startswith("{\\rtf"):
            raise CompanionError("this is rich text. Save it as plain text.")
        return setup_from(read_toml(text))
    except CompanionError as error:
        line = line_of(text, *error.at) if isinstance(error, BadValue) else None
        raise CompanionError(f"In {path}, line {line}: {error}" if line else f"In {path}, {error}") from None


def setup_from(mapping: Mapping[str, Any]) -> Setup:
    """Every value may be given as text, and a blank one takes its default."""
    table, book = Section(_lifted(mapping), _KEYS), load_book()
    ages = {
        form.format(age): age
        for age in book.ages
        for form in ("{}", "{} age", "the {} age", "age of {}", "the age of {}")
    }

    def optional(key: str, *words: str, spellings: Mapping[str, str] | None = None) -> Any:
        spellings = spellings or {word: word for word in words}
        return None if table.is_off(key) else table.choice(key, spellings, "", (*words, "none"))

    rules: dict[str, Any] = {name: name for name in get_args(Rules)} | {"both": "combined", "shadow": "shadows"}
    victories = {"spent": "spent", "points spent": "spent", "reward": "reward", "reward points": "reward"}
    starts: dict[str, Any] = {name: name for name in ("void", "interloper", "sage")}
    prices, awards = spans(table, "prices", book.kinds), spans(table, "awards", book.awards)
    things, house = _sections(table, "things", "thing", OldThing, limits.MOST_OLD_THINGS), book.amended(prices, awards)
    setup = Setup(
        gods=tuple(map(_seat, _sections(table, "gods", "god", Seat, limits.MOST_GODS))),
        world=table.text("world", limits.LONGEST_NAME),
        rules=table.choice("rules", rules, "combined", get_args(Rules)),
        points=table.number("points", 1, limits.MOST_POINTS, 200, _POINTS),
        turn_cap=None if table.is_off("turn_cap") else table.number("turn_cap", 1, limits.MOST_POINTS),
        scale=optional("scale", *book.scales),
        first_age=optional("first_age", *book.ages, spellings=ages),
        last_age=optional("last_age", *book.ages, spellings=ages),
        victory=optional("victory", "spent", "reward", spellings=victories),
        variant=optional("variant", "heroic", "terrestrial"),
        start=table.choice("start", starts, "void"),
        turns=None if table.is_off("turns") else table.number("turns", 1, limits.MOST_TURNS),
        gm=table.flag("gm", True),
        gm_voice=table.flag("gm_voice", False),
        die=table.number("die", 2, limits.MOST_SIDES, 6),
        seed=table.number("seed", -_SEEDS, _SEEDS, secrets.randbits(48)),
        wake_word=table.name("wake_word") if "wake_word" in table.given else "Scribe",
        tone=table.text("tone"),
        bounds=table.text("bounds"),
        disputes=table.text("disputes"),
        prices=prices,
        awards=awards,
        things=tuple(_old_thing(thing, house) for thing in things),
        past=tuple(map(_legend, _sections(table, "past", "past", Legend, limits.MOST_OLD_THINGS))),
    )
    _check_gods(setup)
    _check_world(setup)
    return setup


def _lifted(mapping: Mapping[str, Any]) -> dict[str, Any]:
    """TOML gives a setting that is written below [[gods]] to the last god, where it can only mean the table."""
    own = {*Seat.__struct_fields__, *OldThing.__struct_fields__, *Legend.__struct_fields__}
    settings = {folded(key) for key in _KEYS if key not in own}
    top = dict(mapping)
    for key, value in mapping.items():
        if not isinstance(value, list | Mapping):
            continue
        items = value if isinstance(value, list) else [value]
        top[key] = [dict(item) if isinstance(item, Mapping) else item for item in items]
        for item in top[key]:
            for stray in [name for name in item if folded(name) in settings] if isinstance(item, dict) else ():
                if stray in top:
                    raise BadValue(f"{folded(stray)} is given twice. Keep one, above [[gods]].", ("", 0, stray))
                top[stray] = item.pop(stray)
    return top


def _sections(
    table: Section, key: str, noun: str, shape: type[Seat | OldThing | Legend], most: int
) -> Iterator[Section]:
    first = shape.__struct_fields__[0]
    for number, item in enumerate(table.items(key, most), start=1):
        given = item if isinstance(item, Mapping) else {first: item}
        in_words = shape is Seat and isinstance(table.given[key], str)
        if in_words and (seat := re.fullmatch(r"([^(]+)\((.*)\)\s*", str(item))):
            given = {"name": seat[1], "player": seat[2]}
        yield Section(given, shape.__struct_fields__, f" of {noun} {number}", (key, number))


def _seat(god: Section) -> Seat:
    return Seat(
        name=god.name(),
        sounds_like=god.names("sounds_like", limits.MOST_SOUNDS),
        player=god.text("player", limits.LONGEST_NAME),
        portfolio=god.text("portfolio"),
        appearance=god.text("appearance"),
        personality=god.text("personality"),
        shadow=god.text("shadow"),
        meddlers=god.names("meddlers", limits.MEDDLERS_EACH),
    )


def _old_thing(thing: Section, book: Book) -> OldThing:
    kinds = book.kinds
    kind: str | None = thing.choice("kind", {"decree": "decree", **spellings_of(kinds)}, None, kinds)
    least, most = (kinds[kind].least, kinds[kind].most) if kind in kinds else (0, 0)
    free = str(thing.given.get("cost")).strip() == "0"
    return OldThing(
        name=thing.name(),
        kind=kind,
        cost=None if "cost" not in thing.given else 0 if free else thing.number("cost", least, most),
        maker=thing.text("maker"),
        place=thing.text("place", limits.LONGEST_NAME),
        target=thing.text("target", limits.LONGEST_NAME),
        lore=thing.text("lore", limits.LONGEST_PASSAGE),
        standing=thing.flag("standing", True),
        twisted=thing.flag("twisted", False),
    )


def _legend(past: Section) -> Legend:
    return Legend(past.text("title"), past.text("text", limits.LONGEST_PASSAGE))


def _check_gods(setup: Setup) -> None:
    if not setup.gods:
        raise CompanionError('gods names no god. Add [[gods]] and name = "..." for each, or gods = ["A", "B"].')
    names = {name_key(seat.name): seat for seat in reversed(setup.gods)}
    for number, seat in enumerate(setup.gods, start=1):
        if names[name_key(seat.name)] is not seat:
            raise BadValue(f"two gods are called {seat.name}. Give each a name of its own.", ("gods", number, "name"))
        if seat.player and names.get(name_key(seat.player), seat) is not seat:
            text = f"player {seat.player} has the name of another god. Change one of the two."
            raise BadValue(text, ("gods", number, "player"))
        if name_key(setup.wake_word) in (name_key(seat.name), name_key(seat.player)):
            text = f"wake_word {setup.wake_word} is a name at the table too. Choose another wake_word."
            raise BadValue(text, ("", 0, "wake_word"))


def _check_world(setup: Setup) -> None:
    ages = load_book().ages
    if setup.first_age and setup.last_age and ages.index(setup.first_age) > ages.index(setup.last_age):
        text = f"first_age {setup.first_age} comes after last_age {setup.last_age}. Change one."
        raise BadValue(text, ("", 0, "first_age"))
    names = {name_key(thing.name): thing.name for thing in setup.things}
    for number, thing in enumerate(setup.things, start=1):
        for key, other in (("place", thing.place), ("target", thing.target)):
            if other and (name_key(other) not in names or name_key(other) == name_key(thing.name)):
                guess = nearest(capital(other), {*names.values()} - {thing.name}) or " Add it, or leave the key out."
                text = f'{key} of {thing.name} is "{other}", which is none of the other things.{guess}'
                raise BadValue(text, ("things", number, key))
