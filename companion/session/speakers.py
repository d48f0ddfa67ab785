"""What follows from who is speaking, whether that is known by a voice or by the name on a transcript's line."""

from collections.abc import Sequence

from companion import requests as r
from companion.audio.segment import Segment
from companion.english.wording import name_key
from companion.rules import commands as c
from companion.rules.decide import Refusal, decide
from companion.rules.state import State
from companion.session.authors import Author, owner_of
from companion.store.snapshot import Snapshot
from companion.understand.decisions import Input

GM = "GM"
_THE_GMS = c.GiveAwards | c.Reward | r.Accept | c.EndTurn


def name_of(state: State, seat: Author) -> str:
    """Returns the name by which a seat acts: its god's, or the GM's."""
    return GM if seat == "gm" else state.gods[seat].name


def seat_names(state: State) -> dict[str, str]:
    """Returns each seat's name, by its key in the file of voices."""
    return {str(god.id): god.name for god in state.gods} | ({"gm": GM} if state.setup.gm else {})


def seats_of(state: State, actor: str) -> set[Author]:
    """The GM's, or a god's and those of its player's other gods. Empty for anyone else."""
    seat = owner_of(state, actor) if actor else None
    if seat is None or seat == "gm" or not (player := name_key(state.gods[seat].player)):
        return set() if seat is None else {seat}
    return {god.id for god in state.gods if name_key(god.player) == player}


def seat_of(state: State, actor: str) -> Author | None:
    """Returns the GM, or the god that is "I" to this actor. One who plays several gods has none."""
    seats = list(seats_of(state, actor))
    return seats[0] if len(seats) == 1 else None


def key_of(state: State, given: Input) -> str:
    """Returns how the journal notes who gave an input: "page", "gm", a god's number, or nothing."""
    seats = sorted(map(str, seats_of(state, given.actor)))
    return "page" if given.source == "page" else "".join(seats[:1])


class Speakers:
    """Follows the inputs of one sitting."""

    def __init__(self) -> None:
        self._named: set[Author] = set()  # the seats that have spoken under a name
        self._opener = ""  # of the open passage, until its own teller has spoken in it

    def note(self, state: State, actor: str) -> None:
        self._named |= seats_of(state, actor)

    def opened(self, given: Input) -> None:
        self._opener = given.actor if given.source == "voice" else ""

    def told(self, state: State, actor: str) -> None:
        if teller_of(state) in seats_of(state, actor):
            self._opener = ""

    def is_surely_not(self, state: State, given: Input, seat: Author) -> bool:
        if given.source != "voice":
            return False
        if isinstance(given.content, Segment):
            theirs = seats_of(state, name_of(state, seat)) | {seat}
            return all(name_of(state, each) in given.content.ruled_out for each in theirs)
        seats = seats_of(state, given.actor)
        # A name that nobody has may be that seat's own, until the seat has spoken under another.
        return seat not in seats and bool(seats or (given.actor and seat in self._named))

    def interrupts(self, snapshot: Snapshot, given: Input) -> bool:
        """Whether this is surely not the open passage's teller. Whoever opened it may tell it in that one's place."""
        state, passage = snapshot.state, snapshot.state.open_passage
        if not passage or passage.kind in ("bounds", "disputes") or snapshot.margins.everyone_tells:
            return False
        if isinstance(given.content, Segment) and given.content.another:
            return True
        tellers = {teller_of(state), *seats_of(state, self._opener)} - {None}
        if not tellers or (self._opener and given.actor == self._opener):
            return False
        return all(self.is_surely_not(state, given, seat) for seat in tellers if seat is not None)

    def usurps(self, snapshot: Snapshot, given: Input, orders: Sequence[r.Order]) -> bool:
        """Whether the table has kept these orders for the GM's voice, and this is another."""
        state, chosen = snapshot.state, snapshot.margins.gm_voice
        kept = state.setup.gm and (state.setup.gm_voice if chosen is None else chosen)
        return kept and any(isinstance(order, _THE_GMS) for order in orders) and self.is_surely_not(state, given, "gm")


def needs_it_closed(state: State, order: r.Order) -> bool:
    """Whether an order shows that the speaker takes the open passage to be over, as the next myth does."""
    if not isinstance(order, c.Command):
        return order == r.Listen(False)
    return isinstance(decide(state, order, beside=True), Refusal) and not isinstance(decide(state, order), Refusal)


def teller_of(state: State) -> Author | None:
    passage = state.open_passage
    if passage and passage.kind == "telling" and state.setup.gm:
        return "gm"
    return passage.god if passage and passage.kind == "myth" else None
