"""Deaths and falls in history, and returns from them (B8, B9)."""

from collections.abc import Iterable

from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.apply.history import ended_by_its_fall
from companion.rules.decide.draft import Draft, refuse, rule_on, sentence
from companion.rules.decide.history import keep_hold, parties_of
from companion.rules.history import Mention
from companion.rules.pieces import CREATURES, Thing

_COME_BACK = ("lives in", "worships", "part of", "capital of")  # a throne, a war or a sword must be taken up again


def _things(draft: Draft, mentions: Iterable[Mention]) -> list[Thing]:
    parties = parties_of(draft, mentions)
    if not parties:
        refuse("B8", 'that needs someone or something. Say it whole, as in "Hask dies".')
    for party in parties:
        if party.what != "thing":
            refuse("C28", f"{draft.state.name_of(party)} is divine, and gods do not die. Make it a note.")
    return [draft.state.things[party.id] for party in parties]


@rule_on.register
def _fall(command: c.Fall, draft: Draft) -> None:
    things, fate = _things(draft, command.things), sentence(command.fate, "fate")
    by = parties_of(draft, [command.by])[0] if command.by else None
    slayer = draft.state.things[by.id] if by and by.what == "thing" else None
    creature = slayer.id if slayer and slayer.standing and slayer.kind in CREATURES else None
    if by and fate == "died":
        fate = "slain"
    told = f"{fate} by {draft.state.name_of(by)}" if by else fate
    for thing in things:
        if thing.is_entry:
            draft.add(e.FateMet(draft.standing(thing.id, "B8", entries=True).id, told, command.falls))
        else:
            rule_on(c.DecideFate((thing.id,), told if creature is None else fate, command.falls, creature), draft)


@rule_on.register
def _rise(command: c.Rise, draft: Draft) -> None:
    for thing in _things(draft, command.things):
        if thing.standing and not (thing.fate or thing.defeated):
            refuse("B9", f"{thing.name} stands already, and has met no fate. Name what has.")
        if thing.foretold_by is not None or thing.kind == "miracle":
            refuse("B9", f"{thing.name} was bound to end, and cannot come back. Make another.")
        ties = [] if thing.standing else ended_by_its_fall(draft.state, thing)
        draft.add(e.Risen(thing.id, command.mistaken))
        keep_hold(draft, thing.id)
        for tie in () if command.mistaken else (tie for tie in ties if tie.kind in _COME_BACK and not tie.secret):
            draft.add(e.Related(tie.kind, tie.subject, tie.object, beside=True, implied=True))
