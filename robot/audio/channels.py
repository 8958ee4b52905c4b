"""Mixes channels into one. A channel that is wired the wrong way round would cancel the others."""

import math

import numpy as np
from numpy.typing import NDArray

_MEMORY_SECONDS = 1.0
# Channels that are less alike than this, as in the noise between sentences, keep the signs they have.
_MIN_CORRELATION = 0.3


class Downmix:
    """The mean of the channels, each turned so that it agrees with the loudest."""

    def __init__(self, rate: int, channels: int) -> None:
        self._memory_samples = _MEMORY_SECONDS * rate
        self._covariance = np.zeros((channels, channels))
        self._weights = np.full(channels, 1 / channels, np.float32)

    def __call__(self, block: NDArray[np.float32]) -> NDArray[np.float32]:
        if len(self._weights) == 1 or not len(block):
            return block[:, 0]
        centred = block - block.sum(axis=0) / len(block)  # An offset that they share is no agreement.
        self._covariance *= math.exp(-len(block) / self._memory_samples)
        self._covariance += centred.T @ centred
        powers = self._covariance.diagonal().tolist()
        loudest = powers.index(max(powers))
        for channel, shared in enumerate(self._covariance[loudest].tolist()):
            if abs(shared) > _MIN_CORRELATION * math.sqrt(powers[channel] * powers[loudest]):
                self._weights[channel] = math.copysign(1, shared) * self._weights[loudest]
        return block @ self._weights
