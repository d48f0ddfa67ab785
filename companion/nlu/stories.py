"""Reads the facts out of a story: a myth, a note, a telling or a roll's winning goal."""

import re
from collections.abc import Iterator

from companion.english.tokens import sentences, words_of
from companion.nlu.context import Context
from companion.nlu.frames import Frame, Slot
from companion.nlu.lexicon.names import Lexicon
from companion.nlu.mentions import Named, Sort, antecedent, is_pronoun, names_in
from companion.nlu.resolve.history import facts_in
from companion.nlu.resolve.meanings import Unresolved
from companion.nlu.tagger import tagger
from companion.policy import policy
from companion.rules import commands as c
from companion.store.snapshot import Snapshot

_LONGEST = 6_000  # characters that are read, so that a very long passage does not hold up play
_AT_ONCE = 50  # words; about the length of the passages that the tagger was fitted on
_PARTS = ("subject", "object", "place")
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
    "split": (("group", "place"), "object", ("group", "place")),
    "capital": (("place",), "object", ("group",)),
    "lies": (("place", "event"), "place", ("place",)),
    "exists": ((*_MORTAL, "event"), "", ()),
}
_PAIR = re.compile(r"(?i)(the (two|pair)|both)( of them)?")
# What a sentence says after one of these has not happened.
_UNREAL = re.compile(r"(?i)\b(if|unless|will|would|shall|might|rumou?rs?|claims?|dreams?|dreamed|nearly|tries|tried)\b")


def facts_of(text: str, snapshot: Snapshot) -> list[c.Fact | c.Record]:
    """Returns the facts that a story surely states, in order. Each stands alone, and may be known or illegal."""
    text, context = text[:_LONGEST], Context(Lexicon(snapshot), "typed")
    frames = [frame for frame in _frames(text, context) if frame.probability >= policy().story]
    slots = [slot for frame in frames for slot in frame.slots if slot.label in _PARTS]
    names, facts = names_in(text, {slot.start for slot in slots}, context), list[c.Fact | c.Record]()
    for frame in frames:
        if _is_told_as_true(text, frame) and (whole := _with_its_parties(frame, names)):
            names = _with_sorts_learnt(whole, names)
            facts += _facts(whole, context)
    return list(dict.fromkeys(facts))


def _frames(text: str, context: Context) -> Iterator[Frame]:
    """The moves of history, with their places in the whole text."""
    model, passages, at = tagger(), [""], 0
    for sentence in sentences(text):
        if len(f"{passages[-1]}{sentence}".split()) > _AT_ONCE:
            passages.append("")
        passages[-1] += sentence
    for passage in filter(None, passages) if model else ():
        assert model
        at = max(at, text.find(passage, at))
        found = model.tag(passage, "story", context.lexicon).frames
        yield from (frame.shifted(at) for frame in found if frame.intent == "history" and frame.variant in _ROLES)
        at += len(passage)


def _is_told_as_true(text: str, frame: Frame) -> bool:
    last = max((slot.start for slot in frame.slots if slot.label in _PARTS), default=frame.end)
    return not _UNREAL.search(re.split(r"[.!?]\s", text[:last])[-1])


def _meant(slot: Slot, names: list[Named], sorts: tuple[Sort, ...], others: list[str]) -> list[Named]:
    """Whom a slot names. A story's "the old king" or "Durn's followers" is nobody."""
    if within := [x for x in names if slot.start < x.end and x.start < slot.end]:
        return within if within[-1].end >= slot.end else []
    if _PAIR.fullmatch(slot.words):
        one = antecedent("", slot.start, names, sorts, others)
        return [x for x in (one and antecedent("", slot.start, names, sorts, [*others, one.name]), one) if x]
    return [found] if (found := antecedent(slot.words, slot.start, names, sorts, others)) else []


