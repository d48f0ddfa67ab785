"""Effects on dictated passages. One with no words stays in the list, and readers pass over it."""

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.apply.edits import edit_passage, effect
from companion.rules.history import Span
from companion.rules.state import State
from companion.rules.years import years_in


def _redated(state: State, passage: int) -> State:
    """The years that a telling lets pass follow its words, whenever those change."""
    spans = (
        replace(s, years=years_in(state.passages[passage].text)) if s.passage == passage else s for s in state.spans
    )
    return replace(state, spans=tuple(spans))


@effect.register
def _opened(event: e.PassageOpened, state: State) -> State:
    return replace(state, passages=state.passages.append(event.passage))


@effect.register
def _words_added(event: e.WordsAdded, state: State) -> State:
    return edit_passage(state, event.passage, parts=(*state.passages[event.passage].parts, event.text))


@effect.register
def _closed(event: e.PassageClosed, state: State) -> State:
    passage = state.passages[-1]
    if passage.replaces is not None and passage.text:
        state = edit_passage(edit_passage(state, passage.replaces, parts=passage.parts), passage.id, parts=())
        state = _redated(state, passage.replaces)
    elif passage.kind == "telling":
        state = replace(state, spans=(*state.spans, Span(state.date, years_in(passage.text), passage.id)))
    return edit_passage(state, passage.id, open=False, awards_before=len(state.awards))


@effect.register
def _reworded(event: e.Reworded, state: State) -> State:
    return _redated(edit_passage(state, event.passage, parts=(event.text,)), event.passage)


@effect.register
def _withdrawn(event: e.PassageWithdrawn, state: State) -> State:
    return _redated(edit_passage(state, event.passage, parts=()), event.passage)


@effect.register
def _dismissed(event: e.SuggestionDismissed, state: State) -> State:
    return edit_passage(state, event.passage, dismissed=(*state.passages[event.passage].dismissed, event.award))
