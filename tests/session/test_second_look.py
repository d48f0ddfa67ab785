"""What the table does with given odds from the models. No model is loaded."""

from companion.language.readings import Manner
from companion.rules.commands import Create, Maker
from companion.session.addressing import Mood, address
from companion.session.candidates import Candidate, with_other_names
from companion.session.peeking import peek
from companion.session.table import Table
from tests.games import new_game, play


class Witness:
    def __init__(self, odds):
        self.odds, self.text = odds, max(odds, key=odds.get)

    def weigh(self, texts, whole=True):
        return [self.odds.get(text, -40) for text in texts]

    def steered(self, starts, letters, reach):
        return [text for text in self.odds if text != self.text]


class Voice:
    start, same_voice = 0, True

    def __init__(self, quick, careful=None, unprompted=None, echo=False, afresh=None):
        self._afresh = afresh and Witness(afresh)
        self._quick, self._careful, self._unprompted = (Witness(odds or quick) for odds in (quick, careful, unprompted))
        self.end, self.echo, self.asked_careful = len(self._quick.text) / 15, echo, False

    def wake_word_follows(self, said, likely):
        return True

    def surely_woken(self, said):
        return True

    def echoes(self, command):
        return self.echo

    def unprompted(self, said="", careful=False):
        return self._unprompted

    def quick(self, said=""):
        return self._quick

    def careful(self, said=""):
        self.asked_careful = True
        return self._careful

    def afresh(self, said=""):
        return self._afresh or self._careful


def hear(voice, game=None):
    table = Table(game or new_game())
    return table.hear(voice.quick().text, voice), table.game.snapshot.state


def test_a_clear_line_acts_on_the_quick_models_word():
    voice = Voice({"Scribe, Okami creates a land.": -1, "Scribe, Okami creates a plant.": -14})
    assert [thing.kind for thing in hear(voice)[1].things] == ["land"]
    assert not voice.asked_careful


def test_the_careful_model_settles_a_doubt():
    land, plant = "Scribe, Okami creates a land.", "Scribe, Okami creates a plant."
    _, state = hear(Voice({plant: -2, land: -3}, {land: -1, plant: -13}))
    assert [thing.kind for thing in state.things] == ["land"]


def test_two_lines_that_stay_close_get_a_question():
    thirteen, thirty = "Scribe, Okami creates 13 plants.", "Scribe, Okami creates 30 plants."
    [reply], state = hear(Voice({thirteen: -2, thirty: -3}, {thirty: -2, thirteen: -3}))
    assert reply.tone == "question"
    assert "13" in reply.text and "30" in reply.text
    assert not state.things


def test_a_line_that_the_rules_refuse_still_beats_a_legal_one():
    game = new_game()
    play(game, Create(Maker("god", 0), "plant"))
    [reply], state = hear(Voice({"Scribe, Okami creates a plane.": -1, "Scribe, Okami creates a plant.": -8}), game)
    assert reply.tone == "refused"
    assert len(state.things) == 1


def test_the_best_line_of_the_grammar_does_not_act_if_talk_fits_far_better():
    [reply], state = hear(Voice({"Scribe, turn the lights off.": -1, "Scribe, end the turn.": -20}))
    assert reply.text.startswith("Not understood")
    assert state.turn == 1


def test_a_phrase_copied_from_the_prompt_does_not_act():
    copied = {"Scribe, end the turn.": -1}
    assert hear(Voice(copied, echo=True))[1].turn == 2
    assert (
        hear(Voice(copied, unprompted={"Scry on your own.": -2, "Scribe, end the turn.": -25}, echo=True))[1].turn == 1
    )


def test_a_copied_phrase_is_not_shown_as_what_was_heard():
    unprompted = {"Scribe, hmm.": -2, "Scribe, end the turn.": -28}
    [reply], _ = hear(Voice({"Scribe, end the turn.": -1}, unprompted=unprompted, echo=True))
    assert reply.text.startswith('Not understood: "Scribe, hmm"')


