"""Unlike games for reading chronicles and for checking drafts against. Model-written."""

from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.history import NewEntry, Party
from companion.rules.setup import Seat, Setup
from companion.rules.state import State
from companion.store.entries import Played
from companion.store.game import Game, header_for
from companion.store.snapshot import Snapshot, opening


class Play:
    """A game played by command, with gods and things given by name."""

    def __init__(self, setup: Setup) -> None:
        self.game = Game(opening(header_for(setup)))

    @property
    def state(self) -> State:
        return self.game.snapshot.state

    def do(self, *commands: c.Command) -> None:
        for command in commands:
            events = decide(self.state, command)
            assert isinstance(events, tuple), events
            self.game.write(Played(events))

    def god(self, name: str) -> int:
        return next(god.id for god in self.state.gods if god.name == name)

    def id(self, name: str) -> int:
        return next(thing.id for thing in self.state.things if thing.name == name)

    def party(self, name: str) -> Party:
        return Party("thing", self.id(name))

    def make(
        self, god: str, kind: str | None, *names: str, at: str = "", to: str = "", myth: str = "",
        price: int | None = None, does: str = "",
    ) -> None:  # fmt: skip
        place, target = (self.id(name) if name else None for name in (at, to))
        maker = c.Maker("god", self.god(god))
        self.do(c.Create(maker, kind, names, price=price, place=place, target=target, description=does))
        if myth:
            self.do(c.Tell("myth", self.god(god), self.id(names[0]) if names else None, text=myth))

    def roll(self, god_goal: str, shadow_goal: str, *, god_wins: bool) -> None:
        self.do(c.StateGoals(god_goal, shadow_goal), c.Throw(*((6, 1) if god_wins else (1, 6))), c.SettleRoll())


def saltmarch() -> Snapshot:
    """Both games, with history said aloud: towns, rulers, a war and a migration. Two eras."""
    gods = (Seat("Orun", portfolio="the tides", shadow="the Undertow"), Seat("Kessa", portfolio="the harvest"))
    p = Play(Setup(gods=gods, world="Saltmarch", seed=1))
    p.make("Orun", "land", "the Shingle", myth=(
        "There was only water, and Orun was tired of swimming. He ground his own teeth down to pebbles and spat them "
        "out in a long grey heap. That heap is the Shingle. He has lived on soup ever since."
    ))  # fmt: skip
    p.make("Kessa", "land", "Highbarley", does="a plateau where it is always late summer")
    p.do(c.EndTurn())
    p.make("Orun", "race", "the Selkin", at="the Shingle", myth=(
        "Um, okay, so I wanted company. Some seals were lying about on my beach. I unbuttoned their skins while they "
        "slept and hid the skins under a rock. When they woke they were the Selkin, and they have been looking under "
        "rocks from that day on."
    ))  # fmt: skip
    p.make("Kessa", "race", "the Threshers", at="Highbarley")
    selkin, threshers = p.party("the Selkin"), p.party("the Threshers")
    p.do(c.Relate("founded", (selkin,), (NewEntry("Wrack", "settlement", "city"),)))
    p.do(c.Relate("rules", (NewEntry("Queen Maud", "person"),), (p.party("Wrack"),)), c.EndTurn())
    p.make("Kessa", "curse", to="the Selkin", price=5, does="bread turns to sand in their mouths")
    p.do(c.Relate("at war with", (selkin,), (threshers,), "over the salt pans"), c.PassYears(200))
    p.do(c.Relate("lives in", (threshers,), (p.party("the Shingle"),), instead=True), c.EndEra())
    p.roll("Wrack to build a great fleet", "the Selkin to forget how to swim", god_wins=True)
    p.roll("the Threshers to share their grain", "them to burn the fields and blame the sea", god_wins=False)
    p.do(c.Tell("telling", text="A century passes. Smoke hangs over Highbarley, and the ships wait."), c.BeginEra())
    p.make("Orun", "monster", "Old Gullet", at="the Shingle", price=9, myth=(
        "Orun dropped a crumb down a whirlpool, and the whirlpool asked for more. It is asking still."
    ))  # fmt: skip
    p.make("Kessa", "hero", "Tam Sickle", to="the Threshers")
    p.do(c.EndTurn(), c.Clash((p.id("Tam Sickle"),), (p.id("Old Gullet"),)))
    p.do(c.DecideFate((p.id("Tam Sickle"),), "swallowed whole"))
    p.do(c.Relate("rules", (NewEntry("Ebba the Younger", "person"),), (p.party("Wrack"),)))
    p.do(c.Unrelate(("at war with",), selkin, (threshers,)), c.EndEra())
    p.roll("the Selkin to find their skins", "Wrack to sink beneath the waves", god_wins=False)
    p.roll("the barley to grow back", "locusts", god_wins=True)
    p.do(c.BeginEra())
    return p.game.snapshot


