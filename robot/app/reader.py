"""Understands utterances one after another, with no state but the history: for `parse` and `evaluate`."""

from functools import cached_property
from pathlib import Path

from robot.asr.engine import Recogniser
from robot.config import Config
from robot.language.commands import Reading
from robot.language.history import History, remember_reading, remembered_names
from robot.language.interpreter import Interpreter
from robot.language.transcript import Transcript
from robot.language.understanding import Understanding


class Reader:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._history: History = ()

    @cached_property
    def _interpreter(self) -> Interpreter:
        return Interpreter(self._config)

    @cached_property
    def _recogniser(self) -> Recogniser:
        from robot.asr.store import open_recogniser

        return open_recogniser(self._config)

    def transcribe(self, recording: Path) -> Transcript:
        from robot.asr.recordings import transcribe_file

        self._recogniser.expect(remembered_names(self._history))
        return transcribe_file(recording, self._recogniser, self._config.segmenter)

    def read(self, transcript: Transcript) -> Understanding:
        result = self._interpreter.understand(transcript, self._history)
        if result.text:
            self._history = remember_reading(self._history, result.text, result.accepted)
        return result

    def understand(self, transcript: Transcript) -> tuple[Reading, bool]:
        """What would be done, and whether it would be asked about first."""
        result = self.read(transcript)
        return result.for_now, result.notation.startswith("?")

    def forget(self) -> None:
        self._history = ()
