"""What training, building and decoding must agree on."""

import numpy as np
from numpy.typing import NDArray

from robot.asr.mel import WINDOW_SAMPLES, mel_power

BANDS = 128
DEPTH = 24
WIDTH = 1024
HEAD_WIDTH = 128
DECODER_WIDTH = 640
BLANK = 8192  # also the piece that starts a text
DURATIONS = 5  # a piece or a blank lasts from 0 to 4 frames; their scores follow the blank's
FRAME_SAMPLES = 1280
MAX_FRAMES = 400  # 32 s
BRIEF_FRAMES = 28  # up to 2.2 s with its margins, an utterance gets the adapter's second update
_FFT_SIZE = 512
_PRE_EMPHASIS = np.float32(0.97)


def spectrogram(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    """Frames by bands, each band standardised over the utterance."""
    emphasised = np.concatenate([samples[:1], samples[1:] - _PRE_EMPHASIS * samples[:-1]])
    power = mel_power(np.pad(emphasised, WINDOW_SAMPLES // 2), np.hanning(WINDOW_SAMPLES), _FFT_SIZE, BANDS)
    logs = np.log(power + np.float32(2**-24))
    return np.asarray((logs - logs.mean(0)) / (logs.std(0, ddof=1) + np.float32(1e-5)))


def relative_positions(frame_count: int) -> NDArray[np.float32]:
    """A row of sines and cosines for each distance, from `frame_count - 1` down to its negative."""
    angles = np.arange(frame_count - 1, -frame_count, -1)[:, None] * 10_000 ** -(
        np.arange(0, WIDTH, 2) / WIDTH
    )
    return np.stack([np.sin(angles), np.cos(angles)], -1).reshape(-1, WIDTH).astype(np.float32)
