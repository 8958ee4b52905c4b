"""What training, building and decoding must agree on."""

import numpy as np
from numpy.typing import NDArray

from robot.asr.mel import HOP_SAMPLES, log_mel

HEAD_WIDTH = 64
FULL_WINDOW_FRAMES = 3000
END = 50257
NO_SPEECH = 50362
# Start of transcript, Italian, transcribe, no timestamps.
PROMPT = (50258, 50274, 50359, 50363)
_TAIL_FRAMES = 40
_SPEECH_RMS = 0.08


def window(samples: NDArray[np.float32], frame_count: int | None = None) -> NDArray[np.float32]:
    """The spectrogram at a steady level, over the utterance and a little silence rather than 30 s."""
    fitted = min((len(samples) // HOP_SAMPLES + _TAIL_FRAMES) // 2 * 2, FULL_WINDOW_FRAMES)
    rms = float(np.sqrt(np.square(samples).sum() / max(len(samples), 1)))
    return log_mel(samples * np.float32(_SPEECH_RMS / max(rms, 1e-4)), frame_count or fitted)
