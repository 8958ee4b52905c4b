"""Capture, playback and the doctor through PortAudio's ALSA back end, on a card that keeps real time."""

import os
import subprocess
import sys
import threading
from contextlib import closing

import numpy as np
import pytest
import soxr

from robot.audio import speaker
from robot.audio.frames import Converter, to_float32
from robot.config import load_config
from robot.doctor import sound
from robot.voice.synthesis import espeak
from tests.rigs.sound_card import NAME, RATE, SoundCard

pytestmark = pytest.mark.timeout(120)
VOICE = load_config().voice


@pytest.fixture(scope="module")
def built_card(tmp_path_factory):
    return SoundCard(tmp_path_factory.mktemp("card"))


@pytest.fixture
def card(built_card, monkeypatch):
    for name, value in built_card.variables.items():
        monkeypatch.setenv(name, value)
    return built_card


@pytest.fixture(scope="module")
def order():
    """Speech from 0.5 s to about 2 s, on both channels."""
    clip = espeak("Aggiungi il latte nella ciotola", 175)
    mono = np.pad(soxr.resample(clip.samples // 2, clip.rate, RATE), (RATE // 2, RATE))
    return np.column_stack([mono, mono])


@pytest.fixture
def busy_cores():
    spin = [sys.executable, "-S", "-c", "while True: pass"]
    spinners = [subprocess.Popen(spin) for _ in os.sched_getaffinity(0)]
    yield
    for spinner in spinners:
        spinner.kill()
        spinner.wait()


@pytest.fixture
def listen(card, tmp_path):
    def listen(device, *stalls):
        result = card.run("-m", "tests.rigs.listening", tmp_path / "heard.npz", device, 2.6, *stalls)
        assert (result.returncode, result.stderr) == (0, "")
        with np.load(tmp_path / "heard.npz") as heard:
            return dict(heard)

    return listen


def test_capture_rides_out_200_ms_without_the_interpreter_on_busy_cores(card, order, listen, busy_cores):
    card.plug_in(order)
    heard = listen(NAME, "0.6:0.2", "1.2:0.2", "1.8:0.2")
    assert list(heard["losses_s"]) == [] and list(heard["gaps"]) == [False]
    said = np.concatenate([frame.samples for frame in Converter(RATE).push(to_float32(order))])
    assert np.abs(heard["samples"] - said[: len(heard["samples"])]).max() <= 1


@pytest.mark.parametrize("device", [NAME, "default"])
def test_the_long_buffer_is_still_handed_over_every_20_ms(card, device):
    card.plug_in()
    program = (
        "from robot.audio.microphone import Microphone; from tests.rigs.sound_card import streams\n"
        f"with Microphone({device!r}): print(streams[-1].io.period_size, streams[-1].io.buffer_size)"
    )
    period, buffer = (int(frames) / RATE for frames in card.run("-c", program).stdout.split())
    assert period == 0.02 and buffer >= 0.48


def test_a_loss_that_could_hide_a_syllable_costs_the_order(card, order, listen):
    card.plug_in(order)
    heard = listen(NAME, "0.9:0.6")
    assert len(heard["losses_s"]) == 1 and heard["losses_s"][0] > 0.55
    assert heard["gaps"][0]


def test_a_shorter_loss_does_not(card, order, listen):
    card.plug_in(order, fault="hiccup")
    tries = (listen(NAME) for _ in range(3))  # A loaded machine may really make the loss a long one.
    assert any(len(heard["losses_s"]) == 1 and list(heard["gaps"]) == [False] for heard in tries)


def test_an_inverted_channel_is_not_averaged_away_by_alsa(card, order, listen):
    card.plug_in(order * np.int16([1, -1]))
    heard = listen("default")
    assert list(heard["gaps"]) == [False]
    assert np.abs(heard["samples"]).max() == pytest.approx(np.abs(order).max(), rel=0.15)


@pytest.mark.parametrize(("stall_seconds", "verdict"), [(0.2, "ok"), (0.7, "FAIL")])
def test_the_doctor_reports_overruns(card, order, stall_seconds, verdict):
    card.plug_in(order)
    program = f"""
from robot.audio.microphone import Microphone
from robot.doctor import sound
from tests.rigs.listening import hold_the_interpreter
def held_up(microphone, frames=Microphone.__iter__):
    for count, frame in enumerate(frames(microphone)):
        hold_the_interpreter({stall_seconds} * (count == 10))
        yield frame
Microphone.__iter__ = held_up
for finding in sound.microphone("sched", 1):
    print(finding.verdict, finding.topic, finding.text)
"""
    report = card.run("-c", program).stdout
    assert f"ok microphone listened to {NAME!r}" in report and f"{verdict} overruns" in report


@pytest.mark.parametrize("device", [NAME, "default"])
def test_a_clip_is_played_to_its_last_sample(card, device):
    card.plug_in()
    clips = [np.arange(1, length, dtype=np.int16) for length in (100, 9_601, 10_500)]
    with closing(speaker.Speaker(device)) as output:
        for clip in clips:
            output.play(clip, RATE, threading.Event())
    left, right = card.played().T
    sent = np.concatenate([soxr.resample(clip, RATE, RATE) for clip in clips])
    assert np.array_equal(left, right)
    assert np.count_nonzero(left > 50) == pytest.approx(np.count_nonzero(sent > 50), abs=5)


def test_the_doctor_says_a_word_and_names_the_speaker(card):
    card.plug_in()
    finding = sound.speaker(VOICE.model_copy(update={"speaker": "sched"}))
    assert finding.verdict == "ok" and repr(NAME) in finding.text
    assert np.count_nonzero(np.abs(card.played()[:, 0]) > 500) > 0.1 * RATE


@pytest.mark.parametrize(("fault", "cause"), [("hdmi", "format"), ("stuck", "does not respond")])
def test_the_doctor_fails_a_speaker_that_is_there_but_cannot_play(card, monkeypatch, fault, cause):
    card.plug_in(fault=fault)
    monkeypatch.setattr(speaker, "STALL_SECONDS", 2)
    finding = sound.speaker(VOICE.model_copy(update={"speaker": "sched"}))
    assert finding.verdict == "FAIL" and repr(NAME) in finding.text and cause in finding.text
    assert "'default'" in finding.fix
