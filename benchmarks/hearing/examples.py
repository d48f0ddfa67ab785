"""Lists of candidates with the right ones marked, from text and from what ``record`` has kept."""

import random
import tomllib
from collections.abc import Hashable, Iterable, Iterator
from itertools import cycle, product
from typing import NamedTuple

from companion.language.candidates import TALK, UNKNOWN, Candidate
from companion.language.moves import Moves
from rapidfuzz import fuzz

from benchmarks import natural
from benchmarks.hearing.corpus import Corpus, waiting
from benchmarks.hearing.record import recorded
from benchmarks.hearing.scenes import Scene, plainly, scene
from benchmarks.hearing.scripts import GAMES, fitting_scripts, lines_of
from benchmarks.hearing.voices import Material
from benchmarks.orders import Orders, is_right
from companion.english.tokens import first_sentence, words_of
from companion.nlu.grammar.notation import grammar
from companion.understand.decisions import Act, Ask, Input
from companion.understand.features import candidates
from companion.understand.hypotheses import NBest
from companion.understand.utterance import Understood, Written, understand

_LACKING = "asks"
_NEAR_CALLS = ("Scry", "Describe", "Strive", "Scrap")
_OF_A_ROW = 6  # the weight of a line in lines.toml, which stands for a whole kind
_OF_FRESH_LINES = 2  # they alone show how far the free parser can be trusted
_OF_A_STRAY_CALL = 0.6  # most of what follows the wake word is meant
_OF_TALK = 3  # a table talks far more than the corpus does
# Topics whose plain forms are only roughly the same, and the intents that will do.
_ROUGHLY = {"ask": ("ask", "ask_history"), "lore": ("record", "relate", "tell", "describe", "pass_years")}
NATURAL = GAMES.parent / "natural_lines"  # "scoring*" is unknown to the free parser, as most lines will be

_ROLLERS_GOALS, _ROLLERS_TALK = 0.9, 0.25  # the shares that are supposed to be the roller's own; not measured


class Example(NamedTuple):
    group: str
    name: str
    line: str  # as it was said
    candidates: list[Candidate]
    right: list[bool]  # for each candidate; none is if the line was not recovered
    weight: float = 1
    dictating: bool = False

    @property
    def closest(self) -> list[bool]:
        """The right ones whose words are most like those that were said."""
        said = " ".join(words_of(self.line))
        likeness = [fuzz.ratio(said, " ".join(words_of(each.head))) for each in self.candidates]
        best = max(like for like, right in zip(likeness, self.right, strict=True) if right)
        return [right and like == best for like, right in zip(likeness, self.right, strict=True)]


def _example(group: str, name: str, line: str, found: list[Candidate], meant: Hashable, moves: Moves) -> Example:
    """A line whose meaning is not among the candidates should at least be known for a call."""
    senses = [_LACKING if meant == _LACKING and each.features.get("lacking") else each.sense for each in found]
    wanted = meant if meant in senses else UNKNOWN
    weight = _OF_TALK if meant == TALK else 1
    group = group if meant in senses else f"{group}, not recovered"
    return Example(group, name, line, found, [each == wanted for each in senses], weight, moves.dictating)


def _said_by(example: Example, sign: str, weight: float) -> Example:
    """With the feature that a known speaker gives to its goals."""
    found = [
        each._replace(features={**each.features, sign: 1}) if sign in each.features else each
        for each in example.candidates
    ]
    return example._replace(group=f"{example.group}, speaker known", candidates=found, weight=weight)


def with_speakers(examples: Iterable[Example]) -> Iterator[Example]:
    """Each, and any that may be a goal again as the roller's and as another's, by how often each would say it."""
    for example in examples:
        yield example
        goals = [right for each, right in zip(example.candidates, example.right, strict=True) if each.intent == "goals"]
        if goals and not example.group.endswith("speaker known"):
            share = _ROLLERS_GOALS if any(goals) else _ROLLERS_TALK
            yield _said_by(example, "by_the_roller", example.weight * share)
            yield _said_by(example, "by_another", example.weight * (1 - share))


