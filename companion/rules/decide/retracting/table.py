"""Taking back words, names, comings and goings, and votes."""

from companion.rules import events as e
from companion.rules.commands import Rename
from companion.rules.decide.draft import rule_on
from companion.rules.decide.retracting.reversal import Reversal, reverse


def _reword(r: Reversal, passage: int, text: str) -> None:
    if text != r.now.passages[passage].text:
        r.draft.add(e.Reworded(passage, text) if text else e.PassageWithdrawn(passage))


@reverse.register
def _told(event: e.PassageOpened, r: Reversal) -> None:
    passage = event.passage
    if passage.replaces is None:
        _reword(r, passage.id, "")
    else:
        _reword(r, passage.replaces, r.was.passages[passage.replaces].text)


@reverse.register
def _reworded(event: e.Reworded | e.PassageWithdrawn, r: Reversal) -> None:
    r.unchanged(lambda state: state.passages[event.passage].text)
    _reword(r, event.passage, r.was.passages[event.passage].text)


@reverse.register
def _renamed(event: e.Renamed, r: Reversal) -> None:
    if not event.named:  # it follows the name or record that it was made from
        return
    r.needs(event.what != "meddler" or event.id < len(r.now.meddlers))
    r.unchanged(lambda state: state.piece(event.what, event.id).name)
    rule_on(Rename(event.what, event.id, r.was.piece(event.what, event.id).name, misheard=True), r.draft)


@reverse.register
def _described(event: e.Described, r: Reversal) -> None:
    r.unchanged(lambda state: getattr(state.gods[event.god], event.trait))
    r.draft.add(e.Described(event.god, event.trait, getattr(r.was.gods[event.god], event.trait)))


@reverse.register
def _came_or_went(event: e.PresenceSet, r: Reversal) -> None:
    r.unchanged(lambda state: (state.gods[event.god].presence, state.turn, state.phase, state.vote))
    r.draft.add(e.PresenceSet(event.god, r.was.gods[event.god].presence))


@reverse.register
def _joined(event: e.GodJoined, r: Reversal) -> None:
    """A seat's number is never given up, so the god leaves."""
    god = r.now.gods[len(r.was.gods)]
    r.needs(not any(go.things or go.fights for go in god.goes.values()))
    r.needs(not any(roll.god == god.id for roll in r.now.rolls))
    if god.presence != "left":
        r.draft.add(e.PresenceSet(god.id, "left"))


@reverse.register
def _meddler_joined(event: e.MeddlerJoined, r: Reversal) -> None:
    id = len(r.was.meddlers)
    r.unchanged(lambda state: state.meddlers[id:])
    r.needs(not any(passage.meddler == id for passage in r.now.passages))
    r.needs(not any(id in (roll.prophet, *(m.meddler for m in roll.meddlings)) for roll in r.now.rolls))
    r.draft.add(e.MeddlerWithdrawn(event.god))


@reverse.register
def _vote_opened(event: e.VoteOpened, r: Reversal) -> None:
    r.unchanged(lambda state: state.vote)
    r.draft.add(e.VoteClosed(0, 0))


@reverse.register
def _vote_cast(event: e.VoteCast, r: Reversal) -> None:
    vote, old = r.now.vote, r.was.vote
    assert old
    r.needs(vote and vote.motion == old.motion and event.god in (vote.ayes if event.aye else vote.noes))
    voted = event.god in old.ayes + old.noes
    r.draft.add(e.VoteCast(event.god, event.god in old.ayes) if voted else e.VoteWithdrawn(event.god))
