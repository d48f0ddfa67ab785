"""Resolves fights, the handing over of artefacts, and the fates of the beaten."""

from companion.english.tokens import words_of
from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.resolve import gods
from companion.nlu.resolve.meanings import Orders, always, ask, refuse, resolves
from companion.nlu.resolve.naming import as_prose
from companion.nlu.resolve.things import is_people, is_person, listed_in, of_kind, thing_in, thing_meant, things_in
from companion.rules import commands as c
from companion.rules.history import Party
from companion.rules.pieces import CREATURES, Thing

always("cancel_fight", c.CancelFight())


@resolves("give")
def give(frame: Frame, context: Context) -> Orders:
    if frame.has("not") or (not frame.has("receiver") and frame.says("drops", "drop", "loses", "down", "away")):
        return c.Hand(thing_in(frame, context, "thing", of_kind("artefact")).id, None)
    if not frame.has("receiver"):
        ask("Who takes it?", "receiver", "target")
    given = things_in(frame, context, "thing", of_kind("artefact")) or [
        thing_in(frame, context, "thing", of_kind("artefact"))
    ]
    bearer = thing_in(frame, context, "receiver", is_person)
    if bearer.kind == "artefact":  # "give Aru the Sunblade" and "give the Sunblade Aru" are one to the grammar
        given, bearer = [bearer], given[0]
    if bearer.is_entry:
        return c.Relate("carries", (Party("thing", bearer.id),), tuple(Party("thing", thing.id) for thing in given))
    return tuple(c.Hand(thing.id, bearer.id) for thing in given)


@resolves("fight")
def fight(frame: Frame, context: Context) -> Orders:
    """A god against a god or creatures, or creatures against each other. What peoples do to each other is war (B8)."""
    if not frame.has("defender"):
        ask("Against whom?", "defender", "target")
    (own_gods, own), (rivals, foes) = (_side(frame, context, label) for label in ("attacker", "defender"))
    if len(own_gods) > 1 or len(rivals) > 1:
        refuse("A fight between gods is one against one (C28). Say who challenges whom.")
    if not own or (own_gods and not any(thing.kind in CREATURES for thing in own)):
        god = own_gods[0] if own_gods else gods.god_meant("", context, gods.speaker_or(gods.next_to_act), "attacker")
        return c.Challenge(god, rivals[0]) if rivals else c.Attack(god, tuple(foe.id for foe in foes))
    if not foes:
        return c.Attack(rivals[0], tuple(thing.id for thing in own))
    if all(thing.is_entry or is_people(thing) for thing in own + foes):
        one, other = (tuple(Party("thing", thing.id) for thing in side) for side in (own, foes))
        return c.Relate("at war with", one, other)
    fighters = [thing for thing in own if thing.kind != "artefact"] or own
    gear = [c.Hand(t.id, fighters[0].id) for t in own if t.kind == "artefact" and t.bearer != fighters[0].id]
    return (*gear, c.Clash(tuple(thing.id for thing in fighters), tuple(foe.id for foe in foes)))


def _side(frame: Frame, context: Context, label: str) -> tuple[list[int], list[Thing]]:
    """The gods and the things on one side. "Morag's hero" is a thing, and "Morag" a god."""
    named, things = [], []
    for words in (part for slot in frame.all(label) for part in listed_in(slot, context)):
        owns = "s" in words_of(words)[:-1] and words_of(words)[-1] not in ("god", "goddess")
        is_thing = owns or any(not name.is_alias for name in context.lexicon.exactly("thing", words))
        if gods.MINE.issuperset(words_of(words)):
            named.append(gods.god_meant(words, context, gods.next_to_act, label))
        elif not is_thing and (god := _god(words, context, label)) is not None:
            named.append(god)
        else:
            things.append(thing_meant(words, context, label, of_kind(*CREATURES)))
    return named, things


def _god(words: str, context: Context, label: str) -> int | None:
    """A god that only sounds like the words gives way to a thing that they are a part of."""
    if context.lexicon.exactly("thing", words) and not context.lexicon.exactly("god", words):
        return None
    return gods.god_named(words, context, label) if not words.lower().startswith(("my ", "the ")) else None


@resolves("fate")
def fate(frame: Frame, context: Context) -> Orders:
    beaten = things_in(frame, context, "thing", lambda thing: thing.defeated)
    beaten = beaten or [thing_in(frame, context, "thing", lambda thing: thing.defeated)]
    ids, by = tuple(thing.id for thing in beaten), next((t.id for t in things_in(frame, context, "by")), None)
    if falls := frame.get("falls"):
        died = falls == "died" and by is None and all(thing.is_entry for thing in beaten)
        return c.DecideFate(ids, falls if died or falls != "died" else "slain", by=by)
    text = f"turned to {frame.get('turned')}" if frame.has("turned") else as_prose(frame.all("text"))
    return c.DecideFate(ids, text or "spared", falls=False)
