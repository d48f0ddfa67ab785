"""A chronicle's versions: which eras are owed one, and the GM's edits. Every change is one more version."""

import re

from msgspec.structs import replace

from companion.advisor.chronicle.record import closing, era_record
from companion.errors import CompanionError
from companion.files import printable
from companion.requests import EditChronicle
from companion.rules.limits import LONGEST_NAME, LONGEST_PASSAGE
from companion.store.advice import chronicle_versions, era_basis
from companion.store.entries import Chronicle
from companion.store.snapshot import Snapshot


def versions_since_closing(snapshot: Snapshot, era: int) -> list[Chronicle]:
    """Those written for the era as it last ended, and not for an ending that was undone."""
    ended = closing(snapshot, era)
    return [version for version in chronicle_versions(snapshot, era) if ended and ended[0] in version.entries]


def is_owed(snapshot: Snapshot, era: int) -> bool:
    versions, ended = chronicle_versions(snapshot, era), closing(snapshot, era)
    if not ended:
        return False
    return not versions or (bool(versions[-1].entries) and ended[0] not in versions[-1].entries)


def kept_edit(snapshot: Snapshot, era: int) -> Chronicle | None:
    """The GM's own text outlives undoing the era's end, if the era then ends just as before."""
    latest = chronicle_versions(snapshot, era)[-1:]
    if is_owed(snapshot, era) and latest and latest[0].edited and latest[0].basis == era_basis(snapshot.state, era):
        return replace(latest[0], entries=era_record(snapshot, era).entries, tokens=0)
    return None


def ended_era(snapshot: Snapshot, era: int | None) -> int:
    closed = snapshot.state.closed_eras
    if not closed:
        raise CompanionError('No era has ended, so there is no chronicle yet. Say "end the era" first.')
    if era is not None and era not in closed:
        raise CompanionError(f"Era {era} has no chronicle. The last that ended is era {closed[-1]}.")
    return closed[-1] if era is None else era


def edited(snapshot: Snapshot, era: int, edit: EditChronicle) -> Chronicle:
    if is_owed(snapshot, era):
        raise CompanionError(f"The chronicle of era {era} is still being written. Edit it when it comes.")
    latest = chronicle_versions(snapshot, era)[-1]
    words, title = printable(edit.text).strip(), " ".join(printable(edit.title).split()) or latest.title
    if edit.old.strip():
        # Spoken words come with no sure case or punctuation.
        spoken = r"\W+".join(map(re.escape, re.findall(r"\w+", edit.old))) or re.escape(edit.old)
        old = re.compile(rf"(?<!\w){spoken}(?!\w)", re.IGNORECASE)
        if not old.search(latest.text) and not old.search(title):
            raise CompanionError(f"The chronicle of era {era} does not say that. Give its words as they stand.")
        text, title = (re.sub(" {2,}", " ", old.sub(lambda _: words, part)).strip() for part in (latest.text, title))
    else:
        text = words or latest.text
    if not (text and title) or len(text) > max(LONGEST_PASSAGE, len(latest.text)):
        raise CompanionError(f"A chronicle needs a title and a text of 1 to {LONGEST_PASSAGE:,} characters.")
    if title != latest.title and len(title) > 2 * LONGEST_NAME:
        raise CompanionError(f"A title holds {2 * LONGEST_NAME} characters at most. Shorten it.")
    if (title, text) == (latest.title, latest.text):
        raise CompanionError("That changes nothing. Give a new text, a new title, or words to replace.")
    # A whole new text answers for the era as it now stands. A small change leaves a stale chronicle stale.
    basis = era_basis(snapshot.state, era) if text != latest.text and not edit.old.strip() else latest.basis
    doubts = tuple(doubt for doubt in latest.doubts if doubt in text)
    latest = replace(latest, edited=True, tokens=0, facts=(), awaits_llm=False)
    return replace(latest, title=title, text=text, basis=basis, doubts=doubts)


def distinct_versions(snapshot: Snapshot, era: int) -> list[Chronicle]:
    """Each text once, in the order of first writing. A restored one keeps its place."""
    current = [] if is_owed(snapshot, era) else versions_since_closing(snapshot, era)
    # One for an ending that was undone may tell what never happened, unless the era then ended just the same.
    bases = {version.basis for version in current}
    return list({(v.title, v.text): v for v in chronicle_versions(snapshot, era) if v.basis in bases}.values())


def earlier(snapshot: Snapshot, era: int, number: int | None = None) -> Chronicle:
    """One of the distinct versions, counted from 1, or else the one before this. Asked again, it goes further back."""
    versions, latest = distinct_versions(snapshot, era), chronicle_versions(snapshot, era)[-1:]
    standing = next((n for n, version in enumerate(versions, start=1) if version in latest), 0)
    wanted = standing - 1 if number is None else number
    if wanted == standing or not 1 <= wanted <= len(versions):
        raise CompanionError(
            f"The chronicle of era {era} has no {'earlier' if number is None else 'such other'} version."
        )
    return replace(versions[wanted - 1], entries=latest[0].entries, tokens=0, awaits_llm=False)
