"""Random tables and commands. Most commands fit the game as it stands, and some are wild."""

from random import Random
from typing import get_args

from msgspec.structs import replace

from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.history import Direction, EntryKind, NewEntry, Party, RelationKind, Tie, Way
from companion.rules.secrets import secrets_of
from companion.rules.setup import OldThing
from companion.store import entries as j
from tests.games import SEATS, setup

OLD_WORLD = (
    OldThing("Old Shore", "land"),
    OldThing("the Lamp", "heavenly body"),
    OldThing("the Fens", "ecosystem", place="Old Shore"),
    OldThing("the Elders", "race"),
    OldThing("the First City", "civilization", target="the Elders"),
    OldThing("Grandfather Pike", "monster", 6),
)
LIVELY = ("race", "hero", "monster", "artefact", "protection", "land", "curse", "miracle", "technology", "plant")


def any_setup(rng, **fixed):
    start = rng.choice(("void", "void", "interloper", "sage"))
    chosen = {
        "gods": SEATS[: rng.choice((1, 2, 3, 3))],
        "rules": rng.choice(("combined", "creation", "shadows")),
        "variant": rng.choice((None, "heroic", "terrestrial")),
        "gm": rng.random() < 0.75,
        "start": start,
        "things": () if start == "void" else OLD_WORLD,
        "points": rng.choice((6, 50, 200, 500)),
        "turn_cap": rng.choice((None, None, 40)),
        "last_age": rng.choice((None, "bronze")),
        "victory": rng.choice((None, "spent", "reward")),
        "turns": rng.choice((None, None, None, 6)),
        "die": rng.choice((6, 6, 20)),
        "seed": rng.randrange(1000),
    }
    return setup(**chosen | fixed)