def test_a_number_that_no_model_wrote_is_asked_about_unless_it_fits_well():
    two = "Scribe, Okami creates two plants."
    for transcript, tone in (
        ("Scribe, Okami crates tool pants.", "question"),
        ("Scribe, Okami crates 2 pants.", "done"),
    ):
        [reply], _ = hear(Voice({transcript: -1, two: -11}))
        assert reply.tone == tone


def test_describe_is_no_wake_word_though_only_the_careful_model_writes_it():
    command = "Scribe, Okami creates a land."
    voice = Voice(
        {command: -2, "Scribe, Okami creates a plant.": -3}, {"Describe how Okami creates a land.": -1, command: -2}
    )
    assert hear(voice)[1].things
    voice.surely_woken = lambda said: False
    assert not hear(voice)[1].things


def test_free_text_does_not_vouch_for_an_opening_that_is_heard_only_with_the_prompt():
    note = {"Scribe, note that the sun is down.": -1}
    for opening, odds, written in (
        ("Scry now that", -14, False),
        ("Describe a note", -3, False),
        ("Scry note that", -4, True),
    ):
        unprompted = {f"{opening} the sun is down.": -1, opening: -1.5, "Scribe, note that": odds}
        assert bool(hear(Voice(note, unprompted=unprompted))[1].passages) == written


def test_a_misheard_opening_is_not_asked_about_if_the_sound_is_against_it():
    odds = {"Scribe, now, come down.": -1, "Scribe, now": -1.5, "Scribe, note": -15}
    replies, state = hear(Voice({"Scribe, now, come down.": -1}, unprompted=odds))
    assert not state.passages
    assert all(reply.tone != "question" for reply in replies)


def test_a_misheard_word_does_not_make_a_command_of_any_sentence():
    for line in ("Scribe, now, come down and visit me.", "Scribe, a nod.", "Scribe, we need our coasters."):
        table = Table(new_game())
        before = table.game.snapshot.entry
        replies = table.hear(line)
        assert table.game.snapshot.entry == before
        assert "Who is speaking" not in "".join(reply.text for reply in replies)


def test_a_kind_is_weighed_against_those_that_sound_like_it_as_they_are_spelt():
    plans, plants, planes = (f"Scribe, Okami creates two {kind}." for kind in ("plans", "plants", "planes"))
    for odds, tone in ((-14, "done"), (-3, "question")):
        voice = Voice({plans: -1, plants: -3, planes: odds})
        voice._quick.steered = lambda *_: [plants]
        voice._careful.steered = lambda *_: [plants]
        [reply], _ = hear(voice)
        assert reply.tone == tone


def awaiting_dice():
    table = Table(new_game())
    for line in ("Scribe, shadow roll for Okami.", "My god wants rain, and my shadow wants a flood."):
        table.hear(line)
    return table


def test_dice_that_are_written_over_and_over_with_no_prompt_bear_the_throw_out():
    table, throw = awaiting_dice(), "God three, shadow five."
    table.hear(throw, Voice({throw: -1}, unprompted={" ".join(["Down three, should of five."] * 4): -1}))
    assert table.game.snapshot.state.open_roll.fallen


def test_a_few_words_are_waited_on_while_both_dice_are_awaited():
    table = awaiting_dice()
    assert {peek(table, text) for text in ("Tansy,", "They have two.", "Shadow two, shadow two.")} == {"unfinished"}
    assert [peek(table, text) for text in ("Four and two.", "Pass the crisps, Ben.")] == ["whole", "talk"]
    table.hear("God two.")
    assert peek(table, "Bell two.") == "talk"


