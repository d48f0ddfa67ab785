"""Effects on dictated passages. One with no words stays in the list, and readers pass over it."""

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.apply.edits import edit_passage, effect
from companion.rules.history import Span
from companion.rules.pieces import Passage
from companion.rules.state import State
from companion.rules.years import years_in


def _years(telling: Passage) -> int:
    return years_in(telling.text) + telling.forgotten_years


def _redated(state: State, passage: int) -> State:
    """The years that a telling lets pass follow its words, whenever those change."""
    spans = (replace(s, years=_years(state.passages[passage])) if s.passage == passage else s for s in state.spans)
    return replace(state, spans=tuple(spans))


@effect.register
def _opened(event: e.PassageOpened, state: State) -> State:
    has_secrets = state.has_secrets or event.passage.secret
    return replace(state, passages=state.passages.append(event.passage), has_secrets=has_secrets)


@effect.register
def _words_added(event: e.WordsAdded, state: State) -> State:
    old = state.passages[event.passage]
    return edit_passage(
        state, old.id, parts=(*old.parts, event.text), forgotten_years=old.forgotten_years + event.years
    )


@effect.register
def _closed(event: e.PassageClosed, state: State) -> State:
    passage = state.passages[-1]
    if passage.replaces is not None and (passage.text or passage.forgotten_years):
        state = edit_passage(state, passage.replaces, parts=passage.parts, forgotten_years=passage.forgotten_years)
        state = _redated(edit_passage(state, passage.id, parts=()), passage.replaces)
    elif passage.kind == "telling":
        state = replace(state, spans=(*state.spans, Span(state.date, _years(passage), passage.id)))
    return edit_passage(state, passage.id, open=False, awards_before=len(state.awards))


@effect.register
def _reworded(event: e.Reworded, state: State) -> State:
    return _redated(edit_passage(state, event.passage, parts=(event.text,), forgotten_years=event.years), event.passage)


@effect.register
def _withdrawn(event: e.PassageWithdrawn, state: State) -> State:
    return _redated(edit_passage(state, event.passage, parts=(), forgotten_years=0), event.passage)


@effect.register
def _dismissed(event: e.SuggestionDismissed, state: State) -> State:
    return edit_passage(state, event.passage, dismissed=(*state.passages[event.passage].dismissed, event.award))
