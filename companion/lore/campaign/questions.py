"""The stock questions that turn a thread into an adventure, and who in the world would care."""

from collections.abc import Iterable

from companion.lore.codex import Codex, keys
from companion.lore.peoples import household, is_place, ties_of
from companion.lore.wording.lines import Key, Link
from companion.rules.pieces import PEOPLES
from companion.store import lore_records as r

_MOST_WHO_CARE = 5
# {it} is the thread's subject and {who} one who cares. No verb agrees with either, as each may be one or many.
_QUESTIONS = {
    "War": (
        "What would {it} give to end it, and who would lose by a peace?",
        "Who deals with both {it} and the enemy, and in what?",
    ),
    "Grudge": ("What would {it} pay to see it settled?", "Who close to {it} has secretly crossed over?"),
    "Empty throne": ("Who has a claim to {it}, and which of them was never meant to know it?",),
    "A Shadow's victory": (
        "It is getting worse. Whom will {who} send to find out why?",
        "Who brings {who} word of a way to undo it, and at what price?",
        "Who has done well out of it, and what are they hiding from {who}?",
        "What will {who} lose first, if nobody acts?",
        "Who has fled from it, and what have they brought with them?",
    ),
    "Lost artefact": (
        "What will {who} offer for {it}, and who else is on the way to it?",
        "Who would rather that {who} never saw {it} again?",
    ),
    "Foretold": (
        "What first sign of it will {who} see, and tell nobody?",
        "Who is trying to hurry it, and what will {who} do to stop them?",
    ),
    "Flaw": (
        "Someone has offered {who} a way to mend it. What would that break?",
        "Who has learnt to use it against {who}?",
    ),
    "Curse": (
        "There is a rumour that someone is free of it. What would {who} do to find them?",
        "What would its maker ask of {who} for lifting it?",
    ),
    "Living monster": (
        "Something that {who} cannot do without lies in the lair of {it}. What is it?",
        "Who is leaving offerings to {it}, and why does that frighten {who}?",
    ),
    "Twisted": ("Can {it} be set right, and who has come to need it as it is?",),
}


def who_cares(codex: Codex, touched: Iterable[Key]) -> list[Link]:
    """The mortals who are touched, their rulers, and those who live where it is."""
    things = [codex.things[id] for what, id in touched if what == "thing"]
    living = [x for x in things if x.kind in (*PEOPLES, "hero") or x.entry in ("person", "group")]
    near = [id for x in things if x not in living for id in (x.id if is_place(x) else None, codex.lands[x.id])]
    own = [member for x in things for member in household(codex, ("thing", x.id))]
    found = keys("thing", *(x.id for x in living))
    found += [tie.subject.key for tie in ties_of(codex, own, "rules", side=1)]
    found += [tie.subject.key for tie in ties_of(codex, keys("thing", *near), "lives in", side=1)]
    mortals = (key for key in found if key[0] == "thing" and _can_care(codex.things[key[1]]))
    return [codex.link(*key) for key in dict.fromkeys(mortals)][:_MOST_WHO_CARE]


def _can_care(thing: r.Thing) -> bool:
    return thing.standing and thing.kind != "monster"


class Questions:
    """Asks each stock question once. When those of a kind have run out, its threads go without."""

    def __init__(self) -> None:
        self._left = {kind: list(questions) for kind, questions in _QUESTIONS.items()}

    def ask(self, kind: str, subject: Link | None, cares: list[Link]) -> str:
        """The first that is left for which there is somebody to name."""
        who = next((link for link in cares if not subject or link.key != subject.key), None)
        question = next((x for x in self._left[kind] if who or "{who}" not in x), "")
        if question:
            self._left[kind].remove(question)
        return question.format(it=subject and subject.name, who=who and who.name)
