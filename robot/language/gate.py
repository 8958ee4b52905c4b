"""Act, ask or ignore: a small network judges the parser's reading against the transcript."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from firmware_bridge.actions import Effect
from robot.config import GateConfig
from robot.italian.words import Sentence
from robot.language.commands import Reading
from robot.language.evidence import Evidence, measures
from robot.language.kitchen_model import shipped_kitchen_model
from robot.language.sentence_vectors import SentenceVectors
from robot.language.understanding import Verdict
from robot.paths import SHIPPED_MODELS
from robot.store.sessions import open_session

# Two orders that sound alike are both plausible, so the network cannot tell which was meant.
_MIN_AGREEMENT = 0.75
# Nor can it tell which of two implied things: the parser itself must be sure of what it heats or cuts.
_MIN_HAZARD_CONFIDENCE = 0.7


class Odds(NamedTuple):
    correct: float
    garbled: float  # misheard
    wrong_meaning: float  # not an order, or misread


def gate_inputs(
    vectors: SentenceVectors, prompt: Sentence, response: Sentence, extra: list[float]
) -> NDArray[np.float32]:
    return np.concatenate([vectors(prompt), vectors(response), extra], dtype=np.float32)


class Gate:
    def __init__(self, folder: Path = SHIPPED_MODELS / "gate") -> None:
        self._session = open_session(folder / "gate.onnx")
        self._vectors = SentenceVectors.load(folder)
        self._kitchen = shipped_kitchen_model()

    def judge(self, evidence: Evidence) -> Odds:
        row = gate_inputs(
            self._vectors, Sentence(evidence.prompt), evidence.sentence, measures(evidence, self._kitchen)
        )
        return Odds(*self._session.run(None, {"inputs": row[None]})[0][0].tolist())


def _bar(reading: Reading, config: GateConfig) -> float:
    """What is at stake sets it: fetching the wrong spoon is not pouring the wrong dose."""
    if reading.hazardous:
        return max(config.act, config.act_on_heat_or_blade)
    for_good = any(command.row.effect in (Effect.PUTS, Effect.DISCARDS) for command in reading.commands)
    return config.act if for_good or not reading.commands else min(config.act, config.act_on_handling)


def decide(odds: Odds, reading: Reading, config: GateConfig, agreement: float = 1.0) -> Verdict:
    torn = agreement < _MIN_AGREEMENT or (reading.hazardous and reading.confidence < _MIN_HAZARD_CONFIDENCE)
    if not torn and odds.correct >= _bar(reading, config):
        return "act"
    if odds.correct >= config.ask:
        return "ask"
    return "garbled" if odds.garbled > odds.wrong_meaning else "ignore"
