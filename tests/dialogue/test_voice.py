"""The real voice, played through PyAudio into the virtual microphone."""

import threading
import time

import numpy as np
import pytest

from firmware_bridge.testing.waiting import wait_until
from robot.audio import speaker
from robot.audio.frames import FRAME_SECONDS, Converter, Frame, to_float32
from robot.audio.microphone import Microphone
from robot.audio.segmenter import Segmenter
from robot.config import load_config
from robot.errors import UserError
from robot.voice.synthesis import chime, espeak
from robot.voice.voice import Playback, SilentVoice, open_voice
from tests.rigs.loopback import Loopback

CONFIG = load_config()
LONG = "Aggiungo trecento grammi di latte nella ciotola grande, poi mescolo con la frusta. " * 5


@pytest.fixture
def rig_kind():
    return Loopback


@pytest.fixture
def voice(microphone_rig):
    voice = open_voice(CONFIG.voice)
    yield voice
    voice.close()


def spoken(voice, text):
    playback = Playback(text)
    voice.play(playback)
    wait_until(lambda: playback.ended, "the sentence to end", 60)
    return playback


def test_the_sound_falls_within_the_times_that_it_reports(voice):
    with Microphone("default", buffer_seconds=60) as microphone:
        playback = spoken(voice, "Aggiungo il latte.")
        origin = time.monotonic() - microphone.now_s()
        loud_s = []
        for frame in microphone:
            if isinstance(frame, Frame) and frame.samples.std() > 100:
                loud_s.append(origin + frame.time_s)
            if origin + frame.time_s > playback.ended + 1:
                break
    assert len(loud_s) * FRAME_SECONDS > 0.5
    assert playback.started <= loud_s[0] + FRAME_SECONDS
    assert loud_s[-1] <= playback.ended + CONFIG.voice.echo_seconds


def test_hush_breaks_off_or_drops_a_sentence_and_leaves_the_others(voice):
    first, second = Playback(LONG), Playback("Poi taglio.")
    voice.play(first)
    voice.play(second)
    voice.play(announcement := Playback("Il tempo è scaduto."))
    wait_until(lambda: first.started, "the sentence to start")
    voice.hush(second)
    voice.hush(first)
    wait_until(lambda: announcement.started, "the announcement", 60)
    wait_until(lambda: first.ended, "the sentence to end", 60)
    clip = espeak(LONG, CONFIG.voice.words_per_minute)
    assert first.ended - first.started < len(clip.samples) / clip.rate
    assert second.started is None
    assert second.ended


def test_a_lost_speaker_is_reported_and_found_again(microphone_rig, voice, caplog):
    spoken(voice, "Uno.")
    microphone_rig.kill()
    for _ in range(4):
        playback = spoken(voice, "Due.")
    assert playback.started is None
    assert [record.levelname for record in caplog.records] == ["WARNING"]
    microphone_rig.restart()
    assert spoken(voice, "Tre.").started


def test_a_frozen_sound_server_does_not_hang_it(microphone_rig, voice, caplog, monkeypatch):
    spoken(voice, "Uno.")
    monkeypatch.setattr(speaker, "STALL_SECONDS", 0.5)
    microphone_rig.freeze()
    spoken(voice, "Due.")
    assert "does not respond" in caplog.text


def test_a_wrong_name_lists_the_speakers(microphone_rig):
    with pytest.raises(UserError, match=r"set voice\.speaker to one of: .*Cucina_USB"):
        speaker.Speaker("salotto").play(chime("wake").samples, 22_050, threading.Event())


def test_missing_espeak_is_reported_once(voice, caplog, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert [spoken(voice, "Uno.").started for _ in range(2)] == [None, None]
    assert caplog.text.count("needs espeak-ng") == 1
    assert spoken(voice, "--version").started


def test_no_speaker_means_silence():
    assert isinstance(open_voice(CONFIG.voice.model_copy(update={"speaker": "none"})), SilentVoice)


def test_a_piper_voice_that_cannot_load_is_refused_at_the_start(tmp_path):
    model = tmp_path / "voce.onnx"
    settings = CONFIG.voice.model_copy(update={"piper_voice": model})
    with pytest.raises(UserError, match="there is no file"):
        open_voice(settings)
    model.write_bytes(b"x")
    with pytest.raises(UserError, match=r"voce\.onnx\.json"):
        open_voice(settings)


@pytest.mark.parametrize("kind", ["wake", "doze", "timer"])
def test_a_chime_is_not_taken_for_speech(kind):
    clip = chime(kind)
    samples = np.pad(to_float32(clip.samples), clip.rate)
    samples += np.random.default_rng(0).normal(0, 0.002, len(samples)).astype(np.float32)
    segmenter = Segmenter(CONFIG.segmenter)
    frames = Converter(clip.rate).push(samples[:, None], last=True)
    assert [event for frame in frames for event in segmenter.push(frame)] == []
