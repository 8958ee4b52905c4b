import numpy as np
import pytest
import soundfile

from robot.audio.files import read_clips
from robot.audio.frames import RATE
from robot.errors import UserError
from robot.training.speech.acoustics import Recorded, in_kitchen, kitchen_noise


def test_a_recorded_noise_of_any_length_is_mixed_in_with_simulated_ones(tmp_path):
    soundfile.write(tmp_path / "hum.WAV", 0.1 * np.sin(2 * np.pi * 3000 * np.arange(4410) / 44100), 44100)
    recorded, rng = Recorded(read_clips(tmp_path)), np.random.default_rng(0)
    powers = [np.abs(np.fft.rfft(kitchen_noise(RATE, rng, recorded))) ** 2 for _ in range(40)]
    assert 15 < sum(power[2300:3900].sum() > 0.95 * power.sum() for power in powers) < 35


def test_speech_keeps_its_length_in_any_recorded_room():
    rng = np.random.default_rng(0)
    rooms = [np.eye(1, 320, dtype=np.float32)[0], rng.standard_normal(RATE, np.float32)]
    for length in rng.integers(1000, 40_000, 30):
        heard = in_kitchen(rng.standard_normal(length, np.float32), rng, Recorded(rooms, rooms))
        assert len(heard) == length and np.isfinite(heard).all()


def test_a_folder_with_no_recording_is_refused(tmp_path):
    with pytest.raises(UserError, match="not a folder of WAV, FLAC"):
        read_clips(tmp_path / "absent")
