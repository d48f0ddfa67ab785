"""From labelled words to the values that meaning functions take."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from companion.english.phonetics import code
from companion.english.tokens import HESITATIONS, between
from companion.language.cast import Cast, fixed_names
from companion.language.free.labels import ASIDE, GOAL, GOALS, PLAIN
from companion.language.free.lexicon import NAME_SLOTS, Lexed, Match, Unit, by_sound, named
from companion.language.free.vocabulary import sided, slot_of, stem, vocabulary
from companion.language.lines import Fill
from companion.language.matching import Taken
from companion.language.nouns import noun_in
from companion.language.orders.context import last_god, last_thing
from companion.rules.pieces import CREATURES, PLACES

_FIRST_PERSON = frozenset({"i", "me", "my", "we", "us", "our", "myself"})
_THIRD_PERSON = frozenset({"he", "she", "him", "her", "his", "they", "them", "their", "it", "that", "this", "there"})
_DARK = frozenset({"shadow", "shadows", "dark", "bad", "evil", "black", "shallow"})
_LOOSEST = 0.42  # the share of a name's sound that may differ, where a name of that sort must stand
_NEW_NAMES = ("name", "letters", "player")
_BY_WHAT_IT_IS = ("artefact", "monster")  # "the sword" is the only artefact; "the orcs" are not the only race
_TURNS = frozenset({"but", "or", "if", "while", "whereas", "wants", "instead", "please", "thanks", "i"})
_SIGNED = ("price", "points", "count", "god_die", "shadow_die")


class Span(NamedTuple):
    label: str
    units: list[Unit]

    @property
    def words(self) -> list[str]:
        return [word for unit in self.units for word in unit.word.split() if word not in HESITATIONS]


def spans(line: Lexed, labels: tuple[str, ...]) -> list[Span]:
    """Runs of one label. Each known name and number is a span to itself, and so is each of a command's own words."""
    found: list[Span] = []
    for unit, label in zip(line.units, _run_on(line, labels), strict=True):
        slot, last = slot_of(label), found[-1] if found else None
        apart = not last or label == PLAIN or last.label != label or unit.match(slot) or last.units[-1].match(slot)
        if last and not apart and (slot == "text" or not line.tokens[unit.first - 1].ends_clause):
            last.units.append(unit)
        else:
            found.append(Span(label, [unit]))
    for at, (before, span) in enumerate(pairwise(found), 1):
        is_apposed = before.label == span.label == "place" and line.tokens[before.units[-1].last - 1].ends_clause
        if is_apposed and "name" not in labels and not span.units[0].matches:  # "a hill in Ur, Old Tooth"
            found[at] = span._replace(label="name")
    return found


def _run_on(line: Lexed, labels: tuple[str, ...]) -> list[str]:
    """A name takes the capitalised words after it, and a goal its clause, unless that brings in the other side's."""
    found, side = list(labels), GOALS[0]
    for at in range(len(found)):
        side = found[at] if found[at] in GOALS else side
        found[at] = side if found[at] == GOAL else found[at]
        if not at or found[at] == found[at - 1] or _ends_clause(line, at - 1):
            continue
        if found[at - 1] == "name" and found[at] in (PLAIN, ASIDE) and _is_titled(line, at):
            found[at] = "name"
        elif found[at - 1] in GOALS:
            end = 1 + next(last for last in range(at, len(found)) if _ends_clause(line, last))
            own = [line.units[each] for each in range(at, end) if found[each] not in (GOAL, *GOALS)]
            if not any(x.word in _TURNS or stem(x.word) in sided() or x.match("shadow") for x in own):
                side = found[at - 1]
                found[at:end] = [side] * (end - at)
    return found


def _is_titled(line: Lexed, at: int) -> bool:
    """A capitalised word, or the "of" before one that names nothing known."""
    unit, following = line.units[at], line.units[at + 1 : at + 2]
    joins = unit.word == "of" and any(map(line.is_unknown_name, following))
    return joins or line.is_capital(unit.first)


def _ends_clause(line: Lexed, at: int) -> bool:
    return at == len(line.units) - 1 or line.tokens[line.units[at].last - 1].ends_clause


def is_odd(line: Lexed, span: Span) -> bool:
    """A fraction or a negative number, where a whole one is needed."""
    unit = span.units[0]
    signed = unit.word.startswith("-") or (unit.first > 0 and line.tokens[unit.first - 1].word in ("minus", "negative"))
    return (unit.is_fraction and slot_of(span.label) == "number") or (signed and span.label in _SIGNED)