def the_hollow() -> Snapshot:
    """Shadows alone: free making, a decree, a prophecy, a destruction, and goals of loose grammar."""
    gods = (Seat("Ix", shadow="the Moth", meddlers=("Tick", "Burr", "Sloe")), Seat("Bellamy"), Seat("Noor"))
    p = Play(Setup(gods=gods, world="the Hollow", rules="shadows", seed=2))
    p.make("Ix", None, "the Candle")
    p.do(c.CallRoll(p.god("Ix"), p.id("the Candle")))
    p.roll("the Candle to light every corner", "it to drip hot wax on the sleepers", god_wins=False)
    p.make("Bellamy", None, "the Sleepers", myth=(
        "Bellamy hummed a lullaby into a heap of blankets until the blankets began to breathe. Nobody has had the "
        "heart to wake them."
    ))  # fmt: skip
    p.do(
        c.Decree(p.god("Noor"), "nothing may be said twice"),
        c.Create(c.Maker("shadow", p.god("Ix")), None, ("the Draught",)),
    )
    p.do(c.Prophesy(p.god("Ix"), 0, "the Waking"))
    p.roll("the youngest Sleeper to wake and name the stars", "the dark to last forever", god_wins=True)
    p.do(c.CallRoll(p.god("Noor"), p.id("the Draught"), destroy=True))
    p.roll("the air to be still at last", "a gale", god_wins=True)
    p.do(c.BreakDecree(p.id(next(t.name for t in p.state.things if t.kind == "decree"))), c.EndEra())
    p.roll("a second candle, a smaller one", "the wick to drown", god_wins=True)
    p.roll("the Sleepers to dream of gardens", "the Sleepers to share one nightmare and never tell", god_wins=False)
    p.roll("to be thanked", "to steal all the words for colours", god_wins=False)
    p.do(c.BeginEra(), c.CloseProphecy(p.id("the Waking"), True), c.EndGame())
    return p.game.snapshot


def plenty() -> Snapshot:
    """Creation alone: fifty purchases, few myths and no rolls."""
    p = Play(
        Setup(gods=(Seat("Ama"), Seat("Duro"), Seat("Lisk")), world="Plenty", rules="creation", points=900, seed=3)
    )
    p.make("Ama", "land", "Broadacre", myth=(
        "Ama shook out her apron after baking. The crumbs fell for nine days and became Broadacre."
    ))  # fmt: skip
    p.make("Duro", "heavenly body", "the Brass Sun", myth=(
        "Duro thought about using his own eye. But he did not. He borrowed a dinner gong from Lisk, rubbed it until it "
        "shone and bowled it over the horizon. He has never given it back."
    ))  # fmt: skip
    p.make("Lisk", "land", "the Fens")
    for ama, duro, lisk in (
        ("plant:Bluewheat,Sourgrass,Kingcup", "animal:Oxhares,Mudlarks", "weather:the Long Drizzle"),
        ("race:the Bakers", "construction material:Redstone,Slate", "animal:Eels,Herons,Bogcats"),
        ("food staple:Flatbread,Curd", "race:the Tinkers", "plant:Sedge,Bogbean,Sundew,Alder"),
        ("animal:Geese,Dormice,Bees", "technology:Clockwork", "ecosystem:the Reedbeds"),
        ("concept:Hospitality", "useless material:Fool's Tin", "concept:Patience"),
        ("plant:Plum,Quince,Medlar,Hop", "plant:Ironbark,Cogweed", "weather:Marsh Fog,Frogfall"),
    ):
        p.do(c.EndTurn())
        for god, bought in (("Ama", ama), ("Duro", duro), ("Lisk", lisk)):
            kind, names = bought.split(":")
            home = "Broadacre" if kind == "race" else "the Fens" if kind == "ecosystem" else ""
            p.make(god, kind, *names.split(","), at=home)
    p.do(c.EndTurn(), c.Challenge(p.god("Lisk"), p.god("Duro")), c.EndEra())
    return p.game.snapshot


GAMES = {"saltmarch": saltmarch, "hollow": the_hollow, "plenty": plenty}
