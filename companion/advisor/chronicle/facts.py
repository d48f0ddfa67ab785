"""An era's record as flat statements: what a model is given to retell, and what the GM sees behind a paragraph."""

import re
from collections.abc import Sequence

from companion.advisor.chronicle.deeds import Battle, Coming, Deed, Fate, Making, Record, Struggle, Tale, Tie, Years
from companion.advisor.chronicle.excerpts import quoted
from companion.advisor.sentences import opening_words, word_count
from companion.english.inflection import every, some, spelt, words_of
from companion.english.tense import Context, Tense, retold
from companion.rules.history import BEARINGS, WITHIN
from companion.rules.wording import capital, plural

_BESTOWS = {"curse": "cursed", "empowerment": "empowered", "inspiration": "inspired", "protection": "protected"}
BESTOWED = tuple(_BESTOWS)
EARLIER, FORETOLD = "In an earlier era", "It was foretold, and had yet to happen"
_SHOWN_WORDS = 120  # of a fact that is kept with a chronicle
_CALLED = {
    "land": ("land", "of"),
    "race": ("people", "called"),
    "animal": ("beast", "called"),
    "weather": ("weather", "known as"),
    "concept": ("truth", "of"),
    "hero": ("hero", ""),
    "food staple": ("food", "called"),
    "construction material": ("material", "called"),
    "useless material": ("trifle", "called"),
    "supernatural material": ("marvel", "called"),
    "plane": ("realm", "of"),
    "technology": ("craft", "of"),
    "miracle": ("wonder", "of"),
    "prophecy": ("prophecy", "of"),
}
_TIES = {  # as it begins, and as it ends
    "lives in": ("{a} lived in {b}", "{a} left {b}"),
    "rules": ("{a} ruled {b}", "{a} ceased to rule {b}"),
    "founded": ("{a} founded {b}", ""),
    "worships": ("{a} worshipped {b}", "{a} ceased to worship {b}"),
    "part of": ("{a} formed part of {b}", "{a} ceased to be part of {b}"),
    "capital of": ("{a} served as the capital of {b}", "{a} ceased to be the capital of {b}"),
    "came from": ("{a} came from {b}", ""),
    "split from": ("{a} broke away from {b}", ""),
    "at war with": ("{a} went to war with {b}", "the war of {a} and {b} ended"),
    "allied with": ("{a} made an alliance with {b}", "the alliance of {a} and {b} ended"),
    "hates": ("{a} hated {b}", "{a} ceased to hate {b}"),
    "carries": ("{a} took up {b}", "{a} gave up {b}"),
}


def catalogue(makings: Sequence[Making], *, terse: bool = False) -> str:
    """Things by kind: "the lands of A and B, the people called C and three plants"."""
    kinds: dict[str, list[Making]] = {}
    for making in makings:
        kinds.setdefault(making.noun or ("" if making.kind == "entry" else making.kind or ""), []).append(making)
    parts = []
    for kind, alike in kinds.items():
        names, unnamed = [name for m in alike for name in m.names], sum(m.unnamed for m in alike)
        speak_for_themselves = terse and any(name.casefold().startswith("the ") for name in names)
        if kind and names and not speak_for_themselves and not all(kind in name.casefold() for name in names):
            noun, joint = _CALLED.get(kind, (kind, "called"))
            joint = "" if terse and joint == "called" else joint
            parts.append(" ".join(filter(None, ("the", plural(noun) if names[1:] else noun, joint, every(names)))))
        else:
            parts += [every([name]) for name in names]
        if unnamed:
            targets = every(dict.fromkeys(m.target for m in alike if m.target and kind in BESTOWED))
            parts.append(some(unnamed, kind or None) + (f" for {targets}" if targets else ""))
    if len(parts) > 1 and any(" and " in part for part in parts):
        return f"{'; '.join(parts[:-1])}{';' if len(parts) > 2 else ','} and {parts[-1]}"
    return every(parts)


def outcome(record: Record, roll: Struggle, tense: Tense = "past", wisher: str = "") -> str | None:
    """The winning goal as a clause, or ``None`` if it can only be quoted."""
    numbers = {
        words[-1]: subject.plural
        for id in roll.things
        if (subject := record.subjects[id]).plural is not None and (words := words_of(subject.name))
    }
    return retold(roll.goal, tense, Context(wisher or every([roll.winner]), roll.god, roll.referent, numbers))


def relation(tie: Tie) -> str:
    """A clause, without the reason."""
    if tie.kind in (*BEARINGS, *WITHIN):
        form = f"{{a}} {'no longer ' if tie.ended else ''}lay {tie.kind} {{b}}"
    elif tie.former and tie.kind == "lives in":
        form = "{a} moved from {former} to {b}"
    elif tie.former and tie.kind == "rules":
        form = "{a} ruled {b} after {former}"
    else:
        form = _TIES[tie.kind][tie.ended] or "it ceased to be said that " + _TIES[tie.kind][0]
    return form.format(a=every(tie.subjects), b=every(tie.objects), former=tie.former)


def with_reason(clause: str, why: str) -> str:
    """A whole sentence."""
    if re.match(r"(?:over|for|about|after|to)\b", why):
        return f"{capital(clause)} {why.rstrip('.')}."
    return f"{capital(clause)}: {quoted(why)}" if why else f"{capital(clause)}."


