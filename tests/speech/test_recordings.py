import av
import numpy as np
import pytest
import soundfile
import soxr

from companion.audio.recordings import open_recording
from companion.errors import CompanionError
from tests.running import new_game, run, status
from tests.voices import RATE, clip, silence

TONE = (0.3 * np.sin(np.arange(3 * RATE) / RATE * 2 * np.pi * 440)).astype(np.float32)


def encoded(path, samples, rate, codec):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=rate, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.stack([samples, samples]), format="fltp", layout="stereo")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def assert_is_the_tone(path):
    samples = np.concatenate(list(open_recording(path)))
    assert len(samples) == pytest.approx(len(TONE), abs=RATE // 5)
    assert np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples) == pytest.approx(440, abs=2)
    assert samples[RATE : 2 * RATE].std() == pytest.approx(TONE.std(), rel=0.15)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.flac", "flac"), ("a.mp3", "mp3"), ("a.m4a", "aac"), ("a.ogg", "libopus")]
)
def test_each_format_gives_the_same_sound(tmp_path, name, codec):
    assert_is_the_tone(encoded(tmp_path / name, soxr.resample(TONE, RATE, 48_000), 48_000, codec))


@pytest.mark.parametrize("rate", [8_000, 22_050, 96_000])
@pytest.mark.parametrize("gains", [(1,), (0, 1), (1, -1), (0, 0, 0, 0, 1, 0)])
def test_any_rate_and_sound_on_any_channel(tmp_path, rate, gains):
    soundfile.write(tmp_path / "a.wav", np.outer(soxr.resample(TONE, RATE, rate), gains), rate)
    assert_is_the_tone(tmp_path / "a.wav")


@pytest.mark.parametrize("ending", ["wav", "flac"])
def test_a_cut_file_is_played_as_far_as_it_goes_and_then_named(tmp_path, ending):
    path = tmp_path / f"a.{ending}"
    soundfile.write(path, TONE, RATE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    blocks = open_recording(path)
    assert len(next(blocks))
    with pytest.raises(CompanionError, match="breaks off after 1"):
        list(blocks)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "holds no sound"),
        (b"Dear diary\n" * 99, "not a whole recording"),
        (b"RIFF\x24", "not a whole"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_file_gets_one_line(tmp_path, content, words):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    done = run("play", new_game(tmp_path), "--audio", tmp_path / "a.wav")
    assert done.returncode
    assert words in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.usefixtures("models")
def test_a_quiet_m4a_is_played(tmp_path):
    sound = 0.02 * np.concatenate([silence(0.5), clip("Scribe, Okami creates a land.")])
    game, path = new_game(tmp_path), encoded(tmp_path / "a.m4a", soxr.resample(sound, RATE, 44_100), 44_100, "aac")
    assert run("play", game, "--audio", path).returncode == 0
    assert status(game)["gods"][0]["points"] == 170
