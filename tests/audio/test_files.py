import subprocess
import time
import tracemalloc

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from robot.audio import files
from robot.audio.files import read_clip, read_clips, read_frames
from robot.audio.frames import FRAME_SAMPLES, RATE, Converter, to_float32
from robot.errors import UserError
from robot.voice.synthesis import espeak


def tone(rate, hertz=440):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(rate) / rate)


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype"),
    [
        ("a.wav", 16_000, 1, "PCM_16"),
        ("a.wav", 8_000, 1, "PCM_U8"),
        ("a.wav", 8_000, 1, "ULAW"),
        ("a.wav", 22_050, 1, "DOUBLE"),
        ("più sale.WAV", 44_100, 2, "FLOAT"),
        ("a.wav", 96_000, 6, "PCM_32"),
        ("a.flac", 48_000, 2, "PCM_24"),
    ],
)
def test_every_format_gives_the_same_sound(tmp_path, name, rate, channels, subtype):
    soundfile.write(tmp_path / name, np.tile(tone(rate)[:, None], channels), rate, subtype)
    clip = read_clip(tmp_path / name)
    assert clip.dtype == np.float32 and len(clip) == RATE
    assert np.abs(clip - tone(RATE))[200:-200].max() < 0.02


def test_16_khz_is_passed_on_bit_for_bit(tmp_path):
    samples = np.arange(-32_768, 32_768).astype(np.int16)
    soundfile.write(tmp_path / "a.wav", samples, RATE)
    frames = list(read_frames(tmp_path / "a.wav"))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(205) * 0.02)
    assert np.array_equal(np.concatenate([frame.samples for frame in frames]), np.pad(samples, (0, 64)))


def test_sound_above_8_khz_is_not_folded_into_speech(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(48_000, hertz=15_000), 48_000)
    assert np.abs(read_clip(tmp_path / "a.wav"))[200:-200].max() < 0.001


def test_wild_floats_are_clipped(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.array([np.nan, np.inf, -9.0, 1.0]), RATE, "FLOAT")
    assert list(next(read_frames(tmp_path / "a.wav")).samples[:4]) == [0, 32_767, -32_768, 32_767]


def test_a_wav_written_to_a_pipe_has_no_length_but_is_whole(tmp_path):
    (tmp_path / "a.wav").write_bytes(subprocess.check_output(["espeak-ng", "-v", "it", "--stdout", "fermo"]))
    assert len(read_clip(tmp_path / "a.wav")) > 0.3 * RATE


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(st.sampled_from([8_000, 16_000, 44_100]), st.lists(st.integers(0, 8_000), max_size=6))
def test_frames_do_not_depend_on_how_the_input_is_cut(rate, cuts):
    sound = tone(rate).astype(np.float32)[:, None]
    converter = Converter(rate)
    frames = [frame for block in np.split(sound, sorted(cuts)) for frame in converter.push(block)]
    frames += converter.push(sound[:0], last=True)
    assert {len(frame.samples) for frame in frames} == {FRAME_SAMPLES}
    whole = Converter(rate).push(sound, last=True)
    assert np.array_equal([frame.samples for frame in frames], [frame.samples for frame in whole])


@pytest.mark.parametrize(
    ("name", "make", "expected"),
    [
        ("a.wav", lambda path: None, "No such file"),
        ("a.wav", lambda path: path.mkdir(), "Is a directory"),
        ("a.wav", lambda path: path.touch(), "is empty"),
        ("a.wav", lambda path: soundfile.write(path, np.zeros(0), RATE), "holds no audio"),
        ("a.wav", lambda path: path.write_text("trita la cipolla\n" * 99), "not a WAV, FLAC"),
        ("a.raw", lambda path: path.write_bytes(bytes(999)), "not a WAV, FLAC"),
        ("a.wav", lambda path: soundfile.write(path, np.zeros(9), 1), "sample rate of 1 Hz"),
    ],
)
def test_a_bad_file_gets_one_line(tmp_path, name, make, expected):
    make(tmp_path / name)
    with pytest.raises(UserError, match=expected) as error:
        read_frames(tmp_path / name)
    assert name in str(error.value) and "\n" not in str(error.value)


@pytest.mark.parametrize("name", ["a.wav", "a.flac"])
@pytest.mark.parametrize("kept", [0.001, 0.5, 0.99])
def test_a_truncated_file_is_refused_before_any_of_it_is_heard(tmp_path, name, kept):
    path = tmp_path / name
    soundfile.write(path, tone(48_000), RATE)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(UserError, match=r"truncated|damaged"):
        read_frames(path)


