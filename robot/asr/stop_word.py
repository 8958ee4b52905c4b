"""The fast path for "fermo": a small network that hears it without waiting for the recogniser."""

import numpy as np
from numpy.typing import NDArray

from robot.asr.mel import HOP_SAMPLES
from robot.asr.whisper.format import window
from robot.audio.frames import RATE, to_float32
from robot.inference import open_session
from robot.paths import SHIPPED_MODELS

WINDOW_FRAMES = 130
WINDOW_SAMPLES = WINDOW_FRAMES * HOP_SAMPLES
_STRIDE_SAMPLES = RATE * 160 // 1000
_AT_PAUSE_LOG_ODDS = 1.0
# Mid-speech it is asked several times a second, and a word may yet turn into another.
_MID_SPEECH_LOG_ODDS = 4.0


class StopSpotter:
    """Follows one utterance at a time."""

    def __init__(self) -> None:
        self._session = open_session(SHIPPED_MODELS / "stop/spotter.onnx")
        self.reset()

    def reset(self) -> None:
        self._recent: NDArray[np.int16] = np.zeros(0, np.int16)
        self._unchecked = 0

    def feed(self, samples: NDArray[np.int16]) -> bool:
        """Whether a stop word has just been said, while speech goes on."""
        self._recent = np.concatenate([self._recent, samples])[-WINDOW_SAMPLES:]
        self._unchecked += len(samples)
        return self._unchecked >= _STRIDE_SAMPLES and self._log_odds() > _MID_SPEECH_LOG_ODDS

    def at_pause(self) -> bool:
        return self._log_odds() > _AT_PAUSE_LOG_ODDS

    def _log_odds(self) -> float:
        self._unchecked = 0
        return float(
            self._session.run(None, {"mel": window(to_float32(self._recent), WINDOW_FRAMES)})[0].item()
        )
