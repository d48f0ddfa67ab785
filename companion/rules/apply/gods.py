"""Effects on who sits at the table, what they are called and how they vote."""

from msgspec.structs import asdict, replace

from companion.english.wording import name_key
from companion.rules import events as e
from companion.rules.apply.edits import edit_deity, edit_god, edit_meddler, edit_thing, effect, move_points, without
from companion.rules.fields import FORGOTTEN
from companion.rules.pieces import God, LedgerLine, Meddler, Vote
from companion.rules.state import State


@effect.register
def _joined(event: e.GodJoined, state: State) -> State:
    god = replace(God(len(state.gods), event.seat.name, event.points, 0, 0), **(asdict(event.seat) | {"meddlers": ()}))
    state = replace(state, gods=(*state.gods, god))
    return move_points(state, LedgerLine(god.id, state.turn, event.points, 0, "start"), backdated=True)


@effect.register
def _meddler_joined(event: e.MeddlerJoined, state: State) -> State:
    meddler = Meddler(len(state.meddlers), event.name, event.named)
    state = edit_god(state, event.god, meddlers=(*state.gods[event.god].meddlers, meddler.id))
    return replace(state, meddlers=(*state.meddlers, meddler))


@effect.register
def _presence(event: e.PresenceSet, state: State) -> State:
    return edit_god(state, event.god, presence=event.presence)


@effect.register
def _described(event: e.Described, state: State) -> State:
    changes = {event.trait: event.text, "title": event.title or state.gods[event.god].title}
    return state if event.text == FORGOTTEN else edit_god(state, event.god, **changes)


@effect.register
def _renamed(event: e.Renamed, state: State) -> State:
    old = state.piece(event.what, event.id)
    if getattr(old, "withdrawn", False):  # an entry whose making was forgotten
        return state
    meant = getattr(old, "named", True) and not event.misheard
    for thing in state.things if event.named else ():
        if thing.fate.endswith(f" by {old.name}"):
            state = edit_thing(state, thing.id, fate=thing.fate.removesuffix(old.name) + event.name)
    former = (*old.former_names, old.name) if meant else old.former_names
    if event.what == "god":
        return edit_god(state, event.id, name=event.name, former_names=former)
    if event.what == "deity":
        return edit_deity(state, event.id, name=event.name, former_names=former)
    if event.what == "meddler":
        return edit_meddler(state, event.id, name=event.name, former_names=former, named=True)
    return replace(
        edit_thing(state, event.id, name=event.name, former_names=former, named=event.named),
        thing_ids=state.thing_ids.discard(name_key(old.name)).set(name_key(event.name), event.id),
        names_given=state.names_given.append((event.name, event.id)),
    )


@effect.register
def _vote_opened(event: e.VoteOpened, state: State) -> State:
    return replace(state, vote=Vote(event.motion))


@effect.register
def _vote_cast(event: e.VoteCast, state: State) -> State:
    assert state.vote
    ayes, noes = without(state.vote.ayes, event.god), without(state.vote.noes, event.god)
    vote = replace(state.vote, ayes=ayes + (event.god,) * event.aye, noes=noes + (event.god,) * (not event.aye))
    return replace(state, vote=vote)


@effect.register
def _vote_closed(event: e.VoteClosed, state: State) -> State:
    return replace(state, vote=None)
