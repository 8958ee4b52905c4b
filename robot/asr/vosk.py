"""Vosk, which decodes while the cook speaks.

It runs with its whole vocabulary. A grammar of commands would be faster, but would turn any talk into
the nearest command, with a confidence near 1.
"""

import json
import locale
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import vosk
from numpy.typing import NDArray

from robot.asr.expectation import Expectation
from robot.asr.nbest import Hypothesis, choose, join, read_phrase
from robot.audio.frames import RATE
from robot.errors import UserError
from robot.language.transcript import Transcript
from robot.store.downloads import is_whole

# A decoder keeps every part of the graph that it has visited: that makes it faster, and ever larger.
RENEW_AFTER_SECONDS = 10
# Far more than are ranked: the best few agree on most words, and would make any talk look sure.
_ALTERNATIVES = 50
_QUIET = -3  # Kaldi's level for failed assertions.


class VoskRecogniser:
    def __init__(self, folder: Path, expectation: Expectation) -> None:
        if not any(os.path.isfile(folder / name) for name in ("am/final.mdl", "final.mdl")):
            raise UserError(
                f"No Vosk model in {folder}: run `aiutocuoco models fetch`, or set recogniser.vosk_folder"
            )
        damaged = UserError(f"The Vosk model in {folder} is damaged: delete it and fetch it again")
        if not is_whole(folder):  # Vosk loads some truncated graphs without a word.
            raise damaged
        vosk.SetLogLevel(_QUIET)
        try:
            self._model = vosk.Model(str(folder))  # Given a name or a language, it would go to the network.
            self._renew()
        except Exception:  # noqa: BLE001 - Vosk raises nothing narrower.
            raise damaged from None
        self._expectation = expectation
        self._hypotheses = [Hypothesis()]
        self._fed = 0
        self._unfinished = False

    def feed(self, samples: NDArray[np.int16]) -> None:
        if not len(samples):
            return
        self._fed += len(samples)
        self._decoded += len(samples)
        self._unfinished = True
        if self._decoder.AcceptWaveform(samples.tobytes()):  # Kaldi found an endpoint of its own.
            self._collect(self._decoder.Result)

    def transcribe(self, samples: NDArray[np.int16], outdated: Callable[[], bool] = bool) -> Transcript:
        """What follows a pause is decoded as a new phrase, and ranked together with those before."""
        self.feed(samples[self._fed :])
        self._finish()
        return choose(self._hypotheses, self._expectation)

    def expect(self, names: Sequence[str]) -> None:
        self._expectation.expect(names)

    def reset(self) -> None:
        self._finish()
        self._hypotheses, self._fed = [Hypothesis()], 0
        if self._decoded >= RENEW_AFTER_SECONDS * RATE:
            self._renew()

    def _renew(self) -> None:
        self._decoder: Any = vosk.KaldiRecognizer(self._model, RATE)
        self._decoder.SetWords(True)
        self._decoder.SetMaxAlternatives(_ALTERNATIVES)
        self._decoded = 0

    def _finish(self) -> None:
        if self._unfinished:
            self._unfinished = False
            self._collect(self._decoder.FinalResult)

    def _collect(self, result: Callable[[], str]) -> None:
        # Vosk prints numbers by the locale, and an Italian decimal comma is not JSON.
        locale.setlocale(locale.LC_NUMERIC, "C")
        # A lattice with no complete path gives null.
        if alternatives := (json.loads(result()) or {}).get("alternatives"):
            self._hypotheses = join(self._hypotheses, read_phrase(alternatives))
