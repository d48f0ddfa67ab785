"""C6, S1: the table's vote, which stands in for the GM where there is none."""

from companion.english.wording import counted
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.decide.draft import Draft, Halt, refuse, rule_on, sentence
from companion.rules.fields import FORGOTTEN
from companion.rules.history import NewEntry
from companion.rules.pieces import Vote
from companion.rules.state import State

_GM_DECISIONS = (
    c.GiveAwards, c.DismissSuggestions, c.Soften, c.Reward, c.EndGame, c.EndEra, c.CallRoll, c.AimRoll, c.RestateGoal,
    c.Help, c.CloseProphecy, c.CorrectBalance, c.CorrectPrice, c.CorrectDie, c.WithdrawPurchase, c.WithdrawAward,
    c.WithdrawMyth, c.CorrectAward,
)  # fmt: skip


def needs_vote(state: State, command: c.Command) -> bool:
    if state.setup.gm:
        return False
    match command:
        case c.Create():
            priced = state.setup.has_points and command.kind and not state.book.kinds[command.kind].fixed
            role = command.maker.role
            return command.override or role in ("gm", "deity") or (role == "god" and bool(priced))
        case c.Hand(bearer=int(bearer)):
            return state.things[bearer].kind == "monster"
        case c.CorrectThing():
            priced = state.setup.has_points and not state.things[command.thing].is_entry
            return priced and (command.maker, command.kind, command.price) != (None, None, None)
        case c.Rise() | c.Fall():
            named = (state.thing_named(x.name if isinstance(x, NewEntry) else state.name_of(x)) for x in command.things)
            created = any(thing and not thing.is_entry for thing in named)
            return created and (isinstance(command, c.Rise) or state.phase == "era telling")
        case c.Record():
            return any(needs_vote(state, fact) for fact in command.facts)
        case c.DecideFate():
            return state.phase == "era telling" and any(t.id in command.things for t in state.world())
    return isinstance(command, _GM_DECISIONS)


def check_no_vote(state: State) -> None:
    if state.vote:
        refuse("C6", f'a vote is open. Say "{state.gods[0].name} votes yes" or "no", or "close the vote".')


def _the_vote(state: State) -> Vote:
    if not state.vote:
        refuse("C6", 'no vote is open. Say "vote on" and the question to open one.')
    return state.vote


@rule_on.register
def _propose(command: c.Propose, draft: Draft) -> None:
    check_no_vote(draft.state)
    draft.add(e.VoteOpened(c.Propose(sentence(command.text, "question"))))


@rule_on.register
def _cast(command: c.CastVotes, draft: Draft) -> None:
    _the_vote(draft.state)
    if not command.ayes + command.noes:
        refuse("C6", f'nobody voted. Say "{draft.state.gods[0].name} votes yes" or "no".')
    for gods, aye in ((command.ayes, True), (command.noes, False)):
        for god in gods:
            draft.add(e.VoteCast(draft.player(god).id, aye))
    vote = _the_vote(draft.state)
    if all(god.id in vote.ayes + vote.noes for god in draft.state.present):
        _close(c.CloseVote(), draft)


@rule_on.register
def _close(command: c.CloseVote, draft: Draft) -> None:
    vote = _the_vote(draft.state)
    ayes, noes = command.hands or (len(vote.ayes), len(vote.noes))
    if min(ayes, noes) < 0 or ayes + noes > len(draft.state.gods):
        refuse("C6", f"the table has {counted(len(draft.state.gods), 'vote')} at most. Count again.")
    outcome = Draft(draft.state)
    outcome.add(e.VoteClosed(ayes, noes))
    try:
        if ayes > noes and isinstance(vote.motion, c.Propose):
            if vote.motion.text != FORGOTTEN:
                rule_on(c.Tell("note", text=f"The table agreed: {vote.motion.text}"), outcome)
        elif ayes > noes:
            rule_on(vote.motion, outcome)
    except Halt as halt:
        outcome.events = [e.VoteClosed(ayes, noes, lapsed=halt.answer.text)]
    for event in outcome.events:
        draft.add(event)
