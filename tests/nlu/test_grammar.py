import random

import pytest

from companion import nlu
from companion.english.numbers import in_words, read_number
from companion.english.tokens import each_sentence, sentences, words_of
from companion.nlu.grammar.matching import Path, Sentence, finish, walk
from companion.nlu.grammar.notation import Blank, Chain, Choice, Repeat, grammar, keywords, tree
from companion.nlu.grammar.parser import read_exactly
from companion.session.questions import ANSWERING
from companion.session.table import Table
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
    "artefact": "the Sunblade", "letters": "V E X", "way": "north of", "words": "rain falls",
}  # fmt: skip


@pytest.fixture(scope="module")
def lexicon():
    table = Table(new_game())
    for line in ("Vael's shadow is called the Gloom", *WORLD.replace("\n", ";").split(";")):
        assert table.type(line)[0].tone == "done", line
    return table.clerk.lexicon


def sample(node, chance):
    match node:
        case str():
            return [node]
        case Blank():
            return [SAMPLES[node.holds]]
        case Chain():
            return [word for part in node.nodes for word in sample(part, chance)]
        case Choice():
            return sample(chance.choice(node.nodes), chance)
        case Repeat():
            return sample(node.node, chance) if chance.random() < 0.3 else []
    return []


@pytest.mark.parametrize(
    ("intent", "line"),
    [(phrase.intent, line) for phrase in grammar().phrases for line in (*phrase.card, *phrase.examples)],
)
def test_every_example_reads_as_its_own_phrase(lexicon, intent, line):
    context = nlu.Context(lexicon, "typed", frozenset({"dice", "goal"}))
    for written in (line, " ".join(line.lower().replace(",", "").split())):
        exact = read_exactly(written, context)
        assert ([frame.intent for frame in exact.frames], exact.is_whole) == ([intent.partition(":")[0]], True)


def test_every_wording_of_a_pattern_has_its_keywords():
    chance = random.Random(2)
    assert keywords("[please] (end|finish) the {kind} (now|<who>)") == ({"end", "and", "finish"}, {"the"})
    for pattern in (pattern for phrase in grammar().phrases for pattern in phrase.say):
        for words in (sample(tree(pattern), chance) for _ in range(10)):
            assert all(needed.intersection(words) for needed in keywords(pattern)), pattern


def test_sampled_sentences_parse_and_mean_something_or_nothing(lexicon):
    chance, parsed, made = random.Random(1), 0, 0
    for phrase in grammar().phrases:
        for pattern in phrase.say:
            for _ in range(2):
                text = " ".join(sample(tree(pattern), chance))
                line = Sentence(text, lexicon, "Scribe", ("shadow",))
                made += 1
                parsed += bool(finish(line, walk(tree(pattern), line, [Path()])))
                context = nlu.Context(lexicon, "typed", frozenset({phrase.reply}))
                for frame in read_exactly(text, context).frames:
                    if frame.intent not in ANSWERING:
                        assert nlu.resolve(frame, context), text
    assert parsed >= 0.97 * made  # a sample may give a name or a price twice, which is no reading


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("and do", "undo"), ("and the era", "end the era"),
        ("award a commie 3 points for god story", "award Okami 3 points for god story"),
        ("Vale creates a plant", "Vael creates a plant"), ("settle the role", "settle the roll"),
    ],
)  # fmt: skip
def test_mishearings_match_by_sound(lexicon, heard, meant):
    context = nlu.Context(lexicon)
    orders = [nlu.resolve(nlu.parse(f"Scribe, {line}", context).frames[0], context) for line in (heard, meant)]
    assert isinstance(orders[0], tuple)
    assert orders[0] == orders[1]


def test_numbers_in_words_read_back():
    for number in range(1000):
        words = words_of(in_words(number))
        assert read_number(words, 0) == (len(words), number)


def test_sentences_one_at_a_time_are_the_same_sentences():
    text = 'Mr. Fox ran... far. "Why?" ' * 30 + "word " * 400 + "end. Done"
    assert list(each_sentence(text)) == sentences(text)
    assert "".join(sentences(text)) == text


def test_the_nearest_phrase_is_given_only_if_it_is_near(lexicon):
    assert nlu.nearest_phrase("settle that old roll", lexicon.state) == "settle the roll"
    assert nlu.nearest_phrase("zzz", lexicon.state) == ""
