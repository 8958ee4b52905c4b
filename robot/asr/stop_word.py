"""The fast path for "fermo": a small network that hears it without waiting for the recogniser."""

import numpy as np
from numpy.typing import NDArray

from robot.asr import mel
from robot.audio.frames import RATE, to_float32
from robot.audio.segmenter import Audio, End, Pause, SpeechEvent, Utterance
from robot.paths import SHIPPED_MODELS
from robot.store.sessions import open_session

WINDOW_FRAMES = 130
WINDOW_SAMPLES = WINDOW_FRAMES * mel.HOP_SAMPLES
_STRIDE_SAMPLES = RATE * 160 // 1000
_AT_PAUSE_LOG_ODDS = 0.5
# Mid-speech it is asked several times a second, and a word may yet turn into another.
_MID_SPEECH_LOG_ODDS = 5.0
# It was trained on synthetic voices and is far less sure of real ones, yet ranks them above other words.
_WARY_LOG_ODDS, _WARY_SECONDS = -4.0, 0.7
_VOICE_CHANCE = 0.8  # A wary segmenter lets through clatter that it has never been trained on.
_SPEECH_RMS = 0.08
_BANDS = 80
_RANGE_DECADES = 8


def spectrogram(samples: NDArray[np.float32], frame_count: int = WINDOW_FRAMES) -> NDArray[np.float32]:
    """As Whisper's encoder takes it, at a steady level, and filled up with silence to `frame_count`."""
    rms = float(np.sqrt(np.square(samples).sum() / max(len(samples), 1)))
    steady = samples * np.float32(_SPEECH_RMS / max(rms, 1e-4))
    filled = np.pad(steady, (0, frame_count * mel.HOP_SAMPLES - len(samples)))
    padded, window = (
        np.pad(filled, mel.WINDOW_SAMPLES // 2, "reflect"),
        np.hanning(mel.WINDOW_SAMPLES + 1)[:-1],
    )
    decades = np.log10(np.maximum(mel.mel_power(padded, window, mel.WINDOW_SAMPLES, _BANDS), 1e-10))
    return np.asarray((np.maximum(decades, decades.max() - _RANGE_DECADES) + 4) / 4)


def _needed_at_pause(heard: Utterance, wary: bool) -> float:
    if (wary or not heard.has_vowel) and heard.voice_chance < _VOICE_CHANCE:
        return _MID_SPEECH_LOG_ODDS
    return _WARY_LOG_ODDS if wary and heard.end_s - heard.start_s <= _WARY_SECONDS else _AT_PAUSE_LOG_ODDS


class StopSpotter:
    """Follows the segmenter's events."""

    def __init__(self) -> None:
        self._session = open_session(SHIPPED_MODELS / "stop/spotter.onnx")
        self._recent: NDArray[np.int16] = np.zeros(0, np.int16)
        self._unchecked = 0
        self._spotted = False

    def hear(self, event: SpeechEvent, wary: bool = False) -> bool:
        """Whether a stop word has just been said. True once an utterance at most.

        If `wary`, a faint likeness is enough in a single short word.
        """
        if isinstance(event, End):
            self._recent, self._unchecked, self._spotted = self._recent[:0], 0, False
            return False
        if self._spotted:
            return False
        if isinstance(event, Audio):
            self._recent = np.concatenate([self._recent, event.samples])[-WINDOW_SAMPLES:]
            self._unchecked += len(event.samples)
            self._spotted = self._unchecked >= _STRIDE_SAMPLES and self._log_odds() > _MID_SPEECH_LOG_ODDS
        elif isinstance(event, Pause):
            self._spotted = self._log_odds() > _needed_at_pause(event.utterance, wary)
        return self._spotted

    def _log_odds(self) -> float:
        self._unchecked = 0
        return float(self._session.run(None, {"mel": spectrogram(to_float32(self._recent))})[0].item())
