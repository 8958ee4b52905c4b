import subprocess
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import fftconvolve, lfilter

from robot.audio.files import read_clip
from robot.audio.frames import RATE, Converter
from robot.audio.segmenter import Audio, End, Lull, Pause, Quiet, Segmenter
from robot.config import load_config

CONFIG = load_config(None).segmenter
LEVEL = 0.04


@pytest.fixture(scope="module")
def say(tmp_path_factory):
    path = tmp_path_factory.mktemp("speech") / "speech.wav"

    def say(text, voice="it"):
        subprocess.run(["espeak-ng", "-v", voice, "-s", "150", "-w", path, text], check=True)
        speech = read_clip(path)
        loud = np.flatnonzero(np.abs(speech) > 0.02 * np.abs(speech).max())
        speech = speech[loud[0] : loud[-1]]
        return speech * LEVEL / speech.std()

    return say


def silence(seconds):
    return np.zeros(round(seconds * RATE))


def hood(t, rng):
    return lfilter([1], [1, -0.97], rng.normal(size=len(t))) + 2 * np.sin(2 * np.pi * 100 * t)


def tap(t, rng):
    return rng.normal(size=len(t)) * (1 + 0.3 * np.sin(2 * np.pi * 3 * t))


def blender(t, rng):
    return sum(np.sin(2 * np.pi * 190 * k * t + k * k) for k in range(1, 20)) + 3 * rng.normal(size=len(t))


