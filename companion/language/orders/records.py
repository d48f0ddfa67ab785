"""What the phrases mean that write, mend or ask about the record."""

import re
from typing import cast

from companion import requests as r
from companion.language.nouns import noun_in
from companion.language.orders.context import last_god
from companion.language.orders.filled import Answer, Chosen, Filled, Meaning, Several, Trail, meaning, missing, unmeant
from companion.language.orders.naming import is_mishearing, new_name, respelt, tidy
from companion.language.orders.shadows import side_of
from companion.language.statements import note, noted, statement
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.pieces import Passage

_NAMED: tuple[c.Named, ...] = ("thing", "god", "meddler", "deity")


def _then_dictate(f: Filled, command: c.Tell) -> Meaning:
    return Several((command, c.Dictate(f.text("words")))) if f.has("words") else command


@meaning
def tell_myth(f: Filled) -> Meaning:
    """With no teller named or known by voice, it is the god who last moved."""
    last = last_god(f.snapshot) if f.any_god is None and f.voice is None else None
    return _then_dictate(f, c.Tell("myth", f.god if last is None else last, f.maybe("thing")))


@meaning
def tell(f: Filled) -> Meaning:
    kind = cast(c.PassageKind, f.text("kind"))
    text = f"{f.text('subject')}: {'out of' if f.has('not') else 'in'} bounds" if f.has("subject") else f.text("text")
    if kind == "note" and text and not _named(f):
        return noted(f.state, text)
    return _then_dictate(f, c.Tell(kind, f.maybe("god"), f.maybe("thing"), f.maybe("meddler"), text))


@meaning
def done(f: Filled) -> Meaning:
    return c.Done()


@meaning
def go_on(f: Filled) -> Meaning:
    return r.GoOn()


@meaning
def undo(f: Filled) -> Meaning:
    return r.Undo()


@meaning
def redo(f: Filled) -> Meaning:
    return r.Redo()


@meaning
def override(f: Filled) -> Meaning:
    return r.Override()


@meaning
def everyone_tells(f: Filled) -> Meaning:
    return r.EveryoneTells(not f.has("not"))


@meaning
def gm_voice(f: Filled) -> Meaning:
    return r.GmVoice(not f.has("not"))


@meaning
def forget_voice(f: Filled) -> Meaning:
    return r.ForgetVoice(f.one("god") if f.has("god") else "gm" if f.has("gm") else "mine" if f.has("me") else "all")


@meaning
def listen(f: Filled) -> Meaning:
    return r.Listen(not f.has("not"))


@meaning
def forget(f: Filled) -> Meaning:
    if f.has("naming"):
        return r.ForgetName(f.text("name"))
    scope = next((scope for scope in ("utterance", "sentence", "whole") if f.has(scope)), "that")
    return r.Forget(None, scope, f.text("sort"), guess=not f.has("plain"))  # type: ignore[arg-type]


@meaning
def withdraw_purchase(f: Filled) -> Meaning:
    if f.has("kind") and not f.has("thing"):
        things = [t for t in f.state.world() if t.kind == f.text("kind") and f.any_god in (None, t.maker.id)]
        return c.WithdrawPurchase(thing=things[-1].id) if things else unmeant(f"There is no such {f.text('kind')}.")
    if f.has("thing") or f.any_god is not None:
        return c.WithdrawPurchase(f.any_god, f.maybe("thing"))
    buyers = [thing.maker.id for thing in f.state.world() if thing.maker.role == "god"]
    return c.WithdrawPurchase(buyers[-1]) if buyers else unmeant("Nothing has been bought yet.")


@meaning
def withdraw_myth(f: Filled) -> Meaning:
    return c.WithdrawMyth(f.any_god, f.maybe("thing"))


@meaning
def withdraw_award(f: Filled) -> Meaning:
    if f.text("bare_award") == "creation myth":  # "undo Okami's creation" is the purchase
        unmeant()
    if f.any_god is not None:
        return c.WithdrawAward(f.god, f.text("award") or f.text("bare_award") or None, f.turn)
    kind = f.text("award") or None
    gods = [x.god for x in f.state.awards if x.source == "gm" and not x.withdrawn and kind in (None, x.kind)]
    return c.WithdrawAward(gods[-1], kind) if gods else unmeant("Nothing has been awarded yet.")


def _named(f: Filled) -> tuple[c.Named, int] | None:
    return next(((what, f.one(what)) for what in _NAMED if f.has(what)), None)


def _last_named(f: Filled) -> tuple[c.Named, int]:
    for step in (f.snapshot.steps[i] for i in reversed(range(len(f.snapshot.steps)))):
        for event in reversed(step.events):
            match event:
                case e.ThingMade(thing) | e.EntryMade(thing):
                    return "thing", thing.id
                case e.Renamed():
                    return event.what, event.id
                case e.DeityBorn(deity):
                    return "deity", deity.id
                case e.MeddlerJoined() if isinstance(step.events[0], e.GodJoined):
                    return "god", len(step.before.gods)
                case e.MeddlerJoined():
                    return "meddler", len(step.before.meddlers)
    return unmeant('Nothing has been named yet. Say "rename", the old name, "to" and the new one.')


