"""Act, ask or ignore: a small network judges the parser's reading against the transcript."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from robot.asr.engine import Transcript
from robot.config import GateConfig
from robot.inference import open_session
from robot.language.commands import HAZARDOUS_ACTIONS, Phrase, Reading
from robot.language.history import History, remembered_names
from robot.language.kitchen_model import KitchenModel
from robot.language.sentence_vectors import SentenceVectors
from robot.language.understanding import Verdict
from robot.language.words import is_mark, split_words
from robot.paths import SHIPPED_MODELS

# Two orders that sound alike are both plausible, so the network cannot tell which was meant.
_MIN_AGREEMENT = 0.75
# Nor can it tell which of two implied things: the parser itself must be sure of what it heats or cuts.
_MIN_HAZARD_CONFIDENCE = 0.8


@dataclass(frozen=True)
class Evidence:
    text: str
    reading: Reading
    history: History
    transcript: Transcript
    agreement: float  # the share of the recogniser's hypotheses that are read the same way

    @property
    def prompt(self) -> str:
        """What the transcript is judged against: the reading, with the history."""
        return " ".join([str(self.reading), *remembered_names(self.history[-1:])])


class Odds(NamedTuple):
    correct: float
    garbled: float  # misheard
    wrong_meaning: float  # not an order, or misread


def _doubt(chance: float) -> float:
    """Spreads out the chances near 1, which is where the decision lies."""
    return math.log(1 - chance + 1e-3) - math.log(chance + 1e-2)


def measures(evidence: Evidence, kitchen: KitchenModel) -> list[float]:
    """How sure the recogniser and the parser were, and how much of the utterance the reading explains."""
    reading, heard = evidence.reading, sorted(evidence.transcript.word_confidences)
    words = [word for word in split_words(evidence.text) if not is_mark(word)]
    phrases = [value for c in reading.commands for _, value in c.arguments() if isinstance(value, Phrase)]
    said = {
        word
        for phrase in phrases
        if not phrase.implied
        for name in phrase.names
        for word in split_words(name)
    }
    verbs = {command.verb for command in reading.commands}
    surprises = kitchen.word_surprises(words)
    of_things = [surprise for word, surprise in zip(words, surprises, strict=True) if word in said]
    of_verbs = [surprise for word, surprise in zip(words, surprises, strict=True) if word in verbs]
    by_ear = [
        1.0,
        _doubt(evidence.transcript.confidence),
        _doubt(min(heard, default=1)),
        _doubt(math.prod(heard)),
        _doubt(evidence.agreement),
        _doubt(max((chance for _, chance in evidence.transcript.alternatives), default=1)),
        max(of_things, default=0) / 10,
    ]
    return [
        *(by_ear if heard else [0.0] * len(by_ear)),
        _doubt(reading.confidence),
        _doubt(reading.said_confidence),
        max(of_verbs, default=0) / 10,
        sum(surprises) / max(len(words), 1) / 10,
        math.log1p(len(words)),
        math.log1p(sum(word not in said | verbs and len(word) > 3 for word in words)),
        len(reading.commands),
        sum(phrase.implied for phrase in phrases),
        "" in verbs,
        any(command.missing() for command in reading.commands),
        bool(reading.left_out),
        bool(reading.control),
        any(turn.commands for turn in evidence.history),
        sum(not turn.commands for turn in evidence.history),
    ]


def gate_inputs(
    vectors: SentenceVectors, prompt: str, response: str, extra: list[float]
) -> NDArray[np.float32]:
    return np.concatenate([vectors(prompt), vectors(response), extra], dtype=np.float32)


class Gate:
    def __init__(self, folder: Path = SHIPPED_MODELS / "gate") -> None:
        self._session = open_session(folder / "gate.onnx")
        self._vectors = SentenceVectors.load(folder)
        self._kitchen = KitchenModel()

    def judge(self, evidence: Evidence) -> Odds:
        row = gate_inputs(self._vectors, evidence.prompt, evidence.text, measures(evidence, self._kitchen))
        return Odds(*self._session.run(None, {"inputs": row[None]})[0][0].tolist())


def decide(odds: Odds, reading: Reading, config: GateConfig, agreement: float = 1.0) -> Verdict:
    hazardous = any(command.action in HAZARDOUS_ACTIONS for command in reading.commands)
    torn = agreement < _MIN_AGREEMENT or (hazardous and reading.confidence < _MIN_HAZARD_CONFIDENCE)
    if not torn and odds.correct >= (config.act_on_heat_or_blade if hazardous else config.act):
        return "act"
    if odds.correct >= config.ask:
        return "ask"
    return "garbled" if odds.garbled > odds.wrong_meaning else "ignore"
