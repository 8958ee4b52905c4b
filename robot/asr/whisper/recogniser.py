"""Whisper on onnxruntime."""

import json
import math
import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from robot.asr.engine import chances_of
from robot.asr.expectation import Expectation
from robot.asr.whisper.format import END, HEAD_WIDTH, NO_SPEECH, PROMPT, window
from robot.asr.whisper.search import Hypothesis, Search
from robot.audio.frames import RATE, to_float32
from robot.language.transcript import Transcript
from robot.store.sessions import open_session

# Fast speech has about eight tokens a second. The limit bounds the work of a decoder that loops.
_TOKENS_A_SECOND = 10
_SPARE_TOKENS = 6
_MAX_NO_SPEECH = 0.6
# What Whisper makes of noise, having learned from subtitled video.
_INVENTIONS = re.compile(
    r"sottotitol|amara\.org|qtss|iscrivi(ti|tevi) al|grazie (per|della) (la )?visione", re.IGNORECASE
)
_NOTHING = Transcript("", 0.0)


class _Decoding:
    """One utterance's cache. Every token ever fed stays in it, and each beam sees its own ancestors."""

    def __init__(self, decoder: InferenceSession, audio: dict[str, NDArray[np.float32]]) -> None:
        self._decoder, self._feed = decoder, audio
        self._outputs = [output.name for output in decoder.get_outputs()]
        empty = np.zeros((len(audio["audio_keys_0"]), 0, HEAD_WIDTH), np.float32)
        self._feed |= {name.replace("next", "past"): empty for name in self._outputs[:-1]}
        self._visible = np.zeros((0, 0), bool)

    def start(self, prompt: Sequence[int]) -> NDArray[np.float32]:
        log_probs = self._run(prompt, range(len(prompt)), np.tri(len(prompt), dtype=bool))
        self._visible = self._visible[-1:]
        return log_probs

    def step(self, beams: Sequence[Hypothesis]) -> NDArray[np.float32]:
        visible = np.hstack([self._visible[[beam.parent for beam in beams]], np.eye(len(beams), dtype=bool)])
        return self._run([beam.tokens[-1] for beam in beams], (visible.sum(1) - 1).tolist(), visible)

    def _run(
        self, tokens: Sequence[int], positions: Sequence[int], visible: NDArray[np.bool_]
    ) -> NDArray[np.float32]:
        self._visible = visible
        mask = np.where(visible, np.float32(0), np.float32(-1e9))
        self._feed |= {"tokens": np.array(tokens), "positions": np.array(positions), "mask": mask}
        *cache, log_probs = self._decoder.run(self._outputs, self._feed)
        self._feed |= {
            name.replace("next", "past"): rows for name, rows in zip(self._outputs, cache, strict=False)
        }
        return np.asarray(log_probs)


class WhisperRecogniser:
    def __init__(self, folder: Path, expectation: Expectation, threads: int = 1) -> None:
        self._encoder = open_session(folder / "encoder.onnx", threads)
        self._decoder = open_session(folder / "decoder.onnx", threads)
        tokens, self._texts = zip(*json.loads((folder / "tokens.json").read_text("utf-8")), strict=True)
        self._prompt = [tokens.index(token) for token in PROMPT]
        self._no_speech = tokens.index(NO_SPEECH)
        self._search = Search(self._texts, tokens.index(END), expectation)
        self._expectation = expectation

    def feed(self, samples: NDArray[np.int16]) -> None:
        """Whisper reads an utterance whole."""

    def reset(self) -> None:
        """Nothing is kept between utterances."""

    def expect(self, names: Sequence[str]) -> None:
        self._expectation.expect(names)

    def transcribe(self, samples: NDArray[np.int16], outdated: Callable[[], bool] = bool) -> Transcript:
        if not samples.any():
            return _NOTHING
        names = [output.name for output in self._encoder.get_outputs()]
        audio = self._encoder.run(names, {"mel": window(to_float32(samples))})
        decoding = _Decoding(self._decoder, dict(zip(names, audio, strict=True)))
        log_probs = decoding.start(self._prompt)
        if math.exp(log_probs[0, self._no_speech]) > _MAX_NO_SPEECH:
            return _NOTHING
        max_tokens = _SPARE_TOKENS + len(samples) * _TOKENS_A_SECOND // RATE
        found = self._search.run(
            log_probs[-1:], decoding.step, takewhile(lambda _: not outdated(), range(max_tokens))
        )
        if not found or _INVENTIONS.search(self._search.text(found[0])):
            return _NOTHING
        words = self._word_confidences(found[0])
        chances = chances_of([hypothesis.score for hypothesis in found])
        alternatives = tuple(zip(map(self._search.text, found), chances, strict=True))
        return Transcript(alternatives[0][0], sum(words) / max(len(words), 1), words, alternatives)

    def _word_confidences(self, hypothesis: Hypothesis) -> tuple[float, ...]:
        words: list[float] = []
        for token, log_prob in zip(hypothesis.tokens, hypothesis.log_probs, strict=True):
            if any(map(str.isalnum, text := self._texts[token])):
                if text.startswith(" ") or not words:
                    words.append(1.0)
                words[-1] *= math.exp(log_prob)
        return tuple(words)
