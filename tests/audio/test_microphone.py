import itertools
import subprocess
import sys
import threading
import time

import numpy as np
import pyaudio
import pytest
import soundfile

from robot.audio.frames import RATE, Frame
from robot.audio.microphone import Microphone, MicrophoneBack, MicrophoneLost, list_microphones
from robot.errors import UserError
from tests.rigs.virtual_microphone import NAME

pytestmark = pytest.mark.timeout(90)


@pytest.fixture
def tone(tmp_path):
    path = tmp_path / "tone.wav"
    soundfile.write(path, 0.5 * np.sin(2 * np.pi * 1000 * np.arange(RATE) / RATE), RATE)
    return path


def first(stream, kind):
    return next(item for item in stream if isinstance(item, kind))


def assert_hears(microphone_rig, stream, tone):
    player = microphone_rig.play(tone, wait=False)
    loud = (item.samples for item in stream if isinstance(item, Frame) and item.samples.std() > 5000)
    spectra = np.abs(np.fft.rfft(list(itertools.islice(loud, 10)))).mean(axis=0)
    player.terminate()
    player.wait()
    assert spectra.argmax() * 50 == 1000


@pytest.mark.parametrize("name", ["default", "cucina"])
def test_hears_the_named_device(microphone_rig, tone, name):
    with Microphone(name) as microphone:
        assert_hears(microphone_rig, iter(microphone), tone)


def test_a_device_that_has_only_44_khz_stereo(microphone_rig, tone, monkeypatch):
    # PulseAudio takes any format, so the refusal is added in front of it.
    def choosy(self, rate, channels, *args, real=pyaudio.PyAudio.open, **kwargs):
        if (rate, channels) != (44_100, 2):
            raise OSError(pyaudio.paInvalidSampleRate, "Invalid sample rate")
        return real(self, rate, channels, *args, **kwargs)

    monkeypatch.setattr(pyaudio.PyAudio, "open", choosy)
    with Microphone("default") as microphone:
        assert_hears(microphone_rig, iter(microphone), tone)


def test_a_wrong_name_lists_those_present(microphone_rig):
    assert sorted(list_microphones()) == [NAME, "default"]
    with pytest.raises(UserError, match=f"No microphone matches 'Jabra'.*'{NAME}'"), Microphone("Jabra"):
        pass


def test_with_no_device_our_line_is_all_that_is_printed(microphone_rig):
    microphone_rig.kill()
    program = (
        "import sys; from robot.audio.microphone import Microphone, UserError\n"
        "try: Microphone('default').__enter__()\n"
        "except UserError as error: sys.exit(str(error))"
    )
    result = subprocess.run(
        [sys.executable, "-c", program], env=microphone_rig.env, capture_output=True, check=False
    )
    assert result.stderr.startswith(b"No microphone found") and result.stderr.count(b"\n") == 1


def test_without_pyaudio_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyaudio", None)
    with pytest.raises(UserError, match="`mic` extra"), Microphone("default"):
        pass


def test_a_slow_reader_loses_the_oldest_audio_and_is_told(microphone_rig):
    with Microphone("default", buffer_seconds=0.2) as microphone:
        stream = iter(microphone)
        before = first(stream, Frame)
        while microphone.now_s() < before.time_s + 1.5:
            time.sleep(0.05)
        after = first(stream, Frame)
    assert after.gap
    assert after.time_s > before.time_s + 0.2


@pytest.mark.parametrize(("fault", "cure"), [("kill", "restart"), ("freeze", "thaw"), ("freeze", "restart")])
def test_an_outage_is_reported_and_mended(microphone_rig, tone, fault, cure, capfd):
    with Microphone(NAME) as microphone:
        stream = iter(microphone)
        first(stream, Frame)
        getattr(microphone_rig, fault)()
        lost = first(stream, MicrophoneLost)
        getattr(microphone_rig, cure)()
        back, frame = next(stream), first(stream, Frame)
        assert isinstance(back, MicrophoneBack) and frame.gap
        assert lost.time_s - 0.1 < frame.time_s < microphone.now_s()
        assert_hears(microphone_rig, stream, tone)
    assert capfd.readouterr().err == ""


def test_closing_ends_the_stream_even_while_frozen(microphone_rig):
    with Microphone("default") as microphone:
        stream = iter(microphone)
        microphone_rig.freeze()
        first(stream, MicrophoneLost)
        threading.Thread(target=microphone.close).start()
        assert list(stream) == []


@pytest.mark.parametrize("drift", [-3e-4, 3e-4])
def test_frame_times_follow_the_wall_clock_when_the_card_drifts(monkeypatch, drift):
    microphone, times = Microphone("default"), []
    stream = iter(microphone)
    delays = np.random.default_rng(0).exponential(0.003, 15_000)
    for n, delay in enumerate(delays, 1):
        now = n * 0.02 * (1 + drift)
        with monkeypatch.context() as patch:
            patch.setattr(time, "monotonic", lambda arrival=now + delay: arrival)
            microphone._receive(bytes(640), RATE, 1, overflowed=n == 5)
        frame = next(stream)
        assert bool(frame.lost_seconds) == (n == 5)
        times.append(frame.time_s)
    assert times[-1] + 0.02 == pytest.approx(now, abs=0.01)  # Counting samples would be 0.09 s out.
    assert np.diff(times).min() > 0


@pytest.mark.parametrize("rate", [RATE, 48_000])
@pytest.mark.parametrize(
    ("losses_s", "gaps"),
    [
        ({20: 0.02}, 0),
        ({20: 0.07}, 0),
        ({20: 0.06, 50: 0.06, 80: 0.06}, 0),
        ({20: 0.1}, 1),
        ({20: 0.6}, 1),
        ({20: 0.05, 23: 0.05}, 1),
    ],
)
def test_only_a_loss_that_could_hide_a_syllable_is_a_gap(monkeypatch, rate, losses_s, gaps):
    microphone, now = Microphone("default"), 0.0
    for n in range(150):
        now += 0.02 + losses_s.get(n, 0)
        with monkeypatch.context() as patch:
            patch.setattr(time, "monotonic", lambda arrival=now: arrival)
            microphone._receive(bytes(rate // 25), rate, 1, overflowed=n in losses_s)
    frames = list(itertools.islice(microphone, 140))
    assert sum(frame.gap for frame in frames) == gaps
    assert [frame.lost_seconds for frame in frames if frame.lost_seconds] == pytest.approx(
        [*losses_s.values()]
    )
    assert frames[-1].time_s == pytest.approx(139 * 0.02 + sum(losses_s.values()))
