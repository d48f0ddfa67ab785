import json
from collections import Counter

import pytest

from benchmarks.chronicles.__main__ import drafts, whole_drafts
from benchmarks.chronicles.eras import saltmarch
from companion.advisor.chronicle.drafts import read_draft
from companion.advisor.chronicle.strange_names import Names
from companion.advisor.sentences import sentences
from companion.requests import EditChronicle
from companion.rules import commands as c
from companion.store.entries import Marked, Undone
from companion.store.game import Game
from tests.advisor.tables import AN_ERA, ERA_ROLLS, GOOD_DRAFT, HAPPENED, LOST, Sitting, buy, fails, myth, says
from tests.games import OKAMI, VAEL, new_game, play

INVENTED = GOOD_DRAFT + " So says Zorblax."
PARTIAL = GOOD_DRAFT.replace("raised Verdant Reach", "raised a land")


def test_the_model_gets_what_stands_and_its_draft_is_kept(server):
    server.replies = [says(GOOD_DRAFT)]
    table = Sitting(model="m").play(buy(VAEL, "concept", "Hunger")).write(Undone(), Marked(tone="a sea shanty"))
    chronicle = table.play(*AN_ERA).finish().chronicle
    (sent,) = server.sent
    assert all(words in sent for words in (*HAPPENED, "Verdant Reach", "a sea shanty"))
    assert not any(words in sent for words in (*LOST, "Hunger", "Ana"))
    assert (chronicle.title, chronicle.source, chronicle.tokens) == ("The Kindling of the Ember", "llm", 100)
    assert chronicle.text.count("\n\n") == 1 and 4 in chronicle.entries and 1 not in chronicle.entries


@pytest.mark.parametrize(
    "sentence",
    [
        "So says Zorblax.",
        "Zorblax wept.",
        "And the Crystal Empire fell.",
        "It was said: “Night came. Aldric came too.”",
        "Then the roots split the land in two.",
        "The glass cooled into a bright sea.",
    ],
)
def test_a_strange_name_or_a_lost_goal_costs_one_sentence(server, sentence):
    server.replies = [says(GOOD_DRAFT.replace("hills.", f"hills. {sentence}"))]
    table = Sitting(model="m").play(*AN_ERA).finish()
    assert table.chronicle.source == "llm" and table.chronicle.text == GOOD_DRAFT.partition("\n\n")[2]
    assert len(server.requests) == 2 and not any(words in server.sent[1] for words in ("roots to", "glass to"))


def test_a_second_try_gets_the_first_draft_with_every_complaint(server):
    first = PARTIAL + " So says Zorblax. Eldoria fell. A plague came, and thousands died."
    server.replies = [says(first), says(GOOD_DRAFT)]
    table = Sitting(model="m").play(*AN_ERA).finish()
    *_, draft, complaints = server.requests[1]["messages"]
    assert draft == {"role": "assistant", "content": first}
    assert all(words in complaints["content"] for words in ("Zorblax", "Eldoria", "A plague", "Verdant Reach"))
    assert (table.chronicle.source, table.chronicle.doubts, table.advice.tokens) == ("llm", (), 200)


@pytest.mark.parametrize("second", [fails(500), says("Yes."), says(INVENTED + " Eldoria fell.")])
def test_a_second_try_that_is_worse_does_not_cost_the_first(server, second):
    server.replies = [says(INVENTED + " Rain fell."), second]
    chronicle = Sitting(model="m").play(*AN_ERA).finish().chronicle
    assert chronicle.source == "llm" and chronicle.text.endswith("the first rain. Rain fell.")


@pytest.mark.parametrize("sentence", ["Then Okami slew Xochi.", "Vael made Verdant Reach.", "Thousands starved."])
def test_a_doubtful_sentence_stays_and_is_marked_for_the_gm_alone(server, sentence):
    server.replies = [says(f"{GOOD_DRAFT} {sentence}")]
    table = Sitting(model="m").play(*AN_ERA).finish()
    assert table.chronicle.text.endswith(sentence) and table.chronicle.doubts == (sentence,)
    assert len(server.requests) == 1 and table.told[-1].gm_only and "Check 1 sentence" in table.told[-1].text
    table.advice.mend(EditChronicle(old="Forests", text="Woods"))
    assert table.chronicle.doubts == (sentence,)
    table.advice.mend(EditChronicle(old=sentence, text="All slept"))
    assert not table.chronicle.doubts


