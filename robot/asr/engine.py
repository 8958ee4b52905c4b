"""What the loop asks of a speech recogniser."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Transcript:
    text: str
    confidence: float
    word_confidences: tuple[float, ...] = ()
    alternatives: tuple[tuple[str, float], ...] = ()


class Recogniser(Protocol):
    """Takes one utterance at a time, as 16 kHz mono samples."""

    def feed(self, samples: NDArray[np.int16]) -> None:
        """Take the next piece of the current utterance, as it arrives."""

    def transcribe(self, samples: NDArray[np.int16]) -> Transcript:
        """Read the whole utterance so far.

        It may be called at several pauses, and without any `feed`. A streaming engine decodes only
        what it has not been fed.
        """

    def reset(self) -> None:
        """The utterance is over."""
