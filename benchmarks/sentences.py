"""Turns data/sentences/ into labelled lines, as people say them and as a speech model writes them."""

import re
import tomllib
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from companion.config.book import load_book
from companion.language.cast import Cast, fixed_names
from companion.language.free.labels import ASIDE, PLAIN
from companion.language.free.vocabulary import everyday_words, vocabulary
from companion.language.nouns import noun_list
from companion.rules.setup import Seat, Setup
from companion.rules.wording import plural
from companion.session.table import Table
from companion.shipped import shipped
from companion.store.game import Game, header_for
from companion.store.snapshot import opening

SITUATIONS = ("play", "play", "play", "goal", "dice", "fallen", "passage", "vote", "telling")
_SYLLABLES = "ka vor eth mi dun sha bel tor ix ul ran oth ze qui lor fen gar is ny bra hol um ska dre wyn ash mor tal"
_GODS = (
    Seat("Okami", player="Ana", shadow="the Hunger", meddlers=("Brindle", "Tock", "Marrow")),
    Seat("Xochi", player="Ben", meddlers=("Wren", "Moth", "Tansy")),
    Seat("Vael", player="Cy", meddlers=("Burr", "Sedge", "Quillon")),
    Seat("Thessaly", player="Tom", meddlers=("Ketch", "Orrin", "Dabble")),
)
_WORLD = (
    *(f"a race called the {name}" for name in ("Reedfolk", "Gnomes", "Mudkin")),
    *(f"a land called {name}" for name in ("Farshore", "Verdant Reach", "the Drowned Isles")),
    *(f"a hero called {name} for the Gnomes" for name in ("Aru", "Bel")),
    *(f"a monster called {name} for 5 points" for name in ("the Gloam Wyrm", "Skarn")),
    *(f"an artefact called {name} for 5 points" for name in ("the Sunblade", "the Horn of Ys")),
    "a civilization called Orlath for the Gnomes",
    "a heavenly body called the Lantern",
    "a prophecy called the Long Night for 2 points",
)

Marked = list[tuple[str, str]]  # pieces of text, each with its label


class Heading(NamedTuple):
    does: str
    values: tuple[tuple[str, str], ...]
    when: tuple[str, ...]
    reply: str
    joins: bool  # such an order may share its line with another


class Example(NamedTuple):
    heading: Heading
    text: str
    labels: list[str]  # of each character
    when: str


def cast() -> Cast:
    """The game whose names the sentences use."""
    table = Table(Game(opening(header_for(Setup(gods=_GODS, points=2000, seed=1)))))
    for thing in _WORLD:
        table.type(f"Okami creates {thing}")
        table.type("end the turn")
    table.type("award Okami 3 for a new deity called Ren")
    assert len(table.game.snapshot.state.things) == len(_WORLD)
    return Cast(table.game.snapshot)