def test_a_misspelt_name_and_an_invented_title_are_mended(server):
    server.replies = [says(GOOD_DRAFT.replace("Xochi", "Xochy").replace("the Ember\n", "Zorblax\n"))]
    chronicle = Sitting(model="m").play(*AN_ERA).finish().chronicle
    assert "Xochi hung" in chronicle.text and "Zorblax" not in chronicle.title and len(server.requests) == 1


def test_what_is_left_out_twice_is_added(server):
    server.replies = [says(PARTIAL)]
    chronicle = Sitting(model="m").play(*AN_ERA).finish().chronicle
    assert chronicle.source == "llm" and chronicle.text.endswith("Okami made Verdant Reach.")
    assert len(chronicle.facts) == len(chronicle.text.split("\n\n"))


@pytest.mark.parametrize("draft", ["Yes.", "Soup\n\nTake two onions and a pint of stock. " + "Stir it well. " * 5])
def test_two_drafts_that_are_no_chronicle_leave_the_plain_one(server, draft):
    server.replies = [says(draft)]
    table = Sitting(model="m").play(*AN_ERA).finish()
    assert len(server.requests) == 2 and "too little" in table.told[-1].text
    assert (table.chronicle.source, table.chronicle.tokens) == ("plain", 200)


@pytest.mark.parametrize(
    "answer",
    [
        "# The Ember\n\nFirst it\nrose.\n\nThen it fell.",
        "Here is the chronicle:\n\n**Title: The Ember**\n---\nFirst it rose.\nThen it fell.",
        json.dumps({"title": "The Ember", "text": "First it rose.\n\nThen it fell."}),
        json.dumps({"title": "The Ember", "paragraphs": ["First it rose.", "Then it fell."]}),
    ],
)
def test_drafts_come_in_many_shapes(answer):
    assert read_draft(answer)[:2] == ("The Ember", "First it rose.\n\nThen it fell.")


def test_ordinary_capitals_are_not_strange_names():
    text = (
        "Long ago, in the First Age, Okami's breath stirred the Void. Mountains rose; rivers ran. Slowly the Ember "
        "woke. “Behold,” said Xochi, “I am the light.” Undaunted, the Shadow crept on. Thus it was. Embers fell. "
        "Sorrow followed, and Éowyn wept. Countless winters passed. Amid the ruin, hope remained. "
        "Molten glass ran down. Lava poured. Ravens circled. Barren lay the south. Kelp drifted. Thorns grew."
    )
    names = Names(["Okami", "Xochi"], "Okami, Xochi, the Ember, Eowyn")
    assert not [word for sentence in sentences(text) for word in names.strange(sentence)]
    assert not names.strange("Of Fire and the Waking Land", is_title=True)


def test_a_later_era_is_given_the_thread(server):
    again = "More Rain\n\nOnce more the forests climbed, the burning crept north, and the rain came down on it all."
    server.replies = [says(GOOD_DRAFT), says(again)]
    table = Sitting(model="m").play(*AN_ERA).finish().play(c.EndEra(), *ERA_ROLLS, c.BeginEra()).finish()
    assert "The Kindling of the Ember" in server.sent[1] and "Vael called down the first rain" in server.sent[1]
    assert (table.chronicle.era, table.chronicle.source) == (2, "llm")


def long_era(myths):
    """Played with no advisor, and with the myths too old to be owed suggestions."""
    game = new_game(rules="shadows")
    play(
        game,
        *(myth(f"Marker{n}x began it. {'The sea rose and fell. ' * 30}Marker{n}y ended it.") for n in range(myths)),
    )
    play(game, *AN_ERA)
    return game