def taken(line: Lexed, span: Span, cast: Cast) -> Taken:
    """A span as the grammar would have matched it. A name that is not known keeps its words, under another label."""
    first, last = span.units[0].first, span.units[-1].last
    said, slot = between(line.text, line.tokens, first, last), slot_of(span.label)
    fill = Fill(last, value=said, said=said, comma=line.tokens[last - 1].ends_clause)
    if span.label in (PLAIN, ASIDE):
        return Taken("", "", fill._replace(said=said.lower() if not span.units[0].matches else said))
    if slot == "text":
        slot = "name" if span.label in _NEW_NAMES else "rest" if span.label == "words" else "text"
        words = re.sub(r"(?i)[,.…]*\s+(um+|uh+|erm?)\b[,.…]*", "", said)
        if span.label == "words":
            words = line.text[line.tokens[first].start :].strip()
        free = line.tokens[first].start, line.tokens[last - 1].end
        if span.label == "noun":
            return Taken("kind", "noun", fill._replace(value=words))
        return Taken(slot, span.label, fill._replace(value=words, said=words, free=free))
    if slot == "god" and _FIRST_PERSON.issuperset(span.words):
        return Taken("", "me", fill._replace(value=""))
    if slot in NAME_SLOTS:
        if not (match := _piece(span, slot, cast)):
            return Taken("", f"unknown {span.label}", fill)
        state = cast.state
        shown = state.shadow_name(match.value) if slot == "shadow" else state.piece(slot, match.value).name  # type: ignore[arg-type]
        error = match.error * len(code(shown))
        heard = " ".join(span.words) if error else ""
        return Taken(
            slot, span.label, fill._replace(value=match.value, said=shown, heard=heard, cost=error, error=error)
        )
    value = next(_fixed(span, slot), None)
    if value is None:
        return Taken("", f"unknown {span.label}", fill)
    return Taken("" if slot == "side" else slot, span.label, fill._replace(value=value))


def _piece(span: Span, slot: str, cast: Cast) -> Match | None:
    if match := span.units[0].match(slot):
        return match
    words = span.words
    if words and (name := named(words, slot, cast)):
        return Match(slot, int(name.value))
    if slot == "god" and _THIRD_PERSON.issuperset(words):
        god = last_god(cast.snapshot)
        god = cast.snapshot.margins.speaker if god is None else god
        return None if god is None else Match(slot, god)
    if slot == "thing":
        return _thing(span, cast)
    return by_sound(" ".join(words), (slot,), cast, _LOOSEST)


def _thing(span: Span, cast: Cast) -> Match | None:
    """By a pronoun, by what it is where there is only one ("the sword"), or by its sound."""
    words, state = span.words, cast.state
    if _THIRD_PERSON.issuperset(set(words) - {"the", "last"}):
        kinds = {"they": ("race",), "them": ("race",), "there": PLACES, "he": CREATURES, "she": CREATURES}
        thing = last_thing(cast.snapshot, kinds.get("".join(words), ()))
        return Match("thing", thing.id) if thing else None
    noun = noun_in(" ".join(words))
    alike = [thing for kind in noun.kinds for thing in state.standing(kind)]
    alike = [thing for thing in alike if noun.is_kind or thing.noun == noun.head or thing.kind in _BY_WHAT_IT_IS]
    if len(alike) == 1:
        return Match("thing", alike[0].id)
    return None if noun.kinds else by_sound(" ".join(words), ("thing",), cast, _LOOSEST)


def _fixed(span: Span, slot: str) -> Iterator[int | str]:
    words, known = span.words, vocabulary()
    if slot == "side":
        is_dark = not _DARK.isdisjoint(words) or any(unit.match("shadow") for unit in span.units)
        if is_dark or not any(unit.match("thing") for unit in span.units):
            yield "shadow" if is_dark else "god"
    elif slot == "number":
        if match := span.units[0].match(slot):
            yield match.value
        yield from (value for value, forms in known.numbers.items() if " ".join(words) in forms)
    else:
        for size in range(len(words), 0, -1):
            for part in (words[at : at + size] for at in range(len(words) - size, -1, -1)):
                yield from (name.value for name in fixed_names(slot).spelt("".join(part)))
                if slot == "award":
                    yield from (award for award, forms in known.awards.items() if " ".join(part) in forms)
        if slot == "kind":
            yield from noun_in(" ".join(words)).kinds[:1]
