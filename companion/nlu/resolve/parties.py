"""Resolves who or what takes part in history: something known, or an entry to be made."""

import re

from companion.english.phonetics import bare
from companion.english.tokens import words_of
from companion.english.wording import is_plural
from companion.nlu.context import Context
from companion.nlu.frames import Frame, Slot
from companion.nlu.lexicon.lookup import DETERMINERS
from companion.nlu.lexicon.sorts import is_ruler, is_title, sort_of
from companion.nlu.resolve import gods
from companion.nlu.resolve.meanings import ask
from companion.nlu.resolve.naming import titled, with_its_article
from companion.nlu.resolve.references import piece_named
from companion.nlu.resolve.things import Wanted, is_place, listed_in, thing_meant, things_described, things_named
from companion.policy import policy
from companion.rules.history import EntryKind, Mention, NewEntry, Party

PRONOUNS = frozenset(
    {"he", "she", "him", "her", "they", "them", "it", "there", "his", "their", "its", "we", "us", "you"}
)
_PARTS = ("subject", "object", "place")
_LONGEST_NAME = 6  # words
_FITS: dict[EntryKind, Wanted] = {
    "person": lambda thing: thing.is_living,
    "group": lambda thing: thing.is_living or thing.entry == "settlement",
    "settlement": lambda thing: thing.is_place or thing.kind == "civilization" or thing.entry == "group",
    "region": is_place,
    "event": lambda thing: True,
}


def parties_in(frame: Frame, context: Context, label: str, usual: EntryKind, *, new: bool = False) -> list[Mention]:
    """Returns those in each slot with this label. ``usual`` is the sort of a new one, where nothing else tells.

    One that is ``new`` is never taken for something that it only describes or sounds like.
    """
    found = []
    for slot in (slot for slot in frame.slots if slot.label == label):
        noun = _noun_of(slot, frame)
        parts = listed_in(with_its_article(slot, frame), context)
        found += [party for part in parts for party in _parties(part, context, label, usual, noun, new=new)]
    return list(dict.fromkeys(found))


def _parties(words: str, context: Context, label: str, usual: EntryKind, noun: str, *, new: bool) -> list[Mention]:
    piece, said = piece_named(words, context), words_of(words)
    if piece and not (new and piece.what == "thing" and not context.state.thing_named(words)):
        return [piece]
    if new and not PRONOUNS.issuperset(said):
        return [new_entry(words, usual, noun)]
    if gods.MINE.issuperset(said):
        return [Party("god", gods.god_meant(words, context, gods.known_speaker, label))]
    if rulers := _rulers(words, context):
        return rulers
    named = things_named(words, context, policy().looseness["new"])
    found = named or things_described(words, context, _FITS[usual])
    if len(found) == 1:
        return [Party("thing", found[0].id)]
    if found or PRONOUNS.issuperset(said) or said[0] in DETERMINERS - {"the", "a", "an"} or len(said) > _LONGEST_NAME:
        return [Party("thing", thing_meant(words, context, label, _FITS[usual]).id)]
    if context.medium == "speech" and (near := things_named(words, context, policy().looseness["thing"])):
        return [Party("thing", near[0].id)]
    god = gods.god_named(words, context, label) if usual == "person" and context.medium == "speech" else None
    return [new_entry(words, usual, noun) if god is None else Party("god", god)]


def _rulers(words: str, context: Context) -> list[Mention]:
    """Whoever "the king of Rivet" is."""
    title, _, realm = bare(words).partition(" of ")
    thing = context.state.thing_named(realm) if is_ruler(title.rpartition(" ")[2]) else None
    ties = context.state.ties(Party("thing", thing.id)) if thing else []
    return [tie.subject for tie in ties if tie.kind == "rules" and thing and tie.object.id == thing.id]


def _noun_of(slot: Slot, frame: Frame) -> str:
    """The noun that stands nearer to this party than to any other. A story's parties are each followed by theirs."""
    if slot.start < 0:
        following = frame.slots[frame.slots.index(slot) + 1 :][:1]
        return "".join(each.words for each in following if each.label == "noun" and each.start < 0)
    parties = [each for each in frame.slots if each.label in _PARTS]
    for noun in (each for each in frame.slots if each.label == "noun"):
        sort = sort_of(words_of(noun.words)[-1])
        realms = ("object", "place") if frame.variant == "rules" and sort and sort[1] == "person" else ()
        made = (
            [each for each in parties if each.label == "object"]
            if frame.variant == "founds" and not (sort and sort[1] == "person")
            else []
        )
        near = made or [each for each in parties if each.label not in realms]
        if near and slot is min(near, key=lambda each: max(each.start - noun.end, noun.start - each.end)):
            return noun.words
    return ""


def new_entry(name: str, usual: EntryKind, noun: str = "") -> NewEntry:
    """Returns an entry for a new name. Its sort is that of its noun or of a telling word in it, or the usual one."""
    if (found := re.fullmatch(r"(?:the|an?) ([a-z]+) of ([A-Z].*)", name)) and sort_of(found[1]) == (
        found[1],
        "settlement",
    ):
        noun, name = found.groups()  # "the town of Spout"
    name = titled(re.sub(r"(?i)^(an?|some) ", "the ", name))
    head = words_of(bare(name).partition(" of ")[0])
    if not head:
        ask("What is it called?", "subject", "name")
    own = sort_of(head[0]) if len(head) > 1 and is_title(head[0]) else None
    own = own or (sort_of(head[-1]) if len(head) > 1 or name != bare(name) else None)
    if own and usual == "person" and name == bare(name) and own[1] != "person":  # Mary Hill is no hill
        own = None
    given = next(filter(None, map(sort_of, reversed(words_of(noun)))), None)
    word, sort = given or own or ("", usual)
    many = is_plural(name) and name != bare(name)
    if many and (sort == "person" or not (given or own)) and usual != "region":
        word, sort = word if sort == "person" else "", "group"
    elif sort == "group" and not (given or own) and name == bare(name) and not is_plural(name):
        sort = "person"
    elif sort == "settlement" and not (given or own) and name != bare(name):  # a town's name seldom has an article
        sort = "group"
    return NewEntry(name, sort, re.sub(r"(?i)^(an?|the) ", "", noun).lower() or word)