def test_a_flac_damaged_in_the_middle(tmp_path):
    path = tmp_path / "a.flac"
    soundfile.write(path, np.tile(tone(RATE), 10), RATE)
    content = path.read_bytes()
    path.write_bytes(content[:9000] + bytes(3000) + content[12_000:])
    with pytest.raises(UserError, match="damaged"):
        read_clip(path)


def test_a_long_file_streams_in_little_memory_but_is_no_clip(tmp_path, monkeypatch):
    soundfile.write(tmp_path / "a.wav", np.zeros(120 * RATE, np.int16), RATE)
    tracemalloc.start()
    count = sum(1 for _ in read_frames(tmp_path / "a.wav"))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 6000 and peak_bytes < 1_000_000
    monkeypatch.setattr(files, "MAX_CLIP_SECONDS", 10)
    with pytest.raises(UserError, match="too long"):
        read_clip(tmp_path / "a.wav")


def test_in_real_time_no_frame_comes_before_it_was_spoken(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(RATE // 4), RATE)
    start = time.monotonic()
    arrivals = [time.monotonic() - start for _ in read_frames(tmp_path / "a.wav", realtime=True)]
    assert len(arrivals) == 13 and all(arrival >= 0.02 * n for n, arrival in enumerate(arrivals, 1))


def speech():
    clip = espeak("Trita la cipolla, e poi aggiungi trecento grammi di latte nella ciotola grande", 175)
    return soxr.resample(clip.samples // 2, clip.rate, RATE)


def encode(path, samples, piped, *options):
    """By ffmpeg, which cannot put the length in the header of what it writes to a pipe."""
    source = ["-f", "s16le", "-ar", str(RATE), "-i", "-"]
    target = ["-f", path.suffix[1:].lower(), "-" if piped else path]
    output = subprocess.check_output(
        ["ffmpeg", "-v", "error", *source, *options, *target], input=samples.tobytes()
    )
    if piped:
        path.write_bytes(output)
    return path


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("name", ["a.flac", "a.MP3", "a.Ogg", "a.opus"])
def test_compressed_recordings_are_read_whole_and_refused_when_cut(tmp_path, name, piped, capfd):
    said = speech()
    path = encode(tmp_path / name, said, piped)
    (tmp_path / f"._{name}").write_text("left by macOS")
    (clip,) = read_clips(tmp_path)
    assert 0 <= len(clip) - len(said) < 0.15 * RATE
    assert np.linalg.norm(clip) == pytest.approx(np.linalg.norm(to_float32(said)), rel=0.1)
    if name == "a.flac":
        assert np.array_equal(clip[: len(said)], to_float32(said))
    if (name, piped) != ("a.MP3", True):  # Which says nowhere where it ends.
        content = path.read_bytes()
        for kept in (0.6, 0.98):
            path.write_bytes(content[: int(len(content) * kept)])
            with pytest.raises(UserError, match="truncated"):
                read_frames(path)
    assert capfd.readouterr().err == ""


def test_a_piped_flac_of_nothing_is_empty(tmp_path):
    with pytest.raises(UserError, match="holds no audio"):
        read_frames(encode(tmp_path / "a.flac", np.zeros(0, np.int16), True))


def test_an_mp3_whose_length_would_be_guessed_too_short_is_not_cut_in_silence(tmp_path):
    bang = np.random.default_rng(0).integers(-9000, 9000, 4000, np.int16)
    samples = np.concatenate([bang, np.zeros(9 * RATE, np.int16), speech()])
    with pytest.raises(UserError, match="does not state its length"):
        read_frames(encode(tmp_path / "a.mp3", samples, True, "-q:a", "4"))


@pytest.mark.parametrize("signs", [(1, -1), (-1, 1), (1, 1, -1, -1), (1, -1, 1)])
def test_an_inverted_channel_gives_the_same_sound(tmp_path, signs):
    said = np.pad(speech(), (RATE, 0))
    soundfile.write(tmp_path / "a.wav", said[:, None] * np.int16(signs), RATE)
    assert np.array_equal(read_clip(tmp_path / "a.wav")[: len(said)], signs[0] * to_float32(said))


@pytest.mark.parametrize("gain", [1, -1, -0.7, 0])
def test_live_channels_with_their_own_noise_and_offset_add_up(gain):
    said = to_float32(np.pad(speech(), (3 * RATE, 0)))
    noise = np.random.default_rng(0).normal(0.05, 0.01, (len(said), 2))
    sound = (said[:, None] * [1, gain] + noise).astype(np.float32)
    converter = Converter(RATE)
    blocks = np.split(sound, range(FRAME_SAMPLES, len(sound), FRAME_SAMPLES))
    heard = to_float32(np.concatenate([frame.samples for block in blocks for frame in converter.push(block)]))
    said = said[: len(heard)]
    assert abs(heard @ said / (said @ said)) == pytest.approx((1 + abs(gain)) / 2, rel=0.02)
