"""What anyone at the table may see. Nothing that is the GM's alone is put in it."""

from msgspec.structs import replace

from companion.moment import Moment, Reply
from companion.replies.narration import describe
from companion.rules.state import State
from companion.screen.gods import gods_view
from companion.screen.stage import View, settled_view, stage_view
from companion.store.advice import Waiting, waiting_suggestions
from companion.store.entries import Chronicle
from companion.store.snapshot import Snapshot

_REPLIES_SENT = 4
_ANSWERING = ("Just answer, with no wake word", "Never mind")


def table_view(moment: Moment, new_chronicle: Chronicle | None) -> View:
    """Each key is a part, sent to a page only when it has changed."""
    snapshot, state = moment.snapshot, moment.snapshot.state
    shared = snapshot.margins.suggestions_shown or not state.setup.gm
    # What has just been made secret must also leave the replies that told of it.
    hidden_up_to = max((n for n, reply in numbered(moment) if reply.gm_only and reply.tone == "done"), default=0)
    replies = [reply_view(n, shown) for n, reply in numbered(moment) if n >= hidden_up_to and (shown := _public(reply))]
    question = _public_question(moment)
    return {
        "entry": snapshot.entry,
        "game": _game_view(state),
        "gods": gods_view(snapshot),
        "ear": moment.ear,
        "talk": {"replies": replies[-_REPLIES_SENT:], "question": question},
        "hints": _ANSWERING if question and not state.open_passage else moment.hints,
        "stage": stage_view(moment, new_chronicle),
        "settled": settled_view(state),
        "suggestions": [suggestion_view(state, waiting) for waiting in latest_first(snapshot)] if shared else [],
        "vote": _vote_view(state),
    }


def _game_view(state: State) -> View:
    return {
        "world": state.setup.world,
        "has_points": state.setup.has_points,
        "has_shadows": state.setup.has_shadows,
        "has_gm": state.setup.gm,
        "wake_word": state.setup.wake_word,
        "era": state.era,
        "turn": state.turn,
        "turns": state.setup.turns,
        "age": state.age,
        "phase": state.phase,
        "over": state.over,
    }


def numbered(moment: Moment) -> list[tuple[int, Reply]]:
    """Replies are numbered, so that a page knows which it has shown."""
    return list(enumerate(moment.replies, moment.reply_count - len(moment.replies) + 1))


def _public(reply: Reply) -> Reply | None:
    """A reply as watchers get it, if they do.

    They never get typed words or a line that was not understood, and from the GM's page only what changed the game.
    """
    if reply.source == "page" and reply.tone not in ("done", "notice"):
        return None
    if not reply.understood:
        return replace(reply, text="Not understood, so nothing has changed.", heard="")
    if reply.gm_only:
        return replace(reply, text="Not done. The GM's page says why.", heard="") if reply.tone == "refused" else None
    return reply if reply.source == "voice" and reply.tone in ("done", "answer") else replace(reply, heard="")


def _public_question(moment: Moment) -> str:
    """The open question, unless the GM's page was asked it."""
    asking = [reply for reply in moment.replies if reply.text == " ".join(moment.question.split())]
    return moment.question if asking and asking[-1].source != "page" and not asking[-1].gm_only else ""


def reply_view(n: int, reply: Reply) -> View:
    return {"n": n, "text": reply.text, "tone": reply.tone, "heard": reply.heard}


def latest_first(snapshot: Snapshot) -> list[Waiting]:
    return sorted(waiting_suggestions(snapshot), key=lambda waiting: -waiting.passage)


def suggestion_view(state: State, waiting: Waiting) -> View:
    return {
        "passage": waiting.passage,
        "god": waiting.god,
        "name": state.gods[waiting.god].name,
        "turn": waiting.turn,
        "award": waiting.suggestion.award,
        "points": waiting.suggestion.points,
        "quote": waiting.suggestion.quote,
        "deity": waiting.suggestion.deity,
        "source": waiting.suggestion.source,
    }


def _vote_view(state: State) -> View | None:
    if not (vote := state.vote):
        return None
    return {
        "motion": describe(state, vote.motion),
        "ayes": [state.gods[id].name for id in vote.ayes],
        "noes": [state.gods[id].name for id in vote.noes],
        "waiting": [god.name for god in state.present if god.id not in vote.ayes + vote.noes],
    }
