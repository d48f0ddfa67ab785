"""A step's events as one line."""

import re
from collections.abc import Iterable

from companion.english.wording import a, capital, counted, listed
from companion.replies.corrections import correction_line
from companion.replies.creation import points_line, world_line
from companion.replies.history import history_lines
from companion.replies.shadows import roll_line
from companion.replies.workings import roll_working
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.apply import apply
from companion.rules.decide.draft import Draft, Halt, rule_on
from companion.rules.pieces import Passage, Vote
from companion.rules.secrets import is_hidden
from companion.rules.state import State

_PRESENCE = {"here": "is back", "away": "is away", "left": "leaves the game"}


def narrate(before: State, events: Iterable[e.Event]) -> str:
    events = tuple(events)
    if events and isinstance(events[0], e.TakenBack):
        return "An earlier step is taken back."
    said: list[str] = []
    start = before
    for index, event in enumerate(events):
        after = apply(before, event)
        following = events[index + 1] if index + 1 < len(events) else None
        line = points_line(event, before, after, following) or world_line(event, before, after, following)
        line = line or correction_line(event, before, after)
        said.append(line or roll_line(event, before, after, following) or _table(event, before, after, following))
        before = after
    said += history_lines(start, before, events)
    if any(isinstance(event, e.ThingCorrected | e.AwardCorrected) for event in events):
        said.append(balances(before, start).replace(" again.", "."))
    return " ".join(capital(line) for line in said if line)


def narrate_undo(before: State, events: Iterable[e.Event], after: State) -> str:
    return f"Undone: {without_balances(before, events)} {balances(before, after)}".rstrip()


def without_balances(before: State, events: Iterable[e.Event]) -> str:
    """Narrates a step without its balances, which no longer hold once it is taken back."""
    told = re.sub(r": \d+ left(?=\.)", "", narrate(before, events))
    told = re.sub(r" Now [^.]* has \d+\.$", "", told)
    return re.sub(r"(?<=\d) ends: .*?\d\)?\.(?= |$)", " ends.", told)


def balances(now: State, was: State) -> str:
    """Returns a sentence that gives the balances changed by taking a step back, or an empty string."""
    pairs = zip(now.gods, was.gods, strict=False)
    changed = listed(f"{new.name} has {new.points}" for new, old in pairs if new.points != old.points)
    return f"Now {changed} again." if changed else ""


def describe(state: State, command: c.Command) -> str:
    """What a motion would do if it were carried."""
    if isinstance(command, c.Propose):
        return capital(command.text.rstrip(".?")) + "?"
    if isinstance(command, c.DismissSuggestions):  # a table that votes has no GM to hide them for
        tellers = {state.passages[id].god for id, _ in command.which}
        names = listed(state.gods[id].name for id in tellers if id is not None)
        return f"Dismiss what was suggested for {names}: {listed(award for _, award in command.which)}."
    draft = Draft(state)
    try:
        rule_on(command, draft)
    except Halt as halt:
        return f"What can no longer be done: {halt.answer.text}"
    if isinstance(command, c.Help):
        things = listed(state.things[id].name for id in command.things)
        side = f"for the {command.side}" if command.side else "out of the roll"
        return f"{capital(things)} {side}. {narrate(state, draft.events)}"
    return narrate(state, draft.events)


def _passage_title(state: State, passage: Passage) -> str:
    if is_hidden(state, passage):
        return "the secret"
    if passage.meddler is not None:
        return f"{state.meddlers[passage.meddler].name}'s {'story' if passage.kind == 'deed' else passage.kind}"
    if passage.kind == "myth" and passage.god is not None:
        return f"{state.gods[passage.god].name}'s myth"
    titles = {
        "telling": "the telling of the era",
        "bounds": "the social contract",
        "disputes": "how disputes are settled",
    }
    return titles.get(passage.kind, "the note" + "".join(f" on {state.things[id].name}" for id in passage.things))


def _tally(state: State, vote: Vote) -> str:
    def side(gods: tuple[int, ...], word: str) -> str:
        return f"{len(gods)} {word}" + (f" ({listed(state.gods[id].name for id in gods)})" if gods else "")

    return f"{side(vote.ayes, 'for')}, {side(vote.noes, 'against')}"


def _table(event: e.Event, before: State, after: State, following: e.Event | None) -> str:
    match event:
        case e.PassageOpened() if not isinstance(following, e.WordsAdded):
            title = _passage_title(after, event.passage)
            return f'writing down {title}, until "{after.setup.wake_word}, done".'
        case e.WordsAdded() if following is None:
            return f"writing down {_passage_title(after, after.passages[event.passage])}."
        case e.PassageClosed():
            passage, words = before.passages[-1], len(before.passages[-1].text.split())
            outcome = f"is written down: {counted(words, 'word')}" if words else "has no words"
            return f"{_passage_title(after, passage)} {outcome}."
        case e.PassageWithdrawn():
            with_it = any(after.things[id].withdrawn for id in after.passages[event.passage].things)
            title = _passage_title(after, after.passages[event.passage])
            return f"{title} goes with it." if with_it else f"{title} is taken back."
        case e.PassageCorrected():
            passage = after.passages[event.passage]
            about = listed(after.things[id].name for id in passage.things) if passage.kind == "myth" else ""
            return f"corrected: it is {_passage_title(after, passage)}{f' of {about}' if about else ''}."
        case e.Reworded():
            return f"{_passage_title(after, after.passages[event.passage])} is reworded."
        case e.SuggestionDismissed() if not isinstance(following, e.SuggestionDismissed):
            return "what was suggested is dismissed."  # which award it was is for the GM alone
        case e.GodJoined():
            return f"{event.seat.name} joins" + (f" with {event.points} points." if after.setup.has_points else ".")
        case e.MeddlerJoined():
            return f"{after.gods[event.god].name} gains a Meddler, for now called {event.name}."
        case e.PresenceSet():
            return f"{after.gods[event.god].name} {_PRESENCE[event.presence]}."
        case e.Described() if event.title:
            what = f"the {event.title} of {event.text}" if event.text else a(event.title)
            return f"{after.gods[event.god].name} is {what}."
        case e.Described():
            return f"{after.gods[event.god].name}'s {event.trait}: {event.text}."
        case e.Renamed() if event.named:
            return f"{before.piece(event.what, event.id).name} is now {event.name}."
        case e.VoteOpened():
            return f"to the vote: {describe(before, event.motion)}"
        case e.VoteCast() if not isinstance(following, e.VoteCast | e.VoteClosed) and after.vote:
            return f"{_tally(after, after.vote)} so far, on: {describe(after, after.vote.motion)}"
        case e.VoteClosed() if vote := before.vote:
            named = (len(vote.ayes), len(vote.noes)) == (event.ayes, event.noes)
            tally = _tally(before, vote) if named else f"{event.ayes} for, {event.noes} against"
            if event.ayes > event.noes and not event.lapsed:
                return f"{tally}: carried."  # what was carried follows
            result = (
                f"carried. But: {event.lapsed}" if event.lapsed else f"not carried: {describe(before, vote.motion)}"
            )
            return f"{tally}: {result}"
        case e.DieCorrected() if event.face:
            roll = after.rolls[event.roll]
            line = f"the {event.side} die of {after.gods[roll.god].name}'s roll was {event.face}."
            return f"{line} {roll_working(after, roll)}" if roll.winner else line
        case e.ThingRestored():
            return f"{after.things[event.thing].name} is as it was."
    return ""
