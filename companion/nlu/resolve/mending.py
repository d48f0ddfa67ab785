"""Resolves corrections (B9): undoing, taking back, renaming, and putting a record right in place."""

import re
from itertools import chain

from companion import requests as r
from companion.english.numbers import amount_in
from companion.english.tokens import words_of
from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.lexicon.sorts import sort_of
from companion.nlu.resolve import gods
from companion.nlu.resolve.awards import turn_in
from companion.nlu.resolve.meanings import Orders, always, ask, refuse, resolves
from companion.nlu.resolve.naming import as_prose, is_mishearing, new_name, respelt
from companion.nlu.resolve.places import where_in
from companion.nlu.resolve.references import answer_value, piece_meant
from companion.nlu.resolve.things import is_person, thing_in, things_meant
from companion.nlu.resolve.values import award_meant, needed_number, number, term_in
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.history import HOMES, Party
from companion.rules.pieces import Thing
from companion.store.snapshot import steps_of

_ERA = re.compile(r"\b(era|age|chronicle)\b")
_POINTING = frozenset({"it", "that", "this", "he", "she", "him", "her", "they", "them", "one", "the", "last", "s"})

always("undo", r.Undo())
always("redo", r.Redo())
always("override", r.Override())


@resolves("withdraw")
def withdraw(frame: Frame, context: Context) -> Orders:
    state, god = context.state, gods.optional_god(frame, context)
    if frame.variant == "award":
        award = state.last_award(god, award_meant(frame.get("award")) if frame.has("award") else None)
        if god is None and not award:
            refuse("Nothing has been awarded yet.")
        kind = award_meant(frame.get("award")) if frame.has("award") else None
        return c.WithdrawAward(award.god if god is None and award else god or 0, kind, turn_in(frame, context))
    own = None if god is None else c.Maker("god", god)
    thing = thing_in(frame, context, "thing", lambda each: own in (None, each.maker)) if frame.has("thing") else None
    if frame.variant == "myth":
        return c.WithdrawMyth(god, thing.id if thing else None)
    if thing or god is not None:
        return c.WithdrawPurchase(god, thing.id if thing else None)
    buyer = next((t.maker.id for t in reversed(context.lexicon.recent) if t.maker.role == "god"), None)
    return refuse("Nothing has been bought yet.") if buyer is None else c.WithdrawPurchase(buyer)


@resolves("rename")
def rename(frame: Frame, context: Context) -> Orders:
    """An era's name is its chronicle's title."""
    words = frame.get("thing")
    if frame.has("name") and _ERA.search(words) and not context.lexicon.exactly("thing", words):
        era = amount_in(words) or (context.state.era if "this" in words_of(words) else None)
        return r.EditChronicle(round(era) if era else None, title=new_name(frame))
    piece = piece_meant(frame.get("thing"), context) if _names_something(frame.get("thing")) else _last_named(context)
    if not frame.has("name", "letters"):
        ask("What is it called?", "name", "name")
    old = context.state.name_of(piece)
    name = new_name(frame) if frame.has("name") else respelt(old, frame.get("letters"))
    return c.Rename(piece.what, piece.id, name, misheard=frame.has("letters") or is_mishearing(old, name))


def _names_something(words: str) -> bool:
    return not _POINTING.issuperset(words_of(words))


def _last_named(context: Context) -> Party:
    """Whatever last got a name: from this speaker, if that is known."""
    for step in chain(steps_of(context.snapshot, context.by), reversed(context.snapshot.steps)):
        for event in reversed(step.events):
            match event:
                case e.ThingMade(thing) | e.EntryMade(thing):
                    return Party("thing", thing.id)
                case e.Renamed():
                    return Party(event.what, event.id)
                case e.DeityBorn(deity):
                    return Party("deity", deity.id)
                case e.MeddlerJoined() if isinstance(step.events[0], e.GodJoined):
                    return Party("god", len(step.before.gods))
                case e.MeddlerJoined():
                    return Party("meddler", len(step.before.meddlers))
    return refuse('Nothing has been named yet. Say "rename", the old name, "to" and the new one.')


@resolves("learn_sound")
def learn_sound(frame: Frame, context: Context) -> Orders:
    return r.LearnSound(context.state.name_of(piece_meant(frame.get("thing"), context)), frame.get("name"))


def _reason(frame: Frame) -> str:
    """Only a formal correction is asked for its reason."""
    return frame.get("why") or ("" if frame.has("formal") else c.UNEXPLAINED)


