"""Captions and transcripts as programs write them."""

import json
import threading

import pytest

from companion.config.settings import Settings
from companion.rules.setup import Seat, Setup
from companion.session.evening import Evening
from companion.session.transcripts import open_transcript, utterances_of
from companion.store.game import SavedGame, create_game, header_for
from companion.store.snapshot import opening
from companion.store.status import status_of
from companion.transcripts.cues import lines_of
from companion.transcripts.utterances import Utterance

SETUP = Setup((Seat("Okami", player="Ana"), Seat("Xochi", player="Ben")))
STATE = opening(header_for(SETUP)).state
BUY, PRICE = "Scribe, Okami creates a monster called Old Gloam.", "Fifteen points."
FIRST, REST = "Scribe, Okami creates a monster called Old", "Gloam."
A, B, C = "00:00:01,000 --> 00:00:03,000", "00:00:03,000 --> 00:00:04,000", "00:00:05,000 --> 00:00:06,000"
VA, VB, VC = (span.replace(",", ".") for span in (A, B, C))
SRT = f"8\n{A}\n{BUY}\n\n9\n{C}\n{PRICE}\n"
FORMS = {
    "plain": f"{BUY}\n\n{PRICE}",
    "SRT": SRT,
    "SRT, double-spaced": SRT.replace("\n", "\n\n"),
    "SRT, no blank lines": SRT.replace("\n\n", "\n"),
    "SRT, with a title": f"Our evening\n\n{SRT}",
    "SRT, autocorrected": SRT.replace("-->", "—>"),
    "SRT, a damaged time": SRT.replace("00:00:05,000", "00::05"),
    "SRT, an empty cue": f"7\n{A}\n\n{SRT}",
    "SRT, styled and wrapped": f"1\n{A} X1:1 X2:2\n{{\\an8}}<i>{FIRST}\n{REST}</i>\n\n2\n{C}\n- {PRICE} [laughs]\n",
    "SRT, a sentence in two cues": f"1\n{A}\n{FIRST}\n\n2\n{B}\n{REST}\n\n3\n{C}\n{PRICE}\n",
    "SRT, lit word by word": f"1\n{A}\n<u>Scribe,</u>{BUY[7:]}\n\n2\n{B}\n{FIRST} <u>{REST}</u>\n\n3\n{C}\n{PRICE}\n",
    "SRT, growing": f"1\n{A}\n{FIRST}\n\n2\n{B}\n{BUY}\n\n3\n{C}\n{PRICE}\n",
    "WebVTT": f"WEBVTT - 5\nKind: captions\n\nSTYLE\n::cue {{}}\n\nNOTE\nScribe, end the turn.\n\nintro\n"
    f"{VA} line:0\n{BUY}\n\nNOTE 12\n\nab-12/7-0\n00:05.000 --> 00:06.000\n<c.loud>Fifteen</c>&nbsp;points.\n",
    "YouTube": f"WEBVTT\n\n{VA}\n \nScribe,<00:00:01.500><c>{BUY[7:]}</c>\n\n00:00:03.000 --> 00:00:03.010\n"
    f"{BUY}\n \n\n00:00:03.010 --> 00:00:06.000\n{BUY}\n{PRICE}\n",
    "SBV": f"0:00:01.000,0:00:03.000\n{BUY}\n\n0:00:05.000,0:00:06.000\n{PRICE}\n",
    "whisper.cpp": f"\n[{VA}]   {FIRST}\n[{VB}]   {REST} [SPEAKER_TURN]\n[{VB}]   [BLANK_AUDIO]\n[{VC}]   {PRICE}\n",
    "whisper.cpp, LRC": f"[00:01.00] {BUY}\n[00:05.00] (dice rattle)\n[00:05.00] {PRICE}\n",
    "whisper.cpp, its log": f"whisper_model_load: n_vocab = 51864\nmain: processing 'a.wav'\n[{VA}]   {BUY}\n"
    f"### Transcription 0 END\n[{VC}]   {PRICE}\nwhisper_print_timings:     load time =   113.81 ms",
    "whisper.cpp, text": f" {BUY}\n [BLANK_AUDIO]\n {PRICE}\n",
    "whisper.cpp, JSON": json.dumps(
        {"transcription": [{"offsets": {"from": 0, "to": 9}, "text": f" {text}"} for text in (FIRST, REST, PRICE)]}
    ),
    "faster-whisper": f"[1.00s -> 3.00s]  {BUY}\n[5.00s -> 6.00s]  {PRICE}",
    "YouTube, copied": f"0:01\n{FIRST}\n0:03\n{REST}\n0:05\n{PRICE}",
    "described sounds": f"(door creaks, laughter) {BUY} [Music]\n(Laughs)\n*coughs* Fifteen (clears throat) points.",
    "SRT, described sounds": f"1\n{A}\n{BUY} (dog barks) (wind howling)\n\n2\n{C}\n[Applause] {PRICE}\n",
    "whisper.cpp, CSV": f'start,end,text\n1000,3000," {BUY}"\n5000,6000," {PRICE}"\n',
}
NAMED = {
    "plain": f"Ana: {BUY}\nBen: {PRICE}",
    "Zoom": f"WEBVTT\n\n1\n{VA}\nAna Silva (she/her): {BUY}\n\n2\n{VC}\nBen's iPad: {PRICE}\n",
    "Zoom, in two cues": f"WEBVTT\n\n1\n{VA}\nAna: {FIRST}\n\n2\n{VB}\nAna: {REST}\n\n3\n{VC}\nBen: {PRICE}\n",
    "Zoom, saved": f"[Ana Silva] 19:02:01\n{BUY}\n\n[Ben] 19:02:05\n{PRICE}\n",
    "Zoom, older": f"19:02:01 Ana: {BUY}\n19:02:05 Ben: {PRICE}\n",
    "Zoom, its chat": f"19:02:01 From Ana to Everyone:\n\t{BUY}\n19:02:05 From Ben to Everyone:\n\t{PRICE}\n",
    "Otter": f"Ana Silva  0:01\n{BUY}\n\nBen  0:05\n{PRICE}\n",
    "Otter, a footer": f"Ana Silva 0:01\n{BUY}\n\nTranscribed by https://otter.ai\n\nBen 0:05\n{PRICE}",
    "Meet": f"Mar 4, 2026\n00:00:00\n\nAna Silva: {BUY}\n\n00:05:00\nBen: {PRICE}\n"
    "Transcription ended after 00:05:12\n\nThis editable transcript was computer generated and might contain errors.",
    "Meet, copied": f"Ana Silva\n{BUY}\nBen\n{PRICE}",
    "Teams": f"March 4, 2026, 7:02PM\n\nAna Silva started transcription\n\n"
    f"Silva, Ana   0:01\n{BUY}\n\nBen   0:05\n{PRICE}\n"
    "Ana Silva stopped transcription",
    "Teams, older": f"0:0:1.0 --> 0:0:3.0\nAna Silva\n{BUY}\n0:0:5.0 --> 0:0:6.0\nBen\n{PRICE}",
    "the time below the name": f"Ana Silva\n00:01\n{BUY}\n\nBen\n00:05\n{PRICE}",
    "the time after the name": f"Ana Silva (00:01): {BUY}\nBen [00:05]: {PRICE}",
    "the time before the name": f"0:01 Ana: {BUY}\n0:05 Ben: {PRICE}",
    "in brackets": f"[Ana]: {BUY}\n[Ben] {PRICE}",
    "in bold": f"**Ana Silva:** {BUY}\n**Ben**: {PRICE}",
    "in bold, above": f"**Ana Silva**\n{BUY}\n\nBen:\n{PRICE}",
    "in bold, with a time": f"**Ana Silva** 0:01\n{BUY}\n\n**Ben** 0:05\n{PRICE}",
    "a listener's mhm": f"Ana: {FIRST}\nBen: Mm-hmm.\nAna: {REST}\nCy: Oh, wow.\nBen: {PRICE}",
    "a listener's yeah": f"WEBVTT\n\n{VA}\nAna: {FIRST}\n\n{VB}\nBen: Yeah.\n\n"
    f"{VC}\nAna: {REST}\n\n{VC}\nBen: {PRICE}\n",
    "whisperX, JSON": json.dumps(
        {"segments": [{"start": 1, "end": 2, "text": BUY, "speaker": "Ana"}, {"text": PRICE, "speaker": "Ben"}]}
    ),
    "voices": f"WEBVTT\n\n{VA}\n<v.loud Silva, Ana>{FIRST}\n{REST}</v>\n<v Xochi>{PRICE}</v>\n",
}