class Chance:
    def __init__(self, rng, state, wild=0.03):
        self.rng, self.state, self.wild = rng, state, wild

    def pick(self, items):
        items = list(items)
        return self.rng.choice(items) if items and self.rng.random() >= self.wild else self.rng.choice((-1, 0, 999))

    def maybe(self, value, often=0.3):
        return value if self.rng.random() < often else None

    def coin(self, often=0.5):
        return self.rng.random() < often

    def god(self):
        return self.pick(range(len(self.state.gods)))

    def thing(self, *kinds):
        return self.pick(thing.id for thing in self.state.things if not kinds or thing.kind in kinds)

    def creatures(self):
        return tuple(self.thing("hero", "monster") for _ in range(self.rng.choice((1, 1, 2))))

    def held(self, god):
        return self.pick(self.state.gods[god].meddlers if 0 <= god < len(self.state.gods) else ())

    def name(self):
        if self.coin(self.wild):
            return self.rng.choice(("", "Okami", "x" * 200, "Pip", "the Lamp"))
        return "".join(self.rng.choices("bdklmnrstaeiou", k=8)).title()

    def words(self):
        return " " if self.coin(self.wild) else " ".join(self.name() for _ in range(5))

    def side(self):
        return self.rng.choice(("god", "shadow"))

    def create(self):
        state, kinds = self.state, self.state.book.kinds
        role = self.rng.choice(("god",) * 10 + ("shadow", "gm", "deity"))
        maker = c.Maker(role, self.pick(range(len(state.deities))) if role == "deity" else self.god())
        kind = self.rng.choice(LIVELY if self.coin(0.8) else (*kinds, None, "unicorn"))
        priced = kinds.get(kind)
        spoken_of = [entry.name for entry in state.entries()] if self.coin(0.15) else []
        return c.Create(
            maker,
            kind,
            names=(self.rng.choice(spoken_of or [self.name()]),) if self.coin(0.7) else (),
            count=self.pick((1, 1, 1, 2, 3)),
            price=self.maybe(self.pick(range(priced.least, priced.most + 1)), 0.9) if priced else None,
            target=self.maybe(self.thing(*[priced.needs] * (priced.needs != "thing")), 0.7)
            if priced and priced.needs
            else None,
            place=self.maybe(self.thing("land"), 0.1),
            next_age=kind == "technology" and self.coin(),
            with_myth=self.coin(0.1),
            same_name=self.coin(),
            override=self.coin(0.2),
            description=self.maybe(self.words(), 0.2) or "",
            directions=self.directions(0.1),
        )

    def directions(self, often):
        way = self.rng.choice(get_args(Way))
        others = tuple(self.thing() for _ in range(2 if way == "between" else 1))
        return (Direction(way, others),) if self.coin(often) else ()

    def entry(self):
        return NewEntry(self.name(), self.rng.choice(get_args(EntryKind)), self.maybe("town") or "")

    def parties(self):
        choices = (self.entry(), Party("god", self.god()), *(Party("thing", self.thing()) for _ in range(5)))
        return tuple(self.rng.sample(choices, self.rng.choice((1, 1, 1, 2))))

    def relate(self):
        kind = self.rng.choice(get_args(Tie if self.coin(0.6) else RelationKind))
        return c.Relate(kind, self.parties(), self.parties(), self.maybe(self.words()) or "", self.coin())

    def unrelate(self):
        if not self.state.relations:
            return c.Unrelate(("rules",), Party("thing", self.thing()))
        old = self.rng.choice(self.state.relations)
        return c.Unrelate((old.kind,), old.subject, (old.object,) if self.coin(0.7) else (), self.coin(0.3))

    def grant(self):
        award, kind = self.rng.choice(list(self.state.book.awards.items()))
        turn = self.maybe(self.pick(range(1, self.state.turn + 1)), 0.15)
        points = self.pick(range(kind.least, kind.most + 1))
        return c.Grant(self.god(), award, points, self.maybe(self.name()) or "", turn, self.maybe(points, 0.1))

    def throw(self):
        if fight := self.state.open_fight:
            return c.Throw(dice=tuple(self.pick(range(1, n + 1)) for n in fight.dice_needed) if self.coin() else ())
        awaited = self.state.open_roll.dice_awaited if self.state.open_roll else ()
        return c.Throw(**{f"{side}_die": self.pick(range(1, 7)) for side in awaited if self.coin(0.6)})

    def meddle(self):
        return c.Meddle(
            god := self.god(),
            self.maybe(self.held(god), 0.9),
            self.maybe(self.side(), 0.9),
            self.maybe(self.words()) or "",
        )

    def tell(self):
        kind = self.rng.choice(("myth", "myth", "myth", "note", "origin", "deed", "telling", "bounds"))
        meddler = self.pick(range(len(self.state.meddlers))) if kind in ("origin", "deed") else None
        text = self.maybe(self.words()) or ""
        return c.Tell(
            kind,
            self.god(),
            self.maybe(self.thing()),
            meddler,
            text,
            self.maybe(self.passage(), 0.1),
            kind == "note" and self.coin(),
        )

    def passage(self):
        return self.pick(range(len(self.state.passages)))

    def fallen(self):
        return self.pick(thing.id for thing in self.state.things if thing.fate)

    def conceal(self):
        what = self.rng.choice(get_args(c.Concealable))
        pieces = {"passage": self.state.passages, "relation": self.state.relations}.get(what, self.state.things)
        secrets = secrets_of(self.state)
        if secrets and self.coin(0.3):
            return replace(self.rng.choice(secrets), secret=False)
        return c.Conceal(what, self.fallen() if what == "fate" else self.pick(range(len(pieces))))

    def correct_thing(self):
        like = self.create()
        wrong = {
            "maker": like.maker,
            "kind": like.kind,
            "price": self.pick(range(1, 12)),
            "place": self.thing(),
            "noun": "isle",
        }
        changes = {key: value for key, value in wrong.items() if self.coin(0.3)}
        return c.CorrectThing(self.thing(), **changes | ({"price": like.price} if "kind" in changes else {}))

    def correct_award(self):
        like, award = self.grant(), self.pick(x.id for x in self.state.awards if x.source == "gm")
        return c.CorrectAward(award, self.maybe(like.god), self.maybe(like.award), self.maybe(like.points, 0.6))

    def replace_words(self):
        told = [(x.id, word) for x in self.state.passages for word in x.text.split()] or [(0, "nothing")]
        return c.ReplaceWords(*self.rng.choice(told), self.maybe(self.name(), 0.7) or "")

    def correct_relation(self):
        like = self.relate()
        changes = (like.kind, like.subjects[0], like.objects[0], self.words())
        return c.CorrectRelation(self.pick(range(len(self.state.relations))), *(self.maybe(x, 0.4) for x in changes))

    def rename(self):
        state = self.state
        what, pieces = self.rng.choice(
            (("god", state.gods), ("thing", state.things), ("meddler", state.meddlers), ("deity", state.deities))
        )
        return c.Rename(what, self.pick(range(len(pieces))), self.name())

    def makers(self):
        """Each command's weight, and how to make one."""
        state, rng, god, thing = self.state, self.rng, self.god, self.thing
        return {
            c.Create: (16, self.create),
            c.Decree: (1, lambda: c.Decree(god(), self.words())),
            c.Rest: (1, lambda: c.Rest(god(), self.coin(0.8))),
            c.GiveAwards: (8, lambda: c.GiveAwards(tuple(self.grant() for _ in range(rng.choice((1, 1, 2)))))),
            c.DismissSuggestions: (0.5, lambda: c.DismissSuggestions(((self.passage(), "sacrifice"),))),
            c.Soften: (2, lambda: c.Soften(self.coin(0.3), self.maybe(god()))),
            c.Reward: (1, lambda: c.Reward(god(), self.pick((1, 2)))),
            c.EndTurn: (7, c.EndTurn),
            c.EndGame: (0.1, c.EndGame),
            c.Hand: (2, lambda: c.Hand(thing("artefact"), self.maybe(thing("hero", "monster"), 0.9))),
            c.Clash: (3, lambda: c.Clash(self.creatures(), self.creatures())),
            c.Attack: (2, lambda: c.Attack(god(), self.creatures())),
            c.Challenge: (1, lambda: c.Challenge(god(), god())),
            c.CancelFight: (0.5, c.CancelFight),
            c.DecideFate: (2, lambda: c.DecideFate((thing(),), "slain", self.coin(0.8), self.maybe(thing("hero")))),
            c.BreakDecree: (0.5, lambda: c.BreakDecree(thing("decree"))),
            c.CallRoll: (3, lambda: c.CallRoll(god(), self.maybe(thing(), 0.5), self.coin())),
            c.AimRoll: (0.5, lambda: c.AimRoll(thing(), self.coin())),
            c.Prophesy: (2, lambda: c.Prophesy(who := god(), self.held(who), self.name())),
            c.ChangeProphet: (1, lambda: c.ChangeProphet(self.held(state.rolls[-1].god if state.rolls else 0))),
            c.StateGoals: (0.5, lambda: c.StateGoals(self.words(), None, self.pick(range(len(state.rolls))))),
            c.AddToGoal: (0.5, lambda: c.AddToGoal(self.words(), self.maybe(self.side()))),
            c.RestateGoal: (0.5, lambda: c.RestateGoal((self.side(),))),
            c.Help: (1, lambda: c.Help((thing(), thing()), self.maybe(self.side(), 0.9))),
            c.Throw: (1, self.throw),
            c.Meddle: (1, self.meddle),
            c.SettleRoll: (1, c.SettleRoll),
            c.CancelRoll: (1, c.CancelRoll),
            c.CloseProphecy: (2, lambda: c.CloseProphecy(thing("prophecy"), self.coin(), self.maybe(god()))),
            c.EndEra: (1, c.EndEra),
            c.BeginEra: (1, c.BeginEra),
            c.Tell: (3, self.tell),
            c.Dictate: (0.2, lambda: c.Dictate(self.words())),
            c.Done: (0.2, c.Done),
            c.Reword: (0.5, lambda: c.Reword(self.passage(), self.words())),
            c.Rename: (1, self.rename),
            c.Describe: (0.5, lambda: c.Describe(god(), rng.choice(("portfolio", "shadow")), self.words())),
            c.Join: (0.3, lambda: c.Join(self.name(), points=self.maybe(self.pick((30, 90))))),
            c.SetPresence: (1, lambda: c.SetPresence(god(), rng.choice(("here", "here", "away", "left")))),
            c.CorrectBalance: (1, lambda: c.CorrectBalance(god(), rng.randint(-9, 60), self.coin(), self.words())),
            c.CorrectDie: (
                0.5,
                lambda: c.CorrectDie(self.pick(range(len(state.rolls))), self.side(), rng.randint(1, 6)),
            ),
            c.CorrectPrice: (1, lambda: c.CorrectPrice(thing("monster", "artefact"), rng.randint(4, 11), self.words())),
            c.WithdrawPurchase: (2, lambda: c.WithdrawPurchase(god(), self.maybe(thing(), 0.5))),
            c.WithdrawAward: (2, lambda: c.WithdrawAward(god())),
            c.WithdrawMyth: (0.5, lambda: c.WithdrawMyth(self.maybe(god()), self.maybe(thing()))),
            c.DescribeThing: (1, lambda: c.DescribeThing(thing(), self.words(), rng.choice(("description", "flaw")))),
            c.Pin: (0.3, lambda: c.Pin(thing(), self.maybe((rng.random(), rng.random()), 0.8))),
            c.Enter: (1, lambda: c.Enter((self.entry(),), self.maybe(self.words()) or "", self.directions(0.5))),
            c.ClassEntry: (0.5, lambda: c.ClassEntry(thing(None), rng.choice(get_args(EntryKind)), "town")),
            c.Relate: (5, self.relate),
            c.Unrelate: (1.5, self.unrelate),
            c.PassYears: (0.5, lambda: c.PassYears(self.pick((1, 30, 800)))),
            c.DismissNames: (0.3, lambda: c.DismissNames((self.passage(),))),
            c.Record: (0.5, lambda: c.Record((self.relate(), self.relate()), self.coin(0.2))),
            c.Fall: (1, lambda: c.Fall(self.parties(), "drowned", self.maybe(self.parties()[0]), self.coin(0.8))),
            c.Rise: (1, lambda: c.Rise((Party("thing", self.fallen()),), self.coin())),
            c.StartCampaign: (0.3, lambda: c.StartCampaign(self.parties()[0])),
            c.Conceal: (1, self.conceal),
            c.CorrectThing: (4, self.correct_thing),
            c.CorrectAward: (3, self.correct_award),
            c.CorrectPassage: (
                1,
                lambda: c.CorrectPassage(
                    self.passage(),
                    self.maybe(god(), 0.7),
                    self.maybe((thing(),)),
                    self.maybe(rng.choice(("myth", "note"))),
                ),
            ),
            c.ReplaceWords: (0.5, self.replace_words),
            c.CorrectRelation: (2, self.correct_relation),
            c.Propose: (0.3, lambda: c.Propose(self.words())),
            c.CastVotes: (0.2, lambda: c.CastVotes((god(),), (god(),) * self.coin(0.2))),
            c.CloseVote: (0.2, lambda: c.CloseVote(self.maybe((1, 0), 0.9))),
        }

    def command(self):
        """Mostly what the table is waiting for, so that games get somewhere."""
        state, makers = self.state, self.makers()
        if self.coin(0.8):
            if state.open_passage:
                return makers[self.rng.choice((c.Dictate, c.Done))][1]()
            if state.vote:
                return makers[self.rng.choice((c.CastVotes, c.CloseVote, c.CloseVote))][1]()
            if state.open_fight:
                return makers[self.rng.choice((c.Throw,) * 5 + (c.CancelFight,))][1]()
            if (roll := state.open_roll) and not (roll.god_goal and roll.shadow_goal):
                return c.StateGoals(self.words(), self.words())
            if roll:
                next_up = (
                    (c.Meddle, c.SettleRoll, c.ChangeProphet)
                    if roll.winner
                    else (c.Throw,) * 5 + (c.Help, c.Help, c.AimRoll, c.RestateGoal, c.AddToGoal)
                )
                return makers[self.rng.choice(next_up)][1]()
        weights, functions = zip(*makers.values(), strict=True)
        return self.rng.choices(functions, weights)[0]()


def play_at_random(game, seed, entries, wild=0.0):
    """Plays until the journal has that many entries, with an undo or a redo now and then."""
    rng = Random(seed)
    while game.snapshot.entry < entries:
        if game.snapshot.state.over or (game.snapshot.steps and rng.random() < 0.03):
            game.write(j.Undone())
            if rng.random() < 0.3 and game.snapshot.entry < entries:
                game.write(j.Redone())
        elif isinstance(events := decide(game.snapshot.state, Chance(rng, game.snapshot.state, wild).command()), tuple):
            game.write(j.Played(events))
    return game.snapshot
