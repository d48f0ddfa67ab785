import random

import pytest

from companion.english.numbers import in_words, read_number
from companion.english.tokens import each_sentence, sentences, words_of
from companion.language.card import nearest_phrase
from companion.language.free import NO_ORDER
from companion.language.free.crf import model
from companion.language.grammar import Chain, Choice, Repeat, Slot, grammar, keywords, tree
from companion.language.lines import Spelt
from companion.language.matching import Path, finish, walk
from companion.language.mood import Mood
from companion.language.moves import Moves
from companion.language.orders.filled import MEANINGS
from companion.language.readings import Manner, read
from companion.session.table import Table
from companion.understand.decisions import Act
from companion.understand.utterance import Written, understand
from tests.games import new_game

WORLD = """Okami creates a land called Verdant Reach; Xochi creates a race called the Reedfolk
Vael creates a heavenly body called the Ember; end the turn; Xochi creates two heroes called Aru and Bel
Okami creates a monster called the Gloam Wyrm for 9; Vael creates an artefact called the Sunblade for 4
award Okami 3 for a new deity called Ren; the GM creates the Rot; the GM creates the Tide
Okami's shadow is called the Hunger; the GM creates the Long Winter; Okami's go; shadow roll for Vael"""
SAMPLES = {
    "god": "Xochi", "roller": "Vael", "thing": "the Ember", "kind": "heavenly body", "number": "seven", "age": "bronze",
    "award": "god story", "meddler": "Quill", "deity": "Ren", "shadow": "the Hunger", "own_shadow": "the Gloom",
    "name": "Zephyr", "proper": "Zephyr", "text": "rain falls", "rest": ": rain fell", "ordinal": "second",
}  # fmt: skip


@pytest.fixture(scope="module")
def cast():
    table = Table(new_game())
    for line in ("Vael's shadow is called the Gloom", *WORLD.replace("\n", ";").split(";")):
        assert table.type(line)[0].tone == "done", line
    return table.clerk.cast


def sample(node, chance):
    match node:
        case str():
            return [node]
        case Slot():
            return [SAMPLES[node.kind]]
        case Chain():
            return [word for part in node.nodes for word in sample(part, chance)]
        case Choice():
            return sample(chance.choice(node.nodes), chance)
        case Repeat():
            return sample(node.node, chance) if chance.random() < 0.3 else []
    return []


def test_every_phrase_has_a_meaning_and_every_meaning_a_phrase():
    free = {intent.does for intent in model().intents} - {NO_ORDER}
    assert {phrase.does for phrase in grammar().phrases} | free == set(MEANINGS)


@pytest.mark.parametrize(
    ("does", "line"), [(phrase.does, line) for phrase in grammar().phrases for line in (*phrase.card, *phrase.examples)]
)
def test_every_example_reads_as_its_own_phrase(cast, does, line):
    for written in (line, " ".join(line.lower().replace(",", "").split())):
        decision = understand(Written(written), Moves(cast, Mood(frozenset({"dice", "goal"}), typed=True))).decision
        assert (type(decision), decision.candidate.intent, decision.candidate.features["exact"]) == (Act, does, True)


def test_every_wording_of_a_pattern_has_its_keywords():
    chance = random.Random(2)
    assert keywords("[please] (end|finish) the {kind} (now|<who>)") == ({"end", "finish"}, {"the"})
    for pattern in (pattern for phrase in grammar().phrases for pattern in phrase.say + phrase.spelt):
        for words in (sample(tree(pattern), chance) for _ in range(10)):
            assert all(needed.intersection(words) for needed in keywords(pattern)), pattern


def test_sampled_sentences_parse_and_mean_something_or_nothing(cast):
    chance, parsed, made = random.Random(1), 0, 0
    for phrase in grammar().phrases:
        for pattern in phrase.say + phrase.spelt:
            for _ in range(2):
                text = " ".join(sample(tree(pattern), chance))
                line = Spelt(text, cast)
                made += 1
                parsed += bool(finish(line, walk(tree(pattern), line, [Path()])))
                read(text, cast, Manner(awaited=frozenset({phrase.reply})), by_sound=False)
    assert parsed >= 0.97 * made  # a sample may give a name or a price twice, which is no reading


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("and do", "undo"), ("and the era", "end the era"), ("such arrests", "Xochi rests"),
        ("award a commie 3 points for god story", "award Okami 3 points for god story"),
        ("Vale creates a plant", "Vael creates a plant"), ("settle the role", "settle the roll"),
    ],
)  # fmt: skip
def test_mishearings_match_by_sound(cast, heard, meant):
    assert read(heard, cast, Manner())[0].meaning == read(meant, cast, Manner())[0].meaning


def test_numbers_in_words_read_back():
    for number in range(1000):
        words = words_of(in_words(number))
        assert read_number(words, 0) == (len(words), number)


def test_sentences_one_at_a_time_are_the_same_sentences():
    text = 'Mr. Fox ran... far. "Why?" ' * 30 + "word " * 400 + "end. Done"
    assert list(each_sentence(text)) == sentences(text)
    assert "".join(sentences(text)) == text


def test_the_nearest_phrase_is_given_only_if_it_is_near(cast):
    assert nearest_phrase("settle that old roll", cast.state) == "settle the roll"
    assert nearest_phrase("zzz", cast.state) == ""
