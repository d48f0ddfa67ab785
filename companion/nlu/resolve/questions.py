"""Resolves questions to the companion."""

from typing import cast, get_args

from companion import requests as r
from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.resolve import gods
from companion.nlu.resolve.meanings import Orders, resolves
from companion.nlu.resolve.references import answer_value, piece_named
from companion.nlu.resolve.things import things_meant
from companion.nlu.resolve.values import award_meant, number, term_in

_OF_A_GOD = ("points", "ledger", "afford", "meddlers", "made")


@resolves("ask")
def question(frame: Frame, context: Context) -> Orders:
    topic, words = frame.variant, frame.get("thing")
    if topic in _OF_A_GOD:
        god = gods.god_named(frame.get("who"), context) if frame.has("who") else None
        mine = frame.get("who") in gods.MINE or frame.says(*gods.MINE - {"me", "us", "we", "our"})
        god = gods.known_speaker(context) if god is None and mine else god
        return r.Ask(cast(r.Topic, topic), god, frame.get("who") if topic == "made" and god is None else "")
    if topic in ("era", "chronicle"):
        last = "last" in frame.get("count") or frame.says("last", "previous")
        era = max(1, context.state.era - (not context.state.over)) if last else None
        era = era or (None if "this" in frame.get("count") else number(frame, "count"))
        return r.Ask(cast(r.Topic, topic), era=era or (context.state.era if topic == "era" else None))
    if topic in ("price", "limits", "awards"):
        return _of_the_book(frame, context)
    if topic == "timeline":
        return r.Ask("era")
    if topic == "rules":
        return r.Ask("rule", text=frame.words)
    if topic in ("past", "about") and frame.says("alive", "dead", "living", "standing"):
        topic = "alive"
    if topic in get_args(r.Aspect):
        return r.Ask("about", text=_name(words, context), aspect=cast(r.Aspect, topic), past=frame.has("formerly"))
    return r.Ask(cast(r.Topic, topic), text=_name(words, context))


def _name(words: str, context: Context) -> str:
    """The name of what some words mean, or the words themselves for the lore to search for."""
    if piece := piece_named(words, context):
        return context.state.name_of(piece)
    found = things_meant(words, context) if words else []
    return found[0].name if len(found) == 1 else words


def _of_the_book(frame: Frame, context: Context) -> Orders:
    topic, words = cast(r.Topic, frame.variant), frame.get("thing")
    if thing := context.state.thing_named(words):
        return r.Ask("about", text=thing.name)
    if not words:
        return r.Ask(topic, text=term_in(frame.words, "award" if topic == "awards" else "kind") or "")
    term = award_meant(words) if topic == "awards" else term_in(words, "kind") or term_in(words, "award")
    return r.Ask(topic, text=term or str(answer_value("kind", words, context) or ""))
