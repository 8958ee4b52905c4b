"""Whisper's log-mel spectrogram: 80 bands, 100 frames a second."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from robot.audio.frames import RATE

BANDS = 80
HOP_SAMPLES = 160
_WINDOW_SAMPLES = 400
_RANGE_DECADES = 8


@cache
def _filters() -> NDArray[np.float32]:
    """Slaney's scale: linear to 1 kHz, logarithmic above, each filter of equal area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, BANDS + 2)
    edges_hz = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    bins_hz = np.fft.rfftfreq(_WINDOW_SAMPLES, 1 / RATE)
    triangles = [edges_hz[band : band + 3] for band in range(BANDS)]
    return np.array([np.interp(bins_hz, t, (0, 2 / (t[2] - t[0]), 0)) for t in triangles], np.float32)


def log_mel(samples: NDArray[np.float32], frame_count: int) -> NDArray[np.float32]:
    """Frames by bands. The samples are filled up with silence, or cut, to `frame_count` frames."""
    length = frame_count * HOP_SAMPLES
    padded = np.pad(
        np.pad(samples[:length], (0, max(0, length - len(samples)))), _WINDOW_SAMPLES // 2, "reflect"
    )
    frames = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW_SAMPLES)[:length:HOP_SAMPLES]
    spectrum = np.fft.rfft(frames * np.hanning(_WINDOW_SAMPLES + 1)[:-1].astype(np.float32))
    # einsum, because a BLAS product would start a thread on every core.
    power = np.einsum("tf,bf->tb", spectrum.real**2 + spectrum.imag**2, _filters())
    decades = np.log10(np.maximum(power, 1e-10))
    scaled: NDArray[np.float32] = (np.maximum(decades, decades.max() - _RANGE_DECADES) + 4) / 4
    return scaled
