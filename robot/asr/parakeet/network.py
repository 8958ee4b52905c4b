"""The three graphs of a built Parakeet, on onnxruntime."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from robot.asr.parakeet.format import DECODER_WIDTH, spectrogram
from robot.store.sessions import open_session

Floats = NDArray[np.float32]


class Network:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        self._encoder = open_session(folder / "encoder.onnx", threads)
        # These steps are too short to be worth waking a thread for.
        self._predictor = open_session(folder / "predictor.onnx")
        self._joint = open_session(folder / "joint.onnx")
        self.texts: list[str] = json.loads((folder / "pieces.json").read_text("utf-8"))
        self.blank = len(self.texts) - 1
        self.opening = self.predict([self.blank], np.zeros((1, 4 * DECODER_WIDTH), np.float32))

    def encode(self, samples: Floats) -> Floats:
        return np.asarray(self._encoder.run(None, {"mel": spectrogram(samples)})[0])

    def predict(self, pieces: list[int], states: Floats) -> tuple[Floats, Floats]:
        """For each row, what is expected after its piece, and its new state."""
        expected, after = self._predictor.run(None, {"pieces": np.array(pieces), "state": states})
        return expected, after

    def join(self, frames: Floats, expected: Floats) -> tuple[Floats, Floats]:
        """The chance of each piece and of each duration. The arguments are broadcast against each other."""
        pieces, durations = self._joint.run(None, {"sums": frames + expected})
        return pieces, durations
