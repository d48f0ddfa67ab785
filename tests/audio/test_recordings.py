from fractions import Fraction

import av
import numpy as np
import pytest
import soundfile
import soxr

from companion.audio.recordings import open_recording
from companion.audio.sound import RATE, Funnel
from companion.errors import CompanionError
from tests.running import new_game, run

TONE = (0.3 * np.sin(np.arange(3 * RATE) / RATE * 2 * np.pi * 440)).astype(np.float32)


def encoded(path, samples, rate, codec, layout="stereo", tags=None):
    with av.open(str(path), "w") as container:
        container.metadata.update(tags or {})
        container.mux(packets(container.add_stream(codec, rate=rate, layout=layout), samples))
    return path


def packets(stream, samples, start=0):
    channels = np.stack([samples] * len(stream.layout.channels))
    frame = av.AudioFrame.from_ndarray(channels, format="fltp", layout=stream.layout.name)
    frame.sample_rate, frame.time_base, frame.pts = stream.rate, Fraction(1, stream.rate), start * stream.rate
    return [*stream.encode(frame), *stream.encode(None)]


def tone(pitch, seconds, rate):
    return (0.3 * np.sin(np.arange(seconds * rate) / rate * 2 * np.pi * pitch)).astype(np.float32)


def pitches(path):
    """Which of three tones sound in the middle of each second."""
    samples = np.concatenate(list(open_recording(path)))
    middles = [samples[start : start + RATE // 4] for start in range(RATE // 2, len(samples) - RATE // 4, RATE)]
    return [{p for p in (400, 600, 800) if abs(np.fft.rfft(middle)[p // 4]) > 0.1 * len(middle)} for middle in middles]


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


@pytest.mark.parametrize(("name", "codec"), [("a.m4a", "aac"), ("a.mkv", "flac"), ("a.ogg", "libopus")])
def test_every_track_is_heard_in_its_time(tmp_path, name, codec):
    with av.open(str(tmp_path / name), "w") as container:
        first, second = (container.add_stream(codec, rate=rate, layout="mono") for rate in (16_000, 48_000))
        container.mux(packets(first, tone(400, 2, 16_000)) + packets(second, tone(600, 4, 48_000)))
    assert pitches(tmp_path / name) == [{400, 600}, {400, 600}, {600}, {600}]


def test_a_track_that_starts_late(tmp_path):
    with av.open(str(tmp_path / "a.mkv"), "w") as container:
        first, second = (container.add_stream("flac", rate=RATE, layout="mono") for _ in range(2))
        container.mux(packets(first, tone(400, 1, RATE)) + packets(second, tone(600, 1, RATE), start=2))
    assert pitches(tmp_path / "a.mkv") == [{400}, set(), {600}]


@pytest.mark.parametrize(("name", "codec"), [("a.mp3", "mp3"), ("a.aac", "aac")])
@pytest.mark.parametrize("forms", [[(48_000, "stereo")] * 3, [(16_000, "mono"), (48_000, "stereo"), (24_000, "mono")]])
@pytest.mark.parametrize("lengths", [(2, 2, 2), (34, 1, 1)])
def test_files_joined_end_to_end_play_to_their_end(tmp_path, name, codec, forms, lengths):
    parts, expected = b"", []
    for pitch, seconds, (rate, layout) in zip((400, 600, 800), lengths, forms, strict=True):
        tags = {"title": "An evening. " * 500}
        parts += encoded(tmp_path / name, tone(pitch, seconds, rate), rate, codec, layout, tags).read_bytes()
        expected += [{pitch}] * seconds
    (tmp_path / name).write_bytes(parts)
    assert pitches(tmp_path / name) == expected


def test_tags_that_are_not_utf_8(tmp_path):
    path = encoded(tmp_path / "a.wav", TONE, RATE, "pcm_s16le", tags={"title": "Cafe"})
    path.write_bytes(path.read_bytes().replace(b"Cafe", "Café".encode("cp1252"), 1))
    assert_is_the_tone(path)


@pytest.mark.parametrize("ending", ["wav", "flac", "mp3"])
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
@pytest.mark.slow
def test_a_bad_file_gets_one_line(tmp_path, content, words):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    done = run("play", new_game(tmp_path), "--audio", tmp_path / "a.wav")
    assert done.returncode
    assert words in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("block", [512, 4000])
@pytest.mark.parametrize("spare", ["offset", "hum", "buzz", "hiss"])
def test_a_spare_channel_does_not_drown_the_live_one(spare, block):
    time, random = np.arange(48_000) / 16_000, np.random.default_rng(0)
    live = 0.05 * np.sin(2 * np.pi * 300 * time) * (time % 1 > 0.5) + random.normal(0, 0.001, len(time))
    mains = np.sin(2 * np.pi * 50 * time)
    noise = {
        "offset": 0 * time - 0.5,
        "hum": mains / 2,
        "buzz": np.sign(mains) / 4,
        "hiss": random.normal(0, 0.2, 48_000),
    }
    both, funnel = np.stack([live, noise[spare]], axis=1).astype(np.float32), Funnel(16_000)
    mixed = np.concatenate([funnel.pour(both[at : at + block]) for at in range(0, len(both), block)])
    assert np.corrcoef(mixed[12_000:], live[12_000:])[0, 1] > 0.99
