"""A world whose names and words are hard on files, links and pages."""

from companion.rules import commands as c
from companion.rules.history import NewEntry, Party
from companion.rules.setup import Seat
from companion.store.game import SavedGame, create_game
from tests.games import play, setup
from tests.lore.worlds import id_of, make, roll

NAMES = (
    "Life/Death", "../../escape", "C:\\Windows", "CON", "nul.txt", "COM1", "Île d'Été", "龍の国", "Ёлка",
    "🔥", "???", "...",
    "<script>alert(1)</script>", "[[Nowhere]]", "a|b", "#tag ^block", "**bold** `code`", "trailing dot.", "notes.md",
    'say "no": yes', "Index", "Era 1", "PIP", "龍" * 120, "龍" * 119 + "虎", "{{ 7*7 }}", "null", "1984", "- item",
    "<!-- companion: end -->", "%%hidden%%", "kırk", "KIRK",
)  # fmt: skip
WORDS = "<img src=x onerror=alert(1)> [[Lost]] ![x](http://example.org/x.png) *a* _b_ `c` &amp; #d | %%e%% \\ $f$"


def saved_awkward_world(folder):
    gods = (Seat("<b>Ok/ami</b>", meddlers=("Pip",), portfolio=WORDS), Seat("Xōchi", shadow="</svg>[[Dark]]"))
    create_game(folder, setup(gods=gods, world="</title><i>World", bounds=WORDS))
    with SavedGame(folder) as game:
        make(game, 0, "plant", *NAMES)
        play(game, c.Tell("myth", 0, text=WORDS), c.Decree(1, WORDS), c.CallRoll(1, 12))
        roll(game, WORDS, f"---\n# {WORDS}", 1, 6)


def saved_crowded_world(folder):
    """More than a primer has room for, and a journal that fills several of LevelDB's blocks."""
    create_game(folder, setup(world="Throng", points=10_000, turn_cap=None))
    with SavedGame(folder) as game:
        for n in range(16):
            land, race = f"Reach{n}", f"the Folk{n}"
            words = ", ".join(["where the wind has worn the stones to needles"] * (1 + n % 3))
            make(game, n % 3, "land", land, description=words)
            make(game, (n + 1) % 3, "race", race, place=land, description=words)
            make(game, (n + 2) % 3, "monster", f"Wyrm{n}", place=land, price=5, description=words)
            folk = (Party("thing", id_of(game, race)),)
            play(game, c.Relate("founded", folk, (NewEntry(f"Town{n}", "settlement"),)))
            play(game, c.Relate("hates", folk, (NewEntry(f"the Guild{n}", "group"),)))
            play(game, c.Tell("myth", n % 3, text=f"I made {land}, {words}."), c.CallRoll(n % 3))
            roll(game, f"{race} to find water", f"{race} to drown", 1 + n % 6, 4)
            play(game, c.EndTurn())
