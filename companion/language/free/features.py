"""What the model sees of a line. Each feature is a string; its weights are found by its hash."""

from typing import NamedTuple

from companion.language.cast import fixed_names
from companion.language.free.lexicon import Lexed, Unit
from companion.language.free.vocabulary import groups_of, sided, stem, vocabulary
from companion.language.nouns import LONGEST_NOUN, look_up
from companion.rules.pieces import CREATURES, PLACES
from companion.rules.state import State

_REACH = 4  # words to either side that count in any order
_FAR = 9  # the same for a name or a number, whose role may be said a long way off


class Features(NamedTuple):
    """``cues`` speak for an intent, unless their word is in a slot. They begin with one entry for the whole line."""

    cues: list[list[str]]
    slots: list[list[str]]


def situation(state: State) -> str:
    """What the table is in the middle of, as the sentences' ``when`` names it."""
    roll = state.open_roll
    if state.open_passage:
        return "passage"
    if state.vote:
        return "vote"
    if state.open_fight:
        return "dice"
    if roll:
        return "goal" if not (roll.god_goal and roll.shadow_goal) else "dice" if roll.dice_awaited else "fallen"
    return "telling" if state.phase == "era telling" else "play"


def _sort(unit: Unit, state: State) -> list[str]:
    """What else is known of a name or a number."""
    sorts = [f"@{match.slot}" for match in unit.matches[1:]]
    if thing := unit.match("thing"):
        kind = state.things[thing.value].kind
        sort = "creature" if kind in CREATURES else "place" if kind in PLACES else kind
        sorts.append(f"@{sort if sort in ('creature', 'place', 'race', 'artefact', 'prophecy') else 'other'}")
    if number := unit.match("number"):
        sorts.append("@one" if number.value == 1 else "@few" if number.value <= 6 else "@many")
    if unit.matches[0].error:
        sorts.append("@misheard")
    return sorts


def _listed(line: Lexed) -> list[list[str]]:
    """For each unit, the word lists that hold it, alone or with its neighbours."""
    words = [unit.word for unit in line.units]
    marks: list[list[str]] = [[] for _ in words]
    others = {form for forms in vocabulary().awards.values() for form in forms}
    for first in range(len(words)):
        for last in range(first + 1, min(first + LONGEST_NOUN, len(words)) + 1):
            said, found = words[first:last], []
            if noun := look_up(said):
                found += ["#kind" if noun.is_kind else "#noun"] + ["#compound"] * (len(said) > 1)
            if fixed_names("award").spelt("".join(said)) or " ".join(said) in others:
                found.append("#award")
            for at in range(first, last):
                marks[at] += [mark for mark in found if mark not in marks[at]]
    for at, word in enumerate(words):
        if fixed_names("age").spelt(word):
            marks[at].append("#age")
        if len(word) == 1 and word not in "asi":
            marks[at].append("#letter")
    return marks


def _gap(line: Lexed, unit: Unit) -> str:
    token = line.tokens[unit.last - 1]
    return "." if token.ends_sentence else "," if token.ends_clause else "'" if token.gap in ("'", "’") else "_"


def features(line: Lexed, state: State, when: str, unseen: frozenset[int] = frozenset()) -> Features:
    """``unseen`` units are treated as words that were never met, so that fitting learns to do without them."""
    units, listed = line.units, _listed(line)
    words, stems, sorts, broad = [], [], [], []
    for at, unit in enumerate(units):
        word = f"@{unit.matches[0].slot}" if unit.matches else unit.word
        groups = _sort(unit, state) if unit.matches else groups_of(word)
        words.append("?" if at in unseen and not unit.matches else word)
        stems.append(word if unit.matches else stem(words[-1]))
        sorts.append(groups + ([] if unit.matches else listed[at]))
        broad.append(word if unit.matches else (sorts[-1] or stems[-1:])[0])
    gaps = [_gap(line, unit) for unit in units[:-1]] + ["$", "^"]
    capitals = [str(int(line.is_capital(unit.last - 1))) for unit in units] + ["$", "^"]
    s, b, near = [*stems, "$", "$", "^", "^"], [*broad, "$", "$", "^", "^"], [*sorts, [], []]
    asks = "?" in line.text
    whole = ["line", f"when {when}", f"asks {asks}", f"size {min(len(units), 8)}", f"last {s[len(units) - 1]}"]
    whole += [f"first {words[0]}", f"first {b[0]} {asks}", f"first {s[0]} {s[1]}", f"first {b[0]} {b[1]} {b[2]}"]
    whole += [f"has {sort} {min(words.count(sort), 3)}" for sort in ("@god", "@thing", "@number", "@meddler")]
    cues, slots, leanings = [whole], [["line"]], ["^", "^"]
    for at, unit in enumerate(units):
        own = [f"w {words[at]}", f"s {s[at]}", *(f"g {sort}" for sort in sorts[at])]
        pairs = [
            f"<s {s[at - 1]} {s[at]}",
            f">s {s[at]} {s[at + 1]}",
            f"<b {b[at - 1]} {b[at]}",
            f">b {b[at]} {b[at + 1]}",
        ]
        cue = [*own, *pairs, f"<>b {b[at - 1]} {b[at]} {b[at + 1]}", f"opens {gaps[at - 1] != '_'} {words[at]}"]
        cue += [f"then {b[at]} {later}" for later in dict.fromkeys(broad[at + 2 : at + 2 + _REACH])]
        slot = ["word", *own, *pairs, f"gaps {gaps[at - 1]} {gaps[at]}", f"gap< {gaps[at - 1]} {b[at]}"]
        slot += [f"gap> {gaps[at]} {b[at]}", f"caps {capitals[at - 1]} {capitals[at]} {capitals[at + 1]}"]
        slot += [f"{side} {s[at + side]}" for side in (-2, -1, 1, 2)]
        slot += [f"{side}g {sort}" for side in (-1, 1) for sort in near[at + side]]
        slot += [f"<< {b[at - 2]} {b[at - 1]}", f">> {b[at + 1]} {b[at + 2]}", f"end {words[at][-3:]}"]
        slot += [f"< {word}" for word in dict.fromkeys(broad[max(0, at - _REACH) : at])]
        slot += [f"> {word}" for word in dict.fromkeys(broad[at + 1 : at + _REACH])]
        slot += [f"leans {leanings[-1]}", f"leans {leanings[-2]} {leanings[-1]}"]
        leanings += [s[at]] if s[at] in sided() else []
        if unit.matches:
            slot += _roles(at, b[at], stems, broad, gaps)
        cues.append(cue)
        slots.append(slot)
    return Features(cues, slots)


def _roles(at: int, sort: str, stems: list[str], broad: list[str], gaps: list[str]) -> list[str]:
    """Which of its sort a name or a number is, and what stands in its clause and around it."""
    place = f"{sort} {min(broad[:at].count(sort), 2)} {min(broad[at + 1 :].count(sort), 1)}"
    found = [place]
    for side, others in (
        ("<", range(at - 1, max(at - _FAR, -1), -1)),
        (">", range(at + 1, min(at + _FAR, len(broad)))),
    ):
        beyond = False
        for other in others:
            beyond |= gaps[other if side == "<" else other - 1] in ",." or broad[other] == sort or stems[other] == "and"
            found += [f"{sort} {side} {beyond} {broad[other]}", f"{place} {side} {stems[other]}"]
    return list(dict.fromkeys(found))