def read(text):
    return list(utterances_of([lines_of(text)], lambda: STATE))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_its_words_and_no_others(form):
    assert [(line.words, line.speaker) for line in read(FORMS[form])] == [(BUY, ""), (PRICE, "")]


@pytest.mark.parametrize("form", NAMED)
def test_a_named_speaker_is_known_by_its_god(form):
    assert [(line.words, line.speaker) for line in read(NAMED[form])] == [(BUY, "Okami"), (PRICE, "Xochi")]


def test_a_stranger_is_a_speaker_too():
    lines = read(cues((1, 2, f"sam jones: Okay, {BUY}"), (3, 4, f"Dr. Jo van der Berg: {PRICE}")))
    assert [line[:2] for line in lines] == [(f"Okay, {BUY}", "sam jones"), (PRICE, "Dr. Jo van der Berg")]


@pytest.mark.parametrize("form", ["[SPEAKER_0{}]: {}", "[SPEAKER_0{}] {}", "Speaker {}: {}", "Speaker {}\n{}"])
def test_a_numbered_speaker_is_a_speaker(form):
    first, second = read(f"{form.format(1, BUY)}\n{form.format(2, PRICE)}")
    assert (first.words, second.words) == (BUY, PRICE)
    assert "" != first.speaker != second.speaker


