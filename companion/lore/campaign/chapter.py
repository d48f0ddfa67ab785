"""The GM's chapter: all that is needed to run a first session, in the order in which it is needed."""

from companion.lore.campaign.factions import faction_sections
from companion.lore.campaign.faiths import faiths
from companion.lore.campaign.playable import peoples_to_play
from companion.lore.campaign.questions import Questions
from companion.lore.campaign.rumours import rumour_tables
from companion.lore.campaign.secrets import secrets
from companion.lore.campaign.sections import Entry, Section, filled
from companion.lore.campaign.start import last_telling, start_sections
from companion.lore.campaign.threads import loose_threads
from companion.lore.campaign.threats import threats
from companion.lore.codex import Codex
from companion.lore.wording.events import passage_title


def _agreements(codex: Codex) -> Section:
    agreed = (passage for passage in codex.passages if passage.kind in ("bounds", "disputes"))
    entries = [Entry(passage_title(codex, passage), text=[[passage.text]]) for passage in agreed]
    return Section("agreements", "What the table agreed", entries=entries)


def campaign(codex: Codex) -> list[Section]:
    """The chapter's sections. None is empty, and no stock question is in two of them."""
    questions = Questions()
    return filled([
        last_telling(codex), *start_sections(codex), *rumour_tables(codex), threats(codex, questions),
        secrets(codex), *faction_sections(codex), loose_threads(codex, questions), faiths(codex),
        peoples_to_play(codex), _agreements(codex),
    ])  # fmt: skip