def _written(group: str, said: str, means: str, at: Scene, *, typed: bool = True) -> Iterator[Example]:
    """The line as it is heard and, if it has the wake word, as it is typed: without it, unless a passage is open."""
    moves = at.grammar()
    meant = means if means in (TALK, UNKNOWN, _LACKING) else plainly(means, moves).sense
    yield _example(group, said, said, moves.parse(said), meant, moves)
    if typed and said.startswith(call := f"{moves.wake_word}, ") and (meant != TALK or moves.dictating):
        moves, said = at.grammar(typed=True), said if moves.dictating else said.removeprefix(call)
        yield _example(f"{group}, typed", said, said, moves.parse(said), meant, moves)


def _freely(group: str, row: natural.Row) -> Iterator[Example]:
    """A candidate is right if it does what the plain form does. Failing that, it should ask for what it lacks."""

    def is_right(candidate: Candidate) -> bool:
        table = natural.seated(row.before)
        table.follow(Input(row.said), Understood(Act(candidate, row.before.entry), None, []))
        return natural.outcome(row, natural.result_of(table, candidate.rest)) in ("right", "same reply")

    table = natural.seated(row.before)
    called = row.said.startswith("Scribe, ") and not table.dictating
    for given in (Input(row.said), Input(row.said.removeprefix("Scribe, "), "keyboard"))[: 1 + called]:
        mood = table.mood(given)  # half the lines come after talk
        moves = Moves(table.clerk.cast, mood._replace(at_once=mood.typed or len(row.said) % 2 == 0))
        found = moves.parse(str(given.content))
        meant = plainly(row.means[-1], moves).intent if row.means else ""
        marks = (
            [bool(row.means and each.meaning) and is_right(each) for each in found],
            [each.intent in _ROUGHLY.get(row.topic, ()) for each in found],
            [each.intent == meant and bool(each.features.get("lacking")) for each in found],
            [each.intent == UNKNOWN for each in found],
            [each.intent == TALK and not (row.means or row.said.startswith("Scribe")) for each in found],
        )
        right = next(filter(any, marks), marks[0])
        name = group if right is marks[0] or not row.means else f"{group}, not recovered"
        weight = (_OF_FRESH_LINES if name == "scoring" else 1) * (2 - called)  # a called line comes twice
        yield Example(name, row.said, str(given.content), found, right, weight, moves.dictating)


def of_text(material: Material, model: str) -> Iterator[Example]:
    """``model``'s recorded transcripts show how words are misheard."""
    data = tomllib.loads((GAMES / "lines.toml").read_text("utf-8"))
    for part in data["scenes"]:
        here = scene(data["table"], *data["world"], *part.get("before", ()))
        for said, means in part["rows"]:
            examples = _written("rows", said, means, here, typed=part.get("typed", True))
            for example in examples:
                sign = part.get("speaker")
                yield _said_by(example, sign, _OF_A_ROW) if sign else example._replace(weight=_OF_A_ROW)
    scripts = fitting_scripts(seed=2)[:4]
    for script in scripts:
        for at, line in enumerate(script.lines):
            here = scene(script.table, *script.lines[:at])
            said = " ".join(words_of(line)) if at % 4 == 0 and "'" not in line else line
            if plainly(line, here.grammar()).intent != UNKNOWN:
                yield from _written("scripts", said, line, here)
    card = scene({"gods": ["Okami", "Xochi", "Vael"]}, "Scribe, Okami creates a race called the Reedfolk.")
    for line in (f"Scribe, {line}" for phrase in grammar().phrases for line in (*phrase.card, *phrase.examples)):
        if plainly(line, card.grammar()).meaning:
            yield from _written("phrase card", line, line, card)
    scenes = list(waiting(scripts[0]).values())
    for line, here in zip(Corpus(material).table_talk(), cycle(scenes)):
        yield from _written("table talk", line, "talk", here)
    for line in lines_of("talk"):
        yield from (example for at in scenes for example in _written("near misses", line, "talk", at))
    for line, soon in product(lines_of("decoys"), (True, False)):
        yield from _written("decoys", line, "talk", scenes[len(line) % 3]._replace(soon=soon))
    for at, line in enumerate(Corpus(material).table_talk()[::2]):
        here = scenes[at % 3]._replace(soon=len(line) % 2 == 0)
        yield from _written("talk after a near call", f"{_NEAR_CALLS[at % 4]}, {line}", "talk", here) if at % 3 else ()
        called = _written("talk after a call", f"Scribe, {line}", "unknown", here, typed=at % 3 == 0)
        yield from (example._replace(weight=_OF_A_STRAY_CALL) for example in called if any(example.right))
    for folder in (material.folder / "natural", NATURAL / "mending", *sorted(NATURAL.glob("scoring*"))):
        for freely_said in natural.rows_of(folder):
            yield from _freely(folder.name.partition("-")[0], freely_said)
    heard = recorded(model)
    for sample in Corpus(material):
        row = heard.get(sample.name)
        misheard = sample.group.startswith("crowd") and row and row.meant and row.meant.prompted != row.line
        if sample.scene and row and row.meant and misheard and plainly(row.line, sample.scene.grammar()).meaning:
            yield from _written("transcripts", row.meant.prompted, row.line, sample.scene, typed=False)


