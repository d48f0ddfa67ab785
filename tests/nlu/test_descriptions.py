"""A description keeps the places that are part of it."""

import pytest

from companion.nlu import resolve
from companion.nlu.frames import Frame, Slot
from companion.nlu.resolve.descriptions import description_in
from companion.understand.decisions import Input
from tests.session.talking import seated
from training.reader.marked import parse_line


def frame_of(marked):
    line, slots, at = parse_line(f"play | {{buy:monster {marked}}}"), [], 0
    for span in line.spans:
        slots += [Slot(span.slot, span.text, at)] * bool(span.slot)
        at += len(span.text)
    return Frame("buy", slots=tuple(slots), words=line.text)


@pytest.mark.parametrize(
    ("marked", "kept"),
    [
        ("a kraken, [Tangle](name), [to guard](about) [Undertow](place)", "to guard Undertow"),
        ("[Vor](name), and he nests in [the Ribs](place) [and eats men](about)", "he nests in the Ribs and eats men"),
        ("I make a monster in [Reach](place) [that sulks](about)", "that sulks"),
        ("[Vor](name), [who sulks](about), in [Reach](place)", "who sulks"),
    ],
)
def test_a_clause_is_kept_whole(marked, kept):
    assert description_in(frame_of(marked), [], []) == kept


def test_a_place_that_the_description_holds_is_not_said_again():
    frame = frame_of("[the Pit](name). [It's deep](about) in [the whale](place)")
    assert description_in(frame, [], ["in the whale", "of the Elves"]) == "It's deep in the whale, of the Elves"


def test_a_further_thing_in_a_sentence_of_its_own_takes_nothing_that_was_said_of_the_first():
    marked = "[halflings](noun), [they dig](about), [the Tuck](name). Oh, also [dwarves](name), [they mine](about)"
    orders = resolve(frame_of(marked)._replace(variants=(("race", 1.0),)), seated().context(Input("")))
    assert [(order.names, order.noun, order.description) for order in orders] == [
        (("the Tuck",), "halflings", "they dig"),
        (("the Dwarves",), "", "they mine"),
    ]
