"""The notation of the lines that the reader is fitted on."""

from training.reader.marked import parse_line, read_lines
from training.reader.spoken import as_heard

AWARD = parse_line("play | Okay. Scribe, {award:myth give [Nadia](who) [five](points) for the myth}.")


def test_a_line_is_written_as_it_was_read():
    marked = "story | Ysgar won. {history:rules(Ysgar & Tam; Vell) [They](subject) took [Vell](object)}."
    line = parse_line(marked)
    assert (str(line), line.spans[1].names) == (marked, [["Ysgar", "Tam"], ["Vell"]])


def test_every_party_of_a_story_is_named_in_it():
    named = [(name, line.text) for line in read_lines() for span in line.spans for side in span.names for name in side]
    assert len(named) > 1000
    assert [name for name, text in named if name not in text] == []


def test_what_is_heard_takes_the_marks_of_what_was_said():
    heard = as_heard(AWARD, "Okay, Scribe give Nadya 5 for the myth")
    assert str(heard) == "play | Okay, Scribe {award:myth give [Nadya](who) [5](points) for the myth}"


def test_a_line_whose_number_or_call_is_lost_is_dropped():
    assert as_heard(AWARD, "Okay. Scribe, give Nadia fife for the myth.") is None
    assert as_heard(AWARD, "Okay. Describe, give Nadia five for the myth.") is None