def statement(record: Record, deed: Deed) -> str:
    match deed:
        case Tie() if deed in record.past:
            return with_reason(f"since an earlier era, {every(deed.subjects + deed.objects)} were at war", deed.why)
        case Struggle() if deed in record.past:
            return f"{EARLIER}: {_struggle(record, deed)}"
        case Making():
            return _making(deed)
        case Tale():
            about = f" of {every(deed.about)}" if deed.about else ""
            leads = {"myth": f"{deed.teller} told this myth{about}", "flaw": f"The flaw{about}"}
            lead = "Of the years that followed it is told" if deed.kind == "telling" else f"It is told{about}"
            return f"{leads.get(deed.kind, lead)}: {quoted(deed.text)}"
        case Struggle():
            return _struggle(record, deed)
        case Battle():
            one, other = every(deed.attackers), every(deed.defenders)
            ends = {"won": f"{one} defeated {other}", "lost": f"{other} defeated {one}", "stalemate": "neither won"}
            return capital(f"{one} fought {other}, and {ends[deed.outcome]}.")
        case Fate(foretelling=Struggle(goal=goal)):
            return f"The prophecy of {deed.name} ({goal}) {'came true' if deed.fate == 'came true' else 'was averted'}."
        case Fate():
            fate = deed.fate or "it is forgotten how"
            name = f"{deed.name} ({deed.words})" if deed.words else deed.name
            name += f", beaten by {every(deed.victors)}" if deed.victors else ""
            return f"The fate of {name}{', and its end' if deed.falls else ''}: {quoted(fate)}"
        case Coming(name, parent):
            return f"{parent} gave birth to a new god, {name}." if parent else f"The god {name} arrived."
        case Tie(kind="at war with", ended=True):
            return f"{capital(relation(deed))} in peace."
        case Tie():
            return with_reason(relation(deed), deed.why)
        case Years(years):
            return capital(f"{spelt(years)} {'year' if years == 1 else 'years'} passed.")


def _making(making: Making) -> str:
    words = f": {quoted(making.words)}" if making.words else "."
    if making.kind == "decree":
        return f"{making.maker} decreed{words}"
    if making.is_age:
        return f"{making.maker} brought the world into {every(making.names)}{words}"
    if making.kind in _BESTOWS and making.target:
        called = f" with {every(making.names)}" if making.names else ""
        return capital(f"{making.maker} {_BESTOWS[making.kind]} {making.target}{called}{words}")
    target = f" for {making.target}" if making.target not in ("", making.place) else ""
    things = catalogue([making]) + target + (f" in {making.place}" if making.place else "")
    if making.role in ("gm", "history"):
        return f"By no god's hand came {things}{words}"
    return capital(f"{making.maker} made {things}{words}")


def _struggle(record: Record, roll: Struggle) -> str:
    rival = roll.shadow if roll.shadow.startswith(roll.god) else f"the god's own Shadow, {roll.shadow}"
    over = f", over {roll.over}" if roll.over else ""
    parts = [f"{'Late in the era, ' if roll.ends_era else ''}{roll.god} strove with {rival}{over}."]
    parts += [f"{god} sent the demigod {meddler} to meddle." for meddler, god in roll.meddlers]
    helped = f", helped by {every(roll.allies)}" if roll.allies else ""
    parts.append(f"{roll.winner} overcame {roll.shadow if roll.god_won else roll.god}{helped}.")
    if roll.prophecy:
        parts.append(f"{roll.prophet} became the prophet of {roll.prophecy}.")
    if roll.goal:
        told = outcome(record, roll, "future" if roll.prophecy else "past")
        lead = FORETOLD if roll.prophecy else "This came true"
        parts.append(f"{lead}: {f'{told}.' if told else quoted(roll.goal)}")
    if roll.twisted or roll.destroyed:
        parts.append(f"That left {roll.over} {'twisted' if roll.twisted else 'destroyed'}.")
    return " ".join(map(capital, parts))


def setting(record: Record) -> str:
    gods = every(f"{name} ({style})" if style else name for name, style in record.gods)
    lines = [f"This is era {record.era} of {record.world or 'the world'}{', and the last' if record.last else ''}."]
    lines.append(f"The gods who shaped it: {gods}.")
    if record.years[0] == record.years[1] != 0:
        lines.append(f"It begins in the year {record.years[0]:,}.")
    elif any(record.years):
        lines.append(f"It runs from the year {record.years[0]:,} to the year {record.years[1]:,}.")
    for label, names in (("Standing from before", record.inherited), ("Honoured above all at the end", record.winners)):
        lines += [f"{label}: {every(names)}."] if names else []
    return " ".join(lines)


def facts_of(record: Record) -> list[str]:
    """The setting first, then what is recalled, and then the era's deeds in order."""
    deeds = [statement(record, deed) for deed in (*record.past, *record.deeds)]
    return [setting(record), *deeds, *([] if record.deeds else ["Nothing was made, and nothing was fought over."])]


def names_in(record: Record) -> list[str]:
    names = [name for name, _ in record.gods] + [subject.name for subject in record.subjects.values()]
    for deed in (*record.past, *record.deeds):
        if isinstance(deed, Struggle):
            names += [deed.god, deed.shadow, deed.prophet, *(name for pair in deed.meddlers for name in pair)]
        elif isinstance(deed, Coming):
            names.append(deed.name)
    return [name for name in dict.fromkeys([*names, *record.inherited]) if name]


def shown(facts: Sequence[str]) -> tuple[str, ...]:
    """As they are kept with a chronicle. A long myth is in the journal already."""
    cut = (f"{opening_words(fact, _SHOWN_WORDS)}…" if word_count(fact) > _SHOWN_WORDS else fact for fact in facts)
    return tuple(dict.fromkeys(cut))
