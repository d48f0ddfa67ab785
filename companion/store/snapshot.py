"""A game at one entry of its journal: the state, the steps that can be undone, and the suggestions and chronicles."""

from collections.abc import Iterable, Iterator

from msgspec import Struct, field
from msgspec.structs import asdict, replace
from pyrsistent import pmap, pset
from pyrsistent.typing import PMap, PSet

from companion.config.book import load_book
from companion.rules import events as e
from companion.rules.apply import apply
from companion.rules.decide.seats import empty_state
from companion.rules.state import State
from companion.store import entries as j
from companion.store.stack import Stack

Numbered = tuple[tuple[int, e.Event], ...]  # each event with the number of its entry


class Step(Struct, frozen=True):
    """What one "undo" takes back."""

    before: State
    numbered: Numbered

    @property
    def events(self) -> tuple[e.Event, ...]:
        return tuple(event for _, event in self.numbered)

    @property
    def entries(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(n for n, _ in self.numbered))


class Margins(Struct, frozen=True):
    """What undo steps over."""

    listening: bool = True
    paused: bool = False
    speaker: int | None = None
    speaker_since: int = 0  # how many steps had been played when it took the go
    suggestions_shown: bool = False
    everyone_tells: bool = False
    gm_voice: bool | None = None  # in place of the set-up's choice
    tone: str = ""
    suggested: PMap[str, j.Suggested] = pmap()  # by basis
    chronicles: tuple[j.Chronicle, ...] = ()  # every version, oldest first
    sounds: tuple[j.SoundLearnt, ...] = ()
    posts: PSet[str] = pset()
    authors: PMap[int, str] = pmap()  # ``Played.by``, for each entry that has it


class Snapshot(Struct, frozen=True):
    state: State
    margins: Margins
    entry: int = 0
    steps: Stack[Step] = field(default_factory=Stack)
    undone: Stack[Numbered] = field(default_factory=Stack)

    def after(self, n: int, body: j.Body) -> "Snapshot":
        return replace(_follow(self, n, body), entry=n)


def opening(header: j.Header) -> Snapshot:
    return Snapshot(applied(empty_state(load_book(), header.setup), header.events), Margins(tone=header.setup.tone))


def applied(state: State, events: Iterable[e.Event]) -> State:
    for event in events:
        state = apply(state, event)
    return state


def to_undo(now: Snapshot, beside: bool) -> Step:
    """The step that ``Undone(beside)`` takes back. There must be one."""
    top, under = now.steps[-1], now.steps[-2:][0]
    return under if beside and now.state.open_passage and under.entries[0] > top.entries[0] else top


def position(now: Snapshot) -> str:
    """Changes with every step that is played or undone, and not with dictated words or notes in the margins."""
    begun = max((step.entries[0] for step in now.steps[-2:]), default=0)
    return f"{len(now.steps)}.{begun}"


def taken_back(now: Snapshot) -> dict[int, int]:
    """The place of each step that has been taken back, with that of the step which did so."""
    marks = ((at, step.numbered[0][1]) for at, step in enumerate(now.steps))
    return {
        mark.step: at
        for at, mark in marks
        if isinstance(mark, e.TakenBack) and mark.step < at and now.steps[mark.step].entries[0] == mark.entry
    }


def steps_of(now: Snapshot, by: str) -> Iterator[Step]:
    """The steps that stand and may be this speaker's, the latest first. ``by`` is as in ``Played``.

    A step whose speaker is not known may be any voice's, but the page's only if it gave an award.
    """
    gone: set[int] = set()
    for at in reversed(range(len(now.steps))):
        step = now.steps[at]
        author, first = now.margins.authors.get(step.entries[0], ""), step.numbered[0][1]
        if isinstance(first, e.TakenBack):
            gone.add(first.step)
        elif at not in gone and _may_be(author, by, step):
            yield step


def last_step_of(now: Snapshot, by: str) -> Step | None:
    return next(steps_of(now, by), None)


def _may_be(author: str, by: str, step: Step) -> bool:
    if author:
        return author == by or {author, by} == {"gm", "page"} or (not by and author != "page")
    return by != "page" or any(isinstance(event, e.Judged | e.Rewarded) for event in step.events)