@pytest.mark.parametrize("form", ["Meet", "Otter", "Teams", "in bold, above", "Zoom, saved"])
def test_a_pipe_gives_what_a_file_gives(form):
    piped = utterances_of(([line] for line in NAMED[form].split("\n")), lambda: STATE)
    assert [each[:2] for each in piped] == [(BUY, "Okami"), (PRICE, "Xochi")]


def test_an_answer_is_not_taken_for_a_listeners_murmur():
    assert [each.words for each in read(f"Ana: {BUY}\nBen: Yes.\nAna: Mhm.")] == [BUY, "Yes."]


def test_captions_on_a_pipe_come_cue_by_cue():
    parts = iter([line] for line in NAMED["Zoom"].split("\n"))
    assert next(utterances_of(parts, lambda: STATE)) == Utterance(BUY, "Okami", (1, 3))
    assert next(parts) == ["2"]


def test_a_number_that_was_said_is_kept():
    for text in (f"1\n{A}\n15\n\n2\n{C}\n7\n", f"WEBVTT\n\n{VA}\n15\n\n{VC}\n7", "15\n7"):
        assert [line.words for line in read(text)] == ["15", "7"]


def test_a_lost_full_stop_joins_no_reply_to_a_name():
    assert [line.words for line in read(f"Ana 0:01\n{BUY[:-1]}\n\nAna 0:03\n{PRICE}")] == [BUY[:-1], PRICE]
    assert [line.words for line in read(cues((1, 2, BUY[:-1]), (3, 4, PRICE)))] == [BUY[:-1], PRICE]


def test_what_is_said_twice_counts_twice():
    assert len(read(f"1\n{A}\nScribe, end the turn.\n\n2\n{B}\nScribe, end the turn.\n")) == 2


def test_a_cue_that_begins_within_a_sentence_begins_no_command():
    text = f"1\n{A}\nYesterday I told the\n\n2\n{B}\nScribe, end the turn.\n"
    assert [line.words for line in read(text)] == ["Yesterday I told the Scribe, end the turn."]


@pytest.mark.parametrize(
    "line",
    [
        "Xochi: who is there?",
        "Example: Scribe, end the turn.",
        "Scribe: Okami rests.",
        "7:30, 8:00",
        "5 --> 6",
        "John 3:16",
        "We meet at 7:30",
        "She slept (or so they say) and woke [again].",
        "Okami",
    ],
)
def test_a_plain_line_stays_as_it_is(line):
    assert read(line) == [Utterance(line)]


def test_time_never_runs_back():
    spans = [line.span for line in read("23:59:58 Ana: Hello there, everyone, good evening.\n00:00:01 Ben: Hello.")]
    assert spans[1][0] == spans[0][1]


def cues(*timed):
    """WebVTT from (start, end, words), in seconds."""
    return "WEBVTT\n" + "".join(f"\n00:{a:02}.000 --> 00:{b:02}.000\n{words}\n" for a, b, words in timed)


@pytest.fixture
def play(tmp_path):
    def play(text):
        """The status, and all that was said."""
        create_game(tmp_path / "game", SETUP)
        (tmp_path / "evening.txt").write_text(text, "utf-8")
        with SavedGame(tmp_path / "game") as game:
            evening = Evening(game, Settings())
            (loop := threading.Thread(target=evening.run, daemon=True)).start()
            open_transcript(evening, tmp_path / "evening.txt")()
            evening.end()
            loop.join()
            evening.close()
        return status_of(game.snapshot), " ".join(reply.text for reply in evening.table.moment().replies)

    return play


@pytest.mark.parametrize(("answered_at", "costs"), [(30, [15]), (40, [])])
def test_a_question_lapses_by_the_files_time(play, answered_at, costs):
    now, _ = play(cues((1, 20, BUY), (answered_at, answered_at + 1, PRICE)))
    assert [thing["cost"] for thing in now["things"]] == costs


def test_a_myth_pauses_in_a_long_silence_and_not_in_a_long_cue(play):
    myth = [(1, 2, "Scribe, Okami tells a myth."), (3, 28, "I wove the hills."), (29, 30, "I slept.")]
    now, said = play(cues(*myth, (55, 56, "My zebra is ill.")))
    assert (now["myths"][0]["text"], "Paused" in said) == ("I wove the hills. I slept.", True)


def test_a_line_that_marks_the_minutes_is_no_silence(play):
    now, _ = play("00:00:00\n\nAna: Scribe, I tell a myth.\nAna: I wove.\n\n00:05:00\n\nAna: I slept.\n")
    assert now["myths"][0]["text"] == "I wove. I slept."


def test_a_lone_wake_word_waits_for_its_own_speaker(play):
    now, _ = play(cues((1, 2, "Ana: Scribe."), (3, 4, "Ben: End the turn."), (5, 6, "Ana: Okami creates a plant.")))
    assert (now["turn"], len(now["things"])) == (1, 1)


@pytest.mark.parametrize(
    ("text", "says_so"), [("", True), (cues((1, 2, "Who wants tea?")), True), ("Scribe, help.", False)]
)
def test_a_file_with_nothing_for_the_companion_says_so(play, text, says_so):
    assert ("was for the companion" in play(text)[1]) == says_so
