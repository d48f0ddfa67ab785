"""Resolves the opening, closing and rewording of passages, and secrets."""

from typing import cast

from companion import requests as r
from companion.english.tokens import words_of
from companion.nlu.context import Context
from companion.nlu.frames import DICTATE, Frame
from companion.nlu.lexicon.respelling import respell
from companion.nlu.resolve import gods
from companion.nlu.resolve.meanings import Orders, always, ask, refuse, resolves
from companion.nlu.resolve.naming import as_prose
from companion.nlu.resolve.references import meddler_in, piece_named
from companion.nlu.resolve.rolls import side_in
from companion.nlu.resolve.things import thing_in, things_meant
from companion.nlu.resolve.values import number
from companion.rules import commands as c
from companion.rules.history import Party
from companion.rules.pieces import Passage, Thing

always("done", c.Done())
always("go_on", r.GoOn())


@resolves(DICTATE)
def dictate(frame: Frame, context: Context) -> Orders:
    text = frame.get("text")
    return c.Dictate(respell(text, context.lexicon) if context.medium == "speech" else text)


def _sure_thing(frame: Frame, context: Context) -> Thing | None:
    """A passage is never held up by a question about its subject, or its first words would be lost."""
    found = things_meant(frame.get("thing"), context) if frame.has("thing") else []
    return found[0] if len(found) == 1 else None


@resolves("myth")
def myth(frame: Frame, context: Context) -> Orders:
    """With no teller named or known, it is the maker of its subject, or the last to act who has told none."""
    thing, state = _sure_thing(frame, context), context.state

    def usual(context: Context) -> int | None:
        if thing and thing.maker.role == "god":
            return thing.maker.id
        passages = (state.passages[at] for at in range(max(0, len(state.passages) - 20), len(state.passages)))
        told = {passage.god for passage in passages if passage.kind == "myth" and passage.turn == state.turn}
        buyers = (god.id for god in state.present if god.go(state.turn).things)
        last = gods.last_god(context) if not state.setup.has_points or state.yet_to_act() != state.present else None
        due = (god for god in (last, *buyers) if god is not None and god not in told)
        return next(due, last if last is not None else gods.next_to_act(context))

    return c.Tell("myth", gods.god_in(frame, context, gods.speaker_or(usual)), thing.id if thing else None)


def guesses_its_teller(frame: Frame, context: Context) -> bool:
    """Whether a move opens a myth, and neither its words nor the speaker say whose."""
    is_named = not gods.MINE.issuperset(words_of(frame.get("who"))) or _sure_thing(frame, context)
    return frame.intent == "myth" and not is_named and gods.known_speaker(context) is None


def retold(opening: str, context: Context) -> tuple[c.Command, ...]:
    """Returns the open myth so far as that of the god whom its first words tell of. Empty if they fit its teller."""
    named, myth = list(gods.gods_named_in(opening, context)), context.state.open_passage
    if not myth or not named or myth.god in named or not gods.MINE.isdisjoint(words_of(opening)):
        return ()
    return c.Tell("myth", named[0]), *map(c.Dictate, myth.parts)


@resolves("tell")
def tell(frame: Frame, context: Context) -> Orders:
    secret, text = frame.variant == "secret", as_prose(frame.all("text"))
    kind = cast(c.PassageKind, "note" if secret else frame.variant)
    if frame.has("subject"):
        text = f"{frame.get('subject')}: {'out of' if frame.has('not') else 'in'} bounds"
    if kind in ("origin", "deed"):
        meddler, roll = meddler_in(frame, context), context.state.rolls[-1] if context.state.rolls else None
        meddler = roll.meddlings[-1].meddler if meddler is None and roll and roll.meddlings else meddler
        return c.Tell(
            kind, meddler=ask("Which Meddler?", "meddler", "meddler") if meddler is None else meddler, text=text
        )
    thing = _sure_thing(frame, context) or (subject_of(text, context) if kind == "note" else None)
    on = piece_named(frame.get("thing"), context) or (Party("thing", thing.id) if thing else None)
    if frame.has("thing") and text and not on:
        text = f"{frame.get('thing')}: {text}"
    god, id, meddler = (on.id if on and on.what == what else None for what in ("god", "thing", "meddler"))
    return c.Tell(kind, god, id, meddler, text, secret=secret)


def subject_of(text: str, context: Context) -> Thing | None:
    """Returns the known thing whose name a statement begins with."""
    words = text.split()[:8]
    heads = (" ".join(words[:size]).rstrip(",").removesuffix("'s") for size in range(len(words), 0, -1))
    return next((thing for head in heads if (thing := context.state.thing_named(head))), None)


@resolves("everyone_tells")
def everyone_tells(frame: Frame, context: Context) -> Orders:
    return r.EveryoneTells(not frame.has("not"))


@resolves("keep_secret", "reveal")
def keep_or_reveal(frame: Frame, context: Context) -> Orders:
    is_named = frame.has("thing") and frame.get("thing").lower() not in ("it", "that", "this")
    thing = thing_in(frame, context).id if is_named else None
    return r.Reveal(thing) if frame.intent == "reveal" else r.KeepSecret(thing)


def passage_in(frame: Frame, context: Context) -> Passage:
    """Returns the latest passage of the sort, teller, Meddler and subject that a frame gives."""
    state, kind = context.state, frame.get("passage") or "myth"
    god, meddler = gods.optional_god(frame, context, "owner"), meddler_in(frame, context)
    thing = thing_in(frame, context).id if frame.has("thing") else None
    for passage in (state.passages[at] for at in reversed(range(len(state.passages)))):
        fits = god in (None, passage.god) and meddler in (None, passage.meddler) and thing in (None, *passage.things)
        if passage.kind == kind and passage.text and fits:
            return passage
    return refuse(f"There is no such {kind} to change.")


@resolves("reword")
def reword(frame: Frame, context: Context) -> Orders:
    passage, text = passage_in(frame, context), as_prose(frame.all("text"))
    if frame.has("old"):
        return c.ReplaceWords(passage.id, frame.get("old"), text)
    if text and frame.variants:  # the tagger may have missed which words go, and the whole myth must not
        ask("In place of which words?", "old", "reason")
    return (
        c.Reword(passage.id, text) if text else c.Tell(passage.kind, passage.god, None, passage.meddler, "", passage.id)
    )


@resolves("reword_goal")
def reword_goal(frame: Frame, context: Context) -> Orders:
    state, side, god = context.state, side_in(frame) or "god", gods.optional_god(frame, context)
    for roll in (state.rolls[at] for at in reversed(range(len(state.rolls)))):
        if god in (None, roll.god) and roll.goal(side):
            text = frame.get("text")
            return c.StateGoals(text if side == "god" else None, text if side == "shadow" else None, roll.id)
    return refuse("There is no such goal to reword.")


@resolves("rewrite_chronicle")
def rewrite_chronicle(frame: Frame, context: Context) -> Orders:
    era = None if "last" in frame.get("count") else number(frame, "count")
    return r.RewriteChronicle(era, frame.has("restore"))


@resolves("edit_chronicle")
def edit_chronicle(frame: Frame, context: Context) -> Orders:
    return r.EditChronicle(number(frame, "count"), frame.get("text"), frame.get("title"), frame.get("old"))


@resolves("tone")
def tone(frame: Frame, context: Context) -> Orders:
    return r.SetTone(frame.get("text") or ask("Which tone?", "text", "name"))