def _follow(now: Snapshot, n: int, body: j.Body) -> Snapshot:
    margins = now.margins
    match body:
        case j.Played():
            played = _play(_pop(now) if body.amends else now, tuple((n, event) for event in body.events))
            paused = margins.paused and _is_beside(now, body.events)
            everyone = margins.everyone_tells and not any(isinstance(event, e.PassageClosed) for event in body.events)
            margins = replace(margins, authors=margins.authors.set(n, body.by)) if body.by else margins
            return replace(played, undone=Stack(), margins=replace(margins, paused=paused, everyone_tells=everyone))
        case j.Undone() if now.steps and (step := to_undo(now, body.beside)) is not now.steps[-1]:
            return replace(_push(_pop(_pop(now)), now.steps[-1].numbered), undone=now.undone.pushed(step.numbered))
        case j.Undone():
            return replace(_pop(now), undone=now.undone.pushed(now.steps[-1].numbered))
        case j.Redone():
            return replace(_push_under(now, now.undone[-1]), undone=now.undone.popped())
        case j.Improved():
            return _improve(now, body)
        case j.PostApplied():
            for part in body.bodies:
                now = _follow(now, n, part)
            margins = replace(now.margins, posts=margins.posts.add(body.fingerprint))
        case j.Suggested():
            margins = replace(margins, suggested=margins.suggested.set(body.basis, body), suggestions_shown=False)
        case j.Chronicle():
            margins = replace(margins, chronicles=(*margins.chronicles, body))
        case j.Marked():
            margins = replace(margins, **{key: value for key, value in asdict(body).items() if value is not None})
            margins = margins if body.speaker is None else replace(margins, speaker_since=len(now.steps))
        case j.SoundLearnt():
            margins = replace(margins, sounds=(*margins.sounds, body))
    return replace(now, margins=margins)


def _push(now: Snapshot, numbered: Numbered) -> Snapshot:
    step = Step(now.state, numbered)
    return replace(now, state=applied(now.state, step.events), steps=now.steps.pushed(step)) if numbered else now


def _pop(now: Snapshot) -> Snapshot:
    return replace(now, state=now.steps[-1].before, steps=now.steps.popped())


def _is_dictation(now: Snapshot, event: e.Event) -> bool:
    """Whether it belongs to the step of the open passage."""
    corrects_it = isinstance(event, e.PassageCorrected) and event.passage == len(now.state.passages) - 1
    return corrects_it or isinstance(event, e.WordsAdded | e.PassageClosed)


def _is_beside(now: Snapshot, events: Iterable[e.Event]) -> bool:
    opens = any(isinstance(event, e.PassageOpened) or _is_dictation(now, event) for event in events)
    return bool(now.state.open_passage) and not opens


def _push_under(now: Snapshot, numbered: Numbered) -> Snapshot:
    """What is played beside an open passage goes under it, so that the passage stays the last step, and one."""
    if not _is_beside(now, (event for _, event in numbered)):
        return _push(now, numbered)
    top = now.steps[-1].numbered
    opened = max((at for at, (_, event) in enumerate(top) if isinstance(event, e.PassageOpened)), default=0)
    return _push(_push(_push(_pop(now), top[:opened]), numbered), top[opened:])


def _play(now: Snapshot, numbered: Numbered) -> Snapshot:
    """A passage is one step, however many utterances it took, and apart from the purchase that it followed."""
    first = numbered[0][1]
    if now.state.open_passage and _is_dictation(now, first):
        top = now.steps[-1]
        if not isinstance(first, e.PassageClosed) and isinstance(top.numbered[-1][1], e.PassageOpened):
            now = _push(_push(_pop(now), top.numbered[:-1]), top.numbered[-1:])
            top = now.steps[-1]
        steps = now.steps.popped().pushed(Step(top.before, (*top.numbered, numbered[0])))
        now, numbered = replace(now, state=apply(now.state, first), steps=steps), numbered[1:]
        return _play(now, numbered) if numbered else now
    return _push_under(now, numbered)


def _improve(now: Snapshot, better: j.Improved) -> Snapshot:
    texts, names = list(better.texts), list(better.names)

    def reworded(event: e.Event) -> e.Event:
        if texts and isinstance(event, e.WordsAdded | e.GoalStated):
            return replace(event, text=texts.pop(0))
        if names and isinstance(event, e.ThingMade):
            return replace(event, thing=replace(event.thing, name=names.pop(0)))
        return event

    def improved(numbered: Numbered) -> Numbered:
        return tuple((n, reworded(event) if n == better.entry else event) for n, event in numbered)

    later: list[Numbered] = []
    while any(step.numbered[-1][0] >= better.entry for step in now.steps[-2:]):  # a passage may top a later step
        later.append(now.steps[-1].numbered)
        now = _pop(now)
    for numbered in reversed(later):
        now = _push(now, improved(numbered))
    return replace(now, undone=Stack(map(improved, now.undone))) if texts or names else now
