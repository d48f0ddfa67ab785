"""Where one actor's exchange with the companion stands. Nothing here outlasts a restart."""

from collections import defaultdict
from dataclasses import dataclass, field

from msgspec.structs import replace

from companion.language.continuing import Lead
from companion.language.orders.filled import Meaning, Several
from companion.rules.commands import Create
from companion.session.questions import Asked
from companion.store.snapshot import Snapshot

PATIENCE = 15.0  # seconds, after which a question or a lone wake word lapses
_SHORT_PAUSE = 3.0  # seconds within which speech may go on with the last command


@dataclass
class Dialogue:
    asked: Asked | None = None
    undisturbed: bool = False  # this actor has said nothing since the question
    held: bool = False  # the wake word has been said, and the command is to come
    lead: Lead | None = None
    step: tuple[int, ...] = ()  # the entries of the step that the lead made
    at: float = 0.0  # when this actor last spoke to the companion
    spellings: dict[str, str] = field(default_factory=dict)  # better ones, for the new names in the last command

    def lapse(self, now: float) -> None:
        if self.asked and now - self.asked.at > PATIENCE:
            self.asked = None
        if now - self.at > PATIENCE:
            self.held, self.lead = False, None

    def open_lead(self, snapshot: Snapshot, spoken_at: float | None) -> Lead | None:
        """The lead, unless the game has moved on, or speech begins too late to be more of it."""
        moved_on = self.step and not (snapshot.steps and snapshot.steps[-1].entries == self.step)
        late = spoken_at is not None and not 0 < spoken_at - self.at <= _SHORT_PAUSE
        return None if moved_on or late else self.lead

    def respelt(self, meaning: Meaning) -> Meaning:
        """A purchase that is being completed, with its names as they have since been better heard."""
        first, *others = meaning.orders if isinstance(meaning, Several) else (meaning,)
        if not isinstance(first, Create):
            return meaning
        first = replace(first, names=tuple(self.spellings.get(name, name) for name in first.names))
        return Several((first, *others)) if isinstance(meaning, Several) else first


class Dialogues(defaultdict[str, Dialogue]):
    """By actor. A voice can be known in one breath and unsure in the next, so the nameless one may be anyone's."""

    def __init__(self) -> None:
        super().__init__(Dialogue)
        self._voices = {""}

    def asking(self, actor: str) -> Dialogue:
        """The one whose question this actor would answer: its own, or else the latest of anyone's."""
        own = self[actor]
        return own if own.asked else max(self.values(), key=lambda each: (bool(each.asked), each.at))

    def begun(self, actor: str) -> Dialogue:
        """The one whose lone wake word or last command this voice may be going on with."""
        others = [self[each] for each in (("",) if actor else self._voices)]
        open_ones = (each for each in others if each.held or each.lead)
        return max([self[actor], *open_ones], key=lambda each: (each.at, each.held, bool(each.lead)))

    def take_up(self, actor: str) -> None:
        """What this voice may be going on with becomes its own."""
        self._voices.add(actor)
        own, begun = self[actor], self.begun(actor)
        if begun is not own:
            own.held, own.lead, own.step, own.at = begun.held, begun.lead, begun.step, begun.at
            begun.held, begun.lead = False, None
