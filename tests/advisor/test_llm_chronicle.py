import json
from collections import Counter

import pytest

from benchmarks.chronicles.__main__ import drafts
from benchmarks.chronicles.eras import saltmarch
from companion.advisor.chronicle.deeds import Prose
from companion.advisor.chronicle.drafts import cited_paragraphs, read_draft, strange_names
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
    ("draft", "fault"),
    [
        (INVENTED, "Zorblax"),
        (GOOD_DRAFT + " Zorblax wept.", "Zorblax"),
        (GOOD_DRAFT + " Aldric came.", "Aldric"),
        (GOOD_DRAFT + " Eldoria fell.", "Eldoria"),
        (GOOD_DRAFT.replace("Kindling of the Ember", "Reign of Zorblax"), "Zorblax"),
        (GOOD_DRAFT + " And the Crystal Empire fell.", "Crystal"),
        (GOOD_DRAFT + " Then Okami slew Xochi.", 'do not say this: "Then Okami slew Xochi."'),
        (GOOD_DRAFT + " Vael raised Verdant Reach.", "do not say this"),
        (GOOD_DRAFT + " A plague came, and thousands died.", "do not say this"),
        (GOOD_DRAFT + " [2, 40]", "no fact 40"),
        (PARTIAL, "left out: Verdant Reach"),
        (GOOD_DRAFT.replace("the burning crept north", "the glass cooled"), "left out: the burning to spread north"),
    ],
)
def test_a_bad_draft_gets_one_more_try(server, draft, fault):
    server.replies = [says(draft), says(GOOD_DRAFT)]
    table = Sitting(model="m").play(*AN_ERA).finish()
    assert fault in server.sent[1] and fault not in server.sent[0]
    assert (table.chronicle.source, table.advice.tokens, len(table.told)) == ("llm", 200, 1)


@pytest.mark.parametrize("draft", [INVENTED, PARTIAL, "Yes."])
def test_two_bad_drafts_give_the_plain_chronicle(server, draft):
    server.replies = [says(draft)]
    table = Sitting(model="m").play(*AN_ERA).finish()
    assert len(server.requests) == 2 and "second try" in table.told[0].text
    assert (table.chronicle.source, table.chronicle.tokens) == ("plain", 200) and "Zorblax" not in table.chronicle.text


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
    assert strange_names(Prose("Of Fire and the Waking Land", text), "Okami, Xochi, the Ember, Eowyn") == []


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


def summarising(request):
    return says("The sea rose, and fell." if "one part" in request["messages"][0]["content"] else GOOD_DRAFT)


def test_a_long_era_is_summarised_in_parts_and_nothing_is_cut(server):
    server.replies = [summarising]
    table = Sitting(long_era(40), "m").finish()
    assert table.chronicle.source == "llm" and len(server.requests) > 3
    assert max(map(len, server.sent)) < 4096 * 3
    parts = " ".join(server.sent[:-1])
    assert all(f"Marker{n}{end}" in parts for n in range(40) for end in "xy") and all(
        goal in parts for goal in HAPPENED
    )
    assert "Verdant Reach" in server.sent[-1]


def test_a_window_smaller_than_we_were_told_is_found_out(server):
    too_long = fails(400, "the request exceeds the available context size", type="exceed_context_size_error")
    server.replies = [lambda request: too_long if len(json.dumps(request)) > 4000 else summarising(request)]
    assert Sitting(long_era(6), "m").finish().chronicle.source == "llm"


def test_summaries_that_do_not_shrink_end_in_the_plain_chronicle(server):
    server.replies = [lambda request: says(request["messages"][1]["content"])]
    table = Sitting(long_era(20), "m").finish()
    assert table.chronicle.source == "plain" and "could not shorten" in table.told[0].text


def test_a_decree_reaches_the_model_in_its_own_words(server):
    server.replies = [says(GOOD_DRAFT)]
    Sitting(model="m").play(c.Decree(OKAMI, "no god may touch the sea"), *AN_ERA).finish()
    assert "Okami decreed: “no god may touch the sea.”" in server.sent[0]


@pytest.mark.parametrize(
    "answer",
    [
        "Dawn\n\nIt rose. [2, 4-6]\n\nIt fell.[7]",
        "Dawn\nIt rose [2][4, 5, 6].\nIt fell (fact 7).",
        "Dawn\n\nIt rose.\n[Facts: 2, 4–6]\n\nIt fell.\nFacts: 7",
        json.dumps({"title": "Dawn", "paragraphs": [{"text": "It rose.", "facts": [2, 4, 5, 6]}, "It fell. [7]"]}),
    ],
)
def test_citations_come_in_many_shapes(answer):
    assert list(cited_paragraphs(read_draft(answer).text)) == [("It rose.", [2, 4, 5, 6]), ("It fell.", [7])]


def test_each_paragraph_keeps_the_facts_behind_it_until_it_is_edited(server):
    server.replies = [says(GOOD_DRAFT.replace("over it.", "over it. [2, 3]") + " [4-6]")]
    table = Sitting(model="m").play(*AN_ERA).finish()
    assert "[2] Okami made the land of Verdant Reach." in server.sent[0] and "[" not in table.chronicle.text
    made, rolled = table.chronicle.facts
    assert made == ("Okami made the land of Verdant Reach.", "Xochi made the heavenly body called the Ember.")
    assert all(outcome in fact for outcome, fact in zip(HAPPENED, rolled, strict=True))
    table.advice.mend(EditChronicle(text="Ours."))
    assert not table.chronicle.facts


def test_the_model_gets_the_history(server):
    server.replies = [fails(500)]
    Sitting(Game(saltmarch()), "m").finish()
    sent = " ".join(server.sent)
    for words in ("The Selkin founded Wrack", "over the salt pans", "Two hundred years", "bread turns to sand"):
        assert words in sent
    assert "Since an earlier era, the Selkin and the Threshers were at war" in sent


def test_the_check_keeps_what_it_was_mended_on():
    results = Counter(result for result, _ in drafts("mending"))
    assert results["caught"] >= 8 * results["missed"] and results["kept"] >= 8 * results["turned down"]