@meaning
def rename(f: Filled) -> Meaning:
    what, id = _named(f) or _last_named(f)
    if not (f.has("name") or f.has("letters")):
        missing("name")
    old = f.state.piece(what, id).name
    name = new_name(f) if f.has("name") else respelt(old, f.text("letters"))
    return c.Rename(what, id, name, misheard=f.has("letters") or is_mishearing(old, name))


@meaning
def learn_sound(f: Filled) -> Meaning:
    return r.LearnSound(f.state.piece(*_named(f) or unmeant()).name, f.text("name"))


def reason_in(f: Filled) -> str:
    """Only a formal correction is asked for its reason."""
    return f.text("reason") or ("" if f.has("formal") else c.UNEXPLAINED)


@meaning
def correct_balance(f: Filled) -> Meaning:
    return c.CorrectBalance(f.god, f.one("number") * (f.maybe("by") or 1), f.has("by"), reason_in(f))


@meaning
def correct_price(f: Filled) -> Meaning:
    return c.CorrectPrice(f.one("thing"), f.one("number"), reason_in(f))


def _passage(f: Filled) -> Passage:
    for passage in (f.state.passages[i] for i in reversed(range(len(f.state.passages)))):
        mine = f.any_god in (None, passage.god) and f.maybe("meddler") in (None, passage.meddler)
        if passage.kind == f.text("passage") and passage.text and mine and set(f.ints("thing")) <= set(passage.things):
            return passage
    return unmeant(f"There is no such {f.text('passage')} to reword.")


@meaning
def reword(f: Filled) -> Meaning:
    passage = _passage(f)
    if not f.has("new"):
        return c.Tell(passage.kind, passage.god, meddler=passage.meddler, replaces=passage.id)
    if not f.has("old"):
        return c.Reword(passage.id, f.text("new"))
    old = r"\W+".join(map(re.escape, re.findall(r"\w+", f.text("old"))))
    text, changes = re.subn(rf"(?i)(?<!\w){old}(?!\w)", lambda _: f.text("new"), passage.text)
    return c.Reword(passage.id, text) if changes else unmeant(f'That {passage.kind} does not say "{f.text("old")}".')


@meaning
def reword_goal(f: Filled) -> Meaning:
    rolls = (f.state.rolls[i] for i in reversed(range(len(f.state.rolls))))
    side = side_of(f) or "god"
    roll = next((roll for roll in rolls if f.maybe("god") in (None, roll.god) and roll.goal(side)), None)
    if not roll:
        unmeant("There is no such goal to reword.")
    text = f.text("text")
    return c.StateGoals(god_goal=text, roll=roll.id) if side == "god" else c.StateGoals(shadow_goal=text, roll=roll.id)


@meaning
def describe(f: Filled) -> Meaning:
    title = f.text("title") or ("goddess" if ("word", "goddess") in f.values else "")
    return c.Describe(f.god, cast(c.Trait, f.text("trait")), f.text("text"), title)


@meaning
def join(f: Filled) -> Meaning:
    return c.Join(new_name(f), tidy(f.text("player")), f.maybe("number"))


@meaning
def presence(f: Filled) -> Meaning:
    return c.SetPresence(f.god, cast(c.Presence, f.text("presence")))


@meaning
def chronicle(f: Filled) -> Meaning:
    if f.has("new") or f.has("title"):
        return r.EditChronicle(f.maybe("era"), f.text("new"), f.text("title"), f.text("old"))
    return r.RewriteChronicle(f.maybe("era"), f.has("restore"))


@meaning
def tone(f: Filled) -> Meaning:
    return r.SetTone(f.text("text"))


@meaning
def ask(f: Filled) -> Meaning:
    topic, named = cast(r.Topic, f.text("topic")), _named(f)
    if named and (topic == "about" or named[0] == "thing"):
        return r.Ask("strength" if topic == "strength" else "about", text=f.state.piece(*named).name)
    era = max(1, f.state.era - 1) if f.has("last") else f.maybe("era")
    if f.has("noun"):
        f = f.but(kind=next(iter(noun_in(f.text("noun")).kinds), ""))
    return r.Ask(topic, f.any_god, f.text("kind") or f.text("award") or f.text("name"), era)


@meaning
def answer(f: Filled) -> Meaning:
    return Answer(f.values[-1][1])


@meaning
def choose(f: Filled) -> Meaning:
    return Chosen(-1 if f.has("yes") else f.maybe("number") or 0)


@meaning
def trail(f: Filled) -> Meaning:
    return Trail()


@meaning
def remark(f: Filled) -> Meaning:
    """A statement in no set form is a note on the known thing that it begins with."""
    return statement(f.state, f.text("text")) or note(f.state, f.text("text")) or unmeant()


@meaning
def note_(f: Filled) -> Meaning:
    return noted(f.state, f.text("text") or unmeant())