@resolves("balance")
def balance(frame: Frame, context: Context) -> Orders:
    points = needed_number(frame, "points", "How many points?")
    points = -abs(points) if frame.variant == "take" else points
    named = gods.gods_in(frame, context, gods.speaker_or(gods.last_god))
    return tuple(c.CorrectBalance(god, points, frame.variant != "set", _reason(frame)) for god in named)


@resolves("amend")
def amend(frame: Frame, context: Context) -> Orders:
    """What is put right is a myth, an award or a thing that the frame names, or else the speaker's last step."""
    label = "receiver" if frame.has("receiver") and not frame.has("who") else "who"
    is_handing = label == "receiver" and not frame.has("award") and things_meant(frame.get(label), context, is_person)
    if is_handing and not context.lexicon.exactly("god", frame.get(label)):
        artefact = thing_in(frame, context, "thing", lambda thing: thing.kind == "artefact")
        return c.Hand(artefact.id, thing_in(frame, context, "receiver", is_person).id)
    god = gods.god_in(frame, context, gods.known_speaker, label) if frame.has(label) else None
    owner, points = gods.optional_god(frame, context, "owner"), number(frame, "points")
    which = frame.get("award") or (
        frame.get("thing") if not context.lexicon.exactly("thing", frame.get("thing")) else ""
    )
    award = award_meant(which) if frame.has("award") else term_in(which, "award")
    if frame.variant == "subject" or (
        award == "creation myth" and points is None and not frame.has("kind", "receiver")
    ):
        return _myth(frame, context, owner, god)
    if award or (owner is not None and not frame.has("thing") and context.state.last_award(owner)):
        found = context.state.last_award(owner, award) or refuse("No such award is on record.")
        kind = award_meant(frame.get("kind")) if frame.has("kind") else None
        return c.CorrectAward(found.id, god, kind, points)
    if _names_something(frame.get("thing")) or frame.has("about") or owner is not None:
        maker = None if owner is None else c.Maker("god", owner)
        thing = thing_in(frame, context, "thing", lambda each: maker in (None, each.maker))
        return _thing(frame, context, thing, god, points)
    kind = frame.get("kind") and (term_in(frame.get("kind"), "kind") or term_in(frame.get("kind"), "award"))
    if frame.has("kind") and not kind:
        return _thing(frame, context, thing_in(frame, context), god, points)
    place = where_in(frame, context, None).place
    if (points, god, place) == (None, None, None) and not kind:
        refuse('I cannot tell what that changes. Say what is wrong and what is right: "the Maw is an animal".')
    return r.Amend(points, god, kind or "", place)


def _myth(frame: Frame, context: Context, owner: int | None, teller: int | None) -> Orders:
    thing = thing_in(frame, context) if frame.variant == "subject" else None
    myth = context.state.last_passage("myth", owner) or refuse("No such myth is on record.")
    return c.CorrectPassage(myth.id, teller, (thing.id,) if thing else None)


def _thing(frame: Frame, context: Context, thing: Thing, god: int | None, price: int | None) -> Orders:
    orders, said = list[c.Command](), frame.get("kind")
    sort = sort_of(words_of(said)[-1]) if said and thing.is_entry and not term_in(said, "kind") else None
    kind = (
        str(answer_value("kind", said, context) or ask(f"Which kind is {said}?", "kind", "kind"))
        if said and not sort
        else None
    )
    where, me = where_in(frame, context, thing.kind), (Party("thing", thing.id),)
    if where.place is not None and frame.denies("place"):
        return c.Unrelate(HOMES, me[0], (Party("thing", where.place),), mistaken=True)
    if sort:
        orders.append(c.ClassEntry(thing.id, sort[1], sort[0]))
    if (god, kind, where.place) != (None, None, None):
        maker = None if god is None else c.Maker("god", god)
        orders.append(c.CorrectThing(thing.id, maker, kind, price, where.place))
    elif price is not None:
        orders.append(c.CorrectPrice(thing.id, price, _reason(frame)))
    orders += (c.Relate(each.way, me, tuple(Party("thing", id) for id in each.things)) for each in where.directions)
    if frame.has("about"):
        orders.append(c.DescribeThing(thing.id, as_prose(frame.all("about"))))
    if not orders and frame.has("place"):
        ask(f"I know no place called {frame.get('place')}. Where is it?", "place", "target")
    return tuple(orders) or refuse(
        f"I cannot tell what is wrong with {thing.name}. Say its kind, price, maker or place."
    )
