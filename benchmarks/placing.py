"""Speech as a microphone would hear it from one metre, in a recorded room and recorded noise."""

import numpy as np
from numpy.typing import NDArray
from scipy.signal import fftconvolve

Sound = NDArray[np.float32]
SPEECH_RMS = 0.04


def at_one_metre(speech: Sound, room: Sound) -> Sound:
    """With the room's echo no stronger than the direct sound, and at a fixed level."""
    direct, echo = np.split(room, [int(np.abs(room).argmax()) + 40])
    echo = echo * min(1.0, float(np.linalg.norm(direct) / np.linalg.norm(echo)))
    wet = fftconvolve(speech, np.concatenate([direct, echo]))
    return np.asarray(wet * SPEECH_RMS / wet[: len(speech)].std(), np.float32)


def bed(noise: Sound, length: int, snr_db: float) -> Sound:
    return np.resize(noise * np.float32(SPEECH_RMS * 10 ** (-snr_db / 20) / noise.std()), length)
