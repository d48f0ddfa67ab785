"""What a player says of their god at set-up: how its name sounds, its portfolio, its Shadow and its Meddlers."""

import re

from msgspec.structs import replace
from rapidfuzz import fuzz

from companion.english.phonetics import sound_key
from companion.english.wording import capital
from companion.rules.limits import MEDDLERS_EACH
from companion.rules.setup import Seat, Setup

_NAME = re.compile(r"(?i)\b(?:i am|i'm|my name is|my god is|i play|this is) (?:called )?(.+?)(?=[,.;!]| the | god|$)")
_HEADS = re.compile(
    r"(?i)(?P<portfolio>\b(?:god(?:dess)?|deity|lord|lady|patron) of|\b(?:portfolio|domain) is|\bi rule(?: over)?)"
    r"|(?P<shadow>\b(?:my|her|his|their|its|the) shadow(?:'s name is|'s| is)(?: called| named| known as)?)"
    r"|(?P<meddlers>\b(?:my|her|his|their|its|the) (?:three |3 )?(?:med\w+|met\w+|middlers?),? (?:are|is)"
    r"(?: called| named)?)"
)
_SOUNDS_LIKE = 50  # of 100, for the spellings of one name


def to_say(seat: Seat, setup: Setup) -> str:
    shadows = " My Shadow is … My Meddlers are …, … and …" if setup.has_shadows else ""
    return f"I am {seat.name}, god of …{shadows}"


def introduced(seat: Seat, text: str, setup: Setup) -> Seat:
    """The seat with whatever the words tell of it. ``text`` is as the speech model wrote them."""
    text = text.replace("’", "'")
    heads, told = list(_HEADS.finditer(text)), dict[str | None, str]()
    for head, end in zip(heads, [*(head.start() for head in heads[1:]), len(text)], strict=False):
        words = text[head.end() : end].strip(" ,.:…")
        # A pause between names is often written as a stop.
        words = re.sub(r"\. (?=(?:and )?\w+(?:[.,]|$| and ))", ", ", words, flags=re.I) if head["meddlers"] else words
        told.setdefault(head.lastgroup, re.sub(r"(?i),? and$|,$", "", re.split(r"[.;!?]", words)[0].strip()))
    seat = replace(seat, portfolio=told.get("portfolio", ""), sounds_like=_sounds(seat, text, setup))
    if not setup.has_shadows:
        return seat
    names = filter(None, re.split(r"(?i),? and |, ", told.get("meddlers", "")))
    meddlers = tuple(map(_as_a_name, names))[:MEDDLERS_EACH]
    return replace(seat, shadow=_as_a_name(told.get("shadow", "")), meddlers=meddlers)


def _as_a_name(words: str) -> str:
    return " ".join(word.lower() if word.lower() in ("the", "of") else capital(word) for word in words.split())


def _sounds(seat: Seat, text: str, setup: Setup) -> tuple[str, ...]:
    """With how the name was written, if that is a new spelling of it, and not some other word."""
    said = found[1].lower() if (found := _NAME.search(text)) else ""
    known = {sound_key(form) for each in setup.gods for form in (each.name, each.player, *each.sounds_like)}
    near = said and fuzz.ratio(sound_key(said), sound_key(seat.name)) >= _SOUNDS_LIKE
    return (*seat.sounds_like, said) if near and sound_key(said) not in known else seat.sounds_like
