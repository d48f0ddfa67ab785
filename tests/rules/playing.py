"""A short way to play by command, with things and Meddlers given by name."""

from companion.rules import commands as c
from companion.rules.decide import Question, Refusal, decide
from tests.games import new_game, play


def buy(god, kind, *names, role="god", **details):
    return c.Create(c.Maker(role, god), kind, names, **details)


def award(god, kind, points, **details):
    return c.GiveAwards((c.Grant(god, kind, points, **details),))


GOALS = c.StateGoals("light", "dark")
END = c.EndTurn()


class Evening:
    def __init__(self, **setup):
        self.game = new_game(**setup)

    @property
    def state(self):
        return self.game.snapshot.state

    def play(self, *commands):
        play(self.game, *commands)
        return self

    def refusal(self, command):
        answer = decide(self.state, command)
        assert isinstance(answer, Refusal), answer
        return answer

    def refuses(self, command):
        return self.refusal(command).rule

    def asks(self, command):
        answer = decide(self.state, command)
        assert isinstance(answer, Question), answer
        return answer

    def thing(self, name):
        return self.state.thing_named(name)

    def id(self, name):
        return self.thing(name).id

    def ids(self, *names):
        return tuple(map(self.id, names))

    def meddler(self, name):
        return next(meddler.id for meddler in self.state.meddlers if meddler.name == name)

    def hand(self, god):
        return [self.state.meddlers[id].name for id in self.state.gods[god].meddlers]

    def each(self, field):
        return [getattr(god, field) for god in self.state.gods]

    @property
    def points(self):
        return self.each("points")

    @property
    def coming(self):
        return [self.state.coming(god) for god in self.state.gods]

    @property
    def rests(self):
        return [sorted(god.forced_rests) for god in self.state.gods]

    @property
    def roll(self):
        return self.state.rolls[-1]

    def throw(self, god_die, shadow_die):
        return self.play(GOALS, c.Throw(god_die, shadow_die))

    def era_rolls(self):
        while self.state.open_roll:
            self.throw(6, 1).play(c.SettleRoll())
        return self
