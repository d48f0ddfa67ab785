"""A small world with one of everything, played by command."""

from companion.rules import commands as c
from companion.store.advice import era_basis
from companion.store.entries import Chronicle, Suggested, Suggestion, Undone
from companion.store.game import SavedGame, create_game
from tests.games import OKAMI, VAEL, XOCHI, new_game, play, setup

MYTH = "I dropped a pebble down the night, and moss grew on it as it fell."


def id_of(game, name):
    return game.snapshot.state.thing_named(name).id


def make(game, god, kind, *names, role="god", **more):
    more = {key: id_of(game, value) if key in ("place", "target") else value for key, value in more.items()}
    play(game, c.Create(c.Maker(role, god), kind, names, **more))


def roll(game, god_goal, shadow_goal, god_die, shadow_die, *meddling):
    play(game, c.StateGoals(god_goal, shadow_goal), c.Throw(god_die, shadow_die), *meddling, c.SettleRoll())


def chronicle(game, era, title, text):
    entries = tuple(n for step in game.snapshot.steps if step.before.era == era for n in step.entries)
    game.write(Chronicle(era, title, text, "plain", era_basis(game.snapshot.state, era), entries))


def verdance(game=None):
    game = game or new_game(world="Verdance")
    make(game, OKAMI, "land", "Verdant Reach")
    play(game, c.Tell("myth", OKAMI, text=MYTH))
    game.write(Suggested(0, "basis", (Suggestion("sacrifice", 5, "a secret suggestion", "plain"),)))
    play(game, c.GiveAwards((c.Grant(OKAMI, "creation myth", 3), c.Grant(OKAMI, "flawed creation", 2))))
    make(game, XOCHI, "heavenly body", "the Ember")
    play(game, c.CallRoll(XOCHI, id_of(game, "Ember")), c.Help((id_of(game, "Verdant Reach"),), "god"))
    meddling = (c.Meddle(VAEL, 6, "shadow"), c.Throw(None, 6))
    roll(game, "the Ember to ripen the barley", "it to boil the shallow seas", 3, 4, *meddling)
    play(game, c.Tell("origin", VAEL, meddler=6, text="Quill fell from Vael's wing over Verdant Reach."))
    make(game, VAEL, "concept", "Undone Hunger")
    game.write(Undone())
    make(game, VAEL, "race", "the Reedfolk", place="Verdant Reach")
    play(game, c.EndTurn())
    make(game, OKAMI, "ecosystem", "the Whispering Fen")
    make(game, XOCHI, "curse", "Salt Thirst", price=10)
    make(game, VAEL, "plant", "Withdrawn Weed")
    play(game, c.WithdrawPurchase(VAEL))
    make(game, VAEL, "civilization", "the Stilt Cities", place="Verdant Reach")
    play(game, c.GiveAwards((c.Grant(OKAMI, "new deity", 3, "Ren"),)), c.Decree(VAEL, "no god may touch the sea"))
    play(game, c.EndEra())
    roll(game, "orchards on every slope", "a worm in every apple", 5, 2)
    roll(game, "the steam to come down as dew", "the fog never to lift", 1, 4)
    roll(game, "rivers to find the sea", "them to lose their way", 6, 6)
    play(game, c.Tell("telling", text="For ten thousand years nobody could see the far bank."), c.BeginEra())
    chronicle(game, 1, "The Age of Glass", "Okami raised Verdant Reach. Xochi hung the Ember.\n\nThen rain fell.")
    make(game, 0, "land", "Farshore", role="deity")
    make(game, OKAMI, "hero", "Aru")
    make(game, XOCHI, "monster", "the Gloam Wyrm", "the Mire Hound", price=5, place="Farshore")
    make(game, VAEL, "artefact", "the Sunblade", price=5)
    play(game, c.Hand(id_of(game, "Sunblade"), id_of(game, "Aru")))
    play(game, c.Clash((id_of(game, "Aru"),), (id_of(game, "Mire Hound"),)), c.DecideFate((id_of(game, "Mire Hound"),)))
    make(game, VAEL, None, "the Rot", role="shadow")
    play(game, c.Prophesy(OKAMI, 0, "the Long Winter"))
    roll(game, "a winter that ends in a green spring", "a winter with no end", 2, 5)
    play(game, c.Rename("thing", id_of(game, "Ember"), "the Lantern"), c.EndTurn())
    return game


def saved_verdance(folder):
    create_game(folder, setup(world="Verdance"))
    with SavedGame(folder) as game:
        return verdance(game).snapshot
