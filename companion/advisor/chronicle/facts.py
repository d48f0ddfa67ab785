"""An era's record as flat statements: what a model is given to retell, and what the GM sees behind a paragraph."""

from collections.abc import Sequence

from companion.advisor.chronicle.deeds import Battle, Coming, Deed, Fate, Making, Record, Struggle, Tale, Tie, Years
from companion.advisor.chronicle.excerpts import fluent, quoted
from companion.advisor.chronicle.wording import BESTOWS, Wording
from companion.advisor.sentences import opening_words, word_count
from companion.english.inflection import every, spelt
from companion.english.wording import capital

EARLIER, FORETOLD = "In an earlier era", "It was foretold, and had yet to happen"
_SHOWN_WORDS = 120  # of a fact that is kept with a chronicle


def statement(record: Record, deed: Deed, passage: str = "") -> str:
    """Returns a deed with all its details. ``passage`` stands for the whole of a tale."""
    wording = Wording(record)
    match deed:
        case Tie() if deed in record.past:
            why = f" ({deed.why})" if deed.why else ""
            return f"Since an earlier era, {wording.names(*deed.subjects, *deed.objects)} were at war{why}."
        case Struggle() if deed in record.past:
            return f"{EARLIER}: {_result(wording, deed)}"
        case Struggle():
            return f"{_contest(deed)} {_result(wording, deed)}".strip()
        case Making():
            return _making(wording, deed)
        case Tale():
            about = f" of {every(deed.about)}" if deed.about else ""
            leads = {"myth": f"{deed.teller} told this myth{about}", "flaw": f"The flaw{about}"}
            lead = "Of the years that followed it is told" if deed.kind == "telling" else f"It is told{about}"
            return f"{leads.get(deed.kind, lead)}: {quoted(passage or fluent(deed.text))}"
        case Battle(outcome="lost"):
            one, other = every(deed.attackers), every(deed.defenders)
            return capital(f"{one} fought {other}, and {other} defeated {one}.")
        case Fate(foretelling=Struggle(goal=goal)):
            return f"The prophecy of {deed.name} ({goal}) {'came true' if deed.fate == 'came true' else 'was averted'}."
        case Fate():
            name = f"{deed.name} ({deed.words})" if deed.words else deed.name
            return f"The fate of {name}{', and its end' if deed.falls else ''}: {deed.fate or 'it is forgotten how'}."
        case Years(years):
            return capital(f"{spelt(years)} {'year' if years == 1 else 'years'} passed.")
        case Tie(ended=True) if not wording.clause(deed):
            return f"It is no longer said that {every(deed.subjects)} {deed.kind} {every(deed.objects)}."
    return capital(f"{wording.clause(deed)}.")


def _making(wording: Wording, making: Making) -> str:
    words = f": {quoted(making.words)}" if making.words else "."
    if making.kind == "decree":
        return f"{making.maker} decreed{words}"
    if making.is_age:
        return f"{making.maker} brought the world into {every(making.names)}{words}"
    if making.kind in BESTOWS and making.target:
        deed = BESTOWS[making.kind][bool(making.names)].format(target=making.target, names=every(making.names))
        return capital(f"{making.maker} {deed}{words}")
    kind = making.noun or ("" if making.kind == "entry" else making.kind)
    things = wording.things(making) + (f" ({kind})" if kind and making.names else "")
    things += f" for {making.target}" if making.target not in ("", making.place) else ""
    things += f" in {making.place}" if making.place else ""
    lead = {"gm": "By no god's hand came", "history": "The histories name"}.get(making.role, f"{making.maker} made")
    return capital(f"{lead} {things}{words}")


def _contest(roll: Struggle) -> str:
    loser = roll.shadow if roll.god_won else roll.god
    whose = "" if roll.shadow.startswith(roll.god) else f" ({roll.shadow} is the god's own Shadow)"
    helped = f", helped by {every(roll.allies)}" if roll.allies else ""
    over = f" over {roll.over}" if roll.over else ""
    lead = "Late in the era, in a struggle" if roll.ends_era else "In a struggle"
    meddling = (f"{god} had sent the demigod {meddler} to meddle." for meddler, god in roll.meddlers)
    return " ".join([f"{lead}{over}, {roll.winner} overcame {loser}{whose}{helped}.", *meddling])


def _result(wording: Wording, roll: Struggle) -> str:
    parts = [f"{roll.prophet} became the prophet of {roll.prophecy}."] if roll.prophecy else []
    if roll.goal:
        told = wording.outcome(roll, "future" if roll.prophecy else "past")
        meaning = f" (said of {roll.referent})" if roll.referent else ""
        wish = f"{told}." if told else f"the wish of {roll.winner}{meaning}, {quoted(roll.goal)}"
        parts.append(f"{FORETOLD if roll.prophecy else 'This came true'}: {wish}")
    if roll.twisted or roll.destroyed:
        parts.append(f"{roll.winner} {'twisted' if roll.twisted else 'destroyed'} {roll.over}.")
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
    """Returns the setting, then what is recalled of earlier eras, and then the era's deeds in order."""
    deeds = [statement(record, deed) for deed in (*record.past, *record.deeds)]
    return [setting(record), *deeds, *([] if record.deeds else ["Nothing was made, and nothing was fought over."])]


def names_in(record: Record) -> list[str]:
    names = [name for name, _ in record.gods] + [subject.name for subject in record.subjects.values()]
    for deed in (*record.past, *record.deeds):
        if isinstance(deed, Struggle):
            names += [deed.god, deed.shadow, deed.prophet, *(name for pair in deed.meddlers for name in pair)]
        elif isinstance(deed, Coming):
            names.append(deed.name)
        elif isinstance(deed, Making) and deed.role not in ("gm", "history"):
            names.append(deed.maker)
    return [name for name in dict.fromkeys([*names, *record.inherited]) if name]


def shown(facts: Sequence[str]) -> tuple[str, ...]:
    """Returns facts as they are kept with a chronicle: cut short, as a long myth is in the journal already."""
    cut = (f"{opening_words(fact, _SHOWN_WORDS)}…" if word_count(fact) > _SHOWN_WORDS else fact for fact in facts)
    return tuple(dict.fromkeys(cut))
