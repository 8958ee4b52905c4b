"""Decides whose words an utterance holds, and whether they were meant for the assistant."""

import re
from dataclasses import dataclass, replace

from robot.asr.engine import Transcript
from robot.dialogue.echo import Echo, Overlap
from robot.dialogue.wake import without_name
from robot.language.commands import Reading
from robot.language.history import History
from robot.language.understanding import Understander, Understanding

_PLAIN_STOP = re.compile(r"\b(stop|alt|fermo|fermati|ferma tutto)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Speech:
    understanding: Understanding
    confidence: float  # the recogniser's
    start_s: float
    end_s: float
    called: bool  # by name
    overlap: Overlap | None  # the assistant was speaking

    @property
    def reading(self) -> Reading:
        return self.understanding.reading

    @property
    def credible(self) -> bool:
        return self.understanding.verdict in ("act", "ask")

    @property
    def is_order(self) -> bool:
        return self.credible and bool(self.reading.commands)

    @property
    def has_verb(self) -> bool:
        return self.credible and any(command.verb for command in self.reading.commands)


class Listener:
    def __init__(self, name: str, understander: Understander, echo: Echo) -> None:
        self._name, self._understander, self._echo = name, understander, echo

    def listen(self, transcript: Transcript, start_s: float, end_s: float, history: History) -> Speech:
        overlap = self._echo.overlap(transcript.text, start_s, end_s)
        if overlap and _PLAIN_STOP.search(transcript.text):  # It never says one itself.
            stop = Understanding(transcript.text, Reading(control="stop"), "act")
            return Speech(stop, transcript.confidence, start_s, end_s, False, overlap)
        if overlap:
            confidences = transcript.word_confidences[-len(overlap.rest.split()) :]
            transcript = replace(transcript, text=overlap.rest, word_confidences=confidences, alternatives=())
        addressed = without_name(transcript, self._name)
        transcript = addressed or transcript
        if transcript.text.strip():
            understanding = self._understander.understand(transcript, history)
        else:
            understanding = Understanding("", Reading(), "ignore")
        return Speech(understanding, transcript.confidence, start_s, end_s, addressed is not None, overlap)