def test_one_die_is_not_taken_from_a_line_long_enough_for_both():
    for seconds, awaited in ((0.9, 1), (1.9, 2)):
        table, voice = awaiting_dice(), Voice({"Shadow five.": -1})
        voice.end = seconds
        table.hear("Shadow five.", voice)
        assert len(table.game.snapshot.state.open_roll.dice_awaited) == awaited


def spoken(table, text, at):
    voice = Voice({text: -1})
    voice.start, voice.end = at, at + len(text) / 15
    return table.hear(text, voice)


def test_a_command_acts_after_a_hesitation_however_it_was_written():
    for hesitation in ("Scribe, um...", "Scribe, home.", "Scribe, end."):
        table = Table(new_game())
        spoken(table, hesitation, 0)
        spoken(table, "Okami creates a land.", 2)
        assert [thing.kind for thing in table.game.snapshot.state.things] == ["land"]


def test_the_pitch_of_a_lone_call_is_not_held_against_the_command_that_follows(monkeypatch):
    monkeypatch.setattr(Voice, "same_voice", False)
    for lead, kinds in (("Scribe, end.", ["land"]), ("Scribe, home and away.", [])):
        table = Table(new_game())
        spoken(table, lead, 0)
        spoken(table, "Okami creates a land.", 2)
        assert [thing.kind for thing in table.game.snapshot.state.things] == kinds


def test_a_command_that_is_out_of_place_may_be_the_start_of_another():
    table = Table(new_game())
    assert peek(table, "Scribe, end.") == "unfinished"
    table.hear("Scribe, Okami tells a myth.")
    assert peek(table, "Scribe, end.") == "whole"


def test_after_a_word_that_was_not_understood_talk_and_late_lines_get_no_reply():
    for line, at in (("Who wants tea?", 2), ("Okami creates a land.", 6)):
        table = Table(new_game())
        spoken(table, "Scribe, home.", 0)
        assert not spoken(table, line, at)


def test_the_god_is_weighed_apart_from_the_spelling_of_a_new_name():
    line = "Scribe, {} creates a land called {}.".format
    quick = {line("Okami", "Sultry"): -2, line("Okami", "Saltreach"): -3, line("Vael", "Saltreach"): -28}
    careful = {line("Vael", "Saltreach"): -2, line("Okami", "Saltreach"): -2.5, line("Okami", "Sultry"): -32}
    voice = Voice(quick, careful)
    voice.quick().steered = voice.careful().steered = lambda *_: []
    state = hear(voice)[1]
    assert [thing.name for thing in state.things] == ["Saltreach"]
    assert state.gods[0].spent


def test_a_name_is_tried_in_place_of_an_opener_and_a_word():
    steered, cast = "Scribe, okay, Vael creates a land.", Table(new_game()).clerk.cast
    candidate = Candidate(steered, address(steered, cast, Mood(Manner(), False, False, False)))
    assert "Scribe, Okami creates a land." in with_other_names(candidate, "Scribe, okay, me creates a land.", cast)


def test_a_kind_that_fits_best_misspelt_is_asked_about():
    [reply], state = hear(Voice({"Scribe, Okami creates a planet.": -1}))
    assert reply.tone == "question"
    assert not state.things


def test_mulling_asks_the_models_but_changes_nothing():
    land = "Scribe, Okami creates a land."
    table, voice = Table(new_game()), Voice({land: -2, "Scribe, Okami creates a plant.": -3}, {land: -1})
    table.mull(land, voice)
    assert voice.asked_careful
    assert (table.game.snapshot.entry, table.moment().reply_count) == (0, 0)


def test_a_line_written_twice_in_the_time_of_one_is_taken_once():
    table = Table(new_game())
    table.type("shadow roll for Vael. My god wants rain and my shadow wants a flood. God two.")
    voice = Voice({"Shadow five, Shadow five.": -1, "Shadow five.": -6})
    voice.end = 1
    table.hear("Shadow five, Shadow five.", voice)
    assert table.game.snapshot.state.rolls[0].shadow_die == 5


