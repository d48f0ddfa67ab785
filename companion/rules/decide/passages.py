"""Myths and the other dictated passages (C7, S1, S13, S24)."""

import re

from msgspec.structs import replace

from companion.english.wording import capital
from companion.rules import events as e
from companion.rules.commands import CorrectPassage, Dictate, Done, ReplaceWords, Reword, Tell
from companion.rules.decide.draft import Draft, look_up, refuse, rule_on, sentence
from companion.rules.decide.rolls import clear_the_table
from companion.rules.limits import LONGEST_PASSAGE
from companion.rules.pieces import Passage
from companion.rules.state import State


@rule_on.register
def _tell(command: Tell, draft: Draft) -> None:
    if command.replaces is not None:
        look_up(draft.state.passages, command.replaces, "passage")
    elif command.kind == "telling" and draft.state.setup.has_shadows:
        if draft.state.phase == "play":
            refuse("S24", 'the GM tells an era after its rolls. Say "end the era" first.')
        clear_the_table(draft)
    state = draft.state
    god = None if command.god is None else draft.god(command.god)
    if command.kind == "myth" and not god:
        refuse("C18", f'a myth has a teller. Say "{state.gods[0].name} tells a myth".')
    if command.meddler is not None or command.kind in ("origin", "deed"):
        look_up(state.meddlers, -1 if command.meddler is None else command.meddler, "Meddler")
    things: tuple[int, ...] = () if command.thing is None else (draft.thing(command.thing).id,)
    if god and command.kind == "myth" and not things:
        things = tuple(god.go(state.turn).things)
    id = len(state.passages)
    passage = Passage(id, command.kind, state.era, state.turn, command.god, things, command.meddler, command.replaces)
    if command.secret and command.kind != "note":
        refuse("table", 'only a note can be secret. Say "a secret about" and a name.')
    secret = command.secret or (command.replaces is not None and state.passages[command.replaces].secret)
    draft.add(e.PassageOpened(replace(passage, secret=secret)))
    if command.text:
        _dictate(Dictate(command.text), draft)
        draft.add(e.PassageClosed())


def _the_open_passage(state: State) -> Passage:
    if not state.open_passage:
        refuse("table", f'nothing is being written down. Say "{state.gods[0].name} tells a myth" to begin.')
    return state.open_passage


@rule_on.register
def _dictate(command: Dictate, draft: Draft) -> None:
    passage, text = _the_open_passage(draft.state), sentence(command.text, "passage", LONGEST_PASSAGE)
    if sum(map(len, passage.parts)) + len(text) > LONGEST_PASSAGE:
        refuse("limit", f'a passage holds {LONGEST_PASSAGE:,} characters. Say "done" and begin another.')
    draft.add(e.WordsAdded(passage.id, text))


@rule_on.register
def _done(command: Done, draft: Draft) -> None:
    _the_open_passage(draft.state)
    draft.add(e.PassageClosed())


@rule_on.register
def _reword(command: Reword, draft: Draft) -> None:
    passage = look_up(draft.state.passages, command.passage, "passage")
    draft.add(e.Reworded(passage.id, sentence(command.text, "passage", LONGEST_PASSAGE)))


@rule_on.register
def _replace_words(command: ReplaceWords, draft: Draft) -> None:
    passage = look_up(draft.state.passages, command.passage, "passage")
    words = re.findall(r"\w+", sentence(command.old, "wording", LONGEST_PASSAGE))
    new = command.new.strip() and sentence(command.new, "wording", LONGEST_PASSAGE)
    pattern = re.compile(r"(?<!\w)" + r"\W+".join(map(re.escape, words)) + r"(?!\w)([.!?]*)", re.IGNORECASE)

    def replaced(found: re.Match[str]) -> str:
        opens = passage.text[: found.start()].rstrip()[-1:] in ("", ".", "!", "?")
        stop = "" if (opens and not new) or (found[1] and new[-1:] in (".", "!", "?")) else found[1]
        return (capital(new) if opens else new) + stop

    text = re.sub(r" (?=[.,!?](?: |$))", "", " ".join(pattern.sub(replaced, passage.text).split()))
    if not words or not pattern.search(passage.text):
        refuse("B9", "those words are not in it. Say a few of them exactly, or edit it on the GM's page.")
    if text == passage.text:
        refuse("B9", "it says that already. Give other words.")
    draft.add(
        e.Reworded(passage.id, sentence(text, "passage", LONGEST_PASSAGE)) if text else e.PassageWithdrawn(passage.id)
    )


@rule_on.register
def _correct(command: CorrectPassage, draft: Draft) -> None:
    state, old = draft.state, look_up(draft.state.passages, command.passage, "passage")
    if old.kind not in ("myth", "note") or old.replaces is not None or not (old.open or old.text):
        refuse("B9", "only a myth or a note has a teller and a subject. Name one of those.")
    kind, god = command.kind or old.kind, old.god if command.god is None else draft.god(command.god).id
    if kind == "myth" and (god is None or old.secret):
        refuse("C18", "a myth has a teller, and is no secret. Say whose it is, or reveal it.")
    things = old.things
    if command.things is not None:
        things = tuple(dict.fromkeys(draft.thing(id).id for id in command.things))
    elif god is not None and god != old.god and (bought := tuple(state.gods[god].go(old.turn).things)):
        was_implied = not things or (old.god is not None and things == tuple(state.gods[old.god].go(old.turn).things))
        things = bought if was_implied and kind == "myth" else things
    if (kind, god, things) == (old.kind, old.god, old.things):
        refuse("B9", "the record says that already. Say what should be different.")
    draft.add(e.PassageCorrected(old.id, kind, god, things))
