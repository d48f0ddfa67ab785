"""Two synthetic voices, learnt and told apart by the real command."""

import pytest

from tests.running import new_game, output, run, status
from tests.voices import clip, save, silence

INTRODUCTION = (
    "I am the god of rain and of rivers, and all that swims in them. My shadow is the long drought of summer."
)


@pytest.mark.usefixtures("models")
def test_learnt_voices_say_i_and_keep_a_myth_to_its_teller(tmp_path):
    game = new_game(tmp_path)
    for who, voice in (("Okami", "john"), ("ana", "ljspeech")):
        assert "Learnt" in output("voice", game, who, "--audio", save(tmp_path / "i.wav", clip(INTRODUCTION, voice)))
    said = [
        ("Scribe, I create a plant.", "ljspeech", 1.5), ("Scribe, I tell a myth.", "john", 1.5),
        ("In the beginning there was only water.", "john", 0.3), ("Could you pass me the biscuits?", "ljspeech", 0.3),
        ("Then the mountains rose out of the sea.", "john", 1.5), ("Scribe, done.", "john", 0),
    ]  # fmt: skip
    parts = (part for line, voice, pause in said for part in (clip(line, voice), silence(pause)))
    output("play", game, "--audio", save(tmp_path / "evening.wav", *parts))
    [plant], [myth] = status(game)["things"], status(game)["myths"]
    assert (plant["maker"], myth["god"]) == ("Vael", "Okami")
    assert [word in myth["text"] for word in ("water", "biscuits", "mountains")] == [True, False, True]

    number = (game / "voices.json").read_text("utf-8").split(",")[5]
    output("export", game, "--format", "json", "--out", tmp_path / "world.json")
    holders = [path.name for path in tmp_path.rglob("*.json*") if number.encode() in path.read_bytes()]
    assert holders == ["voices.json"]
    output("voice", game, "Vael", "--forget")
    assert output("voice", game).splitlines()[::2] == ["Okami: learnt", "Vael: not learnt"]


@pytest.mark.usefixtures("models")
@pytest.mark.parametrize(("who", "cause"), [("Odin", "Nobody at this table"), ("GM", "No speech")])
def test_a_stranger_or_silence_gets_one_line_and_no_file(tmp_path, who, cause):
    game = new_game(tmp_path)
    done = run("voice", game, who, "--audio", save(tmp_path / "quiet.wav", silence(2)))
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (1, 1, True)
    assert not (game / "voices.json").exists()
