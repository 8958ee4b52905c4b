"""The one audio format of the pipeline, and the conversion to it."""

from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray

from robot.audio.channels import Downmix

RATE = 16_000
FRAME_SAMPLES = 320
FRAME_SECONDS = FRAME_SAMPLES / RATE
FULL_SCALE = 32_768


@dataclass(frozen=True, eq=False)
class Frame:
    """20 ms of mono audio, starting `time_s` after the first sample."""

    samples: NDArray[np.int16]
    time_s: float
    gap: bool = False  # Enough audio was lost before it to hide a syllable.
    lost_seconds: float = 0.0  # Just before it, however little.


def to_int16(samples: NDArray[np.floating]) -> NDArray[np.int16]:
    scaled: NDArray[np.floating] = np.rint(samples.clip(-1, 1) * FULL_SCALE)
    return scaled.clip(max=FULL_SCALE - 1).astype(np.int16)


def to_float32(samples: NDArray[np.int16]) -> NDArray[np.float32]:
    return samples.astype(np.float32) / np.float32(FULL_SCALE)


class Converter:
    """Turns blocks of any length, rate and channel count into 16 kHz mono frames."""

    def __init__(self, rate: int, start_s: float = 0.0) -> None:
        self.start_s = start_s  # A live source nudges this to follow the wall clock.
        self._rate = rate
        self._downmix: Downmix | None = None
        self._resampler = None if rate == RATE else soxr.ResampleStream(rate, RATE, 1)
        self._rest: NDArray[np.int16] = np.zeros(0, np.int16)
        self._count = 0

    def push(self, block: NDArray[np.float32], last: bool = False) -> list[Frame]:
        """`block` has a column for each channel, from -1 to 1. The last frame is filled up with silence."""
        self._downmix = self._downmix or Downmix(self._rate, block.shape[1])
        mono = self._downmix(block)
        if self._resampler:
            mono = self._resampler.resample_chunk(mono, last)
        samples = np.concatenate([self._rest, to_int16(mono)])
        if last:
            samples = np.pad(samples, (0, -len(samples) % FRAME_SAMPLES))
        whole = len(samples) - len(samples) % FRAME_SAMPLES
        self._rest = samples[whole:]
        frames = []
        for piece in samples[:whole].reshape(-1, FRAME_SAMPLES):
            frames.append(Frame(piece, self.start_s + self._count * FRAME_SECONDS))
            self._count += 1
        return frames
