"""The folder that each subject goes in, in the notes and in Foundry."""

from companion.lore.codex import Codex
from companion.lore.wording.lines import Key

_OF_SUBJECTS = {"god": "Gods", "deity": "Gods", "meddler": "Meddlers", "era": "Eras"}
_SORTS = {
    "Places": ("land", "landmark", "ecosystem", "plane", "underworld", "heavenly body", "settlement", "region"),
    "Peoples": ("race", "civilization", "organisation", "group"),
    "Characters": ("hero", "person"),
    "Creatures": ("monster", "animal", "plant"),
    "Powers": ("artefact", "curse", "empowerment", "protection", "inspiration", "concept", "technology", "decree"),
    "Events": ("event", "miracle", "prophecy"),
}
_OF_SORTS = {sort: folder for folder, sorts in _SORTS.items() for sort in sorts}


def folder_of(codex: Codex, key: Key) -> str:
    """In Shadows a thing may have no kind, and is then a place if anything lives or lies in it."""
    if key[0] != "thing":
        return _OF_SUBJECTS[key[0]]
    thing = codex.things[key[1]]
    return _OF_SORTS.get(thing.kind or thing.entry or "", "Places" if codex.lands[thing.id] == thing.id else "Things")
