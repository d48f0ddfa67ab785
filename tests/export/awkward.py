"""A world whose names and words are hard on files, links and pages."""

from companion.rules import commands as c
from companion.rules.setup import Seat
from companion.store.game import SavedGame, create_game
from tests.games import play, setup
from tests.lore.worlds import make, roll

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
