"""Resolves the running of the table: goes, turns, seats, votes, and the companion's own ear and voice."""

from typing import Literal, cast

from companion import requests as r
from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.resolve import gods
from companion.nlu.resolve.meanings import Orders, always, ask, resolves
from companion.nlu.resolve.naming import as_prose, new_name, tidy
from companion.nlu.resolve.values import number
from companion.rules import commands as c

_PRESENCE: dict[str, c.Presence] = {"away": "away", "back": "here", "leave": "left"}
_SOUNDS: dict[str, Literal["voice", "chimes", "none"]] = {"on": "voice", "chimes": "chimes", "off": "none"}
_SCOPES: dict[str, Literal["utterance", "sentence", "whole"]] = {s: s for s in ("utterance", "sentence", "whole")}

always("end_turn", c.EndTurn())
always("end_game", c.EndGame())


@resolves("go")
def go(frame: Frame, context: Context) -> Orders:
    return r.TakeGo(gods.god_in(frame, context, gods.speaker_or(gods.next_to_act)))


@resolves("trait")
def trait(frame: Frame, context: Context) -> Orders:
    title = "goddess" if frame.says("goddess") else ""
    god = gods.god_in(frame, context, gods.known_speaker)
    return c.Describe(god, cast(c.Trait, frame.variant), as_prose(frame.all("text")), title)


@resolves("join")
def join(frame: Frame, context: Context) -> Orders:
    name = new_name(frame) or ask("What is the new god called?", "name", "name")
    return c.Join(name, tidy(frame.get("player")), number(frame, "points"))


@resolves(*_PRESENCE)
def presence(frame: Frame, context: Context) -> Orders:
    return tuple(
        c.SetPresence(god, _PRESENCE[frame.intent]) for god in gods.gods_in(frame, context, gods.known_speaker)
    )


@resolves("vote")
def vote(frame: Frame, context: Context) -> Orders:
    if frame.has("ayes", "noes"):
        return c.CloseVote((number(frame, "ayes") or 0, number(frame, "noes") or 0))
    if not frame.has("aye", "nay"):
        ask("Who votes for it?", "aye", "god")
    ayes, noes = (gods.gods_in(frame, context, gods.known_speaker, s) if frame.has(s) else [] for s in ("aye", "nay"))
    if len(ayes) > len(noes):  # "everyone is for it but Vael"
        return c.CastVotes(tuple(god for god in ayes if god not in noes), tuple(noes))
    return c.CastVotes(tuple(ayes), tuple(god for god in noes if god not in ayes))


@resolves("close_vote")
def close_vote(frame: Frame, context: Context) -> Orders:
    return c.CloseVote((0, 0) if frame.has("not") else None)


@resolves("propose")
def propose(frame: Frame, context: Context) -> Orders:
    return c.Propose(as_prose(frame.all("text")) or ask("What is the vote on?", "text", "reason"))


@resolves("gm_voice")
def gm_voice(frame: Frame, context: Context) -> Orders:
    return r.GmVoice(not frame.has("not"))


@resolves("sound")
def sound(frame: Frame, context: Context) -> Orders:
    return r.SetSound(_SOUNDS[frame.variant])


@resolves("listen")
def listen(frame: Frame, context: Context) -> Orders:
    return r.Listen(frame.variant == "start")


@resolves("forget_voice")
def forget_voice(frame: Frame, context: Context) -> Orders:
    if frame.get("who") in ("", "GM", "me"):
        return r.ForgetVoice("all" if not frame.has("who") else "gm" if frame.get("who") == "GM" else "mine")
    return r.ForgetVoice(gods.god_in(frame, context, gods.known_speaker))


@resolves("forget")
def forget(frame: Frame, context: Context) -> Orders:
    """Anything but a plain form is a guess, which is asked about before any words go."""
    if frame.variant == "name":
        return r.ForgetName(frame.get("thing"))
    scope = "sentence" if frame.says("sentence") else _SCOPES.get(frame.variant)
    return r.Forget(scope=scope or "that", sort=frame.get("sort"), guess=not frame.has("plain"))
