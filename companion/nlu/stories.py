"""Reads the facts out of a story: a myth, a note, a telling or a roll's winning goal.

The tagger finds each deed, and points at the names of its parties, wherever in the story they stand.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from companion.nlu.context import Context
from companion.nlu.frames import Frame, Slot
from companion.nlu.lexicon.names import Lexicon
from companion.nlu.mentions import Named, Sort, names_in
from companion.nlu.resolve.history import facts_in
from companion.nlu.resolve.meanings import Unresolved
from companion.nlu.tagger import tagger
from companion.policy import policy
from companion.rules import commands as c
from companion.store.snapshot import Snapshot

if TYPE_CHECKING:
    from companion.nlu.tagger.model import Deed

_LONGEST = 6_000  # characters that are read, so that a very long passage does not hold up play
_POINTED = 0.2  # how likely a word must be to name a party, for its capital at a sentence's start to count
_LIVING: tuple[Sort, ...] = ("person", "group")
_REALMS: tuple[Sort, ...] = ("place", "group")
_MORTAL: tuple[Sort, ...] = ("person", "group", "place")
# The sorts that each variant's subject can be, its other party's label, and that one's sorts.
_ROLES: dict[str, tuple[tuple[Sort, ...], str, tuple[Sort, ...]]] = {
    **dict.fromkeys(("war", "peace", "allies", "hates"), (_MORTAL, "object", (*_MORTAL, "god"))),
    **dict.fromkeys(("lives", "moves", "came"), (_LIVING, "place", ("place",))),
    **dict.fromkeys(("dies", "returns"), (_MORTAL, "", ())),
    "destroys": ((*_LIVING, "god"), "object", (*_MORTAL, "thing")),
    "founds": ((*_LIVING, "god"), "object", _REALMS),
    "rules": (_LIVING, "object", _REALMS),
    "worships": (_LIVING, "object", ("god", "person")),
    "carries": (_LIVING, "object", ("thing",)),
    "part": (_REALMS, "object", _REALMS),
    "split": (_REALMS, "object", _REALMS),
    "capital": (("place",), "object", _REALMS),
    "lies": (("place", "event"), "place", ("place",)),
    "exists": ((*_MORTAL, "event"), "", ()),
}
_NEED_NO_SUBJECT = ("founds", "destroys")


def facts_of(text: str, snapshot: Snapshot) -> list[c.Fact | c.Record]:
    """Returns the facts that a story surely states, in order. Each stands alone, and may be known or illegal."""
    text, context, model = text[:_LONGEST], Context(Lexicon(snapshot), "typed"), tagger()
    deeds = [
        deed
        for deed in (model.deeds_in(text, context.lexicon) if model else ())
        if deed.frame.intent == "history" and deed.frame.variant in _ROLES and deed.frame.probability >= policy().story
    ]
    pointed = {at for deed in deeds for at, chance in (*deed.subject.items(), *deed.other.items()) if chance > _POINTED}
    nouns = [slot for deed in deeds for slot in deed.frame.slots if slot.label == "noun"]
    names = names_in(text, pointed, nouns, context)
    frames = filter(None, (_with_its_parties(deed, names) for deed in deeds))
    return list(dict.fromkeys(fact for frame in frames for fact in _facts(frame, context)))


def _with_its_parties(deed: "Deed", names: Sequence[Named]) -> Frame | None:
    """The deed's frame with a whole name for each party, or nothing if one that it needs cannot be told."""
    frame = deed.frame
    subject_sorts, label, other_sorts = _ROLES[frame.variant]
    others = _party(deed.other, _named_in(frame, label, names), names, other_sorts)
    rest = [each for each in names if each.name not in {other.name for other in others}]
    subjects = _party(deed.subject, _named_in(frame, "subject", rest), rest, subject_sorts)
    if (label and not others) or not (subjects or frame.variant in _NEED_NO_SUBJECT):
        return None
    taken = {each.name for each in (*subjects, *others)}
    places = [x for x in _named_in(frame, "place", names) if x.name not in taken and x.sort in ("place", "")]
    own = [slot._replace(start=-1) for slot in frame.slots if slot.label in ("way", "about", "why", "ended", "never")]
    parties = (*_slots("subject", subjects), *_slots("object", others if label == "object" else ()))
    places = others if label == "place" else places
    return frame._replace(slots=(*parties, *own, *_slots("place", places)))


def _named_in(frame: Frame, label: str, names: Sequence[Named]) -> list[Named]:
    """Those whose names end the slots with this label. "Durn's followers" is not Durn."""
    ends = {slot.end for slot in frame.slots if slot.label == label}
    return list({each.name: each for each in names if each.end in ends}.values())


def _party(
    pointed: Mapping[int, float], tagged: Sequence[Named], names: Sequence[Named], sorts: Sequence[Sort]
) -> list[Named]:
    """The likeliest name of a fitting sort, with any that the tagger marked beside it in the same role."""
    chances = defaultdict[str, float](float)
    fitting = {each.name: each for each in names if sorts and each.sort in (*sorts, "")}
    for each in (each for each in names if each.name in fitting):
        chances[each.name] += sum(chance for at, chance in pointed.items() if each.start <= at < each.end)
    likeliest = max(chances, key=chances.__getitem__, default="")
    found = [each for each in tagged if chances[each.name] > _POINTED / 2]
    found = found if likeliest in {each.name for each in found} else [fitting[likeliest]] if likeliest else []
    possible = sum(chances.values()) + 1 - sum(pointed.values())  # a fitting name, or nobody
    return found if sum(chances[each.name] for each in found) >= policy().party * possible else []


def _slots(label: str, names: Sequence[Named]) -> Iterator[Slot]:
    for each in names:
        yield from (Slot(label, each.name), *[Slot("noun", each.noun)] * bool(each.noun))


def _facts(frame: Frame, context: Context) -> list[c.Fact]:
    """What a story says of a known thing is in the story already, and is no fact to add."""
    try:
        return [fact for fact in facts_in(frame, context) if not isinstance(fact, c.Tell | c.DescribeThing)]
    except Unresolved:
        return []
