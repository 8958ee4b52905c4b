"""Beam search over Whisper's tokens, helped by the kitchen's language."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from robot.asr.expectation import Expectation, Spelling
from robot.language.kitchen_model import spell

_BEAMS = 8
_BEAM_MARGIN = 6.0
_CANDIDATES = 100
_CANDIDATE_MARGIN = 11.0
_CHARACTERS_A_TOKEN = 3


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...] = ()
    log_probs: tuple[float, ...] = ()
    spelling: Spelling = Spelling()
    score: float = 0.0
    parent: int = 0  # its row in the step before


def _score(log_probs: Sequence[float], spelling: Spelling, step: int) -> float:
    return sum(log_probs) + spelling.bounded_bonus(step * _CHARACTERS_A_TOKEN)


def _ranked(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    return sorted(hypotheses, key=lambda h: -h.score)


class Search:
    def __init__(self, texts: Sequence[str], end: int, expectation: Expectation) -> None:
        self._texts, self._end, self._expectation = texts, end, expectation
        self._spellings = [spell(text) if text else " $" for text in texts]
        self._silent = np.flatnonzero([not text and token != end for token, text in enumerate(texts)])

    def text(self, hypothesis: Hypothesis) -> str:
        return "".join(self._texts[token] for token in hypothesis.tokens).strip()

    def run(
        self,
        first: NDArray[np.float32],
        advance: Callable[[Sequence[Hypothesis]], NDArray[np.float32]],
        steps: Iterable[int],
    ) -> list[Hypothesis]:
        """Finished hypotheses, best first; none if the steps ran out before any had ended."""
        beams, log_probs = [Hypothesis()], first
        finished: list[Hypothesis] = []
        for step in steps:
            finished = [h._replace(score=_score(h.log_probs, h.spelling, step)) for h in finished]
            candidates = self._grow(beams, log_probs, step)
            floor = max(h.score for h in (candidates[0], *finished)) - _BEAM_MARGIN
            best = self._distinct(h for h in candidates if h.score > floor)[:_BEAMS]
            finished = self._distinct(_ranked(finished + [h for h in best if h.tokens[-1] == self._end]))
            beams = [h for h in best if h.tokens[-1] != self._end]
            if not beams or (finished and finished[0].score > beams[0].score + 1):
                break
            log_probs = advance(beams)
        return finished

    def _distinct(self, ranked: Iterable[Hypothesis]) -> list[Hypothesis]:
        """Hypotheses that differ only in case or punctuation would crowd out real rivals."""
        kept: dict[tuple[str, str], Hypothesis] = {}
        for h in ranked:
            digits = re.sub(r"\D", "", self.text(h)) if "0" in h.spelling.text else ""
            kept.setdefault((h.spelling.text, digits), h)
        return list(kept.values())

    def _grow(
        self, beams: Sequence[Hypothesis], log_probs: NDArray[np.float32], step: int
    ) -> list[Hypothesis]:
        totals = log_probs + np.array([[beam.score] for beam in beams], np.float32)
        totals[:, self._silent] = -np.inf
        near = np.flatnonzero(totals > totals.max() - _CANDIDATE_MARGIN)
        near = near[np.argsort(totals.flat[near])[-_CANDIDATES:]]
        pairs = [divmod(at, len(self._texts)) for at in near.tolist()]
        grown = self._expectation.follow([(beams[row].spelling, self._spellings[t]) for row, t in pairs])
        candidates = []
        for (row, token), spelling in zip(pairs, grown, strict=True):
            tokens, heard = (*beams[row].tokens, token), (*beams[row].log_probs, float(log_probs[row, token]))
            candidates.append(Hypothesis(tokens, heard, spelling, _score(heard, spelling, step), row))
        return _ranked(candidates)