def _with_its_parties(frame: Frame, names: list[Named]) -> Frame | None:
    """The frame with a whole name for each party, or nothing if one that it needs cannot be told."""
    subjects, label, others = _ROLES[frame.variant]
    wanted = {"place": ("place",), "object": _REALMS, "subject": subjects} | ({label: others} if label else {})
    slots = [slot for slot in frame.slots if slot.label not in _PARTS]
    found: dict[str, tuple[Slot, Named]] = {}
    # Names first, so that a pronoun is not taken for another party of the same deed.
    for slot in sorted(frame.slots, key=lambda slot: is_pronoun(slot.words.lower())):
        for named in _meant(slot, names, wanted[slot.label], list(found)) if slot.label in _PARTS else ():
            found.setdefault(named.name, (slot._replace(words=named.name), named))
    parties = _in_their_roles(frame, [*found.values()])
    for role in ("subject", label) if label else ("subject",):
        has_it = any(slot.label == role or (role == label == "object" and _stands_in(frame, slot)) for slot in parties)
        if not has_it and (unsaid := _unsaid(frame, role, names, wanted[role], list(found))):
            found[unsaid.name] = Slot(role, unsaid.name), unsaid
            parties.append(Slot(role, unsaid.name))
        elif not has_it and not (role == "subject" and frame.variant in ("founds", "destroys")):
            return None
    return frame._replace(slots=tuple(sorted([*slots, *parties], key=lambda slot: slot.start)))


def _stands_in(frame: Frame, slot: Slot) -> bool:
    """One is crowned in a place, and so rules it."""
    return slot.label == "place" and frame.variant in ("rules", "part") and not frame.has("way")


def _in_their_roles(frame: Frame, found: list[tuple[Slot, Named]]) -> list[Slot]:
    """Gives each party the role that its sort allows, where the tagger has put it in one that it cannot fill."""
    subjects, label, others = _ROLES[frame.variant]
    slots = []
    for slot, named in found:
        own, other = (subjects, label) if slot.label == "subject" else (others, "subject")
        if slot.label not in ("subject", label) or not named.sort or named.sort in own:
            slots.append(slot)
        elif other and named.sort in (others if slot.label == "subject" else subjects):
            slots.append(slot._replace(label=other))
    first = [slot for slot in slots if slot.label == "subject"]
    if not first and (unsorted := [slot for slot, named in found if not named.sort and slot.label == label]):
        moved = any(slot.label == "subject" for slot, _ in found)  # then the two had each other's roles
        return [slot._replace(label="subject") if moved and slot in unsorted else slot for slot in slots]
    people = [slot for slot, named in found if slot.label == "subject" and named.sort != "group"]
    if frame.variant == "rules" and people:  # a realm that is named beside its ruler is what is ruled
        return [slot._replace(label=label) if slot in first and slot not in people else slot for slot in slots]
    if label == "object" and len(first) == len(slots) == 2 and frame.variant not in ("rules", "founds", "destroys"):
        return [first[0], first[1]._replace(label=label)]
    return slots


def _unsaid(frame: Frame, role: str, names: list[Named], sorts: tuple[Sort, ...], others: list[str]) -> Named | None:
    """A party that the tagger did not mark: a name or pronoun among the move's words, or else the last that fits."""
    if frame.variant == "exists" or (frame.has(role) and not (role == "object" and frame.variant == "rules")):
        return None
    inside = (x for x in names if frame.start <= x.start < frame.end and x.name not in others)
    if named := next((x for x in inside if x.sort in (*sorts, "")), None):
        return named
    pronouns = [word for run in frame.own_words for word in words_of(run) if is_pronoun(word)]
    if role != "subject" and not pronouns and frame.variant not in ("rules", "capital"):
        return None
    tries = [*(pronouns if role == "subject" else reversed(pronouns)), ""]
    return next(filter(None, (antecedent(word, frame.start, names, sorts, others) for word in tries)), None)


def _with_sorts_learnt(frame: Frame, names: list[Named]) -> list[Named]:
    """A name whose sort nothing told has the likeliest one for its part in this deed."""
    subjects, label, others = _ROLES[frame.variant]
    sorts = {"place": "place"} | ({label: others[0]} if label else {}) | ({"subject": subjects[0]} if label else {})
    learnt = {slot.words: sorts[slot.label] for slot in frame.slots if slot.label in sorts}
    return [x if x.sort or x.name not in learnt else x._replace(sort=learnt[x.name]) for x in names]  # type: ignore[arg-type]


def _facts(frame: Frame, context: Context) -> list[c.Fact]:
    """What a story says of a known thing is in the story already, and is no fact to add."""
    try:
        return [fact for fact in facts_in(frame, context) if not isinstance(fact, c.Tell | c.DescribeThing)]
    except Unresolved:
        return []
