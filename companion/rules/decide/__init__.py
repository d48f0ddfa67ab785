"""``decide(state, command)``: the events that a command causes, or why it causes none."""

from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.decide import (
    awards,
    correcting,
    fates,
    fights,
    history,
    mending,
    passages,
    purchases,
    retracting,
    rolls,
    seats,
    secrets,
    throws,
    turns,
    votes,
)
from companion.rules.decide.draft import Draft, Halt, Question, Refusal, refuse, rule_on
from companion.rules.state import State

# Importing a module registers its rules.
__all__ = ["Question", "Refusal", "awards", "begin", "decide", "fights", "mending", "passages", "purchases", "rolls"]
__all__ += ["correcting", "fates", "history", "retracting", "seats", "secrets", "throws", "turns", "votes"]

_CREATION_ONLY = (
    c.Rest, c.GiveAwards, c.Soften, c.Reward, c.EndTurn, c.Hand, c.Clash, c.Attack, c.Challenge, c.CancelFight,
    c.CorrectBalance, c.CorrectPrice, c.WithdrawAward, c.CorrectAward,
)  # fmt: skip
_SHADOWS_ONLY = (
    c.Decree, c.BreakDecree, c.CallRoll, c.AimRoll, c.Prophesy, c.ChangeProphet, c.AddToGoal, c.RestateGoal, c.Help,
    c.Meddle, c.CorrectDie, c.SettleRoll, c.CancelRoll, c.StateGoals,
)  # fmt: skip
_AFTER_THE_END = (
    c.Tell, c.Dictate, c.Done, c.Reword, c.Rename, c.Describe, c.DismissSuggestions, c.WithdrawMyth, c.DescribeThing,
    c.Pin, c.Enter, c.Relate, c.Unrelate, c.PassYears, c.DismissNames, c.Record, c.ClassEntry, c.Fall, c.Rise,
    c.StartCampaign, c.Conceal, c.CorrectThing, c.CorrectAward, c.CorrectPassage, c.ReplaceWords, c.CorrectRelation,
    c.CorrectPrice, c.CorrectBalance,
)  # fmt: skip


def begin(empty: State) -> tuple[e.Event, ...] | Refusal:
    """The events that seat the gods and lay out the starting world."""
    draft = Draft(empty)
    try:
        seats.open_game(draft)
    except Halt as halt:
        return Refusal(halt.answer.rule, halt.answer.text)
    return tuple(draft.events)


def decide(state: State, command: c.Command, *, beside: bool = False) -> tuple[e.Event, ...] | Refusal | Question:
    """A command closes the open passage first, unless it comes from someone else and acts ``beside`` it."""
    draft = Draft(state)
    try:
        _check_game(state, command)
        within = _is_within_the_passage(state, command)
        if state.open_passage and not beside and not within:
            draft.add(e.PassageClosed())
        closing = list(draft.events)
        rule_on(command, draft)
        if beside and state.open_passage and not within:
            check_beside(state, draft.events)
        if isinstance(command, c.EndTurn | c.EndEra | c.EndGame):
            votes.check_no_vote(state)
        if votes.needs_vote(state, command) and not state.over:
            votes.check_no_vote(state)
            return (*closing, e.VoteOpened(command))
    except Halt as halt:
        return halt.answer
    return tuple(draft.events)


def _is_within_the_passage(state: State, command: c.Command) -> bool:
    corrects_it = isinstance(command, c.CorrectPassage) and command.passage == len(state.passages) - 1
    return corrects_it or isinstance(command, c.Dictate | c.Done)


def check_beside(state: State, events: list[e.Event]) -> None:
    """Refuses what cannot be done while the open passage stays open."""
    for event in events:
        passage = (
            event.id if isinstance(event, e.Concealed) and event.what == "passage" else getattr(event, "passage", None)
        )
        if isinstance(event, e.PassageOpened) or passage == len(state.passages) - 1:
            refuse("table", 'a passage is still being written down. Wait for its "done", or give that first.')


def _check_game(state: State, command: c.Command) -> None:
    free = isinstance(command, c.Create) and command.maker.role in ("shadow", "gm")
    free = free and not (isinstance(command, c.Create) and purchases.adopted(state, command))
    if not state.setup.has_points and isinstance(command, _CREATION_ONLY):
        refuse("S6", "that belongs to Creation, and this table plays Shadows alone. Create freely, or call a roll.")
    if not state.setup.has_shadows and (free or isinstance(command, _SHADOWS_ONLY)):
        refuse("B1", "that belongs to Shadows, and this table plays Creation alone. Buy, fight or tell a myth.")
    if state.over and not isinstance(command, _AFTER_THE_END) and not _mends_the_record(command):
        refuse("C30", 'the game is over. Say "undo" to take the ending back.')


def _mends_the_record(command: c.Command) -> bool:
    """A goal can be reworded after the end, and a suggestion accepted for its own turn."""
    if isinstance(command, c.GiveAwards):
        return all(grant.suggested is not None for grant in command.grants)
    return isinstance(command, c.StateGoals) and command.roll is not None
