"""Games on disk, for the tests of the store."""

from companion.store.game import SavedGame, create_game
from tests.games import play, setup


def saved(folder, *commands, **changes):
    """Makes a game, plays the commands and closes it. Returns the journal's path."""
    create_game(folder, setup(**changes))
    with SavedGame(folder) as game:
        play(game, *commands)
    return folder / "journal.jsonl"


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "play.lock"}


def change_line(journal, number, change):
    """Lines count from 1, as in messages."""
    lines = journal.read_bytes().splitlines(keepends=True)
    lines[number - 1] = change(lines[number - 1])
    journal.write_bytes(b"".join(lines))


def wrecked(line):
    return b"#### wrecked ####\n"
