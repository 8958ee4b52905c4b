"""Parakeet as a recogniser."""

import statistics
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from robot.asr.engine import chances_of
from robot.asr.expectation import Expectation
from robot.asr.parakeet.format import BRIEF_FRAMES, FRAME_SAMPLES
from robot.asr.parakeet.lattice import Lattice
from robot.asr.parakeet.network import Floats, Network
from robot.asr.parakeet.search import Hypothesis, Search
from robot.audio.frames import to_float32
from robot.language.transcript import Transcript

# Fast speech has under one piece a frame. The limit bounds the work of a decoder that loops.
_PIECES_A_FRAME = 2
# In a word or two the sound settles less, and the kitchen's language must settle more.
_BRIEF_FIRMNESS = 1.6
_NOTHING = Transcript("", 0.0)


class ParakeetRecogniser:
    def __init__(self, network: Network, expectation: Expectation) -> None:
        self._network, self._expectation = network, expectation
        self._search = Search(network.texts, expectation)

    def feed(self, samples: NDArray[np.int16]) -> None:
        """Parakeet reads an utterance whole."""

    def reset(self) -> None:
        """Nothing is kept between utterances."""

    def expect(self, names: Sequence[str]) -> None:
        self._expectation.expect(names)

    def transcribe(self, samples: NDArray[np.int16], outdated: Callable[[], bool] = bool) -> Transcript:
        if len(samples) < FRAME_SAMPLES or not samples.any():
            return _NOTHING
        return self.read(self._network.encode(to_float32(samples)), outdated)

    def read(self, frames: Floats, outdated: Callable[[], bool] = bool) -> Transcript:
        firmness = _BRIEF_FIRMNESS if len(frames) <= BRIEF_FRAMES else 1
        found = self._search.run(
            Lattice(self._network, frames), _PIECES_A_FRAME * (len(frames) + 2), firmness, outdated
        )
        if not found or not (words := self._word_confidences(found[0][1])):
            return _NOTHING
        chances = chances_of([score for score, _ in found])
        alternatives = tuple((h.text.strip(), chance) for (_, h), chance in zip(found, chances, strict=True))
        return Transcript(alternatives[0][0], statistics.fmean(words), words, alternatives)

    def _word_confidences(self, hypothesis: Hypothesis) -> tuple[float, ...]:
        words: list[float] = []
        for piece, chance in hypothesis.chances:
            text = self._network.texts[piece]
            if text.startswith(" ") or any(map(str.isalnum, text)):
                if text.startswith(" ") or not words:
                    words.append(1.0)
                words[-1] *= min(chance, 1.0)
        return tuple(words) if any(map(str.isalnum, hypothesis.text)) else ()
