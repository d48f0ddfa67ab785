"""An era's record as flat statements for a model to retell, and what a retelling must not leave out."""

import json
from typing import NamedTuple

from companion.advisor.plain_chronicle import catalogue, every
from companion.advisor.record import Battle, Coming, Deed, Fate, Gift, Making, Record, Struggle, Tale

_MAJOR_THINGS = 12  # of an era with more, a chronicle may pass over the cheapest
_MAJOR_ROLLS = 12
_OUTCOMES = {"won": "and won", "lost": "and lost", "stalemate": "and neither won"}


class Major(NamedTuple):
    """An event that a chronicle must tell: it names the thing, or shares words with the goal."""

    name: str = ""
    goal: str = ""


def _said(words: str) -> str:
    return json.dumps(words, ensure_ascii=False)


def statement(deed: Deed) -> str:
    match deed:
        case Making(kind="decree"):
            return f"{deed.maker} decreed: {_said(deed.words)}"
        case Making(is_age=True):
            return f"{deed.maker} brought the world into {every(deed.names)}."
        case Making():
            target = f" for {deed.target}" if deed.names and deed.target not in ("", deed.place) else ""
            things = catalogue([deed]) + target + f" in {deed.place}" * bool(deed.place)
            return f"By no god's hand came {things}." if deed.role == "gm" else f"{deed.maker} made {things}."
        case Tale(kind="myth"):
            return f"{deed.teller} told this myth{f' of {every(deed.about)}' * bool(deed.about)}: {_said(deed.text)}"
        case Tale(kind="telling"):
            return f"The long years of the era's end are told so: {_said(deed.text)}"
        case Tale():
            return f"It is told{f' of {every(deed.about)}' * bool(deed.about)}: {_said(deed.text)}"
        case Struggle():
            return _struggle(deed)
        case Battle():
            return f"{every(deed.attackers)} fought {every(deed.defenders)} {_OUTCOMES[deed.outcome]}."
        case Fate():
            return f"The fate of {deed.name}: {_said(deed.fate)}."
        case Gift():
            return f"{deed.bearer} took up {deed.artefact}."
        case Coming():
            return (
                f"{deed.parent} brought forth a new god, {deed.name}."
                if deed.parent
                else f"The god {deed.name} arrived."
            )


def _struggle(roll: Struggle) -> str:
    winner = roll.god if roll.god_won else roll.shadow
    rival = roll.shadow if roll.shadow.startswith(roll.god) else f"its Shadow, {roll.shadow},"
    parts = [
        f"{'As the era ended, ' * roll.ends_era}{roll.god} strove with {rival}{f' over {roll.over}' * bool(roll.over)}"
    ]
    parts += [f"{god} sent the demigod {meddler} to meddle" for meddler, god in roll.meddlers]
    parts.append(f"{winner} won" + f", helped by {every(roll.allies)}" * bool(roll.allies))
    if roll.prophecy:
        parts.append(f"{roll.prophet} became the prophet of {roll.prophecy}")
    if roll.goal:
        result = "it is foretold, and has yet to happen" if roll.prophecy else "this wish came true"
        parts.append(f"So {result}: {_said(roll.goal)}")
    if roll.twisted or roll.destroyed:
        parts.append(f"That left {roll.over} {'twisted' if roll.twisted else 'destroyed'}")
    return ". ".join(part.rstrip(",") for part in parts) + "."


def setting(record: Record) -> list[str]:
    gods = every(f"{name} (god of {portfolio})" if portfolio else name for name, portfolio in record.gods)
    lines = [
        f"This is era {record.era} of {record.world or 'the world'}{', and the last' * record.last}. Its gods: {gods}."
    ]
    for label, names in (
        ("Standing from before", record.inherited),
        ("Twisted in earlier eras", record.scars),
        ("Prophecies open when it began", record.prophecies),
        ("Honoured above all at the end", record.winners),
    ):
        lines += [f"{label}: {every(names)}."] * bool(names)
    return lines


def major_events(record: Record) -> list[Major]:
    makings = sorted((d for d in record.deeds if isinstance(d, Making)), key=lambda m: -m.cost / (len(m.names) or 1))
    names = [name for making in makings for name in making.names][:_MAJOR_THINGS]
    rolls = [deed for deed in record.deeds if isinstance(deed, Struggle)][-_MAJOR_ROLLS:]
    turns = [roll.prophecy or roll.over for roll in rolls if roll.prophecy or roll.twisted or roll.destroyed]
    for deed in record.deeds:
        if isinstance(deed, Coming) or (isinstance(deed, Fate) and deed.falls and not deed.words):
            turns.append(deed.name)
        elif isinstance(deed, Battle) and deed.between_gods:
            turns += [*deed.attackers, *deed.defenders]
    named = [Major(name=name) for name in dict.fromkeys(names + turns[-_MAJOR_THINGS:])]
    return named + [Major(goal=roll.goal) for roll in rolls if roll.goal]
