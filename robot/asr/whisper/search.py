"""Beam search over Whisper's tokens, helped by the kitchen's language."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from robot.language.kitchen_model import KitchenModel, extend, spell

BEAMS = 4
_TOKENS_A_BEAM = 12
_TOKEN_MARGIN = 9.0
_BEAM_MARGIN = 5.0
_KITCHEN_WEIGHT = 0.45
# A character that the kitchen model predicts better than this many nats earns a bonus.
_CHARACTER_COST = 1.2
# The bonus counts only where it is positive, so speech on other subjects is left as Whisper heard it.
_KITCHEN_PRIOR = 0.9
_EXPECTED_LOG_PROB = -0.3


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...] = ()
    log_probs: tuple[float, ...] = ()
    spelling: str = "^"
    key: int = extend(0, "^")
    bonus: float = 0.0
    score: float = 0.0
    parent: int = 0  # its row in the step before


class Search:
    def __init__(self, texts: Sequence[str], end: int, kitchen: KitchenModel) -> None:
        self._texts, self._end, self._kitchen = texts, end, kitchen
        self._spellings = [spell(text) if text else "$" for text in texts]
        self._silent = np.array([not text and token != end for token, text in enumerate(texts)])
        self._expected: frozenset[str] = frozenset()

    def expect(self, names: Sequence[str]) -> None:
        words = {f"{word} " for name in names for word in re.split("[ ']", spell(name)) if len(word) > 3}
        self._expected = frozenset(word[:length] for word in words for length in range(3, len(word) + 1))

    def text(self, hypothesis: Hypothesis) -> str:
        return "".join(self._texts[token] for token in hypothesis.tokens).strip()

    def run(
        self,
        first: NDArray[np.float32],
        step: Callable[[Sequence[Hypothesis]], NDArray[np.float32]],
        max_tokens: int,
    ) -> list[Hypothesis]:
        """Finished hypotheses, best first; none if the decoder never came to an end."""
        beams, log_probs = [Hypothesis()], first
        finished: list[Hypothesis] = []
        for _ in range(max_tokens):
            candidates = self._grow(beams, log_probs)
            floor = max(h.score for h in (candidates[0], *finished)) - _BEAM_MARGIN
            # Hypotheses that differ only in case or punctuation would crowd out real rivals.
            distinct = {
                (h.spelling, re.sub(r"\D", "", self.text(h))): h
                for h in reversed(candidates)
                if h.score > floor
            }
            best = sorted(distinct.values(), key=lambda h: -h.score)[:BEAMS]
            finished += [h for h in best if h.tokens[-1] == self._end]
            beams = [h for h in best if h.tokens[-1] != self._end]
            if not beams or (finished and max(h.score for h in finished) > beams[0].score + 1):
                break
            log_probs = step(beams)
        return sorted(finished, key=lambda h: -h.score)

    def _grow(self, beams: Sequence[Hypothesis], log_probs: NDArray[np.float32]) -> list[Hypothesis]:
        log_probs = np.where(self._silent, -np.inf, log_probs)
        grown, keys, expected = [], [], []
        for row, (beam, scores) in enumerate(zip(beams, log_probs, strict=True)):
            top = np.argpartition(scores, -_TOKENS_A_BEAM)[-_TOKENS_A_BEAM:]
            for token in top[scores[top] > scores.max() - _TOKEN_MARGIN].tolist():
                key, spelling = beam.key, beam.spelling
                for character in self._spellings[token].replace("$", " $"):
                    if character != " " or spelling[-1] != " ":
                        key, spelling = extend(key, character), spelling + character
                        keys.append(key)
                        expected.append(
                            spelling[max(spelling.rfind(c, 0, -1) for c in " '") + 1 :] in self._expected
                        )
                grown.append((row, token, key, spelling, len(keys)))
        kitchen = self._kitchen.log_probs(keys)
        kitchen = np.where(expected, np.maximum(kitchen, _EXPECTED_LOG_PROB), kitchen)
        totals = [0.0, *np.cumsum(_KITCHEN_WEIGHT * (kitchen + _CHARACTER_COST)).tolist()]
        candidates, start = [], 0
        for row, token, key, spelling, end in grown:
            beam = beams[row]
            bonus, start = beam.bonus + totals[end] - totals[start], end
            heard = (*beam.log_probs, float(log_probs[row, token]))
            score = sum(heard) + math.log(_KITCHEN_PRIOR * math.exp(min(bonus, 200)) + 1 - _KITCHEN_PRIOR)
            candidates.append(Hypothesis((*beam.tokens, token), heard, spelling, key, bonus, score, row))
        return sorted(candidates, key=lambda h: -h.score)