def sentences() -> Iterator[tuple[Heading, str]]:
    for path in sorted(shipped("data", "sentences").glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("=="):
                does, *marks = line.split()[1:]
                pairs = [mark.replace("=new_", "=new ").partition("=")[::2] for mark in marks]
                values, options = tuple((k[1:], v) for k, v in pairs if k[0] == "$"), dict(pairs)
                when = tuple(options["when"].split(",")) if "when" in options else ()
                heading = Heading(does, values, when, options.get("reply", ""), "joins" in options)
            elif line and not line.startswith("#"):
                yield heading, line


class Writer:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._parts: dict[str, list[str]] = tomllib.loads(shipped("data", "sentences", "parts.toml").read_text("utf-8"))
        kinds, awards = noun_list().kinds.values(), fixed_names("award").all
        # Every kind gets the same share of the nouns, however long its list.
        counted = [noun for kind in kinds if kind.count for noun in self._random.choices(kind.count, k=200)]
        named = [form for name, kind in load_book().kinds.items() for form in (name, *kind.also) if form != "hide"]
        self._parts |= {
            "noun": counted,
            "plural": [*map(plural, counted), *noun_list().plurals, *["gnomes"] * 80],
            "mass": [noun for kind in kinds for noun in kind.mass],
            "kind": named + ["land", "race", "monster", "hero", "landmark"] * 3,
            "kinds": [plural(form) for form in named],
            "award": [name.form for name in awards if name.value != "rest" and not name.form.endswith("s")] * 3
            + ["myth", "creation myth", "god story", "flaw", "sacrifice", "slaying"] * 12
            + [form for forms in vocabulary().awards.values() for form in forms],
            "strange": ["".join(self._random.choices(_SYLLABLES.split(), k=2)) for _ in range(500)],
            "word": everyday_words(),
            "name": [self._name(counted) for _ in range(3000)],
        }
        self._orders = [line for heading, line in sentences() if heading.joins]
        self._parts["statement"] = [line for line in self._orders if line.startswith("{god} ")]
        self._seconds = [
            line for line in self._orders if re.match(r"\{(god|creature:\w+)\} |<helpers>|\((end|next)", line)
        ]

    def _name(self, nouns: list[str]) -> str:
        pick = self._random.choice
        made_up = "".join(self._random.choices(_SYLLABLES.split(), k=pick((1, 2, 2, 3)))).title()
        noun, other, adjective = pick(nouns).title(), pick(nouns).title(), pick(self._parts["adjective"]).title()
        return pick(
            (
                *[made_up] * 5,
                *[f"the {adjective} {noun}"] * 3,
                *(f"the {made_up}", f"the {noun}", f"the {plural(noun)}", f"the {noun} of {other}", noun),
                *(f"{made_up} {adjective}{noun.lower()}", f"{made_up} the {adjective}", f"{noun}{other.lower()}"),
                pick((f"<god>'s {noun}", f"the {pick(('Seven', 'Three', 'Last', 'First'))} {plural(noun)}")),
                pick((f"{adjective} {noun}", f"the Gloam {noun}", "Skarna", "Brindel", f"the Long {noun}")),
            )
        )

    def expand(self, pattern: str, label: str | None = None) -> Marked:
        """One way to say it. Inside a slot, further slots are only words."""
        said: Marked = []
        for piece in _pieces(pattern):
            inside, own = piece[1:-1], label
            if piece[0] in "([":
                options = _options(inside)
                inside = "" if piece[0] == "[" and self._random.random() < 0.5 else self._random.choice(options)
            elif piece[0] == "<":
                inside, own = self._random.choice(self._parts[inside]), PLAIN if inside == "statement" else label
            elif piece[0] == "{" and (literal := re.match(r"(\w+)=(.*)", inside)):
                inside, own = literal[2], literal[1] if label is None else label
            elif piece[0] == "{":
                part, _, given = inside.partition(":")
                inside, own = self._random.choice(self._parts[part]), (given or part) if label is None else label
            else:
                said.append((piece, label or PLAIN))
                continue
            said += self.expand(inside, own)
        return said

    def example(self, heading: Heading, pattern: str) -> Example:
        chance = self._random.random
        if pattern.startswith("{god} ") and heading.joins and chance() < 0.12:
            pattern = self._random.choice(("<epithet> {god}", "{god} <adverb>", "{god} <adverb>")) + pattern[5:]
        said = self.expand(pattern)
        asks = said[-1][0].endswith("?")
        if heading.joins and chance() < 0.07 and heading.does != "award":
            joint = self._random.choice((", and ", " and ", ". ", ", ", ", then ", " and then "))
            said += self.expand(joint + self._random.choice(self._seconds), ASIDE)
        elif chance() < 0.12 and not asks:
            said += self.expand("(, <aside>|, <aside>|. <aside>|. <chat>|. <outside>)", ASIDE)
        elif chance() < 0.12 and not asks:
            said += self.expand("[,] <closer>")
        if chance() < 0.04 and pattern.startswith("{god} ") and heading.joins:
            said = self.expand("<asked> ") + said
        if chance() < 0.14:
            said = self.expand("<aside>(,|,|.|, so|, but|, and) ", ASIDE) + said
        if chance() < 0.25:
            said = self.expand("<opener>[,] ") + said
        text, labels = _joined(self._roughened(said))
        text = re.sub(r"(^|[.?] )[a-z]", lambda found: found[0].upper(), text) if chance() < 0.6 else text
        text = text.lower() if chance() < 0.15 else text
        when = self._random.choice(heading.when if heading.when and chance() < 0.9 else SITUATIONS)
        return Example(heading, text, labels, when)

    def _roughened(self, said: Marked) -> Marked:
        """With hesitations, homophones, garbled names, and punctuation lost or added."""
        chance, pick, misheard = self._random.random, self._random.choice, vocabulary().misheard
        bare, rough = chance() < 0.2, chance() < 0.25
        words: Marked = []
        for word, label in ((word, label) for text, label in said for word in re.findall(r"\w+|\W", text)):
            if word in ",.:;?" and bare:
                word = ""
            elif word in ",.:" and chance() < 0.12:
                word = pick(",.")
            elif word == " " and chance() < 0.012:
                word = pick((", ", ", ", ", um, ", " uh ", ", like, ", " just ", ". "))
            elif rough and word in misheard and chance() < 0.3:
                word = pick(misheard[word])
            elif rough and word.istitle() and len(word) > 3 and chance() < 0.3:
                word = self._garbled(word)
            elif rough and word.islower() and chance() < 0.04:
                word = word.title()
            words.append((word, label))
        return words

    def _garbled(self, name: str) -> str:
        at = self._random.randrange(1, len(name))
        changed = name[:at] + self._random.choice(("", "a", "e", "y", "n", "t", " ")) + name[at + 1 :]
        return changed if self._random.random() < 0.7 else self._random.choice(_SYLLABLES.split()).title() + name[at:]


def _pieces(pattern: str) -> Iterator[str]:
    """Plain text, and whole brackets."""
    depth = start = 0
    for at, letter in enumerate(pattern):
        if letter in "([{<":
            if not depth and at > start:
                yield pattern[start:at]
            start, depth = start if depth else at, depth + 1
        elif letter in ")]}>" and not (depth := depth - 1):
            yield pattern[start : at + 1]
            start = at + 1
    if depth:
        raise ValueError(f"A bracket is not closed in: {pattern}")
    if pattern[start:]:
        yield pattern[start:]


def _options(inside: str) -> list[str]:
    options = [""]
    for piece in _pieces(inside):
        first, *others = [piece] if piece[0] in "([{<" else piece.split("|")
        options[-1] += first
        options += others
    return options


def _joined(said: Marked) -> tuple[str, list[str]]:
    letters: Marked = []
    for letter, label in ((letter, label) for text, label in said for letter in text):
        if letters and letters[-1][0] == " " and letter in " ,.:;?'":
            letters.pop()
        if letters or letter.isalnum():
            letters.append((letter, label))
    return "".join(letter for letter, _ in letters), [label for _, label in letters]
