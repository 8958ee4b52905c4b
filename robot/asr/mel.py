"""Mel spectrograms, at 100 frames a second."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from robot.audio.frames import RATE

HOP_SAMPLES = 160
WINDOW_SAMPLES = 400


@cache
def _filters(bands: int, fft_size: int) -> NDArray[np.float32]:
    """Slaney's scale: linear to 1 kHz, logarithmic above, each filter of equal area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, bands + 2)
    edges_hz = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    bins_hz = np.fft.rfftfreq(fft_size, 1 / RATE)
    triangles = [edges_hz[band : band + 3] for band in range(bands)]
    return np.array([np.interp(bins_hz, t, (0, 2 / (t[2] - t[0]), 0)) for t in triangles], np.float32)


def mel_power(
    padded: NDArray[np.float32], window: NDArray[np.floating], fft_size: int, bands: int
) -> NDArray[np.float32]:
    """Frames by bands. The samples come with half a window of padding at each end."""
    frames = np.lib.stride_tricks.sliding_window_view(padded, WINDOW_SAMPLES)[::HOP_SAMPLES][:-1]
    spectrum = np.fft.rfft(frames * window.astype(np.float32), fft_size)
    # einsum, because a BLAS product would start a thread on every core.
    return np.asarray(np.einsum("tf,bf->tb", spectrum.real**2 + spectrum.imag**2, _filters(bands, fft_size)))