# For groups of recordings: how much more often a table says such a thing than the corpus does, and the share that
# come after other talk.
_SPOKEN = {
    "table talk": (6, 0.7),
    "real talk": (6, 0.7),
    "decoys": (6, 0.5),
    "hubbub": (6, 0.2),
    "scraps": (4, 0.5),
    "retold commands": (6, 0.3),
    "near misses": (3, 0.5),
    "real other words": (1.5, 0.3),
    "real words": (3, 0),
    "real dice": (3, 0),
    "real wake words": (2, 0),
    "real orders": (2, 0),
    "free": (2.5, 0.2),
}
_UNLIKE, _ALIKE = 45, 60  # per cent


def of_speech(material: Material, model: str) -> Iterator[Example]:
    """A spoken line should do what it does as text."""
    heard, orders = recorded(model), Orders(material.data / "people" / "orders" / "grammar.yaml")
    for sample in Corpus(material):
        if not (row := heard.get(sample.name)) or row.line != sample.line:
            continue
        if not sample.scene:
            found = candidates(row.meant, orders) if row.meant else []
            right = [each.intent != TALK and is_right(each, sample.line) for each in found]
            yield Example(sample.group, sample.name, "", found, right, _SPOKEN[sample.group][0])
            continue
        weight, share_later = _SPOKEN.get(sample.group, (1, 0))
        later = random.Random(sample.name).random() < share_later
        moves = (sample.scene._replace(soon=False) if later else sample.scene).grammar(spoken=True)
        # Where talk and a line are in one sound, a sentence is labelled only if its transcripts show which it is.
        for talk in (each for each in row.talk if not sample.line or _likeness(each, sample.line) < _UNLIKE):
            group = f"{sample.group}, the rest" if sample.line else sample.group
            example = _example(group, sample.name, "", candidates(talk, moves), TALK, moves)
            yield example._replace(weight=weight)
        if row.meant and (not sample.after_talk or _likeness(row.meant, sample.line) > _ALIKE):
            meant = _as_text(sample.line, moves)
            example = _example(sample.group, sample.name, sample.line, candidates(row.meant, moves), meant, moves)
            yield example._replace(weight=weight)


def _likeness(heard: NBest, line: str) -> float:
    return max(fuzz.ratio(first_sentence(text).lower(), line.lower()) for text in (heard.prompted, heard.unprompted))


def _as_text(line: str, moves: Moves) -> Hashable:
    exact = plainly(line, moves)
    if exact.meaning or exact.intent not in (TALK, UNKNOWN):
        return exact.sense
    decision = understand(Written(line), moves).decision
    return UNKNOWN if isinstance(decision, Ask) and not decision.options else decision.candidate.sense
