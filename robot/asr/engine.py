"""What the loop asks of a speech recogniser."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from robot.language.transcript import Transcript


def chances_of(scores: Sequence[float]) -> list[float]:
    """Of rival hypotheses, from their scores in nats."""
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]


class Recogniser(Protocol):
    """Takes one utterance at a time, as 16 kHz mono samples."""

    def feed(self, samples: NDArray[np.int16]) -> None:
        """Take the next piece of the current utterance, as it arrives."""

    def transcribe(self, samples: NDArray[np.int16], outdated: Callable[[], bool] = bool) -> Transcript:
        """Read the whole utterance so far.

        It may be called at several pauses, and without any `feed`. A streaming engine decodes only
        what it has not been fed. Once `outdated` says so, the result will not be used.
        """

    def expect(self, names: Sequence[str]) -> None:
        """Favour these words where the engine can: the cook's own names, and things last spoken of."""

    def reset(self) -> None:
        """The utterance is over."""
