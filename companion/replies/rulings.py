"""The ruling, in a sentence, for a common question of the rules. They are in data/rulings.toml."""

import re
import tomllib
from functools import cache

import msgspec

from companion.english.inflection import stems
from companion.english.wording import name_key
from companion.rules.state import State
from companion.shipped import shipped


class _Ruling(msgspec.Struct, frozen=True):
    rule: str
    asked: tuple[str, ...]  # a question must have one of the words of each
    text: str


@cache
def _rulings() -> tuple[_Ruling, ...]:
    rows = tomllib.loads(shipped("data", "rulings.toml").read_text("utf-8"))["rulings"]
    return msgspec.convert(rows, tuple[_Ruling, ...])


def _words(state: State, question: str) -> set[str]:
    """Its words in their dictionary forms. A name adds what it names, and two kinds add "kinds"."""
    said = re.findall(r"\w+", question[:400].casefold())
    words = {*said, *(stem for word in said for stem in stems(word))}
    runs = {name_key(" ".join(said[at : at + length])) for at in range(len(said)) for length in (1, 2, 3, 4)}
    named = {"god" for god in state.gods if runs & {name_key(god.name), name_key(god.player)} - {""}}
    named |= {str(state.things[id].kind) for run in runs if (id := state.thing_ids.get(run)) is not None}
    kinds = [kind for kind in state.book.kinds if kind.split()[0] in words]
    return words | named | ({"kinds"} if len(kinds) > 1 else set())


def ruling(state: State, question: str) -> str | None:
    """The one that fits most closely, of those in the games that this table plays. The earlier wins a tie."""
    words, setup = _words(state, question), state.setup
    games = "C" * setup.has_points + "S" * setup.has_shadows + "B"
    fitting = [x for x in _rulings() if x.rule[0] in games and all(words & {*some.split()} for some in x.asked)]
    best = max(fitting, key=lambda x: len(x.asked), default=None)
    return f"{best.text.removesuffix('.')} ({best.rule})." if best else None