def dishes(t, rng):
    sound, ring = 0.01 * rng.normal(size=len(t)), t[: RATE // 4]
    for start in rng.integers(len(t) - len(ring), size=3 * len(t) // RATE):
        partials = sum(np.sin(2 * np.pi * hertz * ring) for hertz in rng.uniform(700, 6000, 4))
        knock = 2 * rng.normal(size=len(ring)) * np.exp(-200 * ring)
        sound[start : start + len(ring)] += rng.uniform(0.2, 1) * (partials * np.exp(-25 * ring) + knock)
    return sound


NOISES = [hood, tap, blender, dishes]


def in_kitchen(speech, noise, snr_db=15):
    rng = np.random.default_rng(0)
    echo = rng.normal(size=RATE // 2) * 10 ** (-3 * np.arange(RATE // 2) / (0.45 * RATE))
    wet = (speech + fftconvolve(speech, echo / np.linalg.norm(echo))[: len(speech)]) / np.sqrt(2)
    background = noise(np.arange(len(speech)) / RATE, rng)
    return wet + background * LEVEL * 10 ** (-snr_db / 20) / background.std()


def frames_of(*sounds):
    return Converter(RATE).push(np.concatenate(sounds).astype(np.float32)[:, None], last=True)


def run(frames, config=CONFIG, kinds=Audio | Pause | End):
    """Each event of those kinds, with the time at which it came."""
    segmenter = Segmenter(config)
    events = [(frame.time_s + 0.02, event) for frame in frames for event in segmenter.push(frame)]
    events += [(np.inf, event) for event in segmenter.flush()]
    return [(time_s, event) for time_s, event in events if isinstance(event, kinds)]


def utterances(frames, config=CONFIG):
    return [event.utterance for _, event in run(frames, config) if isinstance(event, End)]


def assert_covers(utterance, start_s, speech):
    assert utterance.first_sample_s <= start_s
    assert utterance.first_sample_s + len(utterance.samples) / RATE >= start_s + len(speech) / RATE


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("snr_db", "gain"), [(15, 1), (15, 0.1), (15, 10), (5, 1)])
def test_utterances_are_found_whole_and_closed_in_noise(say, noise, snr_db, gain):
    spoken = [say("sbuccia sei patate e mettile nella pentola"), say("fermo", "it+f3")]
    track = np.concatenate([silence(3), spoken[0], silence(3), spoken[1], silence(3)])
    events = run(frames_of(gain * in_kitchen(track, noise, snr_db)))
    # A motor that runs from the first sample passes for a voice for half a second.
    ends = [(time_s, event.utterance) for time_s, event in events if isinstance(event, End) and time_s > 3]
    assert len(ends) == 2
    for (time_s, utterance), speech, start_s in zip(
        ends, spoken, [3, 6 + len(spoken[0]) / RATE], strict=True
    ):
        assert_covers(utterance, start_s, speech)
        assert time_s < start_s + len(speech) / RATE + 0.9
        assert not utterance.gap and not utterance.capped


@pytest.mark.parametrize("noise", NOISES)
def test_noise_alone_is_no_utterance(noise):
    assert [u.start_s for u in utterances(frames_of(in_kitchen(silence(30), noise))) if u.end_s > 1] == []


def test_a_blender_that_starts_is_soon_background():
    found = utterances(frames_of(in_kitchen(silence(3), tap, 40), in_kitchen(silence(15), blender, 5)))
    assert len(found) <= 1 and all(utterance.end_s < 4 for utterance in found)


@pytest.mark.parametrize("word", ["fermo", "sì", "no", "stop", "alt"])
def test_a_word_that_fills_the_whole_input(say, word):
    speech = say(word)
    (utterance,) = utterances(frames_of(speech))
    assert_covers(utterance, 0, speech)


@pytest.mark.parametrize("offset", [0, 0.3])
def test_digital_silence(offset):
    segmenter = Segmenter(CONFIG)
    assert not any(segmenter.push(frame) for frame in frames_of(silence(6) + offset))
    assert segmenter.level_dbfs == -100 and segmenter.flush() == []


def test_the_level_is_in_dbfs():
    segmenter = Segmenter(CONFIG)
    segmenter.push(frames_of(0.1 * np.sin(np.arange(320) * np.pi / 8))[0])
    assert segmenter.level_dbfs == pytest.approx(-23.0, abs=0.1)


@pytest.mark.parametrize(("seconds", "end_silence", "count"), [(0.4, 0.48, 1), (0.9, 0.48, 2), (0.9, 1.2, 1)])
def test_a_hesitation_splits_only_past_the_end_silence(say, seconds, end_silence, count):
    track = np.concatenate(
        [silence(2), say("metti il sale"), silence(seconds), say("nella pentola"), silence(2)]
    )
    config = CONFIG.model_copy(update={"end_silence_seconds": end_silence})
    assert len(utterances(frames_of(in_kitchen(track, hood)), config)) == count


def test_a_hiss_as_the_silence_runs_out_may_be_the_next_word(say):
    hiss = 0.01 * np.diff(np.random.default_rng(0).normal(size=RATE // 6))
    start = [say("metti"), silence(0.42), hiss]
    assert len(utterances(frames_of(*start, say("ale"), silence(1)))) == 1
    *_, (end_s, end) = run(frames_of(*start, silence(1)))
    assert not end.spoke_after_pause and end_s - end.utterance.end_s < 0.7


def test_a_growing_silence_gives_a_pause_a_lull_an_end_and_a_quiet(say):
    timed = run(frames_of(say("nella"), silence(3)), kinds=Pause | Lull | End | Quiet)
    (pause_s, pause), (lull_s, lull), (end_s, end), (quiet_s, quiet) = timed
    assert list(map(type, (pause, lull, end, quiet))) == [Pause, Lull, End, Quiet]
    after_s = np.array([pause_s, lull_s, end_s, quiet_s]) - end.utterance.end_s
    assert after_s == pytest.approx([0.16, 0.24, 0.48, 1.68], abs=0.021)
    assert lull.settled_s == pytest.approx(end_s)


def test_there_is_no_quiet_between_words_that_are_under_the_wait_apart(say):
    frames = frames_of(say("nella"), silence(1), say("mano"), silence(2), say("no"), silence(2))
    kinds = [type(event) for _, event in run(frames, kinds=End | Quiet)]
    assert kinds == [End, End, Quiet, End, Quiet]


def test_the_pause_comes_early_and_has_the_final_samples(say):
    speech = say("mescola")
    *_, (pause_s, pause), (end_s, end) = run(frames_of(silence(1), speech, silence(1)))
    assert isinstance(pause, Pause) and not end.spoke_after_pause
    assert np.array_equal(pause.utterance.samples, end.utterance.samples)
    spoken_until_s = 1 + len(speech) / RATE
    assert (end.utterance.start_s, end.utterance.end_s) == pytest.approx((1, spoken_until_s), abs=0.08)
    assert (pause_s - end.utterance.end_s, end_s - end.utterance.end_s) == pytest.approx((0.16, 0.48))


def test_every_piece_of_an_endless_sentence_is_flagged(say):
    frames = frames_of(say("gira ancora la crema " * 5), silence(2), say("fermo"), silence(1))
    *pieces, stop = utterances(frames, CONFIG.model_copy(update={"max_seconds": 3}))
    assert len(pieces) >= 2 and all(piece.capped and len(piece.samples) <= 3 * RATE for piece in pieces)
    assert not stop.capped


@pytest.mark.parametrize(
    ("gap_s", "flagged"), [(0.5, False), (1.9, True), (2.2, True), (2.8, True), (4, False)]
)
def test_a_gap_in_or_next_to_the_speech_is_flagged(say, gap_s, flagged):
    frames = frames_of(silence(2), say("fermo"), silence(2))
    frames[round(gap_s * 50)] = replace(frames[round(gap_s * 50)], gap=True)
    assert [utterance.gap for utterance in utterances(frames)] == [flagged]


def test_input_that_breaks_off_is_flagged(say):
    segmenter = Segmenter(CONFIG)
    for frame in frames_of(say("accendi il forno")[: RATE // 2]):
        segmenter.push(frame)
    assert segmenter.in_utterance
    *_, end, _quiet = segmenter.flush(gap=True)
    assert end.utterance.gap and not segmenter.in_utterance


def test_memory_stays_flat():
    segmenter, frames = Segmenter(CONFIG), frames_of(in_kitchen(silence(40), tap))
    tracemalloc.start()
    for frame in frames:
        segmenter.push(frame)
    held_bytes = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held_bytes < 100_000


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(st.lists(st.tuples(st.floats(0.3, 2.5), st.floats(0, 0.9)), min_size=1, max_size=4), st.floats(0, 2))
def test_events_agree_with_each_other(say, turns, pre_roll):
    speech = say("aggiungi la farina e gira bene la crema")
    parts = [part for talk, rest in turns for part in (speech[: int(talk * RATE)], silence(rest))]
    frames = frames_of(*parts)
    source = np.concatenate([frame.samples for frame in frames])
    pieces, pause, covered = [], None, 0
    for _, event in run(frames, CONFIG.model_copy(update={"max_seconds": 3, "pre_roll_seconds": pre_roll})):
        if isinstance(event, Audio):
            pieces.append(event.samples)
            continue
        samples, first = event.utterance.samples, round(event.utterance.first_sample_s * RATE)
        assert np.array_equal(samples, np.concatenate(pieces))
        assert np.array_equal(samples, source[first : first + len(samples)]) and first >= covered
        if isinstance(event, End):
            assert event.spoke_after_pause or np.array_equal(samples, pause.utterance.samples)
            pieces, covered = [], first + len(samples)
        pause = event if isinstance(event, Pause) else None
    assert covered and not pieces