def test_a_third_hearing_parts_two_lines_that_stay_close():
    land, plant = "Scribe, Okami creates a land.", "Scribe, Okami creates a plant."
    _, state = hear(Voice({plant: -2, land: -3}, {land: -2, plant: -3}, afresh={land: -1, plant: -16}))
    assert [thing.kind for thing in state.things] == ["land"]


def test_a_second_command_does_not_overtake_one_that_is_asked_about():
    line = "Scribe, Okami creates a planet. Scribe, end the turn."
    voice = Voice({line: -1})
    voice.quick = lambda said="": Witness({line.removeprefix(said): -1})
    [question, notice], state = hear(voice)
    assert (question.tone, state.turn) == ("question", 1)
    assert "say the next command again" in notice.text


def test_both_dice_stand_if_their_faces_are_heard_with_no_prompt():
    dice = "God four, Shadow six."
    for unprompted, faces in (("4.6", (4, 6)), ("Go for shots.", (None, None))):
        table = Table(new_game())
        table.type("shadow roll for Vael. My god wants rain and my shadow wants a flood.")
        table.hear(dice, Voice({dice: -1}, unprompted={unprompted: -3, dice: -25}))
        [roll] = table.game.snapshot.state.rolls
        assert (roll.god_die, roll.shadow_die) == faces


def test_a_known_place_is_not_swallowed_by_a_new_name():
    game, line = new_game(), "Scribe, Xochi creates a landmark called the Stair {} for six points."
    play(game, Create(Maker("god", 0), "land", ("Vessary",)))
    _, state = hear(Voice({line.format("Investory"): -1, line.format("in Vessary"): -4}), game)
    assert (state.things[1].name, state.things[1].place) == ("the Stair", 0)


def test_a_disputed_number_is_weighed_with_the_same_name():
    line = "Scribe, Okami creates a miracle called the {} for {} points."
    quick = {line.format("Nung", "three"): -1, line.format("Noon", "three"): -6, line.format("Nung", "two"): -4}
    careful = {line.format("Noon", "two"): -1, line.format("Noon", "three"): -1.5}
    assert hear(Voice(quick, careful))[1].things[0].cost == 3


def test_four_for_may_be_written_as_one_word():
    game, said = new_game(), "Scribe, four for the myth and three for god story."
    Table(game).type("Okami creates a land, and here is how. It rose. Scribe, done.")
    voice = Voice({said.replace("four ", ""): -1})
    voice.quick().weigh = voice.careful().weigh = lambda texts, whole=True: [-1 - 9 * (text != said) for text in texts]
    _, state = hear(voice, game)
    assert state.coming(state.gods[0]) == 7


def test_a_new_name_is_heard_by_both_models():
    line = "Scribe, Okami creates a land called {}."
    quick, careful = line.format("Verdant Bridge"), line.format("Verdant Reach")
    _, state = hear(Voice({quick: -2, careful: -3}, {careful: -1, quick: -9}))
    assert state.things[0].name == "Verdant Reach"


def test_after_a_garbled_sentence_the_next_acts_only_if_the_first_call_was_sure(monkeypatch):
    garbled, command = "Scribe, with dojo. ", "Scribe, Okami creates a land."
    for sure, kinds in ((True, ["land"]), (False, [])):
        monkeypatch.setattr(Voice, "surely_woken", lambda self, said, sure=sure: sure or bool(said))
        monkeypatch.setattr(Voice, "quick", lambda self, said="": Witness({command if said else garbled: -1}))
        monkeypatch.setattr(Voice, "unprompted", lambda self, said="", careful=False: self.quick(said))
        monkeypatch.setattr(Voice, "careful", Voice.quick)
        table = Table(new_game())
        replies = table.hear(garbled + command, Voice({garbled: -1}))
        assert replies[0].text.startswith("Not understood")
        assert [thing.kind for thing in table.game.snapshot.state.things] == kinds