@pytest.mark.parametrize(
    "pages",
    [
        {},
        {
            "/api/ps": {
                "models": [{"name": "other", "context_length": 2048}, {"name": "m:latest", "context_length": 32768}]
            }
        },
        {"/props": {"default_generation_settings": {"n_ctx": 32768}}},
    ],
)
def test_a_long_era_is_sent_whole_to_a_server_that_has_the_room(server, pages):
    server.replies, server.pages = [says(GOOD_DRAFT)], pages
    assert Sitting(long_era(40), "m").finish().chronicle.source == "llm"
    (sent,) = server.sent
    assert all(f"Marker{n}{end}" in sent for n in range(40) for end in "xy")


@pytest.mark.parametrize(
    "pages",
    [
        {"/api/ps": {"models": []}},
        {"/props": {"default_generation_settings": {"n_ctx": 4096}}},
        {"/api/v0/models": {"data": [{"id": "m", "max_context_length": 131072, "loaded_context_length": 4096}]}},
        {"/v1/models": {"data": [{"id": "m", "max_model_len": 4096}]}},
    ],
)
def test_a_small_context_is_filled_with_the_outcomes_and_the_myths_own_words(server, pages):
    server.replies, server.pages = [says(INVENTED), says(GOOD_DRAFT)], pages
    assert Sitting(long_era(40), "m").finish().chronicle.source == "llm"
    for sent in server.sent:
        assert 4096 * 1.8 < len(sent) < 4096 * 2.5
        assert all(words in sent for words in (*HAPPENED, "Verdant Reach", "Marker0x began it."))


def test_a_context_smaller_than_it_seemed_is_found_out(server):
    too_long = fails(400, "the request exceeds the available context size", type="exceed_context_size_error")
    server.replies = [lambda request: too_long if len(json.dumps(request)) > 4000 else says(GOOD_DRAFT)]
    assert Sitting(long_era(6), "m").finish().chronicle.source == "llm"


def test_a_decree_reaches_the_model_in_its_own_words(server):
    server.replies = [says(GOOD_DRAFT)]
    Sitting(model="m").play(c.Decree(OKAMI, "no god may touch the sea"), *AN_ERA).finish()
    assert "Okami decreed: “No god may touch the sea.”" in server.sent[0]


@pytest.mark.parametrize(
    "answer",
    [
        "Dawn\n\nIt rose. [2, 4-6]\n\nIt fell.[7]",
        "Dawn\nIt rose [2][4, 5, 6].\nIt fell (fact 7).",
        "Dawn\n\nIt rose.\n[Facts: 2, 4–6]\n\nIt fell.\nFacts: 7",
        json.dumps({"title": "Dawn", "paragraphs": [{"text": "It rose.", "facts": [2, 4, 5, 6]}, "It fell. [7]"]}),
    ],
)
def test_citations_are_not_read_aloud(answer):
    assert read_draft(answer).text == "It rose.\n\nIt fell."


def test_each_paragraph_keeps_the_facts_behind_it_until_it_is_edited(server):
    server.replies = [says(GOOD_DRAFT.replace("over it.", "over it. [2, 3]") + " [4-6]")]
    table = Sitting(model="m").play(*AN_ERA).finish()
    assert "[2] Okami made Verdant Reach (land)." in server.sent[0] and "[" not in table.chronicle.text
    made, rolled = table.chronicle.facts
    assert made == ("Okami made Verdant Reach (land).", "Xochi made the Ember (heavenly body).")
    assert all(outcome in fact for outcome, fact in zip(HAPPENED, rolled, strict=True))
    table.advice.mend(EditChronicle(text="Ours."))
    assert not table.chronicle.facts


def test_the_model_gets_the_history(server):
    server.replies = [fails(500)]
    Sitting(Game(saltmarch()), "m").finish()
    sent = " ".join(server.sent)
    for words in ("The Selkin founded Wrack", "over the salt pans", "Two hundred years", "turns to sand"):
        assert words in sent
    assert "Since an earlier era, the Selkin and the Threshers were at war" in sent


def test_the_check_keeps_what_it_was_mended_on():
    results = Counter(result for result, _ in drafts("mending"))
    assert results["caught"] >= 5 * results["missed"] and results["kept"] >= 3 * results["doubted"]
    assert not results["cut"]


def test_true_drafts_reach_the_table_whole():
    assert [verdict.cuts for verdict in whole_drafts() if verdict.faults] == []
