"""Decides whose words an utterance holds, and whether they were meant for the assistant."""

import math
import re
from dataclasses import dataclass, replace

from robot.dialogue.echo import Echo, Overlap, has_stop_word
from robot.dialogue.orders import lowers_heat
from robot.dialogue.wake import without_name
from robot.italian.words import join_words, split_words
from robot.language.commands import Reading
from robot.language.history import History
from robot.language.transcript import Transcript
from robot.language.understanding import Understander, Understanding

_BARE_NEGATION = re.compile(r"\b(non( devi| dovete| bisogna| serve)?|mai)$")
_LEAD_IN_SECONDS = 2.0


@dataclass(frozen=True)
class Speech:
    understanding: Understanding
    confidence: float  # the recogniser's
    start_s: float
    end_s: float
    called: bool  # by name
    overlap: Overlap | None  # the assistant was speaking
    led_in: bool = False  # it may be the second half of "quando bolle, …" or "non…"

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
    def only_lowers_heat(self) -> bool:
        return self.is_order and all(map(lowers_heat, self.reading.commands))

    @property
    def has_verb(self) -> bool:
        return self.credible and any(command.verb for command in self.reading.commands)


class Listener:
    def __init__(self, name: str, understander: Understander, echo: Echo) -> None:
        self._name, self._understander, self._echo = name, understander, echo
        self._lead_in_end_s = -math.inf

    def listen(self, transcript: Transcript, start_s: float, end_s: float, history: History) -> Speech:
        overlap = self._echo.overlap(transcript.text, start_s, end_s)
        if overlap and has_stop_word(transcript.text):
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
        called, led_in = addressed is not None, start_s - self._lead_in_end_s <= _LEAD_IN_SECONDS
        if _is_lead_in(understanding):
            self._lead_in_end_s = end_s
        return Speech(understanding, transcript.confidence, start_s, end_s, called, overlap, led_in)


def _is_lead_in(heard: Understanding) -> bool:
    conditional = any(part.reason == "condition" for part in heard.reading.left_out)
    return conditional or bool(_BARE_NEGATION.search(join_words(split_words(heard.text))))
